"""Queens by patching: place most at random, then let the model place the rest with a few lifted again."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from cpknight.boards import Board
from cpknight.boards.lines import directions, has_parallel_lines, line_numbers
from cpknight.boards.moves import NOWHERE, leap, leaps, may_be_one_way
from cpknight.boards.network import cell_indices
from cpknight.boards.region import Offset
from cpknight.core.clock import check_time, paced
from cpknight.core.limits import MAX_CELLS
from cpknight.core.options import Options
from cpknight.core.outcomes import GaveUp
from cpknight.graphs.adjacency import Bools, Ints
from cpknight.queens.base import QueensProblem
from cpknight.queens.solution import Placement

FRUITLESS_ROUNDS = 3
MOST_PROPOSALS = 300_000
FIRST_LIFT = 12
LIFT_GROWTH = 1.25
LARGEST_WINDOW = 100_000
MOST_FAILURES = 16


def can_patch(problem: QueensProblem) -> bool:
    return has_parallel_lines(problem.board_or_none) and (_is_by_rows(problem) or problem.size <= MAX_CELLS)


def _is_by_rows(problem: QueensProblem) -> bool:
    """Whether a piece for each row or column will do, so that no line need be listed.

    Lines are then taken to run through holes, which is safe, and loses little where holes are few.
    """
    board: Board = problem.place
    ways = set(directions(board, problem.piece))
    rides_like_a_queen = {(0, 1), (1, 0)} <= ways <= {(0, 1), (1, 0), (1, 1), (1, -1)}
    has_rows_enough = problem.number == "max" or problem.number <= min(board.shape)
    return board.is_flat and rides_like_a_queen and has_rows_enough and board.region.lists_holes


def patch_queens(problem: QueensProblem, options: Options, stats: dict[str, int]) -> Placement:
    """As many of the pieces as greed and small windows can place. The placed ones must be at peace."""
    position = _Position(problem, np.random.default_rng(options.seed))
    if problem.number != "max":
        _fill(position, problem.number, options, stats)
    elif position.by_rows:
        _fill(position, max(min(problem.place.shape), len(problem.placed)), options, stats)
    else:
        position.fill_greedily(problem.size)
    return Placement(problem.labels(np.sort(position.pieces)))


def _fill(position: _Position, number: int, options: Options, stats: dict[str, int]) -> None:
    stats["windows"] = failures = 0
    while (count := position.fill_greedily(number)) < number and failures < MOST_FAILURES:
        lifted = position.lift(int(FIRST_LIFT * (2 if position.by_rows else 1) * LIFT_GROWTH**failures))
        cells, is_whole = position.safe_cells(LARGEST_WINDOW), not len(position.movable)
        # Where each free row needs a queen, the model can take more, and all are easier than one more.
        target = number if is_whole or position.by_rows else count + 1
        stats["windows"] += 1
        if cells is not None and position.fill_by_model(cells, target, options):
            failures = 0
        else:
            position.put_down(lifted)
            failures = MOST_FAILURES if cells is None or is_whole else failures + 1


class _Position:
    """Pieces on numbered cells, and the lines that they hold."""

    def __init__(self, problem: QueensProblem, random: np.random.Generator) -> None:
        board: Board = problem.place
        self._board = board
        self._random, self.by_rows = random, _is_by_rows(problem)
        self._leaps, self._ways = leaps(board, problem.piece), directions(board, problem.piece)
        self._is_one_way = may_be_one_way(board, problem.piece)
        self._numbers = {} if self.by_rows else {way: line_numbers(board, way) for way in self._ways}
        self._held = {way: np.zeros(self._line_count(way), dtype=bool) for way in paced(self._ways)}
        self._blocked = cell_indices(board, problem.blocked)
        self._placed = cell_indices(board, problem.placed)
        self.movable: Ints = np.empty(0, dtype=np.int64)
        self._hold(self._placed, True)

    @property
    def pieces(self) -> Ints:
        return np.concatenate([self._placed, self.movable])

    def _line_count(self, way: Offset) -> int:
        return sum(self._board.shape) if self.by_rows else int(self._numbers[way].max()) + 1

    def _lines(self, cells: Ints) -> Iterator[tuple[Offset, Ints]]:
        """For each direction, the line through each cell."""
        if not self.by_rows:
            yield from ((way, numbers[cells]) for way, numbers in paced(self._numbers.items()))
            return
        region = self._board.region
        rows, columns = region.coordinates(cells) - np.array(region.corner)[:, None]
        lines: dict[Offset, Ints] = {(0, 1): rows, (1, 0): columns}
        lines[1, 1], lines[1, -1] = columns - rows + region.shape[0], columns + rows
        yield from ((way, lines[way]) for way in self._ways)

    def _hold(self, cells: Ints, is_held: bool) -> None:
        for way, lines in self._lines(cells):
            self._held[way][lines] = is_held

    def put_down(self, cells: Ints) -> None:
        self._hold(cells, True)
        self.movable = np.concatenate([self.movable, cells])

    def lift(self, count: int) -> Ints:
        chosen = self._random.choice(len(self.movable), min(count, len(self.movable)), replace=False)
        lifted, self.movable = self.movable[chosen], np.delete(self.movable, chosen)
        self._hold(lifted, False)
        return lifted

    def _leaps_from(self, cells: Ints) -> Iterator[Ints]:
        """For each way of leaping, the cell that each of these attacks, or is attacked from."""
        board = self._board
        origins = board.region.coordinates(cells) if self._leaps else cells
        for way in self._leaps:
            targets = leap(board, origins, *way)
            yield np.where(targets == cells, NOWHERE, targets)
            if self._is_one_way:
                sources = leap(board, origins, tuple(-length for length in way.offset))
                arrives = leap(board, board.region.coordinates(np.maximum(sources, 0)), *way) == cells
                yield np.where(arrives & (sources != cells), sources, NOWHERE)

    def _only_safe(self, cells: Ints) -> Ints:
        cells = np.compress(cells != NOWHERE, cells)
        unsafe: Bools = np.isin(cells, self._blocked)
        for way, lines in self._lines(cells):
            unsafe |= self._held[way][lines]
        cells = cells[~unsafe]
        if self._leaps or not self._ways:  # With no line to hold, a piece's own cell looks safe.
            near = np.stack([cells, *self._leaps_from(cells)])
            cells = cells[~np.isin(near, self.pieces).any(axis=0)]
        return cells

    def _at_peace(self, cells: Ints) -> Ints:
        """Of any two cells that attack each other, one at most."""
        cells = cells if self._ways else self._random.permutation(np.unique(cells))
        keep = np.ones(len(cells), dtype=bool)
        for way, lines in self._lines(cells):
            first = np.empty(len(self._held[way]), dtype=np.int32)
            first[lines[::-1]] = np.arange(len(cells))[::-1]
            keep &= first[lines] == np.arange(len(cells))
        for targets in self._leaps_from(cells):
            keep &= ~(np.isin(targets, cells) & (targets < cells))
        return cells[keep]

    def _free_rows_and_columns(self) -> tuple[Ints, Ints]:
        (height, width), (top, left) = self._board.shape, self._board.region.corner
        return np.flatnonzero(~self._held[0, 1][:height]) + top, np.flatnonzero(
            ~self._held[1, 0][:width]
        ) + left

    def _proposals(self, wanted: int) -> Ints:
        count = min(max(wanted, min(20 * wanted, 2_000)), MOST_PROPOSALS)
        if not self.by_rows:
            return self._random.integers(len(self._board), size=count)
        free = self._free_rows_and_columns()
        picks = [self._random.choice(axis, count * all(map(len, free))) for axis in free]
        return self._board.region.indices(picks)

    def fill_greedily(self, number: int) -> int:
        """Put pieces on random safe cells for as long as that works. Returns how many there are then."""
        fruitless = 0
        while (wanted := number - len(self._placed) - len(self.movable)) and fruitless < FRUITLESS_ROUNDS:
            check_time()
            cells = self._at_peace(self._only_safe(self._proposals(wanted)))[:wanted]
            self.put_down(cells)
            fruitless = 0 if len(cells) else fruitless + 1
        return number - wanted

    def safe_cells(self, most: int) -> Ints | None:
        """Every cell that no piece attacks, unless there are too many to consider."""
        if self.by_rows:
            rows, columns = self._free_rows_and_columns()
            if len(rows) * len(columns) > 10 * most:
                return None
            cells = self._board.region.indices([rows.repeat(len(columns)), np.tile(columns, len(rows))])
        else:
            cells = np.arange(len(self._board))
        cells = self._only_safe(cells)
        return cells if len(cells) <= most else None

    def fill_by_model(self, cells: Ints, number: int, options: Options) -> bool:
        from cpknight.queens.window import choose_apart

        groups = [lines for _, lines in self._lines(cells)]
        pairs = [
            np.column_stack([np.flatnonzero(hits), np.searchsorted(cells, targets[hits])])
            for targets in self._leaps_from(cells)
            for hits in [np.isin(targets, cells) & (targets > cells)]
        ]
        try:
            self.put_down(cells[choose_apart(len(cells), groups, pairs, number - len(self.pieces), options)])
        except GaveUp:
            return False
        return True
