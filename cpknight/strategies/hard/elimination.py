"""Decide and count by eliminating nodes: merge the parts around each node in turn, until one is left."""

from __future__ import annotations

from typing import Any

import networkx as nx

from cpknight.boards.adjacency import Adjacency
from cpknight.problems.options import Options
from cpknight.strategies.hard.joiner import Joiner
from cpknight.strategies.hard.ordering import MinFill, Plan, Planner, roles
from cpknight.strategies.hard.parts import Impossible, Parts
from cpknight.strategies.hard.tables import MAX_WIDTH, TooWide

CHEAP_PAIRS = 300
MAX_PAIRS = 100_000_000


def by_elimination(graph: Adjacency, options: Options, stats: dict[str, Any]) -> list[int] | None:
    """A Hamiltonian cycle, or None if there is none. Raises `TooWide` if the tables would not fit."""
    try:
        elimination = Elimination(graph, options)
        elimination.shrink(CHEAP_PAIRS, stop_early=True)
        elimination.follow(elimination.plan())
    except Impossible:
        return None
    return elimination.cycle()


def count_cycles(graph: Adjacency, options: Options) -> int:
    """The number of Hamiltonian cycles, whatever their direction. Raises `TooWide` like `by_elimination`."""
    try:
        elimination = Elimination(graph, options, counting=True)
        elimination.follow(elimination.plan())
    except Impossible:
        return 0
    return elimination.count()


class Elimination:
    """A graph on its way to being one part. Any step may raise `Impossible`."""

    def __init__(self, graph: Adjacency, options: Options, *, counting: bool = False) -> None:
        self._options = options
        self.parts = Parts(graph, Joiner(options, counting=counting))
        self._roles = roles(graph)

    def shrink(self, max_pairs: int, *, stop_early: bool = False) -> None:
        """Eliminate the nodes whose joins are small: all of them, or those before the first that is not."""
        queue = MinFill(self.parts.neighbours, self._roles)
        queue.update(self._options.paced(self.parts.nodes()))
        for node in queue:
            try:
                queue.update(self._eliminate(node, max_pairs))
            except TooWide:
                if stop_early:
                    return

    def plan(self) -> Plan:
        plan = Planner([part.boundary for part in self.parts], self._roles, self._options).best()
        if plan is None:
            raise TooWide(f"found no way through the graph with at most {MAX_WIDTH} nodes on a boundary")
        return plan

    def follow(self, plan: Plan, max_pairs: int = MAX_PAIRS) -> None:
        for node in plan.order:
            self._eliminate(node, max_pairs)

    def cycle(self) -> list[int]:
        assert self.parts.whole is not None
        return [node for node, _ in nx.find_cycle(nx.Graph(self.parts.whole.edges(0)))]

    def count(self) -> int:
        assert self.parts.whole is not None
        assert self.parts.whole.table.ways is not None
        return int(self.parts.whole.table.ways[0])

    def _eliminate(self, node: int, max_pairs: int) -> set[int]:
        self._options.check_time()
        around = list(self.parts.at[node])
        return self.parts.replace(around, self.parts.merged(around, max_pairs)) if around else set()
