"""Necessary conditions: reasons for there being no placement that need no search."""

from collections.abc import Iterator

from cpknight.core.outcomes import Refuted
from cpknight.core.words import in_words, plural
from cpknight.queens.base import QueensProblem
from cpknight.queens.check import lines_by_direction, two_that_attack
from cpknight.queens.torus import polyas_obstacle
from cpknight.refutation.certificates import impossible, to_plain

_LINE_NAMES: dict[tuple[int, ...], str] = {(0, 1): "row", (1, 0): "column"}


def obstacles(problem: QueensProblem) -> Iterator[Refuted]:
    piece = problem.piece
    if pair := two_that_attack(problem, problem.indices(problem.placed)):
        reason = f"the {piece}s placed on {in_words(list(map(problem.name, pair)))} attack each other"
        yield impossible(reason, "attack", nodes=list(map(to_plain, pair)))
    if problem.number == "max":
        return
    pieces = plural(problem.number, str(piece))
    for direction, lines in lines_by_direction(problem):
        if lines < problem.number:
            name = _LINE_NAMES.get(direction) if problem.place.is_unbroken else None
            kind = plural(lines, name) if name else f"{plural(lines, 'line')} in the direction {direction}"
            reason = f"the board has only {kind} for {pieces}, and no two can share one"
            yield impossible(reason, "crowded", direction=list(direction))
    if (room := problem.size - len(problem.blocked)) < problem.number:
        place = "graph" if problem.board_or_none is None else "board"
        reason = f"the {place} has {plural(room, f'free {problem.node_word}')} for {pieces}"
        yield impossible(reason, "full")
    yield from polyas_obstacle(problem)
