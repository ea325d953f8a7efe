"""The Hamiltonian cycles that an automorphism leaves unchanged, as the cycles of smaller graphs.

Such a cycle is a union of edge orbits, and the automorphism either rotates it or reflects it.

- A rotation moves every node, in orbits of one size. The cycle winds round a Hamiltonian cycle of the
  quotient graph, which has a node for each orbit. A cycle of the quotient lifts to a single cycle just if its
  net voltage, the number of turns by which one lap shifts it along the orbits, is coprime to their size.
- A reflection has order two. The cycle is a Hamiltonian path of the quotient and its mirror image, joined at
  each end by a fixed node, or by an edge from a node to its image. Every such path lifts to a single cycle.
"""

from __future__ import annotations

import math
import random
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import combinations, pairwise
from typing import TypeAlias

import numpy as np

from cpknight.core.clock import paced
from cpknight.graphs.adjacency import Adjacency, Ints
from cpknight.hamilton.elimination.joiner import scrambled
from cpknight.hamilton.elimination.parts import mates_from
from cpknight.hamilton.elimination.search import count_cycles
from cpknight.hamilton.elimination.unranking import RankedCycles
from cpknight.hamilton.patching.cycles import Edge, walk_cycle

# What an edge of a quotient stands for: one edge from each of some orbits. Usually that is one orbit.
Lift: TypeAlias = tuple[Edge, ...]

BATCH = 10_000
LONGEST_GADGET = 6


class Orbits:
    """The orbits of a permutation of the nodes. `turns` takes each orbit's first node to the others."""

    def __init__(self, image: Ints) -> None:
        self.image = image
        count, self.numbers = Adjacency.from_table(image[:, None].astype(np.int32)).components()
        self.sizes = np.bincount(self.numbers, minlength=count)
        self.order = int(self.sizes.max())
        self.turns = np.zeros(len(image), dtype=int)
        nodes = np.unique(self.numbers, return_index=True)[1]
        for turn in range(1, self.order):
            nodes = image[nodes]
            self.turns[nodes] = turn % self.sizes[self.numbers[nodes]]

    def __len__(self) -> int:
        return len(self.sizes)

    def voltage(self, edge: Edge) -> int:
        return int(self.turns[edge[1]] - self.turns[edge[0]])

    def powers(self, nodes: Ints) -> list[Ints]:
        """The nodes, their images, the images of those, and so on until they are back."""
        images = [nodes]
        for _ in range(1, self.order):
            images.append(self.image[images[-1]])
        return images

    def spread(self, edges: Ints) -> Ints:
        """The edges with all their images, each once."""
        keys = np.unique(np.sort(np.concatenate(self.powers(edges))) @ np.array([len(self.image), 1]))
        return np.column_stack(np.divmod(keys, len(self.image)))


@dataclass(frozen=True)
class Quotient:
    """A graph whose edges have their smaller node first, and a lift for each of their parallel copies."""

    orbits: Orbits
    lifts: dict[Edge, list[Lift]]
    size: int
    always_lifts: bool

    @property
    def graph(self) -> Adjacency:
        return Adjacency.from_edges(self.size, list(self.lifts))

    @property
    def multigraph(self) -> Adjacency:
        return Adjacency.from_edges(self.size, [edge for edge, lifts in self.lifts.items() for _ in lifts])

    @property
    def ways(self) -> dict[Edge, int]:
        return {edge: len(lifts) for edge, lifts in self.lifts.items()}

    def lift(self, edges: Iterable[Iterable[int]]) -> Ints | None:
        """From a cycle's edges, as `RankedCycles` gives them, the whole cycle; None if it falls apart."""
        chosen = [edge for u, v, copy in edges for edge in self.lifts[min(u, v), max(u, v)][copy]]
        cycle = walk_cycle(mates_from(self.orbits.spread(np.array(chosen))))
        return cycle if len(cycle) == len(self.orbits.image) else None

    def lift_at_random(self, cycle: Ints, chance: random.Random) -> Ints | None:
        """`lift`, by any one of each edge's parallel copies."""
        edges = [(min(edge), max(edge)) for edge in pairwise([*cycle.tolist(), int(cycle[0])])]
        return self.lift([(*edge, chance.randrange(len(self.lifts[edge]))) for edge in edges])

    def fold(self, cycle: Ints) -> Ints | None:
        """The cycle that lifts to this symmetric one, if it is in this quotient."""
        made = set(map(frozenset, pairwise([*cycle.tolist(), int(cycle[0])])))
        edges = [
            edge
            for edge, lifts in self.lifts.items()
            if any(made.issuperset(map(frozenset, lift)) for lift in lifts)
        ]
        return walk_cycle(mates_from(np.array(edges))) if len(edges) == self.size else None

    def count(self) -> int:
        """The number of cycles that lift to one. Raises `TooWide` like `count_cycles`."""
        order = self.orbits.order
        if self.always_lifts:
            return count_cycles(self.graph, self.ways)
        if order.bit_count() == 1:
            # Coprime then means odd. With a sign on odd edges, the sum is the even cycles less the odd ones.
            signs = {
                edge: sum((-1) ** (self.orbits.voltage(lift) % 2) for (lift,) in lifts)
                for edge, lifts in self.lifts.items()
            }
            return (count_cycles(self.graph, self.ways) - count_cycles(self.graph, signs)) // 2
        ranked = RankedCycles(self.graph, self.ways)
        return sum(
            self.lift(edges) is not None
            for first in range(0, ranked.total, BATCH)
            for edges in paced(ranked.edges(np.arange(first, min(first + BATCH, ranked.total))).tolist())
        )


