"""The whole model on a solver other than CP-SAT."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from cpknight.core.errors import InputError, Undecided
from cpknight.core.incumbent import Incumbent
from cpknight.core.outcomes import Bounded, Found, Outcome, Refuted
from cpknight.solving.engine import OneShotEngine
from cpknight.solving.model_engines import WHOLE_MODEL
from cpknight.solving.policy import Policy
from cpknight.solving.search import Search


@dataclass
class OtherSolver(OneShotEngine[object, Any]):
    name: str  # CPMpy's for it.

    def is_needed(self, incumbent: Incumbent[Any]) -> bool:
        return not incumbent.is_proved

    def attempt(self, form: object, search: Search[Any]) -> Outcome[Any]:
        from cpknight.solvers.client import solved

        if search.options.params:
            raise InputError(f"params are CP-SAT's, and {self.name} cannot take them")
        found, least = solved(search.model, self.name, search.options.workers)
        if found is not None:
            search.offer(replace(found, method=self.name))
        if least == math.inf and search.incumbent.best is None:
            return Refuted()
        if math.isfinite(least):
            search.raise_bound_in_units(int(least), self.name)
            return Bounded(-math.inf, f"the weights were rounded for {self.name}, so this is no proof")
        if search.incumbent.is_proved:
            return Bounded(-math.inf)
        raise search.options.clock.out_of_time() if search.options.time_limit is not None else Undecided()

    def solutions(self, form: object, search: Search[Any]) -> Iterator[Found[Any]]:
        from cpknight.solvers.client import listed

        cost = None
        if search.model.objective is not None:
            if isinstance(self.attempt(form, search), Refuted):
                return
            if search.incumbent.best is None or not search.incumbent.is_proved:
                raise InputError(
                    f"the objective has too many digits for {self.name} to tell which solutions are optimal"
                )
            cost = search.units_of(search.incumbent.best)
        yield from listed(search.model, cost, self.name, search.options.workers)


def on_another_solver(solver: str) -> Policy:
    return replace(WHOLE_MODEL, plan=OtherSolver(solver), listers=(OtherSolver(solver),))
