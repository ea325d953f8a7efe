"""Make a cheap cycle keep some rules, by the exchanges that gain most on them for the least cost."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from cpknight.core.outcomes import GaveUp
from cpknight.core.race import Steps
from cpknight.graphs.adjacency import Adjacency, Ints
from cpknight.graphs.distances import pairs
from cpknight.graphs.metrics import Floats
from cpknight.graphs.pairs import Pairs
from cpknight.hamilton.best.library import Effort, rearranged
from cpknight.hamilton.best.round_trip import RoundTrip, edges_of
from cpknight.hamilton.exchanges import Exchanges, StepRules, exchanges

MOST_ARCS = 4_000  # Beyond that, exchanges are sought from a sample of the arcs.
MOST_SPOKES = 8  # Nodes with rules on their steps, whose every move is tried.
PENALTY_GROWTH, MOST_STEPS, MOST_DEAD_ENDS = 1.5, 200, 6
LARGEST_STRETCH, SECONDS_PER_NODE = 1_500, 2e-4  # For the library.
WORK_PER_STEP, WORK_PER_EXCHANGE = 2e-3, 3e-7


class MoveRules(NamedTuple):
    """Rule r says that the cycle's `moves` add up to between `low[r]` and `high[r]` in the column r of `amounts`.

    That has a last row of zeros, for all the other moves.
    """

    moves: Pairs
    amounts: Floats
    low: Floats
    high: Floats

    def of(self, tails: Ints, heads: Ints) -> Floats:
        return self.amounts[self.moves.places(tails, heads)]

    def misses(self, totals: Floats) -> Floats:
        """In units of each rule's largest amount."""
        excess = np.maximum(self.low - totals, 0) + np.maximum(totals - self.high, 0)
        return np.asarray(excess / np.abs(self.amounts).max(axis=0, initial=1))


