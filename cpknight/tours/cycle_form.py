"""Every tour problem as one question: does this undirected graph have a Hamiltonian cycle?

The problem's own nodes keep their numbers, and extra nodes after them hold its rules. Its tours and the
graph's cycles correspond one to one, so the form serves counting too. Chains of extra nodes are given
the length that keeps a two-coloured graph two-coloured.
"""

from __future__ import annotations

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from cpknight.graphs.adjacency import Adjacency, Bools, Ints
from cpknight.tours.base import TourProblem
from cpknight.tours.solution import Tour


@dataclass(frozen=True)
class CycleForm:
    """`hubs` are the extra nodes that stand for a free end, and so are next to very many others."""

    problem: TourProblem
    graph: Adjacency
    hubs: tuple[int, ...] = ()
    # On a path: an extra node outside the tour. In a directed graph: how many nodes were split in four.
    gap: int | None = None
    split: int = 0

    @classmethod
    def of(cls, problem: TourProblem) -> CycleForm:
        """The problem needs three nodes or more."""
        required = required_pairs(problem)
        if problem.forbidden and not problem.network.adjacency.has_arcs(*required.T).all():
            return cls(problem, Adjacency.from_edges(problem.size, []))
        return _directed(problem) if problem.directed else _undirected(problem)

    def tour(self, cycle: Ints | list[int]) -> Tour:
        order = np.asarray(cycle)
        if self.split and order[(int(order.argmin()) + 1) % len(order)] != self.split:
            order = order[::-1]
        if self.gap is not None:
            order = np.roll(order, -int(np.argmax(order == self.gap)))
        return self.problem.tour_through(order[order < self.problem.size])

    def without_hubs(self) -> Adjacency:
        if not self.hubs:
            return self.graph
        ordinary = np.ones(len(self.graph), dtype=bool)
        ordinary[list(self.hubs)] = False
        return self.graph.keeping(ordinary.repeat(self.graph.degrees) & ordinary[self.graph.heads])


def required_pairs(problem: TourProblem) -> Ints:
    return problem.numbered(problem.required)


def commoner_colour(colours: Bools) -> Bools:
    return np.asarray(colours == (2 * np.count_nonzero(colours) > len(colours)))


def _undirected(problem: TourProblem) -> CycleForm:
    moves, size = problem.network.adjacency, problem.size
    start, end = problem.numbered_ends
    required, added = required_pairs(problem), []
    if problem.closed and start is not None and end is not None:
        if end not in moves.neighbours(start):
            return CycleForm(problem, Adjacency.from_edges(size, []))
        closing = [] if {start, end} in map(set, required.tolist()) else [[start, end]]
        required = np.array([*required.tolist(), *closing])
    if problem.closed and not len(required):
        return CycleForm(problem, moves)

    # A required edge gets two nodes along it, which a cycle can only visit by taking it.
    for u, v in required.tolist():
        added.append(list(pairwise([u, size, size + 1, v])))
        size += 2
    kept = moves.without(np.concatenate([required, required[:, ::-1]]))
    if problem.closed:
        return CycleForm(problem, kept.with_edges(size, np.concatenate(added)))

    # A path becomes a cycle through a chain that leads from any possible end to any possible start.
    firsts, lasts = possible_ends(problem, moves.colours)
    if np.array_equal(firsts, lasts):
        chain = [size]
        links = [_spokes(size, firsts)]
    else:
        length = 3 if problem.size % 2 else 4  # The whole cycle is then even.
        chain = list(range(size, size + length))
        links = [_spokes(chain[0], firsts), np.array(list(pairwise(chain))), _spokes(chain[-1], lasts)]
    hubs = {hub for hub, ends in ((chain[0], firsts), (chain[-1], lasts)) if len(ends) > 1}
    graph = kept.with_edges(chain[-1] + 1, np.concatenate([*added, *links]))
    return CycleForm(problem, graph, tuple(sorted(hubs)), gap=chain[0])


def possible_ends(problem: TourProblem, colours: Bools | None) -> tuple[Ints, Ints]:
    """Where a path could start and end. With two colours, its length fixes theirs."""
    start, end = problem.numbered_ends
    first, last = np.ones((2, problem.size), dtype=bool)
    if colours is not None:
        if problem.size % 2:
            first = last = commoner_colour(colours)
        else:
            # One end of each colour. If neither is given, either colour may as well come first.
            first = colours == colours[start or 0] if end is None else colours != colours[end]
            last = ~first
    nodes = np.arange(problem.size)
    return (
        nodes[first & ((nodes != end) if start is None else (nodes == start))],
        nodes[last & ((nodes != start) if end is None else (nodes == end))],
    )


def _spokes(hub: int, nodes: Ints) -> Ints:
    return np.column_stack([np.full(len(nodes), hub), nodes])


def _directed(problem: TourProblem) -> CycleForm:
    """Each node becomes a chain of four, which arcs enter at one end and leave at the other."""
    moves, size = problem.network.adjacency, problem.size
    arcs = [np.column_stack([moves.tails, moves.heads])]
    depot = None if problem.closed else size
    if depot is not None:
        firsts, lasts = possible_ends(problem, None)
        arcs += _spokes(depot, firsts), _spokes(depot, lasts)[:, ::-1]
        size += 1
    tails, heads = np.concatenate(arcs).T
    # A required arc rules out every other that leaves its tail.
    required, (start, end) = required_pairs(problem), problem.numbered_ends
    if problem.closed and start is not None and end is not None:
        required = np.unique(np.vstack([required, [end, start]]), axis=0)
    demands = np.bincount(required[:, 0], minlength=size)
    successors = np.full(size, -1)
    successors[required[:, 0]] = required[:, 1]
    kept = (demands[tails] == 0) | ((demands[tails] == 1) & (successors[tails] == heads))

    inner = np.arange(3 * size)
    edges = [np.column_stack([inner, inner + size]), np.column_stack([tails[kept] + 3 * size, heads[kept]])]
    hubs = () if depot is None else (depot, depot + 3 * size)
    return CycleForm(problem, Adjacency.from_edges(4 * size, np.concatenate(edges)), hubs, depot, size)
