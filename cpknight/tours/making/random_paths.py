"""Random exchanges on the undirected paths and cycles that need not visit every node."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from cpknight.core.draws import Draws
from cpknight.hamilton.backbite import Shuffler
from cpknight.tours import auto
from cpknight.tours.base import TourProblem
from cpknight.tours.solution import Tour

SAMPLES_PER_START = 10
WARM_UPS = 10  # The solver's answer tends to be short, and a random one is long.


def chains_of_any_length(problem: TourProblem, draws: Draws) -> Iterator[Tour]:
    """A path becomes a cycle through three extra nodes, from each possible end to each possible start."""
    network, size = problem.network, problem.size
    graph, extra = network.adjacency, []
    if not problem.closed:
        extra = [size + 2, size + 1, size]
        firsts, lasts = (range(size) if end is None else [end] for end in problem.numbered_ends)
        links = [(size, first) for first in firsts] + [(size + 2, last) for last in lasts]
        graph = graph.with_edges(size + 3, np.array([*links, (size, size + 1), (size + 1, size + 2)]))
    optional = set(range(size)).difference(network.indices(problem.through).tolist())
    shuffler = Shuffler(graph, draws.chance, optional=optional)
    while True:
        start = draws.fresh_solution(auto.solve, problem)
        cycle = np.array([*network.indices(start.nodes).tolist(), *extra])
        for turn in range(WARM_UPS + SAMPLES_PER_START):
            cycle = shuffler.shuffled(cycle)
            if turn >= WARM_UPS:
                order = np.roll(cycle, -int(cycle.argmin() if problem.closed else cycle.argmax()))
                order = order[order < size]
                if problem.closed and order[1] > order[-1]:
                    order = np.roll(order[::-1], 1)
                elif not problem.closed and order[0] > order[-1]:
                    order = order[::-1]
                yield problem.tour_through(order)
