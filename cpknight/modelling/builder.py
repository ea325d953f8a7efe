"""What the builders share: they know which constraints are the problem's and which are the user's."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import AbstractContextManager
from itertools import repeat
from typing import Any, ClassVar, Generic, TypeVar, cast

import numpy as np

from cpknight.core.clock import clock_in_force
from cpknight.core.errors import InputError, quote
from cpknight.core.formulations import chosen
from cpknight.core.numbers import common_base
from cpknight.core.options import Options
from cpknight.cpsat.encoding import ProblemEncoding
from cpknight.cpsat.objective import Objective
from cpknight.cpsat.parts import Origin, Part
from cpknight.graphs.adjacency import Ints
from cpknight.modelling.model import Model
from cpknight.solving.built_in import PuzzleProblem

P = TypeVar("P", bound=PuzzleProblem)
E = TypeVar("E", bound=ProblemEncoding[Any])


class Builder(Model, ABC, Generic[P, E]):
    """The model of one built-in problem, in one of its `formulations`.

    `options` makes building it count against a time limit.
    """

    _encoding: E
    _encoding_type: ClassVar[type[ProblemEncoding[Any]]]

    def __init__(self, problem: P, *, formulation: str | None = None, options: Options | None = None) -> None:
        kind = self._encoding_type
        if not isinstance(problem, kind.problem_type):
            raise InputError(f"{type(self).__name__} takes {kind.serves}, not {quote(problem)}")
        super().__init__()
        self.problem: P = problem
        self.formulation = chosen(problem.puzzle.formulations, problem, formulation)
        self._objective_words: str | None = None
        clock = clock_in_force() if options is None else Options.of(options, {}).clock
        with clock.in_force(), self._part(None):
            self._encoding = cast(E, kind(self.cp, self._parts, problem))
            self._state()
        self._encoding.seal()

    @abstractmethod
    def _state(self) -> None:
        """Add the problem's variables, constraints and objective."""

    def _part(self, words: str | None) -> AbstractContextManager[None]:
        """What is added in this block is the problem's own. `words` say what it means, when printed."""
        return self._parts.adding(self.cp, Part(Origin.STATEMENT, words))

    def _keyword(self, words: str) -> AbstractContextManager[None]:
        """The same for one of the problem's rules, which a repair may break on its way, like a user's."""
        return self._parts.adding(self.cp, Part(Origin.KEYWORD, words))

    def _definition(self, words: str) -> AbstractContextManager[None]:
        """The same for helper variables that any solution can give values to, and the constraints that do."""
        return self._parts.adding(self.cp, Part(Origin.DEFINITION, words))

    def _optimise(
        self,
        words: str,
        booleans: Sequence[int] | Ints,
        weights: Sequence[Any],
        *,
        terms_used: int,
        offset: int = 0,
        is_always_so_many: bool = False,
    ) -> None:
        """The `booleans` are given by their indices."""
        self._objective_words = f"{'maximise' if self.problem.maximises else 'minimise'} {words}"
        objective = Objective(
            np.asarray(booleans, dtype=np.int64), weights, self.problem.maximises, offset, terms_used
        )
        if is_always_so_many and weights:
            objective = objective.less(common_base(min(weights), max(weights)), repeat(True), terms_used)
        self._encoding.optimise(objective)

    def _headings(self) -> tuple[str, str | None]:
        title = f"{type(self).__name__}: {self.problem.description}"
        title += f", in the {self.formulation} formulation" * (
            self.formulation != self.problem.formulations[0]
        )
        return title, self._objective_words if self._encoding.has_problems_objective() else None
