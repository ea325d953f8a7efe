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
from cpknight.tours.engines.tiny import Bitset, OneOrTwoNodes
from cpknight.tours.rules import Opaque

QUICK = InTurn(Inspection(), OneOrTwoNodes(), Bitset(), Patching())

WORK_PER_ATTEMPT, WORK_PER_NODE = 0.01, 3e-6  # What a race counts for one `quick_tour`.
# To repair so few broken rules is quicker than to build the formula of `RuledCuts`, so it begins at once.
FEW_BROKEN = 12
DELAY, DELAY_PER_NODE, DELAY_PER_RULE = 0.2, 2e-4, 5e-3  # The work that a repair waits for otherwise.


def quick_tour(circuit: Circuit, options: Options, seed: int) -> Found[Ints] | Refuted:
    """It keeps only the ends and the required and forbidden moves. Raises `GaveUp` on a hard graph."""
    return decided(QUICK, circuit.relaxed(), replace(options, seed=seed))


class AnyTour(TourEngine):
    """The near miss, or else any tour. It overlooks the rules, so all is left to the repair."""

    name = "windows"

    def suits(self, circuit: Circuit) -> bool:
        return is_hamiltonian(circuit) and not circuit.has_only(*self.handles)

    def run(self, circuit: Circuit, search: Search[Ints]) -> Steps[Outcome[Ints]]:
        tour = search.near_miss
        # If no rule is seen to be broken, the model has rejected the tour, and it is unknown for how many.
        if not 0 < (broken := 0 if tour is None else circuit.broken(tour)) <= FEW_BROKEN:
            unseen = len(circuit.rules_of(Opaque))
            yield DELAY + DELAY_PER_NODE * (circuit.size + unseen) + DELAY_PER_RULE * broken
        if tour is None:
            if isinstance(quick := quick_tour(circuit, search.options, search.options.seed), Refuted):
                return quick
            tour = circuit.oriented(quick.answer)
        return Found(tour)
