"""The marks for a tour's rules."""

from __future__ import annotations

import numpy as np

from cpknight.drawing import svg
from cpknight.drawing.explanations import listed
from cpknight.drawing.figure import MIN_SHAPE, Figure
from cpknight.graphs.adjacency import Ints
from cpknight.tours.base import TourProblem

GOLD, VIOLET = "#f5d565", "#7b3fa0"
MAX_POINTED_OUT = 60


def mark_rules(figure: Figure, problem: TourProblem) -> None:
    """All but the clues."""
    indices, word = figure.layout.indices, problem.node_word
    for moves, colour, meaning in (
        (problem.required, GOLD, "required moves"),
        (problem.forbidden, svg.RED, "forbidden moves, dashed"),
    ):
        if moves:
            tails, heads = map(indices, zip(*moves, strict=True))
            _mark_moves(figure, problem, tails, heads, colour)
            figure.explain(colour, meaning)
    if problem.through:
        _mark_nodes(figure, indices(problem.through))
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


def _mark_moves(figure: Figure, problem: TourProblem, tails: Ints, heads: Ints, colour: str) -> None:
    """Above any tour, and with an edge that shows in either theme. They stop short of the step numbers."""
    layout = figure.layout
    strokes = layout.strokes(tails, heads, problem.piece)
    ways = strokes.ends[:, 2:] - strokes.ends[:, :2]
    lengths = np.maximum(np.hypot(*ways.T), 1)[:, None]
    inset = np.rint(ways * np.minimum(0.3, (layout.disc / 2 + layout.line) / lengths)).astype(np.int64)
    path, width = svg.segments(strokes.ends + np.hstack([inset, -inset])), 1.6 * layout.line
    if colour == GOLD:
        figure.above += [svg.stroke(path, svg.INK, 1.7 * width), svg.stroke(path, GOLD, width)]
    else:
        dashes = f"{0.8 * width:.1f} {1.2 * width:.1f}"
        figure.above += [
            svg.stroke(path, svg.PAPER, width),
            svg.stroke(path, colour, width / 2, stroke_dasharray=dashes),
        ]
    if layout.is_legible and layout.is_directed(problem.piece):
        figure.above.append(layout.arrows(strokes.arrivals(), colour))
    _point_out(
        figure, (strokes.ends[:, :2] + strokes.ends[:, 2:]) // 2, svg.INK if colour == GOLD else colour
    )


def _mark_nodes(figure: Figure, nodes: Ints) -> None:
    layout = figure.layout
    figure.patches(nodes, GOLD)
    radius = min(0.9 * layout.pitch, layout.disc + 10) / 2
    figure.above.append(svg.circles(layout.points[nodes], radius, svg.INK, layout.line / 2))
    _point_out(figure, layout.points[nodes], svg.INK)


def _point_out(figure: Figure, points: Ints, colour: str) -> None:
    """A few small marks would be lost in a crowded picture."""
    if not figure.layout.is_legible and len(points) <= MAX_POINTED_OUT:
        radius = max(MIN_SHAPE, 1.6 * figure.layout.pitch)
        figure.above += [svg.circles(points, radius, svg.PAPER, 7), svg.circles(points, radius, colour, 3)]


def mark_clues(figure: Figure, problem: TourProblem) -> None:
    """Small enough for a tour's numbered discs to cover them, which leaves a rim."""
    if problem.clues:
        nodes = figure.layout.indices(list(problem.clues))
        _mark_nodes(figure, nodes)
        figure.discs(nodes, GOLD, list(problem.clues.values()), ink=svg.INK)
        figure.explain(GOLD, "clues: steps that are given")


def mark_clue_sheet(figure: Figure, problem: TourProblem) -> None:
    """A puzzle to print and fill in. Its start and end are numbers like any other."""
    ends = {
        node: step for node, step in ((problem.start, 1), (problem.end, problem.size)) if node is not None
    }
    clues = ends | dict(problem.clues)
    if (layout := figure.layout).is_map:  # Somewhere to write, apart from the nodes' own names.
        figure.marks += [
            svg.dots(layout.points, svg.MUTED, layout.disc + 2),
            svg.dots(layout.points, svg.PAPER, layout.disc),
        ]
    figure.labels(figure.layout.indices(list(clues)), list(clues.values()))
