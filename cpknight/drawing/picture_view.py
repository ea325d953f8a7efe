"""What pictures and replay pages ask of a puzzle on a board or a graph."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping
from contextlib import suppress
from importlib.resources.abc import Traversable
from typing import Any, ClassVar, TypeVar, cast

from cpknight.core.errors import InputError, TimeLimitExceeded
from cpknight.core.options import Options
from cpknight.core.outcomes import GaveUp
from cpknight.core.result import Result, Status
from cpknight.drawing import cases
from cpknight.drawing.explanations import Explanation, Sentences, refutation_steps
from cpknight.drawing.figure import Figure, NoFigure
from cpknight.drawing.layout import Layout
from cpknight.drawing.layouts import layout_of
from cpknight.drawing.view import View
from cpknight.drawing.wording import printable
from cpknight.refutation.certificates import Certificate
from cpknight.solving.built_in import PuzzleProblem

Data = dict[str, Any]
ProblemT = TypeVar("ProblemT", bound=PuzzleProblem)

# Telling an argument means checking it again, which `print` should not spend long on.
MAX_NODES_ARGUED_IN_TEXT = 40_000
SECONDS_TO_EXPLAIN = 2
# The most steps of an argument by cases: in text and pictures, and on a page, which plays them one by one.
CASES_ON_PAPER, CASES_ON_A_PAGE = 16, 200


class PictureView(View[ProblemT], ABC):
    # For each kind of certificate, its argument, step by step.
    explanations: ClassVar[Mapping[str, Explanation]]
    # JavaScript that defines scene(run, count): the marks after `count` steps, and a sentence about them.
    scene_script: ClassVar[Traversable]

    @property
    @abstractmethod
    def place(self) -> Any:
        """The board, or else the networkx graph."""

    @property
    @abstractmethod
    def task(self) -> str:
        """What to do, in a sentence."""

    @property
    def instructions(self) -> str:
        """For someone who solves it on paper, where a torus looks like any other board."""
        board = self.problem.board_or_none
        if board is None or (board.has_square_names and board.unwalled().is_flat):
            return self.task
        glued = ", where a move may leave by one edge and come back by another" * board.has_square_names
        return f"{self.task} This is the {printable(board.description)}{glued}."

    @property
    def has_clues(self) -> bool:
        """Whether the problem's picture is a puzzle to fill in."""
        return False

    def stops(self, result: Result) -> list[str]:
        """The solution as a list, where the picture alone does not show its order well."""
        return []

    def layout(self, solution: Any = None) -> Layout:
        """Where the nodes go. A graph may be laid out to suit the solution."""
        return layout_of(self.place)

    @abstractmethod
    def mark_givens(self, figure: Figure) -> None:
        """What the problem fixes beforehand."""

    @abstractmethod
    def mark_solution(self, figure: Figure, solution: Any) -> None: ...

    def mark_attempt(self, figure: Figure, partial: Any) -> None:
        self.mark_solution(figure, partial)

    def mark_unsolved(self, figure: Figure) -> None:
        """The givens that a solution would have shown by itself."""

    def mark_problem(self, figure: Figure) -> None:
        """The problem alone, with no answer."""
        self.mark_givens(figure)
        self.mark_unsolved(figure)

    @abstractmethod
    def replay_of(self, layout: Layout, result: Result, search: list[int]) -> Data:
        """What the script needs to play the search, or the solution if none was recorded.

        "steps" says how long that takes, and "legend" what the script's own marks mean.
        """

    def scene_data(self, layout: Layout, runs: list[Data]) -> Data:
        """What else the script needs for these runs."""
        return {}

    def mark_result(self, figure: Figure, result: Result, most_cases: int = CASES_ON_PAPER) -> None:
        """The solution, or else the proof that there is none, or else the best attempt."""
        if isinstance(result.solution, self.solution_type):
            self.mark_solution(figure, result.solution)
        elif isinstance(result.partial, self.solution_type) and result.certificate is None:
            self.mark_attempt(figure, result.partial)
        else:
            self.mark_unsolved(figure)
            for sentence in self._argue(figure, result, most_cases):
                figure.say(sentence)

    def explanation_text(self, result: Result) -> list[str]:
        if self.problem.size > MAX_NODES_ARGUED_IN_TEXT:
            return []
        return list(self._argue(cast(Figure, NoFigure()), result, CASES_ON_PAPER))

    def _argue(self, figure: Figure, result: Result, most_cases: int) -> Sentences:
        certificate = result.certificate or self._short_certificate(result) or {}
        kind = str(certificate.get("kind"))
        if kind == "refutation":
            yield from refutation_steps(certificate)
        # A certificate that does not hold is not told, as that would lend it credit.
        elif kind in self.explanations and self.problem.accepts(certificate):
            yield from self.explanations[kind](figure, self.problem, certificate)
        elif not certificate and result.status is Status.INFEASIBLE and self.problem.size <= cases.MAX_NODES:
            with suppress(GaveUp):
                yield from cases.told_by_cases(figure, self.first_case(), most_cases)

    def first_case(self) -> cases.Case:
        """Where an argument by cases begins. Raises `GaveUp` if the puzzle has none."""
        raise GaveUp

    def _short_certificate(self, result: Result) -> Certificate | None:
        """A search says only that it found nothing. The reason is sought here, outside its time and work."""
        if result.status is not Status.INFEASIBLE or (result.customised and result.conflict):
            return None
        options = Options(time_limit=SECONDS_TO_EXPLAIN, workers=1).running()
        # Only a courtesy, so a problem that is too large or too slow for it goes without.
        with suppress(GaveUp, TimeLimitExceeded, InputError), options.clock.in_force():
            return self.problem.puzzle.explain(self.problem, options).certificate
        return None
