"""`auto` for meetings: distances in arrays, so that a large board needs no networkx graph."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from cpknight.problems import Meeting, Options, Rendezvous, Result, Status
from cpknight.strategies.proofs.claims import MOST_NAMED, impossible, in_words


def auto(problem: Meeting, options: Options) -> Result:
    if (meeting := next(best_meetings(problem, options), None)) is not None:
        return Result(status=Status.OPTIMAL, solution=meeting, strategy="bfs" if not problem.weight else None)
    apart = _pieces_kept_apart(problem, options)
    starts = [problem.name(problem.starts[piece]) for piece in apart]
    origins = in_words(starts) if len(apart) <= MOST_NAMED else f"{len(apart)} of the starts"
    reason = f"no {problem.node_word} can be reached from {'both' if len(apart) == 2 else 'all of'} {origins}"
    return impossible(reason, "apart", pieces=apart)


def best_meetings(problem: Meeting, options: Options) -> Iterator[Rendezvous]:
    return _by_counting_moves(problem, options) if problem.weight is None else _by_weight(problem, options)


def _by_counting_moves(problem: Meeting, options: Options) -> Iterator[Rendezvous]:
    pieces = list(zip(problem.networks, problem.networks[0].indices(problem.starts).tolist(), strict=True))
    costs, common = np.zeros(problem.size, dtype=np.int64), np.ones(problem.size, dtype=bool)
    trees = {}
    for (network, start), copies in Counter(pieces).items():
        options.check_time()
        tree = trees[network, start] = network.adjacency.search(start)
        common &= tree.reached()
        costs = (
            costs + copies * tree.depths()
            if problem.objective == "total"
            else np.maximum(costs, tree.depths())
        )
    for point in np.flatnonzero(common & (costs == costs[common].min(initial=costs.max()))).tolist():
        yield problem.rendezvous(trees[piece].path_to(point) for piece in pieces)


def _by_weight(problem: Meeting, options: Options) -> Iterator[Rendezvous]:
    """networkx adds whole numbers of any size exactly, where SciPy would round them."""
    import networkx as nx

    graph, distances = problem.board_or_graph, []
    for start in problem.starts:
        options.check_time()
        distances.append(nx.single_source_dijkstra_path_length(graph, start, weight=problem.weight))
    common = (node for node in options.paced(graph) if all(node in to for to in distances))
    costs = {node: problem.cost([to[node] for to in distances]) for node in common}
    least = min(costs.values(), default=None)
    for point in (node for node, cost in costs.items() if cost == least):
        yield Rendezvous(
            point, [nx.shortest_path(graph, start, point, problem.weight) for start in problem.starts]
        )


def _pieces_kept_apart(problem: Meeting, options: Options) -> list[int]:
    """A few pieces that alone have no point in common."""
    common, pieces = np.ones(problem.size, dtype=bool), []
    for piece, (network, start) in enumerate(zip(problem.networks, problem.starts, strict=True)):
        options.check_time()
        narrowed = common & network.adjacency.reachable(network.index(start))
        if piece == 0 or not np.array_equal(narrowed, common):
            pieces.append(piece)
        common = narrowed
    return pieces
