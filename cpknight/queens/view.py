"""Placements in text, in pictures and in replays."""

from __future__ import annotations

from importlib.resources import files
from typing import Any

import numpy as np

from cpknight.core.result import Result
from cpknight.core.words import plural
from cpknight.drawing import svg
from cpknight.drawing.cases import Case
from cpknight.drawing.figure import Figure, piece_glyph
from cpknight.drawing.grid import grid_text
from cpknight.drawing.layout import Layout
from cpknight.drawing.picture_view import Data, PictureView
from cpknight.drawing.wording import number_text, piece_letter
from cpknight.drawing.writer import Writer
from cpknight.queens.base import QueensProblem
from cpknight.queens.cases import first_case
from cpknight.queens.explanations import EXPLANATIONS
from cpknight.queens.solution import Placement

BLOCKED = "x"
# On a larger board, the lists of what each square attacks would outweigh the rest of the page.
MAX_SQUARES_WITH_ATTACKS = 1_024


class QueensView(PictureView[QueensProblem]):
    solution_type = Placement
    explanations = EXPLANATIONS
    scene_script = files(__package__) / "scene.js"

    @property
    def verdict(self) -> str:
        problem = self.problem
        pieces = (
            f"the {problem.piece}s" if problem.number == "max" else plural(problem.number, str(problem.piece))
        )
        return f"There is no way to place {pieces}"

    @property
    def task(self) -> str:
        problem = self.problem
        pieces = (
            f"as many {problem.piece}s as fit"
            if problem.number == "max"
            else plural(problem.number, str(problem.piece))
        )
        given = ", counting those already there" * bool(problem.placed)
        blocked = f", and none is on a crossed {problem.node_word}" * bool(problem.blocked)
        return f"Place {pieces}{given}, so that no two attack each other{blocked}."

    @property
    def has_clues(self) -> bool:
        return bool(self.problem.placed)

    def first_case(self) -> Case:
        return first_case(self.problem, _attacks(self.problem))

    def solution_text(self, solution: Placement, writer: Writer) -> str:
        problem, cells = self.problem, solution.cells
        if problem.board_or_none is None or not writer.suits_grid(problem.board_or_none, len(cells)):
            return writer.listing(problem.board_or_none, cells)
        marks = BLOCKED * len(problem.blocked) + piece_letter(problem.piece) * len(cells)
        return grid_text(problem.board_or_none, problem.blocked + cells, marks)

    def objective_text(self, objective: float) -> str:
        return f"pieces {number_text(objective)}"

    @property
    def place(self) -> Any:
        return self.problem.place

    def mark_givens(self, figure: Figure) -> None:
        problem = self.problem
        if problem.blocked:
            figure.crosses(figure.layout.indices(problem.blocked), svg.HOLE)
            figure.explain(svg.HOLE, f"blocked {problem.node_word}s")
        if problem.placed:
            figure.pieces(figure.layout.indices(problem.placed), svg.BLUE, problem.piece)
            figure.explain(svg.BLUE, "placed beforehand")

    def mark_solution(self, figure: Figure, solution: Placement) -> None:
        cells, placed = map(figure.layout.indices, (solution.cells, self.problem.placed))
        figure.pieces(np.setdiff1d(cells, placed), svg.INK, self.problem.piece)

    def replay_of(self, layout: Layout, result: Result, search: list[int]) -> Data:
        shown = result.solution or result.partial
        events = search or (layout.indices(shown.cells).tolist() if isinstance(shown, Placement) else [])
        dots = f"a small dot: a {self.problem.piece} attacks that {self.problem.node_word}"
        has_dots = events and self.problem.size <= MAX_SQUARES_WITH_ATTACKS
        return {"events": events, "steps": len(events), "legend": {dots: svg.RED} if has_dots else {}}

    def scene_data(self, layout: Layout, runs: list[Data]) -> Data:
        problem = self.problem
        is_small = problem.size <= MAX_SQUARES_WITH_ATTACKS
        return {
            "piece": str(problem.piece),
            "glyph": piece_glyph(problem.piece, max(layout.piece_size, 10)),
            "placed": layout.indices(problem.placed).tolist(),
            "attacks": _attacks(problem) if is_small else [],
        }


def _attacks(problem: QueensProblem) -> list[list[int]]:
    """For each cell, those that cannot hold a piece as well. A one-way move counts in both directions."""
    attacks = problem.network.adjacency.lists()
    if problem.network.directed:
        for cell, others in enumerate(problem.network.adjacency.lists()):
            for other in others:
                attacks[other].append(cell)
    return attacks
