"""A native CP-SAT model with safe ways to solve, list and count."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from ortools.sat.python import cp_model

from cpknight.core.clock import NO_LIMIT
from cpknight.core.errors import InputError, quote
from cpknight.core.options import Options
from cpknight.core.result import Result, Status
from cpknight.core.validation import at_most, flag
from cpknight.cpsat import engine, expressions
from cpknight.cpsat.expressions import Expressions
from cpknight.cpsat.listing import distinct_solutions
from cpknight.cpsat.objective import Objective
from cpknight.cpsat.parameters import Parameters, parse_parameters
from cpknight.graphs.adjacency import Ints

# Only the full linear relaxation has the cuts that prove a tour or a cover best.
_RELAXED_IN_FULL: Parameters = {"linearization_level": 2}
# A few workers in parallel ignore that level, unless one of them is named for it.
_ONE_WORKER_RELAXED: Parameters = {"extra_subsolvers": ["max_lp"]}
# Breaking symmetry may rule a hint out, and so may a presolve that keeps only some solutions.
_KEEPING_THE_HINT: Parameters = {"symmetry_level": 0, "keep_all_feasible_solutions_in_presolve": True}


class Model:
    """A puzzle of one's own: state it on `cp`, track the variables that make up an answer, and solve.

    >>> model = Model()
    >>> x, y = (model.cp.new_int_var(1, 9, name) for name in "xy")
    >>> _ = model.cp.add(3 * x + 5 * y == 26)
    >>> model.track("pair", [x, y])
    >>> sorted(result.values["pair"] for result in model.solutions())
    [[2, 4], [7, 1]]
    """

    def __init__(self) -> None:
        self.cp = cp_model.CpModel()
        self._tracked: dict[str, Any] = {}

    def track(self, name: str, variables: Any) -> None:
        """Report a variable, or a list or mapping of them, in `result.values[name]`.

        Tracked variables also tell solutions apart; no others do.
        """
        if not isinstance(name, str):
            raise InputError(f"the name of a tracked variable must be a string, not {quote(name)}")
        if name in self._tracked:
            raise InputError(f"{quote(name)} is already tracked; give these variables another name")
        tree = expressions.nested(variables)
        for leaf in expressions.leaves(tree):
            if not expressions.belongs_to(self.cp, leaf):
                raise InputError(f"{quote(leaf)} belongs to another model")
        self._tracked[name] = tree

    def solve(self, options: Options | None = None, **keywords: Any) -> Result:
        """One solution, or the best if there is an objective. It takes `cpknight.solve`'s keywords."""
        options = Options.of(options, keywords)
        with NO_LIMIT.in_force():
            return _Snapshot(self, options).best()

    def solutions(
        self, options: Options | None = None, *, limit: int | None = None, **keywords: Any
    ) -> Iterator[Result]:
        """A result for each solution, or for each optimal one, as the model stands now."""
        options = Options.of(options, keywords)
        return at_most(limit, options.clock.timing(_Snapshot(self, options).results()))

    def count(self, options: Options | None = None, *, up_to_symmetry: bool = False, **keywords: Any) -> int:
        """The exact number of solutions, or of optimal ones."""
        options = Options.of(options, keywords)
        if flag(up_to_symmetry, "up_to_symmetry"):
            return self._count_up_to_symmetry(options)
        return sum(1 for _ in self.solutions(options))

    # What a builder for a problem adds.

    def _count_up_to_symmetry(self, options: Options) -> int:
        raise InputError("a model without a board has no frame, so it has no count up to symmetry")

    def _objective(self) -> Objective | None:
        return Objective.read(self.cp)

    def _identity(self) -> list[Any]:
        """The expressions that tell solutions apart, beside the tracked ones."""
        return []

    def _blank_result(self) -> Result:
        """What holds for every answer from the model as it stands."""
        return Result(status=Status.UNKNOWN, strategy="cpsat", customised=True)

    def _decode(self, result: Result, values: Ints) -> Result:
        return result

    def _hints(self, hint: Any) -> list[tuple[Any, int]]:
        """Variables with the values that they have in a solution."""
        values = hint.values if isinstance(hint, Result) else hint
        if not isinstance(values, Mapping) or not values.keys() <= self._tracked.keys():
            raise InputError(f"a hint must map tracked names to their values, and {quote(hint)} does not")
        pairs: list[tuple[Any, int]] = []
        for name, given in values.items():
            try:
                pairs += expressions.matched(self._tracked[name], expressions.nested(given))
            except (LookupError, OverflowError, TypeError, ValueError):
                raise InputError(f"the hint {quote(given)} does not fit {quote(name)}") from None
        return pairs


