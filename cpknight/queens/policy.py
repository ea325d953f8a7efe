"""Which engines answer a queens problem, in which order, and with what share."""

from __future__ import annotations

from cpknight.queens import counting
from cpknight.queens.baselines.backtracking import Backtracking
from cpknight.queens.baselines.min_conflicts import MinConflicts
from cpknight.queens.engines import Bitset, Inspection, Patching, SettledPatching, TorusConstruction
from cpknight.queens.packing import Packing
from cpknight.solving.baseline import no_objective
from cpknight.solving.model_engines import (
    WHOLE_MODEL,
    BriefModel,
    Improvement,
    RacingModel,
    SmallModel,
    WholeModel,
)
from cpknight.solving.policy import InTurn, Policy, Race, Repaired, When

# An engine is passed over if it does not fit the packing, or is not needed beside the incumbent.
AUTO = InTurn(
    Inspection(),
    When(lambda packing: not packing.is_plain(), SmallModel()),
    Bitset(),
    TorusConstruction(),
    Patching(),
    When(Packing.is_plain, InTurn(BriefModel(), WholeModel())),
    # Rules and objectives of the user's own.
    Race(InTurn(Repaired(SettledPatching()), Improvement()), RacingModel()),
)

POLICIES = {
    "auto": Policy(
        AUTO,
        listers=(WholeModel(),),
        counter=counting.count_fixed,
        takes_any_rule=True,
        takes_hints=True,
        finds_conflicts=True,
        lists_by_solving=True,
    ),
    "cpsat": WHOLE_MODEL,
    **{baseline.name: baseline.policy(no_objective) for baseline in (Backtracking(), MinConflicts())},
    # The last window is the whole problem, which makes patching complete.
    "patch": Policy(InTurn(Inspection(), Patching(), BriefModel(), WholeModel()), refusal=no_objective),
}
