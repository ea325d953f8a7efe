"""The Hamiltonian cycles that an automorphism leaves unchanged, as the cycles of smaller graphs.

Such a cycle is a union of edge orbits, and the automorphism either rotates it or reflects it.

- A rotation moves every node, in orbits of one size. The cycle winds round a Hamiltonian cycle of the
  quotient graph, which has a node for each orbit. A cycle of the quotient lifts to a single cycle just if its
  net voltage, the number of turns by which one lap shifts it along the orbits, is coprime to their size.
- A reflection has order two. The cycle is a Hamiltonian path of the quotient and its mirror image, joined at
  each end by a fixed node, or by an edge from a node to its image. Every such path lifts to a single cycle.
"""

from __future__ import annotations

import random
from collections.abc import Iterator
from functools import cached_property
from itertools import combinations

import numpy as np

from cpknight.core.clock import paced
from cpknight.graphs.adjacency import Adjacency, Ints
from cpknight.hamilton.elimination.parts import mates_from
from cpknight.hamilton.elimination.search import count_cycles
from cpknight.hamilton.elimination.unranking import RankedCycles
from cpknight.hamilton.patching.cycles import Edge, walk_cycle
from cpknight.hamilton.permutations import Orbits

NO_NODE = -1
BATCH = 10_000


class Quotient:
    """A graph with parallel edges, which are numbered so that the copies of an edge are consecutive.

    `ends` has a row for each edge, with its smaller node first. `lifts` has what the edge stands for: usually
    one edge of the whole graph, together with its images. `voltages` is None if every cycle lifts to one.
    """

    def __init__(
        self, orbits: Orbits, size: int, ends: Ints, lifts: Ints, voltages: Ints | None = None
    ) -> None:
        self._orbits, self._size = orbits, size
        keys = ends[:, 0] * np.int64(size) + ends[:, 1]
        order = np.argsort(keys, kind="stable")
        self._keys, self._ends, self._lifts = keys[order], ends[order], lifts[order]
        self._voltages = None if voltages is None else voltages[order]
        self._first_copies = np.flatnonzero(np.diff(self._keys, prepend=-1))

    @cached_property
    def graph(self) -> Adjacency:
        """With one copy of each edge."""
        return Adjacency.from_edges(self._size, self._ends[self._first_copies])

    @property
    def multigraph(self) -> Adjacency:
        return Adjacency.from_edges(self._size, self._ends)

    @property
    def ways(self) -> dict[Edge, int]:
        return self._sums(np.ones(len(self._ends), dtype=int))

    def count(self) -> int:
        """The number of cycles that lift to one. Raises `TooWide` like `count_cycles`."""
        if self._voltages is None:
            return count_cycles(self.graph, self.ways)
        if self._orbits.order.bit_count() == 1:
            # Coprime then means odd. With a sign on odd edges, the sum is the even cycles less the odd ones.
            signs = self._sums(1 - 2 * (self._voltages % 2))
            return (count_cycles(self.graph, self.ways) - count_cycles(self.graph, signs)) // 2
        ranked = RankedCycles(self.graph, self.ways)
        return sum(
            self.lift(edges) is not None
            for first in range(0, ranked.total, BATCH)
            for edges in paced(ranked.edges(np.arange(first, min(first + BATCH, ranked.total))))
        )

    def lift(self, edges: Ints) -> Ints | None:
        """From a cycle's edges, as `RankedCycles` gives them, the whole cycle; None if it falls apart."""
        return self._lifted(self._copies(edges[:, 0], edges[:, 1])[0] + edges[:, 2])

    def lift_at_random(self, cycle: Ints, rng: random.Random) -> Ints | None:
        """The lift of a cycle of nodes, by any one copy of each edge."""
        firsts, lasts = self._copies(cycle, np.roll(cycle, -1))
        return self._lifted(np.random.default_rng(rng.getrandbits(64)).integers(firsts, lasts))

    def lift_whole(self, cycle: Ints) -> Ints | None:
        """The lift of a cycle of nodes, with another copy of one edge if that keeps it from falling apart."""
        following = np.roll(cycle, -1)
        edges, lasts = self._copies(cycle, following)
        if self._voltages is None:
            return self._lifted(edges)
        signs = np.sign(following - cycle)
        voltage = int(signs @ self._voltages[edges])
        for place in [0, *np.flatnonzero(lasts - edges > 1).tolist()]:
            copies = np.arange(edges[place], lasts[place])
            voltages = voltage + signs[place] * (self._voltages[copies] - self._voltages[edges[place]])
            if len(whole := copies[np.gcd(voltages, self._orbits.order) == 1]):
                edges[place] = whole[0]
                return self._lifted(edges)
        return None

    def fold(self, cycle: Ints) -> Ints | None:
        """The cycle that lifts to this symmetric one, if it is in this quotient."""
        following = np.full(len(cycle) + 1, NO_NODE)
        following[cycle] = np.roll(cycle, -1)
        u, v = np.moveaxis(self._lifts, -1, 0)
        edges = self._ends[((following[u] == v) | (following[v] == u)).all(axis=1)]
        return walk_cycle(mates_from(edges)) if len(edges) == self._size else None

    def _copies(self, tails: Ints, heads: Ints) -> tuple[Ints, Ints]:
        """Where the copies of each of these edges begin and end."""
        keys = np.minimum(tails, heads) * np.int64(self._size) + np.maximum(tails, heads)
        return np.searchsorted(self._keys, keys, "left"), np.searchsorted(self._keys, keys, "right")

    def _lifted(self, numbers: Ints) -> Ints | None:
        edges = self._lifts[numbers].reshape(-1, 2)
        edges = edges[edges[:, 0] != NO_NODE]
        _, *images = self._orbits.powers(edges)
        # An edge that a reflection turns round is its own image.
        others = [image[(image != edges[:, ::-1]).any(axis=1)] for image in images]
        cycle = walk_cycle(mates_from(np.concatenate([edges, *others])))
        return cycle if len(cycle) == len(self._orbits.image) else None

    def _sums(self, values: Ints) -> dict[Edge, int]:
        """For each edge, the sum over its copies."""
        sums = np.add.reduceat(values, self._first_copies).tolist() if len(values) else []
        return {
            (u, v): total for (u, v), total in zip(self._ends[self._first_copies].tolist(), sums, strict=True)
        }


