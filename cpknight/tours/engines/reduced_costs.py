"""Any objective, by way of its linear relaxation.

Good tours keep close to the relaxation's solution, so CP-SAT gets only the variables whose reduced costs are
small, and more of them round by round. Once it has all that a better tour could use, its search is a proof.
"""

from __future__ import annotations

import math
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING, cast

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
    from cpknight.tours.space.covers import Covers
    from cpknight.tours.space.space import TourSpace

MOST_LINKS = 60_000
FEW_LINKS_PER_NODE = 10
# How the number of variables grows after a round with no solution, and after one whose best is a tour.
CAUTIOUS_GROWTH, GROWTH = 1.1, 1.6
FIRST_EFFORT, EFFORT_GROWTH = 1.0, 1.6  # In CP-SAT's deterministic seconds.
# Without the circuit constraint a round is several times quicker, but the cuts may take many to do its work.
ROUNDS_WITH_CUTS = 12
WORK_TO_REPAIR = 1.0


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
        return (yield from self._rounds(covers, search))

    def _rounds(self, covers: Covers, search: Search[Ints]) -> Steps[Outcome[Ints]]:
        from cpknight.cpsat.parameters import LEAN

        slacks, options = covers.slacks, replace(search.options, workers=1)
        is_directed = cast("TourSpace", search.space).links.directed
        count = float(max(covers.in_use, 1))
        effort, level, cut_rounds, failures = FIRST_EFFORT, 2, 0, 0
        while True:
            below = _to_beat(search)
            gap = below - 1 - covers.relaxation.bound
            needed = int(slacks.searchsorted(gap, side="right"))
            count = needed if needed < GROWTH * count else count
            tuning = {
                **LEAN,
                "cp_model_presolve": True,
                "linearization_level": level,
                "max_deterministic_time": effort,
            }
            tuning |= {"add_lp_constraints_lazily": False, "root_lp_iterations": 100_000}
            connected = is_directed or cut_rounds >= ROUNDS_WITH_CUTS
            slack = slacks[int(count) - 1] if count else -1
            found = covers.search(slack, below, options, tuning, connected=connected)
            import os

            if os.environ.get("DBG"):
                print(
                    f"   {search.options.clock.elapsed():.2f} count {count:.0f}/{needed} level {level} conn {connected} exh {found.is_exhausted} lp {covers.relaxation.bound:.1f} bound {found.bound} below {below}",
                    [(search.space.cost(p), len(search.space.links.cycles(p))) for p in found.points[-1:]],
                )
            if found.bound == math.inf:
                return Refuted()
            is_tour = False
            for point in found.points[-1:]:
                is_tour = len(cast("TourSpace", search.space).links.cycles(point)) == 1
                yield from self._offer(covers, point, search)
            self._raise_bound(found.bound, search)
            if found.bound >= _to_beat(search):
                return Bounded(-math.inf)  # Proved, unless the weights have too many digits for that.
            yield found.work
            if not found.is_exhausted:
                effort, level = effort * EFFORT_GROWTH, 2 - level
            elif found.points and not is_tour:
                cut_rounds += 1
            elif count >= needed:
                raise GaveUp  # The model has turned down the best point, for a reason that is overlooked here.
            else:
                failures += 1
                count = 1 + count * (GROWTH if found.points else CAUTIOUS_GROWTH ** (1 + failures // 3))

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
        if circuit.move_count > 2 * FEW_LINKS_PER_NODE * circuit.size:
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
