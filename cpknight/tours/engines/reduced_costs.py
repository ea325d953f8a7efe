"""Any objective, by way of its linear relaxation.

Good tours keep close to the relaxation's solution, so CP-SAT gets only the variables whose reduced costs are
small, and more of them round by round. Once it has all that a better tour could use, its search is a proof.
"""

from __future__ import annotations

import math
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from cpknight.core.incumbent import Incumbent
from cpknight.core.outcomes import Bounded, GaveUp, Outcome, Refuted
from cpknight.core.race import Steps, within
from cpknight.graphs.adjacency import Ints
from cpknight.solving.search import Search
from cpknight.tours.circuit import Circuit
from cpknight.tours.engines.base import TourEngine
from cpknight.tours.engines.relaxed import held_karp_duals
from cpknight.tours.rules import Rule

if TYPE_CHECKING:
    from cpknight.tours.space.covers import Covers, Round
    from cpknight.tours.space.space import TourSpace

MOST_LINKS = 60_000
FEW_LINKS_PER_NODE = 10
FEW_VARIABLES = 700  # A round with no more takes next to no time.
# How the number of variables grows: boldly, or cautiously while it is not known how many a solution needs.
GROWTH, CAUTIOUS_GROWTH = 1.6, 1.2
CLOSE = 1.12  # Counts in a smaller ratio are not worth a try between them.
FIRST_EFFORT, EFFORT_GROWTH = 1.0, 1.6  # In CP-SAT's deterministic seconds.
# Without the circuit constraint a round is several times quicker, but the cuts may take many to do its work.
ROUNDS_WITH_CUTS = 10
WORK_TO_REPAIR = 0.5


def is_dense(circuit: Circuit) -> bool:
    return circuit.move_count > 2 * FEW_LINKS_PER_NODE * circuit.size


@dataclass
class _Schedule:
    """What the next round gets."""

    count: float  # Of variables.
    uses_the_relaxation: bool  # Where that is highly fractional, CP-SAT is quicker without it.
    rounds_with_cuts: int
    effort: float = FIRST_EFFORT
    exhausted: float = 0  # The most variables that have been searched to the end.

    @property
    def tuning(self) -> dict[str, Any]:
        return {
            "linearization_level": 2 * self.uses_the_relaxation,
            "max_deterministic_time": self.effort,
            "add_lp_constraints_lazily": False,
            "root_lp_iterations": 100_000,
            "cp_model_probing_level": 0,
            "symmetry_level": 0,
        }

    def advance(self, last: Round, *, has_gained: bool) -> None:
        if not last.is_exhausted:
            self.rounds_with_cuts *= has_gained or not last.cycles
            if (
                self.count > CLOSE * self.exhausted > 0
            ):  # Fewer variables are far easier, if they have a solution.
                self.count = math.sqrt(self.count * self.exhausted)
            else:
                self.effort, self.count = (
                    self.effort * EFFORT_GROWTH,
                    self.count * (1 if last.cycles else CLOSE),
                )
                self.uses_the_relaxation ^= not has_gained
        elif last.cycles > 1:
            self.rounds_with_cuts -= 1
        else:
            is_easy = last.cycles or self.count < FEW_VARIABLES
            self.exhausted, self.count = self.count, 1 + self.count * (GROWTH if is_easy else CAUTIOUS_GROWTH)


