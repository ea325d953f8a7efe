"""What the page's script is told. Nodes are known by their numbers."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from cpknight.boards import Piece
from cpknight.boards.moves import move_network
from cpknight.core.errors import InputError, quote
from cpknight.core.problem import Problem
from cpknight.core.result import Result
from cpknight.core.validation import collection, whole_number
from cpknight.drawing import svg
from cpknight.drawing.answers import TOUR_SHADES, tour_colours
from cpknight.drawing.figure import Figure, piece_glyph
from cpknight.drawing.layout import Layout
from cpknight.drawing.pictures import mark_result
from cpknight.drawing.wording import findings, headline, names
from cpknight.meeting.problem import Meeting
from cpknight.meeting.solution import Rendezvous
from cpknight.queens.problem import Queens
from cpknight.queens.solution import Placement
from cpknight.tours.problem import TourProblem
from cpknight.tours.solution import Tour

# On a larger board, the lists of what each square attacks would outweigh the rest of the page.
MAX_SQUARES_WITH_ATTACKS = 1_024

Data = dict[str, Any]


def page_data(problem: Problem, layout: Layout, results: Sequence[Result], legend: dict[str, str]) -> Data:
    runs = [_run(problem, layout, result, legend) for result in results]
    data: Data = {
        "runs": runs,
        "points": layout.points.tolist(),
        "sizes": {
            "pitch": layout.pitch,
            "disc": layout.disc,
            "line": layout.line,
            "legible": layout.is_legible,
        },
        "colours": {
            "tour": tour_colours(TOUR_SHADES),
            "series": svg.SERIES,
            "ink": svg.INK,
            "alarm": svg.RED,
        },
    }
    if isinstance(problem, TourProblem):
        moves = {move for run in runs for move in _moves_made(run["events"])}
        data |= {"kind": "tour", "detours": [_detours(layout, sorted(moves), problem.piece)]}
        return data | {"names": names(problem.board, list(problem.place))}
    if isinstance(problem, Meeting):
        routes = zip(runs[0]["routes"], problem.pieces, strict=False)
        detours = [_detours(layout, list(pairwise(route)), piece) for route, piece in routes]
        return data | {
            "kind": "meeting",
            "detours": detours,
            "names": names(problem.board, list(problem.board_or_graph)),
        }
    if isinstance(problem, Queens):
        return data | _queens(problem, layout)
    raise InputError(f"{quote(problem)} is not a problem that can be replayed")


def _queens(problem: Queens, layout: Layout) -> Data:
    board, piece = problem.board, problem.piece
    return {
        "kind": "queens",
        "names": names(board, list(board)),
        "piece": str(piece),
        "glyph": piece_glyph(piece, max(layout.pitch, 10)),
        "placed": layout.indices(problem.placed).tolist(),
        "attacks": move_network(board, piece).adjacency.lists()
        if len(board) <= MAX_SQUARES_WITH_ATTACKS
        else [],
    }


def _run(problem: Problem, layout: Layout, result: Result, legend: dict[str, str]) -> Data:
    """One search, and the picture of how it ended."""
    ending = Figure(layout)
    mark_result(ending, result.problem or problem, result)
    search, shown = _search(problem, result), result.partial if result.solution is None else result.solution
    steps = shown.nodes if isinstance(shown, Tour) else shown.cells if isinstance(shown, Placement) else ()
    routes = shown.routes if isinstance(shown, Rendezvous) and not search else ()
    return {
        "headline": headline(result),
        "status": result.status,
        "findings": findings(result),
        "recorded": bool(search),
        "capped": bool(search and result.stats.get("search_capped")),
        "events": search or layout.indices(steps).tolist(),
        "routes": [layout.indices(route).tolist() for route in routes],
        "ending": "".join(ending.marks),
        "legend": list((legend | ending.legend).items()),
    }


def _search(problem: Problem, result: Result) -> list[int]:
    recorded = collection(result.stats.get("search", ()), "a recorded search")
    events, size = [whole_number(event, "an event of a search") for event in recorded], problem.size
    for event in events:
        if not -size <= event < size:
            raise InputError(f"the search has the event {event}, but the nodes are numbered 0 to {size - 1}")
    return events


def _moves_made(events: list[int]) -> Iterator[tuple[int, int]]:
    trail: list[int] = []
    for event in events:
        if event < 0:
            del trail[-1:]
            continue
        if trail:
            yield trail[-1], event
        trail.append(event)


def _detours(layout: Layout, moves: list[tuple[int, int]], piece: Piece) -> dict[str, str]:
    """Path data for the moves that leave the plane. The script draws the others as straight lines."""
    tails, heads = np.array(moves, dtype=np.int64).reshape(-1, 2).T
    ends, numbers, leaves = layout.strokes(tails, heads, piece)
    paths: dict[str, str] = defaultdict(str)
    for line, number in zip(ends[leaves].tolist(), numbers[leaves].tolist(), strict=True):
        paths["{},{}".format(*moves[number])] += "M{} {} {} {}".format(*line)
    return paths
