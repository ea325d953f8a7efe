"""Count tours without listing them: all, or those that a symmetry leaves unchanged."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from cpknight.core.errors import NotApplicable
from cpknight.core.options import Options
from cpknight.graphs.adjacency import Ints
from cpknight.hamilton.elimination.tables import TooWide
from cpknight.hamilton.quotient import Orbits, Quotient, extend_automorphism, quotients
from cpknight.tours.cycle_form import CycleForm
from cpknight.tours.methods import count_by_elimination
from cpknight.tours.problem import TourProblem
from cpknight.tours.reasons.at_a_glance import refute_at_a_glance
from cpknight.tours.rules import Move


def count_fixed(problem: TourProblem, options: Options) -> Callable[[Ints | None], int]:
    """For a symmetry of the problem, given as each node's image: how many tours it leaves unchanged."""
    _check_countable(problem)
    if problem.symmetry is not None:
        raise NotApplicable("tours with a symmetry of their own are put in classes by listing them")
    if refute_at_a_glance(problem) is not None:
        return lambda image: 0
    form = CycleForm.of(problem)
    return lambda image: (
        count_by_elimination(problem, options) if image is None else _total(_quotients(form, image))
    )


def count(problem: TourProblem, options: Options) -> int:
    """Raises `NotApplicable` if the tours can only be listed."""
    _check_countable(problem)
    if problem.symmetry is None:
        return count_by_elimination(problem, options)
    return _total(symmetric_form(problem)[1])


def has_step_rules(problem: TourProblem) -> bool:
    """Whether it has rules about when a node is visited, beyond where the tour begins."""
    only_the_first = dict(problem.clues) in ({}, {problem.first: 1}) and problem.first != problem.end
    return len(problem.order) > 1 or (bool(problem.clues) and not only_the_first)


def _check_countable(problem: TourProblem) -> None:
    if problem.size < 3 or problem.has_objective or not problem.visits_all or has_step_rules(problem):
        raise NotApplicable(f"the tables cannot count the {problem.description}")


def _total(parts: list[Quotient]) -> int:
    try:
        return sum(quotient.count() for quotient in parts)
    except TooWide as error:
        raise NotApplicable(f"this graph is too wide to count by elimination: {error}") from None


def _quotients(form: CycleForm, image: Ints) -> list[Quotient]:
    extended = extend_automorphism(form.graph, image)
    if extended is None:
        raise NotApplicable("the symmetry does not keep the tour's rules")
    return list(quotients(form.graph, extended))


def symmetric_form(problem: TourProblem) -> tuple[CycleForm, list[Quotient]]:
    """The quotients that hold a problem's tours, whatever their clues and order, and what they lift to.

    A symmetric tour keeps the image of each rule too. With those added, the symmetry keeps the whole form.
    """
    network, turned = problem.network, problem.turned
    orbits, moves = Orbits(turned), network.adjacency
    start, end = problem.numbered_ends
    required = problem.numbered(problem.required)
    if problem.closed and start is not None and end is not None:
        required, end = np.vstack([required, [end, start]]), None
    elif not problem.closed and (start is None) != (end is None):
        start, end = (turned[end], end) if start is None else (start, turned[start])
    is_possible = problem.closed or (
        orbits.order == 2 and not problem.directed and (start is None or start != end == turned[start])
    )

    arcs = np.column_stack([moves.tails, moves.heads])
    is_usable = np.all([moves.has_arcs(*images.T) for images in orbits.powers(arcs)], axis=0)
    first, last = (None if node is None else network.labels([node])[0] for node in (start, end))
    symmetric = problem.with_rules(
        start=first,
        end=last,
        required=_moves(problem, np.concatenate(orbits.powers(required))),
        forbidden=problem.forbidden + _moves(problem, arcs[~is_usable]),
        clues={},
        order=(),
        symmetry=None,
    )
    form = CycleForm.of(symmetric)
    is_possible = is_possible and symmetric.network.adjacency.has_arcs(*required.T).all()
    return form, _quotients(form, turned) if is_possible else []


def _moves(problem: TourProblem, pairs: Ints) -> tuple[Move, ...]:
    distinct = np.unique(pairs if problem.directed else np.sort(pairs), axis=0)
    nodes = problem.network.labels(distinct.ravel())
    return tuple(zip(nodes[::2], nodes[1::2], strict=True))
