"""A symmetric tour, as a Hamiltonian cycle of a quotient graph that is then lifted to the whole board."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from cpknight.core.clock import paced
from cpknight.core.errors import NotApplicable
from cpknight.core.options import Options
from cpknight.core.race import GaveUp, Steps
from cpknight.core.result import Result, Status
from cpknight.graphs.adjacency import Ints
from cpknight.hamilton.permutations import Orbits, extend_automorphism
from cpknight.hamilton.quotient import Quotient, quotients
from cpknight.tours.base import TourProblem
from cpknight.tours.cycle_form import CycleForm
from cpknight.tours.methods import quick_attempt
from cpknight.tours.rules.bare import BareCycle
from cpknight.tours.rules.keywords import Move

# Where only some cycles lift to one tour, about half do. So this many failures suggest that none does.
ATTEMPTS = 12
WORK_PER_NODE = 3e-6


def by_quotients(problem: TourProblem, options: Options) -> Steps[Result]:
    """It takes no account of clues or an order. Every symmetric tour is in one of the quotients."""
    try:
        form, parts = symmetric_form(problem)
    except NotApplicable:
        raise GaveUp from None
    undecided = [(quotient, BareCycle(quotient.graph)) for quotient in parts]
    for attempt in range(ATTEMPTS):
        for quotient, bare in list(undecided):
            result = quick_attempt(bare, replace(options, seed=options.seed + attempt))
            if isinstance(result, CycleForm):
                pass
            elif result.solution is None:
                undecided.remove((quotient, bare))
            elif (cycle := quotient.lift_whole(np.array(result.solution.nodes))) is not None:
                return Result(status=Status.FEASIBLE, solution=replace(form, problem=problem).tour(cycle))
            yield WORK_PER_NODE * bare.size
        if not undecided:
            return Result(
                status=Status.INFEASIBLE,
                reason=f"a complete search found no tour with {problem.symmetry} symmetry",
            )
    raise GaveUp


def quotients_of(form: CycleForm, image: Ints) -> list[Quotient]:
    """`image` must keep the problem's moves."""
    extended = extend_automorphism(form.graph, image)
    if extended is None:
        raise NotApplicable("the symmetry does not keep the tour's rules")
    return list(quotients(form.graph, extended))


def symmetric_form(problem: TourProblem) -> tuple[CycleForm, list[Quotient]]:
    """The quotients that hold a problem's tours, whatever their clues and order, and what they lift to.

    A symmetric tour keeps the image of each rule too. With those added, the symmetry keeps the whole form.
    """
    turned, orbits = problem.turned, Orbits(problem.turned)
    start, end = problem.numbered_ends
    required = problem.numbered(problem.required)
    if problem.closed and start is not None and end is not None:
        required, end = np.vstack([required, [end, start]]), None
    elif not problem.closed and (start is None) != (end is None):
        start, end = (int(turned[end]), end) if start is None else (start, int(turned[start]))
    first, last = (None if node is None else problem.network.labels([node])[0] for node in (start, end))
    symmetric = problem.with_rules(
        start=first,
        end=last,
        required=_moves(problem, np.concatenate(orbits.powers(required))),
        forbidden=_moves(problem, _unusable(problem, orbits)),
        clues={},
        order=(),
        symmetry=None,
    )
    form, moves = CycleForm.of(symmetric), symmetric.network.adjacency
    # A turn that keeps a path swaps its ends, and so reverses its moves.
    is_possible = problem.closed or (
        orbits.order == 2 and not problem.directed and (start is None or start != end == turned[start])
    )
    is_possible = is_possible and all(v in moves.neighbours(u) for u, v in required.tolist())
    return form, quotients_of(form, turned) if is_possible else []


def _unusable(problem: TourProblem, orbits: Orbits) -> Ints:
    """The moves that the turn takes, sooner or later, to one that is forbidden or is no move at all."""
    unusable = orbits.powers(problem.numbered(problem.forbidden))
    assert problem.board is not None
    if not problem.board.is_flat or not problem.board.has_square_names or problem.piece.exact_offsets:
        moves = problem.all_moves.adjacency
        arcs = np.column_stack([moves.tails, moves.heads])
        unusable += [arcs[~moves.has_arcs(*images.T)] for images in paced(orbits.powers(arcs)[1:])]
    return np.concatenate(unusable)


def _moves(problem: TourProblem, pairs: Ints) -> tuple[Move, ...]:
    distinct = np.unique(pairs if problem.directed else np.sort(pairs), axis=0)
    nodes = problem.network.labels(distinct.ravel())
    return tuple(zip(nodes[::2], nodes[1::2], strict=True))
