"""What solving, counting, comparing and printing ask of a problem or a model, whichever they are given."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from cpknight.core.classes import count_up_to_symmetry
from cpknight.core.errors import InputError, InvalidSolution, NotApplicable, quote
from cpknight.core.options import Options
from cpknight.core.orbits import count_all_classes
from cpknight.core.problem import PuzzleProblem
from cpknight.core.result import Result, Status

if TYPE_CHECKING:
    from cpknight.core.puzzle import Method


class Question(ABC):
    """`subject` is what the user gave, and what a strategy of theirs is handed."""

    subject: Any

    @property
    @abstractmethod
    def problem(self) -> Any:
        """For `result.problem`."""

    @property
    @abstractmethod
    def posed(self) -> Any:
        """What the `methods` are handed: a built-in problem, or a model."""

    @property
    @abstractmethod
    def methods(self) -> Mapping[str, Method]: ...

    @property
    @abstractmethod
    def description(self) -> str: ...

    @property
    @abstractmethod
    def size(self) -> int: ...

    @property
    @abstractmethod
    def goal(self) -> str | None:
        """Either "min" or "max", if there is an objective."""

    @abstractmethod
    def as_hint(self, hint: Any) -> Any: ...

    @abstractmethod
    def verify(self, solution: Any) -> None: ...

    @abstractmethod
    def verify_listed(self, solution: Any) -> None:
        """Check a solution that one of the `methods` has listed."""

    @abstractmethod
    def verify_certificate(self, certificate: Mapping[str, Any]) -> None: ...

    @abstractmethod
    def evaluated(self, result: Result, *, is_users: bool) -> Result:
        """The result with its solution checked, and with that solution's true objective."""

    @abstractmethod
    def check_provable(self) -> None:
        """Raise `NotApplicable` unless `proved` works."""

    @abstractmethod
    def proved(self, options: Options) -> Result:
        """A result with a certificate, for a question that is known to have no solution."""

    @abstractmethod
    def count_up_to_symmetry(self, method: Method, solutions: Iterator[Any], options: Options) -> int: ...

    @abstractmethod
    def count_orbits(self, method: Method, solutions: Iterator[Any], options: Options) -> int: ...

    def checked(self, result: Any, name: str, *, is_users: bool) -> Result:
        """A strategy's answer, verified and filled in."""
        if not isinstance(result, Result):
            raise InputError(
                f"the strategy {quote(name)} returned {quote(result)}, but it must return a Result"
            )
        if result.certificate is not None:
            if not isinstance(result.certificate, Mapping):
                raise InvalidSolution(f"a certificate must be a mapping, not {quote(result.certificate)}")
            self.verify_certificate(result.certificate)
        if result.solution is not None or result.status.has_solution:
            result = self._with_checked_solution(result, is_users)
        elif result.reason is None:
            result = replace(result, reason=f"{name} gave no reason")
        filled: Result = replace(result, problem=self.problem, strategy=result.strategy or name)
        return filled

    def _with_checked_solution(self, claim: Result, is_users: bool) -> Result:
        result = self.evaluated(claim, is_users=is_users)
        if claim.status is Status.INFEASIBLE:
            raise InvalidSolution("the status is infeasible, but there is a solution")
        if (objective := result.objective) is None:
            return replace(result, status=Status.FEASIBLE, bound=None)
        if claim.objective is not None and not math.isclose(claim.objective, objective, abs_tol=1e-12):
            raise InvalidSolution(f"the objective is said to be {claim.objective}, but it is {objective}")
        if claim.status is Status.OPTIMAL:
            return replace(result, bound=objective)
        return replace(result, status=Status.FEASIBLE)


def question_of(subject: Any) -> Question:
    if isinstance(subject, type) or not hasattr(subject, "_question"):
        raise InputError(
            f"{quote(subject)} is not a problem or a model, such as KnightTour(8) or HamiltonianCycle(graph)"
        )
    question: Question = subject._question()
    return question


class ProblemQuestion(Question):
    """A built-in problem, which checks answers with code that uses no solver."""

    subject: PuzzleProblem

    def __init__(self, subject: PuzzleProblem) -> None:
        self.subject = subject

    @property
    def problem(self) -> PuzzleProblem:
        return self.subject

    @property
    def posed(self) -> PuzzleProblem:
        return self.subject

    @property
    def methods(self) -> Mapping[str, Method]:
        return self.subject.puzzle.methods

    @property
    def description(self) -> str:
        return self.subject.description

    @property
    def size(self) -> int:
        return self.subject.size

    @property
    def goal(self) -> str | None:
        return ("max" if self.subject.maximises else "min") if self.subject.has_objective else None

    def as_hint(self, hint: Any) -> Any:
        return self.subject.as_hint(hint)

    def verify(self, solution: Any) -> None:
        self.subject.verify(solution)

    def verify_listed(self, solution: Any) -> None:
        self.subject.verify(solution)

    def verify_certificate(self, certificate: Mapping[str, Any]) -> None:
        self.subject.verify(certificate)

    def evaluated(self, result: Result, *, is_users: bool) -> Result:
        problem, solution = self.subject, result.solution
        if solution is None:
            raise InvalidSolution(f"the status is {result.status}, but there is no solution")
        if not isinstance(solution, problem.solution_type):
            raise InvalidSolution(
                f"the solution must be a {problem.solution_type.__name__}, not {quote(solution)}"
            )
        problem.verify(solution)
        objective = result.objective if result.customised else problem.objective_of(solution)
        return replace(
            result, solution=problem.with_own_nodes(solution) if is_users else solution, objective=objective
        )

    def check_provable(self) -> None:
        pass

    def proved(self, options: Options) -> Result:
        puzzle = self.subject.puzzle
        if (result := puzzle.explain(self.subject, options)) is not None:
            return result
        if puzzle.refute is None:
            raise NotApplicable(f"there is no certificate for the {self.description}")
        return puzzle.refute(self.subject, options)

    def count_up_to_symmetry(self, method: Method, solutions: Iterator[Any], options: Options) -> int:
        return count_up_to_symmetry(self.subject, method, solutions, options)

    def count_orbits(self, method: Method, solutions: Iterator[Any], options: Options) -> int:
        return count_all_classes(self.subject, method, solutions, options)
