"""Any objective, by way of its linear relaxation.

Good tours keep close to the relaxation's solution, so CP-SAT gets only the variables whose reduced costs are
small. One search mixes those with the incumbent's, to find a better tour. Another takes more of them round by
round. Once that has all that a better tour could use, it is a proof.
"""

from __future__ import annotations

import math
from contextlib import closing, suppress
from dataclasses import replace
from typing import TYPE_CHECKING, cast

import numpy as np

from cpknight.core.incumbent import Incumbent
from cpknight.core.options import Options
from cpknight.core.outcomes import Bounded, GaveUp, Outcome, Refuted
from cpknight.core.race import Steps, interleaved, within
from cpknight.graphs.adjacency import Bools, Ints
from cpknight.graphs.metrics import Floats
from cpknight.solving.model_engines import Improvement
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
GROWTH, SLOW_GROWTH = 1.6, 1.2  # Of the number of variables.
FIRST_EFFORT, EFFORT_GROWTH, GUIDED_EFFORT = 1.0, 1.6, 0.3  # In CP-SAT's deterministic seconds.
EFFORT_PER_VARIABLE = 1.2e-4
# Without the circuit constraint a round is several times quicker, but the cuts may take many to do its work.
ROUNDS_WITH_CUTS = 10
LEAST_NOISE = 0.08  # A guided round sees each reduced cost times a random number from this to 1.
WORK_TO_REPAIR, WINDOWS_SHARE = 0.5, 0.25
_EXACT = {
    "add_lp_constraints_lazily": False,
    "root_lp_iterations": 100_000,
    "cp_model_probing_level": 0,
    "symmetry_level": 0,
}


def is_dense(circuit: Circuit) -> bool:
    return circuit.move_count > 2 * FEW_LINKS_PER_NODE * circuit.size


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
        rounds = _Rounds(Covers(cast("TourSpace", search.space), places), search)
        return (yield from interleaved({"rounds": rounds.all(sides), "windows": rounds.windows()}))[1]


class _Rounds:
    def __init__(self, covers: Covers, search: Search[Ints]) -> None:
        self.covers, self._search, self._links = covers, search, covers.space.links
        self._rng = np.random.default_rng(search.options.seed)
        self._is_exact_at_work, self._has_ended = True, False

    def all(self, sides: list[Ints]) -> Steps[Outcome[Ints]]:
        try:
            for work in self.covers.bounded(sides):
                self.raise_bound(self.covers.relaxation.bound)
                yield work
            return (yield from interleaved({"guided": self.guided(), "exact": self.exact()}))[1]
        finally:
            self._has_ended = True

    def windows(self) -> Steps[Outcome[Ints]]:
        """They mend the flaws that joining leaves, and are all there is until the relaxation is solved."""
        search = self._search
        with closing(Improvement().run(None, search)) as steps:
            while not self._has_ended and search.incumbent.best is not None:
                yield next(steps) / WINDOWS_SHARE
        raise GaveUp

    def guided(self) -> Steps[Outcome[Ints]]:
        """Where the relaxation is far from whole, this finds the good tours, and gets the larger share."""
        from cpknight.cpsat.parameters import LEAN

        covers, search = self.covers, self._search
        share = 3 if covers.in_use > 3 * self._links.size and len(covers.columns) > FEW_VARIABLES * 3 else 0.5
        count, connected = float(covers.in_use + self._links.size), self._links.directed
        failures, fruitless, spent = 0, 0.0, 0.0
        while search.incumbent.best is not None and (self._is_exact_at_work or fruitless < 1 + spent / 3):
            cost, effort = search.incumbent.cost, max(GUIDED_EFFORT, count * EFFORT_PER_VARIABLE)
            starts = [point for point, _ in covers.space.points(search.incumbent.best)]
            last = covers.guided(
                min(starts, key=lambda point: len(covers.space.broken(point))),
                _least(covers.slacks * self._rng.uniform(LEAST_NOISE, 1, len(covers.slacks)), count),
                self._options(),
                {**LEAN, "optimize_with_core": True, "max_deterministic_time": effort},
                connected=connected,
            )
            yield from self._offer(last)
            spent += last.work
            failures, fruitless = (
                (0, 0) if search.incumbent.cost < cost else (failures + 1, fruitless + last.work)
            )
            boldness = -0.5 if not last.is_exhausted else 1 if last.work < effort / 4 else 0.4
            count = min(count * SLOW_GROWTH**boldness, len(covers.columns))
            connected ^= failures % 3 == 2 and not self._links.directed
            yield last.work * (1 + failures) / share
        raise GaveUp

    def exact(self) -> Steps[Outcome[Ints]]:
        covers, search = self.covers, self._search
        count, effort, level = covers.in_use + self._links.size / 2, FIRST_EFFORT, 2
        rounds_with_cuts = 0 if self._links.directed else ROUNDS_WITH_CUTS
        while True:
            below = _to_beat(search)
            needed = int((covers.slacks <= below - 1 - covers.relaxation.bound).sum())
            has_all = needed <= max(count, FEW_VARIABLES)
            tuning = {**_EXACT, "linearization_level": level, "max_deterministic_time": effort}
            is_free = _least(covers.slacks, needed if has_all else count)
            last = covers.best_below(below, is_free, self._options(), tuning, connected=rounds_with_cuts <= 0)
            if last.bound == math.inf:
                return Refuted()
            yield from self._offer(last)
            self.raise_bound(last.bound)
            if last.bound >= _to_beat(search):
                return Bounded(-math.inf)  # It is proved, unless the weights have too many digits for that.
            has_gained = _to_beat(search) < below
            yield last.work
            if last.is_exhausted and last.cycles > 1:
                rounds_with_cuts -= 1
            elif last.is_exhausted and not has_all:
                count *= GROWTH if last.cycles or count < FEW_VARIABLES else SLOW_GROWTH
            elif last.is_exhausted and not has_gained:
                break  # The model has turned down the best point, for a reason that is overlooked here.
            elif not last.is_exhausted:
                if 2 * needed > len(is_free):
                    break  # So little is ruled out that the whole model does as well, and without restarts.
                effort, level = effort * EFFORT_GROWTH, level if last.cycles else 2 - level
                rounds_with_cuts *= has_gained or not last.cycles
        self._is_exact_at_work = False
        raise GaveUp

    def raise_bound(self, bound: float) -> None:
        """It need only hold for the tours that cost less than the incumbent."""
        if (bound := min(bound, _to_beat(self._search))) > -math.inf:
            self._search.raise_bound_in_units(math.ceil(bound), ReducedCosts.name)

    def _options(self) -> Options:
        return replace(self._search.options, workers=1, seed=int(self._rng.integers(2**31)))

    def _offer(self, last: Round) -> Steps[None]:
        """The tour that its cycles make, repaired if need be."""
        search = self._search
        if last.point is not None and self.covers.space.cost(last.point) < _to_beat(search):
            with suppress(GaveUp):
                tour = replace(self.covers.tour_from(last.point), method=ReducedCosts.name)
                if isinstance(solution := search.check_all_rules(tour), Refuted):
                    solution = yield from within(WORK_TO_REPAIR, search.repaired(tour))
                search.offer(solution)


def _least(slacks: Floats, count: float) -> Bools:
    """So many of them, and any that tie with those."""
    return slacks <= (np.sort(slacks)[min(int(count), len(slacks)) - 1] if count >= 1 and len(slacks) else -1)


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
