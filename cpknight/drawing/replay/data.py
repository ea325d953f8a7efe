"""What the page's script is told. Nodes are known by their numbers."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from cpknight.core.errors import InputError
from cpknight.core.result import Result
from cpknight.core.validation import collection, whole_number
from cpknight.drawing import svg
from cpknight.drawing.figure import Figure
from cpknight.drawing.layout import Layout
from cpknight.drawing.picture_view import CASES_ON_A_PAGE, Data, PictureView
from cpknight.drawing.pictures import picture_view
from cpknight.drawing.wording import names


def page_data(
    view: PictureView[Any], layout: Layout, results: Sequence[Result], legend: dict[str, str]
) -> Data:
    views = [view, *map(picture_view, results[1:])]
    runs = [_run(own, layout, result, legend) for own, result in zip(views, results, strict=True)]
    return {
        "runs": runs,
        "points": layout.points.tolist(),
        "names": names(view.problem.board_or_none, list(view.place)),
        "axes": layout.axes(),
        "sizes": {
            "pitch": layout.pitch,
            "disc": layout.disc,
            "line": layout.line,
            "legible": layout.is_legible,
            "isMap": layout.is_map,
        },
        "colours": {"series": svg.SERIES, "ink": svg.INK, "alarm": svg.RED},
    } | view.scene_data(layout, runs)


def _run(view: PictureView[Any], layout: Layout, result: Result, legend: dict[str, str]) -> Data:
    """One search, and the picture of how it ended."""
    ending = Figure(layout)
    view.mark_result(ending, result, CASES_ON_A_PAGE)
    search = _search(result, len(layout.points))
    replay = view.replay_of(layout, result, search)
    legend = legend | ending.legend | replay.pop("legend", {})
    return {
        "headline": view.conclusion(result),
        "status": result.status,
        "findings": view.findings(result, is_rounded=True),
        "stops": view.stops(result),
        "recorded": bool(search),
        "capped": bool(search and result.stats.get("search_capped")),
        "events": search,
        "steps": len(search),
        "argument": ending.steps,
        "ending": "" if ending.steps else ending.drawn(),
        "legend": list(legend.items()),
    } | replay


def _search(result: Result, size: int) -> list[int]:
    recorded = collection(result.stats.get("search", ()), "a recorded search")
    events = [whole_number(event, "an event of a search") for event in recorded]
    for event in events:
        if not -size <= event < size:
            raise InputError(f"the search has the event {event}, but the nodes are numbered 0 to {size - 1}")
    return events
