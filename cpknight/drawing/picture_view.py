"""What pictures and replay pages ask of a puzzle on a board or a graph."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from importlib.resources.abc import Traversable
from typing import Any, ClassVar, TypeVar

from cpknight.core.certificates import Certificate
from cpknight.core.problem import Problem
from cpknight.core.result import Result
from cpknight.drawing.figure import Figure
from cpknight.drawing.layout import Layout
from cpknight.drawing.layouts import layout_of
from cpknight.drawing.view import View

Data = dict[str, Any]
ProblemT = TypeVar("ProblemT", bound=Problem)


class PictureView(View[ProblemT], ABC):
    # For each kind of certificate, what draws it.
    certificate_marks: ClassVar[Mapping[str, Callable[[Figure, Any, Certificate], None]]]
    # JavaScript that defines scene(run, count): the marks after `count` steps, and a sentence about them.
    scene_script: ClassVar[Traversable]

    @property
    @abstractmethod
    def place(self) -> Any:
        """The board, or else the networkx graph."""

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

    @abstractmethod
    def replay_of(self, layout: Layout, solution: Any) -> Data:
        """What the script needs to play a solution whose search was not recorded, and how many "steps"."""

    def scene_data(self, layout: Layout, runs: list[Data]) -> Data:
        """What else the script needs for these runs."""
        return {}

    def mark_result(self, figure: Figure, result: Result) -> None:
        """The solution, or else the proof that there is none, or else the best attempt."""
        if isinstance(result.solution, self.solution_type):
            self.mark_solution(figure, result.solution)
        elif isinstance(result.partial, self.solution_type) and result.certificate is None:
            self.mark_attempt(figure, result.partial)
        else:
            certificate = result.certificate
            # A certificate that does not hold gets no marks, as a picture would lend it credit.
            holds = certificate is not None and self.problem.accepts(certificate)
            if certificate and holds and (mark := self.certificate_marks.get(certificate["kind"])):
                mark(figure, self.problem, certificate)
            self.mark_unsolved(figure)
