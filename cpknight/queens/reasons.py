"""Reasons for there being no placement."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any

from cpknight.core.certificates import impossible, to_plain
from cpknight.core.errors import TimeLimitExceeded
from cpknight.core.result import Result
from cpknight.core.words import in_words, plural
from cpknight.queens.check import lines_by_direction, two_that_attack
from cpknight.queens.problem import Queens
from cpknight.queens.torus import refute_on_a_torus

_LINE_NAMES: dict[tuple[int, ...], str] = {(0, 1): "row", (1, 0): "column"}
# The search for the queens to blame is a courtesy, so it is kept short.
MOST_SUSPECTS = 100
MOST_CELLS = 40_000


def refute_at_a_glance(problem: Queens) -> Result | None:
    piece = problem.piece
    if pair := two_that_attack(problem, problem.indices(problem.placed)):
        reason = f"the {piece}s placed on {_named(problem, pair)} attack each other"
        return impossible(reason, "attack", nodes=list(map(to_plain, pair)))
    if problem.number == "max":
        return None
    pieces = plural(problem.number, str(piece))
    for direction, lines in lines_by_direction(problem):
        if lines < problem.number:
            name = _LINE_NAMES.get(direction) if problem.place.is_unbroken else None
            kind = plural(lines, name) if name else f"{plural(lines, 'line')} in the direction {direction}"
            reason = f"the board has only {kind} for {pieces}, and no two can share one"
            return impossible(reason, "crowded", direction=list(direction))
    if (room := problem.size - len(problem.blocked)) < problem.number:
        place = "graph" if problem.board is None else "board"
        reason = f"the {place} has {plural(room, f'free {problem.node_word}')} for {pieces}"
        return impossible(reason, "full")
    return refute_on_a_torus(problem)


def with_blame(result: Result, problem: Queens, is_refuted: Callable[[Queens], bool]) -> Result:
    """An `infeasible` result, with a reason that names placed pieces which alone rule out a solution."""
    culprits = list(problem.placed)
    if len(culprits) <= MOST_SUSPECTS and problem.size <= MOST_CELLS:
        with suppress(TimeLimitExceeded):
            for suspect in problem.placed:
                others = [cell for cell in culprits if cell != suspect]
                if is_refuted(problem.with_arguments(placed=tuple(others))):
                    culprits = others
    if not culprits:
        return result
    subject = f"the {problem.piece}{'s' * (len(culprits) > 1)} placed on {_named(problem, culprits)}"
    verb = "cannot stand together" if len(culprits) > 1 else "cannot stand"
    return replace(result, reason=f"a complete search found that {subject} {verb} in any solution")


def _named(problem: Queens, cells: list[Any]) -> str:
    names = [problem.name(cell) for cell in cells[:MOST_SUSPECTS]]
    return in_words(names + [f"{len(cells) - len(names):,} more"] * (len(cells) > len(names)))
