"""The ways to answer: one solution, their number, all of them, random ones, or one from each start."""

import copy
from argparse import Namespace
from collections.abc import Callable, Generator, Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import partial
from typing import Any

from cpknight.api import count, solutions, solve
from cpknight.cli.commands.common import Case
from cpknight.cli.terminal import ExitStatus
from cpknight.cli.watching import INTERRUPTED, watched
from cpknight.comparison.progress import Progress
from cpknight.core.errors import TimeLimitExceeded
from cpknight.core.result import Result, Status
from cpknight.core.words import plural
from cpknight.drawing.text import result_text, solution_text
from cpknight.drawing.wording import number_text, printable
from cpknight.saved.results import FORMAT, result_to_json
from cpknight.solving.built_in import PuzzleProblem
from cpknight.solving.making import NoSolution, sample
from cpknight.tours.pictures.starts import all_starts_text

_EXIT_STATUSES = {Status.INFEASIBLE: ExitStatus.IMPOSSIBLE, Status.UNKNOWN: ExitStatus.UNDECIDED}


def _nothing(**_: Any) -> str:
    return ""


@dataclass(frozen=True, kw_only=True)
class Answer:
    """Something to print and save. It is only written out in the forms that are wanted."""

    text: Callable[..., str] = _nothing  # Takes `full`, as `result_text` does.
    json: Callable[[], str] = _nothing
    results: tuple[Result, ...] = ()  # What a picture would show.
    note: str = ""  # For standard error.
    status: ExitStatus = ExitStatus.ANSWERED


class Answerer:
    def __init__(self, arguments: Namespace, progress: Progress, *, record: bool) -> None:
        self._arguments, self._progress, self._record = arguments, progress, record
        self._began: float | None = None
        self._settings = {
            name: vars(arguments)[name] for name in ("strategy", "time_limit", "seed", "workers")
        }
        self._solve_settings: dict[str, Any] = self._settings | {"record": record, "proof": arguments.proof}

    def answers(self, cases: list[Case]) -> Generator[Answer, None, None]:
        arguments = self._arguments
        if arguments.all_starts:
            yield from self._from_each_start(cases)
            return
        answer = self._count if arguments.count else self._all if arguments.all else self._one
        answer = self._sample if arguments.sample else answer
        self._began = vars(arguments).get("began") if len(cases) == 1 else None
        is_a_number = arguments.count or (arguments.cases and not arguments.all)
        for number, (label, problem) in enumerate(cases):
            if len(cases) > 1 and not is_a_number:
                yield Answer(text=_fixed(("\n" if number else "") + printable(label)))
            yield from answer(copy.copy(problem))  # The copy takes its cached graphs with it.
            self._progress.done += 1

    def _one(self, problem: PuzzleProblem) -> Iterator[Answer]:
        for result in watched(problem, self._progress, began=self._began, **self._solve_settings):
            answer = _answer_of(result)
            if self._arguments.cases:
                line = result.status if result.objective is None else number_text(result.objective)
                answer = replace(answer, text=_fixed(line))
            elif result.reason == INTERRUPTED:  # --output is not written, so the whole tour is printed.
                answer = replace(answer, text=_fixed(result_text(result, full=True)))
            yield answer

    def _count(self, problem: PuzzleProblem) -> Iterator[Answer]:
        answer = Answer()
        try:
            # A Decimal prints past the 4,300 digits at which an int refuses.
            text = value = f"{Decimal(count(problem, **self._settings)):f}"
        except TimeLimitExceeded as error:
            text, value, answer = "unknown", "null", Answer(note=str(error), status=ExitStatus.UNDECIDED)
        yield replace(answer, text=_fixed(text), json=_fixed(f'{{"format": {FORMAT}, "count": {value}}}'))

    def _all(self, problem: PuzzleProblem) -> Iterator[Answer]:
        status = Status.OPTIMAL if problem.has_objective else Status.FEASIBLE
        blank = Result(status=status, problem=problem, strategy=self._arguments.strategy)
        found = 0
        try:
            for found, solution in enumerate(solutions(problem, **self._settings), 1):
                self._progress.title = f"{plural(found, 'solution')} so far"
                result = replace(blank, solution=solution, objective=problem.objective_of(solution))
                text = partial(_listed_text, problem, solution, is_first=found == 1)
                yield Answer(text=text, json=partial(result_to_json, result))
        except TimeLimitExceeded:
            note = f"time ran out after {plural(found, 'solution')}, so the list may be incomplete"
            yield Answer(note=note, status=ExitStatus.UNDECIDED)
            return
        if not found:
            yield _answer_of(replace(blank, status=Status.INFEASIBLE, reason="the search found no solution"))

    def _sample(self, problem: PuzzleProblem) -> Iterator[Answer]:
        arguments = self._arguments
        try:
            drawn = sample(problem, arguments.sample, seed=arguments.seed, time_limit=arguments.time_limit)
        except NoSolution as error:
            yield _answer_of(error.result)
            return
        except TimeLimitExceeded as error:
            yield Answer(note=str(error), status=ExitStatus.UNDECIDED)
            return
        for number, solution in enumerate(drawn):
            result = Result(status=Status.FEASIBLE, problem=problem, solution=solution, strategy="sample")
            text = partial(_listed_text, problem, solution, is_first=not number)
            yield Answer(text=text, json=partial(result_to_json, result), results=(result,))

    def _from_each_start(self, cases: list[Case]) -> Iterator[Answer]:
        results = []
        for _, problem in cases:
            result = solve(copy.copy(problem), **self._solve_settings)
            yield Answer(json=partial(result_to_json, result))
            # Only the replay page needs the tours, which between them may have millions of cells.
            results.append(
                replace(result, problem=problem, solution=result.solution if self._record else None)
            )
            self._progress.done += 1
        yield Answer(text=_fixed(all_starts_text(results)), results=tuple(results))


def _answer_of(result: Result) -> Answer:
    return Answer(
        text=partial(result_text, result),
        json=partial(result_to_json, result),
        results=(result,),
        status=_EXIT_STATUSES.get(result.status, ExitStatus.ANSWERED),
    )


def _listed_text(problem: PuzzleProblem, solution: Any, *, is_first: bool, full: bool) -> str:
    """A blank line parts solutions that take several lines."""
    text = solution_text(problem, solution)
    return text if is_first or "\n" not in text else f"\n{text}"


def _fixed(text: str) -> Callable[..., str]:
    return lambda **_: text
