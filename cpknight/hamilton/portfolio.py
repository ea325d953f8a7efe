"""Eliminate a narrow graph. Shrink a wide one, and race the methods on what is left."""

from __future__ import annotations

from contextlib import suppress
from typing import Any

from cpknight.core.options import Options, usable_cores
from cpknight.graphs.adjacency import Adjacency
from cpknight.hamilton.cuts import cut_steps
from cpknight.hamilton.elimination.parts import Impossible
from cpknight.hamilton.elimination.search import Elimination
from cpknight.hamilton.elimination.tables import TooWide
from cpknight.hamilton.kernel import Kernel
from cpknight.hamilton.race import Steps, race

CHEAP_JOIN = 2_000_000  # A cheap plan that needs more pairs of rows in one join was misjudged.
HEAD_START = 0.2  # The work that the others may do before CP-SAT is even loaded.


def by_portfolio(graph: Adjacency, options: Options, stats: dict[str, Any]) -> list[int] | None:
    """A Hamiltonian cycle, or None if there is none. `stats["method"]` says which method answered."""
    try:
        stats["method"], cycle = _race(graph, options, stats)
    except Impossible:
        stats["method"], cycle = "elimination", None
    except TooWide:  # Even a part for each edge would take too much memory.
        from cpknight.hamilton.circuit import find_cycle

        stats["method"], cycle = "cpsat", find_cycle(graph, options)
    return cycle


def _race(graph: Adjacency, options: Options, stats: dict[str, Any]) -> tuple[str, list[int] | None]:
    elimination = Elimination(graph)
    plan = elimination.plan()
    if plan is not None and plan.is_cheap():
        with suppress(TooWide):
            return "elimination", elimination.finish(plan, CHEAP_JOIN)
    elimination.shrink()
    shorter_plan = elimination.plan()
    if shorter_plan is not None and shorter_plan.is_cheap():
        with suppress(TooWide):
            return "elimination", elimination.finish(shorter_plan, CHEAP_JOIN)

    kernel = Kernel(graph, elimination.parts.simplest())
    stats["kernel"] = len(kernel.covered)
    searches: dict[str, Steps] = {"cuts": cut_steps(kernel, options, stats)}
    if plan is not None and (shorter_plan is None or plan.cost < shorter_plan.cost):
        searches["elimination"] = Elimination(graph).steps(plan)  # Shrinking has spoilt the order.
    elif shorter_plan is not None:
        searches["elimination"] = elimination.steps(shorter_plan)
    threads = (options.workers or usable_cores()) - 1
    searches["cpsat"] = _cpsat_steps(kernel, options, threads)
    return race(searches)


def _cpsat_steps(kernel: Kernel, options: Options, threads: int) -> Steps:
    yield HEAD_START
    from cpknight.hamilton.kernel_circuit import circuit_steps

    return (yield from circuit_steps(kernel, options, threads))
