"""The variables of a `QueensModel`, which formulation suits, and the way between values and a placement."""

from __future__ import annotations

from typing import Any

import numpy as np
from ortools.sat.python.cp_model import CpModel, IntVar

from cpknight.boards import Cell
from cpknight.boards.lines import directions, has_parallel_lines, line_numbers, lines_of_attack
from cpknight.boards.places import place_description
from cpknight.core.errors import InputError, quote
from cpknight.core.validation import whole_number
from cpknight.cpsat.encoding import Hints, ProblemEncoding
from cpknight.cpsat.expressions import Assignment
from cpknight.cpsat.parts import Parts
from cpknight.graphs.adjacency import Ints
from cpknight.queens.base import QueensProblem
from cpknight.queens.solution import Placement

ALONG_A_ROW = (0, 1)


class QueensEncoding(ProblemEncoding[Placement]):
    """`by_rows` says that each row has a variable for its queen's column, and not each cell a Boolean."""

    problem_type = QueensProblem
    serves = "a Queens problem, such as Queens(8)"

    problem: QueensProblem

    def __init__(self, cp: CpModel, parts: Parts, problem: QueensProblem) -> None:
        super().__init__(cp, parts, problem)
        self.queens: dict[Cell, IntVar] = {}
        self.columns: dict[int, IntVar] = {}
        self.by_rows = self._has_one_queen_per_row()
        self.check_size(problem.place.shape[0] if self.by_rows else problem.size)

    def _has_one_queen_per_row(self) -> bool:
        board = self.problem.place
        if not has_parallel_lines(self.problem.board_or_none) or ALONG_A_ROW not in directions(
            board, self.problem.piece
        ):
            return False
        if self.problem.number != board.shape[0]:
            return False
        if board.is_unbroken:
            return True
        self.check_size(board.region.volume)
        rows, lines = board.region.coordinates()[0], line_numbers(board, ALONG_A_ROW)
        return len(np.unique(rows)) == len(np.unique(lines)) == board.shape[0]

    def row_with_one_column(self, given: Any) -> int:
        board, row = self.problem.board_or_none, whole_number(given, "a row")
        if board is None or len(board.shape) != 2:
            raise InputError(
                f"{place_description(self.problem.place)} has no rows and columns; use queen(cell)"
            )
        top = board.region.corner[0]
        if not top <= row < top + board.shape[0]:
            raise InputError(f"{quote(row)} is not a row; they run from {top} to {top + board.shape[0] - 1}")
        if row not in self.columns:
            cells = set(np.flatnonzero(board.region.coordinates()[0] == row).tolist())
            if len(cells) > 1 and not any(map(cells.issubset, lines_of_attack(board, self.problem.piece))):
                raise InputError(
                    f"row {row} can hold several pieces, so it has no one column; use queen(cell)"
                )
        return row

    def cells(self) -> dict[int, Cell]:
        """The cell of each Boolean, by its index."""
        return {queen.index: cell for cell, queen in self.queens.items() if queen.index != self.false.index}

    def rows(self) -> dict[int, int]:
        return {column.index: row for row, column in self.columns.items()}

    def variables(self) -> Ints:
        return np.fromiter(self.rows() if self.by_rows else self.cells(), np.int64)

    def ways_to_differ(self, answer: Placement) -> list[Any]:
        if self.by_rows:
            return [self.differs(self.columns[row], column) for row, column in answer.cells]
        cells = set(answer.cells)
        return [~queen if cell in cells else queen for cell, queen in self.queens.items()]

    def identity(self) -> list[Any]:
        return list((self.columns if self.by_rows else self.queens).values())

    def decode(self, values: Assignment) -> Placement:
        if self.by_rows:
            return Placement((row, int(values[column.index])) for row, column in self.columns.items())
        return Placement(cell for cell, queen in self.queens.items() if values[queen.index])

    def hints(self, answer: Placement) -> Hints:
        cells = set(answer.cells)
        columns = [
            (self.columns[cell[0]], cell[1])
            for cell in answer.cells
            if self.columns and cell[0] in self.columns
        ]
        if self.problem.number not in ("max", len(cells)):
            return columns + [(self.queens[cell], 1) for cell in answer.cells if cell in self.queens]
        return columns + [(queen, cell in cells) for cell, queen in self.queens.items()]
