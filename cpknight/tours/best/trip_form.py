"""A cheapest or longest tour as a round trip on numbered nodes, and the way back to a result."""

from __future__ import annotations

from typing import Any

import numpy as np

from cpknight.core.clock import paced
from cpknight.core.options import Options
from cpknight.core.result import Result, Status
from cpknight.graphs.adjacency import Ints
from cpknight.graphs.distances import Distances
from cpknight.graphs.sparse import SparseDistances
from cpknight.hamilton.best.record import Record
from cpknight.hamilton.best.round_trip import RoundTrip
from cpknight.tours.base import TourProblem
from cpknight.tours.solution import Tour


class TripForm:
    """Whatever its `record` gains is reported to `on_solution`."""

    def __init__(self, problem: TourProblem, options: Options) -> None:
        self.problem, self._options = problem, options
        self._sign = -1 if problem.maximises else 1
        self.trip = _round_trip(problem, self._sign)
        self.record = Record(self.trip, self._report)

    def cycle(self, tour: Tour) -> Ints:
        order = self.problem.network.indices(tour.nodes)
        return order if self.problem.closed else np.append(order, self.trip.depot)

    def offer(self, tour: Any, method: str) -> None:
        if tour is not None and self.problem.accepts(tour):
            self.record.offer(self.cycle(tour), method)

    def tour(self, cycle: Ints) -> Tour:
        """Equal cycles give equal tours, wherever they begin and, if undirected, whichever way they run."""
        order = np.roll(cycle, -int(cycle.argmin() if self.problem.closed else cycle.argmax()))
        if not self.trip.directed and order[1] > order[-1]:
            order = np.roll(order[::-1], 1)
        return self.problem.tour_through(order[order != self.trip.depot])

    def result(self, reason: str | None = None) -> Result:
        """`reason` says why the search ended, in case that was short of a proof."""
        record = self.record
        if record.cycle is None:
            return Result(status=Status.UNKNOWN, reason=reason)
        return Result(
            status=Status.OPTIMAL if record.is_proved else Status.FEASIBLE,
            solution=self.tour(record.cycle),
            bound=self._sign * record.bound if abs(record.bound) < np.inf else None,
            reason=None if record.is_proved else reason,
            strategy=record.method,
        )

    def _report(self, record: Record) -> None:
        if self._options.on_solution is not None and record.cycle is not None:
            self._options.report(self.result())


def _round_trip(problem: TourProblem, sign: int) -> RoundTrip:
    (start, end), depot = problem.numbered_ends, problem.size
    ends = [] if problem.closed else [edge for edge in ((depot, start), (end, depot)) if None not in edge]
    return RoundTrip(
        _distances(problem, sign),
        has_depot=not problem.closed,
        required=np.concatenate(
            [problem.numbered(problem.required), np.array(ends, dtype=np.int64).reshape(-1, 2)]
        ),
        through=None if problem.visits_all else () if start is None else (start,),
    )


def _distances(problem: TourProblem, sign: int) -> Distances:
    network = problem.network
    if isinstance(network, Distances):
        return network
    moves = network.adjacency
    if problem.weight is None:
        return SparseDistances(moves, [sign] * len(moves.heads), directed=problem.directed)
    arcs = zip(network.labels(moves.tails), network.labels(moves.heads), strict=True)
    weights = [sign * weight for weight in problem.weights(paced(arcs))]
    return SparseDistances(moves, weights, directed=problem.directed)
