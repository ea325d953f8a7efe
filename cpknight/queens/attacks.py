"""Which cells attack which, by their numbers, for the methods that serve any board and piece."""

from __future__ import annotations

from itertools import chain

import numpy as np

from cpknight.boards.lines import lines_of_attack
from cpknight.core.clock import paced
from cpknight.graphs.adjacency import Adjacency, Bools, Ints
from cpknight.queens.base import QueensProblem
from cpknight.queens.solution import Placement


class Attacks:
    """The attack graph, kept as its lines: cliques that between them hold every edge."""

    def __init__(self, problem: QueensProblem) -> None:
        self._problem, self.size = problem, problem.size
        self.placed = problem.indices(problem.placed)
        self.blocked = problem.indices(problem.blocked)
        lines = lines_of_attack(problem.place, problem.piece)
        cells = np.fromiter(chain.from_iterable(lines), dtype=np.int32)
        numbers = np.repeat(np.arange(len(lines)), [len(line) for line in lines])
        self.cells_on = Adjacency.from_arcs(len(lines), numbers, cells)
        self.lines_through = Adjacency.from_arcs(self.size, cells, numbers)

    def movable(self, placement: Placement) -> Ints:
        """The cells of the pieces that were not placed beforehand."""
        return np.setdiff1d(self._problem.indices(placement.cells), self.placed)

    def line(self, number: int) -> Ints:
        return self.cells_on.heads[self.cells_on.starts[number] : self.cells_on.starts[number + 1]]

    def reach(self, cell: int) -> Ints:
        """The cell itself and those that it attacks, some of them more than once."""
        return np.concatenate([[cell], *map(self.line, self.lines_through.neighbours(cell))])

    def free_cells(self, placed: Ints) -> Bools:
        """Where one more piece could stand beside these."""
        free = np.ones(self.size, dtype=bool)
        free[self.blocked] = False
        for cell in paced(placed.tolist()):
            free[self.reach(cell)] = False
        return free
