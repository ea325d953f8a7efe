"""Cheapest tours: a greedy one, local search, Held and Karp's bound, and a model of the edges left."""

from __future__ import annotations

import math
from dataclasses import replace

from cpknight.core.clock import seconds_left
from cpknight.core.incumbent import Incumbent
from cpknight.core.options import Options
from cpknight.core.outcomes import Bounded, GaveUp, Outcome, Refuted
from cpknight.core.race import Steps
from cpknight.graphs.adjacency import Ints
from cpknight.hamilton.best.duals import Duals, EdgesLeft
from cpknight.hamilton.best.greedy import greedy_cycle
from cpknight.hamilton.best.incumbent import TripIncumbent
from cpknight.solving.search import Search
from cpknight.tours.circuit import Circuit
from cpknight.tours.engines.base import OneShotTourEngine
from cpknight.tours.engines.round_trip import TripEngine, is_cheapest, trip_incumbent

# Up to this size fast-tsp tries every subset of the nodes, which is slower than CP-SAT.
FEW_NODES = 20
# fast-tsp has stalled once it has gained nothing in this many seconds for each node.
PATIENCE_PER_NODE = 0.002
# The more edges are left, the slower CP-SAT is, so fast-tsp gets a further second for this many.
EDGES_PER_SECOND = 2_500
# Past this CP-SAT takes gigabytes, and would never finish.
MOST_EDGES = 500_000
# A search for any tour at all lists every move, so past this many fast-tsp first tries to repair its own.
MOST_MOVES_TO_LIST = 4_000_000


class Progress:
    """The local search and the relaxation, each of which several engines carry on."""

    def __init__(self, circuit: Circuit, search: Search[Ints]) -> None:
        # They load SciPy and the linear solver, which most tours do not need.
        from cpknight.hamilton.best.local_search import LocalSearch
        from cpknight.hamilton.best.relaxation import Relaxation

        self.incumbent = search.shared(trip_incumbent, circuit)
        self.local_search = LocalSearch(self.incumbent, self.incumbent.cycle, search.options)
        self.relaxation = Relaxation(self.incumbent, self.incumbent.cycle)

    def has_stalled(self, seconds: float) -> bool:
        return len(self.incumbent.trip) <= FEW_NODES or self.local_search.fruitless_seconds >= seconds

    def search_a_window(self) -> float:
        """Gives the seconds taken."""
        before = self.local_search.seconds
        self.local_search.step(self.relaxation.duals)
        return self.local_search.seconds - before


class CheapestEngine(TripEngine):
    def suits(self, circuit: Circuit) -> bool:
        return is_cheapest(circuit)

    def is_needed(self, incumbent: Incumbent[Ints]) -> bool:
        return incumbent.best is not None and not incumbent.is_proved


class Greedy(CheapestEngine, OneShotTourEngine):
    """A first tour from the cheapest edges. Missing moves may defeat it."""

    name = "greedy"

    def is_needed(self, incumbent: Incumbent[Ints]) -> bool:
        return not incumbent.is_proved

    def attempt(self, circuit: Circuit, search: Search[Ints]) -> Outcome[Ints]:
        incumbent = search.shared(trip_incumbent, circuit)
        incumbent.offer(cycle := greedy_cycle(incumbent.trip), self.name)
        if not incumbent.has_cycle and incumbent.trip.distances.move_count > MOST_MOVES_TO_LIST:
            if not incumbent.trip.takes_the_required(cycle):
                return Refuted("the required moves and the ends do not fit together in one tour")
            from cpknight.hamilton.best.local_search import LocalSearch

            local_search = LocalSearch(incumbent, cycle, search.options)
            while not incumbent.has_cycle and local_search.seconds < PATIENCE_PER_NODE * len(cycle):
                local_search.step()
        raise GaveUp


class LinKernighan(CheapestEngine):
    """Its work, like that of the bound, is timed and not counted, as fast-tsp takes no seed anyway."""

    name = "fast-tsp"

    def run(self, circuit: Circuit, search: Search[Ints]) -> Steps[Outcome[Ints]]:
        progress = search.shared(Progress, circuit)
        while not progress.has_stalled(PATIENCE_PER_NODE * circuit.size):
            yield progress.search_a_window()
        raise GaveUp


class HeldKarp(CheapestEngine):
    name = "held-karp"

    def run(self, circuit: Circuit, search: Search[Ints]) -> Steps[Outcome[Ints]]:
        relaxation = search.shared(Progress, circuit).relaxation
        while not relaxation.is_finished:
            before = relaxation.seconds
            relaxation.step()
            yield relaxation.seconds - before
        raise GaveUp


class EdgeProof(CheapestEngine):
    """CP-SAT on the edges that the bound leaves. The closer the tour is to the bound, the fewer they are."""

    name = "cuts"

    def run(self, circuit: Circuit, search: Search[Ints]) -> Steps[Outcome[Ints]]:
        progress = search.shared(Progress, circuit)
        incumbent, duals = progress.incumbent, progress.relaxation.duals
        while True:
            left = duals.edges_for(incumbent.cost, MOST_EDGES)
            if left is None and seconds_left() == math.inf:
                return Bounded(
                    duals.bound, "too many edges could be in a cheaper tour for a proof to be tried"
                )
            if left is None or not progress.has_stalled(len(left.possible) / EDGES_PER_SECOND):
                yield progress.search_a_window()
            elif _settles(incumbent, left, duals, search.options):
                raise GaveUp  # The incumbent is now proved best.
            else:
                return Bounded(duals.bound, "the weights have too many digits for a proof")


class RepeatableChoice(CheapestEngine, OneShotTourEngine):
    """fast-tsp has no seed, so which of several cheapest tours it finds is luck.

    One worker promises the same answer each time. So CP-SAT looks again, knowing only the least cost.
    """

    name = "cuts"

    def is_needed(self, incumbent: Incumbent[Ints]) -> bool:
        return incumbent.is_proved and incumbent.improvements > 1  # The first tour is no matter of luck.

    def attempt(self, circuit: Circuit, search: Search[Ints]) -> Outcome[Ints]:
        if search.options.workers != 1:
            raise GaveUp
        progress = search.shared(Progress, circuit)
        while not progress.relaxation.is_finished:
            progress.relaxation.step()
        afresh, duals = TripIncumbent(progress.incumbent.trip), progress.relaxation.duals
        afresh.shared.raise_bound(search.incumbent.cost, self.name)
        left = duals.edges_for(search.incumbent.cost, MOST_EDGES)
        if (
            left is not None
            and _settles(afresh, left, duals, search.options, progress.incumbent.cycle)
            and (best := afresh.shared.best)
        ):
            search.prefer(replace(best, answer=circuit.canonical(best.answer), method=afresh.shared.method))
        raise GaveUp


def _settles(
    incumbent: TripIncumbent, left: EdgesLeft, duals: Duals, options: Options, limit: Ints | None = None
) -> bool:
    """Whether the model of the edges that are left proves a cycle cheapest, of those up to `limit`."""
    # CP-SAT is slow to load, so a short time limit is spent on the tour first.
    from cpknight.hamilton.best.edge_model import EdgeModel

    model = EdgeModel(incumbent, left.possible, left.certain)
    for side in () if incumbent.trip.directed else duals.cuts:
        model.add_cut(side)
    if limit is not None:
        model.limit_to(limit)
    model.prove(options)
    return incumbent.is_proved
