"""What the built-in problems have in common."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any, ClassVar, Self

from cpknight.boards import Board
from cpknight.boards.symmetry import Symmetry
from cpknight.core.clock import NO_LIMIT
from cpknight.core.display import shown
from cpknight.core.errors import InputError, InvalidSolution, quote
from cpknight.core.problem import AnyModel, Described, Problem
from cpknight.graphs.copies import comparable
from cpknight.solving.puzzle import Puzzle


@dataclass(frozen=True, init=False, eq=False, repr=False)
class PuzzleProblem(Problem, ABC):
    """A built-in problem: plain data that can check an answer. Its fields are its checked arguments."""

    solution_type: ClassVar[type]
    puzzle: ClassVar[Puzzle[Any, Any, Any]]  # Defined in each puzzle's `puzzle.py`, and set in `problem.py`.

    @property
    @abstractmethod
    def place(self) -> Any:
        """The board, or else the graph."""

    @property
    def board_or_none(self) -> Board | None:
        """The board, or None on a plain graph."""
        return self.place if isinstance(self.place, Board) else None

    @abstractmethod
    def builder(self, formulation: str | None = None) -> AnyModel:
        """The model of the built-in problem."""

    def model(self, formulation: str | None = None) -> Any:
        """A fresh builder for this problem, open to rules of your own."""
        return self._built_in().builder(formulation)

    @property
    def formulations(self) -> list[str]:
        """The names of the ways in which `model` can state it, with the default first."""
        return [name for name, each in self.puzzle.formulations.items() if each.refusal(self) is None]

    @property
    def has_own_model(self) -> bool:
        """Whether a user's subclass states the problem anew, or adds a check to it."""
        return type(self).model is not PuzzleProblem.model or hasattr(type(self), "check")

    @property
    def built_in_class(self) -> type[Self]:
        """The built-in class, even if this is of a user's subclass."""
        return next(kind for kind in type(self).__mro__ if kind.__module__.startswith("cpknight."))

    def _built_in(self) -> Self:
        """The problem without what a user's subclass adds."""
        return self._copy_as(self.built_in_class) if self.has_own_model else self

    def _copy_as(self, kind: type[Self], **changes: Any) -> Self:
        """It shares the caches, and is not checked again."""
        problem = object.__new__(kind)
        vars(problem).update(vars(self), **changes)
        return problem

    def verify(self, solution: Any) -> None:
        """Raise `InvalidSolution` unless this is a solution, or a certificate that there is none."""
        try:
            with NO_LIMIT.in_force():  # An answer that comes at the last moment is still checked.
                if isinstance(solution, Mapping):
                    self._verify_certificate(solution)
                elif isinstance(solution, self.solution_type):
                    self._verify_solution(solution)
                    if self.has_own_model:
                        super().verify(solution)
                else:
                    expected = self.solution_type.__name__
                    raise InvalidSolution(f"{quote(solution)} is neither a {expected} nor a certificate")
        except InputError as error:
            raise InvalidSolution(str(error)) from None

    def as_hint(self, hint: Any) -> Any:
        """A solution to start from, which may be unfinished, with its squares as cells."""
        solution = (hint.solution or hint.partial) if hasattr(hint, "partial") else hint
        if not isinstance(solution, self.solution_type):
            raise InputError(f"the hint must be a {self.solution_type.__name__}, not {quote(hint)}")
        try:
            return self.with_own_nodes(solution)
        except InputError as error:
            raise InputError(f"in the hint, {error}") from None

    def accepts(self, solution: Any) -> bool:
        try:
            self.verify(solution)
        except InvalidSolution:
            return False
        return True

    @abstractmethod
    def with_own_nodes(self, solution: Any) -> Any:
        """The solution with a cell in place of each square name."""

    @abstractmethod
    def _verify_solution(self, solution: Any) -> None: ...

    @abstractmethod
    def _verify_certificate(self, certificate: Mapping[str, Any]) -> None: ...

    @property
    @abstractmethod
    def description(self) -> str:
        """Such as "closed knight's tour of the 8x8 board"."""

    @property
    @abstractmethod
    def size(self) -> int:
        """The number of cells or nodes."""

    @property
    @abstractmethod
    def has_objective(self) -> bool: ...

    @property
    def maximises(self) -> bool:
        return False

    @abstractmethod
    def objective_of(self, solution: Any) -> float | None:
        """The objective of a valid solution, computed from the solution itself."""

    @abstractmethod
    def identity(self, solution: Any, symmetry: Symmetry | None = None) -> Hashable:
        """Equal for solutions that count as the same, after moving their cells by `symmetry`."""

    def symmetries(self) -> list[Symmetry]:
        """The rotations and reflections of the frame that keep the whole problem."""
        if self.board_or_none is None:
            raise InputError(
                'a plain graph has no frame to rotate or reflect; count with up_to_symmetry="all"'
            )
        return self._symmetries(self.board_or_none)

    @abstractmethod
    def _symmetries(self, board: Board) -> list[Symmetry]: ...

    def name(self, node: Any) -> str:
        """A node as messages show it."""
        if self.board_or_none is not None:
            return self.board_or_none.name(node)
        return str(node) if str(node).strip() else repr(node)

    @property
    def node_word(self) -> str:
        """What messages call a node."""
        if self.board_or_none is None:
            return "node"
        return "square" if self.board_or_none.has_square_names else "cell"

    def arguments(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def _set(self, **arguments: Any) -> None:
        vars(self).update(arguments)

    def _try_a_users_surface(self, list_moves: Callable[[], object]) -> None:
        """A faulty `step` is refused now rather than in mid-search."""
        if self.board_or_none is not None and self.board_or_none.has_own_step:
            list_moves()

    def _key(self) -> Hashable:
        arguments = self.arguments()
        return tuple(comparable(value, arguments.get("weight")) for value in arguments.values())

    def __getstate__(self) -> dict[str, Any]:
        # Cached graphs stay behind: they are large, and a timed run should pay for its own.
        return self.arguments() | self._own_attributes()

    def _own_attributes(self) -> dict[str, Any]:
        """Those that a user's subclass has added."""
        kind, arguments = type(self), self.arguments()
        if kind.__module__.startswith("cpknight."):
            return {}
        return {
            name: value
            for name, value in vars(self).items()
            if name not in arguments and not isinstance(getattr(kind, name, None), cached_property)
        }

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, PuzzleProblem) or type(self) is not type(other):
            return NotImplemented
        return self is other or (self._content() == type(self)._content(other))

    def _content(self) -> tuple[Hashable, dict[str, Any]]:
        return self._key(), self._own_attributes()

    def __hash__(self) -> int:
        return hash(self._key())

    def _repr_svg_(self) -> str | None:
        return shown(self, "notebook_svg")

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {self.description}>"


def built_in_behind(problem: Any) -> PuzzleProblem | None:
    """The problem itself if it is built in, or else that of the builder which its `model()` returns."""
    if problem is None or isinstance(problem, Described):
        return None
    behind: PuzzleProblem | None = (
        problem if isinstance(problem, PuzzleProblem) else getattr(problem.model(), "problem", None)
    )
    return behind
