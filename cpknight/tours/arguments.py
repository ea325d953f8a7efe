"""The marks that show why there is no tour, for each kind of certificate."""

from __future__ import annotations

import numpy as np

from cpknight.core.certificates import Certificate, from_plain
from cpknight.core.words import plural
from cpknight.drawing import svg
from cpknight.drawing.figure import Figure
from cpknight.drawing.wording import names
from cpknight.graphs.adjacency import Adjacency, Bools, Ints
from cpknight.tours.problem import TourProblem

# More moves than this would be a smear, and a large file.
MAX_MOVES = 20_000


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


MARKS = {
    "ends": _ends,
    "unreachable": _unreachable,
    "degree": _degree,
    "colours": _separator,
    "separator": _separator,
    "prices": _prices,
}
