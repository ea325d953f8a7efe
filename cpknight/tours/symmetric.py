"""A symmetric tour, as a Hamiltonian cycle of a quotient graph that is then lifted to the whole board."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from cpknight.core.errors import NotApplicable
from cpknight.core.options import Options
from cpknight.core.race import GaveUp, Steps
from cpknight.core.result import Result, Status
from cpknight.graphs.adjacency import Ints
from cpknight.hamilton.quotient import Quotient
from cpknight.tours.bare import BareCycle
from cpknight.tours.counting import symmetric_form
from cpknight.tours.cycle_form import CycleForm
from cpknight.tours.methods import quick_attempt
from cpknight.tours.problem import TourProblem

# Where only some cycles lift to one tour, about half do. So this many failures suggest that none does.
ATTEMPTS = 12
WORK_PER_NODE = 3e-6


def by_quotients(problem: TourProblem, options: Options) -> Steps[Result]:
    """It takes no account of clues or an order. Every symmetric tour is in one of the quotients."""
    try:
        form, quotients = symmetric_form(problem)
    except NotApplicable:
        raise GaveUp from None
    undecided = [(quotient, BareCycle(quotient.graph)) for quotient in quotients]
    for attempt in range(ATTEMPTS):
        for quotient, bare in list(undecided):
            result = quick_attempt(bare, replace(options, seed=options.seed + attempt))
            if isinstance(result, CycleForm):
                pass
            elif result.solution is None:
                undecided.remove((quotient, bare))
            elif (cycle := next(_lifts(quotient, np.array(result.solution.nodes)), None)) is not None:
                return Result(status=Status.FEASIBLE, solution=replace(form, problem=problem).tour(cycle))
            yield WORK_PER_NODE * bare.size
        if not undecided:
            return Result(
                status=Status.INFEASIBLE,
                reason=f"a complete search found no tour with {problem.symmetry} symmetry",
            )
    raise GaveUp


def _lifts(quotient: Quotient, cycle: Ints) -> Iterator[Ints]:
    """Taking another of some parallel edges changes the voltage, and so may join what fell apart."""
    edges = [[u, v, 0] for u, v in np.sort(np.column_stack([cycle, np.roll(cycle, -1)])).tolist()]
    if (whole := quotient.lift(edges)) is not None:
        yield whole
    for edge in edges:
        for edge[2] in (*range(1, len(quotient.lifts[edge[0], edge[1]])), 0):
            if edge[2] and (whole := quotient.lift(edges)) is not None:
                yield whole
