"""A builder's model, read back from the native one: all its constraints, and which of them are rules."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property

import networkx as nx
from ortools.sat.python.cp_model import CpModel, Domain

from cpknight.core.clock import paced
from cpknight.core.garbage import collector_paused
from cpknight.cpsat import native
from cpknight.cpsat.constraints import (
    CircuitConstraint,
    Constraint,
    Linear,
    Sum,
    Unreadable,
    Values,
    contains,
    read_constraint,
)
from cpknight.cpsat.edits import Edits
from cpknight.cpsat.parts import Origin, Parts


class ParsedModel:
    """`users_rules` are the constraints that the user added, each with its name. Raises `Unreadable`."""

    def __init__(self, cp: CpModel, parts: Parts, edits: Edits) -> None:
        if edits.has_other_constraints:
            raise Unreadable("a change to the builder's constraints")
        self._proto, self._keywords = native.as_message(cp), parts.constraints(cp, Origin.KEYWORD)
        names = {
            index: part.words
            for part, members in parts.members(cp).items()
            if part.origin is Origin.USER
            for index in members.constraints
        }
        with collector_paused():
            self.domains: list[list[int]] = [variable.domain[:] for variable in paced(self._proto.variables)]
            self._read = {
                index: read_constraint(self._proto.constraints[index]) for index in paced(sorted(names))
            }
        if any(isinstance(rule, CircuitConstraint) for rule in self._read.values()):
            raise Unreadable("a second circuit")
        self._narrowings = [self._as_a_rule(*edit) for edit in edits.domains.items()]
        self.users_rules: dict[Constraint, str | None] = {
            rule: names[index] for index, rule in self._read.items() if rule is not None
        } | dict.fromkeys(self._narrowings)

    def _as_a_rule(self, index: int, built: list[int]) -> Constraint:
        """A narrowed domain, stated as a constraint: unlike a domain, that can be broken and repaired."""
        narrowed, self.domains[index] = self.domains[index], built
        if not Domain.from_flat_intervals(narrowed).is_included_in(Domain.from_flat_intervals(built)):
            raise Unreadable("a widened domain")
        return Linear([], Sum([index], [1]), narrowed)

    @cached_property
    def _by_index(self) -> list[Constraint | None]:
        """The builder's own constraints are most of the model, and are only read if they are needed."""
        with collector_paused():
            return [
                self._read[index] if index in self._read else read_constraint(constraint)
                for index, constraint in paced(enumerate(self._proto.constraints))
            ]

    @cached_property
    def constraints(self) -> list[Constraint]:
        return [constraint for constraint in self._by_index if constraint is not None] + self._narrowings

    @cached_property
    def rules(self) -> list[Constraint]:
        """The user's, and those that state the problem's keywords."""
        return [*(rule for index in self._keywords if (rule := self._by_index[index])), *self.users_rules]

    def broken(self, values: Values, among: Iterable[Constraint] | None = None) -> list[Constraint]:
        return [
            each for each in paced(self.constraints if among is None else among) if not each.holds(values)
        ]

    def accepts(self, values: Values) -> bool:
        """Whether every domain and every constraint of the model holds."""
        return all(map(contains, paced(self.domains), values)) and not self.broken(values)

    def is_constant(self, index: int) -> bool:
        return self.domains[index][0] == self.domains[index][-1]

    def without_constants(self, total: Sum) -> Sum:
        if not any(map(self.is_constant, total.variables)):
            return total
        terms = list(zip(total.variables, total.factors, strict=True))
        offset = total.offset + sum(factor * self.domains[i][0] for i, factor in terms if self.is_constant(i))
        kept = [term for term in terms if not self.is_constant(term[0])]
        return Sum([index for index, _ in kept], [factor for _, factor in kept], offset)

    def forced_by(self, rule: Constraint) -> dict[int, int] | None:
        """The value of each of its variables, if that is all that the rule says."""
        if not isinstance(rule, Linear) or rule.conditions:
            return None
        total = self.without_constants(rule.sum)
        if len(total.variables) == 1 and len(rule.domain) == 2 and rule.domain[0] == rule.domain[1]:
            value, remainder = divmod(rule.domain[0] - total.offset, total.factors[0])
            return (
                {total.variables[0]: value}
                if not remainder and contains(self.domains[total.variables[0]], value)
                else None
            )
        if not all(
            self.domains[index] == [0, 1] and factor
            for index, factor in zip(total.variables, total.factors, strict=True)
        ):
            return None
        least = total.offset + sum(factor for factor in total.factors if factor < 0)
        most = total.offset + sum(factor for factor in total.factors if factor > 0)
        intervals = zip(rule.domain[::2], rule.domain[1::2], strict=True)
        allowed = [
            (max(low, least), min(high, most)) for low, high in intervals if low <= most and high >= least
        ]
        if allowed not in ([(least, least)], [(most, most)]) or len(set(total.variables)) < len(
            total.variables
        ):
            return None
        is_most = allowed[0][0] == most
        return {
            index: int((factor > 0) == is_most)
            for index, factor in zip(total.variables, total.factors, strict=True)
        }

    def equivalences(self, rules: Iterable[Constraint]) -> list[int]:
        """A class for each variable, shared by Booleans that imply each other through rules on two."""
        implications = []
        for rule in paced(rules):
            pair = rule.variables
            if len(pair) != 2 or pair[0] == pair[1] or not rule.holds(dict.fromkeys(pair, 1)):
                continue
            if all(self.domains[index] == [0, 1] for index in pair):
                implications += [(a, b) for a, b in (pair, pair[::-1]) if not rule.holds({a: 1, b: 0})]
        classes = list(range(len(self.domains)))
        for component in nx.strongly_connected_components(nx.DiGraph(implications)):
            least = min(component)
            for index in component:
                classes[index] = least
        return classes

    @cached_property
    def _constraints_of(self) -> list[list[Constraint]]:
        lists: list[list[Constraint]] = [[] for _ in self.domains]
        for constraint in paced(self.constraints):
            for index in constraint.variables:
                lists[index].append(constraint)
        return lists

    def around(self, variables: Iterable[int]) -> list[Constraint]:
        """The constraints that have any of these variables, each once."""
        lists = self._constraints_of
        return list({constraint: None for index in variables for constraint in lists[index]})
