"""What the engines of one search share, and the test that each of their answers must pass."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Generic, Protocol, TypeVar, cast

from cpknight.core.incumbent import Incumbent
from cpknight.core.options import Options
from cpknight.core.outcomes import A, Found, GaveUp, Refuted
from cpknight.core.race import Steps

if TYPE_CHECKING:
    from cpknight.cpsat.completion import Completion
    from cpknight.cpsat.frozen import FrozenModel
    from cpknight.cpsat.neighbourhood_search import NeighbourhoodSearch
    from cpknight.cpsat.space import SearchSpace

F = TypeVar("F")
T = TypeVar("T")


class Form(Protocol):
    """What a task compiles to."""

    @property
    def rules(self) -> Sequence[object]: ...

    def keeps(self, answer: Any) -> bool:
        """Whether an answer breaks none of the rules that can be judged without the model."""


class Uncompiled:
    """The form for engines that take the model as it stands."""

    rules = ()

    def keeps(self, answer: object) -> bool:
        return True


class Search(Generic[A]):
    """As it stands, it seeks any one answer to a bare form, as an engine's own smaller search does.

    A user's `solve` has the subclass `TaskSearch`, which overrides all that concerns a hint, an objective or
    a model.
    """

    node_word = "node"
    # The work to yield before first using `model`, so that cheaper engines run before it is built.
    work_to_build: float = 0

    def __init__(self, form: Form, options: Options) -> None:
        self._form, self.options = form, options
        # Without an objective every solution costs 0, so the first is proved best.
        self.incumbent: Incumbent[A] = Incumbent(bound=0)
        self.near_miss: A | None = None  # The last answer that broke some rule.
        self.partial: A | None = None  # The best unfinished attempt.
        self.stats: dict[str, Any] = {}
        self.engines_at_work = 0
        self._shared: dict[object, object] = {}

    @property
    def form(self) -> Form:
        return self._form

    def shared(self, make: Callable[[F, Search[A]], T], form: F) -> T:
        """`make(form, search)`, made once for all the engines that ask."""
        if make not in self._shared:
            self._shared[make] = make(form, self)
        return cast(T, self._shared[make])

    @property
    def model(self) -> FrozenModel[A]:
        """A bare form has none; see `TaskSearch.model`."""
        raise GaveUp

    @property
    def space(self) -> SearchSpace[A]:
        """The model in the form in which parts of it are searched."""
        raise GaveUp

    @cached_property
    def completion(self) -> Completion[A]:
        from cpknight.cpsat.completion import Completion

        return Completion(self.model, self.options)

    @cached_property
    def neighbourhood_search(self) -> NeighbourhoodSearch[A]:
        from cpknight.cpsat.neighbourhood_search import NeighbourhoodSearch

        return NeighbourhoodSearch(self.space, self.options, self.stats)

    def check_all_rules(self, found: Found[A]) -> Found[A] | Refuted:
        """The answer as a solution, or `Refuted` if it breaks a rule. It may raise `GaveUp`."""
        return self.check_with_model(found) if self.form.keeps(found.answer) else Refuted()

    def check_with_model(self, found: Found[A]) -> Found[A] | Refuted:
        """The same for an answer that keeps the form's rules. Only a `TaskSearch` has more to check."""
        return found

    def repaired(self, found: Found[A]) -> Steps[Found[A]]:
        """A solution that differs little from an answer which breaks some rules. It may raise `GaveUp`."""
        if isinstance(
            solution := self.check_all_rules((yield from self.neighbourhood_search.repaired(found))), Refuted
        ):
            raise GaveUp
        return solution

    def cost_of(self, found: Found[A]) -> float:
        return 0

    def prefer(self, found: Found[A]) -> None:
        """Put another optimal solution in the place of an incumbent that is proved best."""
        if isinstance(solution := self.check_with_model(found), Found):
            self.incumbent.best, self.incumbent.method = solution, found.method

    def units_of(self, found: Found[A]) -> int:
        """A solution's cost in the whole units that the model's objective has for CP-SAT."""
        assert self.model.objective is not None
        return self.model.objective.cost_of(self.model.values_of(found))

    def raise_bound_in_units(self, least: int, method: str) -> None:
        """No solution costs fewer."""
        objective, best = self.model.objective, self.incumbent.best
        assert objective is not None
        if best is not None and objective.is_proved_by(self.model.values_of(best), least):
            self.incumbent.raise_bound(self.incumbent.cost, method)
        else:
            self.incumbent.raise_bound(objective.bound(least) * (-1 if objective.maximise else 1), method)

    def offer(self, found: Found[A]) -> None:
        """Make it the incumbent if it is better. It must keep the form's rules."""
        is_better = (-math.inf if found.cost is None else found.cost) < self.incumbent.cost
        if (is_better or found.is_best) and isinstance(solution := self.check_with_model(found), Found):
            self.incumbent.offer(replace(solution, cost=self.cost_of(solution)))
