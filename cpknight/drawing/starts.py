"""How a strategy fared from each start square of one board."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from cpknight.boards import Board, Cell
from cpknight.core.errors import InputError, quote
from cpknight.core.result import Result, Status
from cpknight.core.validation import collection
from cpknight.drawing.wording import printable
from cpknight.tours.problem import TourProblem
from cpknight.tours.solution import Tour

TOUR, IMPOSSIBLE, UNDECIDED = "tour", "impossible", "undecided"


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
        start = f" from {self.problem.name(self.problem.start)}"
        return printable(self.problem.description.replace(start, " from each square"))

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
