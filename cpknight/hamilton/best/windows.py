"""Better a cycle by handing it to the library, a window of neighbouring nodes at a time if it is large."""

import time
from collections.abc import Iterator
from itertools import chain, repeat

import numpy as np

from cpknight.core.clock import check_time
from cpknight.core.options import Options, usable_cores
from cpknight.graphs.adjacency import Adjacency, Ints
from cpknight.hamilton.best.library import rearranged
from cpknight.hamilton.best.record import Record
from cpknight.hamilton.best.round_trip import RoundTrip, edges_of

# The library starts afresh on each window, so small ones pay first and large ones need longer.
_FIRST_WINDOW, _WINDOW_GROWTH = 500, 1.4
_FIRST_SECONDS_PER_NODE, _SECONDS_GROWTH = 1e-4, 1.8
# The growth stops at 2,700 nodes and 5 s, which bounds the library's matrix.
_GROWING_SWEEPS = 5
# A gain below this share of the cost may be only an error in floating-point sums.
_ROUNDING = 1e-13


class LocalSearch:
    """Offers the record what it finds. Until the record has a cycle, it works on one with missing moves."""

    def __init__(self, record: Record, cycle: Ints, options: Options) -> None:
        self._record, self._cycle = record, cycle
        self._threads = options.workers or usable_cores()
        self._windows = self._sweeps(np.random.default_rng(options.seed))
        self.seconds = self.fruitless_seconds = 0.0

    def step(self) -> None:
        """Work on one window."""
        record, began, cost = self._record, time.perf_counter(), self._record.cost
        self._cycle = self._cycle if record.cycle is None else record.cycle
        self._cycle = _bettered(record.trip, self._cycle, *next(self._windows), self._threads)
        record.offer(self._cycle, "fast-tsp")
        taken = time.perf_counter() - began
        self.seconds += taken
        self.fruitless_seconds = 0.0 if record.cost < cost else self.fruitless_seconds + taken

    def _sweeps(self, rng: np.random.Generator) -> Iterator[tuple[Ints, float]]:
        """Windows that cover the nodes over and over, each with the seconds to spend on it."""
        trip = self._record.trip
        for growth in chain(range(_GROWING_SWEEPS), repeat(_GROWING_SWEEPS)):
            size = int(_FIRST_WINDOW * _WINDOW_GROWTH**growth)
            is_covered = np.zeros(len(trip), dtype=bool)
            while not is_covered.all():
                inside = _window(trip, self._cycle, int(rng.choice(np.flatnonzero(~is_covered))), size)
                is_covered[inside] = True
                yield inside, len(inside) * _FIRST_SECONDS_PER_NODE * _SECONDS_GROWTH**growth


def _window(trip: RoundTrip, cycle: Ints, centre: int, size: int) -> Ints:
    """The nodes that are fewest short edges, or moves of the cycle, away from `centre`."""
    links = Adjacency.from_edges(len(trip), np.concatenate([trip.short_edges, edges_of(cycle)]))
    return links.search(centre).order[:size]


def _bettered(trip: RoundTrip, cycle: Ints, inside: Ints, seconds: float, threads: int) -> Ints:
    check_time()
    tails, heads = edges_of(cycle).T
    is_cut = np.isin(tails, inside) & np.isin(heads, inside) & ~trip.among(trip.required, tails, heads)
    if np.count_nonzero(is_cut) < 2:
        return cycle
    found = rearranged(trip, cycle, is_cut, seconds, threads)
    old, new = trip.steps(cycle), trip.steps(found)
    if fewer_missing := np.count_nonzero(np.isinf(old)) - np.count_nonzero(np.isinf(new)):
        return found if fewer_missing > 0 else cycle
    old, new = old[np.isfinite(old)], new[np.isfinite(new)]
    return found if new.sum() < old.sum() - _ROUNDING * np.abs(old).sum() else cycle
