"""Putting a page together from its template, its pictures and its data."""

from __future__ import annotations

import json
from collections.abc import Sequence
from html import escape
from importlib.resources import files
from string import Template

from cpknight.core.errors import InputError, quote
from cpknight.core.problem import Problem
from cpknight.core.result import Result
from cpknight.drawing import starts, svg
from cpknight.drawing.answers import mark_givens
from cpknight.drawing.figure import Figure, document
from cpknight.drawing.layout import Layout
from cpknight.drawing.pictures import check_drawable, layout_of, mark_outcomes, problem_of
from cpknight.drawing.replay.data import page_data
from cpknight.drawing.wording import names, printable

# Such a page holds a search and a picture for every square.
MAX_START_SQUARES = 400


def replay_page(result: Result) -> str:
    """A page that replays the search if it was recorded, and otherwise the solution.

    >>> from cpknight import Placement, Queens
    >>> result = Result(status="feasible", problem=Queens(4), solution=Placement(["b4", "d3", "a2", "c1"]))
    >>> replay_page(result).splitlines()[0]
    '<!doctype html>'
    """
    if not isinstance(result, Result):
        raise InputError(f"{quote(result)} is not a result, so there is nothing to replay")
    check_drawable(result)
    problem = problem_of(result)
    # A ring in the order of the tour would give away where the search is going.
    layout = layout_of(problem, None if result.stats.get("search") else result.solution)
    return _page(printable(problem.description), problem, layout, [result], chooser="")


def all_starts_page(results: Sequence[Result]) -> str:
    """A page on which a click on a square replays the search from there, or shows why there is no tour.

    >>> from cpknight import KnightTour
    >>> centre = Result(status="infeasible", problem=KnightTour(3, start="b2"))
    >>> "proved impossible from 1" in all_starts_page([centre])
    True
    """
    survey = starts.AllStarts.of(results)
    check_all_starts_page(survey.problem)
    layout = layout_of(survey.problem)
    return _page(
        survey.headline, survey.problem, layout, list(survey.results.values()), _chooser(layout, survey)
    )


def check_all_starts_page(problem: Problem) -> None:
    """Raise `InputError` if the board is too large for `all_starts_page`. This can come before solving.

    >>> from cpknight import KnightTour
    >>> check_all_starts_page(KnightTour(21))
    Traceback (most recent call last):
    cpknight.errors.InputError: the board has 441 squares, and a page can replay the searches from 400
    """
    check_drawable(problem)
    if problem.size > MAX_START_SQUARES:
        raise InputError(
            f"the board has {problem.size:,} squares, "
            f"and a page can replay the searches from {MAX_START_SQUARES}"
        )


def _page(title: str, problem: Problem, layout: Layout, results: Sequence[Result], chooser: str) -> str:
    stage = Figure(layout)
    mark_givens(stage, problem)
    stage.marks.append(svg.element("g", id="scene"))
    data = json.dumps(page_data(problem, layout, results, stage.legend), separators=(",", ":"))
    return Template(_read("page.html")).substitute(
        title=escape(title),
        style=_read("page.css"),
        chooser=chooser,
        stage=document(stage.body(), layout.width, layout.height, title),
        # Without a "<", no label can end the script element that holds the data.
        data=data.replace("<", r"\u003c"),
        script=_read("scenes.js") + _read("player.js"),
    )


def _chooser(layout: Layout, survey: starts.AllStarts) -> str:
    """The board of outcomes, with a button over each square."""
    figure, cells = Figure(layout), list(survey.results)
    mark_outcomes(figure, survey)
    points = layout.points[layout.indices(cells)].tolist()
    for (x, y), name, result in zip(points, names(survey.board, cells), survey.results.values(), strict=True):
        tooltip = svg.element("title", f"{name}: {starts.outcome(result)}")
        figure.marks.append(
            svg.element("circle", tooltip, cx=x, cy=y, r=0.45 * layout.pitch, role="button", tabindex=0)
        )
    legend = "".join(
        svg.element("li", escape(meaning), style=f"--colour:{colour}")
        for meaning, colour in figure.legend.items()
    )
    board = document(figure.body(), layout.width, layout.height, "Start squares", role="group")
    return Template(_read("chooser.html")).substitute(board=board, legend=legend)


def _read(name: str) -> str:
    return files("cpknight.drawing.replay").joinpath(name).read_text(encoding="utf-8")
