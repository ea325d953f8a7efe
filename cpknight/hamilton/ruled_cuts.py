"""Subtour cuts for a cycle with rules, in a graph that may be directed and whose nodes may be optional.

The SAT solver finds disjoint cycles that keep the rules. They are merged as far as the rules allow. Each
that remains gets a subtour cut, and the solver is asked again.
"""

from __future__ import annotations

import random
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, count

import numpy as np

from cpknight.core.clock import paced
from cpknight.core.race import Steps
from cpknight.graphs.adjacency import Adjacency, Ints
from cpknight.hamilton.ruled_exchange import CycleCover
from cpknight.hamilton.rules import Rule
from cpknight.hamilton.sat import Clause, Literal, SatSolver

# Trying false first, the solver builds a cover in one greedy sweep. Each restart would undo the whole sweep.
SWEEP = {"phase": 0, "restartint": 50}
FIRST_PATIENCE = 1  # In rounds that gain nothing.
WORK_PER_LINK, WORK_PER_RULE = 1e-5, 5e-6  # To state the formula.
WORK_PER_ROUND_AND_LINK = 1e-6


@dataclass
class RuledGraph:
    """Link number i, an edge or an arc, has the variable i + 1. Other variables come from `new_variable`."""

    size: int
    links: Ints  # A row of two nodes for each.
    directed: bool
    visits: dict[int, Literal] = field(default_factory=dict)  # For the nodes that may be left out.
    rules: list[Rule] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.variables = len(self.links)

    def new_variable(self) -> Literal:
        self.variables += 1
        return self.variables

    @cached_property
    def link_to(self) -> list[dict[int, Literal]]:
        """For each node, the variable of its link to each neighbour."""
        links: list[dict[int, Literal]] = [{} for _ in range(self.size)]
        for variable, (u, v) in paced(enumerate(self.links.tolist(), 1)):
            links[u][v] = variable
            if not self.directed:
                links[v][u] = variable
        return links

    @cached_property
    def rules_of(self) -> list[list[Rule]]:
        """By variable."""
        rules: list[list[Rule]] = [[] for _ in range(self.variables + 1)]
        for rule in paced(self.rules):
            for variable in {abs(literal) for literal in (*rule.literals, *rule.conditions)}:
                rules[variable].append(rule)
        return rules


def ruled_cut_steps(graph: RuledGraph, seed: int) -> Steps[CycleCover | None]:
    """A cover that is one cycle, or None if there is none.

    Each cover is much like the last. Where all such share a flaw, as symmetric ones do when they wind round
    the centre an even number of times, only a fresh start helps. Each is more patient, and keeps the cuts.
    """
    cuts, chance = _Cuts(graph), random.Random(seed)
    for attempt in count():
        with SatSolver(graph.variables, seed + attempt, with_proof=False, **SWEEP) as solver:
            _add_degrees(graph, solver, chance.randrange(graph.size) if attempt or seed else None)
            solver.add(
                chain((clause for rule in graph.rules for clause in rule.clauses(solver)), cuts.clauses)
            )
            yield WORK_PER_LINK * len(graph.links) + WORK_PER_RULE * len(graph.rules)
            fewest, patience = graph.size, FIRST_PATIENCE * 1.5**attempt
            while patience > 0:
                if (values := (yield from solver.steps())) is None:
                    return None
                cover = CycleCover(graph, values[: graph.variables])
                unmerged = cover.labels
                yield WORK_PER_ROUND_AND_LINK * len(graph.links) + cover.merge()
                if (cycles := int(cover.labels.max()) + 1) == 1:
                    return cover
                solver.add(
                    cuts.against(unmerged) + (cuts.against(cover.labels) if cycles <= unmerged.max() else [])
                )
                patience -= cycles == fewest and cover.is_held_by_ties
                fewest = min(fewest, cycles)
    return None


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

    def against(self, labels: Ints) -> list[Clause]:
        """`labels` gives each node's cycle, or -1 if it is left out."""
        clauses = list(self._clauses(labels))
        self.clauses += clauses
        return clauses

    def _clauses(self, labels: Ints) -> Iterator[Clause]:
        graph, cycles = self._graph, int(labels.max()) + 1
        exits: list[list[Literal]] = [[] for _ in range(cycles + 1)]
        sides = labels[graph.links]
        crossing = np.flatnonzero(sides[:, 0] != sides[:, 1])
        for link, (tail, head) in zip((crossing + 1).tolist(), sides[crossing].tolist(), strict=True):
            exits[tail].append(link)
            if not graph.directed:
                exits[head].append(link)
        if not graph.visits:
            yield from exits[:cycles]
            return
        members = [np.flatnonzero(labels == cycle).tolist() for cycle in range(cycles)]
        for cycle, nodes in enumerate(members):
            inside = set(nodes)
            if any(inside.isdisjoint(demand) for demand in self._demands):
                outside: list[Literal] = []
            else:
                outside = [-graph.visits[members[cycle - 1][0]]]
            if any(node not in graph.visits for node in nodes):
                yield [*exits[cycle], *outside]
            else:
                yield from (
                    [*exits[cycle], *outside, -graph.visits[node]] for node in nodes[:: 1 + len(nodes) // 8]
                )
