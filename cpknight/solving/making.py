"""Random solutions, and puzzles with one answer."""

from __future__ import annotations

import random
from contextlib import suppress
from dataclasses import replace
from typing import Any, cast

from cpknight.core.clock import paced
from cpknight.core.errors import InputError, InvalidSolution, NotApplicable, TimeLimitExceeded
from cpknight.core.limits import check_limit
from cpknight.core.options import Options
from cpknight.core.outcomes import Found, GaveUp, Refuted
from cpknight.core.problem import Problem, model_of
from cpknight.core.result import Result, Status
from cpknight.core.validation import flag, whole_number
from cpknight.solving.answering import answer_by_policy
from cpknight.solving.checking import verify_solution
from cpknight.solving.conflict import irreducible
from cpknight.solving.listing import listed_within
from cpknight.solving.mixing import NotMixed
from cpknight.solving.puzzle import Draws
from cpknight.solving.task import Task
from cpknight.solving.task_search import TaskSearch, by_auto

MAX_SAMPLES = 10_000_000
MOST_LISTED = 20_000
SECONDS_TO_LIST = 10


class NoSolution(InputError):
    """There is no solution to choose. `result` says why."""

    result: Result


def sample(
    problem: Any, n: int, *, seed: int = 0, exact: bool = False, time_limit: float | None = None
) -> list[Any]:
    """`n` independent random solutions, among which there may be repeats.

    They are exactly uniform where the solutions can be counted quickly, and otherwise well mixed. With
    `exact` they are uniform, or `NotApplicable` is raised. If time runs out, `TimeLimitExceeded`.

    >>> from cpknight import Queens
    >>> len(set(sample(Queens(6), 100)))
    4
    """
    options = _options(time_limit, seed)
    number, exact = whole_number(n, "the number of samples", least=0), flag(exact, "exact")
    check_limit(number, MAX_SAMPLES, "samples", "the request")
    task = Task(problem)
    with options.clock.in_force():
        draws = _draws(task, number, exact, options)
        solutions = [task.solution(found) for found in paced(_drawn(task, draws) if number else [])]
        for solution in paced(solutions):
            verify_solution(task, solution)
    return solutions


def make_puzzle(problem: Any, *, seed: int = 0, time_limit: float | None = None) -> Any:
    """A puzzle with exactly one solution, and no clue to spare.

    A built-in problem gains `clues` or `placed` pieces; only the 1 that anchors a closed tour may be spare.
    A model must have one solution already, and its copy loses named rules. A problem of your own gives such a
    copy of its model. If time runs out, `TimeLimitExceeded`.

    >>> from cpknight import KnightTour, count
    >>> count(make_puzzle(KnightTour(5)))
    1
    """
    options = _options(time_limit, seed)
    task = Task(problem)
    with options.clock.in_force():
        if task.goal is not None:
            raise NotApplicable(
                f"a puzzle needs a problem without an objective, but the {task.description} asks for the best"
            )
        if task.given_model is not None:
            return (model_of(problem) if isinstance(problem, Problem) else problem).keeping(
                _needed_rules(task, options)
            )
        with suppress(GaveUp):
            puzzle, answer = problem.puzzle.add_clues(
                problem, _draws(task, 1, False, options)._replace(must_be_fair=False)
            )
            puzzle.verify(problem.puzzle.decode(puzzle, answer))
            return puzzle
    raise NotApplicable(
        f"puzzles are made from models, and from tours and queens that take clues; not the {task.description}"
    )


