"""Finding the answers that go at the end of a sheet of puzzles."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from cpknight.api import solutions, solve
from cpknight.core.errors import InputError, quote
from cpknight.core.problem import Problem, description_of, has_own_picture
from cpknight.core.result import Result, Status
from cpknight.drawing import check_drawable
from cpknight.drawing.sheets import sheets_page

# A problem that is no puzzle may take for ever, and `save` has no time limit of its own.
SECONDS_FOR_EACH = 120


def sheets(puzzles: Sequence[Any]) -> str:
    if not puzzles:
        raise InputError("the list is empty, so there are no puzzles to print")
    for puzzle in puzzles:
        if not isinstance(puzzle, Problem):
            raise InputError(
                f"{quote(puzzle)} cannot go on a sheet; give built-in problems, or your own with a picture()"
            )
        if not has_own_picture(puzzle):
            check_drawable(puzzle)
    return sheets_page([_answer(number, puzzle) for number, puzzle in enumerate(puzzles, 1)])


def _answer(number: int, puzzle: Problem) -> tuple[Result, bool]:
    if not (found := list(solutions(puzzle, limit=2, time_limit=SECONDS_FOR_EACH))):
        reason = solve(puzzle, time_limit=SECONDS_FOR_EACH).reason
        raise InputError(f"puzzle {number}, {quote(description_of(puzzle))}, has no answer: {reason}")
    return Result(status=Status.FEASIBLE, problem=puzzle, solution=found[0]), len(found) == 1
