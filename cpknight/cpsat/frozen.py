"""A model as it stands at one moment, which is what the engines get."""

from __future__ import annotations

import copy
from collections.abc import Collection, Mapping
from functools import cached_property
from typing import Any, Generic, Self, cast

import numpy as np

from cpknight.core.errors import InputError, InvalidSolution, quote
from cpknight.core.outcomes import A, Found, GaveUp
from cpknight.core.result import Result
from cpknight.cpsat import SMALL_MODEL, expressions
from cpknight.cpsat.constraints import Unreadable
from cpknight.cpsat.encoding import Encoding, Hints, ProblemEncoding
from cpknight.cpsat.expressions import Assigned, Assignment, Expressions
from cpknight.cpsat.objective import Objective
from cpknight.cpsat.parsed import ParsedModel
from cpknight.cpsat.parts import DROPPED, Origin, Part
from cpknight.cpsat.reduction import Reduction
from cpknight.cpsat.searches import add_search
from cpknight.graphs.adjacency import Ints

# It may make a Boolean for each value of an integer, so that 500 queens are not a small model.
VALUES_PER_VARIABLE = 4


class FrozenModel(Generic[A]):
    """It holds a copy, so that the user's own model stays as they wrote it, and is free to change."""

    def __init__(self, encoding: Encoding[A], tracked: Mapping[str, Any]) -> None:
        cp = encoding.cp
        self.tracked = dict(tracked)
        self.has_problems_objective = encoding.has_problems_objective()
        self.objective = encoding.objective if self.has_problems_objective else Objective.read(cp)
        self.edits = encoding.edits()
        self.is_customised = (
            encoding.problem is None
            or not self.has_problems_objective
            or bool(encoding.parts.constraints(cp, Origin.USER) or len(cp.proto.assumptions))
            or bool(self.edits)
        )
        self.encoding = encoding.copy_on(cp.clone(), encoding.parts.copy())
        self.cp = self.encoding.cp
        self._state_side_conditions()
        if self.objective is not None:
            self.objective.minimise_cost(self.cp)
        if fault := self.cp.validate():
            raise InputError(f"CP-SAT refuses the model: {' '.join(fault.split())[:300]}")

    def _state_side_conditions(self) -> None:
        """What the objective's domain and the assumptions demand becomes constraints like any other."""
        proto = self.cp.proto
        with self.encoding.parts.adding(self.cp, Part(Origin.USER)):
            if proto.has_objective() and len(proto.objective.domain):
                linear = proto.constraints.add().linear
                for field in ("vars", "coeffs", "domain"):
                    getattr(linear, field).extend(list(getattr(proto.objective, field)))
                proto.objective.domain.clear()
        assumed = list(zip(proto.assumptions, self.encoding.parts.assumed, strict=True))
        proto.assumptions.clear()
        for literal, part in assumed:
            with self.encoding.parts.adding(self.cp, part):
                proto.constraints.add().bool_and.literals.append(literal)

    @property
    def size(self) -> int:
        return len(self.cp.proto.variables)

    @cached_property
    def sizes(self) -> dict[str, int]:
        """For `stats`. Neither a builder's two constants count, nor what another formulation has left."""
        variables, constraints = self.encoding.parts.members(self.cp).get(DROPPED, ([], []))
        return {
            "variables": self.size - len(variables) - 2 * (self.encoding.problem is not None),
            "constraints": len(self.cp.proto.constraints) - len(constraints),
        }

    @property
    def has_search(self) -> bool:
        """Whether it has a decision strategy."""
        return len(self.cp.proto.search_strategy) > 0

    @cached_property
    def is_small(self) -> bool:
        if self.size > SMALL_MODEL:
            return False
        # A wider integer is a total, which is never taken value by value.
        spans = (
            max(each.domain, default=0) - min(each.domain, default=0) for each in self.cp.proto.variables
        )
        return sum(span for span in spans if span <= self.size) <= SMALL_MODEL * VALUES_PER_VARIABLE

    @cached_property
    def parsed(self) -> ParsedModel | Unreadable:
        try:
            return ParsedModel(self.cp, self.encoding.parts, self.edits)
        except Unreadable as fault:
            return fault

    @cached_property
    def costs(self) -> Ints:
        """What each variable is weighted by, in the whole numbers that CP-SAT minimises."""
        costs = np.zeros(self.size, dtype=np.int64)
        if self.objective is not None:
            np.add.at(costs, self.objective.indices, self.objective.costs)
        return costs

    @cached_property
    def reduction(self) -> Reduction:
        """Raises `GaveUp` if the model is unreadable."""
        if isinstance(self.parsed, Unreadable):
            raise GaveUp
        return Reduction(self.parsed, self.costs, self.encoding.variables(), self.encoding.true_counter())

    def values_of(self, solution: Found[A]) -> Assignment:
        """Where it comes without values, only the builder's variables matter."""
        if solution.values is not None:
            return solution.values
        values, (indices, given) = (
            np.zeros(self.size, dtype=np.int64),
            self.encoding.assignments(solution.answer)[0],
        )
        values[indices] = given
        return values

    # What tells its solutions apart.

    @property
    def has_own_identity(self) -> bool:
        """Whether it tells apart solutions that its problem takes for one."""
        return bool(self.tracked) or self.encoding.has_direction

    def identity(self) -> list[Any]:
        return [*self.encoding.identity(), *expressions.leaves(self.tracked)]

    def content(self) -> list[Any]:
        """All that decides its solutions, as plain data."""
        flat = map(expressions.flatten, self.identity())
        sums = [[[variable.index for variable in each.vars], each.coeffs, each.offset] for each in flat]
        objective = self.objective and [
            self.objective.maximise,
            str(self.objective.weights),
            str(self.objective.offset),
        ]
        return [str(self.cp.proto), list(self.tracked), sums, objective]

    # Tracked variables.

    @cached_property
    def _reported(self) -> Expressions:
        return Expressions(expressions.leaves(self.tracked))

    def report(self, values: Assignment) -> dict[str, Any]:
        """For `result.values`."""
        return dict(expressions.with_leaves(self.tracked, self._reported.values(values).tolist()))

    def tracked_hints(self, hint: Any, *, only_known: bool = False) -> Hints:
        """The variables whose values follow from a result's, or from a mapping of tracked names."""
        values = hint.values if isinstance(hint, Result) else {} if only_known else hint
        if not isinstance(values, Mapping) or not (only_known or values.keys() <= self.tracked.keys()):
            raise InputError(f"a hint must map tracked names to their values, and {quote(hint)} does not")
        pairs: Hints = []
        for name in filter(self.tracked.__contains__, values):
            try:
                pairs += expressions.matched(self.tracked[name], expressions.nested(values[name]))
            except (LookupError, OverflowError, TypeError, ValueError):
                raise InputError(f"the hint {quote(values[name])} does not fit {quote(name)}") from None
        return pairs

    def tracked_pairs(self, values: Any, *, is_whole: bool = False) -> Hints:
        """Each tracked expression with its value in a claimed solution. Raises `InvalidSolution`."""
        if is_whole and (not isinstance(values, Mapping) or values.keys() != self.tracked.keys()):
            names = ", ".join(map(quote, self.tracked))
            raise InvalidSolution(
                f"the solution must map {names or 'nothing'} to values, not {quote(values)}"
            )
        pairs: Hints = []
        for name in filter(self.tracked.__contains__, values):
            try:
                pairs += expressions.paired(self.tracked[name], expressions.nested(values[name]), whole=True)
            except (LookupError, OverflowError, TypeError, ValueError):
                raise InvalidSolution(
                    f"{quote(values[name])} does not fit {quote(name)}, "
                    "which needs a whole number for each variable"
                ) from None
        return pairs

    # Hints. They are all that changes in a frozen model, as they change none of its solutions.

    def start_from(self, hints: Hints) -> None:
        # A variable that is hinted twice makes the model invalid.
        self.start_from_values(Assigned.of({variable.index: int(value) for variable, value in hints}))

    def start_from_values(self, assigned: Assigned) -> None:
        self.cp.clear_hints()  # type: ignore[no-untyped-call]
        if len(assigned.indices):
            self.cp.proto.solution_hint.vars.extend(assigned.indices.tolist())
            self.cp.proto.solution_hint.values.extend(assigned.values.tolist())

    def hinted_values(self) -> dict[int, int]:
        proto = self.cp.proto
        hint = proto.solution_hint if proto.has_solution_hint() else None
        return {} if hint is None else dict(zip(hint.vars, hint.values, strict=True))

    # Other models that are made from it.

    @property
    def rule_names(self) -> list[str]:
        return list(self._named_rules())

    @property
    def has_unnamed_rules(self) -> bool:
        unnamed = self.encoding.parts.members(self.cp).get(Part(Origin.USER))
        return bool(unnamed and unnamed.constraints) or bool(self.edits)

    def _named_rules(self) -> dict[str, list[int]]:
        parts = self.encoding.parts.members(self.cp).items()
        return {
            part.words: members.constraints
            for part, members in parts
            if part.origin is Origin.USER and part.words
        }

    def keeping(self, names: Collection[str]) -> Self:
        """With only these of its named rules, and no objective."""
        easier = self.variant()
        easier.objective, easier.has_problems_objective = None, self.encoding.objective is None
        easier.cp.clear_objective()  # type: ignore[no-untyped-call]
        easier.encoding.parts.keep_rules(easier.cp, names)
        return easier

    def excluding(self, answer: A, tracked_values: Mapping[str, Any]) -> Self:
        """With the rule that a solution differs from this one, if only in a tracked value."""
        other = self.variant()
        ways = other.encoding.ways_to_differ(answer)
        ways += [
            other.encoding.differs(*pair) for pair in expressions.paired(self.tracked, dict(tracked_values))
        ]
        other.cp.add_bool_or(ways)
        return other

    def formulated(self, formulation: str) -> Self:
        """A builder's model with the same rules and objective, in this formulation."""
        if formulation == self.encoding.formulation:
            return self
        other = self.variant()
        other.is_customised = self.is_customised
        cast("ProblemEncoding[A]", other.encoding).formulate(formulation)
        return other

    def searching(self, search: str) -> Self:
        """With a named decision strategy, whose own variables do not count in its `sizes`."""
        other = self.variant()
        other.is_customised, other.sizes = self.is_customised, self.sizes
        add_search(other.cp, self.encoding.choices, search)
        return other

    def fixing(self, pairs: Hints) -> Self:
        fixed = self.variant()
        for expression, value in pairs:
            fixed.cp.add(expression == value)
        return fixed

    def variant(self) -> Self:
        """A copy that may be changed, until it is first read."""
        variant = copy.copy(self)
        for cached in ("is_small", "parsed", "costs", "reduction", "sizes"):
            vars(variant).pop(cached, None)
        variant.encoding = self.encoding.copy_on(self.cp.clone(), self.encoding.parts.copy())
        variant.cp, variant.is_customised = variant.encoding.cp, True
        return variant
