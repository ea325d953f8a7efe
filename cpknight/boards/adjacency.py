"""A graph on the numbers 0 to n-1, kept in arrays so that millions of nodes are cheap."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

Ints: TypeAlias = NDArray[np.signedinteger[Any]]
Bools: TypeAlias = NDArray[np.bool_]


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

    def keeping(self, arcs: Bools) -> Adjacency:
        """The same nodes with only the marked arcs."""
        kept_before = np.zeros(len(arcs) + 1, dtype=np.int32)
        np.cumsum(arcs, out=kept_before[1:])
        return Adjacency(kept_before[self.starts], self.heads[arcs])

    def reversed(self) -> Adjacency:
        return Adjacency.from_arcs(len(self), self.heads, self.tails)

    def matrix(self, weights: ArrayLike | None = None) -> Any:
        """The graph as SciPy's graph routines take it. They may reorder it, so they get a copy."""
        from scipy.sparse import csr_array

        data = np.ones(len(self.heads)) if weights is None else np.array(weights, dtype=float)
        return csr_array((data, self.heads.copy(), self.starts), shape=(len(self), len(self)))

    def components(self, *, strong: bool = False) -> tuple[int, Ints]:
        """How many parts the graph has, and each node's part."""
        from scipy.sparse.csgraph import connected_components

        count, parts = connected_components(self.matrix(), connection="strong" if strong else "weak")
        return int(count), parts

    def reachable(self, node: int) -> Bools:
        from scipy.sparse.csgraph import breadth_first_order

        reached = np.zeros(len(self), dtype=bool)
        reached[breadth_first_order(self.matrix(), node, return_predecessors=False)] = True
        return reached
