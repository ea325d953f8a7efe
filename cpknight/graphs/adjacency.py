"""A graph on the numbers 0 to n-1, kept in arrays so that millions of nodes are cheap."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, pairwise
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

Ints: TypeAlias = NDArray[np.signedinteger[Any]]
Bools: TypeAlias = NDArray[np.bool_]


def grouped(labels: Ints) -> list[Ints]:
    """For each label from 0 up, the nodes that have it, in order."""
    return np.split(np.argsort(labels, kind="stable"), np.cumsum(np.bincount(labels))[:-1])


@dataclass(frozen=True, eq=False)
class Adjacency:
    """The arcs from node `u` lead to `heads[starts[u]:starts[u + 1]]`.

    There are no loops and no parallel arcs. An undirected edge is an arc each way.
    """

    starts: Ints
    heads: Ints

    @classmethod
    def from_arcs(cls, size: int, tails: ArrayLike, heads: ArrayLike) -> Adjacency:
        """Each node's arcs keep the order in which they are given."""
        tails, heads = np.asarray(tails, dtype=np.int32), np.asarray(heads, dtype=np.int32)
        starts = np.zeros(size + 1, dtype=np.int32)
        np.cumsum(np.bincount(tails, minlength=size), out=starts[1:])
        return cls(starts, heads[np.argsort(tails, kind="stable")])

    @classmethod
    def from_edges(cls, size: int, edges: ArrayLike) -> Adjacency:
        """An undirected graph from distinct pairs of nodes."""
        pairs = np.asarray(edges, dtype=np.int32).reshape(-1, 2)
        return cls.from_arcs(size, pairs.ravel(), pairs[:, ::-1].ravel())

    @classmethod
    def from_lists(cls, neighbours: Sequence[Collection[int]]) -> Adjacency:
        """Each node's arcs are put in the order of their heads."""
        starts = np.cumsum([0, *map(len, neighbours)], dtype=np.int32)
        return cls(starts, np.fromiter(chain.from_iterable(map(sorted, neighbours)), dtype=np.int32))

    @classmethod
    def from_table(cls, table: Ints) -> Adjacency:
        """A graph whose nodes all have the same number of arcs, from a row of heads for each."""
        return cls(np.arange(0, table.size + 1, table.shape[1], dtype=np.int32), table.ravel())

    def with_edges(self, size: int, edges: Ints) -> Adjacency:
        """An undirected graph that has grown to `size` nodes, and has these edges too."""
        added = Adjacency.from_edges(size, edges)
        starts = np.pad(self.starts, (0, size - len(self)), mode="edge")
        return Adjacency(starts + added.starts, np.insert(self.heads, starts[added.tails + 1], added.heads))

    def __len__(self) -> int:
        return len(self.starts) - 1

    @cached_property
    def degrees(self) -> Ints:
        return np.diff(self.starts)

    @cached_property
    def tails(self) -> Ints:
        return np.repeat(np.arange(len(self), dtype=np.int32), self.degrees)

    def neighbours(self, node: int) -> list[int]:
        return list(self.heads[self.starts[node] : self.starts[node + 1]].tolist())

    def lists(self) -> list[list[int]]:
        """Every node's neighbours, for searches written in plain Python."""
        heads = self.heads.tolist()
        return [heads[first:last] for first, last in pairwise(self.starts.tolist())]

    def edges(self) -> Ints:
        """The edges of an undirected graph, a row each, with the smaller node first."""
        forward = self.tails < self.heads
        return np.column_stack([self.tails[forward], self.heads[forward]])

    def arcs_from(self, nodes: Ints) -> Ints:
        """The positions in `heads` of all the arcs that leave `nodes`."""
        counts = self.degrees[nodes]
        shifts = self.starts[nodes] - (np.cumsum(counts) - counts)
        return np.asarray(np.repeat(shifts, counts) + np.arange(counts.sum()))

    def has_arcs(self, tails: Ints, heads: Ints) -> Bools:
        keys = tails.astype(np.int64) * len(self) + heads
        return np.asarray(self._sorted_arcs[np.searchsorted(self._sorted_arcs, keys)] == keys)

    @cached_property
    def _sorted_arcs(self) -> Ints:
        keys = np.append(self.tails * np.int64(len(self)) + self.heads, len(self) ** 2)
        keys.sort()
        return keys

    def keeping(self, arcs: Bools) -> Adjacency:
        """The same nodes with only the marked arcs."""
        kept_before = np.zeros(len(arcs) + 1, dtype=np.int32)
        np.cumsum(arcs, out=kept_before[1:])
        return Adjacency(kept_before[self.starts], self.heads[arcs])

    def without(self, arcs: Ints) -> Adjacency:
        """The same nodes without these arcs, a row of tail and head each."""
        if not len(arcs):
            return self
        near, kept = self.arcs_from(np.unique(arcs[:, 0])), np.ones(len(self.heads), dtype=bool)
        kept[near] = ~np.isin(
            self.tails[near] * np.int64(len(self)) + self.heads[near], arcs @ [np.int64(len(self)), 1]
        )
        return self.keeping(kept)

    def matrix(self) -> Any:
        """The graph as SciPy's graph routines take it. They may reorder it, so they get a copy."""
        from scipy.sparse import csr_array

        data = np.broadcast_to(1.0, len(self.heads))
        return csr_array((data, self.heads.copy(), self.starts), shape=(len(self), len(self)))

    def components(self, *, strong: bool = False) -> tuple[int, Ints]:
        """How many parts the graph has, and each node's part. An arc never leads to a later strong part."""
        from scipy.sparse.csgraph import connected_components

        count, parts = connected_components(self.matrix(), connection="strong" if strong else "weak")
        return int(count), parts

    def search(self, root: int) -> SearchTree:
        from scipy.sparse.csgraph import breadth_first_order

        return SearchTree(*breadth_first_order(self.matrix(), root))

    def reachable(self, node: int) -> Bools:
        return self.search(node).reached()

    @cached_property
    def tree(self) -> SearchTree:
        """The search from node 0, which many steps share."""
        return self.search(0)

    @cached_property
    def colours(self) -> Bools | None:
        """Two colours that differ across every edge, if the graph is connected and has such."""
        if len(self.tree.order) < len(self):
            return None
        colours = self.tree.depths() % 2 == 1
        return None if (colours.repeat(self.degrees) == colours.take(self.heads)).any() else colours


@dataclass(frozen=True, eq=False)
class SearchTree:
    """A breadth-first search: the nodes in the order reached, and each one's parent, or a negative number."""

    order: Ints
    parents: Ints

    def reached(self) -> Bools:
        reached = self.parents >= 0
        reached[self.order[0]] = True
        return reached

    def depths(self) -> Ints:
        """Each node's distance from the root; 0 if it was not reached."""
        depths = (self.parents >= 0).astype(np.int32)
        ancestors = np.where(self.parents >= 0, self.parents, self.order[0])
        # Each pass doubles how far up the ancestors are, so a deep tree takes few.
        while ancestors[self.order[-1]] != self.order[0]:
            depths += depths.take(ancestors)
            ancestors = ancestors.take(ancestors)
        return depths

    def path_to(self, node: int) -> list[int]:
        path, parents = [node], self.parents.data
        while parents[path[-1]] >= 0:
            path.append(parents[path[-1]])
        return path[::-1]
