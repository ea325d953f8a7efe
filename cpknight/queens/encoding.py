"""The variables of a `QueensModel`, which formulation suits, and the way between values and a placement."""

from __future__ import annotations

from typing import Any

import numpy as np
from ortools.sat.python.cp_model import CpModel, IntVar

from cpknight.boards import Cell
from cpknight.boards.lines import lines_of_attack
from cpknight.boards.places import place_description
from cpknight.core.clock import paced
from cpknight.core.errors import InputError, quote
from cpknight.core.validation import whole_number
from cpknight.cpsat.encoding import Hints, ProblemEncoding
from cpknight.cpsat.expressions import Assignment
from cpknight.cpsat.parts import Parts
from cpknight.graphs.adjacency import Ints
from cpknight.queens.base import QueensProblem
from cpknight.queens.solution import Placement


class QueensEncoding(ProblemEncoding[Placement]):
    """`by_rows` says that each row has a variable for its queen's column, and not each cell a Boolean."""

    problem_type = QueensProblem
    serves = "a Queens problem, such as Queens(8)"

    problem: QueensProblem

    def __init__(self, cp: CpModel, parts: Parts, problem: QueensProblem) -> None:
        super().__init__(cp, parts, problem)
        self.queens: dict[Cell, IntVar] = {}
        self.columns: dict[int, IntVar] = {}
        self.by_rows = False

    def choose_columns(self) -> None:
        """These are then the answer's variables, and those of cells are made on first use."""
        (top, left), (height, width) = self.problem.place.region.corner, self.problem.place.shape
        self.by_rows = True
        self.check_size(height)
        with self.part(f"where the {self.problem.piece} of each row stands"):
            for row in paced(range(top, top + height)):
                self.columns[row] = self.cp.new_int_var(left, left + width - 1, f"column {row}")
        with self.part(f"no {self.problem.piece} stands on a blocked square"):
            for row, column in paced(self.problem.blocked):
                self.cp.add(self.columns[row] != column)

    def choose_cells(self) -> None:
        """The other way round."""
        problem, blocked = self.problem, set(self.problem.blocked)
        self.check_size(problem.size)
        with self.part(f"a {problem.piece} stands here"):
            for cell in paced(problem.place):
                self.queens[cell] = (
                    self.false if cell in blocked else self.cp.new_bool_var(problem.name(cell))
                )

    def queen(self, cell: Cell) -> IntVar:
        if cell not in self.queens:
            row, column = cell
            with self.part(f"a {self.problem.piece} stands here"):
                queen = self.queens[cell] = self.cp.new_bool_var(self.problem.name(cell))
                self.cp.add(self.columns[row] == column).only_enforce_if(queen)
                self.cp.add(self.columns[row] != column).only_enforce_if(~queen)
        return self.queens[cell]

    def column(self, row: int) -> IntVar:
        if row not in self.columns:
            board = self.problem.place
            none = board.region.corner[1] - 1
            with self.part(f"where the {self.problem.piece} of a row stands, if it has one"):
                self.columns[row] = self.cp.new_int_var(none, none + board.shape[1], f"column {row}")
                beyond = sum(
                    (cell[1] - none) * queen for cell, queen in self.queens.items() if cell[0] == row
                )
                self.cp.add(self.columns[row] == none + beyond)
        return self.columns[row]

    def every_column(self) -> dict[int, IntVar]:
        """Where each row has one piece."""
        top, height = self.problem.place.region.corner[0], self.problem.place.shape[0]
        columns = {row: self.column(row) for row in paced(range(top, top + height))}
        with self.stating("each row has one piece"):
            for row in paced(() if self.by_rows else columns):
                self.cp.add_exactly_one(queen for cell, queen in self.queens.items() if cell[0] == row)
        return columns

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
