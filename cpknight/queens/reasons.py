"""Reasons for there being no placement."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from cpknight.boards import Cell
from cpknight.boards.lines import directions
from cpknight.boards.network import cell_indices
from cpknight.core.certificates import impossible
from cpknight.core.errors import TimeLimitExceeded
from cpknight.core.result import Result
from cpknight.core.words import in_words, plural
from cpknight.queens.check import attacking_pair, straight_lines
from cpknight.queens.problem import Queens

_LINE_NAMES: dict[tuple[int, ...], str] = {(0, 1): "row", (1, 0): "column"}
# The search for the queens to blame is a courtesy, so it is kept short.
MOST_SUSPECTS = 100
MOST_CELLS = 40_000


def refute_at_a_glance(problem: Queens) -> Result | None:
    board, piece = problem.board, problem.piece
    if pair := attacking_pair(board, piece, cell_indices(board, problem.placed)):
        reason = f"the {piece}s placed on {_named(problem, pair)} attack each other"
        return impossible(reason, "attack", nodes=[list(cell) for cell in pair])
    if problem.number == "max":
        return None
    pieces = plural(problem.number, str(piece))
    for direction in directions(board, piece) if board.is_flat else ():
        if (lines := straight_lines(board, direction)) < problem.number:
            name = None if board.region.hole_count else _LINE_NAMES.get(direction)
            kind = plural(lines, name) if name else f"{plural(lines, 'line')} in the direction {direction}"
            reason = f"the board has only {kind} for {pieces}, and no two can share one"
            return impossible(reason, "crowded", direction=list(direction))
    if (room := problem.size - len(problem.blocked)) < problem.number:
        reason = f"the board has {plural(room, f'free {problem.node_word}')} for {pieces}"
        return impossible(reason, "full")
    return None


def with_blame(result: Result, problem: Queens, is_refuted: Callable[[Queens], bool]) -> Result:
    """An `infeasible` result, with a reason that names placed pieces which alone rule out a solution."""
    culprits = list(problem.placed)
    if len(culprits) <= MOST_SUSPECTS and problem.size <= MOST_CELLS:
        with suppress(TimeLimitExceeded):
            for suspect in problem.placed:
                others = [cell for cell in culprits if cell != suspect]
                if is_refuted(replace(problem, placed=tuple(others))):
                    culprits = others
    if not culprits:
        return result
    subject = f"the {problem.piece}{'s' * (len(culprits) > 1)} placed on {_named(problem, culprits)}"
    verb = "cannot stand together" if len(culprits) > 1 else "cannot stand"
    return replace(result, reason=f"a complete search found that {subject} {verb} in any solution")


def _named(problem: Queens, cells: list[Cell]) -> str:
    names = [problem.name(cell) for cell in cells[:MOST_SUSPECTS]]
    return in_words(names + [f"{len(cells) - len(names):,} more"] * (len(cells) > len(names)))