class Descent:
    """A cycle keeps its first node, from which the steps count."""

    def __init__(self, trip: RoundTrip, steps: StepRules, moves: MoveRules, seed: int) -> None:
        self._trip, self._steps, self._moves = trip, steps, moves
        self._rng = np.random.default_rng(seed)
        self._typical = float(np.abs(trip.costs(*trip.short_edges.T)).mean()) or 1.0
        # Where the rules speak of few moves, each of those is tried, however long.
        self._few = moves.moves.ends if len(moves.moves) <= len(trip) else moves.moves.ends[:0]

    def misses(self, cycle: Ints) -> float:
        on_steps = self._steps.misses(np.argsort(cycle)[self._steps.nodes])
        return float(
            on_steps.sum() + self._moves.misses(self._moves.of(*edges_of(cycle).T).sum(axis=0)).sum()
        )

    def descended(self, cycle: Ints) -> Steps[Ints]:
        """A cycle that keeps the rules, and that no exchange which keeps them makes cheaper.

        A miss has a price, which rises whenever no exchange pays at that price.
        """
        price, dead_ends = self._typical * 10 ** self._rng.uniform(-1.3, 0.7), 0
        for _ in range(MOST_STEPS):
            missed = self.misses(cycle)
            table, extra, misses = self._options(cycle)
            yield WORK_PER_STEP + WORK_PER_EXCHANGE * self._tried
            gains, pays = missed - misses, extra < -1e-9 * self._typical
            if not missed:
                if not (able := (misses == 0) & pays).any():
                    return cycle
                best = np.where(able, extra, np.inf).argmin()
            elif (helps := gains > 1e-9).any():
                price = max(price, PENALTY_GROWTH * (extra[helps] / gains[helps]).min())
                best = np.where(helps, extra - price * gains, np.inf).argmin()
            elif (dead_ends := dead_ends + 1) <= MOST_DEAD_ENDS and len(table):
                best = (
                    extra - price * gains + self._typical * self._rng.exponential(size=len(table)) * 5
                ).argmin()
            else:
                break
            cycle = np.asarray(cycle[np.argsort(Exchanges(*table[best]).applied_to(np.arange(len(cycle))))])
        if self.misses(cycle):
            raise GaveUp
        return cycle

    def polished(self, cycle: Ints, threads: int, *, keeps_steps: bool = True) -> Iterator[Ints]:
        """What the library makes of each stretch between two nodes with rules on their steps.

        The moves that rules speak of stay as they are, if they are few. So do the long moves that rules on
        steps have brought in.
        """
        trip, size = self._trip, len(cycle)
        pinned = np.concatenate([self._few, trip.required])
        borders = np.argsort(cycle)[self._steps.nodes] if keeps_steps else []
        borders = np.unique([*range(0, size, LARGEST_STRETCH), *borders, size]).astype(int)

        def costs(tails: Ints, heads: Ints) -> Floats:
            tails, heads = np.broadcast_arrays(tails, heads)
            return np.where(trip.among(self._few, tails, heads), np.inf, trip.costs(tails, heads))

        for first, last in pairwise(borders.tolist()):
            is_cut = ~trip.among(pinned, *edges_of(cycle).T)
            is_cut[:first] = is_cut[last:] = False
            if not keeps_steps:
                is_cut &= trip.among(self._near, *edges_of(cycle).T)
            if np.count_nonzero(is_cut) > 2:
                effort = Effort(SECONDS_PER_NODE * np.count_nonzero(is_cut), threads)
                found = rearranged(cycle, is_cut, costs, effort, directed=trip.directed)
                if trip.steps(found).sum() < trip.steps(cycle).sum():
                    found = np.roll(found, -int(np.argmax(found == cycle[0])))
                    ways = [found] if trip.directed else [found, np.roll(found[::-1], 1)]
                    found = min(ways, key=self.misses)
                    cycle = found if not keeps_steps or not self.misses(found) else cycle
            yield cycle

    @cached_property
    def _near(self) -> Ints:
        return self._trip.distinct(self._trip.short_edges, self._trip.depot.arcs())

    def _graph(self, cycle: Ints) -> tuple[Adjacency, Ints]:
        """The moves that an exchange may bring in, and those with which it may begin."""
        trip, ruled = self._trip, self._rng.permutation(self._steps.nodes)[:MOST_SPOKES]
        # A node that must come at some step may have to be moved far, and so may the start's neighbours.
        spokes = pairs(ruled, self._rng.integers(len(trip), size=(len(ruled), min(len(trip), 200))))
        steps = np.rint(np.concatenate([self._steps.low, self._steps.high]).clip(0, len(trip) - 1)).astype(
            int
        )
        beside = cycle[np.unique(np.concatenate([steps - 1, steps, steps + 1]) % len(cycle))][
            : 6 * MOST_SPOKES
        ]
        special = np.concatenate([self._few, spokes, pairs(ruled, np.tile(beside, (len(ruled), 1)))])
        special = np.concatenate([special, special[:, ::-1]])
        edges = trip.distinct(self._near, special)
        graph = (
            Adjacency.from_arcs(len(trip), *edges.T)
            if trip.directed
            else Adjacency.from_edges(len(trip), edges)
        )
        is_near_a_rule = np.zeros(len(trip), dtype=bool)
        is_near_a_rule[self._few] = is_near_a_rule[ruled] = True
        is_near_a_rule[cycle] |= np.roll(is_near_a_rule[cycle], 1) | np.roll(is_near_a_rule[cycle], -1)
        is_tried = is_near_a_rule[graph.tails] | is_near_a_rule[graph.heads]
        return graph, np.flatnonzero(is_tried | (self._rng.random(len(is_tried)) < MOST_ARCS / len(is_tried)))

    def _options(self, cycle: Ints) -> tuple[Ints, Floats, Floats]:
        """Exchanges, what each adds to the cost, and by how much each leaves the rules missed."""
        trip, nodes, (graph, arcs) = self._trip, np.append(cycle, cycle[0]), self._graph(cycle)
        table = np.concatenate(list(exchanges(graph, cycle, arcs, lambda tails, heads: tails != heads)))
        is_free = ~trip.among(trip.required, *edges_of(cycle).T)
        table = table[is_free[table[:, :3]].all(axis=1) & ~(trip.directed & table[:, 4:].any(axis=1))]
        self._tried = len(table)
        options, is_triple = Exchanges(*table.T), table[:, 1] != table[:, 2]

        def change(amount: Any) -> Any:
            """Of a sum over the moves."""
            now, new = amount(*edges_of(cycle).T), [amount(nodes[u], nodes[v]) for u, v in options.added()]
            with np.errstate(invalid="ignore"):
                second = np.where(is_triple, (new[1] - now[options.j]).T, 0).T
            return new[0] + new[2] - now[options.i] - now[options.k] + second

        extra, totals = change(trip.costs), self._moves.of(*edges_of(cycle).T).sum(axis=0)
        misses = (
            self._moves.misses(totals + change(self._moves.of)).sum(axis=1)
            if len(totals)
            else np.zeros(len(table))
        )
        if len(self._steps.nodes):
            steps = Exchanges(*table.T[:, :, None]).applied_to(np.argsort(cycle)[self._steps.nodes])
            misses += self._steps.misses(steps).sum(axis=1)
        is_valid = np.isfinite(extra)
        return table[is_valid], extra[is_valid], misses[is_valid]
