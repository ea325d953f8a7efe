"""A cheapest tour with a few rules: the cheapest without them, changed as little as they need."""

from __future__ import annotations

import time
from contextlib import suppress

import numpy as np

from cpknight.core.incumbent import Incumbent
from cpknight.core.options import usable_cores
from cpknight.core.outcomes import Found, GaveUp, Outcome, Refuted
from cpknight.core.race import Steps, within
from cpknight.graphs.adjacency import Ints
from cpknight.graphs.pairs import Pairs
from cpknight.hamilton.best.descent import Descent, MoveRules
from cpknight.hamilton.best.round_trip import RoundTrip
from cpknight.solving.search import Search
from cpknight.tours.circuit import Circuit
from cpknight.tours.engines.annealing import as_a_table
from cpknight.tours.engines.base import TourEngine, is_hamiltonian
from cpknight.tours.engines.relaxed import RelaxedSearch
from cpknight.tours.engines.round_trip import trip_incumbent
from cpknight.tours.rules import Budget, Cardinality, Invariant, Rule

MOST_RULES = 40  # Each exchange is judged by every one.
# It stops once so many attempts, and this many seconds for each node, have gained nothing.
FEWEST_ATTEMPTS, PATIENCE_PER_NODE = 4, 0.004
WORK_TO_REPAIR, WORK_TO_REPAIR_PER_NODE = 0.1, 0.003


class RuledDescent(TourEngine):
    name = "exchanges"
    handles = (Rule,)

    def suits(self, circuit: Circuit) -> bool:
        weights = circuit.weights
        few_rules = (
            len(circuit.step_rules) + len(circuit.rules_of(Cardinality)) + len(circuit.rules_of(Budget))
            <= MOST_RULES
        )
        return (
            is_hamiltonian(circuit)
            and weights is not None
            and not weights.maximise
            and few_rules
            and not circuit.has(Invariant)
        )

    def is_needed(self, incumbent: Incumbent[Ints]) -> bool:
        return not incumbent.is_proved

    def run(self, circuit: Circuit, search: Search[Ints]) -> Steps[Outcome[Ints]]:
        inner = search.shared(RelaxedSearch, circuit)
        trip = inner.shared(trip_incumbent, inner.circuit).trip
        steps = as_a_table([rule.sum for rule in circuit.step_rules], shift=trip.depot.length)
        descent = Descent(trip, steps, _move_rules(circuit, trip), search.options.seed)
        attempts, gained_at, threads = 0, time.perf_counter(), search.options.workers or usable_cores()
        while inner.incumbent.best is not None and not inner.is_tight:
            best, cost, attempts = search.incumbent.best, search.incumbent.cost, attempts + 1
            # By turns it starts afresh, and from the incumbent with the rules on steps lifted for a while.
            start = inner.incumbent.best if best is None or attempts % 2 else best
            cycle = np.roll(
                trip.depot.closed(self._facing(circuit, inner.circuit, start.answer)), trip.depot.length
            )
            if start is best:
                *_, cycle = descent.polished(cycle, threads, keeps_steps=False)
            with suppress(GaveUp):
                yield from self._attempt(circuit, search, descent, trip, cycle, threads)
            if search.incumbent.cost < cost:
                attempts, gained_at = attempts % 2, time.perf_counter()
            patience = PATIENCE_PER_NODE * circuit.size * (search.incumbent.best is not None)
            if attempts >= FEWEST_ATTEMPTS and time.perf_counter() - gained_at > patience:
                break
        raise GaveUp

    def _facing(self, circuit: Circuit, relaxed: Circuit, tour: Ints) -> Ints:
        return tour if relaxed.directed else circuit.oriented(tour)

    def _attempt(
        self,
        circuit: Circuit,
        search: Search[Ints],
        descent: Descent,
        trip: RoundTrip,
        cycle: Ints,
        threads: int,
    ) -> Steps[None]:
        cycle = yield from descent.descended(cycle)
        tour = Found(circuit.oriented(trip.depot.opened(cycle)), method=self.name)
        if isinstance(solution := search.check_all_rules(tour), Refuted):
            yield search.work_to_build
            solution = yield from within(
                WORK_TO_REPAIR + WORK_TO_REPAIR_PER_NODE * circuit.size, search.repaired(tour)
            )
        search.offer(solution)
        cycle, began = np.roll(trip.depot.closed(solution.answer), trip.depot.length), time.perf_counter()
        *_, cycle = descent.polished(cycle, threads)
        if isinstance(
            solution := search.check_all_rules(
                Found(circuit.oriented(trip.depot.opened(cycle)), method=self.name)
            ),
            Found,
        ):
            search.offer(solution)
        yield time.perf_counter() - began


def _move_rules(circuit: Circuit, trip: RoundTrip) -> MoveRules:
    """A count with gaps is taken from its least to its most."""
    sums = [(rule.moves, rule.amounts, rule.low, rule.high) for rule in circuit.rules_of(Budget)]
    for rule in circuit.rules_of(Cardinality):
        if not rule.intervals:
            raise GaveUp
        moves, shift = np.array([*rule.made, *rule.avoided], dtype=np.int64).reshape(-1, 2), len(rule.avoided)
        amounts = np.repeat([1, -1], [len(rule.made), shift])
        sums.append((moves, amounts, rule.intervals[0][0] - shift, rule.intervals[-1][1] - shift))
    every = np.concatenate([trip.required[:0], *(moves for moves, *_ in sums)])
    known = Pairs(
        len(trip),
        trip.distinct(every) if circuit.directed == trip.directed else np.unique(np.sort(every), axis=0),
        directed=circuit.directed,
    )
    table = np.zeros((len(known) + 1, len(sums)))
    for column, (moves, amounts, _, _) in enumerate(sums):
        np.add.at(table[:, column], known.places(*moves.T), amounts)
    table[-1] = 0
    low, high = np.array([limits for _, _, *limits in sums], dtype=float).reshape(-1, 2).T
    return MoveRules(known, table, low, high)
