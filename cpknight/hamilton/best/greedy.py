"""The greedy cycle: take the required edges, and then the cheapest that extend a path, until one is left."""

import numpy as np

from cpknight.core.clock import paced
from cpknight.graphs.adjacency import Ints
from cpknight.hamilton.best.round_trip import NEIGHBOURS, RoundTrip


def greedy_cycle(trip: RoundTrip) -> Ints:
    """Where it finds no move to join two paths, it joins them all the same, at an infinite cost.

    It takes all the required edges if any order of the nodes does.
    """
    paths = _Paths(len(trip), trip.directed)
    paths.extend(trip.required)
    edges = trip.short_edges
    while True:
        before = paths.count
        paths.extend(edges[np.argsort(trip.costs(*edges.T), kind="stable")])
        lasts, firsts = (ends[ends != trip.size] for ends in paths.ends())
        # A round usually joins most of the paths. One that joins few would be followed by many more such.
        if paths.count == 1 or paths.count > 0.9 * before:
            return paths.in_a_row()
        edges = trip.distinct(trip.distances.nearest(lasts, firsts, NEIGHBOURS))


class _Paths:
    """Disjoint paths that cover the nodes. At first each node is one."""

    def __init__(self, size: int, directed: bool) -> None:
        self.count = size
        self._other_end = list(range(size))
        self._links: list[list[int]] = [[] for _ in paced(range(size))]
        # How many more edges each node can take. Without directions, leaving and entering share a budget.
        self._exits = [1 if directed else 2] * size
        self._entries = [1] * size if directed else self._exits

    def extend(self, edges: Ints) -> None:
        other_end = self._other_end
        for u, v in paced(zip(*edges.T.tolist(), strict=True)):
            if self._exits[u] and self._entries[v] and other_end[u] != v:
                self._exits[u] -= 1
                self._entries[v] -= 1
                self._links[u].append(v)
                self._links[v].append(u)
                first, last = other_end[u], other_end[v]
                other_end[first], other_end[last] = last, first
                self.count -= 1

    def ends(self) -> tuple[Ints, Ints]:
        """The nodes that an edge could still leave, and those that one could enter."""
        return np.flatnonzero(self._exits), np.flatnonzero(self._entries)

    def in_a_row(self) -> Ints:
        order: dict[int, None] = {}
        for first in self.ends()[1].tolist():
            ahead = [first]
            while ahead and ahead[0] not in order:
                order[ahead[0]] = None
                ahead = [node for node in self._links[ahead[0]] if node not in order]
        return np.array(list(order))
