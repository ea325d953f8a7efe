"""A list of arcs or edges, in which each can be found by its two nodes."""

from __future__ import annotations

from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from cpknight.graphs.adjacency import Ints


class Pairs:
    """`ends` has a row of two numbers below `size` for each. Unless `directed`, their order is of no account.

    >>> Pairs(3, np.array([[2, 0], [0, 1]]), directed=False).places([1, 0, 1], [0, 2, 2]).tolist()
    [1, 0, -1]
    """

    def __init__(self, size: int, ends: Ints, *, directed: bool = True) -> None:
        self.size, self.ends, self.directed = size, np.ascontiguousarray(ends, dtype=np.int64), directed
        self._rows: dict[int, dict[int, int]] = {}

    def __len__(self) -> int:
        return len(self.ends)

    def places(self, tails: ArrayLike, heads: ArrayLike) -> Ints:
        """Where these are in the list, or -1."""
        keys, (known, order) = self._keys(np.asarray(tails), np.asarray(heads)), self._sorted
        ranks = np.searchsorted(known, keys)
        return np.where(known[ranks] == keys, order[ranks], -1)

    def place(self, tail: int, head: int) -> int:
        """The same for one, and many times quicker."""
        if not self.directed and head < tail:
            tail, head = head, tail
        if tail not in self._rows:
            known, order = self._sorted
            first, last = known.searchsorted((tail * self.size, (tail + 1) * self.size))
            self._rows[tail] = dict(
                zip((known[first:last] % self.size).tolist(), order[first:last].tolist(), strict=True)
            )
        return self._rows[tail].get(head, -1)

    @cached_property
    def reverses(self) -> Ints:
        return self.places(self.ends[:, 1], self.ends[:, 0])

    @cached_property
    def _sorted(self) -> tuple[Ints, Ints]:
        """The keys and their places. A last key, past all the others, is what a search beyond them finds."""
        keys = np.append(self._keys(*self.ends.T), self.size**2)
        order = np.argsort(keys, kind="stable")
        return keys[order], order

    def _keys(self, tails: Ints, heads: Ints) -> Ints:
        if not self.directed:
            tails, heads = np.minimum(tails, heads), np.maximum(tails, heads)
        return np.asarray(tails.astype(np.int64) * self.size + heads)
