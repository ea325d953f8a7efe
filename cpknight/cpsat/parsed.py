"""A builder's model, read back from the native one: all its constraints, and which of them are rules."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property
from itertools import chain

import networkx as nx
from ortools.sat.python.cp_model import CpModel, Domain

from cpknight.core.clock import paced
from cpknight.core.garbage import collector_paused
from cpknight.cpsat import native
from cpknight.cpsat.constraints import (
    Constraint,
    Linear,
    Sum,
    Unreadable,
    contains,
    read_constraint,
)
from cpknight.cpsat.edits import Edits
from cpknight.cpsat.parts import BOOLEAN, Origin, Parts


class ParsedModel:
    """Raises `Unreadable`.

    `users_rules` are the constraints that the user added, each with its name. They include the `definitions`
    of the helpers that the user asked a builder for.
    """

    def __init__(self, cp: CpModel, parts: Parts, edits: Edits) -> None:
        if edits.has_other_constraints:
            raise Unreadable("a change to the builder's constraints")
        self._proto, self._keywords = native.as_message(cp), parts.constraints(cp, Origin.KEYWORD)
        variables, members = self._proto.variables, parts.members(cp)
        added = {
            part: each for part, each in members.items() if part.origin in (Origin.USER, Origin.DEFINITION)
        }
        names = {
            index: part.words if part.origin is Origin.USER else None
            for part, each in added.items()
            for index in each.constraints
        }
        with collector_paused():
            # The builder's variables may be a million, and are as it made them but for the edits.
            self.domains: list[list[int]] = [BOOLEAN] * len(variables)
            for index in paced(
                chain(parts.domains, edits.domains, *(each.variables for each in added.values()))
            ):
                self.domains[index] = variables[index].domain[:]
            self._read = {
                index: read_constraint(self._proto.constraints[index]) for index in paced(sorted(names))
            }
        self.definitions = {self._read[index] for index in parts.constraints(cp, Origin.DEFINITION)}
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

    def _constraint(self, index: int) -> Constraint | None:
        if index not in self._read:
            self._read[index] = read_constraint(self._proto.constraints[index])
        return self._read[index]

    @cached_property
    def constraints(self) -> list[Constraint]:
        """With the builder's own, which are most of the model, and are only read if they are needed."""
        with collector_paused():
            read = map(self._constraint, paced(range(len(self._proto.constraints))))
            return [constraint for constraint in read if constraint is not None] + self._narrowings

    @cached_property
    def keyword_rules(self) -> list[Constraint]:
        return [rule for rule in map(self._constraint, paced(self._keywords)) if rule is not None]

    @cached_property
    def rules(self) -> list[Constraint]:
        return [*self.keyword_rules, *self.users_rules]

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
