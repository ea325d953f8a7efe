"""What the builders share: they know which rules are the problem's and which are the user's."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from fractions import Fraction
from typing import TYPE_CHECKING, Any, ClassVar, Generic, TypeVar

from ortools.sat.python import cp_model

from cpknight.core.classes import count_classes
from cpknight.core.clock import clock_in_force
from cpknight.core.errors import InputError, quote
from cpknight.core.limits import MAX_MODEL_VARIABLES, check_limit
from cpknight.core.options import Options
from cpknight.core.orbits import count_orbits
from cpknight.core.problem import PuzzleProblem
from cpknight.core.result import Result, Status
from cpknight.cpsat import expressions
from cpknight.cpsat.model import Model
from cpknight.cpsat.objective import Objective
from cpknight.cpsat.parts import Origin, Part
from cpknight.graphs.adjacency import Ints

if TYPE_CHECKING:
    from cpknight.boards.symmetry import Symmetry
    from cpknight.cpsat.reading import Reading
    from cpknight.cpsat.structure import Structure

P = TypeVar("P", bound=PuzzleProblem)


class Builder(Model, ABC, Generic[P]):
    """The model of one built-in problem. `options` makes building it count against a time limit."""

    _problem_type: ClassVar[type]
    _serves: ClassVar[str]
    _strategy: ClassVar[str] = "cpsat"

    def __init__(self, problem: P, *, options: Options | None = None) -> None:
        if not isinstance(problem, self._problem_type):
            raise InputError(f"{type(self).__name__} takes {self._serves}, not {quote(problem)}")
        super().__init__()
        self.problem: P = problem
        self._own_objective: Objective | None = None
        self._objective_words: str | None = None
        self._domains_shown: dict[int, list[int]] = {}
        clock = clock_in_force() if options is None else Options.of(options, {}).clock
        with clock.in_force(), self._part(None):
            self._true, self._false = self.cp.new_constant(1), self.cp.new_constant(0)
            self._state()
        self._objective_as_built = self._objective_text()

    @abstractmethod
    def _state(self) -> None:
        """Add the problem's variables, constraints and objective."""

    @abstractmethod
    def _solution(self, values: Ints) -> Any: ...

    @abstractmethod
    def _hints_from(self, solution: Any) -> list[tuple[Any, int]]:
        """The values that a solution, which may be unfinished, gives to the builder's variables."""

    def _ways_to_differ(self, solution: Any) -> list[Any]:
        """Literals of which one at least is true in any other solution, and none in this one."""
        return [~variable for variable, value in self._hints_from(solution) if value]

    def _exclude(self, result: Result) -> None:
        """Add the rule that a solution differs from this one, if only in a tracked value."""
        ways = self._ways_to_differ(result.solution)
        for expression, value in expressions.paired(self._tracked, dict(result.values)):
            ways.append(self._differs(expression, value))
        self.cp.add_bool_or(ways)

    def _differs(self, expression: Any, value: int) -> cp_model.IntVar:
        differs = self.cp.new_bool_var("")
        self.cp.add(expression != value).only_enforce_if(differs)
        self.cp.add(expression == value).only_enforce_if(~differs)
        return differs

    def _structure(self, reading: Reading, options: Options) -> Structure | None:
        """The puzzle's own methods for a model with rules, if it has any."""
        return None

    def _part(self, words: str | None) -> AbstractContextManager[None]:
        """What is added in this block is the problem's own. `words` say what it means, when printed."""
        return self._parts.adding(self.cp, Part(Origin.STATEMENT, words))

    def _keyword(self, words: str) -> AbstractContextManager[None]:
        """The same for one of the problem's rules, which `auto` reads like a user's."""
        return self._parts.adding(self.cp, Part(Origin.KEYWORD, words))

    def _shown(self, variable: cp_model.IntVar, *, is_boolean: bool = False) -> cp_model.IntVar:
        """A variable on its way to the user, who may add a rule by narrowing its domain."""
        if (index := variable.index) not in self._domains_shown:
            # Reading a domain is slow, which tells when rules cover every edge of a large board.
            is_free = is_boolean and index != self._false.index
            self._domains_shown[index] = [0, 1] if is_free else list(variable.proto.domain)
        return variable

    def _is_narrowed(self) -> bool:
        variables = self.cp.proto.variables
        return any(list(variables[index].domain) != domain for index, domain in self._domains_shown.items())

    def _check_size(self, variables: int) -> None:
        check_limit(
            variables, MAX_MODEL_VARIABLES, "variables", f"the model for the {self.problem.description}"
        )

    def _optimise(
        self,
        words: str,
        terms: Sequence[cp_model.IntVar],
        weights: Sequence[float | Fraction],
        *,
        terms_used: int,
        offset: int = 0,
    ) -> None:
        self._objective_words = f"{'maximise' if self.problem.maximises else 'minimise'} {words}"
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

    def _headings(self) -> tuple[str, str | None]:
        title = f"{type(self).__name__}: {self.problem.description}"
        return title, self._objective_words if self._has_own_objective() else None

    def _is_customised(self) -> bool:
        has_rules = self._parts.constraints(self.cp, Origin.USER) or len(self.cp.proto.assumptions)
        return bool(has_rules) or self._is_narrowed() or not self._has_own_objective()

    def _is_plain(self) -> bool:
        """Whether its solutions are just the problem's, so that any of the problem's strategies will do."""
        return not self._tracked and not self._is_customised()

    def _blank_result(self) -> Result:
        return Result(
            status=Status.UNKNOWN,
            problem=self.problem,
            strategy=self._strategy,
            customised=self._is_customised(),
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

    def _count_classes(self, solutions: Iterator[Any]) -> int:
        return count_classes(self.problem, self._that_differ(solutions), self._identity_of)

    def _count_orbits(self, solutions: Iterator[Any]) -> int:
        return count_orbits(self.problem, self._that_differ(solutions))

    def _that_differ(self, solutions: Iterator[Any]) -> Iterator[Any]:
        listed: set[Hashable] = set()
        for solution in solutions:
            if (identity := self._identity_of(solution)) in listed:
                raise InputError(
                    "some solutions differ only in tracked variables, which cannot be rotated or reflected, "
                    "so this model has no count up to symmetry"
                )
            listed.add(identity)
            yield solution
