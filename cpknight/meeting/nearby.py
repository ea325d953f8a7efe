"""Breadth-first searches that stop as soon as no cell further out could be a best meeting point.

They ask the board only for the moves from the cells that they reach, so the board's size does not matter.
"""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from cpknight.boards import Board, Piece
from cpknight.boards.moves import most_moves, moves_from
from cpknight.boards.network import cell_indices
from cpknight.core.clock import check_time
from cpknight.core.outcomes import GaveUp
from cpknight.graphs.adjacency import Ints
from cpknight.meeting.base import MeetingProblem
from cpknight.meeting.optima import Optima, with_distances
from cpknight.meeting.solution import Rendezvous

_MOVES_AT_A_TIME = 200_000
# Work is counted in moves listed. Adding a level, and keeping a cell, each take about as long as this many.
_WORK_PER_LEVEL = 4_000
_WORK_PER_CELL = 24


@dataclass
class _Budget:
    """The work that all the searches together may still do."""

    left: int

    def spend(self, work: int) -> None:
        self.left -= work
        if self.left < 0:
            raise GaveUp


class _Search:
    """One piece's search. `levels[d]` holds the cells that are `d` moves from its start."""

    def __init__(self, board: Board, piece: Piece, start: int) -> None:
        self._board, self._piece = board, piece
        self._moves_per_cell = max(1, most_moves(board, piece))
        self.came_from = {start: start}
        self.levels = [np.array([start], dtype=np.int64)]

    @property
    def has_ended(self) -> bool:
        return len(self.came_from) == len(self._board) or not len(self.levels[-1])

    def add_level(self, budget: _Budget) -> None:
        frontier, found = self.levels[-1], list[int]()
        budget.spend(_WORK_PER_LEVEL + len(frontier) * self._moves_per_cell)
        at_a_time = max(1, _MOVES_AT_A_TIME // self._moves_per_cell)
        for first in range(0, len(frontier), at_a_time):
            check_time()
            fresh = self._step_from(frontier[first : first + at_a_time])
            budget.spend(_WORK_PER_CELL * len(fresh))
            found += fresh
            if len(self.came_from) == len(self._board):
                break
        self.levels.append(np.array(found, dtype=np.int64))

    def _step_from(self, cells: Ints) -> list[int]:
        batches = [(cells[:0], cells[:0]), *moves_from(self._board, self._piece, cells)]
        origins, targets = map(np.concatenate, zip(*batches, strict=True))
        targets, firsts = np.unique(targets, return_index=True)
        moves = zip(targets.tolist(), origins[firsts].tolist(), strict=True)
        fresh = {target: origin for target, origin in moves if target not in self.came_from}
        self.came_from |= fresh
        return list(fresh)

    def route_to(self, cell: int) -> list[int]:
        route = [cell]
        while (before := self.came_from[route[-1]]) != route[-1]:
            route.append(before)
        return route[::-1]


def search_nearby(problem: MeetingProblem, board: Board, most_work: int) -> Optima:
    """Raises `GaveUp` if there is no best point, or it would take more work than that to be sure."""
    pieces = list(zip(problem.pieces, cell_indices(board, problem.starts).tolist(), strict=True))
    searches = {piece: _Search(board, *piece) for piece in set(pieces)}
    if not (points := _widen(problem, Counter(searches[piece] for piece in pieces), _Budget(most_work))):
        raise GaveUp

    def meeting_at(point: int) -> Rendezvous:
        routes = [board.region.cells(np.array(searches[piece].route_to(point))) for piece in pieces]
        return Rendezvous(routes[0][-1], routes)

    return Optima(points, meeting_at)


def _widen(problem: MeetingProblem, copies: Mapping[_Search, int], budget: _Budget) -> list[int]:
    """Add a level to every search until the best points are certain."""
    radius = reached_when_tested = 0
    while True:
        going = [search for search in copies if not search.has_ended]
        # A test reads every cell reached so far, so it waits until there are half as many again.
        reached = sum(len(search.came_from) for search in copies)
        if not going or reached >= 1.5 * reached_when_tested:
            reached_when_tested = reached
            points, is_certain = _best_within(problem, copies, radius)
            if is_certain or not going:
                return points
        for search in going:
            search.add_level(budget)
        radius += 1


def _best_within(
    problem: MeetingProblem, copies: Mapping[_Search, int], radius: int
) -> tuple[list[int], bool]:
    """The best of the cells that every search has reached, and whether all other cells must be worse."""
    cells = np.sort(np.concatenate([level for search in copies for level in search.levels]))
    cells = cells[np.diff(cells, prepend=-1) > 0]  # Many times quicker than np.unique.
    # A piece is at least `radius + 1` moves from a cell that it has not reached. That bounds the cell's cost.
    bounds, common = np.zeros(len(cells), dtype=np.int64), np.ones(len(cells), dtype=bool)
    for search, pieces in copies.items():
        check_time()
        distances = np.full(len(cells), radius + 1)
        depths = np.repeat(np.arange(len(search.levels)), list(map(len, search.levels)))
        distances[np.searchsorted(cells, np.concatenate(search.levels))] = depths
        common &= distances <= radius
        bounds = with_distances(problem, bounds, distances, pieces)
    if not common.any():
        return [], False
    least = bounds[common].min()
    return cells[common & (bounds == least)].tolist(), bool((bounds[~common] > least).all())
