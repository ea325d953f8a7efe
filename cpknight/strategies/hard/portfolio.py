"""Eliminate a narrow graph. Shrink a wide one, and race the methods on what is left."""

from __future__ import annotations

from contextlib import suppress
from typing import Any

from loky import cpu_count

from cpknight.boards.adjacency import Adjacency
from cpknight.problems import Options
from cpknight.strategies.hard.core import Core
from cpknight.strategies.hard.cuts import cut_steps, has_sat_extra
from cpknight.strategies.hard.elimination import Elimination
from cpknight.strategies.hard.parts import Impossible
from cpknight.strategies.hard.race import Steps, race
from cpknight.strategies.hard.tables import TooWide

CHEAP_JOIN = 2_000_000  # A cheap plan that needs more pairs of rows in one join was misjudged.
HEAD_START = 0.2  # The work that the others may do before CP-SAT is even loaded.


def by_portfolio(graph: Adjacency, options: Options, stats: dict[str, Any]) -> list[int] | None:
    """A Hamiltonian cycle, or None if there is none. `stats["method"]` says which method answered."""
    try:
        stats["method"], cycle = _race(graph, options, stats)
    except Impossible:
        stats["method"], cycle = "elimination", None
    except TooWide:  # Even a part for each edge would take too much memory.
        from cpknight.builders.cycle import find_cycle

        stats["method"], cycle = "cpsat", find_cycle(graph, options)
    return cycle


def _race(graph: Adjacency, options: Options, stats: dict[str, Any]) -> tuple[str, list[int] | None]:
    elimination = Elimination(graph, options)
    plan = elimination.plan()
    if plan is not None and plan.is_cheap():
        with suppress(TooWide):
            return "elimination", elimination.finish(plan, CHEAP_JOIN)
    elimination.shrink()
    shorter_plan = elimination.plan()
    if shorter_plan is not None and shorter_plan.is_cheap():
        with suppress(TooWide):
            return "elimination", elimination.finish(shorter_plan, CHEAP_JOIN)

    core = Core(graph, elimination.parts.simplest(), options)
    stats["core"] = len(core.covered)
    searches: dict[str, Steps] = {}
    if has_sat_extra():
        searches["cuts"] = cut_steps(core, options, stats)
    if plan is not None and (shorter_plan is None or plan.cost < shorter_plan.cost):
        searches["elimination"] = Elimination(graph, options).steps(plan)  # Shrinking has spoilt the order.
    elif shorter_plan is not None:
        searches["elimination"] = elimination.steps(shorter_plan)
    cores = options.workers or cpu_count()
    threads = cores - 1 if searches or cores == 1 else cores
    searches["cpsat"] = _cpsat_steps(core, options, threads)
    return race(searches, options)


def _cpsat_steps(core: Core, options: Options, threads: int) -> Steps:
    yield HEAD_START
    from cpknight.strategies.hard.circuit import circuit_steps

    return (yield from circuit_steps(core, options, threads))
