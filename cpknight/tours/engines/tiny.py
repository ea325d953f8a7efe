"""Engines for circuits so small, or so free, that any set-up would take longer than the search."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice, pairwise, permutations

import numpy as np

from cpknight.core.outcomes import Found, GaveUp, Outcome, Refuted
from cpknight.graphs.adjacency import Ints
from cpknight.hamilton import tiny
from cpknight.solving.search import Search
from cpknight.tours.circuit import Circuit
from cpknight.tours.engines.base import OneShotTourEngine
from cpknight.tours.engines.inspection import obstacles
from cpknight.tours.engines.patching import Patcher, is_worth_any_tour
from cpknight.tours.rules import MOVE_RULES, Cardinality, Forbidden, Invariant, StepRule

STEPS_BETWEEN_TOURS = 50_000


class OneOrTwoNodes(OneShotTourEngine):
    """One or two nodes are too few for a cycle in a simple graph, which the other engines seek."""

    name = "inspection"
    handles = (*MOVE_RULES, StepRule, Invariant, Cardinality)

    def suits(self, circuit: Circuit) -> bool:
        return circuit.visits_all and circuit.size < 3 and circuit.has_only(*self.handles)

    def attempt(self, circuit: Circuit, search: Search[Ints]) -> Outcome[Ints]:
        for tour in every_tour(circuit):
            return Found(tour)
        return Refuted(obstacle=next(obstacles(circuit), None))


def every_tour(circuit: Circuit) -> Iterator[Ints]:
    """Of one or two nodes. Those with the same moves are given once."""
    orders = (np.array(order) for order in permutations(range(circuit.size)))
    tours = (tour for tour in orders if _is_a_tour(circuit, tour) and circuit.keeps(tour))
    return tours if circuit.directed and not circuit.closed else islice(tours, 1)


def _is_a_tour(circuit: Circuit, order: Ints) -> bool:
    moves = pairwise([*order, *order[: circuit.closed]])
    keeps_ends = circuit.start in (None, order[0]) and circuit.end in (None, order[-1])
    is_long_enough = not circuit.closed or len(order) >= circuit.shortest_cycle
    return keeps_ends and is_long_enough and all(v in circuit.graph.neighbours(u) for u, v in moves)


class Bitset(OneShotTourEngine):
    """A brief depth-first search."""

    name = "bitset"

    def suits(self, circuit: Circuit) -> bool:
        return circuit.size <= tiny.MOST_NODES and is_worth_any_tour(circuit)

    def attempt(self, circuit: Circuit, search: Search[Ints]) -> Outcome[Ints]:
        patcher = search.shared(Patcher, circuit)
        if isinstance(cycle := tiny.find_cycle(patcher.form.graph, search.options.seed), Refuted):
            return Refuted(obstacle=next(patcher.obstacles(), None))
        return Found(patcher.form.tour(cycle))

    def solutions(self, circuit: Circuit, search: Search[Ints]) -> Iterator[Found[Ints]]:
        if circuit.objective is not None:
            raise GaveUp
        form = search.shared(Patcher, circuit).form
        return (
            Found(form.tour(cycle))
            for cycle in tiny.list_cycles(form.graph, search.options.seed, STEPS_BETWEEN_TOURS)
        )


class ShortestPath(OneShotTourEngine):
    """For a path of which nothing is asked but its two ends."""

    name = "bfs"
    handles = (Forbidden,)

    def suits(self, circuit: Circuit) -> bool:
        is_free = not circuit.visits_all and circuit.objective is None and circuit.has_only(*self.handles)
        return is_free and not circuit.closed and None not in circuit.ends

    def attempt(self, circuit: Circuit, search: Search[Ints]) -> Outcome[Ints]:
        start, end = circuit.must_visit
        tree = circuit.graph.search(start)
        return Found(np.array(tree.path_to(end))) if tree.reached()[end] else Refuted()
