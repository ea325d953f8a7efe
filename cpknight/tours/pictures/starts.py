"""How a strategy fared from each start square of one board."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from cpknight.boards import Board, Cell
from cpknight.core.errors import InputError, quote
from cpknight.core.result import Result, Status
from cpknight.core.validation import collection
from cpknight.drawing import check_drawable, svg
from cpknight.drawing.figure import Figure
from cpknight.drawing.grid import grid_text
from cpknight.drawing.replay.pages import chooser_page
from cpknight.drawing.wording import names, printable
from cpknight.drawing.writer import Writer
from cpknight.solving.built_in import PuzzleProblem
from cpknight.tours.base import TourProblem
from cpknight.tours.solution import Tour
from cpknight.tours.view import TourView

TOUR, IMPOSSIBLE, UNDECIDED = "tour", "impossible", "undecided"
OUTCOME_COLOURS = {TOUR: svg.GREEN, IMPOSSIBLE: svg.RED, UNDECIDED: svg.AMBER}
# Such a page holds a search and a picture for every square.
MAX_START_SQUARES = 400


@dataclass(frozen=True)
class AllStarts:
    """A result for each start square."""

    problem: TourProblem
    board: Board
    results: dict[Cell, Result]

    @classmethod
    def of(cls, results: Sequence[Result]) -> AllStarts:
        results = collection(results, "the results")
        if not results:
            raise InputError("there must be a result for at least one start square, and the list is empty")
        for result in results:
            problem = result.problem if isinstance(result, Result) else None
            if not isinstance(problem, TourProblem) or problem.board is None or problem.start is None:
                raise InputError(f"{quote(result)} is not the result of a tour from a square of a board")
            if problem.board != results[0].problem.board:
                raise InputError(f"the result from {problem.name(problem.start)} is for another board")
        first = results[0].problem
        return cls(first, first.board, {result.problem.start: result for result in results})

    @property
    def headline(self) -> str:
        return printable(self.problem.description_from(start="each square"))

    @property
    def totals(self) -> dict[str, str]:
        """A phrase for each outcome that occurs. That of a tour is always there."""
        counts = Counter(map(outcome, self.results.values()))
        phrases = {
            TOUR: f"a tour from {counts[TOUR]:,} of {len(self.results):,} squares",
            IMPOSSIBLE: f"proved impossible from {counts[IMPOSSIBLE]:,}",
            UNDECIDED: f"undecided from {counts[UNDECIDED]:,}",
        }
        return {kind: phrase for kind, phrase in phrases.items() if kind == TOUR or counts[kind]}


def outcome(result: Result) -> str:
    if result.status.has_solution:
        return TOUR
    return IMPOSSIBLE if result.status is Status.INFEASIBLE else UNDECIDED


def progress(result: Result) -> str:
    """How many squares an undecided search visited, or "?" if it does not say."""
    return str(
        result.stats.get("visited", len(result.partial.nodes) if isinstance(result.partial, Tour) else "?")
    )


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
    survey = AllStarts.of(results)
    symbols = {TOUR: "T", IMPOSSIBLE: "x"}
    marks = [symbols.get(outcome(result)) or progress(result) for result in survey.results.values()]
    legend = [
        f"{symbols[kind]}: {total}" if kind in symbols else f"number of squares visited, or ?: {total}"
        for kind, total in survey.totals.items()
    ]
    cells = list(survey.results)
    if Writer(full=True).suits_grid(survey.board, len(cells)):
        return "\n".join([survey.headline, grid_text(survey.board, cells, marks), *legend])
    listed = map(" ".join, zip(names(survey.board, cells), marks, strict=True))
    return "\n".join([survey.headline, *listed, *legend])


def all_starts_svg(results: Sequence[Result]) -> str:
    """A board that shows how the search from each square ended.

    >>> from cpknight import KnightTour
    >>> centre = Result(status="infeasible", problem=KnightTour(3, start="b2"))
    >>> "proved impossible from 1" in all_starts_svg([centre])
    True
    """
    survey = AllStarts.of(results)
    check_drawable(survey.board)
    return _overview(survey).render(survey.headline)


def all_starts_page(results: Sequence[Result]) -> str:
    """A page on which a click on a square replays the search from there, or shows why there is no tour.

    >>> from cpknight import KnightTour
    >>> centre = Result(status="infeasible", problem=KnightTour(3, start="b2"))
    >>> "proved impossible from 1" in all_starts_page([centre])
    True
    """
    survey = AllStarts.of(results)
    check_all_starts_page(survey.problem)
    overview, cells = _overview(survey), list(survey.results)
    squares = zip(
        overview.layout.indices(cells).tolist(),
        names(survey.board, cells),
        survey.results.values(),
        strict=True,
    )
    choices = {node: (f"{name}: {outcome(result)}", result) for node, name, result in squares}
    return chooser_page(survey.headline, overview, choices)


def check_all_starts_page(problem: PuzzleProblem) -> None:
    """Raise `InputError` if the board is too large for `all_starts_page`. This can come before solving.

    >>> from cpknight import KnightTour
    >>> check_all_starts_page(KnightTour(21))
    Traceback (most recent call last):
    cpknight.core.errors.InputError: the board has 441 squares, and a page can replay the searches from 400
    """
    check_drawable(problem)
    if problem.size > MAX_START_SQUARES:
        raise InputError(
            f"the board has {problem.size:,} squares, "
            f"and a page can replay the searches from {MAX_START_SQUARES}"
        )


def _overview(survey: AllStarts) -> Figure:
    figure = Figure(TourView(survey.problem).layout())
    symbols = {TOUR: "\N{CHECK MARK}", IMPOSSIBLE: "\N{MULTIPLICATION X}"}
    for kind, total in survey.totals.items():
        results = {cell: result for cell, result in survey.results.items() if outcome(result) == kind}
        labels = [symbols.get(kind) or progress(result) for result in results.values()]
        figure.discs(figure.layout.indices(list(results)), OUTCOME_COLOURS[kind], labels)
        figure.explain(
            OUTCOME_COLOURS[kind], total if kind in symbols else f"{total}, with the squares visited"
        )
    return figure
