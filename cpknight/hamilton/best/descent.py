"""Make a cheap cycle keep some rules, by the exchanges that gain most on them for the least cost."""

from __future__ import annotations

from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from cpknight.core.clock import check_time
from cpknight.core.outcomes import GaveUp
from cpknight.core.race import Steps
from cpknight.graphs.adjacency import Adjacency, Ints
from cpknight.graphs.distances import pairs
from cpknight.graphs.metrics import Floats
from cpknight.graphs.pairs import Pairs
from cpknight.hamilton.best.library import Effort, rearranged
from cpknight.hamilton.best.round_trip import RoundTrip, edges_of
from cpknight.hamilton.exchanges import Exchanges, StepRules, double_bridges, sequential

MOST_ARCS = 4_000  # Beyond that, exchanges are sought from a sample of the arcs.
MOST_BRIDGED = 250  # 2-exchanges of each kind, of which every two make a double bridge.
MOST_SPOKES = 8  # Nodes with rules on their steps, whose every move is tried.
# A miss first costs a typical move times ten to a power in this range, and counts to one of these powers.
FIRST_PRICES, POWERS = (-1.3, 0.3), (0.5, 0.75, 1)
PRICE_GROWTH, FREE_STEPS, MOST_STEPS = 1.3, 30, 100
KICK = 20  # The noise on the first choice, in typical moves.
_NOISE = 1e-9
# For the library. It tries every order of a shorter stretch, which is slow.
SHORTEST_STRETCH, LARGEST_STRETCH, SECONDS_PER_NODE = 22, 1_500, 1e-4
WORK_PER_STEP, WORK_PER_EXCHANGE = 3e-3, 7e-7


