"""Subtour cuts for a cycle with rules, in a graph that may be directed and whose nodes may be optional.

The SAT solver finds disjoint cycles that keep the rules. They are merged as far as the rules allow. Each
that remains gets a subtour cut, and the solver is asked again.
"""

from __future__ import annotations

import random
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import chain, count

import numpy as np

from cpknight.core.clock import paced
from cpknight.core.garbage import collector_paused
from cpknight.core.outcomes import GaveUp, Refuted
from cpknight.core.race import Steps, within
from cpknight.graphs.adjacency import Adjacency, Ints
from cpknight.hamilton.ruled_exchange import CycleCover
from cpknight.hamilton.ruled_window import Window
from cpknight.hamilton.rules import RuledGraph
from cpknight.hamilton.sat import Clause, Literal, SatSolver
from cpknight.hamilton.subtour_cuts import cut_until_one_cycle, exits

# Trying false first, the solver builds a cover in one greedy sweep. Each restart would undo the whole sweep.
SWEEP = {"phase": 0, "restartint": 50}
FIRST_PATIENCE = 1  # In rounds that gain nothing.
WORK_PER_LINK, WORK_PER_RULE = 1e-5, 5e-6  # To state the formula.

# On a large graph, whether a sweep soon ends depends on the rules and on luck. So several kinds take turns.
# The second is CaDiCaL's stable mode, which returns to its longest sweep so far.
LARGE_GRAPH = 1_000
SWEEPS = (SWEEP, {"phase": 0, "stabilizeonly": 1, "rephase": 0}, {**SWEEP, "phase": 1})
CONFLICTS_PER_NODE, CONFLICTS_GROWTH = (0.25, 1.5, 0.25), 1.3
FIRST_WINDOW, WINDOW_GROWTH, WORK_PER_WINDOW_NODE, MOST_FAILURES = 200, 1.15, 6e-4, 15


def ruled_cut_steps(graph: RuledGraph, seed: int) -> Steps[CycleCover | Refuted]:
    """A cover that is one cycle.

    Each cover is much like the last. Where all such share a flaw, as symmetric ones do when they wind round
    the centre an even number of times, only a fresh start helps. Each is more patient, and keeps the cuts.
    """
    cuts, rng = _Cuts(graph), random.Random(seed)
    is_large = graph.size >= LARGE_GRAPH and not graph.visits
    for attempt in count():
        kind = attempt % len(SWEEPS) * is_large
        with (
            suppress(GaveUp),
            SatSolver(graph.variables, seed + attempt, with_proof=False, **SWEEPS[kind]) as solver,
        ):
            is_first = attempt == kind and not seed
            with collector_paused():
                _add_degrees(graph, solver, None if is_first else rng.randrange(graph.size))
                solver.add(chain.from_iterable(rule.clauses(solver) for rule in graph.rules))
                solver.add(cuts.clauses)
            yield WORK_PER_LINK * len(graph.links) + WORK_PER_RULE * len(graph.rules)
            if is_large:
                solver.most_conflicts = CONFLICTS_PER_NODE[kind] * graph.size * CONFLICTS_GROWTH**attempt
            patience = _Patience(FIRST_PATIENCE * 1.5**attempt, fewest=graph.size)
            return (
                yield from cut_until_one_cycle(
                    solver,
                    lambda values: CycleCover(graph, values[: graph.variables]),
                    cuts.against,
                    patience.is_spent,
                    partial(_merge_in_windows, graph, rng) if is_large else None,
                )
            )
    raise GaveUp


