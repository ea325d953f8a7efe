"""A circuit as the walking baselines see it: the moves from each node in fixed order, and a trail."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from cpknight.core.clock import paced
from cpknight.graphs.adjacency import Ints
from cpknight.solving.baseline import Work
from cpknight.tours.circuit import Circuit


class Walk:
    def __init__(self, circuit: Circuit, work: Work[Ints]) -> None:
        self.circuit, self.work, self.trail, self.size = circuit, work, work.trail, circuit.size
        self.moves = [circuit.graph.neighbours(node) for node in paced(range(self.size))]
        self.visited = [False] * self.size
        self.longest: list[int] = []
        self.start, self.end = circuit.ends
        if circuit.closed and self.start is None:
            self.end = None  # A cycle can be turned to end anywhere.

    def starts(self) -> list[int]:
        """Where a tour could begin. A cycle passes through every node, so for it the first will do."""
        if self.start is not None:
            return [self.start]
        if self.circuit.closed or self.size == 1:
            return [0]
        return [node for node in range(self.size) if node != self.end]

    def onward(self) -> list[int]:
        """The legal moves. A given end is kept for last."""
        kept = self.end if len(self.trail) < self.size - 1 else None
        return [node for node in self.moves[self.trail[-1]] if not self.visited[node] and node != kept]

    def advance(self, node: int) -> None:
        self.visited[node] = True
        self.trail.append(node)
        self.work.step()

    def retreat(self) -> None:
        self.visited[self.trail.pop()] = False

    def note_progress(self) -> None:
        if len(self.trail) > len(self.longest):
            self.longest = list(self.trail)

    def finished_tour(self) -> Ints | None:
        """The trail as a tour, if it is one."""
        circuit, trail = self.circuit, self.trail
        if len(trail) < self.size:
            return None
        if circuit.closed and (self.size < circuit.shortest_cycle or trail[0] not in self.moves[trail[-1]]):
            return None
        self.work.extra["visited"] = self.size
        tour = circuit.oriented(trail)
        return tour if circuit.keeps(tour) else None

    @contextmanager
    def keeping_the_longest(self) -> Iterator[None]:
        """However the search in this block ends, its longest walk becomes the partial answer."""
        try:
            yield
        finally:
            self.note_progress()
            self.work.extra["visited"] = len(self.longest)
            self.work.partial = np.array(self.longest, dtype=np.int64)
