"""A policy's search for a task, and what may be claimed at its end."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from cpknight.core.clock import NO_LIMIT, check_time
from cpknight.core.errors import TimeLimitExceeded, Undecided
from cpknight.core.incumbent import Incumbent
from cpknight.core.options import Options
from cpknight.core.outcomes import Found, GaveUp, Refuted
from cpknight.core.race import run_to_end
from cpknight.core.result import Result, Status
from cpknight.solving.driver import drive
from cpknight.solving.policy import Policy
from cpknight.solving.search import Form, Search, Uncompiled
from cpknight.solving.task import Task

if TYPE_CHECKING:
    from cpknight.cpsat.frozen import FrozenModel
    from cpknight.cpsat.space import SearchSpace

# The work that the other engines may do before a problem's model is built. The larger the problem, the longer
# that takes, and the less the model can do.
MODEL_WORK_PER_NODE = 1e-2


class TaskSearch(Search[Any]):
    def __init__(
        self, task: Task, policy: Policy, options: Options, report: Callable[[Result], None] | None = None
    ) -> None:
        """`report` hears of each better solution or bound."""
        super().__init__(Uncompiled(), options.for_a_part())
        self.refutation: Refuted | None = None
        self._task, self._policy, self._report = task, policy, report
        self._sign = -1 if task.goal == "max" else 1
        self._hint = options.hint
        self.incumbent = Incumbent(self._on_change, bound=0 if task.goal is None else -math.inf)
        if task.problem is not None:
            self.node_word = task.problem.node_word
            self.work_to_build = MODEL_WORK_PER_NODE * task.problem.size * (task.given_model is None)

    @property
    def form(self) -> Form:
        return self._task.form if self._policy.compiles else super().form

    def _start_from_the_hint(self) -> None:
        """A hint that is a whole solution is the first incumbent, however little time there is."""
        with NO_LIMIT.in_force():
            if self._policy.takes_hints and (found := self._task.hinted_solution(self._hint)) is not None:
                self.incumbent.offer(replace(found, cost=self.cost_of(found), method="hint"))

    @cached_property
    def model(self) -> FrozenModel[Any]:
        problem, policy = self._task.problem, self._policy
        model = self._task.formulated(policy.formulation)
        if not policy.compiles:
            self.stats |= {**model.sizes, "build_seconds": self._task.build_seconds}
        if policy.search is not None:
            model = model.searching(policy.search)
        hinted, hints = self._task.hints(self._hint)
        if problem is not None and hinted is not None:
            hints += model.encoding.hints(problem.puzzle.encode(problem, hinted))
        if hints or hinted is not None:
            model.start_from(hints)
        return model

    @cached_property
    def space(self) -> SearchSpace[Any]:
        if (problem := self._task.problem) is None:
            raise GaveUp
        return problem.puzzle.search_space(self.model)

    def check_with_model(self, found: Found[Any]) -> Found[Any] | Refuted:
        """The form may not show all that a user has added, so the model has the last word on that."""
        if self._task.additions is None or found.values is not None:
            return found
        return self.completion.with_helper_values(found)

    def cost_of(self, found: Found[Any]) -> float:
        if found.cost is not None:
            return found.cost
        with NO_LIMIT.in_force():
            return self._sign * (self._task.objective(found) or 0)

    def run(self) -> Result:
        self._start_from_the_hint()
        try:
            check_time()
            verdict = run_to_end(drive(self._policy.plan, self))
        except GaveUp as leaving:  # The usual way out: no engine is needed beside the incumbent.
            return self._result(str(leaving) or None)
        except TimeLimitExceeded as error:
            return self._result(str(error), timed_out=not isinstance(error, Undecided))
        if not isinstance(verdict, Refuted):
            return self._result(verdict.reason)
        self.refutation = self._worded(verdict)
        noun = "solution" if self._task.problem is None else self._task.problem.puzzle.noun
        rules = " that keeps all the model's rules" * self._task.is_customised
        return Result(
            status=Status.INFEASIBLE,
            reason=self.refutation.reason or f"a complete search found no {noun}{rules}",
            certificate=self.refutation.certificate,
            strategy=verdict.method,
            stats=self.stats,
        )

    def result_of(self, found: Found[Any], **more: Any) -> Result:
        """As far as the solution itself shows, with any `more` of its fields."""
        with NO_LIMIT.in_force():  # An answer that comes at the last moment still counts.
            solution = self._task.solution(found)
            return Result(
                status=Status.FEASIBLE,
                solution=solution,
                objective=self._task.objective(found, solution),
                values=self._task.tracked_values(found),
                **more,
            )

    def _result(self, reason: str | None = None, *, timed_out: bool = False) -> Result:
        incumbent = self.incumbent
        if incumbent.best is None:
            partial = None if self.partial is None else self._task.partial(self.partial)
            return Result(
                status=Status.UNKNOWN, reason=reason, partial=partial, stats=self.stats, timed_out=timed_out
            )
        result = self.result_of(incumbent.best, strategy=incumbent.method, stats=dict(self.stats))
        if self._task.goal is None:
            return result
        if incumbent.is_proved:
            return replace(result, status=Status.OPTIMAL, bound=result.objective)
        bound = self._sign * incumbent.bound if incumbent.bound > -math.inf else None
        return replace(result, bound=bound, reason=reason, timed_out=timed_out)

    def _on_change(self) -> None:
        if self._report is not None and self.incumbent.best is not None:
            self._report(self._result())

    def _worded(self, refuted: Refuted) -> Refuted:
        """A certificate is of the problem, so it is dropped if it rests on rules that a user has added."""
        if (problem := self._task.problem) is None:
            return refuted
        with NO_LIMIT.in_force():
            refuted = problem.puzzle.worded(problem, self.form, refuted)
        if self._task.is_customised and not (refuted.certificate and problem.accepts(refuted.certificate)):
            return replace(refuted, certificate=None)
        return refuted


def by_auto(task: Task, options: Options) -> Found[Any] | Refuted:
    """`auto`'s best answer, for a search that serves another. Raises `TimeLimitExceeded` short of that."""
    with options.clock.in_force():
        search = TaskSearch(task, task.policies["auto"], options)
        try:
            if isinstance(verdict := run_to_end(drive(task.policies["auto"].plan, search)), Refuted):
                return verdict
        except GaveUp:
            pass
        except TimeLimitExceeded:
            if search.incumbent.best is None or not search.incumbent.is_proved:
                raise
    if search.incumbent.best is None or not search.incumbent.is_proved:
        raise Undecided("the search ended without settling the problem")
    return search.incumbent.best
