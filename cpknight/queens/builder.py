"""The bookkeeping behind `QueensModel`: which formulation suits, and between placements and values."""

from __future__ import annotations

import math
from typing import Any

import numpy as np
from ortools.sat.python.cp_model import Domain, IntVar

from cpknight.boards import Cell
from cpknight.boards.lines import directions, has_parallel_lines, line_numbers, lines_of_attack
from cpknight.boards.places import place_description
from cpknight.boards.region import Offset
from cpknight.core.clock import check_time, paced
from cpknight.core.errors import InputError, quote
from cpknight.core.options import Options
from cpknight.core.validation import whole_number
from cpknight.cpsat.builder import Builder
from cpknight.cpsat.reading import Reading
from cpknight.cpsat.structure import Structure
from cpknight.graphs.adjacency import Ints
from cpknight.queens.problem import Queens
from cpknight.queens.solution import Placement
from cpknight.queens.structure import QueensStructure

ALONG_A_ROW = (0, 1)


class QueensBuilder(Builder[Queens]):
    _problem_type = Queens
    _serves = "a Queens problem, such as Queens(8)"

    _queens: dict[Cell, IntVar]
    _columns: dict[int, IntVar]

    def _prepare(self) -> None:
        self._queens, self._columns = {}, {}
        self._by_rows = self._has_one_queen_per_row()
        self._check_size(self.problem.place.shape[0] if self._by_rows else self.problem.size)

    def _has_one_queen_per_row(self) -> bool:
        board = self.problem.place
        if not has_parallel_lines(self.problem.board) or ALONG_A_ROW not in directions(
            board, self.problem.piece
        ):
            return False
        if self.problem.number != board.shape[0]:
            return False
        if board.is_unbroken:
            return True
        self._check_size(board.region.volume)
        rows, lines = board.region.coordinates()[0], line_numbers(board, ALONG_A_ROW)
        return len(np.unique(rows)) == len(np.unique(lines)) == board.shape[0]

    def _line_of_each_queen(self, direction: Offset) -> list[Any]:
        """For each row, a number that is the same all along a line in this direction."""
        board, (down, across) = self.problem.place, direction
        if board.is_flat and not board.region.hole_count and math.gcd(down, across) == 1:
            return [down * column - across * row for row, column in paced(self._columns.items())]
        self._check_size(len(board))
        (rows, columns), numbers = board.region.coordinates(), line_numbers(board, direction)
        lines = []
        with self._part("a line that wraps, or is cut short, is looked up by the queen's column"):
            for row, column in self._columns.items():
                check_time()
                pairs = np.column_stack([columns[rows == row], numbers[rows == row]]).tolist()
                domain = Domain.from_values([line for _, line in pairs])
                lines.append(self.cp.new_int_var_from_domain(domain, f"line {row} along {down},{across}"))
                self.cp.add_allowed_assignments([column, lines[-1]], pairs)
        return lines

    def _row_with_one_column(self, given: Any) -> int:
        board, row = self.problem.board, whole_number(given, "a row")
        if board is None or len(board.shape) != 2:
            raise InputError(
                f"{place_description(self.problem.place)} has no rows and columns; use queen(cell)"
            )
        top = board.region.corner[0]
        if not top <= row < top + board.shape[0]:
            raise InputError(f"{quote(row)} is not a row; they run from {top} to {top + board.shape[0] - 1}")
        if row not in self._columns:
            cells = set(np.flatnonzero(board.region.coordinates()[0] == row).tolist())
            if len(cells) > 1 and not any(map(cells.issubset, lines_of_attack(board, self.problem.piece))):
                raise InputError(
                    f"row {row} can hold several pieces, so it has no one column; use queen(cell)"
                )
        return row

    def _structure(self, reading: Reading, options: Options) -> Structure:
        return QueensStructure(self, reading, options)

    def _ways_to_differ(self, solution: Placement) -> list[Any]:
        if self._by_rows:
            return [self._differs(self._columns[row], column) for row, column in solution.cells]
        cells = set(solution.cells)
        return [~queen if cell in cells else queen for cell, queen in self._queens.items()]

    def _identity(self) -> list[Any]:
        return list((self._columns if self._by_rows else self._queens).values())

    def _solution(self, values: Ints) -> Placement:
        if self._by_rows:
            return Placement((row, int(values[column.index])) for row, column in self._columns.items())
        return Placement(cell for cell, queen in self._queens.items() if values[queen.index])

    def _hints_from(self, solution: Placement) -> list[tuple[Any, int]]:
        cells = set(solution.cells)
        columns = [
            (self._columns[cell[0]], cell[1])
            for cell in solution.cells
            if self._columns and cell[0] in self._columns
        ]
        if self.problem.number not in ("max", len(cells)):
            return columns + [(self._queens[cell], 1) for cell in solution.cells if cell in self._queens]
        return columns + [(queen, cell in cells) for cell, queen in self._queens.items()]
