"""Better a cycle by handing it to the library, a window of its nodes at a time if it is large."""

from __future__ import annotations

import time
from collections.abc import Iterator
from itertools import chain, repeat
from typing import NamedTuple

import numpy as np

from cpknight.core.clock import check_time
from cpknight.core.options import Options, usable_cores
from cpknight.graphs.adjacency import Adjacency, Ints
from cpknight.hamilton.best.duals import Duals
from cpknight.hamilton.best.incumbent import TripIncumbent
from cpknight.hamilton.best.library import Effort, rearranged
from cpknight.hamilton.best.round_trip import RoundTrip, edges_of

# The library starts afresh on each window, so small ones pay first and large ones need longer.
_FIRST_WINDOW, _WINDOW_GROWTH = 500, 1.4
_FIRST_SECONDS_PER_NODE, _SECONDS_GROWTH = 1e-4, 1.8
# The growth stops at 2,700 nodes and 5 s, which bounds the library's matrix.
_GROWING_SWEEPS = 5
# A gain below this share of the cost may be only an error in floating-point sums.
_ROUNDING = 1e-13


class _Window(NamedTuple):
    """The moves between two of `nodes` may change, and the rest of the cycle stays."""

    nodes: Ints
    effort: Effort


class LocalSearch:
    """Offers the incumbent what it finds. Until that has a cycle, it works on one with missing moves."""

    def __init__(self, incumbent: TripIncumbent, cycle: Ints, options: Options) -> None:
        self._incumbent, self._trip, self._cycle = incumbent, incumbent.trip, cycle
        self._threads = options.workers or usable_cores()
        self._rng = np.random.default_rng(options.seed)
        self._windows = self._sweeps()
        self.seconds = self.fruitless_seconds = 0.0

    def step(self, duals: Duals | None = None) -> None:
        """Work on one window. `duals` help in a directed graph; in others the library finds its own."""
        check_time()
        incumbent, trip, began, cost = self._incumbent, self._trip, time.perf_counter(), self._incumbent.cost
        cycle = self._cycle = incumbent.cycle if incumbent.has_cycle else self._cycle
        window, (tails, heads) = next(self._windows), edges_of(cycle).T
        is_cut = np.isin(tails, window.nodes) & np.isin(heads, window.nodes)
        is_cut &= ~trip.among(trip.required, tails, heads)
        if np.count_nonzero(is_cut) > 1:
            costs = duals.less_node_duals if duals is not None and trip.directed else trip.costs
            found = rearranged(cycle, is_cut, costs, window.effort, directed=trip.directed)
            self._cycle = found if _is_better(trip, found, cycle) else cycle
        incumbent.offer(self._cycle, "fast-tsp")
        taken = time.perf_counter() - began
        self.seconds += taken
        self.fruitless_seconds = 0.0 if incumbent.cost < cost else self.fruitless_seconds + taken

    def _sweeps(self) -> Iterator[_Window]:
        """Windows that cover the nodes over and over."""
        for growth in chain(range(_GROWING_SWEEPS), repeat(_GROWING_SWEEPS)):
            size = min(int(_FIRST_WINDOW * _WINDOW_GROWTH**growth), len(self._trip))
            effort = Effort(size * _FIRST_SECONDS_PER_NODE * _SECONDS_GROWTH**growth, self._threads)
            if size < len(self._trip):
                yield _Window(self._scattered(size), effort._replace(is_clustered=True))
            is_covered = np.zeros(len(self._trip), dtype=bool)
            while not is_covered.all():
                nodes = self._around(int(self._rng.choice(np.flatnonzero(~is_covered))), size)
                is_covered[nodes] = True
                yield _Window(nodes, effort)

    def _around(self, centre: int, size: int) -> Ints:
        """The nodes that are fewest short edges, or moves of the cycle, away from `centre`."""
        links = np.concatenate([self._trip.short_edges, edges_of(self._cycle)])
        return Adjacency.from_edges(len(self._trip), links).search(centre).order[:size]

    def _scattered(self, size: int) -> Ints:
        """The ends of the dearest moves and of random ones, so that far clusters can change their order."""
        dearest = np.argsort(-self._trip.steps(self._cycle))[: size // 4]
        moves = np.append(dearest, self._rng.choice(len(self._cycle), size // 4))
        return np.unique(edges_of(self._cycle)[moves])


def _is_better(trip: RoundTrip, found: Ints, cycle: Ints) -> bool:
    old, new = trip.steps(cycle), trip.steps(found)
    if fewer_missing := np.count_nonzero(np.isinf(old)) - np.count_nonzero(np.isinf(new)):
        return bool(fewer_missing > 0)
    old, new = old[np.isfinite(old)], new[np.isfinite(new)]
    return bool(new.sum() < old.sum() - _ROUNDING * np.abs(old).sum())
