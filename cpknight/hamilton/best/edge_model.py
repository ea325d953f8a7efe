"""The cheapest cycle among some edges, by CP-SAT.

In a directed graph this is the circuit model. In an undirected one the circuit constraint would meet each
cycle in both directions, which makes a proof several times slower. So there the model has a Boolean for
each edge and two edges at each visited node; and while its best solution falls into several cycles, it
gains a subtour cut for each and is solved again.
"""

from __future__ import annotations

import math
from contextlib import suppress
from itertools import product
from typing import Any

import numpy as np
from ortools.sat.python import cp_model

from cpknight.core.clock import check_time, paced
from cpknight.core.errors import TimeLimitExceeded
from cpknight.core.options import Options
from cpknight.core.outcomes import Refuted
from cpknight.cpsat import solver
from cpknight.cpsat.bulk import UNBOUNDED
from cpknight.cpsat.objective import Objective
from cpknight.cpsat.parameters import LEAN, Parameters
from cpknight.graphs.adjacency import Bools, Ints
from cpknight.hamilton.best.incumbent import TripIncumbent
from cpknight.hamilton.best.joining import cycles_in, joined
from cpknight.hamilton.best.round_trip import edges_of

# The proof rests on the linear relaxation, so that has every row from the start, and is solved to the end.
_TUNING: Parameters = {
    **LEAN,
    "linearization_level": 2,
    "add_lp_constraints_lazily": False,
    "root_lp_iterations": 100_000,
    # The hint is a cost to beat. Searching near it, and not near the relaxation, is up to six times slower.
    "hint_conflict_limit": 0,
    "use_optimization_hints": False,
}
# A cut round nodes that may be skipped is stated for this many of them, on each side.
_WITNESSES = 8