def _merge_in_windows(graph: RuledGraph, rng: random.Random, cover: CycleCover) -> Steps[None]:
    """The same search, in a window where two cycles meet, makes one cycle of all that pass through it."""
    size, failures = float(FIRST_WINDOW), 0
    while cover.labels.max() > 0 and not cover.is_held_by_ties and failures < MOST_FAILURES:
        try:
            window = Window(graph, cover, min(int(size), LARGE_GRAPH // 2), rng)
            merged = yield from within(
                WORK_PER_WINDOW_NODE * size, ruled_cut_steps(window.graph, rng.randrange(2**20))
            )
        except GaveUp:
            merged = Refuted()
        if isinstance(merged, Refuted):
            size, failures = size * WINDOW_GROWTH, failures + 1
        else:
            cover.change(window.changes(merged))
            size, failures = max(size / WINDOW_GROWTH, FIRST_WINDOW), 0


@dataclass
class _Patience:
    rounds: float  # That may yet gain nothing.
    fewest: int  # Cycles in any cover so far.

    def is_spent(self, cover: CycleCover) -> bool:
        cycles = int(cover.labels.max()) + 1
        self.rounds -= cycles == self.fewest and cover.is_held_by_ties
        self.fewest = min(self.fewest, cycles)
        return self.rounds <= 0


def _add_degrees(graph: RuledGraph, solver: SatSolver, root: int | None) -> None:
    """The solver sweeps the nodes in the reverse of this order: by number, or else outwards from a root."""
    solver.add([range(1, len(graph.links) + 1)] if len(graph.visits) == graph.size else [])
    sides = [[list(links.values()) for links in graph.link_to]]
    if graph.directed:
        sides.append([[] for _ in range(graph.size)])
        for variable, head in enumerate(graph.links[:, 1].tolist(), 1):
            sides[1][head].append(variable)
    near = [] if root is None else Adjacency.from_lists(graph.link_to).search(root).order.tolist()
    degree = 1 if graph.directed else 2
    for node in paced(dict.fromkeys([*near, *range(graph.size)])):
        for side in sides:
            solver.add_sum(
                side[node] + [-graph.visits[node]] * degree if node in graph.visits else side[node], degree
            )


class _Cuts:
    """A cycle that visits nodes both inside and outside a set must leave that set."""

    def __init__(self, graph: RuledGraph) -> None:
        self._graph = graph
        self.clauses: list[Clause] = []
        self._demands = self._demands_for_a_visit() if graph.visits else []

    def _demands_for_a_visit(self) -> list[set[int]]:
        """Sets of nodes of which the cycle must visit one: those of each rule that an empty cover breaks."""
        graph = self._graph
        nodes_of = dict(enumerate(graph.links.tolist(), 1))
        nodes_of |= {variable: [node] for node, variable in graph.visits.items()}
        nothing = [False] * (graph.variables + 1) + [True] * graph.variables
        demands = [{node} for node in range(graph.size) if node not in graph.visits]
        for rule in paced(graph.rules):
            variables = [abs(literal) for literal in (*rule.literals, *rule.conditions)]
            if all(variable in nodes_of for variable in variables) and not rule.holds(nothing):
                demands.append({node for variable in variables for node in nodes_of[variable]})
        return demands

    def against(self, cover: CycleCover, labels: Ints) -> list[Clause]:
        """`labels` gives each node's cycle, or -1 if it is left out."""
        clauses = list(self._clauses(labels))
        self.clauses += clauses
        return clauses

    def _clauses(self, labels: Ints) -> Iterator[Clause]:
        graph, cycles = self._graph, int(labels.max()) + 1
        leaving = exits(graph.links, np.arange(1, len(graph.links) + 1), labels, directed=graph.directed)
        if not graph.visits:
            yield from leaving
            return
        members = [np.flatnonzero(labels == cycle).tolist() for cycle in range(cycles)]
        for cycle, nodes in enumerate(members):
            inside = set(nodes)
            if any(inside.isdisjoint(demand) for demand in self._demands):
                outside: list[Literal] = []
            else:
                outside = [-graph.visits[members[cycle - 1][0]]]
            if any(node not in graph.visits for node in nodes):
                yield [*leaving[cycle], *outside]
            else:
                yield from (
                    [*leaving[cycle], *outside, -graph.visits[node]] for node in nodes[:: 1 + len(nodes) // 8]
                )
