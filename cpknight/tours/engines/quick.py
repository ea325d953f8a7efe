"""Any tour, by the engines that take little time. Those for rules start from one."""

from __future__ import annotations

from dataclasses import replace

from cpknight.core.options import Options
from cpknight.core.outcomes import Found, Outcome, Refuted
from cpknight.core.race import Steps
from cpknight.graphs.adjacency import Ints
from cpknight.solving.driver import decided
from cpknight.solving.policy import InTurn
from cpknight.solving.search import Search
from cpknight.tours.circuit import Circuit
from cpknight.tours.engines.base import TourEngine, is_hamiltonian
from cpknight.tours.engines.inspection import Inspection
from cpknight.tours.engines.patching import Patching
from cpknight.tours.engines.tiny import Bitset, EveryOrder

QUICK = InTurn(Inspection(), EveryOrder(), Bitset(), Patching())

WORK_PER_ATTEMPT, WORK_PER_NODE = 0.01, 3e-6  # What a race counts for one `quick_tour`.
# A tour that breaks no more rules than this is repaired sooner than clauses are even stated.
FEW_BROKEN = 12
DELAY, DELAY_PER_NODE = 0.2, 2e-4  # The work that a repair waits for otherwise.


def quick_tour(circuit: Circuit, options: Options, seed: int) -> Found[Ints] | Refuted:
    """It keeps only the ends and the required and forbidden moves. Raises `GaveUp` on a hard graph."""
    return decided(QUICK, circuit.relaxed(), replace(options, seed=seed))


class AnyTour(TourEngine):
    """A tour that overlooks the rules, so that all is left to the repair."""

    name = "windows"

    def suits(self, circuit: Circuit) -> bool:
        return is_hamiltonian(circuit) and not circuit.has_only(*self.keeps)

    def run(self, circuit: Circuit, search: Search[Ints]) -> Steps[Outcome[Ints]]:
        tour = search.near_miss
        # With none seen to be broken, the fault lies in opaque rules, and may be any number of them.
        if tour is None or not 0 < circuit.broken(tour) <= FEW_BROKEN:
            yield DELAY + DELAY_PER_NODE * circuit.size
        if tour is None:
            if isinstance(quick := quick_tour(circuit, search.options, search.options.seed), Refuted):
                return quick
            tour = circuit.oriented(quick.answer)
        return Found(tour)