class EdgeModel:
    """`edges` must include a cheapest cycle, and `certain` be in it."""

    def __init__(self, incumbent: TripIncumbent, edges: Ints, certain: Ints) -> None:
        self._incumbent, self._trip, self._edges = incumbent, incumbent.trip, edges
        self._method = "cpsat" if self._trip.directed else "cuts"
        self._cp = cp_model.CpModel()
        # The edges' variables come first, so a solution's first values are theirs.
        self._taken = [self._cp.new_bool_var("") for _ in paced(range(len(edges)))]
        self._visited = [self._cp.new_int_var(must, 1, "") for must in paced(self._trip.musts.tolist())]
        if self._trip.directed:
            self._form_one_circuit()
        else:
            self._meet_each_node_twice()
        self._cp.add(self._count(self._trip.among(certain, *edges.T)) == len(certain))
        is_move = (edges != self._trip.size).all(axis=1).tolist()
        self._objective = Objective(
            np.arange(len(edges)), self._trip.weights(edges), terms_used=len(self._trip)
        ).less(self._trip.base, is_move, self._trip.size - self._trip.has_depot)
        self._objective.minimise_cost(self._cp)

    def _form_one_circuit(self) -> None:
        arcs = zip(*self._edges.T.tolist(), self._taken, strict=True)
        skips = [(node, node, ~visited) for node, visited in enumerate(self._visited)]
        self._cp.add_circuit([*paced(arcs), *skips])

    def _meet_each_node_twice(self) -> None:
        around: list[list[Any]] = [[] for _ in self._visited]
        for u, v, taken in paced(zip(*self._edges.T.tolist(), self._taken, strict=True)):
            around[u].append(taken)
            around[v].append(taken)
        for edges, visited, must in paced(zip(around, self._visited, self._trip.musts, strict=True)):
            self._cp.add(cp_model.LinearExpr.sum(edges) == 2 * visited)
            for taken in () if must else edges:
                # The degree implies this for whole numbers, but the relaxation would half visit a dead end.
                self._cp.add(taken <= visited)
        if not self._trip.musts.any():
            self._cp.add_bool_or(self._visited)

    def limit_to(self, cycle: Ints) -> None:
        """Rule out whatever costs more than this cycle, where the weights are not rounded."""
        if self._has(cycle) and self._objective.is_exact:
            self._cp.proto.objective.domain.extend([-UNBOUNDED, self._objective.cost_of(self._values(cycle))])

    def add_cut(self, side: Ints, others: Ints | None = None) -> None:
        """A cycle that visits both sides of a cut crosses it twice. `others` are nodes on the far side."""
        check_time()
        is_inside = np.isin(np.arange(len(self._trip)), side)
        crossings = self._count(is_inside[self._edges[:, 0]] != is_inside[self._edges[:, 1]])
        far = np.flatnonzero(~is_inside) if others is None else others
        for inside, outside in product(self._witnesses(is_inside, side), self._witnesses(~is_inside, far)):
            self._cp.add(crossings >= 2 * (inside + outside - 1))

    def _witnesses(self, is_on_side: Bools, nodes: Ints) -> list[Any]:
        """Expressions, any of which shows that a cycle visits this side; just 1 if all better cycles do."""
        if (self._trip.musts & is_on_side).any():
            return [1]
        if self._trip.least_with(self._edges[~is_on_side[self._edges].any(axis=1)]) >= self._incumbent.cost:
            return [1]
        return [self._visited[node] for node in nodes[:: len(nodes) // _WITNESSES + 1]]

    def _count(self, marked: Bools) -> cp_model.LinearExpr:
        return cp_model.LinearExpr.sum([self._taken[edge] for edge in np.flatnonzero(marked).tolist()])

    def prove(self, options: Options, most_rounds: float = math.inf) -> None:
        """Improve the incumbent until it is proved, unless rounds run out or weights are too long."""
        rounds = 0
        while not self._incumbent.is_proved and rounds < most_rounds:
            rounds += 1
            if not (strays := self._solve(options)):
                return
            for cycle, others in strays:
                self.add_cut(cycle, others)

    def _solve(self, options: Options) -> list[tuple[Ints, Ints]]:
        """One round. Gives each subtour in the solutions that it met, with the nodes of the others."""
        incumbent, strays = self._incumbent, {}
        if incumbent.has_cycle and self._has(incumbent.cycle):
            self._hint(incumbent.cycle)

        def take_in(found: solver.Response) -> None:
            cycles = self._cycles(found.values)
            for cycle in cycles if len(cycles) > 1 else ():
                strays[np.sort(cycle).tobytes()] = cycle, np.setdiff1d(np.concatenate(cycles), cycle)
            with suppress(TimeLimitExceeded):  # The last round's cycles and bound still count.
                cycles += joined(self._trip, cycles, self._edges)
            for cycle in cycles:
                incumbent.offer(cycle, self._method)

        response = solver.run(self._cp, options, _TUNING, take_in)
        if isinstance(values := response.decided(options), Refuted):
            incumbent.raise_bound(math.inf, self._method)
            return []
        take_in(response)
        assert response.bound is not None
        if incumbent.has_cycle and self._is_best(incumbent.cycle, response.bound):
            incumbent.raise_bound(incumbent.cost, self._method)
        incumbent.raise_bound(self._objective.bound(response.bound), self._method)
        if not incumbent.is_proved and not self._objective.reaches(values, response.bound):
            raise response.why_stopped(options)
        return list(strays.values()) if len(self._cycles(values)) > 1 else []

    def _has(self, cycle: Ints) -> bool:
        return bool(self._values(cycle).sum() == len(cycle))

    def _is_best(self, cycle: Ints, bound: float) -> bool:
        return self._has(cycle) and self._objective.is_best(self._values(cycle), bound)

    def _values(self, cycle: Ints) -> Ints:
        return self._trip.among(edges_of(cycle), *self._edges.T).astype(np.int64)

    def _hint(self, cycle: Ints) -> None:
        values = np.append(self._values(cycle), np.isin(np.arange(len(self._trip)), cycle))
        self._cp.clear_hints()  # type: ignore[no-untyped-call]
        self._cp.proto.solution_hint.vars.extend(range(len(values)))
        self._cp.proto.solution_hint.values.extend(values.tolist())

    def _cycles(self, values: Any) -> list[Ints]:
        return cycles_in(
            len(self._trip), self._edges[values[: len(self._edges)] == 1], directed=self._trip.directed
        )
