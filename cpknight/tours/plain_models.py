"""How `auto` answers a plain `Model`."""

from dataclasses import replace
from typing import Any

from cpknight.core.incumbent import Incumbent
from cpknight.core.outcomes import Outcome
from cpknight.solving.engine import OneShotEngine
from cpknight.solving.model_engines import WHOLE_MODEL, WholeModel
from cpknight.solving.policy import InTurn
from cpknight.solving.search import Search


class OwnCircuit(OneShotEngine[object, Any]):
    """A model with one circuit constraint gets the engines for tours."""

    name = "cpsat"

    def is_needed(self, incumbent: Incumbent[Any]) -> bool:
        return not incumbent.is_proved

    def attempt(self, form: object, search: Search[Any]) -> Outcome[Any]:
        from cpknight.tours.adoption import solved_as_a_tour  # It loads CP-SAT.

        return solved_as_a_tour(search)


AUTO = replace(WHOLE_MODEL, plan=InTurn(OwnCircuit(), WholeModel()))
