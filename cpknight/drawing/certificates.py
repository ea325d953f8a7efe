"""The marks that show why a problem has no solution, for each kind of certificate."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from cpknight.boards.moves import NOWHERE, leap
from cpknight.core.certificates import Certificate, from_plain
from cpknight.core.errors import InvalidSolution
from cpknight.core.problem import Problem
from cpknight.core.words import plural
from cpknight.drawing import svg
from cpknight.drawing.figure import Figure
from cpknight.drawing.wording import names
from cpknight.graphs.adjacency import Adjacency, Bools, Ints
from cpknight.meeting.problem import Meeting
from cpknight.queens.check import attacking_pair
from cpknight.queens.problem import Queens
from cpknight.tours.problem import TourProblem

# More moves than this would be a smear, and a large file.
MAX_MOVES = 20_000


def mark_certificate(figure: Figure, problem: Problem, certificate: Certificate) -> None:
    """A certificate that does not hold gets no marks, as a picture would lend it credit."""
    try:
        problem.verify(certificate)
    except InvalidSolution:
        return
    if mark := _MARKS.get(certificate["kind"]):
        mark(figure, problem, certificate)


def _nodes(figure: Figure, certificate: Certificate) -> Ints:
    return figure.layout.indices([from_plain(node) for node in certificate["nodes"]])


def _name(problem: TourProblem, node: int) -> str:
    return names(problem.board, problem.network.labels([node]))[0]


def _moves(figure: Figure, problem: TourProblem, chosen: Bools, colour: str, *, bold: float = 0.6) -> None:
    """The chosen arcs of the problem's moves, each edge once."""
    moves = problem.network.adjacency
    if not problem.directed:
        chosen = chosen & (moves.tails < moves.heads)
    if chosen.sum() <= MAX_MOVES:
        figure.lines(moves.tails[chosen], moves.heads[chosen], colour, problem.piece, bold=bold)


def _touching(moves: Adjacency, nodes: Ints) -> Bools:
    return np.isin(moves.tails, nodes) | np.isin(moves.heads, nodes)


def _ends(figure: Figure, problem: TourProblem, certificate: Certificate) -> None:
    start, end = _nodes(figure, certificate)
    moves = problem.network.adjacency
    _moves(figure, problem, _touching(moves, end), svg.BLUE, bold=1)
    figure.dots(moves.heads[moves.tails == end], svg.BLUE, size=0.3)
    figure.explain(
        svg.BLUE, f"the moves from {_name(problem, end)}; none leads back to {_name(problem, start)}"
    )


def _unreachable(figure: Figure, problem: TourProblem, certificate: Certificate) -> None:
    origin, target = pair = _nodes(figure, certificate)
    moves = problem.network.adjacency
    reached = moves.reachable(origin)
    for side, colour, words in ((reached, svg.BLUE, "within"), (~reached, svg.AMBER, "out of")):
        _moves(figure, problem, side[moves.tails], colour)
        figure.dots(np.flatnonzero(side), colour, size=0.4)
        figure.explain(
            colour, f"{plural(int(side.sum()), problem.node_word)} {words} reach of {_name(problem, origin)}"
        )
    figure.rings(pair, svg.INK)
    figure.explain(svg.INK, f"no route leads from {_name(problem, origin)} to {_name(problem, target)}")


def _degree(figure: Figure, problem: TourProblem, certificate: Certificate) -> None:
    nodes = _nodes(figure, certificate)
    _moves(figure, problem, _touching(problem.network.adjacency, nodes), svg.AMBER, bold=1)
    figure.discs(nodes, svg.AMBER, ["!"] * len(nodes))
    if not figure.layout.is_legible:
        figure.rings(nodes, svg.AMBER)
    figure.explain(svg.AMBER, f"{plural(len(nodes), problem.node_word)} with too few moves to pass through")


def _separator(figure: Figure, problem: TourProblem, certificate: Certificate) -> None:
    removed, moves = _nodes(figure, certificate), problem.network.adjacency
    inside, left = ~_touching(moves, removed), np.setdiff1d(np.arange(problem.size), removed)
    numbers = np.unique(moves.keeping(inside).components()[1][left], return_inverse=True)[1] + 1
    _moves(figure, problem, inside, svg.BLUE)
    figure.discs(left, svg.BLUE, numbers.tolist())
    figure.discs(removed, svg.AMBER, range(1, len(removed) + 1))
    noun, parts = problem.node_word, int(numbers.max(initial=0))
    figure.explain(
        svg.BLUE, f"{plural(parts, noun if parts == len(left) else 'part')} with no move from one to another"
    )
    figure.explain(svg.AMBER, f"only {plural(len(removed), noun)} by which to pass between them")


def _prices(figure: Figure, problem: TourProblem, certificate: Certificate) -> None:
    nodes, moves = _nodes(figure, certificate), problem.network.adjacency
    leaving, entering = prices = np.zeros((2, problem.size), dtype=np.int64)
    prices[:, nodes] = certificate["leaving"], certificate["entering"]
    price = leaving[moves.tails] + entering[moves.heads]
    count, parts = moves.keeping(price >= 0).components()
    shades = parts % len(svg.SERIES)
    for shade, colour in enumerate(svg.SERIES[:count]):
        _moves(figure, problem, (price == 0) & (shades[moves.tails] == shade), colour)
    _moves(figure, problem, price > 0, svg.INK, bold=1)
    for shade, colour in enumerate(svg.SERIES[:count]):
        members = np.flatnonzero(shades == shade)
        pairs = prices[:, members].T.tolist()
        figure.discs(members, colour, [f"{out}/{into}" if problem.directed else out for out, into in pairs])
    meaning = "prices for leaving/entering" if problem.directed else "price"
    figure.explain(svg.BLUE, f"each {problem.node_word}'s {meaning}; a move pays the sum at its two ends")
    if count > 1:
        figure.explain(svg.AMBER, f"the moves that pay 0 or more are drawn, and fall into {count:,} parts")
    if (price > 0).any():
        figure.explain(svg.INK, "the only moves that pay more than 0")


def _attack(figure: Figure, problem: Queens, certificate: Certificate) -> None:
    cells = attacking_pair(problem.board, problem.piece, np.unique(_nodes(figure, certificate)))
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


def _apart(figure: Figure, problem: Meeting, certificate: Certificate) -> None:
    numbers = sorted(set(certificate["pieces"]))
    # Smaller dots on larger ones show every piece that reaches a square.
    for number, size in zip(numbers, np.linspace(0.45, 0.25, len(numbers)), strict=True):
        network, start = problem.networks[number], problem.starts[number]
        colour = svg.SERIES[number % len(svg.SERIES)]
        reached = np.flatnonzero(network.adjacency.reachable(network.index(start)))
        figure.dots(np.setdiff1d(reached, network.indices(problem.starts)), colour, size=size)
        figure.explain(colour, f"within reach of {names(problem.board, [start])[0]}")


_MARKS: dict[str, Callable[[Figure, Any, Certificate], None]] = {
    "ends": _ends,
    "unreachable": _unreachable,
    "degree": _degree,
    "colours": _separator,
    "separator": _separator,
    "prices": _prices,
    "attack": _attack,
    "crowded": _crowded,
    "full": _full,
    "apart": _apart,
}
