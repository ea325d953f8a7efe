"""`auto` and `patch` for queens."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace

from cpknight.core.options import Options
from cpknight.core.result import Result, Status
from cpknight.core.tiny import NotTiny
from cpknight.cpsat import strategies as models
from cpknight.queens import tiny
from cpknight.queens.check import lines_by_direction
from cpknight.queens.patch import can_patch, patch_queens
from cpknight.queens.problem import Queens
from cpknight.queens.reasons import refute_at_a_glance, with_blame
from cpknight.queens.solution import Placement
from cpknight.queens.torus import place_on_a_torus

NONE_FOUND = "a complete search found no placement"


def solve(problem: Queens, options: Options) -> Result:
    if not problem.has_objective and options.hint is not None and problem.accepts(options.hint):
        return Result(status=Status.FEASIBLE, solution=options.hint, strategy="hint")
    return _explained(_by_the_quickest, problem, options)


def solutions(problem: Queens, options: Options) -> Iterator[Placement]:
    def listed() -> Iterator[Placement]:
        yield from models.solutions(problem, options)

    yield from (
        listed()
        if problem.has_objective
        else models.after_the_first(solve(problem, options), problem, listed())
    )


def by_patching(problem: Queens, options: Options) -> Result:
    return replace(_explained(_by_patching, problem, options), strategy="patch")


def _explained(search: Callable[[Queens, Options], Result], problem: Queens, options: Options) -> Result:
    if (proof := refute_at_a_glance(problem)) is not None:
        return replace(proof, strategy="inspection")
    result = search(problem, options)
    if result.status is not Status.INFEASIBLE:
        return result
    return with_blame(result, problem, lambda easier: _is_soon_refuted(easier, options))


def _by_the_quickest(problem: Queens, options: Options) -> Result:
    try:
        placement = tiny.find_placement(problem, options)
    except NotTiny:
        constructed = place_on_a_torus(problem, options)
        return _by_patching(problem, options) if constructed is None else constructed
    if placement is None:
        return Result(status=Status.INFEASIBLE, reason=NONE_FOUND, strategy="bitset")
    return Result(status=Status.FEASIBLE, solution=placement, strategy="bitset")


def _by_patching(problem: Queens, options: Options) -> Result:
    stats: dict[str, int] = {}
    found = [patch_queens(problem, options, stats)] if can_patch(problem) else []
    wanted = _most_that_could_fit(problem) if problem.number == "max" else problem.number
    if found and len(found[0].cells) == wanted:
        status = Status.OPTIMAL if problem.has_objective else Status.FEASIBLE
        return Result(status=status, solution=found[0], strategy="patch", stats=stats)
    if problem.has_objective:
        return models.improve(problem, found, wanted, options, "patch")
    # The last window is the whole problem, which makes the method complete.
    return models.solve_quickly_or_fully(problem, options)


def _is_soon_refuted(problem: Queens, options: Options) -> bool:
    with suppress(NotTiny):
        return tiny.find_placement(problem, options) is None
    return models.solve_briefly(problem.builder(), options).status is Status.INFEASIBLE


def _most_that_could_fit(problem: Queens) -> int:
    return min((lines for _, lines in lines_by_direction(problem)), default=problem.size)
