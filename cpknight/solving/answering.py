"""From a task and a strategy to the result that the user gets."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import Any, TypeAlias

from cpknight.core.clock import NO_LIMIT, check_time
from cpknight.core.errors import NotApplicable, TimeLimitExceeded, TooLarge
from cpknight.core.options import Options
from cpknight.core.outcomes import GaveUp
from cpknight.core.result import Result, Status
from cpknight.solving.checking import checked, checked_claim
from cpknight.solving.conflict import with_conflict
from cpknight.solving.policy import Policy
from cpknight.solving.task import Task
from cpknight.solving.task_search import TaskSearch

StrategyFunction: TypeAlias = Callable[[Any, Options], Result]
Report: TypeAlias = Callable[[Result], None]


def answer_by_policy(task: Task, name: str, policy_for: Callable[[Task], Policy], options: Options) -> Result:
    """`policy_for` may have to build the task's model, so it is called once the clock is in force."""

    def verified(result: Result) -> Result:
        # Only `auto` has several engines to tell apart.
        return checked(task, result, strategy=(name == "auto" and result.strategy) or name)

    def search(report: Report | None) -> Result:
        policy = policy_for(task)
        running = TaskSearch(task, policy, options, report and _carrying_errors(report))
        result = running.run()
        if running.refutation is not None and policy.finds_conflicts:
            return with_conflict(result, running.refutation, task, options)
        return result

    return _answer(task, search, verified, options)


class _Carried(Exception):
    """Holds what `on_solution` raised, which the search must not take for a signal of its own."""


def _carrying_errors(report: Report) -> Report:
    def carrying(result: Result) -> None:
        try:
            report(result)
        except Exception as error:
            raise _Carried(error) from None

    return carrying


def answer_by_function(task: Task, name: str, function: StrategyFunction, options: Options) -> Result:
    """By a strategy of the user's own."""

    def verified(claim: Result) -> Result:
        result = checked_claim(task, claim, name)
        return replace(result, strategy=result.strategy or name)

    def search(report: Report | None) -> Result:
        hint = task.hints(options.hint)[0] if task.given_model is None else options.hint
        check_time()
        # It watches the clock itself, and may still use the package once time is up.
        with NO_LIMIT.in_force():
            return function(task.subject, replace(options, hint=hint, on_solution=report))

    return _answer(task, search, verified, options)


def _answer(
    task: Task,
    search: Callable[[Report | None], Result],
    verified: Callable[[Result], Result],
    options: Options,
) -> Result:
    def timed(result: Result) -> Result:
        return replace(verified(result), seconds=options.clock.elapsed())

    listener = _Listener(options.on_solution, task)
    try:
        with options.clock.in_force():
            _check_request(task, options)
            result = timed(search(options.on_solution and (lambda better: listener.offer(timed(better)))))
            if options.proof and result.status is Status.INFEASIBLE and result.certificate is None:
                result = timed(_with_proof(result, task, options.for_a_part()))
    except _Carried as carrier:
        raise carrier.args[0] from carrier.args[0].__cause__
    except TimeLimitExceeded as error:
        result = timed(Result(status=Status.UNKNOWN, reason=str(error), timed_out=True))
    listener.offer(result)
    return result


def _check_request(task: Task, options: Options) -> None:
    if options.proof and task.is_customised:
        raise NotApplicable(
            "proof=True needs a built-in problem, as a certificate cannot cover constraints of your own; "
            "the problems' keyword rules are covered"
        )
    with NO_LIMIT.in_force():  # Bad input is refused, however short the time.
        task.hints(options.hint)


def _with_proof(result: Result, task: Task, options: Options) -> Result:
    problem = task.problem
    assert problem is not None
    try:
        proof = problem.puzzle.explain(problem, options)
    except GaveUp:
        try:
            # A refutation says nothing to a person, so the first reason stays.
            return replace(result, certificate=problem.puzzle.refute(problem, options).certificate)
        except TooLarge as error:  # Without its proof the problem is undecided, just as when time runs out.
            return Result(status=Status.UNKNOWN, reason=f"a search found no solution, but {error}")
    return replace(
        result, certificate=proof.certificate, reason=result.reason if result.conflict else proof.reason
    )


class _Listener:
    """Calls a user's `on_solution` with each result that has a better solution than the last.

    One that `follows_the_bound`, as the command line's does, also hears of equally good solutions.
    """

    def __init__(self, function: Callable[[Result], object] | None, task: Task) -> None:
        self._function, self._task = function, task
        self._least: float | None = None

    def offer(self, result: Result) -> None:
        if self._function is None or not result.status.has_solution:
            return
        cost = (result.objective or 0) * (-1 if self._task.goal == "max" else 1)
        is_news = cost == self._least and getattr(self._function, "follows_the_bound", False)
        if self._least is None or cost < self._least or is_news:
            self._least = cost
            with NO_LIMIT.in_force():
                self._function(result)
