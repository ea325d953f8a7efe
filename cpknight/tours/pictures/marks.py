"""The marks and names that the explanations of tours have in common."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from cpknight.core.words import plural
from cpknight.drawing import svg
from cpknight.drawing.explanations import listed
from cpknight.drawing.figure import Figure
from cpknight.graphs.adjacency import Bools, Ints
from cpknight.tours.base import TourProblem

# More moves than this would be a smear, and a large file.
MAX_MOVES = 20_000


def mark_colours(figure: Figure, problem: TourProblem, side: Bools) -> tuple[str, str]:
    """Mark the two colours between which every move goes. Gives the names of `side` and of the other."""
    own, other = colour_names(problem, side)
    for members, colour, name in ((~side, svg.BLUE, other), (side, svg.AMBER, own)):
        figure.dots(np.flatnonzero(members), colour, size=0.45)
        figure.explain(colour, plural(int(members.sum()), f"{name} {problem.node_word}"))
    return own, other


def colour_names(problem: TourProblem, side: Bools) -> tuple[str, str]:
    """The chessboard's names for `side` and the rest, if they are its colours."""
    if problem.board is not None and problem.board.lattice.is_chequered:
        dark = problem.board.region.coordinates().sum(axis=0) % 2 == 1
        if (side == dark).all() or (side != dark).all():
            return ("dark", "light") if dark[side].all() else ("light", "dark")
    return "amber", "blue"


def mark_groups(
    figure: Figure, problem: TourProblem, arcs: Bools, nodes: Ints, *, strong: bool = False
) -> tuple[int, dict[str, Bools]]:
    """Colour the groups into which `arcs` join `nodes`. Gives their number, and the nodes of each colour."""
    moves = problem.network.adjacency
    _, groups, sizes = np.unique(
        moves.keeping(arcs).components(strong=strong)[1][nodes], return_inverse=True, return_counts=True
    )
    ranks = np.argsort(np.argsort(-sizes, kind="stable"))[groups]
    # The largest group keeps its colour to itself, where there are too many for a colour each.
    shades = np.full(problem.size, -1)
    shades[nodes] = np.where(ranks, 1 + (ranks - 1) % (len(svg.GROUPS) - 1), 0)
    colours = {colour: shades == shade for shade, colour in enumerate(svg.GROUPS[: len(sizes)])}
    for colour, members in colours.items():
        mark_moves(figure, problem, arcs & members[moves.tails] & members[moves.heads], colour)
        figure.patches(np.flatnonzero(members), colour)
    how = "each in its own colour" if len(sizes) <= len(svg.GROUPS) else "in colours that repeat"
    figure.explain(svg.GROUPS[0], f"{len(sizes):,} groups, {how}")
    return len(sizes), colours


def mark_moves(
    figure: Figure, problem: TourProblem, chosen: Bools, colour: str, *, bold: float = 0.6
) -> None:
    """Draw the chosen arcs, and each edge once."""
    if chosen.sum() > 2 * MAX_MOVES:
        return
    moves = problem.network.adjacency
    pairs = np.column_stack([moves.tails[chosen], moves.heads[chosen]])
    tails, heads = (pairs if problem.directed else np.unique(np.sort(pairs), axis=0)).T
    figure.lines(tails, heads, colour, problem.piece, bold=bold)


def touching(problem: TourProblem, nodes: Ints) -> Bools:
    moves = problem.network.adjacency
    return np.isin(moves.tails, nodes) | np.isin(moves.heads, nodes)


def subject_of(problem: TourProblem, nodes: Ints) -> str:
    """A name keeps its case, so it cannot open a sentence."""
    return f"{problem.node_word.capitalize()}{'s' * (len(nodes) > 1)} {named(problem, nodes)}"


def named(problem: TourProblem, nodes: Sequence[int] | Ints) -> str:
    return listed(nodes, lambda node: problem.name(problem.network.labels([node])[0]))


def named_move(problem: TourProblem, tail: int, head: int) -> str:
    return f"{named(problem, [tail])}{'>' if problem.directed else '-'}{named(problem, [head])}"
