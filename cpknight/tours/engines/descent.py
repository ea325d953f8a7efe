"""A cheapest tour with a few rules: the cheapest without them, changed as little as they need."""

from __future__ import annotations

import math
import time
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from cpknight.core.incumbent import Incumbent
from cpknight.core.options import usable_cores
from cpknight.core.outcomes import Found, GaveUp, Outcome, Refuted
from cpknight.core.race import Steps, within
from cpknight.graphs.adjacency import Ints
from cpknight.graphs.pairs import Pairs
from cpknight.hamilton.best.descent import Descent, MoveRules
from cpknight.hamilton.best.round_trip import no_edges
from cpknight.solving.search import Search
from cpknight.tours.circuit import Circuit
from cpknight.tours.engines.annealing import as_a_table
from cpknight.tours.engines.base import TourEngine, is_hamiltonian
from cpknight.tours.engines.relaxed import RelaxedSearch
from cpknight.tours.engines.round_trip import trip_incumbent
from cpknight.tours.rules import MOVE_RULES, Invariant, Rule

MOST_RULES = 40  # Each exchange is judged by every one.
FRESH_STARTS = 4  # Of so many attempts one starts from the cheapest tour, and the others from the incumbent.
WORTH_A_START = 0.005  # So does one after the cheapest tour has gained this share.
FEWEST_ATTEMPTS = 4
NODES_PER_PATIENCE = 120  # On fewer nodes it stops even while it gains, as exact methods are quicker.
WORK_TO_REPAIR, WORK_TO_REPAIR_PER_NODE = 0.1, 0.003


def has_few_rules(circuit: Circuit) -> bool:
    return (
        not circuit.has(Invariant)
        and sum(not isinstance(rule, MOVE_RULES) for rule in circuit.rules) <= MOST_RULES
    )


@dataclass
class RuledDescent(TourEngine):
    """It stops once it has gained nothing in so much `patience` for each node. fast-tsp's part is timed."""

    name = "exchanges"
    handles = (Rule,)
    patience: float

    def suits(self, circuit: Circuit) -> bool:
        weights = circuit.weights
        return (
            is_hamiltonian(circuit)
            and weights is not None
            and not weights.maximise
            and has_few_rules(circuit)
        )

    def is_needed(self, incumbent: Incumbent[Ints]) -> bool:
        return not incumbent.is_proved

    def run(self, circuit: Circuit, search: Search[Ints]) -> Steps[Outcome[Ints]]:
        inner, attempts = search.shared(RelaxedSearch, circuit), search.shared(_Attempts, circuit)
        fruitless, failures, left = 0.0, 0, self.patience * circuit.size**2 / NODES_PER_PATIENCE
        while inner.incumbent.best is not None and not inner.is_tight:
            cost, failures = search.incumbent.cost, failures + 1
            with suppress(GaveUp):
                for work in attempts.another(inner.incumbent.best.answer):
                    fruitless, left = fruitless + work, left - work
                    yield work
            if search.incumbent.cost < cost:
                fruitless, failures = 0, 0
            if failures >= FEWEST_ATTEMPTS and (
                search.incumbent.best is None or fruitless > self.patience * circuit.size
            ):
                break
            if left < 0 and search.incumbent.best is not None:
                break
        raise GaveUp


class _Attempts:
    def __init__(self, circuit: Circuit, search: Search[Ints]) -> None:
        inner = search.shared(RelaxedSearch, circuit)
        self._circuit, self._search, self._count = circuit, search, 0
        self._cheapest = math.inf  # The cost of the last fresh start.
        self._trip = trip = inner.shared(trip_incumbent, inner.circuit).trip
        steps = as_a_table([rule.sum for rule in circuit.step_rules], shift=trip.depot.length)
        self._descent = Descent(trip, steps, _move_rules(circuit), search.options.seed)

    def another(self, cheapest: Ints) -> Steps[None]:
        search, best = self._search, self._search.incumbent.best
        self._count += 1
        is_new = (
            cost := self._trip.steps(self._cycle(cheapest)).sum()
        ) < self._cheapest - WORTH_A_START * abs(cost)
        if best is None or is_new or self._count % FRESH_STARTS == 0:
            self._cheapest = cost
            # Either direction may lead to the better tour.
            ways = [cheapest] if self._trip.directed else self._circuit.ways(cheapest)
            start = ways[(self._count // FRESH_STARTS + self._count) % len(ways)]
        else:
            start = best.answer
        cycle = yield from self._descent.descended(self._cycle(start), is_hurried=best is None)
        if isinstance(solution := search.check_all_rules(self._tour(cycle)), Refuted):
            yield search.work_to_build
            most = WORK_TO_REPAIR + WORK_TO_REPAIR_PER_NODE * self._circuit.size
            solution = yield from within(most, search.repaired(self._tour(cycle)))
        search.offer(solution)
        began = time.perf_counter()
        cycle = self._descent.polished(self._cycle(solution.answer), search.options.workers or usable_cores())
        if isinstance(solution := search.check_all_rules(self._tour(cycle)), Found):
            search.offer(solution)
        yield time.perf_counter() - began

    def _cycle(self, tour: Ints) -> Ints:
        """From the depot, or else from the tour's start."""
        return np.roll(self._trip.depot.closed(tour), self._trip.depot.length)

    def _tour(self, cycle: Ints) -> Found[Ints]:
        return Found(self._circuit.oriented(self._trip.depot.opened(cycle)), method=RuledDescent.name)


def _move_rules(circuit: Circuit) -> MoveRules:
    """A sum with gaps is taken from its least to its most."""
    sums = circuit.move_sums
    if not all(each.intervals for each in sums):
        raise GaveUp
    size, every = circuit.size + 1, np.concatenate([no_edges(), *(each.moves for each in sums)])
    keys = np.unique((every if circuit.directed else np.sort(every)) @ [size, 1])
    moves = Pairs(size, np.column_stack(np.divmod(keys, size)), directed=circuit.directed)
    table = np.zeros((len(moves) + 1, len(sums)))
    for column, each in enumerate(sums):
        np.add.at(table[:, column], moves.places(*each.moves.T), each.amounts)
    limits = [(each.intervals[0][0], each.intervals[-1][1]) for each in sums]
    return MoveRules(moves, table, *np.array(limits, dtype=float).reshape(-1, 2).T)
