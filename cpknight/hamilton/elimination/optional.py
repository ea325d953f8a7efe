"""Count the cycles that may leave nodes out, with the tables of elimination.

Such a cycle can close at any moment, and the rest of the graph is then unused. So one table sweeps the graph
edge by edge, and each cycle is counted at its last edge.
"""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np

from cpknight.core.clock import paced
from cpknight.graphs.adjacency import Adjacency, Bools, grouped
from cpknight.hamilton.elimination.joiner import Joiner
from cpknight.hamilton.elimination.ordering import Planner
from cpknight.hamilton.elimination.parts import MAX_EDGES
from cpknight.hamilton.elimination.search import LARGEST_JOIN, plan_or_refuse
from cpknight.hamilton.elimination.tables import COVERED, Overlap, Table, TooWide
from cpknight.hamilton.patching.cycles import Edge


def count_simple_cycles(graph: Adjacency, musts: Bools, ways: Mapping[Edge, int]) -> int:
    """Those through all the `musts`. Each counts as the product of its edges' `ways`."""
    if len(graph.heads) > 2 * MAX_EDGES:
        raise TooWide(f"the graph has more than {MAX_EDGES:,} edges")
    total, edges, parts = 0, graph.edges(), graph.components()[1]
    edges_of = grouped(np.append(parts[edges[:, 0]], parts.max()))
    for part in paced(np.unique(parts[graph.degrees > 0]).tolist()):
        if (parts[musts] == part).all():
            own = edges[edges_of[part][edges_of[part] < len(edges)]].tolist()
            order = plan_or_refuse(Planner(own, [0] * len(graph)).best_sweep()).order
            total += _Sweep(graph, musts, ways).count(order)
    return total


class _Sweep:
    def __init__(self, graph: Adjacency, musts: Bools, ways: Mapping[Edge, int]) -> None:
        self._graph, self._ways, self._joiner = graph, ways, Joiner(counting=True)
        self._table, self._frontier = self._joiner.nothing, list[int]()
        self._musts = set(np.flatnonzero(musts).tolist())  # Those that have not left the frontier yet.
        self._skip = Table(np.array([[0], [COVERED]], dtype=np.int8), np.ones(2, dtype=np.int64))

    def count(self, order: list[int]) -> int:
        total, done = 0, set()
        for node in paced(order):
            for other in self._graph.neighbours(node):
                if other not in done:
                    ways = self._ways.get((min(node, other), max(node, other)), 1)
                    total += ways * self._closing(node, other)
                    self._join(self._joiner.parallel_edges(ways), [node, other])
            is_must = node in self._musts
            if is_must and node not in self._frontier:
                break
            self._join(
                self._joiner.nothing if is_must else self._skip, [] if is_must else [node], leaving=node
            )
            done.add(node)
            self._musts.discard(node)
            if not self._table.size:
                break
        return total

    def _closing(self, u: int, v: int) -> int:
        """The ways to have one path, from `u` to `v` and through all the musts."""
        table, frontier = self._table, self._frontier
        if len(self._musts) > len(frontier) or not {u, v, *self._musts} <= set(frontier):
            return 0
        is_one_path = (table.rows[:, frontier.index(u)] == frontier.index(v)) & (
            (table.degrees == 1).sum(axis=1) == 2
        )
        has_the_musts = table.degrees[:, [frontier.index(node) for node in self._musts]].all(axis=1)
        assert table.ways is not None
        return sum(table.ways[is_one_path & has_the_musts].tolist())

    def _join(self, right: Table, nodes: list[int], leaving: int | None = None) -> None:
        joint = self._frontier + [node for node in nodes if node not in self._frontier]
        overlap = Overlap(
            places=tuple(map(joint.index, nodes)),
            least=tuple(2 * (node == leaving) for node in joint),
            most=(2,) * len(joint),
            forgotten=tuple(node == leaving for node in joint),
            may_close=False,
        )
        joined = self._joiner.join(self._table, right, overlap, LARGEST_JOIN)
        self._table, self._frontier = joined.table, [joint[column] for column in joined.columns]
