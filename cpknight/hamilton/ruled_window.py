"""A small part of a large ruled graph, round which the rest of a cover stays as it is."""

from __future__ import annotations

from collections import deque
from collections.abc import Sequence
from random import Random

import numpy as np

from cpknight.core.outcomes import GaveUp
from cpknight.graphs.adjacency import Adjacency, Ints
from cpknight.hamilton.ruled_exchange import MOST_NEIGHBOURS, CycleCover
from cpknight.hamilton.rules import Count, RuledGraph
from cpknight.hamilton.sat import Literal


class Window:
    """About `size` nodes, where two cycles meet. Every node must be visited.

    In its `graph`, each stretch of the cover that leaves the window and comes back is one node.
    """

    def __init__(self, whole: RuledGraph, cover: CycleCover, size: int, rng: Random) -> None:
        self._cover, is_inside = cover, np.zeros(whole.size, dtype=bool)
        is_inside[_nodes_near(whole, _meeting_place(whole, cover.labels, rng), size)] = True
        # A node that is the only one of its cycle in the window could not be joined to the others.
        is_inside &= np.bincount(cover.labels[is_inside], minlength=whole.size)[cover.labels] > 1
        is_free, numbers = is_inside[whole.links].all(axis=1), np.cumsum(is_inside) - 1
        fixed, size = whole.links[cover.taken & ~is_free], int(is_inside.sum())
        outside = fixed[~is_inside[fixed].any(axis=1)]
        stretch_of = Adjacency.from_arcs(whole.size, *outside.T).components()[1]
        doors = fixed[is_inside[fixed].any(axis=1)]
        stretches, ranks = np.unique(stretch_of[doors[~is_inside[doors]]], return_inverse=True)
        numbers[doors[~is_inside[doors]]] = size + ranks
        doors = numbers[doors]
        if len(np.unique(cover.labels[is_inside])) < 2:
            raise GaveUp
        links = np.concatenate([numbers[whole.links[is_free]], doors])
        self.graph = RuledGraph(size + len(stretches), links, whole.directed)
        # For each of the whole graph's variables that may change, its variable here.
        self._own = {link + 1: number for number, link in enumerate(np.flatnonzero(is_free).tolist(), 1)}
        for rule in {id(rule): rule for link in self._own for rule in whole.rules_of[link]}.values():
            for variable in map(abs, (*rule.literals, *rule.conditions)):
                if variable > len(whole.links) and variable not in self._own:
                    self._own[variable] = self.graph.new_variable()
        for rule in {id(rule): rule for variable in self._own for rule in whole.rules_of[variable]}.values():
            if all(abs(literal) in self._own or cover.truth[literal] for literal in rule.conditions):
                fixed_count = sum(
                    [cover.truth[literal] for literal in rule.literals if abs(literal) not in self._own]
                )
                intervals = [
                    (max(low - fixed_count, 0), high - fixed_count)
                    for low, high in rule.intervals
                    if high >= fixed_count
                ]
                self.graph.rules.append(
                    Count(self._free(rule.literals), intervals, self._free(rule.conditions))
                )

    def changes(self, solved: CycleCover) -> list[int]:
        """The variables of the whole graph that a cover of this one flips."""
        return [
            variable
            for variable, own in self._own.items()
            if solved.truth[own] != self._cover.truth[variable]
        ]

    def _free(self, literals: Sequence[Literal]) -> list[Literal]:
        own = self._own
        return [
            own[literal] if literal > 0 else -own[-literal] for literal in literals if abs(literal) in own
        ]


def _meeting_place(graph: RuledGraph, labels: Ints, rng: Random) -> list[int]:
    ends = labels[graph.links]
    is_ordinary = (np.bincount(graph.links.ravel())[graph.links] <= MOST_NEIGHBOURS).all(axis=1)
    if not len(between := np.flatnonzero((ends[:, 0] != ends[:, 1]) & is_ordinary)):
        raise GaveUp
    return list(graph.links[between[rng.randrange(len(between))]].tolist())


def _nodes_near(graph: RuledGraph, centres: list[int], size: int) -> list[int]:
    nodes, queue = dict.fromkeys(centres), deque(centres)
    while queue and len(nodes) < size:
        fresh = [
            node
            for node in graph.link_to[queue.popleft()]
            if node not in nodes and len(graph.link_to[node]) <= MOST_NEIGHBOURS
        ]
        nodes.update(dict.fromkeys(fresh))
        queue += fresh
    return list(nodes)
