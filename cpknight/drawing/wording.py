"""The words that text, pictures and pages have in common."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from typing import Any

from cpknight.boards import Board
from cpknight.boards.network import cell_indices
from cpknight.boards.notation import column_name
from cpknight.core.result import Result, Status
from cpknight.core.words import plural
from cpknight.meeting.problem import Meeting
from cpknight.tours.problem import TourProblem
from cpknight.tours.solution import Tour


def printable(text: object) -> str:
    """A user's text with its control characters spelt out, so that no terminal or parser acts on them."""
    text = str(text)
    if text.isprintable():
        return text
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text)


def number_text(number: float) -> str:
    """Without the noise that sums of floats pick up."""
    return f"{number:.15g}" if isinstance(number, float) else str(number)


def names(board: Board | None, nodes: Sequence[Any]) -> list[str]:
    """What `problem.name` gives for each node, but quick for a million of them."""
    if board is None:
        return [printable(node) for node in nodes]
    coordinates = board.region.coordinates(cell_indices(board, nodes))
    if not board.has_square_names:
        return [",".join(map(str, cell)) for cell in coordinates.T.tolist()]
    (top, left), letters = board.region.corner, cache(column_name)
    ranks, files = top + board.shape[0] - coordinates[0], coordinates[1] - left
    return [f"{letters(file)}{rank}" for file, rank in zip(files.tolist(), ranks.tolist(), strict=True)]


def headline(result: Result) -> str:
    """The status, and what was asked."""
    if result.problem is None:
        return str(result.status)
    rules = ", customised with your own rules" if result.customised else ""
    return f"{result.status}: {printable(result.problem.description)}{rules}"


def findings(result: Result) -> list[str]:
    """What there is to say beside the solution itself, a line for each thing."""
    lines = []
    if result.reason:
        lines.append(printable(result.reason))
    if result.solution is None and isinstance(result.partial, Tour) and result.problem is not None:
        whole = plural(result.problem.size, result.problem.node_word)
        lines.append(f"the best attempt visits {len(result.partial.nodes):,} of {whole}")
    figures = []
    if result.objective is not None:
        figures.append(f"{_objective_name(result)} {number_text(result.objective)}")
    if result.bound is not None and result.status is not Status.OPTIMAL:
        figures.append(f"bound {number_text(result.bound)}")
    return lines + ([", ".join(figures)] if figures else [])


def _objective_name(result: Result) -> str:
    problem = result.problem
    # A user's objective replaces the problem's, so the problem's word for it may be wrong.
    if problem is None or result.customised:
        return "objective"
    if isinstance(problem, Meeting):
        return problem.objective
    if isinstance(problem, TourProblem):
        return "cost" if problem.visits_all else "moves"
    return "pieces"
