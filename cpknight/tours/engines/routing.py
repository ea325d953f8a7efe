"""A tour that visits given nodes in order: lay a route through them, and require its moves."""

from __future__ import annotations

from contextlib import suppress
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise

import numpy as np

from cpknight.core.options import Options
from cpknight.core.outcomes import Found, GaveUp, Outcome, Refuted
from cpknight.core.race import Steps
from cpknight.graphs.adjacency import Adjacency, Bools, Ints
from cpknight.solving.search import Search
from cpknight.tours.circuit import Circuit
from cpknight.tours.engines.base import TourEngine, is_hamiltonian
from cpknight.tours.engines.quick import WORK_PER_ATTEMPT, WORK_PER_NODE, quick_tour
from cpknight.tours.rules import MOVE_RULES, Before, Invariant

ATTEMPTS = 20
FEW_NEIGHBOURS = 3  # A route keeps away from a node with no more, which it could leave stranded.
SHARE_AVOIDED = 0.15  # Of the nodes, at random, so that each further attempt takes another route.


class Routing(TourEngine):
    name = "routing"
    handles = (*MOVE_RULES, Before)

    def suits(self, circuit: Circuit) -> bool:
        has_only_an_order = circuit.has(Before) and all(
            isinstance(rule, Before) for rule in circuit.step_rules
        )
        return is_hamiltonian(circuit) and has_only_an_order and not circuit.has(Invariant)

    def run(self, circuit: Circuit, search: Search[Ints]) -> Steps[Outcome[Ints]]:
        order = TopologicalSorter[int]()
        for rule in circuit.rules_of(Before):
            order.add(rule.later, rule.earlier)
        try:
            stops = list(order.static_order())
        except CycleError:
            return Refuted("the rules put a node before itself")
        # The tour may run either way along the route, unless it has a start or is directed.
        tour = circuit.oriented((yield from _tour_along_a_route(circuit, stops, search.options)))
        if not circuit.keeps(tour, circuit.step_rules):
            raise GaveUp
        return Found(tour)


def _tour_along_a_route(circuit: Circuit, stops: list[int], options: Options) -> Steps[Ints]:
    graph, (start, end) = circuit.graph, circuit.ends
    stops = list(
        dict.fromkeys(node for node in (start, *stops, end if start is None else None) if node is not None)
    )
    rng = np.random.default_rng(options.seed)
    reserved = np.zeros(circuit.size, dtype=bool)
    reserved[stops] = reserved[circuit.required] = True
    reserved[stops[0] if end is None else end] = True
    for attempt in range(ATTEMPTS):
        avoided = rng.random(circuit.size) < SHARE_AVOIDED * bool(attempt)
        avoided[graph.heads[graph.arcs_from(np.flatnonzero(graph.degrees <= FEW_NEIGHBOURS))]] = True
        with suppress(GaveUp):
            routed = circuit.requiring(pairwise(_route(graph, stops, reserved, avoided)))
            if isinstance(found := quick_tour(routed, options, options.seed + attempt), Found):
                return found.answer
        yield WORK_PER_ATTEMPT + WORK_PER_NODE * circuit.size * (1 + len(stops) / 10)
    raise GaveUp


def _route(graph: Adjacency, stops: list[int], reserved: Bools, avoided: Bools) -> list[int]:
    """Shortest paths from each stop to the next that never meet. Raises `GaveUp` if one is walled in."""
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
            raise GaveUp
        route += tree.path_to(target)[1:]
        taken[route] = True
    return route