class MoveRules(NamedTuple):
    """By rule r, the cycle's `moves` add up to between `low[r]` and `high[r]` in column r of `amounts`.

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
        self._rng, self._power, self._tried = np.random.default_rng(seed), 1.0, 0
        self._typical = float(np.abs(trip.costs(*trip.short_edges.T)).mean()) or 1.0
        # Where the rules speak of few moves, each of those is tried, however long.
        self._few = moves.moves.ends if len(moves.moves) <= len(trip) else moves.moves.ends[:0]

    def misses(self, cycle: Ints) -> float:
        on_steps = self._steps.misses(np.argsort(cycle)[self._steps.nodes], self._power)
        return float(
            on_steps.sum() + self._moves.misses(self._moves.of(*edges_of(cycle).T).sum(axis=0)).sum()
        )

    def descended(self, cycle: Ints, *, is_hurried: bool) -> Steps[Ints]:
        """A cycle that keeps the rules, reached by the exchanges that pay best while a miss has a price.

        The price starts low, and rises whenever none pays. Unless it `is_hurried`, the first exchange is a
        random one, and for a while those that only lower the cost are taken too.
        """
        rng, self._power = self._rng, self._rng.choice(POWERS)
        price = self._typical * 10 ** rng.uniform(*FIRST_PRICES)
        free_steps = min(FREE_STEPS, 2 + len(cycle) // 10)
        for step in range(free_steps * is_hurried, MOST_STEPS):
            if not (missed := self.misses(cycle)) and step >= free_steps:
                break
            options, extra, misses = self._options(cycle)
            yield WORK_PER_STEP + WORK_PER_EXCHANGE * self._tried
            helps = (gains := missed - misses) > _NOISE
            if step == 0:
                extra += KICK * self._typical * rng.exponential(size=len(extra))
            elif step >= free_steps:
                extra[~helps], price = np.inf, price * PRICE_GROWTH
            if not len(extra) or (step > 0 and (extra - price * gains).min() > -_NOISE * self._typical):
                if not helps.any():
                    break
                price = PRICE_GROWTH * max(price, (extra[helps] / gains[helps]).min())
            cycle = options.made(int((extra - price * gains).argmin()), cycle)
        if self.misses(cycle):
            raise GaveUp
        return cycle

    def polished(self, cycle: Ints, threads: int) -> Ints:
        """What the library makes of each stretch between two nodes with rules on their steps.

        The moves that rules speak of stay as they are, if they are few.
        """
        trip, size = self._trip, len(cycle)
        pinned = np.concatenate([self._few, trip.required])
        borders = np.unique([*range(0, size, LARGEST_STRETCH), *np.argsort(cycle)[self._steps.nodes], size])

        def costs(tails: Ints, heads: Ints) -> Floats:
            return np.where(trip.among(self._few, tails, heads), np.inf, trip.costs(tails, heads))

        for first, last in pairwise(borders.tolist()):
            check_time()
            is_cut = ~trip.among(pinned, *edges_of(cycle).T)
            is_cut[:first] = is_cut[last:] = False
            if (count := np.count_nonzero(is_cut)) >= SHORTEST_STRETCH:
                found = rearranged(
                    cycle, is_cut, costs, Effort(SECONDS_PER_NODE * count, threads), directed=trip.directed
                )
                found = np.roll(found, -int(np.argmax(found == cycle[0])))
                found = found if trip.directed else min(found, np.roll(found[::-1], 1), key=self.misses)
                if trip.steps(found).sum() < trip.steps(cycle).sum() and not self.misses(found):
                    cycle = found
        return cycle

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

    def _cheapest_pairs(self, cycle: Ints, *, splitting: bool) -> Ints:
        """Of steps after which a 2-exchange would cut."""
        trip, after = self._trip, np.roll(cycle, -1)
        i, j = np.argsort(cycle)[self._near].T
        cuts = np.concatenate(
            [(i, j - 1), (i - 1, j)] if splitting else [(i, j), (i - 1, j - 1)], axis=1
        ) % len(cycle)
        i, j = np.divmod(np.unique(np.sort(cuts, axis=0).T @ [len(cycle), 1]), len(cycle))
        new = (
            trip.costs(cycle[i], after[j]) + trip.costs(cycle[j], after[i])
            if splitting
            else trip.costs(cycle[i], cycle[j]) + trip.costs(after[i], after[j])
        )
        extra = (
            new
            - trip.steps(cycle)[i]
            - trip.steps(cycle)[j]
            + self._typical * self._rng.exponential(0.3, len(i))
        )
        # To split off a few nodes is cheap, but a 3-exchange moves those as well.
        is_far = (j - i > 3) & (j - i < len(cycle) - 3)
        return np.column_stack([i, j])[is_far][np.argsort(extra[is_far])[:MOST_BRIDGED]]

    def _options(self, cycle: Ints) -> tuple[Exchanges, Floats, Floats]:
        """Exchanges, what each adds to the cost, and by how much each leaves the rules missed."""
        trip, (graph, arcs) = self._trip, self._graph(cycle)
        bridges = double_bridges(*(self._cheapest_pairs(cycle, splitting=each) for each in (True, False)))
        options = Exchanges.joined([*sequential(graph, cycle, arcs, np.not_equal), *bridges])
        is_fixed = trip.among(trip.required, *edges_of(cycle).T)
        options = options.where(~is_fixed[options.cuts].any(axis=0) & ~(trip.directed & options.reverses))
        self._tried = len(options.layouts)
        extra, totals = options.change(cycle, trip.costs), self._moves.of(*edges_of(cycle).T).sum(axis=0)
        options, extra = options.where(np.isfinite(extra)), extra[np.isfinite(extra)]
        misses = np.zeros(len(extra))
        if len(totals):
            misses += self._moves.misses(totals + options.change(cycle, self._moves.of)).sum(axis=1)
        if len(self._steps.nodes):
            misses += self._steps.misses(
                options.applied_to(np.argsort(cycle)[self._steps.nodes]), self._power
            ).sum(axis=1)
        return options, extra, misses
