"""The 2- and 3-exchanges of a cycle, in arrays, and what they do to the steps at which nodes are visited.

An exchange cuts the cycle after the steps i < j <= k. The stretches B, from i + 1 to j, and C, from j + 1
to k, are then swapped or reversed. That moves the nodes inside them to other steps, and leaves the rest.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cpknight.graphs.adjacency import Adjacency, Bools, Ints


class StepRules(NamedTuple):
    """Row r says that `low[r] <= factors[r] @ steps <= high[r]`, for the steps of the `nodes`."""

    nodes: Ints
    factors: NDArray[Any]
    low: NDArray[Any]
    high: NDArray[Any]

    def misses(self, steps: Ints) -> NDArray[Any]:
        """How badly each row of steps breaks each rule. The root favours meeting some rules exactly."""
        totals = steps.astype(float) @ self.factors.T
        return np.asarray(np.sqrt(np.maximum(self.low - totals, 0) + np.maximum(totals - self.high, 0)))


class Exchanges(NamedTuple):
    """A column of values for each field, with a row for each exchange."""

    i: Ints
    j: Ints
    k: Ints
    swaps: Ints
    reverses_b: Ints
    reverses_c: Ints

    def applied_to(self, steps: Ints) -> Ints:
        """For each exchange, the steps to which it moves these."""
        i, j, k = self.i, self.j, self.k
        in_b = np.where(self.reverses_b, i + 1 + j - steps, steps) + self.swaps * (k - j)
        in_c = np.where(self.reverses_c, j + 1 + k - steps, steps) - self.swaps * (j - i)
        return np.where((steps <= i) | (steps > k), steps, np.where(steps <= j, in_b, in_c))

    def added(self) -> list[tuple[Ints, Ints]]:
        """The steps at the ends of each of the three new moves. A 2-exchange has its second one twice."""
        b = np.where(self.reverses_b, (self.j, self.i + 1), (self.i + 1, self.j))
        c = np.where(self.reverses_c, (self.k, self.j + 1), (self.j + 1, self.k))
        first, second = np.where(self.swaps, (c, b), (b, c))
        return [
            (self.i, first[0]),
            (first[1], second[0]),
            (np.where(self.j == self.k, first[1], second[1]), self.k + 1),
        ]


def exchanges(
    graph: Adjacency, cycle: Ints, arcs: Ints, is_move: Callable[[Ints, Ints], Bools]
) -> Iterator[Ints]:
    """Rows of the fields of `Exchanges`. Of the new moves, the first is among the graph's `arcs`, the second
    is in the graph too, and the last need only pass `is_move`.
    """
    steps = np.argsort(cycle)
    first, second = steps[graph.tails[arcs]], steps[graph.heads[arcs]]
    first, second = first[second > first + 1], second[second > first + 1]
    nodes = np.append(cycle, cycle[0])

    def with_a_neighbour_of(source: Ints) -> tuple[Ints, Ints, Ints]:
        counts = graph.degrees[nodes[source]]
        return first.repeat(counts), second.repeat(counts), steps[graph.heads[graph.arcs_from(nodes[source])]]

    def rows(i: Ints, j: Ints, k: Ints, is_valid: Any, closing: tuple[Ints, Ints], *kind: int) -> Ints:
        valid = np.flatnonzero(is_valid)
        valid = valid[is_move(nodes[closing[0][valid]], nodes[closing[1][valid]])]
        return np.column_stack([i[valid], j[valid], k[valid], np.broadcast_to(kind, (len(valid), 3))])

    yield rows(first, second, second, second > first, (first + 1, second + 1), 0, 1, 0)
    i, near, far = with_a_neighbour_of(first + 1)
    yield rows(i, near - 1, far, far >= near, (near - 1, far + 1), 1, 0, 0)
    yield rows(i, near, far, far > near, (near + 1, far + 1), 0, 1, 1)
    yield rows(i, far - 1, near, (far > i + 1) & (far <= near), (far - 1, near + 1), 1, 0, 1)
    i, near, far = with_a_neighbour_of(second - 1)
    yield rows(i, near - 1, far, far >= near, (i + 1, far + 1), 1, 1, 0)
