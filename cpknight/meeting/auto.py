"""`auto` for meetings: distances in arrays, so that a large board needs no networkx graph."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from cpknight.core.certificates import impossible
from cpknight.core.clock import check_time, paced
from cpknight.core.options import Options
from cpknight.core.result import Result, Status
from cpknight.core.words import MOST_NAMED, in_words
from cpknight.meeting.distances import Roads
from cpknight.meeting.problem import Meeting
from cpknight.meeting.solution import Rendezvous


def auto(problem: Meeting, options: Options) -> Result:
    if (meeting := next(best_meetings(problem), None)) is not None:
        return Result(status=Status.OPTIMAL, solution=meeting, strategy="bfs" if not problem.weight else None)
    apart = _pieces_kept_apart(problem)
    starts = [problem.name(problem.starts[piece]) for piece in apart]
    if problem.board is not None and len(set(problem.pieces)) > 1:
        starts = [f"{start} ({problem.pieces[piece]})" for start, piece in zip(starts, apart, strict=True)]
    origins = in_words(starts) if len(apart) <= MOST_NAMED else f"{len(apart)} of the starts"
    reason = f"no {problem.node_word} can be reached from {'both' if len(apart) == 2 else 'all of'} {origins}"
    return impossible(reason, "apart", pieces=apart)


def best_meetings(problem: Meeting) -> Iterator[Rendezvous]:
    if problem.weight is None:
        return _by_counting_moves(problem)
    return _by_weight(problem, Roads(problem.board_or_graph, problem.weight))


def _by_counting_moves(problem: Meeting) -> Iterator[Rendezvous]:
    pieces = list(zip(problem.networks, problem.networks[0].indices(problem.starts).tolist(), strict=True))
    costs, common = np.zeros(problem.size, dtype=np.int64), np.ones(problem.size, dtype=bool)
    trees = {}
    for (network, start), copies in Counter(pieces).items():
        check_time()
        tree = trees[network, start] = network.adjacency.search(start)
        common &= tree.reached()
        costs = (
            costs + copies * tree.depths()
            if problem.objective == "total"
            else np.maximum(costs, tree.depths())
        )
    for point in np.flatnonzero(common & (costs == costs[common].min(initial=costs.max()))).tolist():
        yield problem.rendezvous(trees[piece].path_to(point) for piece in pieces)


def _by_weight(problem: Meeting, roads: Roads) -> Iterator[Rendezvous]:
    distances = [roads.units_from(start) for start in problem.starts]
    common = (node for node in paced(problem.board_or_graph) if all(node in to for to in distances))
    costs = {node: problem.cost(to[node] for to in distances) for node in common}
    least = min(costs.values(), default=None)
    for point in (node for node, cost in costs.items() if cost == least):
        yield Rendezvous(point, [roads.route(start, point) for start in problem.starts])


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