class _Snapshot:
    """A copy of a model to search, so that the user's own stays as they wrote it, and is free to change."""

    def __init__(self, model: Model, options: Options) -> None:
        parse_parameters(options.params)  # A lazy listing, too, refuses bad input at once.
        self._model, self._options = model, options
        self._cp = model.cp.clone()
        self._objective = model._objective()
        self._blank = model._blank_result()
        self._tracked = dict(model._tracked)
        self._reported = Expressions(expressions.leaves(self._tracked))
        self._tuning = {} if self._objective is None else _RELAXED_IN_FULL
        if self._objective is not None:
            self._objective.minimise_cost(self._cp)
        if options.hint is not None:
            self._start_from(model._hints(options.hint))

    def _start_from(self, hints: list[tuple[Any, int]]) -> None:
        self._cp.clear_hints()  # type: ignore[no-untyped-call]
        # A variable that is hinted twice makes the model invalid.
        for variable, value in {hint[0].index: hint for hint in hints}.values():
            self._cp.add_hint(variable, value)

    def best(self) -> Result:
        outcome = self._search()
        if outcome.values is None:
            proved = outcome.status is Status.INFEASIBLE
            reason = self._why_none() if proved else str(outcome.why_stopped(self._options))
            result = replace(self._blank, status=outcome.status, reason=reason)
        elif self._objective is None or self._objective.is_best(outcome.values, outcome.bound):
            result = self._result(outcome.values)
        else:
            bound = self._objective.bound(outcome.bound)
            result = replace(self._result(outcome.values), status=Status.FEASIBLE, bound=bound)
        return replace(result, seconds=self._options.clock.elapsed(), stats=outcome.stats)

    def results(self) -> Iterator[Result]:
        identity = Expressions([*self._model._identity(), *expressions.leaves(self._tracked)])
        return (
            replace(self._result(values), seconds=self._options.clock.elapsed())
            for values in self._assignments(identity)
        )

    def _assignments(self, identity: Expressions) -> Iterator[Ints]:
        if self._objective is not None:
            # With an objective CP-SAT lists a single solution, so the optimum becomes a constraint.
            outcome = self._search()
            if (values := outcome.decided(self._options)) is None:
                return
            if not self._objective.reaches(values, outcome.bound):
                raise outcome.why_stopped(self._options)
            if not self._objective.is_best(values, outcome.bound):
                raise InputError("the objective has too many digits to tell which solutions are optimal")
            self._cp.clear_objective()  # type: ignore[no-untyped-call]
            self._cp.add(self._objective.cost == self._objective.cost_of(values))
        self._cp.clear_hints()  # type: ignore[no-untyped-call]
        yield from distinct_solutions(self._cp, identity, self._options, self._tuning)

    def _search(self) -> engine.Outcome:
        tuning, chosen = dict(self._tuning), self._options.params or {}
        if self._objective is not None and not chosen.keys() & {"linearization_level", "subsolvers"}:
            tuning |= _ONE_WORKER_RELAXED
        if self._cp.proto.has_solution_hint():
            tuning |= _KEEPING_THE_HINT
        return engine.run(self._cp, self._options, tuning)

    def _result(self, values: Ints) -> Result:
        reported = expressions.with_leaves(self._tracked, self._reported.values(values).tolist())
        result = replace(self._blank, status=Status.FEASIBLE, values=reported)
        if self._objective is None:
            return self._model._decode(result, values)
        result = self._model._decode(replace(result, objective=self._objective.value_of(values)), values)
        return replace(result, status=Status.OPTIMAL, bound=result.objective)

    def _why_none(self) -> str:
        rules = " that keeps all the model's rules" if self._blank.customised else ""
        return f"a complete search found no solution{rules}"
