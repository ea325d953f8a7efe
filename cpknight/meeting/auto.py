"""`auto` for meetings: a shortest-path search from each start, and a sum."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from cpknight.boards.moves import most_moves
from cpknight.core.certificates import impossible
from cpknight.core.clock import check_time
from cpknight.core.errors import TooLarge
from cpknight.core.limits import MAX_CELLS, MAX_MOVES
from cpknight.core.options import Options
from cpknight.core.result import Result, Status
from cpknight.core.words import MOST_NAMED, in_words
from cpknight.graphs.adjacency import Ints
from cpknight.meeting.nearby import search_nearby
from cpknight.meeting.optima import Optima, search_everywhere
from cpknight.meeting.problem import Meeting
from cpknight.meeting.solution import Rendezvous
from cpknight.meeting.weighted import search_by_weight

# A search near the starts is slower for each cell than one over the whole board. So it gives way once it has
# done this share of the work of listing all the moves, and has not yet wasted much.
NEARBY_SHARE = 1 / 8
# Where the board is too large for that, it stops at some seconds' work, which keeps under 500 MB of cells.
MOST_NEARBY_WORK = 100_000_000


def find_optima(problem: Meeting) -> Optima:
    """The policy: which search serves which meeting."""
    if problem.weight is not None:
        return search_by_weight(problem, problem.board_or_graph, problem.weight)
    if (board := problem.board) is None:
        return search_everywhere(problem)
    moves = [len(board) * most_moves(board, piece) for piece in set(problem.pieces)]
    can_list_all = len(board) <= MAX_CELLS and max(moves) <= MAX_MOVES
    budget = int(NEARBY_SHARE * sum(moves)) if can_list_all else MOST_NEARBY_WORK
    if (optima := search_nearby(problem, board, budget)) is not None:
        return optima
    if not can_list_all:
        raise TooLarge(
            f"no best point is certain near the starts, and the {board.description} is too large to search "
            f"whole: the limits are {MAX_CELLS:,} cells and {MAX_MOVES:,} moves"
        )
    return search_everywhere(problem)


def auto(problem: Meeting, options: Options) -> Result:
    optima = find_optima(problem)
    if not optima.points:
        return replace(_why_none(problem), strategy=optima.method)
    return Result(status=Status.OPTIMAL, solution=next(iter(optima)), strategy=optima.method)


def best_meetings(problem: Meeting, options: Options) -> Iterator[Rendezvous]:
    yield from find_optima(problem)


def count_meetings(problem: Meeting, options: Options) -> int:
    return len(find_optima(problem).points)


def count_fixed(problem: Meeting, options: Options) -> Callable[[Ints | None], int]:
    """For a symmetry, given as each node's image: how many of the best points it leaves in place."""
    points = np.array(find_optima(problem).points, dtype=np.int64)
    return lambda image: len(points) if image is None else int(np.count_nonzero(image[points] == points))


def _why_none(problem: Meeting) -> Result:
    apart = _pieces_kept_apart(problem)
    starts = [problem.name(problem.starts[piece]) for piece in apart]
    if problem.board is not None and len(set(problem.pieces)) > 1:
        starts = [f"{start} ({problem.pieces[piece]})" for start, piece in zip(starts, apart, strict=True)]
    origins = in_words(starts) if len(apart) <= MOST_NAMED else f"{len(apart)} of the starts"
    reason = f"no {problem.node_word} can be reached from {'both' if len(apart) == 2 else 'all of'} {origins}"
    return impossible(reason, "apart", pieces=apart)


def _pieces_kept_apart(problem: Meeting) -> list[int]:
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
