"""The engines that work on the model itself, and so serve every puzzle. CP-SAT loads only when one runs."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from cpknight.core.incumbent import Incumbent
from cpknight.core.options import usable_cores
from cpknight.core.outcomes import Bounded, Found, GaveUp, Outcome
from cpknight.core.race import Steps
from cpknight.cpsat import WORK_PER_DETERMINISTIC_SECOND
from cpknight.solving.engine import Engine, OneShotEngine
from cpknight.solving.policy import Policy
from cpknight.solving.search import Search

if TYPE_CHECKING:
    from cpknight.cpsat.whole import WholeSearch

# The work that the other engines may do first. It is about what CP-SAT would spend on preparing its search.
HEAD_START, HEAD_START_PER_VARIABLE = 0.25, 5e-5
# With one worker the whole model takes turns, and starts afresh each time. So they are long, and grow.
FIRST_TURN, TURN_GROWTH = 8, 4  # The first is so many head starts.
RIVALS_SHARE = 0.5  # Of each turn, they get this much in return.
LEAST_GAIN = 0.002  # Of the cost. Rivals that gain no more, on it or on the bound, have stalled.
MOST_WAIT = 0.3  # Of the time limit, unless the rivals have a bound to show.
FIRST_TRY = 0.1  # In CP-SAT's deterministic seconds.


class WholeModel(OneShotEngine[object, Any]):
    """CP-SAT on the whole model, to the end."""

    name = "cpsat"

    def is_needed(self, incumbent: Incumbent[Any]) -> bool:
        return not incumbent.is_proved

    def attempt(self, form: object, search: Search[Any]) -> Outcome[Any]:
        return _final(self._whole(search).run())

    def solutions(self, form: object, search: Search[Any]) -> Iterator[Found[Any]]:
        return self._whole(search).solutions()

    def _whole(self, search: Search[Any]) -> WholeSearch[Any]:
        from cpknight.cpsat.whole import WholeSearch

        def offer(found: Found[Any], bound: float) -> None:
            search.incumbent.raise_bound(bound, self.name)
            search.offer(replace(found, method=self.name))

        return WholeSearch(search.model, search.options, search.incumbent, offer, search.stats)


def _final(outcome: Outcome[Any]) -> Outcome[Any]:
    """After CP-SAT has searched everything, only rounded weights can leave a solution short of a proof."""
    return Bounded(-math.inf) if isinstance(outcome, Found) and not outcome.is_best else outcome


class BriefModel(WholeModel):
    """A short search without preparation, which settles most small models before a full one would begin."""

    def attempt(self, form: object, search: Search[Any]) -> Outcome[Any]:
        if search.options.params or search.model.objective is not None:
            raise GaveUp
        return self._whole(search).run_briefly()


class SmallModel(BriefModel):
    """CP-SAT is at its best on a small model, so it gets the first try."""

    def attempt(self, form: object, search: Search[Any]) -> Outcome[Any]:
        if not search.model.is_small:
            raise GaveUp
        if search.model.objective is not None:
            return _final(self._whole(search).run_for(FIRST_TRY))
        return super().attempt(form, search)


class RacingModel(WholeModel):
    """The whole model beside other engines. It keeps a search complete, whatever they overlook."""

    def run(self, form: object, search: Search[Any]) -> Steps[Outcome[Any]]:
        yield search.work_to_build
        head_start = HEAD_START + HEAD_START_PER_VARIABLE * search.model.size
        has_spare_cores = (search.options.workers or usable_cores()) > 1
        yield head_start / 2 - HEAD_START / 3 if has_spare_cores else head_start
        whole, turn = self._whole(search), FIRST_TURN * head_start
        if search.engines_at_work > 1 and has_spare_cores:
            return _final((yield from whole.run_in_background()))
        while search.engines_at_work > 1:
            if search.incumbent.best is not None:
                yield from _while_rivals_gain(search, head_start)
                turn *= TURN_GROWTH  # They have stalled, so there is little to lose by keeping them waiting.
            try:
                return _final(whole.run_for(turn / WORK_PER_DETERMINISTIC_SECOND))
            except GaveUp:
                yield RIVALS_SHARE * turn
            turn *= TURN_GROWTH if search.incumbent.best is None else 1
        return _final(whole.run())


def _while_rivals_gain(search: Search[Any], patience: float) -> Steps[None]:
    incumbent, waited = search.incumbent, patience
    while incumbent.bound > -math.inf or waited < MOST_WAIT * (search.options.time_limit or math.inf):
        cost, bound = incumbent.cost, incumbent.bound
        yield (wait := max(patience, waited / 3) / 2)
        waited += wait
        gain = max(cost - incumbent.cost, incumbent.bound - bound if bound > -math.inf else 0)
        if gain <= LEAST_GAIN * abs(cost):
            return


class Improvement(Engine[object, Any]):
    """Large neighbourhood search for ever better solutions, from the incumbent."""

    name = "windows"

    def is_needed(self, incumbent: Incumbent[Any]) -> bool:
        return incumbent.best is not None and not incumbent.is_proved

    def run(self, form: object, search: Search[Any]) -> Steps[Outcome[Any]]:
        while True:
            assert search.incumbent.best is not None
            for better in (yield from search.neighbourhood_search.improved(search.incumbent.best)):
                search.offer(replace(better, method=self.name))


WHOLE_MODEL = Policy(
    WholeModel(),
    listers=(WholeModel(),),
    takes_any_rule=True,
    takes_hints=True,
    finds_conflicts=True,
    compiles=False,
)
# For a model that is of no puzzle. `strategies.py` gives `auto` more, but its conflicts are found by these.
MODEL_POLICIES = {"auto": WHOLE_MODEL, "cpsat": WHOLE_MODEL}
