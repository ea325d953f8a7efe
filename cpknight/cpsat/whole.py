"""CP-SAT on a whole model, with its responses put as outcomes."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any, Generic

import numpy as np

from cpknight.core.clock import NO_LIMIT, seconds_left
from cpknight.core.errors import InputError, Undecided
from cpknight.core.incumbent import Incumbent
from cpknight.core.options import Options
from cpknight.core.outcomes import A, Found, GaveUp, Refuted
from cpknight.core.race import Steps
from cpknight.cpsat import solver
from cpknight.cpsat.expressions import Assigned, Expressions
from cpknight.cpsat.frozen import FrozenModel
from cpknight.cpsat.listing import distinct_solutions
from cpknight.cpsat.parameters import BRIEF, FOLLOWING, Parameters, has_own_limit, new_solver
from cpknight.graphs.adjacency import Ints

# Only the full linear relaxation has the cuts that prove a tour or a cover best.
_RELAXED_IN_FULL: Parameters = {"linearization_level": 2}
# A few workers in parallel ignore that level, unless one of them is named for it.
_ONE_WORKER_RELAXED: Parameters = {"extra_subsolvers": ["max_lp"]}
# Breaking symmetry may rule a hint out, and so may a presolve that keeps only some solutions.
_KEEPING_THE_HINT: Parameters = {"symmetry_level": 0, "keep_all_feasible_solutions_in_presolve": True}
POLL_SECONDS, LONGEST_POLL, IDLE_STEP, WORK_PER_POLL = 0.001, 0.25, 10, 0.05


@dataclass
class WholeSearch(Generic[A]):
    """Each search starts from the incumbent, and ends in an outcome or in `TimeLimitExceeded`.

    A solution that is not `is_best` at the end has an objective too finely graded for a proof.
    """

    model: FrozenModel[A]
    options: Options
    incumbent: Incumbent[A]
    offer: Callable[[Found[A], float], None]  # Gets each solution on the way, with the bound on its cost.
    stats: dict[str, Any]

    def run(self) -> Found[A] | Refuted:
        return self._outcome(self._solve({}))

    def run_briefly(self) -> Found[A] | Refuted:
        return self._run_within(BRIEF)

    def run_for(self, deterministic_seconds: float) -> Found[A] | Refuted:
        return self._run_within({"max_deterministic_time": deterministic_seconds})

    def _run_within(self, limit: Parameters) -> Found[A] | Refuted:
        """Raises `GaveUp` at that limit."""
        try:
            return self._outcome(self._solve(limit))
        except Undecided:
            if has_own_limit(self.options, {}):  # The user's limit would end every later search too.
                raise
            raise GaveUp from None

    def run_in_background(self) -> Steps[Found[A] | Refuted]:
        waiting, tuning = solver.SolutionQueue(), self._prepared()
        solve = solver.BackgroundSolve(self.model.cp, new_solver(self.options, tuning), waiting)
        try:
            with solve:
                idle = 0
                while not solve.done.wait(min(POLL_SECONDS * (1 + idle), LONGEST_POLL, seconds_left())):
                    waiting.hand_to(self._take_in)
                    cost = self.incumbent.cost
                    yield WORK_PER_POLL
                    # Rivals that no longer improve on a solution leave more and more of their core to CP-SAT.
                    idle = idle + IDLE_STEP if self.incumbent.cost == cost < math.inf else 0
        finally:
            self._take_in(solve.response())
        return self._outcome(replace(solve.response(), has_own_limit=has_own_limit(self.options, tuning)))

    def solutions(self) -> Iterator[Found[A]]:
        """Each solution, or each optimal one."""
        cp, objective = self.model.cp.clone(), self.model.objective
        if objective is not None:
            # With an objective CP-SAT lists a single solution, so the optimum becomes a constraint.
            if isinstance(best := self.run(), Refuted):
                return
            if not best.is_best or best.values is None:
                raise InputError("the objective has too many digits to tell which solutions are optimal")
            cp.clear_objective()  # type: ignore[no-untyped-call]
            objective.fix_cost(cp, objective.cost_of(best.values))
        cp.clear_hints()  # type: ignore[no-untyped-call]
        identity = Expressions(self.model.identity())
        tuning = {**(_RELAXED_IN_FULL if objective else {}), **self._following}
        yield from map(self._found, distinct_solutions(cp, identity, self.options, tuning))

    def _solve(self, limit: Parameters) -> solver.Response:
        on_better = self._take_in if self.model.objective is not None else None
        response = solver.run(
            self.model.cp, self.options, {**self._prepared(), **limit}, on_better, with_bounds=True
        )
        self.stats |= response.stats
        if on_better is not None:  # The last response has the best bound.
            on_better(response)
        return response

    def _prepared(self) -> Parameters:
        """Sets the hint, and gives the tuning."""
        model, best = self.model, self.incumbent.best
        if best is not None and best.values is not None:
            model.start_from_values(Assigned(np.arange(len(best.values)), np.asarray(best.values)))
        elif best is not None:
            model.start_from_values(model.encoding.assignments(best.answer)[0])
        tuning, chosen = dict(_RELAXED_IN_FULL if model.objective else {}), self.options.params or {}
        if model.objective is not None and not chosen.keys() & {"linearization_level", "subsolvers"}:
            tuning |= _ONE_WORKER_RELAXED
        if model.cp.proto.has_solution_hint() and (best is None or best.method == "hint"):
            tuning |= _KEEPING_THE_HINT
        return tuning | self._following

    @property
    def _following(self) -> dict[str, Any]:
        """Named subsolvers would search in their own ways."""
        return {**FOLLOWING, "extra_subsolvers": []} if self.model.has_search else {}

    def _take_in(self, response: solver.Response) -> None:
        self.stats |= response.stats
        objective = self.model.objective
        if response.values is not None and objective is not None and response.bound is not None:
            bound = objective.bound(response.bound)
            self.offer(self._found(response.values), -bound if objective.maximise else bound)
        elif response.values is not None:
            self.offer(self._found(response.values), 0)
        elif objective is not None and response.bound is not None:
            bound = objective.bound(response.bound)
            self.incumbent.raise_bound(-bound if objective.maximise else bound, "cpsat")

    def _outcome(self, response: solver.Response) -> Found[A] | Refuted:
        if isinstance(values := response.decided(self.options), Refuted):
            return values
        objective, bound = self.model.objective, response.bound
        if objective is None:
            return replace(self._found(values), is_best=True)
        if bound is None or not objective.reaches(values, bound):
            raise response.why_stopped(self.options)
        return replace(self._found(values), is_best=objective.is_best(values, bound))

    def _found(self, values: Ints) -> Found[A]:
        with NO_LIMIT.in_force():  # An answer that comes at the last moment still counts.
            return Found(self.model.encoding.decode(values), values=values)
