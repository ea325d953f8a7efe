"""Count tours without listing them: all, or those that a symmetry leaves unchanged."""

from __future__ import annotations

from collections.abc import Callable

from cpknight.core.errors import NotApplicable
from cpknight.core.options import Options
from cpknight.graphs.adjacency import Ints
from cpknight.hamilton.elimination.tables import TooWide
from cpknight.hamilton.quotient import Quotient
from cpknight.tours.base import TourProblem
from cpknight.tours.cycle_form import CycleForm
from cpknight.tours.methods import count_by_elimination
from cpknight.tours.reasons.at_a_glance import refute_at_a_glance
from cpknight.tours.rules.symmetric import quotients_of, symmetric_form


def count_fixed(problem: TourProblem, options: Options) -> Callable[[Ints | None], int]:
    """For a symmetry of the problem, given as each node's image: how many tours it leaves unchanged."""
    _check_countable(problem)
    if problem.symmetry is not None:
        raise NotApplicable("tours with a symmetry of their own are put in classes by listing them")
    if refute_at_a_glance(problem) is not None:
        return lambda image: 0
    form = CycleForm.of(problem)
    return lambda image: (
        count_by_elimination(problem, options) if image is None else _total(quotients_of(form, image))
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
