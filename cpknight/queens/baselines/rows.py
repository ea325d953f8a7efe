"""Queens as the baselines see them: rows that hold one queen at most, and the lines through each cell."""

from collections import defaultdict
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from cpknight.boards import QUEEN
from cpknight.boards.lines import lines_of_attack
from cpknight.core.clock import paced
from cpknight.graphs.adjacency import Ints
from cpknight.queens.base import QueensProblem
from cpknight.queens.solution import Placement


class Row(NamedTuple):
    """Numbered cells, and for each the numbers of its lines. Queens on one line attack each other."""

    cells: Ints
    lines: Ints


class Rows:
    def __init__(self, problem: QueensProblem) -> None:
        self._problem, board = problem, problem.board_or_none
        is_plain = board is not None and board.is_flat and board.is_unbroken and len(board.shape) == 2
        self._whole_row: Callable[[int], Row]
        if is_plain and problem.piece == QUEEN:
            self._shape = rows, columns = problem.place.shape
            self._whole_row = self._plain_row
            self._firsts: Ints = np.arange(rows) * columns
            self.line_count = 4 * (rows + columns)
        else:
            self._list_the_lines(problem)
        self.lines_per_cell = self._whole_row(0).lines.shape[1]
        self._blocked: dict[int, list[int]] = defaultdict(list)
        for cell in problem.indices(problem.blocked).tolist():
            self._blocked[self.row_of(cell)].append(cell)
        self.placed: list[int] = problem.indices(problem.placed).tolist()
        taken = set(map(self.row_of, self.placed))
        self.free = [row for row in range(len(self._firsts)) if row not in taken]

    def __getitem__(self, number: int) -> Row:
        """A row without its blocked cells."""
        row = self._whole_row(number)
        if number not in self._blocked:
            return row
        allowed = ~np.isin(row.cells, self._blocked[number])
        return Row(row.cells[allowed], row.lines[allowed])

    def has_room(self, number: int) -> bool:
        return number not in self._blocked or len(self[number].cells) > 0

    def row_of(self, cell: int) -> int:
        return int(np.searchsorted(self._firsts, cell, side="right")) - 1

    def lines_through(self, cell: int) -> Ints:
        row = self.row_of(cell)
        return np.array(self._whole_row(row).lines[cell - self._firsts[row]])

    def placement(self, cells: list[int]) -> Placement:
        return Placement(self._problem.labels(np.array(sorted(cells), dtype=np.int64)))

    def _plain_row(self, row: int) -> Row:
        """The lines are the columns, the two kinds of diagonal and the rows, numbered in that order."""
        rows, cols = self._shape
        columns, span = np.arange(cols), rows + cols
        rising, falling = cols + row + columns, 2 * span - row + columns
        lines = np.column_stack([columns, rising, falling, np.full(cols, 3 * span + row)])
        return Row(row * cols + columns, lines)

    def _list_the_lines(self, problem: QueensProblem) -> None:
        """On any other board, a row is a run of cells that share a line."""
        lines = lines_of_attack(problem.place, problem.piece)
        through: list[list[int]] = [[len(lines) + cell] for cell in range(problem.size)]
        for number, line in paced(enumerate(lines)):
            for cell in line:
                through[cell].append(number)
        firsts: list[int] = []
        shared: set[int] = set()
        for cell, its_lines in paced(enumerate(through)):
            shared = shared.intersection(its_lines)
            if not shared:
                firsts.append(cell)
                shared = set(its_lines)
        most = max(map(len, through))
        table = np.array(
            [its_lines + its_lines[:1] * (most - len(its_lines)) for its_lines in paced(through)]
        )
        rows = [Row(cells, table[cells]) for cells in np.split(np.arange(problem.size), firsts[1:])]
        self._whole_row, self._firsts = rows.__getitem__, np.array(firsts)
        self.line_count = len(lines) + problem.size
