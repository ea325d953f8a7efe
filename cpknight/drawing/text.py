"""Results as plain text, for `print(result)` and the command line."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from typing import Any

from cpknight.boards import BISHOP, KING, KNIGHT, QUEEN, ROOK, Board
from cpknight.core.errors import InputError, quote
from cpknight.core.problem import Problem
from cpknight.core.result import Result
from cpknight.drawing import starts
from cpknight.drawing.grid import grid_text
from cpknight.drawing.wording import findings, headline, names, number_text, printable
from cpknight.meeting.problem import Meeting
from cpknight.meeting.solution import Rendezvous
from cpknight.queens.problem import Queens
from cpknight.queens.solution import Placement
from cpknight.tours.solution import Tour

# Past these sizes a solution is summarised, unless it is wanted in full.
MAX_ITEMS = 2_500
MAX_COLUMNS = 64
ITEMS_IN_SUMMARY = 5
SUMMARY_NOTE = "this is a summary; --output FILE.txt or save(result, 'FILE.txt') gives it all"

PIECE_LETTERS = {QUEEN: "Q", ROOK: "R", BISHOP: "B", KING: "K", KNIGHT: "N"}
OTHER_PIECE, BLOCKED = "P", "x"


def result_text(result: Result, *, full: bool = False) -> str:
    """A headline, then the answer or why there is none. A large answer is summarised unless `full`.

    >>> import networkx as nx
    >>> from cpknight import HamiltonianCycle
    >>> triangle = HamiltonianCycle(nx.cycle_graph("abc"))
    >>> print(result_text(Result(status="feasible", problem=triangle, solution=Tour("a b c".split(), True))))
    feasible: Hamiltonian cycle of a graph of 3 nodes
    a b c a
    """
    writer = _Writer(full)
    lines = [headline(result), *findings(result)]
    shown = result.partial if result.solution is None else result.solution
    if result.problem is not None and isinstance(shown, Tour | Placement | Rendezvous):
        lines.append(writer.solution(result.problem, shown))
    lines += (f"{printable(name)} = {writer.value(value)}" for name, value in result.values.items())
    return "\n".join(filter(None, [*lines, writer.note]))


def solution_text(problem: Problem, solution: Any) -> str:
    """A solution alone and in full, as one of a list.

    >>> print(solution_text(Queens(4), Placement(["b4", "d3", "a2", "c1"])))
    4  . Q . .
    3  . . . Q
    2  Q . . .
    1  . . Q .
       a b c d
    """
    return _Writer(full=True).solution(problem, solution)


def all_starts_text(results: Sequence[Result]) -> str:
    """A board that shows how the search from each square ended.

    >>> from cpknight import KnightTour
    >>> board = Board.rectangle(1, 2)
    >>> results = [Result(status="infeasible", problem=KnightTour(board, start=cell)) for cell in board]
    >>> print(all_starts_text(results))
    open knight's tour of the 1x2 board from each square
    1  x x
       a b
    T: a tour from 0 of 2 squares
    x: proved impossible from 2
    """
    survey = starts.AllStarts.of(results)
    symbols = {starts.TOUR: "T", starts.IMPOSSIBLE: "x"}
    marks = [
        symbols.get(starts.outcome(result)) or starts.progress(result) for result in survey.results.values()
    ]
    legend = [
        f"{symbols[kind]}: {total}" if kind in symbols else f"number of squares visited, or ?: {total}"
        for kind, total in survey.totals.items()
    ]
    cells = list(survey.results)
    if _Writer(full=True).suits_grid(survey.board, len(cells)):
        return "\n".join([survey.headline, grid_text(survey.board, cells, marks), *legend])
    listed = map(" ".join, zip(names(survey.board, cells), marks, strict=True))
    return "\n".join([survey.headline, *listed, *legend])


class _Writer:
    """Writes out solutions and values, and notes whether it had to leave anything out."""

    def __init__(self, full: bool) -> None:
        self.full = full
        self.note = ""

    def solution(self, problem: Problem, solution: Any) -> str:
        if isinstance(solution, Tour):
            return self.tour(problem.board, solution)
        if isinstance(problem, Queens) and isinstance(solution, Placement):
            return self.placement(problem, solution)
        if isinstance(problem, Meeting) and isinstance(solution, Rendezvous):
            return self.rendezvous(problem, solution)
        raise InputError(f"{quote(solution)} is not a {problem.solution_type.__name__}")

    def tour(self, board: Board | None, tour: Tour) -> str:
        if board is not None and self.suits_grid(board, len(tour.nodes)):
            return grid_text(board, tour.nodes, range(1, len(tour.nodes) + 1))
        return self.listing(board, tour.nodes + tour.nodes[:1] if tour.closed else tour.nodes)

    def placement(self, problem: Queens, placement: Placement) -> str:
        if not self.suits_grid(problem.board, len(placement.cells)):
            return self.listing(problem.board, placement.cells)
        letter = PIECE_LETTERS.get(problem.piece, OTHER_PIECE)
        marks = BLOCKED * len(problem.blocked) + letter * len(placement.cells)
        return grid_text(problem.board, problem.blocked + placement.cells, marks)

    def rendezvous(self, problem: Meeting, rendezvous: Rendezvous) -> str:
        routes = [
            f"{self.listing(problem.board, route)} ({number_text(problem.length_of(route))})"
            for route in rendezvous.routes
        ]
        point = self.listing(problem.board, [rendezvous.point])
        return "\n".join([f"meet at {point}, by these routes:", *routes])

    def value(self, value: Any) -> str:
        """A tracked value as Python writes it."""
        if isinstance(value, Mapping):
            pairs = self.abridged(list(value.items()))
            return (
                "{"
                + " ... ".join(", ".join(f"{k!r}: {self.value(v)}" for k, v in run) for run in pairs)
                + "}"
            )
        if isinstance(value, list):
            return "[" + " ... ".join(", ".join(map(self.value, run)) for run in self.abridged(value)) + "]"
        return printable(value)

    def suits_grid(self, board: Board, marks: int) -> bool:
        """Whether the frame is small, or in full text at least not nearly empty."""
        squares = board.region.volume
        if self.full:
            return squares <= max(MAX_COLUMNS**2, 4 * marks)
        return squares <= MAX_ITEMS and board.shape[-1] <= MAX_COLUMNS

    def listing(self, board: Board | None, nodes: Sequence[Any]) -> str:
        return " ... ".join(" ".join(_words(board, run)) for run in self.abridged(nodes))

    def abridged(self, items: Sequence[Any]) -> list[Sequence[Any]]:
        """The runs to show: all the items, or the first few and the last few."""
        if self.full or len(items) <= MAX_ITEMS:
            return [items]
        self.note = SUMMARY_NOTE
        return [items[:ITEMS_IN_SUMMARY], items[-ITEMS_IN_SUMMARY:]]


def _words(board: Board | None, nodes: Sequence[Any]) -> list[str]:
    """Names to stand between spaces. A label such as New York is quoted, so that it reads as one node."""
    if board is not None:
        return names(board, nodes)
    return [
        json.dumps(name, ensure_ascii=False) if isinstance(node, str) and name.split() != [name] else name
        for node, name in zip(nodes, names(None, nodes), strict=True)
    ]
