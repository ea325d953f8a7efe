"""The marks for what a problem gives, and for each kind of solution."""

from __future__ import annotations

from itertools import cycle
from typing import Any

import numpy as np

from cpknight.core.problem import Problem
from cpknight.drawing import svg
from cpknight.drawing.figure import Figure
from cpknight.drawing.wording import names, number_text
from cpknight.graphs.adjacency import Ints
from cpknight.meeting.problem import Meeting
from cpknight.meeting.solution import Rendezvous
from cpknight.queens.problem import Queens
from cpknight.queens.solution import Placement
from cpknight.tours.problem import TourProblem
from cpknight.tours.solution import Tour

# A tour changes colour as it goes, so that its course shows even where numbers do not fit.
TOUR_COLOURS = ("#0f8b8d", svg.BLUE, "#7b3fa0", "#c2417a", "#d9730d")
TOUR_SHADES = 64
MAX_LEGEND_ROUTES = len(svg.SERIES)


def mark_givens(figure: Figure, problem: Problem) -> None:
    """What the problem fixes beforehand."""
    indices = figure.layout.indices
    if isinstance(problem, TourProblem):
        if problem.required:
            tails, heads = map(indices, zip(*problem.required, strict=True))
            figure.lines(tails, heads, "#f5d565", bold=3.5)
            figure.explain("#f5d565", "required edges")
    elif isinstance(problem, Queens):
        if problem.blocked:
            figure.crosses(indices(problem.blocked), svg.HOLE)
            figure.explain(svg.HOLE, "blocked squares")
        if problem.placed:
            figure.pieces(indices(problem.placed), svg.BLUE, problem.piece)
            figure.explain(svg.BLUE, "placed beforehand")
    elif isinstance(problem, Meeting):
        _mark_starts(figure, problem)


def mark_ends(figure: Figure, problem: TourProblem, start: Any, end: Any, *, stuck: bool = False) -> None:
    for node, colour, role in ((start, svg.GREEN, "starts"), (end, svg.RED, "stops" if stuck else "ends")):
        if node is not None:
            figure.rings(figure.layout.indices([node]), colour)
            figure.explain(colour, f"{role} at {names(problem.board, [node])[0]}")


def mark_solution(figure: Figure, problem: Problem, solution: Any, *, stuck: bool = False) -> None:
    if isinstance(problem, TourProblem) and isinstance(solution, Tour) and solution.nodes:
        _mark_tour(figure, problem, solution, stuck)
    elif isinstance(problem, Queens) and isinstance(solution, Placement):
        added = np.setdiff1d(figure.layout.indices(solution.cells), figure.layout.indices(problem.placed))
        figure.pieces(added, svg.INK, problem.piece)
    elif isinstance(problem, Meeting) and isinstance(solution, Rendezvous):
        _mark_rendezvous(figure, problem, solution)


def tour_colours(count: int) -> list[str]:
    return [svg.blend(TOUR_COLOURS, share) for share in np.linspace(0, 1, count)]


def _mark_tour(figure: Figure, problem: TourProblem, tour: Tour, stuck: bool) -> None:
    order = figure.layout.indices(tour.nodes)
    following = np.roll(order, -1)[: len(order) if tour.closed else -1]
    stretches = np.array_split(np.arange(len(order)), min(len(order), TOUR_SHADES))
    colours = tour_colours(len(stretches))
    for steps, colour in zip(stretches, colours, strict=True):
        moves = steps[steps < len(following)]
        figure.lines(order[moves], following[moves], colour, problem.piece)
    if figure.layout.is_legible:
        for steps, colour in zip(stretches, colours, strict=True):
            figure.discs(order[steps], colour, (steps + 1).tolist())
        if problem.board is None:
            figure.explain(svg.BLUE, "steps are numbered in discs, beside the labels of the nodes")
    last = None if tour.closed or len(order) == 1 else tour.nodes[-1]
    mark_ends(figure, problem, tour.nodes[0], last, stuck=stuck)
    if stuck:
        _mark_unvisited(figure, problem, order)


def _mark_unvisited(figure: Figure, problem: TourProblem, order: Ints) -> None:
    if len(missed := np.setdiff1d(np.arange(problem.size), order)):
        figure.crosses(missed, svg.MUTED)
        figure.explain(svg.MUTED, f"{problem.node_word}s not visited: {len(missed):,}")


def _mark_rendezvous(figure: Figure, problem: Meeting, rendezvous: Rendezvous) -> None:
    # Earlier routes are wider, so that they still show where later ones run over them.
    widths = np.linspace(min(2.6, 0.5 + 0.6 * len(rendezvous.routes)), 1, len(rendezvous.routes))
    starts = names(problem.board, problem.starts)
    for route, piece, start, width, colour in zip(
        rendezvous.routes, problem.pieces, starts, widths, cycle(svg.SERIES)
    ):
        stops = figure.layout.indices(route)
        figure.lines(stops[:-1], stops[1:], colour, piece, bold=width)
        figure.dots(stops, colour, size=0.2 + 0.05 * width)
        if len(starts) <= MAX_LEGEND_ROUTES:
            figure.explain(colour, f"from {start}: distance {number_text(problem.length_of(route))}")
    _mark_starts(figure, problem)
    mark_point(figure, problem, rendezvous)


def _mark_starts(figure: Figure, problem: Meeting) -> None:
    starts = figure.layout.indices(problem.starts)
    for number, (piece, colour) in enumerate(zip(problem.pieces, cycle(svg.SERIES))):
        start = starts[number : number + 1]
        if not figure.layout.is_legible:
            figure.rings(start, colour)
        if problem.board is None:
            figure.discs(start, colour, [""])
        else:
            figure.pieces(start, colour, piece)


def mark_point(figure: Figure, problem: Meeting, rendezvous: Rendezvous) -> None:
    figure.rings(figure.layout.indices([rendezvous.point]), svg.RED)
    figure.explain(svg.RED, f"they meet at {names(problem.board, [rendezvous.point])[0]}")
