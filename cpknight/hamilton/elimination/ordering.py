"""Elimination orders, which give tree decompositions of small width, and forecasts of what they will cost.

Eliminating a node makes its neighbours the frontier of one part, and so neighbours of each other.
"""

from __future__ import annotations

import heapq
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import count
from typing import NamedTuple, TypeAlias

import numpy as np

from cpknight.core.clock import paced
from cpknight.graphs.adjacency import Adjacency
from cpknight.hamilton.elimination.joiner import scrambled
from cpknight.hamilton.elimination.tables import MAX_WIDTH

Neighbours: TypeAlias = Sequence[Mapping[int, object]]

REFINEMENT_ROUNDS = 8
SWEEP_STARTS = 8
CHEAP_COST = 1_000_000
CHEAP_COST_PER_NODE = 15_000
GROWTH_PER_COLUMN = 3.0  # One more frontier node makes a table about this much longer,
GROWTH_PER_PARTNER_COLUMN = 1.5  # and one more on the second widest part gives each row more partners.


class Plan(NamedTuple):
    """An order for all the nodes left, and a rough forecast of the pairs of rows that it will join."""

    order: list[int]
    cost: float

    def is_cheap(self) -> bool:
        """Whether following it is likely to be faster than any search."""
        return self.cost <= CHEAP_COST + CHEAP_COST_PER_NODE * len(self.order)


def roles(graph: Adjacency) -> list[int]:
    """Colour refinement: a hash of each node's surroundings, so that copies of a gadget are ordered alike."""
    is_hub = graph.degrees > MAX_WIDTH
    hashes = np.minimum(graph.degrees, MAX_WIDTH + 1).astype(np.int64)
    for _ in range(REFINEMENT_ROUNDS):
        around = np.add.reduceat(np.where(is_hub, 0, scrambled(hashes))[graph.heads], graph.starts[:-1])
        hashes = scrambled(7 * hashes + around)
    return list(hashes.tolist())


class MinFill:
    """The nodes of a changing graph, least fill-in first: the edges missing between a node's neighbours."""

    def __init__(self, neighbours: Neighbours, roles: Sequence[int]) -> None:
        self._neighbours = neighbours
        self._roles = roles
        self._ranks: dict[int, tuple[int, int, int, int]] = {}
        self._heap: list[tuple[int, int, int, int]] = []

    def fill(self, node: int) -> int:
        neighbours = self._neighbours
        around = neighbours[node].keys()
        links = sum([len(around & neighbours[other].keys()) for other in around])
        return (len(around) * (len(around) - 1) - links) // 2

    def update(self, nodes: Iterable[int]) -> None:
        """Queue these nodes anew. One with more neighbours than a table has columns must wait."""
        for node in nodes:
            width = len(self._neighbours[node])
            if width > MAX_WIDTH:
                self._ranks.pop(node, None)
                continue
            rank = (self.fill(node), width, self._roles[node], node)
            if self._ranks.get(node) != rank:
                self._ranks[node] = rank
                heapq.heappush(self._heap, rank)

    def __iter__(self) -> Iterator[int]:
        while self._heap:
            rank = heapq.heappop(self._heap)
            if self._ranks.get(rank[-1]) == rank:
                del self._ranks[rank[-1]]
                yield rank[-1]


class Planner:
    """Tries orders on the parts' frontiers alone, which is far cheaper than filling their tables."""

    def __init__(self, frontiers: Iterable[Sequence[int]], roles: Sequence[int]) -> None:
        self._roles = roles
        self._neighbours: list[dict[int, None]] = [{} for _ in roles]
        self._frontiers = [frontier for frontier in frontiers if frontier]
        for frontier in paced(self._frontiers):
            for node in frontier:
                self._neighbours[node].update({other: None for other in frontier if other != node})
        self._nodes = list({node: None for frontier in self._frontiers for node in frontier})

    def best(self) -> Plan | None:
        """The cheapest plan, or None if every order tried needs too wide a frontier."""
        tree = self._plan(self._min_fill())
        if tree is not None and tree.is_cheap():
            return tree
        return min(filter(None, [tree, self.best_sweep()]), key=lambda plan: plan.cost, default=None)

    def best_sweep(self) -> Plan | None:
        """The same among the orders in which only one part grows."""
        starts = heapq.nsmallest(SWEEP_STARTS, self._nodes, key=lambda node: len(self._neighbours[node]))
        plans = (self._plan(self._sweep(start)) for start in starts)
        return min(filter(None, plans), key=lambda plan: plan.cost, default=None)

    def _min_fill(self) -> Iterator[int]:
        """The min-fill order, which grows many parts at once and merges them like the branches of a tree."""
        neighbours = [dict(around) for around in paced(self._neighbours)]
        queue = MinFill(neighbours, self._roles)
        queue.update(paced(self._nodes))
        for node in queue:
            yield node
            around = neighbours[node]
            for other in around:
                neighbours[other].update(around)
                del neighbours[other][other], neighbours[other][node]
            queue.update(around)

    def _sweep(self, start: int) -> Iterator[int]:
        """A path decomposition: one part grows, by the oldest of the nodes that widen its frontier least."""
        ages = count()
        frontier, reached = {start: next(ages)}, {start}

        def widening(node: int) -> tuple[int, int]:
            around = self._neighbours[node]
            if len(around) > MAX_WIDTH < len(self._nodes) - len(reached):  # A hub waits until the end.
                return len(around), 0
            return sum([other not in reached for other in around]), frontier[node]

        while 0 < len(frontier) <= MAX_WIDTH + 1:
            node = min(frontier, key=widening)
            yield node
            del frontier[node]
            frontier.update({other: next(ages) for other in self._neighbours[node] if other not in reached})
            reached.update(frontier)

    def _plan(self, nodes: Iterator[int]) -> Plan | None:
        """None if the nodes stop short, as they do when a frontier gets too wide."""
        order = list(paced(nodes))
        if len(order) < len(self._nodes):
            return None
        turns = {node: turn for turn, node in enumerate(order)}
        buckets: list[list[set[int]]] = [[] for _ in order]  # The parts that each turn merges.
        for frontier in paced(self._frontiers):
            buckets[min(turns[node] for node in frontier)].append({turns[node] for node in frontier})
        cost = 0.0
        for turn, bucket in paced(enumerate(buckets)):
            merged = set().union(*bucket) - {turn}
            partner = sorted([0, *map(len, bucket)])[-2] if bucket else 0
            cost += GROWTH_PER_COLUMN ** len(merged) * GROWTH_PER_PARTNER_COLUMN**partner
            if merged:
                buckets[min(merged)].append(merged)
        return Plan(order, cost)
