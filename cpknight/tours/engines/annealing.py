"""A tour whose nodes come at the steps that the rules ask for, by random exchanges from any tour."""

from __future__ import annotations

import random
from contextlib import suppress
from itertools import count, pairwise

import numpy as np

from cpknight.core.outcomes import Found, GaveUp, Outcome, Refuted
from cpknight.core.race import Steps, within
from cpknight.graphs.adjacency import Adjacency, Ints
from cpknight.hamilton.annealing import annealing_steps
from cpknight.hamilton.exchanges import StepRules
from cpknight.solving.search import Search
from cpknight.tours.circuit import Circuit
from cpknight.tours.engines.base import TourEngine, is_hamiltonian
from cpknight.tours.engines.quick import WORK_PER_ATTEMPT, WORK_PER_NODE, quick_tour
from cpknight.tours.rules import MOVE_RULES, Arc, AtStep, BoundedSum, Invariant, StepRule

SHORT_GAP = 8
ROUTES_TO_TRY = 50
# The work that an attempt may take before the next starts from a fresh tour, and how that grows.
FIRST_PATIENCE, PATIENCE_GROWTH = 0.6, 1.2


class Annealing(TourEngine):
    name = "annealing"
    handles = (*MOVE_RULES, StepRule)

    def suits(self, circuit: Circuit) -> bool:
        """An exchange reverses a stretch of the tour, and would spoil a symmetry."""
        return (
            is_hamiltonian(circuit)
            and circuit.has(StepRule)
            and not circuit.directed
            and not circuit.has(Invariant)
        )

    def run(self, circuit: Circuit, search: Search[Ints]) -> Steps[Outcome[Ints]]:
        depot, options, rng = circuit.depot(), search.options, random.Random(search.options.seed)
        table = as_a_table([rule.sum for rule in circuit.step_rules], shift=depot.length)
        graph = circuit.graph if circuit.closed else circuit.graph.with_edges(circuit.size + 1, depot.edges())
        for attempt in count():
            seed, bridges = options.seed + attempt, _bridges(circuit, rng)
            pinned = circuit.requiring(bridges)
            yield WORK_PER_ATTEMPT + WORK_PER_NODE * circuit.size
            try:
                first = quick_tour(pinned, options, seed)
            except GaveUp:
                if not bridges:
                    raise
                continue
            if isinstance(first, Refuted):
                if not bridges:
                    return first
                continue
            # The exchanges leave the cycle's first node in place: the depot, or else the tour's start.
            cycle = np.roll(depot.closed(first.answer), depot.length)
            fixed = Adjacency.from_edges(len(graph), pinned.fixed_moves(to_depot=True))
            with suppress(GaveUp):
                steps = annealing_steps(graph, fixed, cycle, table, seed)
                return Found(
                    depot.opened((yield from within(FIRST_PATIENCE * PATIENCE_GROWTH**attempt, steps)))
                )
        raise GaveUp


def _bridges(circuit: Circuit, rng: random.Random) -> list[Arc]:
    """Between two close clues there are so few routes that annealing seldom meets one. So one is required."""
    clues, (start, end) = {rule.step: rule.node for rule in circuit.rules_of(AtStep)}, circuit.ends
    clues |= {step: node for step, node in ((0, start), (circuit.size - 1, end)) if node is not None}
    taken, moves = set(clues.values()), list[Arc]()
    for earlier, later in pairwise(sorted(clues)):
        if later - earlier <= SHORT_GAP:
            route = _route(circuit.graph, clues[earlier], clues[later], later - earlier, taken, rng)
            taken.update(route)
            moves += pairwise(route)
    return moves


def _route(
    graph: Adjacency, origin: int, target: int, moves: int, taken: set[int], rng: random.Random
) -> list[int]:
    """A random path of just so many moves through nodes that are not taken, if one is soon found."""
    distances = graph.search(target).depths()
    for _ in range(ROUTES_TO_TRY):
        route = [origin]
        for left in reversed(range(1, moves)):
            free = [node for node in graph.neighbours(route[-1]) if node not in taken and node not in route]
            route += (
                rng.sample(near, 1) if (near := [node for node in free if distances[node] <= left]) else []
            )
        if len(route) == moves and target in graph.neighbours(route[-1]):
            return [*route, target]
    return []


def as_a_table(rules: list[BoundedSum], shift: int) -> StepRules:
    """`shift` is how many steps the cycle has before the tour's first."""
    nodes = sorted({node for factors, _, _ in rules for node in factors})
    factors = np.array([[row.get(node, 0) for node in nodes] for row, _, _ in rules], dtype=float).reshape(
        len(rules), len(nodes)
    )
    low, high = np.array([bounds for _, *bounds in rules], dtype=float).reshape(
        -1, 2
    ).T + shift * factors.sum(axis=1)
    return StepRules(np.array(nodes, dtype=int), factors, low, high)
