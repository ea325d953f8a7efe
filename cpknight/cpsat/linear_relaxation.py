"""The linear relaxation of some constraints.

PDLP, a first-order method, is quick on a large program, and its duals favour no one of several optima.
The simplex method is quicker on a small one with many cuts. Neither is trusted: any duals at all give a
bound, which is computed here afresh.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator

import numpy as np
from ortools.pdlp import solve_log_pb2, solvers_pb2
from ortools.pdlp.python import pdlp
from scipy.sparse import csr_array, vstack

from cpknight.core.clock import check_time, paced, seconds_left
from cpknight.core.race import Steps
from cpknight.cpsat.constraints import Constraint, Linear, Sum
from cpknight.cpsat.space import Space
from cpknight.graphs.adjacency import Ints
from cpknight.graphs.metrics import Floats

LARGEST_BIG_M = 64  # A conditional constraint that needs a larger one hardly binds fractions.
WORK_PER_ENTRY, ENTRIES_PER_VARIABLE = 2.5e-9, 3  # In one iteration.
WORK_PER_SLICE, MOST_ITERATIONS = 1.0, 6_000
WORK_PER_SIMPLEX_ENTRY, MOST_PIVOTS = 1.2e-6, 10_000
# Duals replace the last only if their bound is higher by this share, as they may be those of a vertex.
LEAST_GAIN = 2e-4
_ROUNDING = 1e-12  # Far more than the relative error of the floating-point sums here.


class LinearRelaxation:
    """Over the variables in `columns`, with all others at their least.

    A point costs at least `bound`, and its `reduced_costs` more for each unit that it moves from `cheapest`.
    """

    def __init__(self, space: Space, columns: Ints) -> None:
        self._space, self._columns = space, columns
        self._least, self._most = space.least[columns].astype(float), space.most[columns].astype(float)
        self._costs, self._fixed = space.costs[columns].astype(float), space.least.copy()
        self._fixed[columns] = 0
        self._unit = float(np.abs(self._costs).max(initial=1))
        self._matrix, self._low, self._high = csr_array((0, len(columns))), np.empty(0), np.empty(0)
        self._duals, self._amounts = np.empty(0), self._least
        self.bound, self.reduced_costs = -math.inf, self._costs
        self._take_in(self._duals)

    @property
    def amounts(self) -> Floats:
        """The last solution, with a value for every variable of the space."""
        amounts = self._fixed.astype(float)
        amounts[self._columns] = self._amounts
        return amounts

    @property
    def cheapest(self) -> Ints:
        values = self._space.least.copy()
        high = self._columns[self.reduced_costs < 0]
        values[high] = self._space.most[high]
        return values

    def add(self, constraints: Iterable[Constraint]) -> None:
        """Those that are not linear are left out."""
        rows = [row for each in paced(constraints) if isinstance(each, Linear) for row in self._rows(each)]
        starts = np.cumsum([0, *(len(total.variables) for total, _, _ in rows)])
        variables = [index for total, _, _ in rows for index in total.variables]
        factors = np.array([factor for total, _, _ in rows for factor in total.factors], dtype=float)
        matrix = csr_array((factors, variables, starts), shape=(len(rows), len(self._fixed)))
        shifts = matrix @ self._fixed + np.array([total.offset for total, _, _ in rows], dtype=float)
        self._matrix = vstack([self._matrix, matrix[:, self._columns]], format="csr")
        self._matrix.sum_duplicates()
        self._low = np.append(self._low, [low for _, low, _ in rows] - shifts)
        self._high = np.append(self._high, [high for _, _, high in rows] - shifts)
        self._duals = np.pad(self._duals, (0, len(rows)))

    def _rows(self, constraint: Linear) -> Iterator[tuple[Sum, float, float]]:
        total, (least, most) = constraint.sum, constraint.sum.range(self._space.domains)
        low, high = (
            (constraint.domain[0], constraint.domain[-1]) if constraint.domain else (most + 1, most + 1)
        )
        if max(-least, most) > 2**50:  # Floats would not hold it exactly.
            return
        if not constraint.conditions:
            if low > least or high < most:
                yield (
                    total,
                    min(low, most + 1) if low > least else -math.inf,
                    max(high, least - 1) if high < most else math.inf,
                )
            return
        excuses = Sum.of_literals([~literal for literal in constraint.conditions])
        for big, sign in ((low - least, 1), (most - high, -1)):
            if 0 < big <= LARGEST_BIG_M:
                factors = [sign * factor for factor in total.factors] + [
                    big * factor for factor in excuses.factors
                ]
                excused = Sum(
                    total.variables + excuses.variables, factors, sign * total.offset + big * excuses.offset
                )
                yield excused, low if sign > 0 else -high, math.inf

    def solved_by_simplex(self) -> Steps[None]:
        from scipy.optimize import linprog

        is_equation = self._low == self._high
        above, below = (np.isfinite(side) & ~is_equation for side in (self._low, self._high))
        check_time()
        result = linprog(
            self._costs / self._unit,
            vstack([self._matrix[below], -self._matrix[above]]),
            np.append(self._high[below], -self._low[above]),
            self._matrix[is_equation],
            self._low[is_equation],
            np.column_stack([self._least, self._most]),
            method="highs-ds",
            options={"time_limit": seconds_left(), "maxiter": MOST_PIVOTS},
        )
        if result.success:
            self._amounts, self._duals = result.x, np.zeros(len(is_equation))
            self._duals[is_equation] = result.eqlin.marginals
            self._duals[below] += result.ineqlin.marginals[: np.count_nonzero(below)]
            self._duals[above] -= result.ineqlin.marginals[np.count_nonzero(below) :]
            self._take_in(self._duals * self._unit, LEAST_GAIN)
        yield WORK_PER_SIMPLEX_ENTRY * self._matrix.nnz

    def solved_by_pdlp(self, tolerance: float) -> Steps[None]:
        """It goes on from the last solution."""
        program, parameters = pdlp.QuadraticProgram(), solvers_pb2.PrimalDualHybridGradientParams()
        program.objective_vector, program.constraint_matrix = self._costs / self._unit, self._matrix.tocsc()
        program.variable_lower_bounds, program.variable_upper_bounds = self._least, self._most
        program.constraint_lower_bounds, program.constraint_upper_bounds = self._low, self._high
        ending = parameters.termination_criteria
        ending.simple_optimality_criteria.eps_optimal_relative = tolerance
        ending.simple_optimality_criteria.eps_optimal_absolute = tolerance / self._unit
        work = WORK_PER_ENTRY * (self._matrix.nnz + ENTRIES_PER_VARIABLE * sum(self._matrix.shape))
        ending.iteration_limit = max(min(int(WORK_PER_SLICE / work), MOST_ITERATIONS), 100)
        for _ in range(MOST_ITERATIONS // ending.iteration_limit):
            check_time()
            ending.time_sec_limit = seconds_left()
            start = pdlp.PrimalAndDualSolution()
            start.primal_solution, start.dual_solution = self._amounts, self._duals
            result = pdlp.primal_dual_hybrid_gradient(program, parameters, start)
            reason = result.solve_log.termination_reason
            if reason not in _ON_ITS_WAY:  # As when it finds that there is no solution, which is no proof.
                return
            self._amounts, self._duals = result.primal_solution.copy(), result.dual_solution.copy()
            self._take_in(self._duals * self._unit)
            yield work * result.solve_log.iteration_count
            if reason == solve_log_pb2.TERMINATION_REASON_OPTIMAL:
                return

    def _take_in(self, duals: Floats, least_gain: float = 0) -> None:
        sides = np.where(duals > 0, self._low, self._high)
        duals, sides = np.where(np.isfinite(sides), duals, 0), np.where(np.isfinite(sides), sides, 0)
        reduced = self._costs - self._matrix.T @ duals
        terms = np.concatenate([duals * sides, np.minimum(reduced * self._least, reduced * self._most)])
        reach = np.maximum(-self._least, self._most)
        magnitude = np.abs(terms).sum() + (np.abs(self._costs) + abs(self._matrix.T) @ np.abs(duals)) @ reach
        constant = self._space.cost(self._fixed)
        bound = math.fsum([*terms.tolist(), constant]) - _ROUNDING * float(magnitude + abs(constant))
        if bound >= self.bound + least_gain * abs(bound - constant):
            self.bound, self.reduced_costs = bound, reduced


_ON_ITS_WAY = (
    solve_log_pb2.TERMINATION_REASON_OPTIMAL,
    solve_log_pb2.TERMINATION_REASON_ITERATION_LIMIT,
    solve_log_pb2.TERMINATION_REASON_TIME_LIMIT,
)
