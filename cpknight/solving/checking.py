"""Every result is checked here before a user sees it, be it an engine's or a user's strategy's."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from cpknight.core.clock import NO_LIMIT
from cpknight.core.errors import InputError, InvalidSolution, quote
from cpknight.core.options import Options
from cpknight.core.problem import Problem, ask_own_check
from cpknight.core.result import Result, Status
from cpknight.solving.built_in import PuzzleProblem
from cpknight.solving.model_engines import WHOLE_MODEL
from cpknight.solving.task import Task
from cpknight.solving.task_search import TaskSearch


def checked(task: Task, result: Result, **more: Any) -> Result:
    """The result, verified by code that did not find it, and with its problem and any `more` filled in."""
    with NO_LIMIT.in_force():  # An answer that comes at the last moment is still checked.
        if result.certificate is not None:
            _verify_certificate(task, result.certificate)
        if result.solution is not None:
            verify_solution(task, result.solution)
    # A user's problem is its own statement, whatever that adds to a builder.
    is_customised = not isinstance(task.subject, Problem) and task.is_customised
    return replace(result, problem=task.reported_problem, customised=is_customised, **more)


def verify_solution(task: Task, solution: Any) -> None:
    """For a solution that the task's model, if it has one, has accepted already."""
    if task.problem is not None:
        task.problem.verify(solution)
    ask_own_check(task.subject, solution)


def checked_claim(task: Task, claim: object, name: str) -> Result:
    """The same for what a user's strategy returns, of which nothing can be taken on trust."""
    if not isinstance(claim, Result):
        raise InputError(f"the strategy {quote(name)} returned {quote(claim)}, but it must return a Result")
    result = claim
    if claim.solution is not None or claim.status.has_solution:
        with NO_LIMIT.in_force():
            result = _with_true_status(claim, evaluated(task, claim))
    elif claim.reason is None:
        result = replace(claim, reason=f"{name} gave no reason")
    result = checked(task, result)
    # The strategy may have answered a built-in problem by a model with rules of its own.
    return replace(result, customised=claim.customised) if task.given_model is None else result


def evaluated(task: Task, claim: Result) -> Result:
    """The claim with its solution in the task's own form, and with that solution's true objective."""
    problem, model, solution = task.problem, task.given_model, claim.solution
    if solution is None and model is not None and problem is None and (claim.values or not model.tracked):
        solution = claim.values
    if solution is None:
        raise InvalidSolution(f"the status is {claim.status}, but there is no solution")
    if problem is not None:
        solution = _own_solution(problem, solution)
    if model is None:
        assert problem is not None
        objective = claim.objective if claim.customised else problem.objective_of(solution)
        return replace(claim, solution=solution, objective=objective)
    # The model supplies the helper variables and the objective, if the solution keeps its constraints.
    if problem is None:
        fixed = model.tracked_pairs(solution, is_whole=True)
    else:
        fixed = model.encoding.hints(problem.puzzle.encode(problem, solution)) + model.tracked_pairs(
            claim.values
        )
    found = TaskSearch(
        Task(task.subject, model.fixing(fixed)), WHOLE_MODEL, Options(workers=1).running()
    ).run()
    if not found.status.has_solution:
        raise InvalidSolution("the solution breaks the model's constraints")
    return replace(claim, solution=found.solution, values=found.values, objective=found.objective)


def _own_solution(problem: PuzzleProblem, solution: Any) -> Any:
    if not isinstance(solution, problem.solution_type):
        raise InvalidSolution(
            f"the solution must be a {problem.solution_type.__name__}, not {quote(solution)}"
        )
    problem.verify(solution)
    return problem.with_own_nodes(solution)


def _with_true_status(claim: Result, result: Result) -> Result:
    if claim.status is Status.INFEASIBLE:
        raise InvalidSolution("the status is infeasible, but there is a solution")
    if (objective := result.objective) is None:
        return replace(result, status=Status.FEASIBLE, bound=None)
    if claim.objective is not None and not math.isclose(claim.objective, objective, abs_tol=1e-12):
        raise InvalidSolution(f"the objective is said to be {claim.objective}, but it is {objective}")
    if claim.status is Status.OPTIMAL:
        return replace(result, bound=objective)
    return replace(result, status=Status.FEASIBLE)


def _verify_certificate(task: Task, certificate: object) -> None:
    if not isinstance(certificate, Mapping):
        raise InvalidSolution(f"a certificate must be a mapping, not {quote(certificate)}")
    if task.problem is None:
        raise InvalidSolution("a plain model has no certificates, so this one cannot be checked")
    task.problem.verify(certificate)
