"""Putting a page together from its template, its pictures and its data."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from html import escape
from importlib.resources import files
from string import Template
from typing import Any

from cpknight.core.errors import InputError, quote
from cpknight.core.result import Result
from cpknight.drawing import svg
from cpknight.drawing.figure import Figure, document
from cpknight.drawing.layout import Layout
from cpknight.drawing.picture_view import PictureView
from cpknight.drawing.pictures import checked_view, picture_view
from cpknight.drawing.replay.data import page_data

NOTEBOOK_HEIGHT = 560


def replay_page(result: Result) -> str:
    """A page that replays the search if it was recorded, and otherwise the solution.

    >>> from cpknight import Placement, Queens
    >>> result = Result(status="feasible", problem=Queens(4), solution=Placement(["b4", "d3", "a2", "c1"]))
    >>> replay_page(result).splitlines()[0]
    '<!doctype html>'
    """
    if not isinstance(result, Result):
        raise InputError(f"{quote(result)} is not a result, so there is nothing to replay")
    return _replay(result, checked_view(result))


def _replay(result: Result, view: Any) -> str:
    # A layout that follows the solution would give away where the search is going.
    layout = view.layout(None if result.stats.get("search") else result.solution)
    return _page(view.title, view, layout, [result], chooser="")


def notebook_html(result: Result) -> str | None:
    """A recorded search as a player for a notebook, or None if there is none or it is too large.

    The page has a frame of its own, so it shares no ids, styles or keys with the notebook or other players.
    """
    if not result.stats.get("search"):
        return None
    try:
        page = _replay(result, checked_view(result, in_notebook=True))
    except InputError:
        return None
    style = f"width:100%;height:{NOTEBOOK_HEIGHT}px;border:0"
    return f'<iframe title="Replay" sandbox="allow-scripts" style="{style}" srcdoc="{escape(page)}"></iframe>'


def chooser_page(title: str, overview: Figure, choices: Mapping[int, tuple[str, Result]]) -> str:
    """A page with a button on some nodes of `overview`. Each has a name, and a result that it replays."""
    layout = overview.layout
    for node, (name, _) in choices.items():
        (x, y), tooltip = layout.points[node].tolist(), svg.element("title", escape(name))
        overview.marks.append(
            svg.element("circle", tooltip, cx=x, cy=y, r=layout.pitch / 2, role="button", tabindex=0)
        )
    legend = "".join(
        svg.element("li", escape(meaning), style=f"--colour:{colour}")
        for meaning, colour in overview.legend.items()
    )
    board = document(overview.body(), layout.width, layout.height, "Start squares", role="group")
    chooser = Template(_read("chooser.html")).substitute(
        board=board, legend=legend, squares=round(layout.width / layout.pitch)
    )
    results = [result for _, result in choices.values()]
    return _page(title, picture_view(results[0]), layout, results, chooser)


def _page(title: str, view: PictureView[Any], layout: Layout, results: Sequence[Result], chooser: str) -> str:
    stage = Figure(layout)
    view.mark_givens(stage)
    stage.marks.append(svg.element("g", id="scene"))
    stage.above.append(svg.element("g", id="rulers"))
    data = json.dumps(page_data(view, layout, results, stage.legend), separators=(",", ":"))
    return Template(_read("page.html")).substitute(
        title=escape(title),
        style=Template(_read("page.css")).substitute(light=svg.LIGHT, dark=svg.DARK),
        chooser=chooser,
        stage=document(stage.body(), layout.width, layout.height, title),
        # Without a "<", no label can end the script element that holds the data.
        data=data.replace("<", r"\u003c"),
        script=_read("shapes.js")
        + view.scene_script.read_text(encoding="utf-8")
        + _read("zoom.js")
        + _read("player.js"),
    )


def _read(name: str) -> str:
    return files("cpknight.drawing.replay").joinpath(name).read_text(encoding="utf-8")
