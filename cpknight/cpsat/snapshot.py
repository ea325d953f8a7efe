"""A model as it stands at one moment, searched whole by CP-SAT."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from cpknight.core.clock import NO_LIMIT
from cpknight.core.errors import InputError
from cpknight.core.options import Options
from cpknight.core.result import Result, Status
from cpknight.cpsat import engine, expressions
from cpknight.cpsat.expressions import Expressions
from cpknight.cpsat.listing import distinct_solutions
from cpknight.cpsat.parameters import Parameters, parse_parameters
from cpknight.graphs.adjacency import Ints

if TYPE_CHECKING:
    from cpknight.cpsat.model import Model

# Only the full linear relaxation has the cuts that prove a tour or a cover best.
_RELAXED_IN_FULL: Parameters = {"linearization_level": 2}
# A few workers in parallel ignore that level, unless one of them is named for it.
_ONE_WORKER_RELAXED: Parameters = {"extra_subsolvers": ["max_lp"]}
# Breaking symmetry may rule a hint out, and so may a presolve that keeps only some solutions.
_KEEPING_THE_HINT: Parameters = {"symmetry_level": 0, "keep_all_feasible_solutions_in_presolve": True}


class Snapshot:
    """It holds a copy, so that the user's own model stays as they wrote it, and is free to change."""

    def __init__(self, model: Model, options: Options) -> None:
        parse_parameters(options.params)  # A lazy listing, too, refuses bad input at once.
        self.options, self.blank, self.objective = options, model._blank_result(), model._objective()
        self.model = model._copy()
        self.cp = self.model.cp
        self._reported = Expressions(expressions.leaves(model._tracked))
        if self.objective is not None:
            self.objective.minimise_cost(self.cp)
        if options.hint is not None:
            self.start_from(model._hints(options.hint))

    def start_from(self, hints: list[tuple[Any, int]]) -> None:
        self.cp.clear_hints()  # type: ignore[no-untyped-call]
        # A variable that is hinted twice makes the model invalid.
        for variable, value in {hint[0].index: hint for hint in hints}.values():
            self.cp.add_hint(variable, value)

    def start_from_assignment(self, values: Ints) -> None:
        self.cp.clear_hints()  # type: ignore[no-untyped-call]
        self.cp.proto.solution_hint.vars.extend(range(len(values)))
        self.cp.proto.solution_hint.values.extend(values.tolist())

    def best(self) -> Result:
        return self.result_of(self.search())

    def search(self, tuning: Parameters | None = None) -> engine.Outcome:
        on_better = self.report if self.options.on_solution and self.objective else None
        return engine.run(self.cp, self.options, {**self.tuning(), **(tuning or {})}, on_better)

    def tuning(self) -> Parameters:
        tuning, chosen = dict(_RELAXED_IN_FULL if self.objective else {}), self.options.params or {}
        if self.objective is not None and not chosen.keys() & {"linearization_level", "subsolvers"}:
            tuning |= _ONE_WORKER_RELAXED
        if self.cp.proto.has_solution_hint():
            tuning |= _KEEPING_THE_HINT
        return tuning

    def report(self, outcome: engine.Outcome, strategy: str | None = None) -> None:
        if self.options.on_solution:
            self.options.report(self.result_of(outcome, strategy))

    def result_of(self, outcome: engine.Outcome, strategy: str | None = None) -> Result:
        if outcome.values is None:
            proved = outcome.status is Status.INFEASIBLE
            reason = self._why_none() if proved else str(outcome.why_stopped(self.options))
            result = replace(self.blank, status=outcome.status, reason=reason)
        else:
            with NO_LIMIT.in_force():  # An answer that comes at the last moment still counts.
                result = self._rated(self._solved(outcome.values), outcome.values, outcome.bound)
        seconds = self.options.clock.elapsed()
        return replace(result, seconds=seconds, stats=outcome.stats, strategy=strategy or result.strategy)

    def _rated(self, result: Result, values: Ints, least_cost: float | None) -> Result:
        if self.objective is None:
            return result
        if least_cost is not None and self.objective.is_best(values, least_cost):
            return result
        bound = None if least_cost is None else self.objective.bound(least_cost)
        return replace(result, status=Status.FEASIBLE, bound=bound)

    def results(self) -> Iterator[Result]:
        """A result for each solution, or for each optimal one."""
        identity = Expressions([*self.model._identity(), *expressions.leaves(self.model._tracked)])
        for values in self._assignments(identity):
            yield replace(self._solved(values), seconds=self.options.clock.elapsed())

    def _assignments(self, identity: Expressions) -> Iterator[Ints]:
        if self.objective is not None:
            # With an objective CP-SAT lists a single solution, so the optimum becomes a constraint.
            outcome = self.search()
            if (values := outcome.decided(self.options)) is None:
                return
            if outcome.bound is None or not self.objective.reaches(values, outcome.bound):
                raise outcome.why_stopped(self.options)
            if not self.objective.is_best(values, outcome.bound):
                raise InputError("the objective has too many digits to tell which solutions are optimal")
            self.cp.clear_objective()  # type: ignore[no-untyped-call]
            self.cp.add(self.objective.cost == self.objective.cost_of(values))
        self.cp.clear_hints()  # type: ignore[no-untyped-call]
        yield from distinct_solutions(
            self.cp, identity, self.options, _RELAXED_IN_FULL if self.objective else {}
        )

    def _solved(self, values: Ints) -> Result:
        reported = expressions.with_leaves(self.model._tracked, self._reported.values(values).tolist())
        result = replace(self.blank, status=Status.FEASIBLE, values=reported)
        if self.objective is None:
            return self.model._decode(result, values)
        result = self.model._decode(replace(result, objective=self.objective.value_of(values)), values)
        return replace(result, status=Status.OPTIMAL, bound=result.objective)

    def _why_none(self) -> str:
        rules = " that keeps all the model's rules" if self.blank.customised else ""
        return f"a complete search found no solution{rules}"
