"""Why there is no placement, step by step, for each kind of certificate. The certificate has been checked."""

from __future__ import annotations

import numpy as np

from cpknight.boards.moves import NOWHERE, leap
from cpknight.core.words import plural
from cpknight.drawing import svg
from cpknight.drawing.explanations import MOST_LISTED, Explanation, Sentences
from cpknight.drawing.figure import Figure
from cpknight.drawing.wording import names
from cpknight.graphs.adjacency import Ints
from cpknight.queens.base import QueensProblem
from cpknight.queens.check import two_that_attack
from cpknight.refutation.certificates import Certificate, from_plain


def _attack(figure: Figure, problem: QueensProblem, certificate: Certificate) -> Sentences:
    board, piece = problem.board_or_none, problem.piece
    cells = two_that_attack(problem, np.unique(problem.indices(from_plain(list(certificate["nodes"])))))
    pair, both = problem.indices(cells), " and ".join(names(board, cells))
    figure.rings(pair, svg.RED)
    yield f"Two {piece}s are placed beforehand on {both}, and must stay there."
    figure.lines(pair[:1], pair[1:], svg.RED, piece, mutual=True)
    figure.pieces(pair, svg.RED, piece)
    figure.explain(svg.RED, f"{both} attack each other")
    yield "One attacks the other, wherever the rest may go."


def _crowded(figure: Figure, problem: QueensProblem, certificate: Certificate) -> Sentences:
    following = leap(problem.place, problem.place.region.coordinates(), tuple(certificate["direction"]))
    tails, lasts = np.flatnonzero(following != NOWHERE), np.flatnonzero(following == NOWHERE)
    lines = plural(len(lasts), "line")
    figure.lines(tails, following[tails], svg.AMBER, problem.piece, bold=1.5, mutual=True)
    figure.dots(lasts, svg.AMBER, size=0.3)
    figure.explain(svg.AMBER, f"only {lines}, with room for one {problem.piece} on each")
    yield f"The whole board is covered by {lines} along which a {problem.piece} moves."
    with figure.for_one_step():
        figure.pieces(lasts, svg.AMBER, problem.piece)
        yield f"Two {problem.piece}s on one line would attack each other, so each line holds one at most."
    yield _too_few(problem, len(lasts))


def _full(figure: Figure, problem: QueensProblem, certificate: Certificate) -> Sentences:
    free = np.setdiff1d(np.arange(problem.size), problem.indices(problem.blocked))
    room = plural(len(free), f"free {problem.node_word}")
    figure.dots(free, svg.AMBER, size=0.4)
    figure.explain(svg.AMBER, f"only {room}")
    yield f"Each {problem.piece} needs a {problem.node_word} of its own, and has {room} to choose from."
    yield _too_few(problem, len(free))


def _polya(figure: Figure, problem: QueensProblem, certificate: Certificate) -> Sentences:
    side, piece = problem.place.shape[0], problem.piece
    yield f"On a torus, {side} {piece}s take each row, each column and each diagonal exactly once."
    rows, columns = problem.place.region.coordinates()
    last, is_even = side - 1, certificate["divisor"] == 2

    def number_lines(numbers: Ints) -> None:
        for number in range(side):
            colour = svg.SERIES[number % len(svg.SERIES)]
            figure.figures(np.flatnonzero(numbers == number), colour, [number] * side)

    power = "" if is_even else "²"
    terms = [f"{number}{power}" for number in range(side)]
    total = sum(number ** (1 if is_even else 2) for number in range(side))
    working = f"{' + '.join(terms if side <= MOST_LISTED else [*terms[:3], '…', terms[-1]])} = {total:,}"
    for numbers, lines, letter in ((rows, "rows", "r"), (columns, "columns", "c")):
        with figure.for_one_step():
            number_lines(numbers % side)
            yield (
                f"Number the {lines} {letter} from 0 to {last}. Each has one {piece}, "
                f"so their {letter}{power} add up to {working}."
            )
    if not is_even:
        with figure.for_one_step():
            number_lines((rows - columns) % side)
            yield f"Modulo {side}, r - c numbers the falling diagonals, so the (r - c)² make {total:,} too."
    number_lines((rows + columns) % side)
    figure.explain(svg.SERIES[0], "the number of each square's line; in the end, of its rising diagonal")
    summed = "r + c" if is_even else "(r + c)²"
    yield f"Modulo {side}, r + c numbers the rising diagonals. So the {summed} add up to {total:,} too."
    times = "\N{MULTIPLICATION SIGN}"
    if is_even:
        by_diagonals, by_lines = total, 2 * total
        yield (
            f"Add up r + c. By diagonals that is {total:,}, "
            f"and by rows and columns {total:,} + {total:,} = {by_lines:,}."
        )
    else:
        by_diagonals, by_lines = 2 * total, 4 * total
        yield (
            f"Add up (r + c)² + (r - c)², which is 2r² + 2c². By diagonals that is 2 {times} {total:,} = "
            f"{by_diagonals:,}, and by rows and columns 4 {times} {total:,} = {by_lines:,}."
        )
    divided = " and ".join(
        f"{each:,} = {each // side:,} {times} {side} + {each % side}" for each in (by_diagonals, by_lines)
    )
    leave = f"{by_diagonals % side} and {by_lines % side}"
    yield f"The two must be equal modulo {side}, but they leave {leave}: {divided}."


def _too_few(problem: QueensProblem, room: int) -> str:
    return f"That is room for {plural(room, str(problem.piece))} at most, not {problem.number:,}."


EXPLANATIONS: dict[str, Explanation] = {
    "attack": _attack,
    "crowded": _crowded,
    "full": _full,
    "polya": _polya,
}