class ReducedCosts(TourEngine):
    name = "relaxation"
    handles = (Rule,)

    def suits(self, circuit: Circuit) -> bool:
        return circuit.objective is not None and circuit.size >= 3

    def is_needed(self, incumbent: Incumbent[Ints]) -> bool:
        return not incumbent.is_proved

    def run(self, circuit: Circuit, search: Search[Ints]) -> Steps[Outcome[Ints]]:
        from cpknight.tours.space.covers import Covers

        places, sides = _worth_a_look(circuit, search)
        covers = Covers(cast("TourSpace", search.space), places)
        for work in covers.bounded(sides):
            self._raise_bound(covers.relaxation.bound, search)
            yield work
        is_fractional = covers.in_use > 4 * circuit.size and covers.in_use < len(covers.slacks)
        rounds_with_cuts = 0 if cast("TourSpace", search.space).links.directed else ROUNDS_WITH_CUTS
        return (
            yield from self._rounds(
                covers, _Schedule(covers.in_use, not is_fractional, rounds_with_cuts), search
            )
        )

    def _rounds(self, covers: Covers, plan: _Schedule, search: Search[Ints]) -> Steps[Outcome[Ints]]:
        slacks, options = covers.slacks, replace(search.options, workers=1)
        while True:
            below = _to_beat(search)
            needed = int(slacks.searchsorted(below - 1 - covers.relaxation.bound, side="right"))
            if has_all := needed <= max(plan.count, FEW_VARIABLES):
                plan.count = needed
            slack = slacks[int(plan.count) - 1] if plan.count >= 1 else -1
            last = covers.search(slack, below, options, plan.tuning, connected=plan.rounds_with_cuts <= 0)
            if __import__("os").environ.get("DBG"):
                print(
                    f"   {search.options.clock.elapsed():.2f} {plan} /{needed} exh {last.is_exhausted} lp {covers.relaxation.bound:.1f} bound {last.bound} below {below} cyc {last.cycles}",
                    last.point is not None and search.space.cost(last.point),
                )
            if last.bound == math.inf:
                return Refuted()
            if last.point is not None:
                yield from self._offer(covers, last.point, search)
            self._raise_bound(last.bound, search)
            if last.bound >= _to_beat(search):
                return Bounded(-math.inf)  # It is proved, unless the weights have too many digits for that.
            yield last.work
            has_gained = _to_beat(search) < below
            if has_all and last.is_exhausted and last.cycles == 1 and not has_gained:
                raise GaveUp  # The model has turned down the best point, for a reason that is overlooked here.
            if has_all and not last.is_exhausted and 2 * needed > len(slacks) and plan.effort > FIRST_EFFORT:
                raise GaveUp  # So little is ruled out that the whole model does as well, and without restarts.
            plan.advance(last, has_gained=has_gained)

    def _offer(self, covers: Covers, point: Ints, search: Search[Ints]) -> Steps[None]:
        with suppress(GaveUp):
            tour = replace(covers.tour_from(point), method=self.name)
            if isinstance(solution := search.check_all_rules(tour), Refuted):
                solution = yield from within(WORK_TO_REPAIR, search.repaired(tour))
            search.offer(solution)

    def _raise_bound(self, bound: float, search: Search[Ints]) -> None:
        """It need only hold for the tours that cost less than the incumbent."""
        if (bound := min(bound, _to_beat(search))) > -math.inf:
            search.raise_bound_in_units(math.ceil(bound), self.name)


def _to_beat(search: Search[Ints]) -> float:
    return math.inf if search.incumbent.best is None else search.units_of(search.incumbent.best)


def _worth_a_look(circuit: Circuit, search: Search[Ints]) -> tuple[Ints, list[Ints]]:
    """The places of the links that a better tour could take, and the sides of subtour cuts to begin with."""
    with suppress(GaveUp):
        if is_dense(circuit):
            edges, sides = held_karp_duals(circuit, search, MOST_LINKS)
            links = cast("TourSpace", search.space).links
            places = np.append(
                links.places(*edges.T), [] if circuit.directed else links.places(*edges.T[::-1])
            ).astype(int)
            to_the_depot = np.flatnonzero(links.ends.max(axis=1) >= circuit.size)
            return np.union1d(places[places >= 0], to_the_depot), sides
    if circuit.move_count > 2 * MOST_LINKS:
        raise GaveUp
    return np.arange(len(cast("TourSpace", search.space).links)), []
