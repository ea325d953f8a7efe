"""The engines for cheapest and longest tours, on the weights alone of a circuit that has more to it."""

from __future__ import annotations

import math
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

from cpknight.core.clock import check_time
from cpknight.core.errors import TimeLimitExceeded
from cpknight.core.incumbent import Incumbent
from cpknight.core.numbers import exact_sum
from cpknight.core.outcomes import Found, GaveUp, Outcome, Refuted
from cpknight.core.race import Steps, run_to_end
from cpknight.graphs.adjacency import Ints
from cpknight.hamilton.best.round_trip import edges_of
from cpknight.solving import policy
from cpknight.solving.driver import drive
from cpknight.solving.search import Search
from cpknight.tours.circuit import Circuit, UsersObjective
from cpknight.tours.engines.base import TourEngine
from cpknight.tours.engines.cheapest import Progress
from cpknight.tours.engines.round_trip import trip_incumbent
from cpknight.tours.rules import Rule

FEWEST_TO_PROVE = 100  # Nodes. With fewer, the whole model finds as good a bound.
PROOF_SHARE = 0.4  # Of the time that is left.


class RelaxedSearch(Search[Ints]):
    """It hands each bound on to the `outer` search, and each tour that happens to keep all the rules."""

    def __init__(self, circuit: Circuit, outer: Search[Ints]) -> None:
        self.circuit, self._whole, self._outer = circuit.with_weights_alone(), circuit, outer
        super().__init__(self.circuit, outer.options)
        self.stats, self.incumbent = outer.stats, Incumbent(self._hand_on)
        self._tried: Found[Ints] | None = None
        self.is_tight = False  # Whether its best tour is a solution of the whole circuit.
        if outer.incumbent.best is not None:
            self.offer(Found(outer.incumbent.best.answer, method=outer.incumbent.method))

    def cost_of(self, found: Found[Ints]) -> float:
        trip = self.shared(trip_incumbent, self.circuit).trip
        return exact_sum(trip.weights(edges_of(trip.depot.closed(found.answer))))

    def prefer(self, found: Found[Ints]) -> None:
        super().prefer(found)
        outer = self._outer
        with suppress(GaveUp):
            solution = outer.check_all_rules(self._for_the_whole(found))
            if isinstance(solution, Found) and outer.cost_of(solution) <= outer.incumbent.cost:
                outer.prefer(solution)

    def _for_the_whole(self, found: Found[Ints]) -> Found[Ints]:
        return Found(self._whole.oriented(found.answer), method=found.method)

    def _hand_on(self) -> None:
        outer, best, bound = self._outer, self.incumbent.best, self.incumbent.bound
        if best is not None and best is not self._tried:
            self._tried, self.is_tight, outer.near_miss = best, False, self._whole.oriented(best.answer)
            with suppress(GaveUp):
                if isinstance(solution := outer.check_all_rules(self._for_the_whole(best)), Found):
                    self.is_tight = True
                    outer.offer(solution)
        if not math.isfinite(bound):
            return
        if isinstance(objective := self._whole.objective, UsersObjective):
            least = math.ceil(objective.offset + objective.scale * Fraction(bound))
            outer.raise_bound_in_units(least, self.incumbent.method or Relaxed.name)
        else:
            outer.incumbent.raise_bound(bound, self.incumbent.method)


class Relaxed(TourEngine):
    """Run a plan on the weights alone, with no rules but required and forbidden moves."""

    name = "held-karp"
    handles = (Rule,)

    def __init__(self, *plans: policy.Plan) -> None:
        self.plan = policy.InTurn(*plans)

    def suits(self, circuit: Circuit) -> bool:
        return circuit.weights is not None and circuit.size >= 3

    def is_needed(self, incumbent: Incumbent[Ints]) -> bool:
        """The plan's own engines stop once the relaxation is solved."""
        return not incumbent.is_proved or any(
            engine.is_needed(incumbent) for engine in policy.engines_of(self.plan)
        )

    def run(self, circuit: Circuit, search: Search[Ints]) -> Steps[Outcome[Ints]]:
        inner = search.shared(RelaxedSearch, circuit)
        if isinstance(verdict := (yield from drive(self.plan, inner)), Refuted):
            return verdict if inner.circuit.directed == circuit.directed else replace(verdict, obstacle=None)
        raise GaveUp


class RelaxedProof(Relaxed):
    """For a plan that cannot pause. It only runs if no better bound is to be had in another way."""

    def run(self, circuit: Circuit, search: Search[Ints]) -> Steps[Outcome[Ints]]:
        inner = search.shared(RelaxedSearch, circuit)
        if not inner.is_tight:
            # Rules on steps hardly show in any linear relaxation, so there is no better bound for them.
            is_large = circuit.size >= FEWEST_TO_PROVE and search.incumbent.best is not None
            if not (circuit.step_rules and is_large):
                raise GaveUp
            inner.options = search.options.within(PROOF_SHARE * search.options.remaining())
        yield 0
        try:
            with inner.options.clock.in_force():
                return run_to_end(super().run(circuit, search))
        except TimeLimitExceeded:
            check_time()
            raise GaveUp from None


def held_karp_duals(circuit: Circuit, search: Search[Ints], most: int) -> tuple[Ints, list[Ints]]:
    """The edges that a tour no dearer than the incumbent may take, and a side of each cut that shows it."""
    best = search.incumbent.best
    if circuit.weights is None or not circuit.visits_all or best is None:
        raise GaveUp
    inner = search.shared(RelaxedSearch, circuit)
    if inner.incumbent.best is None:
        raise GaveUp
    duals, cost = inner.shared(Progress, inner.circuit).relaxation.duals, search.incumbent.cost
    if isinstance(objective := circuit.objective, UsersObjective):
        cost = math.floor((search.units_of(best) - objective.offset) / objective.scale)
    if (left := duals.edges_for(cost, most)) is None:
        raise GaveUp
    return left.possible, [side for side in duals.cuts if side.max() < circuit.size]
