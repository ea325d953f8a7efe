"""Meetings in text, in pictures and in replays."""

from __future__ import annotations

from importlib.resources import files
from itertools import cycle, pairwise
from typing import Any

import numpy as np

from cpknight.core.result import Result
from cpknight.drawing import svg
from cpknight.drawing.figure import Figure, detours
from cpknight.drawing.layout import Layout
from cpknight.drawing.layouts import layout_of
from cpknight.drawing.picture_view import Data, PictureView
from cpknight.drawing.wording import names, number_text, printable
from cpknight.drawing.writer import Writer
from cpknight.meeting.base import MeetingProblem
from cpknight.meeting.explanations import EXPLANATIONS
from cpknight.meeting.solution import Rendezvous


class MeetingView(PictureView[MeetingProblem]):
    solution_type = Rendezvous
    explanations = EXPLANATIONS
    scene_script = files(__package__) / "scene.js"

    @property
    def verdict(self) -> str:
        return "There is no meeting point"

    @property
    def task(self) -> str:
        aim = "all together" if self.problem.objective == "total" else "the one that goes furthest"
        return f"Find the {self.problem.node_word} to meet on, with the least way to go for {aim}."

    def solution_text(self, solution: Rendezvous, writer: Writer) -> str:
        board = self.problem.board
        routes = [
            f"{writer.listing(board, route)} ({number_text(self.problem.length_of(route))})"
            for route in solution.routes
        ]
        return "\n".join([f"meet at {writer.listing(board, [solution.point])}, by these routes:", *routes])

    def objective_text(self, objective: float) -> str:
        name, weight = self.problem.objective, self.problem.weight
        unit = f"in {printable(weight)}" if weight is not None else "move" if objective == 1 else "moves"
        return f"{name} {number_text(objective)} {unit}"

    @property
    def place(self) -> Any:
        return self.problem.board_or_graph

    def layout(self, solution: Any = None) -> Layout:
        return layout_of(self.place, self.problem.weight)

    def mark_givens(self, figure: Figure) -> None:
        starts = figure.layout.indices(self.problem.starts)
        for start, piece, colour in zip(starts[:, None], self.problem.pieces, cycle(svg.SERIES)):
            if not figure.layout.is_legible:
                figure.rings(start, colour)
            if self.problem.board is None:
                figure.discs(start, colour, [""])
            else:
                figure.pieces(start, colour, piece)

    def mark_solution(self, figure: Figure, solution: Rendezvous) -> None:
        problem, routes = self.problem, solution.routes
        # Earlier routes are wider, so that they still show where later ones run over them.
        widths = np.linspace(min(2.6, 0.5 + 0.6 * len(routes)), 1, len(routes))
        starts = names(problem.board, problem.starts)
        for route, piece, start, width, colour in zip(
            routes, problem.pieces, starts, widths, cycle(svg.SERIES)
        ):
            stops = figure.layout.indices(route)
            figure.lines(stops[:-1], stops[1:], colour, piece, bold=width)
            figure.dots(stops, colour, size=0.2 + 0.05 * width)
            if len(starts) <= len(svg.SERIES):  # Beyond that, colours repeat.
                figure.explain(colour, f"from {start}: distance {number_text(problem.length_of(route))}")
        self.mark_givens(figure)  # Again, on top of the routes.
        figure.rings(figure.layout.indices([solution.point]), svg.RED)
        figure.explain(svg.RED, f"they meet at {names(problem.board, [solution.point])[0]}")

    def replay_of(self, layout: Layout, result: Result, search: list[int]) -> Data:
        if search:
            return {"legend": {"what a piece's search has reached, in that piece's colour": svg.SERIES[0]}}
        if not isinstance(result.solution, Rendezvous):
            return {}
        routes = [layout.indices(route).tolist() for route in result.solution.routes]
        ways = zip(routes, self.problem.pieces, strict=False)
        return {
            "routes": routes,
            "steps": max(map(len, routes), default=1) - 1,
            "detours": [detours(layout, list(pairwise(route)), piece) for route, piece in ways],
        }
