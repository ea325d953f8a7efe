"""SVG pictures of boards, problems and results."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from cpknight.boards import Board
from cpknight.boards.places import place_description
from cpknight.core.errors import InputError, quote
from cpknight.core.problem import Problem
from cpknight.core.result import Result, Status
from cpknight.drawing import starts, svg
from cpknight.drawing.answers import mark_ends, mark_givens, mark_solution
from cpknight.drawing.board_layout import BoardLayout
from cpknight.drawing.certificates import mark_certificate
from cpknight.drawing.figure import Figure
from cpknight.drawing.graph_layout import GraphLayout
from cpknight.drawing.layout import Layout
from cpknight.drawing.wording import findings, headline, printable
from cpknight.meeting.problem import Meeting
from cpknight.tours.problem import TourProblem
from cpknight.tours.solution import Tour

MAX_SQUARES, MAX_NODES = 250_000, 20_000
# A notebook draws unasked and keeps every picture, so it stops sooner.
MAX_NOTEBOOK_SQUARES, MAX_NOTEBOOK_NODES = 40_000, 500

OUTCOME_COLOURS = {starts.TOUR: svg.GREEN, starts.IMPOSSIBLE: svg.RED, starts.UNDECIDED: svg.AMBER}


def draw(item: Board | Problem | Result) -> str:
    """An SVG picture of a board, a problem or a result. In a notebook it shows itself.

    >>> draw(Board.hexagon(3))[:4]
    '<svg'
    """
    check_drawable(item)
    if isinstance(item, Board):
        return Figure(BoardLayout(item)).render(place_description(item).removeprefix("the "))
    if isinstance(item, Problem):
        return _figure(item, Result(status=Status.UNKNOWN)).render(printable(item.description))
    return _figure(problem_of(item), item).render(headline(item), findings(item))


def notebook_svg(item: Board | Problem | Result) -> str | None:
    """The picture that a notebook shows, or None if there is nothing to draw or too much.

    >>> notebook_svg(Board.rectangle(1000)) is None
    True
    """
    try:
        _check_size(item, MAX_NOTEBOOK_SQUARES, MAX_NOTEBOOK_NODES)
        return str(draw(item))
    except InputError:
        return None


def all_starts_svg(results: Sequence[Result]) -> str:
    """A board that shows how the search from each square ended.

    >>> from cpknight import KnightTour
    >>> centre = Result(status="infeasible", problem=KnightTour(3, start="b2"))
    >>> "proved impossible from 1" in all_starts_svg([centre])
    True
    """
    survey = starts.AllStarts.of(results)
    check_drawable(survey.board)
    figure = Figure(BoardLayout(survey.board))
    mark_outcomes(figure, survey)
    return figure.render(survey.headline)


def check_drawable(item: Board | Problem | Result) -> None:
    """Raise `InputError` if this is too large to draw. That takes no time, so it can come before solving.

    >>> check_drawable(Board.rectangle(501))
    Traceback (most recent call last):
    cpknight.errors.InputError: the 501x501 board has 251,001 squares, and a picture can show 250,000
    """
    _check_size(item, MAX_SQUARES, MAX_NODES)


def _check_size(item: Any, squares: int, nodes: int) -> None:
    if not isinstance(item, Board | Problem | Result):
        raise InputError(f"{quote(item)} cannot be drawn; give a board, a problem or a result")
    subject = problem_of(item) if isinstance(item, Result) else item
    board = subject if isinstance(subject, Board) else subject.board
    if board is not None and (size := board.region.volume) > squares:
        raise InputError(f"the {board.description} has {size:,} squares, and a picture can show {squares:,}")
    if isinstance(subject, Problem) and board is None and subject.size > nodes:
        raise InputError(f"the graph has {subject.size:,} nodes, and a picture can show {nodes:,}")


def problem_of(result: Result) -> Problem:
    if result.problem is None:
        raise InputError(f"{quote(result)} has no problem, so there is no board or graph to draw")
    return result.problem


def layout_of(problem: Problem, solution: Any = None) -> Layout:
    if problem.board is not None:
        return BoardLayout(problem.board)
    if isinstance(problem, TourProblem):
        return GraphLayout(
            problem.graph, problem.weight, solution.nodes if isinstance(solution, Tour) else ()
        )
    if isinstance(problem, Meeting):
        return GraphLayout(problem.board_or_graph, problem.weight)
    raise InputError(f"{quote(problem)} has no board or graph to draw")


def _figure(problem: Problem, result: Result) -> Figure:
    figure = Figure(layout_of(problem, result.solution))
    mark_givens(figure, problem)
    mark_result(figure, problem, result)
    return figure


def mark_result(figure: Figure, problem: Problem, result: Result) -> None:
    """The solution, or else the proof that there is none, or else the best attempt."""
    if result.solution is not None:
        mark_solution(figure, problem, result.solution)
    elif result.partial is not None and result.certificate is None:
        mark_solution(figure, problem, result.partial, stuck=True)
    else:
        if result.certificate is not None:
            mark_certificate(figure, problem, result.certificate)
        if isinstance(problem, TourProblem):
            mark_ends(figure, problem, problem.start, problem.end)


def mark_outcomes(figure: Figure, survey: starts.AllStarts) -> None:
    symbols = {starts.TOUR: "\N{CHECK MARK}", starts.IMPOSSIBLE: "\N{MULTIPLICATION X}"}
    for kind, total in survey.totals.items():
        results = {cell: result for cell, result in survey.results.items() if starts.outcome(result) == kind}
        labels = [symbols.get(kind) or starts.progress(result) for result in results.values()]
        figure.discs(figure.layout.indices(list(results)), OUTCOME_COLOURS[kind], labels)
        figure.explain(
            OUTCOME_COLOURS[kind], total if kind in symbols else f"{total}, with the squares visited"
        )
