"""Meetings on a weighted graph, by SciPy's Dijkstra, with ties still decided exactly.

SciPy adds floats. Short decimals become whole numbers, whose sums are exact. With other weights the floats
only narrow the graph down to the routes that may be best, and exact arithmetic chooses among those.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from itertools import chain
from operator import itemgetter
from typing import TYPE_CHECKING, TypeAlias

import numpy as np
from numpy.typing import NDArray

from cpknight.boards import Node
from cpknight.core.clock import check_time, paced
from cpknight.graphs.adjacency import Adjacency, Bools, Ints
from cpknight.meeting.base import MeetingProblem
from cpknight.meeting.distances import Roads
from cpknight.meeting.optima import Optima, with_distances
from cpknight.meeting.solution import Rendezvous

if TYPE_CHECKING:
    import networkx as nx

Floats: TypeAlias = NDArray[np.float64]

# A float holds every whole number, and tells apart all decimals, of up to this many digits.
_EXACT_DIGITS = 15


def search_by_weight(problem: MeetingProblem, graph: nx.Graph, weight: str) -> Optima:
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import dijkstra

    nodes = list(graph)
    numbers = {node: number for number, node in enumerate(paced(nodes))}
    arcs, lengths = _in_arrays(graph, numbers, weight)
    starts = [numbers[start] for start in problem.starts]
    units = _in_whole_units(lengths, additions=len(starts))
    matrix = csr_array(
        (lengths if units is None else units, arcs.heads, arcs.starts), shape=(len(nodes),) * 2
    )

    costs, common = np.zeros(len(nodes)), np.ones(len(nodes), dtype=bool)
    distances, parents = {}, {}
    for start, copies in Counter(starts).items():
        check_time()
        distances[start], parents[start] = dijkstra(matrix, indices=start, return_predecessors=True)
        common &= np.isfinite(distances[start])
        costs = with_distances(problem, costs, distances[start], copies)
    least = costs[common].min(initial=np.inf)

    def meeting_at(point: int) -> Rendezvous:
        routes = [[nodes[node] for node in _route(parents[start], point)] for start in starts]
        return Rendezvous(nodes[point], routes)

    if units is not None or not common.any():
        return Optima(np.flatnonzero(common & (costs == least)).tolist(), meeting_at)
    additions = len(nodes) + len(starts)
    candidates = np.flatnonzero(common & _may_be_at_most(costs, least, additions))
    kept = _on_routes_to(candidates, arcs, lengths, distances.values(), additions)
    part = _induced(graph, [nodes[node] for node in np.flatnonzero(kept)], weight)
    roads = Roads(part, weight)
    return Optima(
        [numbers[point] for point in _exactly_best(problem, part, roads)],
        lambda point: Rendezvous(
            nodes[point], [roads.route(start, nodes[point]) for start in problem.starts]
        ),
    )


def _in_arrays(graph: nx.Graph, numbers: dict[Node, int], weight: str) -> tuple[Adjacency, Floats]:
    """The arcs, and each one's weight."""
    rows = [row for _, row in paced(graph.adjacency())]
    starts = np.cumsum([0, *map(len, rows)], dtype=np.int32)
    heads = np.fromiter(map(numbers.__getitem__, chain.from_iterable(paced(rows))), dtype=np.int32)
    attributes = chain.from_iterable(row.values() for row in paced(rows))
    return Adjacency(starts, heads), np.fromiter(map(itemgetter(weight), attributes), dtype=np.float64)


def _in_whole_units(lengths: Floats, additions: int) -> Floats | None:
    """The weights times a power of ten, if that makes them whole and keeps the sum of any routes exact."""
    for decimals in range(_EXACT_DIGITS):
        check_time()
        units = np.round(lengths * 10.0**decimals)
        if units.max(initial=0) >= 10**_EXACT_DIGITS or units.sum() * additions >= 10**_EXACT_DIGITS:
            break
        if np.array_equal(units / 10.0**decimals, lengths):
            return units
    return None


def _may_be_at_most(sums: Floats, limits: Floats, additions: int) -> Bools:
    """Whether `sums <= limits` could hold but for rounding, each being a sum of that many floats."""
    floats = np.finfo(np.float64)
    return sums <= limits + 4 * additions * (floats.eps * limits + floats.smallest_subnormal)


def _on_routes_to(
    points: Ints, arcs: Adjacency, lengths: Floats, searches: Iterable[Floats], additions: int
) -> Bools:
    """The nodes that may lie on a shortest route from some start to one of the points."""
    kept, sink = np.zeros(len(arcs), dtype=bool), len(arcs)
    for distances in searches:
        check_time()
        tight = _may_be_at_most(distances[arcs.tails] + lengths, distances[arcs.heads], additions)
        # One search goes backwards along the tight arcs, from an extra node that leads to all the points.
        tails = np.concatenate([arcs.heads[tight], np.full(len(points), sink)])
        heads = np.concatenate([arcs.tails[tight], points])
        kept |= Adjacency.from_arcs(sink + 1, tails, heads).reachable(sink)[:sink]
    return kept


def _induced(graph: nx.Graph, nodes: list[Node], weight: str) -> nx.Graph:
    """Unlike `graph.subgraph`, this keeps the nodes in order, and is quick to search."""
    import networkx as nx

    part = nx.DiGraph()
    part.add_nodes_from(paced(nodes))
    edges = ((u, v, data[weight]) for u in paced(nodes) for v, data in graph[u].items() if v in part)
    part.add_weighted_edges_from(edges, weight=weight)
    return part


def _exactly_best(problem: MeetingProblem, graph: nx.Graph, roads: Roads) -> list[Node]:
    from_start = {start: roads.units_from(start) for start in problem.starts}
    distances = [from_start[start] for start in problem.starts]
    common = (node for node in paced(graph) if all(node in to for to in distances))
    costs = {node: problem.cost(to[node] for to in distances) for node in common}
    least = min(costs.values())
    return [node for node, cost in costs.items() if cost == least]


def _route(parents: Ints, point: int) -> list[int]:
    route = [point]
    while parents[route[-1]] >= 0:
        route.append(int(parents[route[-1]]))
    return route[::-1]
