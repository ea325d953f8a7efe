"""The ways in which a puzzle's strategies hand a problem to its model. CP-SAT loads only when one runs."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import replace
from itertools import chain
from typing import Any

from cpknight.core.errors import TimeLimitExceeded, TooLarge
from cpknight.core.options import Options
from cpknight.core.problem import PuzzleProblem
from cpknight.core.puzzle import Method
from cpknight.core.result import Result, Status


def solve(problem: PuzzleProblem, options: Options) -> Result:
    return solve_whole(problem.builder(), options)


def solve_whole(model: Any, options: Options) -> Result:
    from cpknight.cpsat.snapshot import Snapshot

    return Snapshot(model, options).best()


def solutions(problem: PuzzleProblem, options: Options) -> Iterator[Any]:
    return (result.solution for result in problem.builder().solutions(options))


def solve_briefly(model: Any, options: Options) -> Result:
    from cpknight.cpsat.parameters import BRIEF

    return solve_whole(model, replace(options, params=BRIEF))


def solve_quickly_or_fully(problem: PuzzleProblem, options: Options) -> Result:
    """A brief search without preparation settles most small problems before the full one would begin."""
    model = problem.builder()
    if not options.params and (result := solve_briefly(model, options)).status is not Status.UNKNOWN:
        return result
    return solve_whole(model, options)


def solve_with_rules(problem: PuzzleProblem, options: Options) -> Result:
    """The best that we know for a model, which reads the problem's keyword rules as it would a user's."""
    from cpknight.cpsat import auto

    return auto.search(problem.builder(), options)


def solutions_with_rules(problem: PuzzleProblem, options: Options) -> Iterator[Any]:
    from cpknight.cpsat import auto

    return (result.solution for result in auto.results(problem.builder(), options))


def after_the_first(first: Result, problem: PuzzleProblem, others: Iterable[Any]) -> Iterator[Any]:
    """Every solution, given a lazy listing and a quick result, which may prove that there is none."""
    if first.status is Status.UNKNOWN:
        raise TimeLimitExceeded(first.reason)
    if first.solution is None:
        return
    seen: set[Hashable] = set()
    for solution in chain([first.solution], others):
        if (identity := problem.identity(solution)) not in seen:
            seen.add(identity)
            yield solution


def improve(
    problem: PuzzleProblem, found: list[Any], bound: float, options: Options, strategy: str | None = None
) -> Result:
    """The model's answer, or the best of `found` and the hint, if the model cannot better that in time."""
    if options.hint is not None and problem.accepts(options.hint):
        found = [*found, options.hint]
    if not found:
        return solve(problem, options)
    sign = -1 if problem.maximises else 1

    def cost(solution: Any) -> float:
        return sign * (problem.objective_of(solution) or 0)

    best = min(found, key=cost)
    so_far = Result(status=Status.FEASIBLE, solution=best, bound=bound, strategy=strategy)
    options.report(so_far)
    try:
        result = solve(problem, replace(options, hint=best))
    except (TimeLimitExceeded, TooLarge):
        return so_far
    if result.status is Status.OPTIMAL:
        return result
    if result.bound is not None:
        bound = sign * max(sign * bound, sign * result.bound)
    is_better = result.solution is not None and cost(result.solution) <= cost(best)
    return replace(result if is_better else so_far, bound=bound)


WHOLE_MODEL = Method(solve, solutions)
