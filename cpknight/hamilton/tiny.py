"""Brief searches on sets of bits, which settle a tiny problem before any larger method could get going."""

from collections.abc import Iterator

from cpknight.core.outcomes import GaveUp, Refuted
from cpknight.core.tiny import STEPS, members, random_ranks, spend
from cpknight.graphs.adjacency import Adjacency

MOST_NODES = 50


def find_cycle(graph: Adjacency, seed: int) -> list[int] | Refuted:
    """A Hamiltonian cycle of an undirected graph. Raises `GaveUp` unless the search is brief."""
    return next(list_cycles(graph, seed, STEPS), Refuted())


def list_cycles(graph: Adjacency, seed: int, patience: int) -> Iterator[list[int]]:
    """Each cycle once, for as long as each takes no more than `patience` steps to find."""
    if len(graph) > MOST_NODES:
        raise GaveUp
    near = [sum(1 << other for other in others) for others in graph.lists()]
    tie_breaks = random_ranks(len(graph), seed)
    home, steps = int(graph.degrees.argmin()), iter(range(patience))

    def onward(node: int, unvisited: int) -> Iterator[list[int]]:
        if not unvisited and near[home] >> node & 1:
            yield [node]
        if not near[home] & unvisited:
            return
        spend(steps)
        # A neighbour that is passed over needs two other ways out. So one that has fewer must come next,
        # and two such are a dead end.
        exits = {
            other: (near[other] & unvisited).bit_count() + (near[home] >> other & 1)
            for other in members(near[node] & unvisited)
        }
        urgent = [other for other in exits if exits[other] < 2]
        if len(urgent) < 2:
            for other in urgent or sorted(exits, key=lambda other: exits[other] + tie_breaks[other]):
                for rest in onward(other, unvisited - (1 << other)):
                    yield [node, *rest]

    away = (1 << len(graph)) - 1 - (1 << home)
    for first in sorted(members(near[home]), key=tie_breaks.__getitem__):
        near[home] -= 1 << first  # No later cycle may end by this edge: it would be one of these, reversed.
        for rest in onward(first, away - (1 << first)):
            yield [home, *rest]
            steps = iter(range(patience))
