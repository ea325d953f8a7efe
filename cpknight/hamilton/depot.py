"""Closing a path into a cycle, through extra nodes that lead from its end back to its start."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from cpknight.graphs.adjacency import Ints


@dataclass(frozen=True, eq=False)
class Depot:
    """A chain of `length` extra nodes, numbered from `first`. A cycle needs none, so its length is 0.

    One node is enough if the graph is directed, or if a path may start wherever it may end. Otherwise two
    keep a start and an end apart. More than that keep a two-coloured graph two-coloured.
    """

    first: int
    length: int
    starts: Ints  # Where a path may start, next to the chain's first node,
    ends: Ints  # and where it may end, next to its last.

    @property
    def nodes(self) -> range:
        return range(self.first, self.first + self.length)

    def arcs(self) -> Ints:
        """For a depot of one node: those to the starts, and those from the ends."""
        if not self.length:
            return np.empty((0, 2), dtype=np.int64)
        return np.concatenate([_spokes(self.first, self.starts), _spokes(self.first, self.ends)[:, ::-1]])

    def edges(self) -> Ints:
        if not self.length:
            return np.empty((0, 2), dtype=np.int64)
        if self.length == 1:
            return _spokes(self.first, np.union1d(self.starts, self.ends))
        chain = np.column_stack([self.nodes[:-1], self.nodes[1:]])
        return np.concatenate([_spokes(self.first, self.starts), chain, _spokes(self.nodes[-1], self.ends)])

    def closed(self, path: Sequence[int] | Ints) -> Ints:
        """The cycle through a path that runs from one of the starts to one of the ends."""
        return np.append(np.asarray(path, dtype=np.int64), np.array(self.nodes[::-1], dtype=np.int64))

    def opened(self, cycle: Sequence[int] | Ints) -> Ints:
        """The path that is left of a cycle without the chain, in the cycle's direction."""
        nodes = np.asarray(cycle)
        if not self.length:
            return nodes
        nodes = np.roll(nodes, -int(np.argmax(nodes == self.first)))
        return np.asarray(nodes[nodes < self.first])


def _spokes(hub: int, nodes: Ints) -> Ints:
    return np.column_stack([np.full(len(nodes), hub), nodes])
