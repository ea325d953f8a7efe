"""Costs that are no sum over single links, such as those of turns, as choices among the rows of tables.

With a Boolean for each way through a node, the linear relaxation is as tight there as it can be.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping
from itertools import combinations, product
from typing import NamedTuple

import numpy as np

from cpknight.core.clock import paced
from cpknight.cpsat.constraints import Linear, Sum, Values
from cpknight.cpsat.tabulating import Pattern, Table
from cpknight.graphs.adjacency import Ints
from cpknight.graphs.metrics import Floats
from cpknight.tours.space.links import Links

FEW_WAYS = 100  # A node with more only gets them if the user wrote about as many tables.


class Choice(NamedTuple):
    """Just one pattern of the `booleans` holds. Each has a variable, and those are numbered from `first`."""

    booleans: list[int]
    costs: Mapping[Pattern, int]
    first: int

    def constraints(self) -> Iterator[Linear]:
        yield Linear(
            [], Sum(list(range(self.first, self.first + len(self.costs))), [1] * len(self.costs)), [1, 1]
        )
        for place, index in enumerate(self.booleans):
            having = [row for row, pattern in enumerate(self.costs, self.first) if pattern >> place & 1]
            yield Linear([], Sum([*having, index], [1] * len(having) + [-1]), [0, 0])

    def chosen(self, values: Values) -> list[int]:
        """The variable of the pattern that these values have, unless that is ruled out."""
        held = sum([values[index] << place for place, index in enumerate(self.booleans)])
        return [row for row, pattern in enumerate(self.costs, self.first) if pattern == held]


class Ways:
    """The tables on the links at one node become one choice, and any other is a choice by itself."""

    def __init__(self, links: Links, tables: list[Table], first: int) -> None:
        self._links, self._next = links, first
        self.choices: list[Choice] = []
        self._at_node: dict[int, tuple[dict[int, int], Mapping[Pattern, int]]] = {}
        self._known: dict[Hashable, dict[Pattern, int]] = {}
        if not tables:
            return
        ends = dict(zip(links.variables.tolist(), map(set, links.ends.tolist()), strict=True))
        by_node: dict[int | None, list[Table]] = defaultdict(list)
        for table in paced(tables):
            shared = set.intersection(*[ends.get(index, set()) for index in table.booleans])
            by_node[min(shared, default=None)].append(table)
        sides = links.at_each_node(np.arange(len(links)))
        for node, group in paced(by_node.items()):
            if node is None or not self._merge(node, [side[node].tolist() for side in sides], group):
                for table in group:
                    self._add(
                        table.booleans, {pattern: row.cost for pattern, row in table.rows.allowed.items()}
                    )

    def turn_costs(self, before: Ints, nodes: Ints, after: Ints) -> Floats:
        """What it costs to pass through each node between those two. It is infinite if that is ruled out."""
        costs = np.zeros(len(nodes))
        if self._at_node:
            pairs = self._links.places(before, nodes).tolist(), self._links.places(nodes, after).tolist()
            for row, (node, first, second) in enumerate(zip(nodes.tolist(), *pairs, strict=True)):
                if node in self._at_node:
                    bits, ways = self._at_node[node]
                    costs[row] = ways.get(bits.get(first, -1) | bits.get(second, -1), np.inf)
        return costs

    def _add(self, booleans: list[int], costs: Mapping[Pattern, int]) -> None:
        self.choices.append(Choice(booleans, costs, self._next))
        self._next += len(costs)

    def _merge(self, node: int, sides: list[list[int]], tables: list[Table]) -> bool:
        places = [place for side in sides for place in side]
        if len(places) ** 2 > 2 * len(sides) * max(FEW_WAYS, 4 * len(tables)):
            return False
        booleans = self._links.variables[places].tolist()
        bit_of = {index: 1 << rank for rank, index in enumerate(booleans)}
        is_optional = int(self._links.visits[node] != self._links.always)
        kind = (
            is_optional,
            *map(len, sides),
            *[(table.rows, *map(bit_of.__getitem__, table.booleans)) for table in tables],
        )
        if kind not in self._known:
            bits = list(bit_of.values())
            pairs = (
                combinations(bits, 2)
                if len(sides) == 1
                else product(bits[: len(sides[0])], bits[len(sides[0]) :])
            )
            self._known[kind] = {
                pattern: sum(row.cost for row in rows if row)
                for pattern in paced([*[0] * is_optional, *map(sum, pairs)])
                if all(
                    rows := [
                        table.row({index: int(bit_of[index] & pattern > 0) for index in table.booleans})
                        for table in tables
                    ]
                )
            }
        self._at_node[node] = dict(zip(places, bit_of.values(), strict=True)), self._known[kind]
        self._add(booleans, self._known[kind])
        return True
