"""A few constraints, and the helper variables that only they have, as a table over a few Booleans.

The table is the same however the constraints were written: by a minimum, a product or enforced sums.
"""

from __future__ import annotations

import math
from collections.abc import Generator, Hashable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, islice, product
from typing import NamedTuple, TypeAlias

from ortools.sat.python.cp_model import LinearExpr

from cpknight.core.errors import Undecided
from cpknight.core.options import Options
from cpknight.core.outcomes import GaveUp
from cpknight.cpsat import solver
from cpknight.cpsat.constraints import Constraint, Linear, Submodel, Values, clause
from cpknight.cpsat.parameters import LEAN

Pattern: TypeAlias = int  # A bit for each of a table's Booleans.

MOST_PATTERNS = 300
MOST_SOLUTIONS = 1_000
MOST_BY_HAND = 128  # Assignments. So few are tried sooner than CP-SAT could start.
# What CP-SAT may list, for all the tables of a model. To start it counts as so many solutions too.
ALL_SOLUTIONS, SOLUTIONS_PER_START = 12_000, 40
_TUNING = {**LEAN, "max_number_of_conflicts": 2 * MOST_SOLUTIONS}


class Row(NamedTuple):
    cost: int  # The least that the helpers can cost,
    helpers: tuple[int, ...]  # and their values for that.


@dataclass(frozen=True, eq=False)
class Rows:
    """The patterns that the constraints allow, among those that are `possible` at all."""

    width: int
    allowed: Mapping[Pattern, Row]
    possible: Sequence[Pattern]

    @cached_property
    def nogoods(self) -> list[tuple[Pattern, Pattern]]:
        """Each is a few bits, and values that they may not have together. They rule out just the others."""
        nogoods: list[tuple[Pattern, Pattern]] = []
        for pattern in self.possible:
            if pattern in self.allowed or any(pattern & bits == values for bits, values in nogoods):
                continue
            bits = (1 << self.width) - 1
            for place in sorted(range(self.width), key=lambda place: pattern >> place & 1):
                fewer = bits & ~(1 << place)
                bits = bits if any(row & fewer == pattern & fewer for row in self.allowed) else fewer
            nogoods.append((bits, pattern & bits))
        return nogoods

    @cached_property
    def as_a_sum(self) -> tuple[int, list[int]] | None:
        """The cost as a constant and a weight for each Boolean, if it is that simple."""
        costs = {pattern: row.cost for pattern, row in self.allowed.items()}
        constant = costs.get(0, min(costs.values(), default=0))
        weights = [costs.get(1 << place, constant) - constant for place in range(self.width)]
        is_sum = all(
            cost == constant + sum(weight for place, weight in enumerate(weights) if pattern >> place & 1)
            for pattern, cost in costs.items()
        )
        return (constant, weights) if is_sum else None


class Table(NamedTuple):
    booleans: list[int]
    helpers: list[int]
    rows: Rows

    def row(self, values: Values) -> Row | None:
        return self.rows.allowed.get(
            sum([values[index] << place for place, index in enumerate(self.booleans)])
        )

    def clauses(self) -> Iterator[Linear]:
        for bits, values in self.rows.nogoods:
            yield clause(
                [
                    ~index if values >> place & 1 else index
                    for place, index in enumerate(self.booleans)
                    if bits >> place & 1
                ]
            )


class Tabulator:
    """A board repeats the same few constraints at every cell, so each kind is only worked out once."""

    def __init__(self, domains: Sequence[list[int]], costs: Mapping[int, int]) -> None:
        self._domains, self._costs = domains, costs
        self._known: dict[Hashable, Rows | None] = {}
        self._budget = ALL_SOLUTIONS

    def table(
        self, constraints: list[Constraint], booleans: list[int], helpers: list[int], counts: range
    ) -> Table:
        """`counts` says how many of the Booleans can be true at once. Raises `GaveUp` if it is too large."""
        places = {index: place for place, index in enumerate((*booleans, *helpers))}
        kind = (
            counts,
            len(booleans),
            *[(self._costs.get(index), *self._domains[index]) for index in helpers],
            *[constraint.shape(places) for constraint in constraints],
        )
        if kind not in self._known:
            self._known[kind] = self._rows(constraints, booleans, helpers, counts)
        if (rows := self._known[kind]) is None:
            raise GaveUp
        return Table(booleans, helpers, rows)

    def _rows(
        self, constraints: list[Constraint], booleans: list[int], helpers: list[int], counts: range
    ) -> Rows | None:
        width, costs = len(booleans), [self._costs.get(index, 0) for index in helpers]
        if sum(math.comb(width, count) for count in counts) > MOST_PATTERNS:
            return None
        possible = [
            sum(1 << place for place in true)
            for count in counts
            for true in combinations(range(width), count)
        ]
        spans = [self._domains[index] for index in helpers]
        if len(possible) * math.prod(span[-1] - span[0] + 1 for span in spans) <= MOST_BY_HAND:
            solutions = list(self._by_hand(constraints, booleans, helpers, possible))
        elif self._budget <= 0:
            return None
        else:
            with closing(self._by_solver(constraints, booleans, helpers, counts)) as listing:
                solutions = list(islice(listing, MOST_SOLUTIONS + 1))
            self._budget -= SOLUTIONS_PER_START + len(solutions)
            if len(solutions) > MOST_SOLUTIONS:
                self._budget -= ALL_SOLUTIONS // 3  # The others are likely to be as large.
                return None
        allowed: dict[Pattern, Row] = {}
        for pattern, values in solutions:
            row = Row(sum(cost * value for cost, value in zip(costs, values, strict=True)), values)
            allowed[pattern] = min(row, allowed.get(pattern, row))
        return Rows(width, allowed, possible)

    def _by_hand(
        self, constraints: list[Constraint], booleans: list[int], helpers: list[int], possible: list[Pattern]
    ) -> Iterator[tuple[Pattern, tuple[int, ...]]]:
        choices = [
            [value for low, high in zip(ends[::2], ends[1::2], strict=True) for value in range(low, high + 1)]
            for ends in map(self._domains.__getitem__, helpers)
        ]
        for pattern, chosen in product(possible, product(*choices)):
            values = {index: pattern >> place & 1 for place, index in enumerate(booleans)}
            values.update(zip(helpers, chosen, strict=True))
            if all(constraint.holds(values) for constraint in constraints):
                yield pattern, chosen

    def _by_solver(
        self, constraints: list[Constraint], booleans: list[int], helpers: list[int], counts: range
    ) -> Generator[tuple[Pattern, tuple[int, ...]], None, None]:
        submodel = Submodel({index: self._domains[index] for index in (*booleans, *helpers)}, None)
        for constraint in constraints:
            submodel.require(constraint)
        true = LinearExpr.sum([submodel.variables[index] for index in booleans])
        submodel.cp.add_linear_constraint(true, counts[0], counts[-1])
        try:
            for solution in solver.run_to_list(submodel.cp, Options(workers=1).running(), _TUNING):
                values = solution.tolist()
                pattern = sum(value << place for place, value in enumerate(values[: len(booleans)]))
                yield pattern, tuple(values[len(booleans) : len(submodel.variables)])
        except Undecided:
            self._budget = 0
            raise GaveUp from None
