"""Every cheapest or longest tour as one task: which cycle costs least?"""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from cpknight.core.clock import check_time
from cpknight.core.numbers import common_base
from cpknight.graphs.adjacency import Bools, Ints
from cpknight.graphs.distances import MAX_EXACT_WHOLE, Distances
from cpknight.graphs.metrics import Floats
from cpknight.hamilton.depot import Depot

# Nearly every edge of a good tour leads to one of this many nearest neighbours.
NEIGHBOURS = 8


def no_edges() -> Ints:
    return np.empty((0, 2), dtype=np.int64)


@dataclass(frozen=True, eq=False)
class RoundTrip:
    """Edges are rows of two numbered nodes, and a cycle is the nodes in order. It needs three or more.

    A path is a cycle through a depot: one more node, the last, whose moves are all free. A longest cycle is
    the cheapest when the weights are negated and nodes may be skipped.
    """

    distances: Distances
    has_depot: bool = False
    required: Ints = field(default_factory=no_edges)
    through: tuple[int, ...] | None = None  # The nodes that the cycle must visit, if not all.

    def __len__(self) -> int:
        return len(self.distances) + self.has_depot

    @property
    def directed(self) -> bool:
        return self.distances.directed

    @property
    def size(self) -> int:
        """Without the depot, so this is also the depot's number."""
        return len(self.distances)

    @cached_property
    def depot(self) -> Depot:
        """It is next to every node. Where a path's ends are given, their edges to it are `required`."""
        nodes = np.arange(self.size)
        return Depot(self.size, int(self.has_depot), nodes, nodes)

    @cached_property
    def base(self) -> int:
        """What the searches take off every move, if the differences between moves would be lost beside it.

        All the cycles through every node make as many moves, so that changes no ranking.
        """
        if self.through is not None or not len(self._nearest):
            return 0
        short = self.distances.between(*self._nearest.T)
        short = short[np.isfinite(short)]
        return common_base(short.min(), short.max()) if short.size else 0

    @property
    def base_total(self) -> int:
        return self.base * (self.size - self.has_depot)

    def costs(self, tails: ArrayLike, heads: ArrayLike) -> Floats:
        """Less the `base`, for arrays that broadcast; infinite where there is no move."""
        tails, heads, last = np.asarray(tails), np.asarray(heads), self.size - 1
        costs = self.distances.between(np.minimum(tails, last), np.minimum(heads, last)) - self.base
        if self.has_depot:
            costs = np.where((tails == self.size) != (heads == self.size), 0, costs)
        return costs

    def weights(self, edges: Ints) -> list[float]:
        """The true weights of moves that exist, exactly, as Python's numbers."""
        is_real = (edges != self.size).all(axis=1)
        real = iter(self.distances.weights(*edges[is_real].T))
        return [next(real) if counts else 0 for counts in is_real.tolist()]

    @cached_property
    def musts(self) -> Bools:
        """Which nodes every cycle visits."""
        if self.through is None:
            return np.ones(len(self), dtype=bool)
        return np.isin(np.arange(len(self)), [*self.through, *self.required.ravel(), self.size])

    def allows(self, cycle: Ints) -> bool:
        """Whether these distinct nodes make a cycle that keeps the rules."""
        return bool(
            np.count_nonzero(self.musts[cycle]) == np.count_nonzero(self.musts)
            and np.isfinite(self.steps(cycle)).all()
            and self.takes_the_required(cycle)
        )

    def takes_the_required(self, cycle: Ints) -> bool:
        is_taken = self.among(edges_of(cycle), *self.required.T)
        return bool((is_taken & np.isfinite(self.costs(*self.required.T))).all())

    def steps(self, cycle: Ints) -> Floats:
        """The cost of the move from each node of the cycle to the next."""
        return self.costs(cycle, np.roll(cycle, -1))

    def keys(self, tails: Ints, heads: Ints) -> Ints:
        """A number for each edge, which is the same both ways unless the graph is directed."""
        if not self.directed:
            tails, heads = np.minimum(tails, heads), np.maximum(tails, heads)
        return np.asarray(tails.astype(np.int64) * len(self) + heads)

    def among(self, edges: Ints, tails: Ints, heads: Ints) -> Bools:
        return np.isin(self.keys(tails, heads), self.keys(*edges.T))

    def distinct(self, *edges: Ints) -> Ints:
        """Those of the edges that are moves, each once."""
        check_time()
        keys = np.sort(self.keys(*np.concatenate(edges).T))  # np.unique hashes, which is many times slower.
        pairs = np.column_stack(np.divmod(keys[np.diff(keys, prepend=-1) > 0], len(self)))
        return np.asarray(pairs[np.isfinite(self.costs(*pairs.T))])

    @cached_property
    def short_edges(self) -> Ints:
        """Those to each node's nearest neighbours, apart from the depot."""
        return self.distinct(self._nearest)

    @cached_property
    def _nearest(self) -> Ints:
        nodes = np.arange(self.size)
        return self.distances.nearest(nodes, nodes, NEIGHBOURS)

    @cached_property
    def all_edges(self) -> Ints:
        anything = np.full(len(self), np.inf)
        return self.distinct(*self.within(anything, anything))

    def least_with(self, edges: Ints) -> float:
        """No cycle of these edges costs less: at best it leaves each node by its cheapest, or skips it."""
        cheapest = np.zeros(len(self))
        np.minimum.at(cheapest, edges.ravel(), self.costs(*edges.T).repeat(2))
        total = float(cheapest.sum())
        # Sums of whole floats are exact up to a point. Any other may have been rounded up.
        is_exact = self.distances.is_whole and -total < MAX_EXACT_WHOLE
        return self.with_base(total if is_exact else total * (1 + 1e-9))

    def with_base(self, bound: float) -> float:
        """A bound on a cycle's `costs`, as one on its true weight."""
        if not self.base or not math.isfinite(bound):
            return bound
        if self.distances.is_whole and abs(self.base) < MAX_EXACT_WHOLE / 4:
            return math.ceil(bound) + self.base_total
        return bound + self.base_total - 4 * math.ulp(self.base_total)

    def within(self, leaving: Floats, entering: Floats) -> Iterator[Ints]:
        """In batches, every edge (u, v) that costs `leaving[u] + entering[v]` or less, and perhaps others."""
        half = self.base / 2 + (2 * math.ulp(self.base) if self.base else 0)  # The sums are rounded.
        yield from self.distances.within(leaving[: self.size] + half, entering[: self.size] + half)
        if self.has_depot:
            yield self.distinct(self.depot.arcs())


def edges_of(cycle: Ints) -> Ints:
    return np.column_stack([cycle, np.roll(cycle, -1)])
