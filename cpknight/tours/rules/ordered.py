"""A tour that visits given nodes in order: lay a route through them, and require its moves."""

from __future__ import annotations

from dataclasses import replace
from itertools import pairwise

import numpy as np

from cpknight.core.options import Options
from cpknight.core.race import GaveUp, Steps
from cpknight.core.result import Result
from cpknight.graphs.adjacency import Adjacency, Bools
from cpknight.tours.base import TourProblem
from cpknight.tours.methods import WORK_PER_ATTEMPT, WORK_PER_NODE, quick_attempt
from cpknight.tours.rules.keywords import own_moves

ATTEMPTS = 20
FEW_NEIGHBOURS = 3  # A route keeps away from a node with no more, which it could leave stranded.
SHARE_AVOIDED = 0.15  # Of the nodes, at random, so that each further attempt takes another route.


def by_routing(plain: TourProblem, stops: list[int], options: Options) -> Steps[Result]:
    """The tour may run either way along the route, unless the problem has a start or is directed."""
    graph, (start, end) = plain.network.adjacency, plain.numbered_ends
    stops = list(
        dict.fromkeys(node for node in (start, *stops, end if start is None else None) if node is not None)
    )
    random = np.random.default_rng(options.seed)
    reserved = np.zeros(plain.size, dtype=bool)
    reserved[stops] = reserved[plain.numbered(plain.required)] = True
    reserved[stops[0] if end is None else end] = True
    for attempt in range(ATTEMPTS):
        avoided = random.random(plain.size) < SHARE_AVOIDED * bool(attempt)
        avoided[graph.heads[graph.arcs_from(np.flatnonzero(graph.degrees <= FEW_NEIGHBOURS))]] = True
        if route := _route(graph, stops, reserved, avoided):
            moves = own_moves(plain, [*plain.required, *pairwise(plain.network.labels(route))], "required")
            result = quick_attempt(
                plain.with_rules(required=moves), replace(options, seed=options.seed + attempt)
            )
            if isinstance(result, Result) and result.solution is not None:
                return result
        yield WORK_PER_ATTEMPT + WORK_PER_NODE * plain.size * (1 + len(stops) / 10)
    raise GaveUp


def _route(graph: Adjacency, stops: list[int], reserved: Bools, avoided: Bools) -> list[int]:
    """Shortest paths from each stop to the next that never meet, or nothing if one is walled in."""
    route, taken = stops[:1], reserved.copy()
    # Each stop needs two of its neighbours for itself.
    avoided = avoided.copy()
    avoided[graph.heads[graph.arcs_from(np.array(stops))]] = True
    for origin, target in pairwise(stops):
        near = [*graph.neighbours(origin), *graph.neighbours(target)]
        spared = avoided.copy()
        spared[near] = False
        for closed in (taken | spared, taken.copy()):
            closed[target] = False
            if (tree := graph.keeping(~closed[graph.heads]).search(origin)).reached()[target]:
                break
        else:
            return []
        route += tree.path_to(target)[1:]
        taken[route] = True
    return route
