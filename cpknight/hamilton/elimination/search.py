"""Bucket elimination: merge the parts around each node in turn, until one is left."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import numpy as np

from cpknight.core.clock import check_time, paced
from cpknight.core.outcomes import Refuted
from cpknight.core.race import Steps
from cpknight.graphs.adjacency import Adjacency, Ints
from cpknight.hamilton.elimination.joiner import Joiner
from cpknight.hamilton.elimination.ordering import MinFill, Plan, Planner, roles
from cpknight.hamilton.elimination.parts import Impossible, Part, Parts, mates_from
from cpknight.hamilton.elimination.tables import MAX_WIDTH, TooWide
from cpknight.hamilton.patching.cycles import Edge, walk_cycle

# Limits on the pairs of rows in one join.
SMALL_JOIN = 20_000
LARGEST_JOIN = 100_000_000
WORK_PER_PAIR = 3e-7


def by_elimination(graph: Adjacency, stats: dict[str, Any]) -> Ints | Refuted:
    """A Hamiltonian cycle. Raises `TooWide` if the tables would not fit."""
    try:
        elimination = Elimination(graph)
        plan = elimination.plan()
        if plan is None:
            elimination.shrink()  # Tables rule out edges, which may leave the graph narrower than it looked.
            plan = elimination.plan()
        cycle = elimination.finish(plan_or_refuse(plan))
    except Impossible:
        return Refuted()
    stats["largest_table"] = elimination.parts.joiner.largest
    return cycle


def count_cycles(graph: Adjacency, ways: Mapping[Edge, int] | None = None) -> int:
    """The number of Hamiltonian cycles, whatever their direction. Raises `TooWide` like `by_elimination`.

    With `ways`, each cycle counts as the product of its edges' ways, which may be negative.
    """
    try:
        elimination = Elimination(graph, Joiner(counting=True), ways)
        total = elimination.follow(plan_or_refuse(elimination.plan())).table.ways
    except Impossible:
        return 0
    assert total is not None
    return int(total[0])


def plan_or_refuse(plan: Plan | None) -> Plan:
    if plan is None:
        raise TooWide(f"no way was found through the graph with at most {MAX_WIDTH} nodes on a boundary")
    return plan


class Elimination:
    """A graph on its way to being one part. Any step may raise `Impossible`."""

    def __init__(
        self, graph: Adjacency, joiner: Joiner | None = None, ways: Mapping[Edge, int] | None = None
    ) -> None:
        self.parts = Parts(graph, joiner or Joiner(), ways)
        self._roles = roles(graph)

    def shrink(self) -> None:
        """Eliminate every node that takes only small joins."""
        queue = MinFill(self.parts.neighbours, self._roles)
        queue.update(paced(self.parts.nodes()))
        for node in paced(queue):
            # Single edges with much fill-in would merge into a table of all their pairs, and prune nothing.
            around = self.parts.at[node]
            if all(part.halves is None for part in around) and queue.fill(node) > 2 * len(around):
                continue
            with suppress(TooWide):
                queue.update(paced(self._eliminate(node, SMALL_JOIN)))

    def merge_within(self, region: set[int]) -> None:
        """Make one part of those that lie within these nodes, as far as small joins allow."""
        inner = {node for node in region if self.parts.neighbours[node].keys() <= region}
        queue = MinFill(self.parts.neighbours, self._roles)
        queue.update(inner)
        with suppress(TooWide):
            for node in queue:
                queue.update(self._eliminate(node, SMALL_JOIN) & inner)
            around = {part: None for node in sorted(region) for part in self.parts.at[node]}
            if within := [part for part in around if region.issuperset(part.frontier)]:
                self.parts.replace(within, self.parts.merged(within, SMALL_JOIN))

    def plan(self) -> Plan | None:
        return Planner([part.frontier for part in self.parts], self._roles).best()

    def follow(self, plan: Plan, max_pairs: int = LARGEST_JOIN) -> Part:
        """The part that holds the whole graph. Its table has one row."""
        for node in plan.order:
            self._eliminate(node, max_pairs)
        assert self.parts.whole is not None
        return self.parts.whole

    def finish(self, plan: Plan, max_pairs: int = LARGEST_JOIN) -> Ints:
        edges = np.array(list(paced(self.follow(plan, max_pairs).edges(0))))
        return walk_cycle(mates_from(edges))

    def steps(self, plan: Plan) -> Steps[Ints]:
        """`finish`, for a race. It reports a large join's work beforehand, so that rivals get their turn."""
        joiner, max_pairs = self.parts.joiner, SMALL_JOIN
        for node in plan.order:
            before = joiner.work
            while self.parts.at[node]:
                try:
                    self._eliminate(node, max_pairs)
                except TooWide:
                    if max_pairs >= LARGEST_JOIN:
                        raise
                    max_pairs *= 4
                    yield max_pairs * WORK_PER_PAIR
            yield (joiner.work - before) * WORK_PER_PAIR
        return self.finish(plan)

    def _eliminate(self, node: int, max_pairs: int) -> set[int]:
        check_time()
        around = list(self.parts.at[node])
        return self.parts.replace(around, self.parts.merged(around, max_pairs)) if around else set()
