"""A circuit's moves, ends and required edges as one task: find a Hamiltonian cycle of an undirected graph.

The circuit's own nodes keep their numbers, and extra nodes after them hold its rules. Its tours and the
graph's cycles correspond one to one, so the form serves counting too. Chains of extra nodes are given
the length that keeps a two-coloured graph two-coloured.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from cpknight.core.clock import paced
from cpknight.graphs.adjacency import Adjacency, Ints
from cpknight.hamilton.depot import Depot
from cpknight.tours.circuit import Circuit


@dataclass(frozen=True)
class CycleForm:
    """`hubs` are the extra nodes that stand for a free end, and so are next to very many others."""

    circuit: Circuit
    graph: Adjacency
    depot: Depot
    hubs: tuple[int, ...] = ()
    split: int = 0  # In a directed graph: how many nodes were split in four.

    @classmethod
    def of(cls, circuit: Circuit) -> CycleForm:
        """The circuit needs three nodes or more."""
        fixed = circuit.fixed_moves()
        if not all(v in circuit.graph.neighbours(u) for u, v in paced(fixed.tolist())):
            return cls(circuit, Adjacency.from_edges(circuit.size, []), replace(circuit.depot(), length=0))
        return (_directed if circuit.directed else _undirected)(circuit, fixed)

    def order(self, cycle: Ints | list[int]) -> Ints:
        """The circuit's own nodes: along the arcs if it has a direction, and from one end if it is open."""
        nodes = np.asarray(cycle)
        if self.split and nodes[(int(nodes.argmin()) + 1) % len(nodes)] != self.split:
            nodes = nodes[::-1]
        nodes = self.depot.opened(nodes)
        return np.asarray(nodes[nodes < self.circuit.size])

    def tour(self, cycle: Ints | list[int]) -> Ints:
        return self.circuit.oriented(self.order(cycle))

    def cycle(self, tour: Ints) -> Ints:
        """The way back: the tour with the extra nodes put in."""
        if self.split:
            return np.asarray(self.depot.closed(tour)[:, None] + self.split * np.arange(4)).ravel()
        detours: dict[tuple[int, int], list[int]] = {}
        for extra in range(self.circuit.size, len(self.graph) - self.depot.length, 2):
            u, v = min(self.graph.neighbours(extra)), min(self.graph.neighbours(extra + 1))
            detours[u, v], detours[v, u] = [extra, extra + 1], [extra + 1, extra]
        is_backwards = self.depot.length and tour[0] not in self.graph.neighbours(self.depot.first)
        nodes = self.depot.closed(tour[::-1] if is_backwards else tour).tolist()
        moves = paced(pairwise([*nodes, nodes[0]]))
        return np.array([node for move in moves for node in (move[0], *detours.get(move, ()))])

    def without_hubs(self) -> Adjacency:
        if not self.hubs:
            return self.graph
        ordinary = np.ones(len(self.graph), dtype=bool)
        ordinary[list(self.hubs)] = False
        return self.graph.keeping(ordinary.repeat(self.graph.degrees) & ordinary[self.graph.heads])


def _undirected(circuit: Circuit, fixed: Ints) -> CycleForm:
    if circuit.closed and not len(fixed):
        return CycleForm(circuit, circuit.graph, circuit.depot())

    # A fixed edge gets two nodes along it, which a cycle can only visit by taking it.
    size, added = circuit.size, []
    for u, v in fixed.tolist():
        added.append(list(pairwise([u, size, size + 1, v])))
        size += 2
    kept = circuit.graph.without(np.concatenate([fixed, fixed[:, ::-1]]))

    depot = replace(circuit.depot(by_colour=True), first=size)
    if not np.array_equal(depot.starts, depot.ends):
        depot = replace(depot, length=3 if circuit.size % 2 else 4)  # The whole cycle is then even.
    doors = ((depot.first, depot.starts), (depot.first + depot.length - 1, depot.ends))
    hubs = tuple(sorted({hub for hub, ends in doors if len(ends) > 1}))
    return CycleForm(
        circuit, kept.with_edges(size + depot.length, np.concatenate([*added, depot.edges()])), depot, hubs
    )


def _directed(circuit: Circuit, fixed: Ints) -> CycleForm:
    """Each node becomes a chain of four, which arcs enter at one end and leave at the other."""
    moves, depot = circuit.graph, circuit.depot()
    size = circuit.size + depot.length
    tails, heads = np.concatenate([np.column_stack([moves.tails, moves.heads]), depot.arcs()]).T
    # A fixed arc rules out every other that leaves its tail.
    demands = np.bincount(fixed[:, 0], minlength=size)
    successors = np.full(size, -1)
    successors[fixed[:, 0]] = fixed[:, 1]
    kept = (demands[tails] == 0) | ((demands[tails] == 1) & (successors[tails] == heads))

    inner = np.arange(3 * size)
    edges = [np.column_stack([inner, inner + size]), np.column_stack([tails[kept] + 3 * size, heads[kept]])]
    hubs = tuple(hub for node in depot.nodes for hub in (node, node + 3 * size))
    return CycleForm(circuit, Adjacency.from_edges(4 * size, np.concatenate(edges)), depot, hubs, size)