def _needed_rules(task: Task, options: Options) -> list[str]:
    """Rules make the answer unique just when they clash with "some other answer". So this is a conflict."""
    if task.problem is None and not task.model.tracked:
        raise InputError(
            "the model tracks no variables, so it has no answer to keep unique; call track() first"
        )
    if isinstance(found := by_auto(task, options), Refuted):
        raise _no_solution(task, answer_by_policy(task, "auto", lambda task: task.policies["auto"], options))
    verify_solution(task, task.solution(found))
    others = task.excluding(found)
    if isinstance(by_auto(others, options), Found):
        raise NotApplicable(
            f"the {task.description} has more than one solution, even with all its rules; "
            "a puzzle is made by dropping named rules, so add some until one solution is left"
        )
    rules = random.Random(options.seed).sample(others.rule_names, len(others.rule_names))
    needed, is_irreducible = irreducible(
        rules, lambda kept: isinstance(by_auto(others.keeping(kept), options), Refuted)
    )
    if not is_irreducible:
        raise TimeLimitExceeded(f"time ran out with {len(needed):,} of the {len(rules):,} rules left")
    return needed


def _no_solution(task: Task, result: Result) -> NoSolution:
    error = NoSolution(f"there is no solution to choose for the {task.description}: {result.reason}")
    error.result = result
    return error


def _options(time_limit: float | None, seed: int) -> Options:
    """With more than one thread, the solver's answers would not follow from the seed."""
    return Options(time_limit=time_limit, seed=seed, workers=1).running()


def _refuse_an_objective(task: Task) -> None:
    if task.goal is not None:
        raise InputError(
            f"random solutions need a problem without an objective, but the {task.description} asks for "
            "the best; list those with solutions() or --all"
        )


def _draws(task: Task, number: int, exact: bool, options: Options) -> Draws[Any]:
    _refuse_an_objective(task)
    result = answer_by_policy(task, "auto", lambda task: task.policies["auto"], options)
    if result.status is Status.INFEASIBLE:
        raise _no_solution(task, result)
    if result.solution is None:
        raise TimeLimitExceeded(result.reason)
    rng, problem = random.Random(options.seed), task.problem

    def fresh() -> Any:
        found = by_auto(task, replace(options, seed=rng.randrange(2**30)))
        assert isinstance(found, Found)
        return found.answer

    def by_listing(most: int, seconds: float) -> list[Any]:
        return [found.answer for found in _from_a_list(task, draws, most, seconds)]

    example = None if problem is None else problem.puzzle.encode(problem, result.solution)
    draws = Draws(number, exact, rng, options, example, fresh, by_listing)
    return draws


def _drawn(task: Task, draws: Draws[Any]) -> list[Found[Any]]:
    why = ""
    if task.problem is not None and not task.has_own_identity:
        try:
            return _confirmed(task, task.problem.puzzle.sample(task.problem, task.form, draws), draws.options)
        except NotMixed:
            why = "random exchanges do not mix all the solutions, and would give a biased sample; so "
        except GaveUp:
            pass
    # Most solutions that defeat the exchanges are far too many to list, so that does not get all the time.
    seconds = SECONDS_TO_LIST if why else draws.options.time_limit or SECONDS_TO_LIST
    try:
        return _from_a_list(task, draws, MOST_LISTED, seconds)
    except GaveUp:
        raise NotApplicable(
            f"{why}the {task.description} can be sampled only by listing every solution, which stops at "
            f"{MOST_LISTED:,} of them or after {seconds:g} s; for varied ones, solve it with several seeds"
        ) from None


def _confirmed(task: Task, answers: list[Any], options: Options) -> list[Found[Any]]:
    """The samplers see only the compiled form, so a model with rules checks what they draw."""
    search = TaskSearch(task, task.policies["auto"], options)
    solutions = [search.check_with_model(Found(answer)) for answer in paced(answers)]
    if not all(isinstance(solution, Found) for solution in solutions):
        raise InvalidSolution("a random solution breaks the model's constraints")
    return cast(list[Found[Any]], solutions)


def _from_a_list(task: Task, draws: Draws[Any], most: int, seconds: float) -> list[Found[Any]]:
    """Exactly uniform."""
    if len(listed := listed_within(seconds, task, most, draws.options)) > most:
        raise GaveUp
    return draws.rng.choices(listed, k=draws.number)
