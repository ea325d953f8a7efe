"""A 2-factor, kept as `mates`: a row for each node, with its two neighbours in it."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import pairwise
from typing import TypeAlias

import numpy as np

from cpknight.graphs.adjacency import Adjacency, Ints

Edge: TypeAlias = tuple[int, int]
Tree: TypeAlias = dict[int, tuple[int, int]]  # Of alternating walks: the two nodes before each node.

VACANT = -1


def label_cycles(mates: Ints) -> tuple[int, Ints]:
    """How many cycles there are, and each node's cycle."""
    return Adjacency.from_table(mates).components(strong=True)


def walk_cycle(mates: Ints) -> Ints:
    """The nodes in order, round the cycle through node 0."""
    return _depth_first(mates, 0)


def _depth_first(table: Ints, root: int) -> Ints:
    from scipy.sparse.csgraph import depth_first_order

    return np.asarray(
        depth_first_order(Adjacency.from_table(table).matrix(), root, return_predecessors=False)
    )


class TwoFactor:
    """Quick changes to single edges of `mates`, in place. While it is built, a place may be VACANT."""

    def __init__(self, mates: Ints) -> None:
        self.mates = mates
        # From Python, a memoryview is several times faster to index than an array.
        self.slots = mates.reshape(-1, copy=False).data

    def of(self, node: int) -> tuple[int, int]:
        return self.slots[2 * node], self.slots[2 * node + 1]

    def exchange(self, dropped: Iterable[Edge], added: Iterable[Edge]) -> None:
        for u, v in dropped:
            self._replace(u, v, VACANT)
            self._replace(v, u, VACANT)
        for u, v in added:
            self._replace(u, VACANT, v)
            self._replace(v, VACANT, u)

    def _replace(self, node: int, old: int, new: int) -> None:
        self.slots[2 * node + (self.slots[2 * node] != old)] = new

    def allows(self, dropped: Sequence[Edge], added: Sequence[Edge]) -> bool:
        """Whether the edges are all different, and the 2-factor has those to drop and lacks those to add."""
        edges = {(u, v) if u < v else (v, u) for u, v in (*dropped, *added)}
        return (
            len(edges) == len(dropped) + len(added)
            and all(v in self.of(u) for u, v in dropped)
            and all(v not in self.of(u) for u, v in added)
        )


def alternate(walk: Sequence[int]) -> tuple[list[Edge], list[Edge]]:
    """A walk's first, third, ... edges, and its second, fourth, ... edges."""
    edges = list(pairwise(walk))
    return edges[0::2], edges[1::2]


def walk_back(tree: Tree, node: int) -> list[int]:
    """The alternating walk from `node` back to the tree's root."""
    walk: list[int] = []
    while node != VACANT:
        before, earlier = tree[node]
        walk += node, before
        node = earlier
    return walk


class Cycles:
    """The cycles of a 2-factor, labelled and in order. It holds until `mates` changes."""

    def __init__(self, mates: Ints) -> None:
        self._mates = mates
        self.count, self.labels = label_cycles(mates)
        self.sizes = np.bincount(self.labels)
        self.firsts = np.cumsum(self.sizes) - self.sizes

    @cached_property
    def order(self) -> Ints:
        """All the nodes, cycle by cycle, each cycle in order."""
        entries = np.empty(self.count, dtype=np.int32)
        entries[self.labels] = np.arange(len(self.labels))
        # One search goes round them all, as a last arc leads on from each cycle to the next.
        table = self._mates[:, [0, 1, 0]]
        table[entries[:-1], 2] = entries[1:]
        return _depth_first(table, int(entries[0]))

    @cached_property
    def positions(self) -> Ints:
        positions = np.empty(len(self.order), dtype=np.int32)
        positions[self.order] = np.arange(len(self.order))
        return positions


class DisjointSets:
    def __init__(self) -> None:
        self._parents: dict[int, int] = {}

    def find(self, item: int) -> int:
        root, parents = item, self._parents
        while root in parents:
            root = parents[root]
        while item != root:
            parents[item], item = root, parents[item]
        return root

    def join(self, first: int, second: int) -> bool:
        """Whether the two were apart."""
        first, second = self.find(first), self.find(second)
        if first != second:
            self._parents[first] = second
        return first != second
