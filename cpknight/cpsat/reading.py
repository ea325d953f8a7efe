"""A builder's model, read back from `.cp`: all its constraints, and which of them are rules."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING, Any

import networkx as nx

from cpknight.core.clock import paced
from cpknight.cpsat import native
from cpknight.cpsat.constraints import (
    Circuit,
    Constraint,
    Linear,
    Sum,
    Unreadable,
    Values,
    contains,
    read_constraint,
)
from cpknight.cpsat.parts import Origin

if TYPE_CHECKING:
    from cpknight.cpsat.builder import Builder


class Reading:
    """`rules` are the constraints beyond the builder's own structure. Raises `Unreadable`."""

    def __init__(self, model: Builder[Any]) -> None:
        if fault := model.cp.validate():
            raise Unreadable(fault)
        proto = native.as_message(model.cp)
        self.domains: list[list[int]] = [variable.domain[:] for variable in paced(proto.variables)]
        read = list(map(read_constraint, paced(proto.constraints)))
        self.constraints = [constraint for constraint in read if constraint is not None]
        added = model._parts.constraints(model.cp, Origin.KEYWORD, Origin.USER)
        self.rules = [rule for index in added if (rule := read[index]) is not None]
        if any(isinstance(rule, Circuit) for rule in self.rules):
            raise Unreadable("a second circuit")
        for index, ends in model._domains_shown.items():
            if self.domains[index] == ends:
                continue
            # As a rule it can be broken and then mended, unlike a domain.
            self.rules.append(Linear([], Sum([index], [1]), self.domains[index]))
            self.constraints.append(self.rules[-1])
            if not (
                self.domains[index]
                and ends[0] <= self.domains[index][0]
                and self.domains[index][-1] <= ends[-1]
            ):
                raise Unreadable("a widened domain")
            self.domains[index] = ends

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
