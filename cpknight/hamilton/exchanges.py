"""Exchanges of two to four moves of a cycle, in arrays, and what they do to the steps of its nodes.

An exchange cuts the cycle after the steps i < j <= k <= l, into the stretches B, C and D. The last two may
be empty. It lays them out in another order, some perhaps backwards, and leaves the rest of the cycle.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cpknight.graphs.adjacency import Adjacency, Bools, Ints
from cpknight.graphs.metrics import Floats


class StepRules(NamedTuple):
    """Row r says that `low[r] <= factors[r] @ steps <= high[r]`, for the steps of the `nodes`."""

    nodes: Ints
    factors: NDArray[Any]
    low: NDArray[Any]
    high: NDArray[Any]

    def misses(self, steps: Ints, power: float = 0.5) -> NDArray[Any]:
        """How badly each row of steps breaks each rule. A low power favours meeting some rules exactly."""
        totals = steps.astype(float) @ self.factors.T
        return np.asarray((np.maximum(self.low - totals, 0) + np.maximum(totals - self.high, 0)) ** power)


# A small letter is a stretch that runs backwards.
LAYOUTS = ["bCD", "CBD", "bcD", "cBD", "CbD", "DCB", "Dbc", "cdB"]
_ORDERS = np.array([["BCD".index(letter) for letter in layout.upper()] for layout in LAYOUTS])
_RANKS = np.argsort(_ORDERS)
_IS_BACKWARDS = np.array([[letter in layout for letter in "bcd"] for layout in LAYOUTS])


class Exchanges(NamedTuple):
    cuts: Ints  # The rows i, j, k and l, with a column for each exchange.
    layouts: Ints

    @classmethod
    def of(cls, layout: str, *cuts: Ints) -> Exchanges:
        return cls(
            np.array([*cuts, *cuts[-1:] * (4 - len(cuts))]), np.full(len(cuts[0]), LAYOUTS.index(layout))
        )

    @classmethod
    def joined(cls, parts: Iterable[Exchanges]) -> Exchanges:
        return cls(*map(np.hstack, zip(*parts, strict=True)))

    def where(self, chosen: Any) -> Exchanges:
        return Exchanges(self.cuts[:, chosen], self.layouts[chosen])

    @property
    def reverses(self) -> Bools:
        return np.asarray(_IS_BACKWARDS[self.layouts].any(axis=1))

    def applied_to(self, steps: Ints) -> Ints:
        """A row for each exchange, with the steps to which it moves these."""
        ranks, lengths = _RANKS[self.layouts].T, np.diff(self.cuts, axis=0)
        moved = np.tile(steps, (len(self.layouts), 1))
        for stretch in np.flatnonzero(lengths.any(axis=1)):
            first, last = self.cuts[stretch, :, None] + 1, self.cuts[stretch + 1, :, None]
            start = (self.cuts[0] + 1 + (lengths * (ranks < ranks[stretch])).sum(axis=0))[:, None]
            along = np.where(_IS_BACKWARDS[self.layouts, stretch, None], last - steps, steps - first)
            np.copyto(moved, start + along, where=(first <= steps) & (steps <= last))
        return moved

    def made(self, number: int, cycle: Ints) -> Ints:
        """The cycle after one of them."""
        return np.asarray(cycle[np.argsort(self.where([number]).applied_to(np.arange(len(cycle)))[0])])

    def change(self, cycle: Ints, amounts: Callable[[Ints, Ints], Floats]) -> Floats:
        """What each adds to a sum over the cycle's moves. A move may have a row of amounts."""
        nodes, each = np.append(cycle, cycle[0]), np.arange(len(self.layouts))
        now, before = amounts(nodes[:-1], nodes[1:]), self.cuts[0].copy()
        total = -now[before]
        for stretch in _ORDERS[self.layouts].T:
            ends = np.array([self.cuts[stretch, each] + 1, self.cuts[stretch + 1, each]])
            some = np.flatnonzero(ends[0] <= ends[1])
            first, last = np.where(_IS_BACKWARDS[self.layouts, stretch], ends[::-1], ends)[:, some]
            total[some] += amounts(nodes[before[some]], nodes[first]) - now[ends[1, some]]
            before[some] = last
        return np.asarray(total + amounts(nodes[before], nodes[self.cuts[3] + 1]))


def sequential(
    graph: Adjacency, cycle: Ints, arcs: Ints, is_move: Callable[[Ints, Ints], Bools]
) -> Iterator[Exchanges]:
    """2- and 3-exchanges. The first new move is among the graph's `arcs`, and the last passes `is_move`.

    Any between them is in the graph.
    """
    steps, nodes = np.argsort(cycle), np.append(cycle, cycle[0])
    first, second = steps[graph.tails[arcs]], steps[graph.heads[arcs]]
    first, second = first[second > first + 1], second[second > first + 1]

    def with_a_neighbour_of(source: Ints) -> tuple[Ints, Ints, Ints]:
        counts = graph.degrees[nodes[source]]
        return first.repeat(counts), second.repeat(counts), steps[graph.heads[graph.arcs_from(nodes[source])]]

    def valid(layout: str, cuts: tuple[Ints, ...], is_valid: Any, closing: tuple[Ints, Ints]) -> Exchanges:
        some = np.flatnonzero(is_valid)
        some = some[is_move(nodes[closing[0][some]], nodes[closing[1][some]])]
        return Exchanges.of(layout, *(cut[some] for cut in cuts))

    yield valid("bCD", (first, second), second > first, (first + 1, second + 1))
    i, near, far = with_a_neighbour_of(first + 1)
    yield valid("CBD", (i, near - 1, far), far >= near, (near - 1, far + 1))
    yield valid("bcD", (i, near, far), far > near, (near + 1, far + 1))
    yield valid("cBD", (i, far - 1, near), (far > i + 1) & (far <= near), (far - 1, near + 1))
    i, near, far = with_a_neighbour_of(second - 1)
    yield valid("CbD", (i, near - 1, far), far >= near, (i + 1, far + 1))


def double_bridges(splits: Ints, reversals: Ints) -> Iterator[Exchanges]:
    """Two 2-exchanges, anywhere, of which one would split the cycle and the other joins it again.

    Each is given by the two steps after which it cuts, the earlier first.
    """
    for layout, outer, inner in (
        ("DCB", splits, splits),
        ("Dbc", splits, reversals),
        ("cdB", reversals, splits),
    ):
        (i, k), (j, m) = outer.T[:, :, None], inner.T[:, None, :]
        one, other = np.nonzero((i < j) & (j < k) & (k < m))
        yield Exchanges.of(layout, outer[one, 0], inner[other, 0], outer[one, 1], inner[other, 1])
