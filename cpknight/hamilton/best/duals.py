"""A lower bound on every cycle's cost, and the edges that it rules out.

Put a dual value on leaving and on entering each node, and one that is not negative on crossing certain cuts.
An edge's reduced cost is its cost less the duals that it pays. A cycle leaves and enters each node once,
and crosses each cut twice or more, so it costs at least those duals plus its edges' reduced costs. That
holds for any duals at all: the linear program only suggests good ones, and need not be trusted.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from cpknight.graphs.adjacency import Ints
from cpknight.graphs.metrics import Floats
from cpknight.graphs.sparse import least_of_each
from cpknight.hamilton.best.round_trip import RoundTrip, no_edges

# Far more than the relative error of the floating-point sums here.
_ROUNDING = 1e-12
# The linear program's duals are only so precise.
_NOISE = 1e-7
_NEW_EDGES_PER_NODE = 2
_SLACK_STEP = 1.01


class EdgesLeft(NamedTuple):
    possible: Ints
    certain: Ints


@dataclass(frozen=True, eq=False)
class Duals:
    """`members` is a sparse matrix: a row for each node, with a 1 in the column of each cut that has it."""

    trip: RoundTrip
    leaving: Floats
    entering: Floats
    members: Any
    crossing: Floats

    @classmethod
    def of_nearest_neighbours(cls, trip: RoundTrip) -> Duals:
        """Rough duals that need no linear program."""
        nodes = np.arange(trip.size)
        moves = trip.distances.nearest(nodes, nodes, 2)
        costs = trip.costs(*moves.T)
        # An edge can be shared by its two ends, of which each has a second edge; an arc is its tail's alone.
        leaving = np.full(len(trip), np.inf if trip.directed else -np.inf)
        (np.minimum if trip.directed else np.maximum).at(leaving, moves[:, 0], costs)
        leaving = np.where(np.isfinite(leaving), leaving, 0) / (1 if trip.directed else 2)
        entering = np.zeros(len(trip)) if trip.directed else leaving
        if trip.has_depot:
            entering[trip.size] = -leaving.max()
        from scipy.sparse import csr_array

        return cls(trip, leaving, entering, csr_array((len(trip), 0)), np.empty(0))

    @property
    def bound(self) -> float:
        """No cycle costs less."""
        return self.trip.with_base(self._survey[0])

    @property
    def cuts(self) -> list[Ints]:
        """A side of each cut whose dual is not 0."""
        by_cut = self.members.tocsc()
        return [by_cut.indices[first:last] for first, last in pairwise(by_cut.indptr)]

    @property
    def negative_edges(self) -> Ints:
        """For each node, a few edges of negative reduced cost, which the linear program should have."""
        return self._survey[1]

    def edges_for(self, cost: float, most: float) -> EdgesLeft | None:
        """The edges that a cycle of up to `cost` may use, and those that it must; None if over `most`."""
        least, rounding = self._survey[0], 0 if isinstance(cost, int) else 4 * math.ulp(cost)
        gap = max(cost - self.trip.base_total - least, 0) + _NOISE * abs(least) + rounding
        # Rounded up, so that costs which differ by a hair give the same edges.
        slack = _SLACK_STEP ** math.ceil(math.log(gap, _SLACK_STEP)) if gap else 0.0
        possible, certain, count = [self.trip.required], [self.trip.required], 0
        for edges, reduced in self._up_to(slack):
            possible.append(edges)
            certain.append(edges[reduced < -slack])
            if (count := count + len(edges)) > most:
                return None
        return EdgesLeft(self.trip.distinct(*possible), self.trip.distinct(*certain))

    def less_node_duals(self, tails: Ints, heads: Ints) -> Floats:
        """Costs that rank all cycles as the true ones do, but better show which edges a cheap one takes."""
        return self.trip.costs(tails, heads) - (self.leaving[tails] + self.entering[heads])

    @cached_property
    def _survey(self) -> tuple[float, Ints]:
        """At best a cycle has every edge of negative reduced cost, and beyond the required ones no other."""
        required = self._reduced(self.trip.required)
        terms = [self.leaving, self.entering, 2 * self.crossing, np.maximum(required, 0)]
        negative = [no_edges()]
        for edges, reduced in self._up_to(0):
            terms.append(reduced.sum(keepdims=True))
            is_clear = reduced < -_NOISE * np.abs(self.leaving).mean()
            edges, reduced = edges[is_clear], reduced[is_clear]
            negative += [edges[least_of_each(ends, reduced, _NEW_EDGES_PER_NODE)] for ends in edges.T]
        amounts = np.concatenate(terms)
        magnitude = np.abs(amounts).sum() + 2 * self._around.sum()
        return math.fsum(amounts.tolist()) - _ROUNDING * float(magnitude), np.concatenate(negative)

    @cached_property
    def _around(self) -> Floats:
        """For each node, the price of crossing all the cuts that have it."""
        return np.asarray(self.members @ self.crossing)

    def _up_to(self, limit: float) -> Iterator[tuple[Ints, Floats]]:
        """In batches, the edges whose reduced cost is at most `limit`, and those costs."""
        # An edge crosses at most all the cuts around its two ends, so longer edges need no look.
        allowance = self._around + limit / 2
        for edges in self.trip.within(self.leaving + allowance, self.entering + allowance):
            reduced = self._reduced(edges)
            yield edges[reduced <= limit], reduced[reduced <= limit]

    def _reduced(self, edges: Ints) -> Floats:
        tails, heads = edges.T
        crossed = abs(self.members[tails] - self.members[heads]) @ self.crossing
        return np.asarray(self.less_node_duals(tails, heads) - crossed)
