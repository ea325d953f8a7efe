"""What each search for a meeting gives, and the search that covers a whole board or graph."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cpknight.core.clock import check_time
from cpknight.meeting.base import MeetingProblem
from cpknight.meeting.solution import Rendezvous


@dataclass(frozen=True)
class Optima:
    """The numbers of all the best points, in order. Routes are traced only to those that are asked for."""

    points: Sequence[int]
    meeting_at: Callable[[int], Rendezvous]

    def __iter__(self) -> Iterator[Rendezvous]:
        return map(self.meeting_at, self.points)


def with_distances(
    problem: MeetingProblem, costs: NDArray[Any], distances: NDArray[Any], pieces: int
) -> NDArray[Any]:
    """Each point's cost once more `pieces` have to come these `distances`."""
    if problem.objective == "total":
        return np.asarray(costs + pieces * distances)
    return np.asarray(np.maximum(costs, distances))


def search_everywhere(problem: MeetingProblem) -> Optima:
    """One breadth-first search in arrays from each start."""
    pieces = list(zip(problem.networks, problem.networks[0].indices(problem.starts).tolist(), strict=True))
    costs, common = np.zeros(problem.size, dtype=np.int64), np.ones(problem.size, dtype=bool)
    trees = {}
    for (network, start), copies in Counter(pieces).items():
        check_time()
        tree = trees[network, start] = network.adjacency.search(start)
        common &= tree.reached()
        costs = with_distances(problem, costs, tree.depths().astype(np.int64), copies)
    points = np.flatnonzero(common & (costs == costs[common].min(initial=costs.max()))).tolist()
    return Optima(points, lambda point: problem.rendezvous(trees[piece].path_to(point) for piece in pieces))
