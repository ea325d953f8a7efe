"""Merge disjoint cycles by those 2-exchanges that keep every rule."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

import numpy as np

from cpknight.core.clock import check_time
from cpknight.graphs.adjacency import Adjacency, Bools, Ints, grouped
from cpknight.hamilton.patching.cycles import DisjointSets
from cpknight.hamilton.rules import Count, RuledGraph

FLIPS_PER_REPAIR = 60
SURVEYS_PER_CYCLE = 8  # Of all the cycles, to see what an exchange did that the rules repeated elsewhere.
TRIES_PER_CYCLE = 2_000  # A long cycle that refuses so many exchanges is left to the solver.
MOST_NEIGHBOURS = 100  # A depot is next to every node, and is reached from their side.
WORK_PER_LINK, WORK_PER_RULE = 1e-6, 3e-6


class CycleCover:
    """Disjoint cycles, with the value of every variable. `labels` has each node's cycle, or -1."""

    def __init__(self, graph: RuledGraph, values: Bools) -> None:
        self._graph = graph
        self.truth: list[bool] = [False, *values.tolist(), *(~values[::-1]).tolist()]  # By literal.
        self._links = graph.links.tolist()
        self.taken: Bools = values[: len(self._links)].copy()
        self._mates: list[list[int]] = [[] for _ in range(graph.size)]
        # In a directed graph, a node's mate is the one after it.
        self._before: list[list[int]] = [[] for _ in range(graph.size)] if graph.directed else self._mates
        for link in np.flatnonzero(self.taken).tolist():
            self._note(link)
        self._fixed = set(graph.visits.values())
        self._tests = self._budget = self._count = self._surveys = 0
        self.is_held_by_ties = False  # Whether rules tie links to others far away.
        self._may_move_links = self._are_labels_true = True
        self.labels = self._labelled()

    def cycle(self) -> list[int]:
        """The nodes in order, once there is just one cycle."""
        nodes = [int(self.labels.argmax())]
        nodes.append(self._mates[nodes[0]][0])
        while nodes[-1] != nodes[0]:
            mates = self._mates[nodes[-1]]
            nodes.append(mates[-1] if mates[0] == nodes[-2] else mates[0])
        return nodes[:-1]

    def merge(self) -> float:
        """Make as few cycles as exchanges can. Returns the work done."""
        while self.labels.max() > 0:
            before = self.labels.max()
            self._merge_each_once()
            self.labels = self._labelled()
            if self.labels.max() == before:
                break
        return WORK_PER_LINK * len(self._links) + WORK_PER_RULE * self._tests

    def change(self, variables: list[int]) -> None:
        """Flip these, which must leave a cover that keeps the rules."""
        for variable in variables:
            self._flip(variable)
        self._apply([variable - 1 for variable in variables if variable <= len(self._links)])
        self.labels = self._labelled()

    def _labelled(self) -> Ints:
        tails, heads = self._graph.links[self.taken].T
        parts = Adjacency.from_arcs(self._graph.size, tails, heads).components()[1]
        parts[np.bincount(parts)[parts] == 1] = -1
        return np.asarray(np.unique(parts, return_inverse=True)[1] - (parts.min() < 0))

    def _merge_each_once(self) -> None:
        labels, merged = self.labels.tolist(), DisjointSets()
        cycles = grouped(self.labels + 1)[1:]
        self._count, self._are_labels_true = len(cycles), True
        for nodes in sorted(cycles, key=len)[:-1]:
            check_time()
            self._surveys = SURVEYS_PER_CYCLE
            for _, (a, c, links) in zip(
                range(TRIES_PER_CYCLE), self._exchanges(nodes.tolist(), labels, merged), strict=False
            ):
                if self._count > 1 and self._try(links):
                    merged.join(labels[a], labels[c])
                    break
            else:
                self._drop(nodes.tolist())

    def _exchanges(
        self, nodes: list[int], labels: list[int], merged: DisjointSets
    ) -> Iterator[tuple[int, int, list[int]]]:
        """Links a-b and c-d of two cycles, and the links a-c and d-b that could replace them."""
        link_to, own = self._graph.link_to, merged.find(labels[nodes[0]])
        for a in nodes:
            for c, across in link_to[a].items() if len(link_to[a]) <= MOST_NEIGHBOURS else ():
                if labels[c] < 0 or merged.find(labels[c]) == own:
                    continue
                for b in self._mates[a]:
                    for d in self._before[c]:
                        if b in link_to[d] and len({a, b, c, d}) == 4:
                            yield a, c, [link_to[a][b], link_to[d][c], across, link_to[d][b]]

    def _try(self, variables: list[int]) -> bool:
        """Flip these links, and whatever the rules then demand, if that leaves fewer cycles."""
        flipped = self._repaired(variables)
        if flipped is None:
            return False
        links = [variable - 1 for variable in flipped if variable <= len(self._links)]
        if len(links) == len(variables) and self._are_labels_true:
            self._apply(links)
            self._count -= 1
            return True
        # The rules have moved links elsewhere too, as a symmetry does, so the outcome must be looked at.
        self.is_held_by_ties = True
        if self._surveys and self._keeps_degrees(links):
            self._surveys -= 1
            self._tests += self._graph.size // 20
            self._apply(links)
            if (count := int(self._labelled().max()) + 1) < self._count:
                self._count, self._are_labels_true = count, False
                return True
            self._apply(links)
        for variable in flipped:
            self._flip(variable)
        return False

    def _drop(self, nodes: list[int]) -> None:
        """Leave out a whole cycle, if nothing needs it."""
        visits, link_to = self._graph.visits, self._graph.link_to
        if (
            self._count > 1
            and self._are_labels_true
            and all(node in visits and self._mates[node] for node in nodes)
        ):
            links = {link_to[node][mate] for node in nodes for mate in self._mates[node]}
            is_whole = set(nodes) == {mate for node in nodes for mate in self._mates[node]}
            if is_whole and self._repaired([*links, *(visits[node] for node in nodes)], may_move_links=False):
                self._apply([link - 1 for link in links])
                self._count -= 1

    def _repaired(self, variables: list[int], *, may_move_links: bool = True) -> dict[int, None] | None:
        """Flip the variables, and others until the rules hold. Returns all those flipped, or undoes it."""
        flipped = dict.fromkeys(variables)
        for variable in variables:
            self._flip(variable)
        self._budget, self._may_move_links = FLIPS_PER_REPAIR, may_move_links
        if self._repair([rule for variable in variables for rule in self._graph.rules_of[variable]], flipped):
            return flipped
        for variable in variables:
            self._flip(variable)
        return None

    def _repair(self, suspects: list[Count], flipped: dict[int, None]) -> bool:
        while suspects and suspects[-1].holds(self.truth):
            self._tests += 1 + len(suspects.pop().literals) // 16
        if not suspects:
            return True
        for variable in self._remedies(suspects[-1], flipped):
            if not self._budget:
                break
            self._budget -= 1
            self._flip(variable)
            flipped[variable] = None
            if self._repair(suspects + self._graph.rules_of[variable], flipped):
                return True
            del flipped[variable]
            self._flip(variable)
        return False

    def _remedies(self, rule: Count, flipped: dict[int, None]) -> list[int]:
        """The variables whose flip may repair a broken rule: helpers, or a link that is tied to another."""
        count = rule.count(self.truth)
        can_fall, can_rise = (
            any(high < count for _, high in rule.intervals),
            any(low > count for low, _ in rule.intervals),
        )
        useful = [literal for literal in rule.literals if (can_fall if self.truth[literal] else can_rise)]
        is_a_tie = self._may_move_links and len(rule.literals) == 2 and list(rule.intervals) == [(1, 1)]
        return [
            variable
            for variable in dict.fromkeys(map(abs, [*rule.conditions, *useful]))
            if variable not in flipped
            and variable not in self._fixed
            and (is_a_tie or variable > len(self._links))
        ]

    def _keeps_degrees(self, links: list[int]) -> bool:
        change: Counter[tuple[int, int]] = Counter()
        for link in links:
            for side, node in enumerate(self._links[link]):
                change[node, side * self._graph.directed] += -1 if self.taken[link] else 1
        return not any(change.values())

    def _flip(self, variable: int) -> None:
        self.truth[variable], self.truth[-variable] = self.truth[-variable], self.truth[variable]

    def _apply(self, links: list[int]) -> None:
        for link in links:
            self.taken[link] = not self.taken[link]
            self._note(link)

    def _note(self, link: int) -> None:
        u, v = self._links[link]
        for mates, other in ((self._mates[u], v), (self._before[v], u)):
            (mates.append if self.taken[link] else mates.remove)(other)
