"""What the builders share: they know which rules are the problem's and which are the user's."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from fractions import Fraction
from typing import Any, ClassVar, Generic, TypeVar

from ortools.sat.python import cp_model

from cpknight.boards.symmetry import Symmetry
from cpknight.core.classes import count_classes
from cpknight.core.clock import clock_in_force
from cpknight.core.errors import InputError, quote
from cpknight.core.limits import MAX_MODEL_VARIABLES, check_limit
from cpknight.core.options import Options
from cpknight.core.problem import Problem
from cpknight.core.result import Result, Status
from cpknight.cpsat.model import Model
from cpknight.cpsat.objective import Objective
from cpknight.graphs.adjacency import Ints

P = TypeVar("P", bound=Problem)


class ProblemModel(Model, ABC, Generic[P]):
    """The model of one problem. `options` makes building it count against a time limit."""

    _problem_type: ClassVar[type]
    _serves: ClassVar[str]
    _strategy: ClassVar[str] = "cpsat"

    def __init__(self, problem: P, *, options: Options | None = None) -> None:
        if not isinstance(problem, self._problem_type):
            raise InputError(f"{type(self).__name__} takes {self._serves}, not {quote(problem)}")
        super().__init__()
        self.problem: P = problem
        self._own_constraints = 0
        self._own_objective: Objective | None = None
        self._domains_shown: dict[int, list[int]] = {}
        self._true, self._false = self.cp.new_constant(1), self.cp.new_constant(0)
        with (
            self._own_rules(),
            (clock_in_force() if options is None else Options.of(options, {}).clock).in_force(),
        ):
            self._build(Options())
        self._objective_as_built = self._objective_text()

    @abstractmethod
    def _build(self, options: Options) -> None: ...

    @abstractmethod
    def _solution(self, values: Ints) -> Any: ...

    @abstractmethod
    def _hints_from(self, solution: Any) -> list[tuple[Any, int]]: ...

    @contextmanager
    def _own_rules(self) -> Iterator[None]:
        """Constraints added in this block are the problem's, and leave the model uncustomised."""
        theirs = len(self.cp.proto.constraints) - self._own_constraints
        try:
            yield
        finally:
            self._own_constraints = len(self.cp.proto.constraints) - theirs

    def _shown(self, variable: cp_model.IntVar) -> cp_model.IntVar:
        """A variable on its way to the user, who may add a rule by narrowing its domain."""
        if variable.index not in self._domains_shown:
            self._domains_shown[variable.index] = list(variable.proto.domain)
        return variable

    def _check_size(self, variables: int) -> None:
        check_limit(
            variables, MAX_MODEL_VARIABLES, "variables", f"the model for the {self.problem.description}"
        )

    def _optimise(
        self,
        terms: Sequence[cp_model.IntVar],
        weights: Sequence[float | Fraction],
        *,
        terms_used: int,
        offset: int = 0,
    ) -> None:
        self._own_objective = Objective(terms, weights, self.problem.maximises, offset, terms_used)
        self._own_objective.set_on(self.cp)

    def _objective_text(self) -> str:
        proto = self.cp.proto
        if proto.has_floating_point_objective():
            return str(proto.floating_point_objective)
        return str(proto.objective) if proto.has_objective() else ""

    def _has_own_objective(self) -> bool:
        return self._objective_text() == self._objective_as_built

    def _objective(self) -> Objective | None:
        return self._own_objective if self._has_own_objective() else super()._objective()

    def _blank_result(self) -> Result:
        proto = self.cp.proto
        customised = (
            len(proto.constraints) + len(proto.assumptions) > self._own_constraints
            or any(list(proto.variables[i].domain) != domain for i, domain in self._domains_shown.items())
            or not self._has_own_objective()
        )
        return Result(
            status=Status.UNKNOWN, problem=self.problem, strategy=self._strategy, customised=customised
        )

    def _decode(self, result: Result, values: Ints) -> Result:
        solution = self._solution(values)
        self.problem.verify(solution)
        objective = result.objective if result.customised else self.problem.objective_of(solution)
        return replace(result, solution=solution, objective=objective)

    def _hints(self, hint: Any) -> list[tuple[Any, int]]:
        if isinstance(hint, Mapping):
            return super()._hints(hint)
        values = hint.values if isinstance(hint, Result) else {}
        tracked = super()._hints({name: values[name] for name in values if name in self._tracked})
        return tracked + self._hints_from(self.problem.as_hint(hint))

    def _identity_of(self, solution: Any, symmetry: Symmetry | None = None) -> Hashable:
        return self.problem.identity(solution, symmetry)

    def _count_up_to_symmetry(self, options: Options) -> int:
        return count_classes(self.problem, self._solutions_that_differ(options), self._identity_of)

    def _solutions_that_differ(self, options: Options) -> Iterator[Any]:
        listed: set[Hashable] = set()
        for result in self.solutions(options):
            if (identity := self._identity_of(result.solution)) in listed:
                raise InputError(
                    "some solutions differ only in tracked variables, which cannot be rotated or reflected, "
                    "so this model has no count up to symmetry"
                )
            listed.add(identity)
            yield result.solution
