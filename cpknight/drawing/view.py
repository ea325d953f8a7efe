"""How a problem and its results are put into words. Each puzzle has a subclass, in its own view.py."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, ClassVar, Generic, TypeVar

from cpknight.core.problem import description_of
from cpknight.core.result import Result, Status
from cpknight.drawing.wording import number_text, printable
from cpknight.drawing.writer import Writer
from cpknight.solving.built_in import PuzzleProblem, built_in_behind

ProblemT = TypeVar("ProblemT")


def view_of(problem: Any, solution: Any = None) -> View[Any]:
    """A user's problem is shown as the built-in one whose builder it returns, if it returns one."""
    # Finding that out means building the model, and tracked values already show that it is no builder.
    is_plain = isinstance(solution, Mapping) and not isinstance(problem, PuzzleProblem)
    behind = None if is_plain else built_in_behind(problem)
    view = View(problem) if behind is None else behind.puzzle.view(behind)
    if behind is not problem:
        view.description = description_of(problem)
    return view


class View(Generic[ProblemT]):
    """As it stands, it suits a problem whose solution is its tracked values. `PictureView` adds a picture."""

    solution_type: ClassVar[type] = Mapping

    def __init__(self, problem: ProblemT) -> None:
        self.problem = problem
        self.description = "" if problem is None else description_of(problem)

    @property
    def verdict(self) -> str:
        """What `infeasible` means here."""
        return "There is no solution"

    def explanation_text(self, result: Result) -> list[str]:
        """Why there is no solution, in a few plain steps, if that can be said."""
        return []

    def solution_text(self, solution: Any, writer: Writer) -> str:
        return writer.values(solution)

    def objective_text(self, objective: float) -> str:
        """The objective with its name and unit."""
        return f"objective {number_text(objective)}"

    def rounded(self, objective: float) -> float:
        """For a picture or a page: six digits, or a whole number."""
        return round(objective) if abs(objective) >= 1e5 or not objective % 1 else float(f"{objective:.6g}")

    def attempt_text(self, partial: Any) -> str:
        """How far an unfinished solution got."""
        return ""

    @property
    def title(self) -> str:
        return printable(self.description)

    def headline(self, result: Result) -> str:
        """The status, and what was asked."""
        if not self.title:
            return str(result.status)
        return f"{result.status}: {self.title}{', customised with your own rules' * result.customised}"

    def conclusion(self, result: Result) -> str:
        """The headline of a page or a picture, which says "no" in plain words."""
        if result.status is not Status.INFEASIBLE:
            return self.headline(result)
        return printable(self.verdict) + ", given your own rules" * result.customised

    def findings(self, result: Result, *, is_rounded: bool = False) -> list[str]:
        """What there is to say beside the solution itself, a line for each thing."""
        lines = [printable(result.reason or ""), _conflict_text(result)]
        if result.solution is None and isinstance(result.partial, self.solution_type):
            lines.append(self.attempt_text(result.partial))
        figures, shown = [], self.rounded if is_rounded else lambda number: number
        if result.objective is not None:
            # A user's objective replaces the problem's, so the problem's word for it may be wrong.
            figures.append(
                (View(None) if result.customised else self).objective_text(shown(result.objective))
            )
        if result.bound is not None and result.status is not Status.OPTIMAL:
            figures.append(f"bound {number_text(shown(result.bound))}")
        return list(filter(None, [*lines, ", ".join(figures)]))


def _conflict_text(result: Result) -> str:
    """The rules that clash, unless the reason has named them all."""
    rules = [f'"{printable(rule)}"' for rule in result.conflict or ()]
    return "" if all(rule in (result.reason or "") for rule in rules) else f"conflict: {', '.join(rules)}"
