"""Random solutions, and puzzles with one answer."""

from __future__ import annotations

import copy
import random
from collections.abc import Iterator, Mapping
from typing import Any, TypeVar

from cpknight.core.clock import paced
from cpknight.core.draws import Draws, by_listing
from cpknight.core.errors import InputError, NotApplicable, TimeLimitExceeded
from cpknight.core.limits import check_limit
from cpknight.core.options import Options
from cpknight.core.problem import PuzzleProblem
from cpknight.core.question import ProblemQuestion, Question, question_of
from cpknight.core.result import Result, Status
from cpknight.core.strategies import Strategy
from cpknight.core.validation import flag, whole_number

P = TypeVar("P", bound=PuzzleProblem)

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
    question = question_of(problem)
    with options.clock.in_force():
        draws = _draws(question, number, exact, options)
        return list(_verified(question, draws)) if number else []


def make_puzzle(problem: P, *, seed: int = 0, time_limit: float | None = None) -> P:
    """The same problem with `clues` or `placed` pieces added, so that it has exactly one solution.

    No added clue can be spared, but for the 1 that anchors a closed tour. If time runs out,
    `TimeLimitExceeded`.

    >>> from cpknight import KnightTour, count
    >>> count(make_puzzle(KnightTour(5)))
    1
    """
    options = _options(time_limit, seed)
    question = question_of(problem)
    with options.clock.in_force():
        _refuse_an_objective(question)
        if not isinstance(question, ProblemQuestion) or problem.puzzle.add_clues is None:
            raise NotApplicable(
                f"puzzles are made from built-in tours and queens, which take clues; not from the "
                f"{question.description}"
            )
        draws = _draws(question, 1, False, options)
        puzzle, answer = problem.puzzle.add_clues(problem, draws)
        puzzle.verify(answer)
        return puzzle  # type: ignore[no-any-return]


def _options(time_limit: float | None, seed: int) -> Options:
    """With more than one thread, the solver's answers would not follow from the seed."""
    return Options(time_limit=time_limit, seed=seed, workers=1).running()


def _refuse_an_objective(question: Question) -> None:
    if question.goal is not None:
        raise InputError(
            f"random solutions need a problem without an objective, but the {question.description} asks for "
            "the best; list those with solutions() or --all"
        )


def _draws(question: Question, number: int, exact: bool, options: Options) -> Draws:
    _refuse_an_objective(question)
    result = Strategy.of("auto")(question.subject, options)
    if result.status is Status.INFEASIBLE:
        error = NoSolution(f"there is no solution to choose for the {question.description}: {result.reason}")
        error.result = result
        raise error
    if result.solution is None:
        raise TimeLimitExceeded(result.reason)
    return Draws(number, exact, random.Random(options.seed), options, result.solution)


def _verified(question: Question, draws: Draws) -> Iterator[Any]:
    method = question.methods["auto"]
    found = None if method.sample is None else method.sample(question.posed, draws)
    if found is None:
        assert method.solutions is not None
        seconds = draws.options.time_limit or SECONDS_TO_LIST
        found = by_listing(method.solutions, question.posed, draws, MOST_LISTED, seconds)
        if found is None:
            raise NotApplicable(
                f"the {question.description} can be sampled only by listing every solution, which stops at "
                f"{MOST_LISTED:,} of them or after {seconds:g} s; solve it with several seeds instead"
            )
    for solution in paced(found):
        question.verify_listed(solution)
        # Tracked values can be changed, so a repeat must not be the same object.
        yield copy.deepcopy(solution) if isinstance(solution, Mapping) else solution
