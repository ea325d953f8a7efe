"""The weights of any graph in arrays, so that the methods for points and matrices serve it too."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence

import numpy as np
from numpy.typing import ArrayLike

from cpknight.core.clock import paced
from cpknight.graphs.adjacency import Adjacency, Ints
from cpknight.graphs.distances import Distances
from cpknight.graphs.metrics import Floats


class SparseDistances(Distances):
    """A weight for each arc of a numbered graph. `between` rounds ints that are too large for a float."""

    def __init__(self, graph: Adjacency, weights: Sequence[float], *, directed: bool) -> None:
        super().__init__(len(graph), None)
        self.directed = directed
        self.is_whole = all(isinstance(weight, int) for weight in paced(weights))
        keys = graph.tails * np.int64(len(graph)) + graph.heads
        order = np.argsort(keys)
        self._moves = np.column_stack([graph.tails, graph.heads])[order]
        self._exact = np.array(weights, dtype=object)[order]
        # A last key, past all the others, is what a search finds for a pair beyond them.
        self._keys = np.append(keys[order], len(graph) ** 2)
        self._weights = np.append(self._exact.astype(np.float64), np.inf)

    def _find(self, tails: ArrayLike, heads: ArrayLike) -> Ints:
        """Each move's place in the arrays; the last if there is no such move."""
        keys = np.asarray(tails, dtype=np.int64) * len(self) + np.asarray(heads)
        places = np.searchsorted(self._keys, keys)
        return np.where(self._keys[places] == keys, places, -1)

    def _between(self, tails: Ints, heads: Ints) -> Floats:
        return self._weights[self._find(tails, heads)]

    def weights(self, tails: ArrayLike, heads: ArrayLike) -> list[float]:
        return list(self._exact[self._find(tails, heads)])

    def nearest(self, tails: Ints, heads: Ints, count: int) -> Ints:
        among = np.flatnonzero(np.isin(self._moves[:, 0], tails) & np.isin(self._moves[:, 1], heads))
        return np.asarray(
            self._moves[among[least_of_each(self._moves[among, 0], self._weights[among], count)]]
        )

    def within(self, leaving: Floats, entering: Floats) -> Iterator[Ints]:
        tails, heads = self._moves.T
        is_short = self._weights[:-1] <= leaving[tails] + entering[heads]
        yield self._moves[is_short & (self.directed | (tails < heads))]

    @property
    def move_count(self) -> int:
        return len(self._moves)

    def _content(self) -> Hashable:
        return self.directed, self._keys.tobytes(), self._weights.tobytes()


def least_of_each(groups: Ints, values: Floats, count: int) -> Ints:
    """The places of the `count` least values in each group.

    >>> least_of_each(np.array([7, 7, 3, 7]), np.array([5.0, 1.0, 9.0, 2.0]), 2).tolist()
    [2, 1, 3]
    """
    order = np.lexsort((values, groups))
    ranks = np.arange(len(order)) - np.searchsorted(groups[order], groups[order])
    return order[ranks < count]
