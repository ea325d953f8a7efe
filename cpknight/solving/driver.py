"""The driver: it runs a plan's engines, and decides how far each may be believed.

`TaskSearch`, which calls it, then reads the status off the verdict and the incumbent.
"""

from __future__ import annotations

from contextlib import closing
from dataclasses import replace
from typing import Any, TypeAlias

from cpknight.core.clock import check_time
from cpknight.core.errors import TooLarge
from cpknight.core.options import Options
from cpknight.core.outcomes import A, Bounded, Found, GaveUp, Outcome, Refuted
from cpknight.core.race import Steps, favoured, interleaved, run_to_end
from cpknight.solving.engine import Engine, Fit
from cpknight.solving.policy import Favoured, InTurn, Plan, Race, Repaired, When
from cpknight.solving.search import Form, Search

# What ends a search while engines are left. A solution does not: it goes to the incumbent, and each engine
# leaves once it is no longer needed.
Verdict: TypeAlias = Refuted | Bounded


def drive(plan: Plan, search: Search[A]) -> Steps[Verdict]:
    """Raises `GaveUp` when the last engine has left, whether or not there is an incumbent by then."""
    match plan:
        case InTurn():
            return (yield from _in_turn(plan, search))
        case Race():
            members = {str(rank): drive(member, search) for rank, member in enumerate(plan.plans)}
            return (yield from interleaved(members))[1]
        case When():
            if not plan.condition(search.form):
                raise GaveUp
            return (yield from drive(plan.plan, search))
        case Favoured():
            return (yield from favoured(plan.work, plan.share, drive(plan.plan, search)))
        case Repaired():
            return (yield from _run(plan.engine, search, repairs=True))
        case _:
            return (yield from _run(plan, search, repairs=False))


def decide(plan: Plan, search: Search[A]) -> Steps[Found[A] | Refuted]:
    """Any one solution, or a proof that there is none, for an engine that has a smaller search to make."""
    try:
        if isinstance(verdict := (yield from drive(plan, search)), Refuted):
            return verdict
    except GaveUp:
        pass
    if search.incumbent.best is None:
        raise GaveUp
    return search.incumbent.best


def decided(plan: Plan, form: Form, options: Options) -> Found[Any] | Refuted:
    """`decide`, run to its end."""
    return run_to_end(decide(plan, Search(form, options)))


def _in_turn(plan: InTurn, search: Search[A]) -> Steps[Verdict]:
    last = GaveUp()
    for member, engines in zip(plan.plans, plan.engines, strict=True):
        if not any(engine.is_needed(search.incumbent) for engine in engines):
            continue
        try:
            return (yield from drive(member, search))
        except GaveUp as leaving:
            last = leaving if leaving.args else last  # The last reason that was given.
    raise last


def _run(engine: Engine[Any, A], search: Search[A], *, repairs: bool) -> Steps[Verdict]:
    incumbent = search.incumbent
    if not engine.is_needed(incumbent) or (fit := engine.fit(search.form)) is Fit.NONE:
        raise GaveUp
    search.engines_at_work += 1
    try:
        with closing(_attempt(engine, fit, search, repairs=repairs)) as steps:
            while engine.is_needed(incumbent):
                check_time()
                yield next(steps)
    except StopIteration as stop:
        verdict: Verdict = stop.value
        return verdict
    except TooLarge:
        if incumbent.best is None:  # Otherwise the solution stands, though it cannot be improved.
            raise
    finally:
        search.engines_at_work -= 1
    raise GaveUp


def _attempt(engine: Engine[Any, A], fit: Fit, search: Search[A], *, repairs: bool) -> Steps[Verdict]:
    outcome: Outcome[A] = yield from engine.run(search.form, search)
    # What holds with fewer rules holds with all of them, so a relaxation may refute and bound.
    if isinstance(outcome, Refuted):
        return replace(outcome, method=outcome.method or engine.name)
    if isinstance(outcome, Bounded):
        search.incumbent.raise_bound(outcome.bound, engine.name)
        return outcome
    found = replace(outcome, method=outcome.method or engine.name)
    if fit is Fit.RELAXED:
        found = yield from _made_valid(replace(found, cost=None, is_best=False), search, repairs=repairs)
    search.offer(found)
    raise GaveUp  # Even after a solution the plan goes on, as a later engine may improve on it.


def _made_valid(found: Found[A], search: Search[A], *, repairs: bool) -> Steps[Found[A]]:
    """A relaxation's answer is a solution only if it keeps the other rules too, by luck or by repair."""
    try:
        if isinstance(solution := search.check_all_rules(found), Found):
            return solution
    except GaveUp:
        pass
    search.near_miss = found.answer
    if not repairs:
        raise GaveUp
    yield search.work_to_build
    return (yield from search.repaired(found))
