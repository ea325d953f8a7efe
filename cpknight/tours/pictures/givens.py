"""The marks for a tour's rules."""

from __future__ import annotations

import numpy as np

from cpknight.drawing import svg
from cpknight.drawing.explanations import listed
from cpknight.drawing.figure import Figure
from cpknight.tours.base import TourProblem

GOLD, VIOLET = "#f5d565", "#7b3fa0"


def mark_rules(figure: Figure, problem: TourProblem) -> None:
    """All but the clues."""
    indices, word = figure.layout.indices, problem.node_word
    for moves, colour, bold, meaning in (
        (problem.required, GOLD, 3.5, "required moves"),
        (problem.forbidden, svg.RED, 0.8, "forbidden moves, dashed"),
    ):
        if moves:
            tails, heads = map(indices, zip(*moves, strict=True))
            figure.lines(tails, heads, colour, problem.piece, bold=bold, dashed=colour == svg.RED)
            figure.explain(colour, meaning)
    if problem.through:
        figure.patches(indices(problem.through), GOLD)
        figure.explain(GOLD, f"{word}s that must be visited")
    if order := problem.order:
        ranks = range(len(order))
        figure.badges(indices(order), VIOLET, [rank + 1 for rank in ranks])
        figure.explain(
            VIOLET, f"visited in this order: {listed(ranks, lambda rank: problem.name(order[rank]))}"
        )
    if problem.symmetry:
        centre = figure.layout.points.mean(axis=0, keepdims=True).round().astype(np.int64)
        figure.marks.append(svg.dots(centre, svg.INK, 9))
        figure.explain(svg.INK, f"a {problem.symmetry} about the centre leaves the tour as it is")


def mark_clues(figure: Figure, problem: TourProblem) -> None:
    """Small enough for a tour's numbered discs to cover them, which leaves a rim."""
    if problem.clues:
        nodes = figure.layout.indices(list(problem.clues))
        figure.patches(nodes, GOLD)
        figure.discs(nodes, GOLD, list(problem.clues.values()), ink=svg.INK)
        figure.explain(GOLD, "clues: steps that are given")


def mark_clue_sheet(figure: Figure, problem: TourProblem) -> None:
    """A puzzle to print and fill in. Its start and end are numbers like any other."""
    ends = {
        node: step for node, step in ((problem.start, 1), (problem.end, problem.size)) if node is not None
    }
    clues = ends | dict(problem.clues)
    figure.labels(figure.layout.indices(list(clues)), list(clues.values()))
