"""Make a weighted tour cheaper by turning stretches of it round, so that the model has a good one to beat."""

import numpy as np
from numpy.typing import NDArray

from cpknight.core.clock import seconds_left
from cpknight.graphs.adjacency import Ints
from cpknight.tours.cycle_form import required_pairs
from cpknight.tours.problem import TourProblem
from cpknight.tours.solution import Tour

# The costs are kept as a full matrix.
MAX_NODES = 4_000


def shortened(problem: TourProblem, tour: Tour) -> Tour:
    if not 3 <= problem.size <= MAX_NODES:
        return tour
    costs, order = _costs(problem), problem.network.indices(tour.nodes)
    # A path is a cycle through one more node, which stays in first place.
    order = order if problem.closed else np.insert(order, 0, problem.size)
    while seconds_left() and _improve(order, costs):
        pass
    improved = problem.tour_through(order[order < problem.size])
    return improved if problem.accepts(improved) else tour


def _costs(problem: TourProblem) -> NDArray[np.float64]:
    """Weights scaled to 1 at most. A missing move costs, and a required one saves, more than a whole tour."""
    import networkx as nx

    size, penalty = problem.size, 4.0 * problem.size
    weights = nx.to_numpy_array(problem.graph, weight=problem.weight, nonedge=np.nan)
    weights /= np.nanmax(abs(weights)) or 1
    costs = np.pad(np.nan_to_num(weights, nan=penalty), (0, 1))
    for end, ports in zip(problem.numbered_ends, (costs[size], costs[:, size]), strict=True):
        if end is not None:
            ports[np.arange(size + 1) != end] = penalty
    for u, v in required_pairs(problem).tolist():
        costs[u, v] -= penalty
        costs[v, u] -= 0 if problem.directed else penalty
    return np.asarray(costs)


def _improve(order: Ints, costs: NDArray[np.float64]) -> bool:
    """One pass, in place: from each step, turn round the stretch that saves the most."""
    has_improved = False
    for first in range(1, len(order) - 1):
        if not seconds_left():
            break
        before, stretch, after = order[first - 1], order[first:], np.append(order[first + 1 :], order[0])
        ahead = costs[stretch, after]
        inside = np.cumsum(ahead - costs[after, stretch])[:-1]
        savings = costs[before, stretch[0]] + ahead - costs[before, stretch] - costs[stretch[0], after]
        savings[1:] += inside
        last = int(savings.argmax())
        if savings[last] > 1e-7:
            stretch[: last + 1] = stretch[last::-1].copy()
            has_improved = True
    return has_improved