def quotients(graph: Adjacency, image: Ints) -> Iterator[Quotient]:
    """Each cycle that the automorphism `image` keeps is the lift of just one cycle, in one of these."""
    orbits = Orbits(image)
    is_rotation = orbits.sizes.min() == orbits.order
    is_reflection = orbits.order == 2 and np.count_nonzero(orbits.sizes == 1) <= 2
    if not (is_rotation or is_reflection):
        return
    between, within = _edge_orbits(graph, orbits)
    if is_rotation and len(orbits) >= 3:
        voltages = None if orbits.order == 1 else orbits.turns[between[:, 1]]
        yield Quotient(orbits, len(orbits), orbits.numbers[between], between[:, None], voltages)
    elif is_rotation:
        yield _with_few_orbits(orbits, between, within)
    if is_reflection and (len(within) or np.count_nonzero(orbits.sizes == 1) == 2):
        yield _reflected(orbits, between, within)


def _edge_orbits(graph: Adjacency, orbits: Orbits) -> tuple[Ints, Ints]:
    """An edge of each orbit, from an orbit's least node: those to a later orbit, and those within its own."""
    arcs = graph.arcs_from(np.flatnonzero(orbits.turns == 0))
    edges = np.column_stack([graph.tails[arcs], graph.heads[arcs]])
    (here, there), turns = orbits.numbers[edges].T, orbits.turns[edges[:, 1]]
    # A fixed node's edges to a node and to its image are one orbit. An edge between two fixed nodes is in no
    # reflected cycle.
    is_fixed = orbits.sizes < orbits.order
    is_needless = is_fixed[here] & ((turns > 0) | is_fixed[there])
    return edges[(here < there) & ~is_needless], edges[(here == there) & (2 * turns <= orbits.order)]


def _with_few_orbits(orbits: Orbits, between: Ints, within: Ints) -> Quotient:
    """A loop, or a pair of parallel edges, is no cycle of a simple graph. It becomes a triangle's side."""
    pairs = np.array(list(combinations(between, 2)), dtype=int).reshape(-1, 2, 2)
    laps = within[:, None] if len(orbits) == 1 else pairs
    voltages = orbits.turns[laps[:, :, 1]] @ [1, -1][: len(orbits)]
    laps = laps[np.gcd(voltages, orbits.order) == 1]
    ends = np.array([(0, 1)] * len(laps) + [(1, 2), (0, 2)])
    return Quotient(orbits, 3, ends, np.concatenate([laps, np.full((2, len(orbits), 2), NO_NODE)]))


def _reflected(orbits: Orbits, between: Ints, within: Ints) -> Quotient:
    """Extra nodes close the path into a cycle. One of degree two forces it to end at a fixed node."""
    fixed, extra = np.flatnonzero(orbits.sizes == 1).tolist(), len(orbits)
    links = [(orbit, extra) for orbit in fixed]
    if len(fixed) == 1:
        links.append((extra, extra + 1))
        extra += 1
    turned = within if len(fixed) < 2 else within[:0]
    spokes = np.column_stack([orbits.numbers[turned[:, 0]], np.full(len(turned), extra)])
    ends = np.concatenate([orbits.numbers[between], spokes, np.array(links, dtype=int).reshape(-1, 2)])
    lifts = np.concatenate([between, turned, np.full((len(links), 2), NO_NODE)])
    return Quotient(orbits, extra + 1, ends, lifts[:, None])
