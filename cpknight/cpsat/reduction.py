"""A model's rules and objective, rid of the helper variables that only serve to state them.

A helper that an equation defines gives way to its definition. A few constraints that have their helpers to
themselves become a table, and so clauses and costs on the answer's own variables. Engines thus see the same
rule in the same form, however it was written.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import TypeAlias

import numpy as np

from cpknight.core.clock import paced
from cpknight.core.garbage import collector_paused
from cpknight.core.outcomes import GaveUp
from cpknight.cpsat.constraints import Constraint, Linear, Sum, Values, linear
from cpknight.cpsat.parsed import ParsedModel
from cpknight.cpsat.tabulating import Table, Tabulator
from cpknight.graphs.adjacency import Bools, Ints

# How many of these variables of an answer can be true at once. Raises `GaveUp` if they suit no table.
TrueCounts: TypeAlias = Callable[[list[int]], range]

MOST_USES = 4  # A definition is copied into so many rules at most.
MOST_TABULATED = 400  # Constraints in one table.
LARGEST_TERM = 2**45  # So that a sum of them keeps within 64 bits.


class Reduction:
    """Every solution keeps the `rules`, and costs at least `costs @ values + offset` and its `costly` rows.

    Unless something `is_overlooked`, the converse holds too, for the best values of the helpers.
    """

    def __init__(self, parsed: ParsedModel, costs: Ints, own: Ints, true_counts: TrueCounts | None) -> None:
        self._parsed = parsed
        self.rules = dict(parsed.users_rules)  # With their names.
        self.costs, self.offset, self.is_overlooked = costs.copy(), 0, False
        self.costly: list[Table] = []
        self._tables: list[Table] = []
        self._is_own: Bools = np.zeros(len(costs), dtype=bool)
        self._is_own[own] = True
        self._uses: dict[int, dict[Constraint, None]] = defaultdict(dict)
        with collector_paused():
            for rule in paced(self.rules):
                self._note(rule)
            pending = [index for index in self._uses if self._is_an_integer(index)]
            while pending:
                pending += self._substitute(pending.pop())
            if true_counts is not None:
                self._tabulate(true_counts)

    def helper_values(self, values: Values) -> dict[int, int] | None:
        """Those that the tables give for an answer's values; None if a table rules the answer out."""
        helpers: dict[int, int] = {}
        for table in paced(self._tables):
            if (row := table.row(values)) is None:
                return None
            helpers.update(zip(table.helpers, row.helpers, strict=True))
        return helpers

    def _helpers_of(self, rule: Constraint) -> list[int]:
        if rule.is_global:
            variables = np.array(rule.variables)
            others = variables[~self._is_own[variables]].tolist()
        else:
            is_own = self._is_own.data
            others = [index for index in rule.variables if not is_own[index]]
        return [index for index in others if not self._parsed.is_constant(index)]

    def _note(self, rule: Constraint) -> None:
        for index in self._helpers_of(rule):
            self._uses[index][rule] = None

    def _replace(self, old: Constraint, *new: Constraint) -> None:
        name = self.rules.pop(old)
        for index in self._helpers_of(old):
            self._uses[index].pop(old, None)
        for rule in new:
            self.rules[rule] = name
            self._note(rule)

    def _is_an_integer(self, index: int) -> bool:
        domain = self._parsed.domains[index]
        return domain[-1] - domain[0] > 1

    # Definitions.

    def _substitute(self, index: int) -> list[int]:
        """Put a helper's definition, if it has one, in its place. Gives the helpers to look at next."""
        uses = [rule for rule in self._uses[index] if isinstance(rule, Linear)]
        if len(uses) < len(self._uses[index]) or len(uses) > MOST_USES:
            return []
        if any(index in rule.conditions or ~index in rule.conditions for rule in uses):
            return []
        defining = [(rule, total) for rule in uses if (total := self._defined_by(rule, index)) is not None]
        if not defining:
            return []
        rule, total = max(defining, key=lambda pair: len(pair[1].variables))
        others, cost = [other for other in uses if other is not rule], int(self.costs[index])
        factors = [cost, *(factor for other in others for factor in other.sum.factors)]
        if max(map(abs, factors)) * max(map(abs, [total.offset, *total.factors])) > LARGEST_TERM:
            return []
        least, most = total.range(self._parsed.domains)
        if max(map(abs, factors)) * max(-least, most) > LARGEST_TERM * 2**10:
            return []

        for other in others:
            self._replace(
                other, linear(other.conditions, _with_sum_for(index, total, other.sum), other.domain)
            )
        np.add.at(self.costs, total.variables, cost * np.array(total.factors, dtype=np.int64))
        self.costs[index], self.offset = 0, self.offset + cost * total.offset
        inner, domain = self._helpers_of(rule), self._parsed.domains[index]
        if rule in self._parsed.definitions or (
            len(domain) == 2 and domain[0] <= least and most <= domain[1]
        ):
            self._replace(rule)
        elif rule.domain[0] != rule.domain[-1] or (cost and len(inner) > 1):
            # The domain of an objective's total seldom binds, and would keep its helpers out of tables.
            self.is_overlooked = True
            self._replace(rule)
        else:
            self._replace(rule, linear([], total, domain))
        return [other for other in inner if other != index and self._is_an_integer(other)]

    def _defined_by(self, rule: Linear, index: int) -> Sum | None:
        """What the helper equals; or its limit, if only this rule keeps the objective from passing that."""
        variables, factors, offset = rule.sum
        if rule.conditions or len(rule.domain) != 2 or variables.count(index) != 1:
            return None
        sign, (low, high) = factors[place := variables.index(index)], rule.domain
        if abs(sign) != 1:
            return None
        if low != high:
            if len(self._uses[index]) > 1 or not self.costs[index]:
                return None
            low = low if sign * self.costs[index] > 0 else high
        others = [-sign * factor for factor in (*factors[:place], *factors[place + 1 :])]
        return Sum(variables[:place] + variables[place + 1 :], others, sign * (low - offset))

    # Tables.

    def _tabulate(self, true_counts: TrueCounts) -> None:
        costs = {index: cost for index in self._uses if (cost := int(self.costs[index]))}
        tabulator, is_own = Tabulator(self._parsed.domains, costs), self._is_own.data
        for group in paced(list(self._groups())):
            variables = dict.fromkeys(index for rule in group for index in rule.variables)
            booleans = [index for index in variables if is_own[index]]
            with suppress(GaveUp):
                counts = true_counts(booleans)
                self._take(
                    tabulator.table(
                        group, booleans, [each for each in variables if not is_own[each]], counts
                    ),
                    group,
                )

    def _groups(self) -> Iterator[list[Constraint]]:
        """The rules that share helpers, where those are few. A plain sum needs no table."""
        seen: set[Constraint] = set()
        met: set[int] = set()
        for first in paced(self.rules):
            if first in seen:
                continue
            seen.add(first)
            group, has_helpers = [first], False
            for rule in group:
                for index in self._helpers_of(rule):
                    has_helpers = True
                    if index not in met:
                        met.add(index)
                        group += (fresh := [other for other in self._uses[index] if other not in seen])
                        seen.update(fresh)
            is_plain = not has_helpers and isinstance(first, Linear) and not first.conditions
            if not is_plain and len(group) <= MOST_TABULATED and not any(rule.is_global for rule in group):
                yield group

    def _take(self, table: Table, group: list[Constraint]) -> None:
        names = [self.rules.pop(rule) for rule in group]
        self.rules.update(dict.fromkeys(table.clauses(), next(filter(None, names), None)))
        if not table.helpers:
            return
        self._tables.append(table)
        varying = [index for index in table.helpers if index in self._uses]
        if not self.costs[varying].any():
            return
        self.costs[varying] = 0
        if (simple := table.rows.as_a_sum) is None:
            self.costly.append(table)
        else:
            self.offset += simple[0]
            self.costs[table.booleans] += simple[1]


def _with_sum_for(index: int, replacement: Sum, total: Sum) -> Sum:
    terms: dict[int, int] = defaultdict(int)
    for variable, factor in zip(total.variables, total.factors, strict=True):
        terms[variable] += factor
    times = terms.pop(index)
    for variable, factor in zip(replacement.variables, replacement.factors, strict=True):
        terms[variable] += times * factor
    kept = {variable: factor for variable, factor in terms.items() if factor}
    return Sum(list(kept), list(kept.values()), total.offset + times * replacement.offset)
