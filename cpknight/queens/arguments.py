"""The marks that show why there is no placement, for each kind of certificate."""

from __future__ import annotations

import numpy as np

from cpknight.boards.moves import NOWHERE, leap
from cpknight.core.certificates import Certificate, from_plain
from cpknight.core.words import plural
from cpknight.drawing import svg
from cpknight.drawing.figure import Figure
from cpknight.drawing.wording import names
from cpknight.queens.check import attacking_pair
from cpknight.queens.problem import Queens


def _attack(figure: Figure, problem: Queens, certificate: Certificate) -> None:
    cells = attacking_pair(
        problem.board, problem.piece, np.unique(figure.layout.indices(from_plain(certificate["nodes"])))
    )
    pair = figure.layout.indices(cells)
    figure.lines(pair[:1], pair[1:], svg.RED, problem.piece)
    figure.pieces(pair, svg.RED, problem.piece)
    figure.explain(svg.RED, " and ".join(names(problem.board, cells)) + " attack each other")


def _crowded(figure: Figure, problem: Queens, certificate: Certificate) -> None:
    following = leap(problem.board, problem.board.region.coordinates(), tuple(certificate["direction"]))
    tails, lasts = np.flatnonzero(following != NOWHERE), np.flatnonzero(following == NOWHERE)
    figure.lines(tails, following[tails], svg.AMBER, problem.piece, bold=1.5)
    figure.discs(lasts, svg.AMBER, range(1, len(lasts) + 1))
    figure.explain(svg.AMBER, f"only {plural(len(lasts), 'line')}, with room for one {problem.piece} on each")


def _full(figure: Figure, problem: Queens, certificate: Certificate) -> None:
    free = np.setdiff1d(np.arange(problem.size), figure.layout.indices(problem.blocked))
    figure.discs(free, svg.AMBER, range(1, len(free) + 1))
    figure.explain(svg.AMBER, f"only {plural(len(free), 'free ' + problem.node_word)}")


MARKS = {"attack": _attack, "crowded": _crowded, "full": _full}
