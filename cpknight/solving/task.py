"""`Task`: what is asked, whether it came as a built-in problem, a user's problem or a model."""

from __future__ import annotations

import time
from collections.abc import Callable, Collection, Hashable, Mapping
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, Literal

from cpknight.boards.symmetry import Symmetry
from cpknight.core.errors import InputError, quote
from cpknight.core.outcomes import Found
from cpknight.core.problem import AnyModel, Problem, description_of, model_of
from cpknight.solving.built_in import PuzzleProblem
from cpknight.solving.model_engines import MODEL_POLICIES
from cpknight.solving.policy import Policy
from cpknight.solving.search import Form, Uncompiled

if TYPE_CHECKING:
    from cpknight.cpsat.frozen import FrozenModel


class Task:
    """`subject` is what the user gave. What is costly is worked out on first use, in the time limit."""

    def __init__(self, subject: Any, model: FrozenModel[Any] | None = None) -> None:
        """`model` takes the place of the subject's own."""
        if isinstance(subject, type) or not isinstance(subject, Problem | AnyModel):
            raise InputError(
                f"{quote(subject)} is not a problem or a model, "
                "such as KnightTour(8) or HamiltonianCycle(graph)"
            )
        self.subject: Any = subject
        self.build_seconds = 0.0  # Spent so far on building its model, or on copying one that was given.
        if model is not None:
            self.given_model = model

    # What was given.

    @cached_property
    def given_model(self) -> FrozenModel[Any] | None:
        """The model that the user wrote or added to. A built-in problem comes without one."""
        if isinstance(self.subject, PuzzleProblem) and not self.subject.has_own_model:
            return None
        return self._built(
            lambda: model_of(self.subject) if isinstance(self.subject, Problem) else self.subject
        )

    def _built(self, build: Callable[[], Any]) -> FrozenModel[Any]:
        began = time.perf_counter()
        frozen: FrozenModel[Any] = build().freeze()
        self.build_seconds += time.perf_counter() - began
        return frozen

    @cached_property
    def problem(self) -> PuzzleProblem | None:
        """The built-in problem that the task is, or adds to. A plain `Model` has none."""
        model = self.given_model
        problem: PuzzleProblem | None = self.subject if model is None else model.encoding.problem
        return problem

    @cached_property
    def additions(self) -> FrozenModel[Any] | None:
        """The given model, if it has rules, an objective or tracked variables that the problem lacks."""
        model = self.given_model
        return model if model is not None and (model.is_customised or model.has_own_identity) else None

    @property
    def has_search(self) -> bool:
        """Whether the user has given the model a decision strategy."""
        return self.given_model is not None and self.given_model.has_search

    @property
    def is_customised(self) -> bool:
        return self.given_model is not None and self.given_model.is_customised

    @property
    def reported_problem(self) -> Any:
        """For `result.problem`."""
        return self.subject if isinstance(self.subject, Problem) else self.problem

    @property
    def description(self) -> str:
        if isinstance(self.subject, Problem):
            return description_of(self.subject)
        return (
            "model" if self.problem is None else self.problem.description + " with rules" * self.is_customised
        )

    @property
    def size(self) -> int:
        if type(size := getattr(self.subject, "size", None)) is int:
            return size
        return self.model.size if self.problem is None else self.problem.size

    @cached_property
    def goal(self) -> Literal["min", "max"] | None:
        if self.additions is not None:
            objective = self.additions.objective
            return None if objective is None else "max" if objective.maximise else "min"
        assert self.problem is not None
        return None if not self.problem.has_objective else "max" if self.problem.maximises else "min"

    # What the engines get.

    @cached_property
    def form(self) -> Form:
        if self.problem is None:
            return Uncompiled()
        form: Form = self.problem.puzzle.compile(
            self.problem, self.given_model if self.is_customised else None
        )
        return form

    @cached_property
    def model(self) -> FrozenModel[Any]:
        """A built-in problem's is only built if an engine asks for it."""
        return self.given_model or self._built(self.subject.builder)

    def formulated(self, formulation: str | None) -> FrozenModel[Any]:
        """The same in another of the problem's formulations."""
        if formulation is None:
            return self.model
        if self.given_model is None:
            assert self.problem is not None
            return self._built(partial(self.problem.builder, formulation))
        began, model = time.perf_counter(), self.given_model.formulated(formulation)
        self.build_seconds += time.perf_counter() - began
        return model

    @property
    def policies(self) -> Mapping[str, Policy]:
        return MODEL_POLICIES if self.problem is None else self.problem.puzzle.policies

    def refusal(self, policy: Policy) -> str | None:
        """What the policy cannot do that the task needs, if anything."""
        if self.additions is not None and not policy.takes_any_rule:
            return "cannot keep a model's own rules or variables"
        return policy.refusal(self.problem)

    def strategy_names(self) -> list[str]:
        return [name for name, policy in self.policies.items() if self.refusal(policy) is None]

    def hints(self, hint: Any) -> tuple[Any, list[tuple[Any, int]]]:
        """A user's hint in two parts: a solution of the problem, if it has one, and tracked values."""
        if hint is None:
            return None, []
        if self.given_model is not None and (self.problem is None or isinstance(hint, Mapping)):
            return None, self.given_model.tracked_hints(hint)
        assert self.problem is not None
        tracked = [] if self.given_model is None else self.given_model.tracked_hints(hint, only_known=True)
        return self.problem.as_hint(hint), tracked

    def hinted_solution(self, hint: Any) -> Found[Any] | None:
        """The hint, or else the one on the native model, if it is a whole solution."""
        solution = self.hints(hint)[0]
        if self.problem is None or solution is None:
            answer = None
        elif self.problem.accepts(solution):
            answer = self.problem.puzzle.encode(self.problem, solution)
        else:
            return None
        if answer is not None and self.additions is None:
            return Found(answer)
        if self.given_model is None:
            return None
        from cpknight.cpsat.hinting import hinted_solution

        return hinted_solution(self.given_model, answer, hint)

    # The way back from their answers.

    def solution(self, found: Found[Any]) -> Any:
        """The problem's kind of solution or, for a plain `Model`, the tracked values."""
        if self.problem is None:
            return self.tracked_values(found)
        return self.problem.puzzle.decode(self.problem, found.answer)

    def partial(self, answer: Any) -> Any:
        assert self.problem is not None
        return self.problem.puzzle.decode_partial(self.problem, answer)

    def tracked_values(self, found: Found[Any]) -> dict[str, Any]:
        return {} if self.additions is None or found.values is None else self.additions.report(found.values)

    def objective(self, found: Found[Any], solution: Any = None) -> float | None:
        if self.goal is None:
            return None
        if self.is_customised and self.model.objective is not None:
            assert found.values is not None
            return self.model.objective.value_of(found.values)
        assert self.problem is not None
        return self.problem.objective_of(self.solution(found) if solution is None else solution)

    def identity(self, solution: Any, symmetry: Symmetry | None = None) -> Hashable:
        """Equal for solutions that the problem counts as the same, after `symmetry` has moved them."""
        assert self.problem is not None
        identity = self.problem.identity(solution, symmetry)
        if self.additions is None:
            return identity
        return identity, self.additions.encoding.direction_of(solution, symmetry)

    @property
    def has_own_identity(self) -> bool:
        """Whether it tells apart solutions that its problem takes for one, as by their tracked values."""
        return self.additions is not None and self.additions.has_own_identity

    @property
    def has_direction(self) -> bool:
        """Whether the two ways round a tour have become different solutions."""
        return self.additions is not None and self.additions.encoding.has_direction

    # Other tasks that are made from it.

    @cached_property
    def rule_names(self) -> list[str]:
        """The rules that a conflict may name. Beneath a user's own, the problem's keywords always hold."""
        if self.is_customised or self.problem is None:
            return self.model.rule_names
        return self.problem.puzzle.keywords(self.problem)

    @property
    def has_unnamed_rules(self) -> bool:
        """Whether the user has added constraints to a builder that no conflict can name."""
        return self.problem is not None and self.is_customised and self.model.has_unnamed_rules

    def keeping(self, names: Collection[str]) -> Task:
        """With only these of its `rule_names`, and no objective."""
        if self.is_customised or self.problem is None:
            return Task(self.subject, self.model.keeping(names))
        kept = set(names)
        return Task(self.problem.puzzle.keeping(self.problem, [name in kept for name in self.rule_names]))

    def excluding(self, found: Found[Any]) -> Task:
        """With the rule that a solution differs from this one."""
        return Task(self.subject, self.model.excluding(found.answer, self.tracked_values(found)))