def quotients(graph: Adjacency, image: Ints) -> Iterator[Quotient]:
    """Each cycle that the automorphism `image` keeps is the lift of just one cycle, in one of these."""
    orbits = Orbits(image)
    is_rotation = orbits.sizes.min() == orbits.order
    is_reflection = orbits.order == 2 and np.count_nonzero(orbits.sizes == 1) <= 2
    if not (is_rotation or is_reflection):
        return
    between, within = _edge_orbits(graph, orbits)
    if is_rotation:
        yield _rotated(orbits, between, within)
    if is_reflection:
        yield _reflected(orbits, between, within)


def _edge_orbits(graph: Adjacency, orbits: Orbits) -> tuple[dict[Edge, list[Lift]], dict[int, list[Lift]]]:
    """An edge of each orbit, by the one or two orbits of nodes that it joins."""
    between: dict[Edge, list[Lift]] = defaultdict(list)
    within: dict[int, list[Lift]] = defaultdict(list)
    numbers, turns = orbits.numbers.tolist(), orbits.turns.tolist()
    is_fixed = (orbits.sizes[orbits.numbers] < orbits.order).tolist()
    for u, v in paced(zip(graph.tails.tolist(), graph.heads.tolist(), strict=True)):
        if turns[u] or (is_fixed[u] and (turns[v] or is_fixed[v])):
            continue
        if numbers[u] < numbers[v]:
            between[numbers[u], numbers[v]].append(((u, v),))
        elif numbers[u] == numbers[v] and 2 * turns[v] <= orbits.order:
            within[numbers[u]].append(((u, v),))
    return dict(between), dict(within)


def _rotated(orbits: Orbits, between: dict[Edge, list[Lift]], within: dict[int, list[Lift]]) -> Quotient:
    if len(orbits) >= 3:
        return Quotient(orbits, between, len(orbits), always_lifts=orbits.order == 1)
    # A loop, or a pair of parallel edges, is no cycle of a simple graph. It becomes one side of a triangle.
    laps: dict[Lift, int]
    if len(orbits) == 1:
        laps = {(edge,): orbits.voltage(edge) for (edge,) in within.get(0, [])}
    else:
        pairs = combinations(between.get((0, 1), []), 2)
        laps = {(out, back): orbits.voltage(out) - orbits.voltage(back) for (out,), (back,) in pairs}
    whole = [lap for lap, voltage in laps.items() if math.gcd(voltage, orbits.order) == 1]
    return Quotient(
        orbits, {(0, 1): whole, (1, 2): [()], (0, 2): [()]} if whole else {}, 3, always_lifts=True
    )


def _reflected(orbits: Orbits, between: dict[Edge, list[Lift]], within: dict[int, list[Lift]]) -> Quotient:
    """Extra nodes close the path into a cycle. One of degree two forces it to end at a fixed node."""
    fixed, extra = np.flatnonzero(orbits.sizes == 1).tolist(), len(orbits)
    lifts = between | {(orbit, extra): [()] for orbit in fixed}
    if len(fixed) == 1:
        lifts[extra, extra + 1] = [()]
        extra += 1
    if len(fixed) < 2:
        lifts |= {(orbit, extra): edges for orbit, edges in within.items()}
    return Quotient(orbits, lifts, extra + 1, always_lifts=True)


def extend_automorphism(graph: Adjacency, image: Ints) -> Ints | None:
    """An automorphism that agrees with `image` on the first nodes, if the others are told apart by those.

    That is so for the gadgets that hold a problem's rules. Colour refinement finds where each of them goes.
    """
    colours = np.zeros((2, len(graph)), dtype=np.int64)
    colours[0, : len(image)] = colours[1, image] = scrambled(np.arange(len(image)))
    for _ in range(LONGEST_GADGET):
        for side in colours:
            around = 7 * side
            np.add.at(around, graph.tails, scrambled(side)[graph.heads])
            side[len(image) :] = scrambled(around)[len(image) :]
    extended = np.empty(len(graph), dtype=int)
    extended[np.argsort(colours[0])] = np.argsort(colours[1])
    keeps_edges = graph.has_arcs(extended[graph.tails], extended[graph.heads]).all()
    return extended if keeps_edges and np.array_equal(extended[: len(image)], image) else None
