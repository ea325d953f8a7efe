"""A tour problem as the walking baselines see it: numbered nodes, and the moves from each in fixed order."""

from collections.abc import Iterator
from contextlib import contextmanager

from cpknight.core.clock import paced
from cpknight.core.options import Options
from cpknight.core.work import Work
from cpknight.tours.base import TourProblem
from cpknight.tours.solution import Tour


class Walk(Work):
    problem: TourProblem

    def __init__(self, problem: TourProblem, options: Options) -> None:
        super().__init__(problem, options)
        network = problem.network
        self.size = len(network)
        self.moves = [network.adjacency.neighbours(node) for node in paced(range(self.size))]
        self.visited = [False] * self.size
        self.longest: list[int] = []
        self.start, self.end = problem.numbered_ends
        if problem.closed and self.start is None:
            self.end = None  # A cycle can be turned to end anywhere.

    def starts(self) -> list[int]:
        """Where a tour could begin. A cycle passes through every node, so for it the first will do."""
        if self.start is not None:
            return [self.start]
        if self.problem.closed or self.size == 1:
            return [0]
        return [node for node in range(self.size) if node != self.end]

    def onward(self) -> list[int]:
        """The legal moves. A given end is kept for last."""
        kept = self.end if len(self.trail) < self.size - 1 else None
        return [node for node in self.moves[self.trail[-1]] if not self.visited[node] and node != kept]

    def advance(self, node: int) -> None:
        self.visited[node] = True
        self.trail.append(node)
        self.step()

    def retreat(self) -> None:
        self.visited[self.trail.pop()] = False

    def note_progress(self) -> None:
        if len(self.trail) > len(self.longest):
            self.longest = list(self.trail)

    def finished_tour(self) -> Tour | None:
        """The trail as a tour, if it is one."""
        problem, trail = self.problem, self.trail
        if len(trail) < self.size:
            return None
        if problem.closed and (self.size < problem.shortest_cycle or trail[0] not in self.moves[trail[-1]]):
            return None
        self.extra["visited"] = self.size
        tour = problem.tour_through(trail)
        return tour if not (problem.required or problem.has_global_rules) or problem.accepts(tour) else None

    @contextmanager
    def keeping_the_longest(self) -> Iterator[None]:
        """However the search in this block ends, its longest walk becomes the partial answer."""
        try:
            yield
        finally:
            self.note_progress()
            self.extra["visited"] = len(self.longest)
            self.partial = Tour(self.problem.network.labels(self.longest))
