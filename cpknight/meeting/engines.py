"""The methods for meetings, as engines: a shortest-path search from each start, and a sum."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterator

import numpy as np

from cpknight.boards import Board
from cpknight.boards.moves import most_moves
from cpknight.core.clock import check_time
from cpknight.core.errors import TooLarge
from cpknight.core.limits import MAX_CELLS, MAX_MOVES
from cpknight.core.outcomes import Found, GaveUp, Outcome, Refuted
from cpknight.core.words import MOST_NAMED, in_words
from cpknight.meeting.base import MeetingProblem
from cpknight.meeting.gathering import Gathering
from cpknight.meeting.nearby import search_nearby
from cpknight.meeting.optima import Optima, search_everywhere
from cpknight.meeting.solution import Rendezvous
from cpknight.meeting.weighted import search_by_weight
from cpknight.refutation.certificates import impossible
from cpknight.solving.engine import Fit, OneShotEngine
from cpknight.solving.search import Search

# A search near the starts is slower for each cell than one over the whole board. So it gives way once it has
# done this share of the work of listing all the moves, and has not yet wasted much.
NEARBY_SHARE = 1 / 8
# Where the board is too large for that, it stops at some seconds' work, which keeps under 500 MB of cells.
MOST_NEARBY_WORK = 100_000_000


class OptimaEngine(OneShotEngine[Gathering, Rendezvous]):
    """It finds all the best points at once."""

    @abstractmethod
    def optima(self, problem: MeetingProblem) -> Optima:
        """Raises `GaveUp` for a meeting that another engine serves better."""

    def fit(self, gathering: Gathering) -> Fit:
        return Fit.NONE if gathering.rules else Fit.EXACT

    def attempt(self, gathering: Gathering, search: Search[Rendezvous]) -> Outcome[Rendezvous]:
        for meeting in self.optima(gathering.problem):
            return Found(meeting, is_best=True)
        return why_none(gathering.problem)

    def solutions(self, gathering: Gathering, search: Search[Rendezvous]) -> Iterator[Found[Rendezvous]]:
        return map(Found, self.optima(gathering.problem))


class Dijkstra(OptimaEngine):
    name = "dijkstra"

    def optima(self, problem: MeetingProblem) -> Optima:
        if problem.weight is None:
            raise GaveUp
        return search_by_weight(problem, problem.place, problem.weight)


class NearTheStarts(OptimaEngine):
    name = "bfs"

    def optima(self, problem: MeetingProblem) -> Optima:
        if (board := problem.board) is None:
            raise GaveUp
        budget = (
            int(NEARBY_SHARE * sum(_moves(problem, board)))
            if _can_list_all(problem, board)
            else MOST_NEARBY_WORK
        )
        return search_nearby(problem, board, budget)


class Everywhere(OptimaEngine):
    name = "bfs"

    def optima(self, problem: MeetingProblem) -> Optima:
        if problem.weight is not None:
            raise GaveUp
        if (board := problem.board) is not None and not _can_list_all(problem, board):
            raise TooLarge(
                f"no best point is certain near the starts, and the {board.description} "
                f"is too large to search whole: the limits are {MAX_CELLS:,} cells and {MAX_MOVES:,} moves"
            )
        return search_everywhere(problem)


def _moves(problem: MeetingProblem, board: Board) -> list[int]:
    """At most, for each kind of piece."""
    return [len(board) * most_moves(board, piece) for piece in set(problem.pieces)]


def _can_list_all(problem: MeetingProblem, board: Board) -> bool:
    return len(board) <= MAX_CELLS and max(_moves(problem, board)) <= MAX_MOVES


def why_none(problem: MeetingProblem) -> Refuted:
    apart = _pieces_kept_apart(problem)
    starts = [problem.name(problem.starts[piece]) for piece in apart]
    if problem.board is not None and len(set(problem.pieces)) > 1:
        starts = [f"{start} ({problem.pieces[piece]})" for start, piece in zip(starts, apart, strict=True)]
    origins = in_words(starts) if len(apart) <= MOST_NAMED else f"{len(apart)} of the starts"
    reason = f"no {problem.node_word} can be reached from {'both' if len(apart) == 2 else 'all of'} {origins}"
    return impossible(reason, "apart", pieces=apart)


def _pieces_kept_apart(problem: MeetingProblem) -> list[int]:
    """Pieces that have no point in common, none of them named in vain."""
    common, reaches = np.ones(problem.size, dtype=bool), {}
    for piece, (network, start) in enumerate(zip(problem.networks, problem.starts, strict=True)):
        check_time()
        reach = network.adjacency.reachable(network.index(start))
        if (common & ~reach).any():
            reaches[piece] = reach
        common &= reach
    for piece in list(reaches):
        if not np.logical_and.reduce([reach for other, reach in reaches.items() if other != piece]).any():
            del reaches[piece]
    return list(reaches)
