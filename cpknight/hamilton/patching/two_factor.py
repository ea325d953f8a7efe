"""Find a 2-factor: one greedy sweep, then augmenting paths between the nodes that are short of an edge."""

from __future__ import annotations

import heapq
import math
from collections.abc import Iterator
from itertools import islice, pairwise

import numpy as np

from cpknight.core.clock import check_time
from cpknight.graphs.adjacency import Adjacency, Bools, Ints
from cpknight.hamilton.patching.cycles import VACANT, Tree, TwoFactor, alternate, walk_back
from cpknight.hamilton.patching.residual import Residual

NODE_BITS = 27
EDGES_AT_A_TIME = 500_000
# How many steps a search may take without getting closer, before it leaves its node to the next round.
MIN_DETOUR = 40
# One such step takes as long as a round's breadth-first search spends on about this many nodes.
STEP_COST = 20
PATHS_TO_TRY = 4
FRUITLESS_ROUNDS = 6


def sweep(graph: Adjacency, order: Ints, seed: int, *, at_random: bool = False) -> Ints:
    """Each node in turn takes the earliest neighbours that still have room, or any that do.

    In breadth-first order few nodes end up short. Taking the earliest makes long cycles, which are few;
    but they may run side by side so tightly that they leave no way to join the rest.
    """
    ranks = np.empty(len(graph), dtype=np.int32)
    ranks[order] = np.arange(len(graph))
    tails, heads = ranks.repeat(graph.degrees), ranks[graph.heads]
    forward = tails < heads
    # An edge is packed into one number, which sorts by its tail, then a random byte, then its head.
    edges = tails[forward].astype(np.int64) << NODE_BITS + 8 | heads[forward]
    if at_random:
        edges |= np.random.default_rng(seed).integers(256, size=len(edges)) << NODE_BITS
    edges.sort()
    room, slots = [2] * len(graph), np.full(2 * len(graph), VACANT, dtype=np.int32)
    mate = slots.data
    for first in range(0, len(edges), EDGES_AT_A_TIME):
        check_time()
        batch = edges[first : first + EDGES_AT_A_TIME]
        for u, v in zip((batch >> NODE_BITS + 8).data, (batch & 2**NODE_BITS - 1).data, strict=True):
            if room[u] and room[v]:
                room[u] -= 1
                room[v] -= 1
                mate[2 * u + room[u]], mate[2 * v + room[v]] = v, u
    return np.append(order, VACANT).astype(np.int32)[slots.reshape(-1, 2)[ranks]]


def short_nodes(mates: Ints) -> Ints:
    return np.flatnonzero((mates[:, 0] == VACANT) | (mates[:, 1] == VACANT))


def augment(graph: Adjacency, mates: Ints, colours: Bools | None, seed: int) -> None:
    """Fill the vacant places in `mates`, as far as alternating paths between short nodes can be found.

    Each round searches once from half of the short nodes; that guides a quick descent from each of the rest.
    """
    short = short_nodes(mates)
    if not len(short):
        return
    factor, residual, random = TwoFactor(mates), Residual(graph, mates), np.random.default_rng(seed)
    side, fruitless = False, 0
    while len(short) and fruitless < (FRUITLESS_ROUNDS if colours is None else 1):
        check_time()
        side = not side
        # With two colours, every augmenting path joins one to the other.
        is_source = random.permutation(len(short)) % 2 == 0 if colours is None else colours[short] == side
        adding, dropping = residual.ranks(short[is_source])
        sinks = short[(dropping[short] > 0) & (~is_source | (len(short) == 1))]
        changed: list[int] = []
        vacancies = np.count_nonzero(mates[short] == VACANT)
        # Longer detours save rounds, so together they may cost as much as one.
        detour = max(MIN_DETOUR, min(math.isqrt(len(graph)), len(graph) // (STEP_COST * len(sinks) or 1)))
        for sink in sinks[np.argsort(dropping[sinks])].tolist():
            while VACANT in factor.of(sink) and (path := _augment_from(sink, graph, factor, adding, detour)):
                changed += path
            check_time()
        touched = np.unique(np.array(changed, dtype=np.int32))
        residual.refresh(touched)
        short = np.union1d(short, touched)
        short = short[short_nodes(mates[short])]
        fruitless = 0 if np.count_nonzero(mates[short] == VACANT) < vacancies else fruitless + 1


def _augment_from(origin: int, graph: Adjacency, factor: TwoFactor, ranks: Ints, detour: int) -> list[int]:
    """Fill a vacancy at `origin`, by a path that fills another or else hands it on. Returns the path."""
    path: list[int] = []
    for path in islice(_paths_to_short_nodes(origin, graph, factor, ranks, detour), PATHS_TO_TRY):
        added, dropped = alternate(path)
        # Round an odd cycle a path can come back to its origin, or along one of its own edges.
        has_room = path[-1] != origin or factor.of(origin) == (VACANT, VACANT)
        if has_room and factor.allows(dropped, added):
            factor.exchange(dropped, added)
            return path
    # Going as far as it can leaves the vacancy beyond that cycle, where the next round may do better.
    path = _before_any_repeat(path)
    if len(path) < 3 or path[-1] == origin:
        return []
    added, dropped = alternate(path)
    factor.exchange(dropped, added)
    return path


def _before_any_repeat(path: list[int]) -> list[int]:
    """The longest start of the path that uses no edge twice, and ends by dropping one."""
    edges: set[frozenset[int]] = set()
    for edge in map(frozenset, pairwise(path)):
        if edge in edges:
            break
        edges.add(edge)
    return path[: len(edges) // 2 * 2 + 1]


def _paths_to_short_nodes(
    origin: int, graph: Adjacency, factor: TwoFactor, ranks: Ints, detour: int
) -> Iterator[list[int]]:
    """A best-first search that heads for low ranks, as those are near to short nodes."""
    starts, heads, rank_of, slots = graph.starts.data, graph.heads.data, ranks.data, factor.slots
    came_from: Tree = {}
    heap: list[tuple[int, int]] = []
    node, adders, best, patience = VACANT, (origin, origin), len(ranks) * 2, detour
    while patience:
        for adder in adders:
            if adder == VACANT:
                yield walk_back(came_from, node)[::-1]
                continue
            mates = slots[2 * adder], slots[2 * adder + 1]
            for other in heads[starts[adder] : starts[adder + 1]]:
                if other not in came_from and other not in mates and (rank := rank_of[other]):
                    came_from[other] = adder, node
                    heapq.heappush(heap, (rank, other))
        if not heap:
            return
        rank, node = heapq.heappop(heap)
        best, patience = (rank, detour) if rank < best else (best, patience - 1)
        adders = factor.of(node)
