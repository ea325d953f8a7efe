"""How a model's variables stand for an answer. Each builder has a subclass, in its puzzle's encoding.py."""

from __future__ import annotations

import copy
import hashlib
from collections.abc import Callable, Hashable
from contextlib import AbstractContextManager
from typing import Any, ClassVar, Generic, Self, TypeAlias

import numpy as np
from ortools.sat.python.cp_model import CpModel, IntVar

from cpknight.core.clock import paced
from cpknight.core.limits import MAX_MODEL_VARIABLES, check_limit
from cpknight.core.outcomes import A
from cpknight.cpsat.edits import AsBuilt, Edits
from cpknight.cpsat.expressions import Assigned, Assignment
from cpknight.cpsat.objective import Objective
from cpknight.cpsat.parts import Origin, Part, Parts
from cpknight.cpsat.reduction import TrueCounts
from cpknight.cpsat.searches import Choice
from cpknight.graphs.adjacency import Ints

Hints: TypeAlias = list[tuple[Any, int]]  # Variables or expressions, each with a value.


class Encoding(Generic[A]):
    """As it stands it suits a plain `Model`, whose answer is just its tracked values."""

    problem: Any = None
    has_direction = False  # Whether the two ways round a tour have become different solutions.
    # Whether `assignments` has every variable of the builder's statement, which therefore needs no check.
    assigns_all = False

    def __init__(self, cp: CpModel, parts: Parts) -> None:
        self.cp, self.parts = cp, parts
        self.objective: Objective | None = None  # The problem's own.
        self._objective_digest = b""
        self._as_built: AsBuilt | None = None
        self.formulation: str | None = None
        self.choices: list[Choice] = []  # What a search of the formulation decides, in order.

    def copy_on(self, cp: CpModel, parts: Parts) -> Self:
        """For a clone of the model. CP-SAT knows variables by number, so the same ones serve both."""
        clone = copy.copy(self)
        vars(clone).update({name: dict(value) for name, value in vars(self).items() if type(value) is dict})
        clone.cp, clone.parts = cp, parts
        return clone

    # What the user may have changed.

    def seal(self) -> None:
        """The builder is done, but for the helpers that it makes on first use."""
        self._as_built = AsBuilt(self.cp)

    def edits(self) -> Edits:
        return Edits({}, False) if self._as_built is None else self._as_built.edits(self.cp, self.parts)

    def optimise(self, objective: Objective) -> None:
        objective.set_on(self.cp)
        self.objective, self._objective_digest = objective, _objective_digest(self.cp)

    def has_problems_objective(self) -> bool:
        """Whether the native model's objective, or its lack of one, is still the problem's."""
        return _objective_digest(self.cp) == self._objective_digest

    # Between answers and values.

    def decode(self, values: Assignment) -> A:
        return None  # type: ignore[return-value]

    def hints(self, answer: A) -> Hints:
        """Values of the builder's variables from which an answer, which may be unfinished, follows."""
        return []

    def assignments(self, answer: A) -> list[Assigned]:
        """The values of the builder's variables, for each way in which a whole answer can be written."""
        return [Assigned.of({variable.index: int(value) for variable, value in self.hints(answer)})]

    def identity(self) -> list[Any]:
        """The expressions that tell solutions apart, beside the tracked ones."""
        return []

    def direction_of(self, solution: Any, symmetry: Callable[[Any], Any] | None) -> Hashable:
        """What tells apart solutions that the problem takes for one, once `symmetry` has moved them."""
        return None

    def ways_to_differ(self, answer: A) -> list[Any]:
        """Literals of which one at least is true in any other solution, and none in this one."""
        return [~variable for variable, value in self.hints(answer) if value]

    def differs(self, expression: Any, value: int) -> IntVar:
        differs = self.cp.new_bool_var("")
        self.cp.add(expression != value).only_enforce_if(differs)
        self.cp.add(expression == value).only_enforce_if(~differs)
        return differs

    def variables(self) -> Ints:
        """The indices of those that make up an answer. All others are helpers."""
        return np.empty(0, dtype=np.int64)

    def true_counter(self) -> TrueCounts | None:
        """If rules on a few of them are worth putting in tables."""
        return None


class ProblemEncoding(Encoding[A]):
    """That of a builder."""

    problem_type: ClassVar[type]
    serves: ClassVar[str]  # The same in words.

    def __init__(self, cp: CpModel, parts: Parts, problem: Any) -> None:
        super().__init__(cp, parts)
        self.problem = problem
        self.true, self.false = cp.new_constant(1), cp.new_constant(0)
        parts.domains |= {self.true.index: [1, 1], self.false.index: [0, 0]}

    def part(self, words: str | None, origin: Origin = Origin.STATEMENT) -> AbstractContextManager[None]:
        """What is added in this block is the problem's own. `words` say what it means, when printed."""
        return self.parts.adding(self.cp, Part(origin, words))

    def stating(self, words: str) -> AbstractContextManager[None]:
        """The same for what only one formulation has."""
        return self.part(words, Origin.FORMULATION)

    def formulate(self, name: str) -> None:
        """State the problem in this way, and no longer in any other. Rules on its variables still hold."""
        variables, constraints = self.parts.drop(self.cp, Origin.FORMULATION)
        for index in paced(constraints):
            self.cp.proto.constraints[index].parse_text_format("")
        for index in paced(variables):
            self.cp.proto.variables[index].parse_text_format("domain: [0, 0]")
        self.formulation, self.choices = name, self.problem.puzzle.formulations[name].state(self)

    def check_size(self, variables: int) -> None:
        check_limit(
            variables, MAX_MODEL_VARIABLES, "variables", f"the model for the {self.problem.description}"
        )


def _objective_digest(cp: CpModel) -> bytes:
    if cp.proto.has_floating_point_objective():
        return hashlib.sha256(str(cp.proto.floating_point_objective).encode()).digest()
    return hashlib.sha256(str(cp.proto.objective).encode()).digest() if cp.proto.has_objective() else b""
