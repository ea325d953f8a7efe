"""What every strategy's input and answer go through, ours and users' alike."""

import math
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from cpknight.core.clock import check_time
from cpknight.core.errors import InputError, InvalidSolution, TimeLimitExceeded, quote
from cpknight.core.options import Options
from cpknight.core.problem import Problem
from cpknight.core.result import Result, Status


def checked_options(problem: Problem | None, options: Options) -> Options:
    if options.params:
        from cpknight.cpsat.parameters import parse_parameters

        parse_parameters(options.params)
    if problem is None or options.hint is None:
        return options
    return replace(options, hint=problem.as_hint(options.hint))


def checked_run(
    run: Callable[[Any, Options], Result], name: str, problem: Problem, options: Options
) -> Result:
    """The strategy's result, verified and filled in."""
    try:
        with options.clock.in_force():
            check_time()
            result = run(problem, options)
    except TimeLimitExceeded as error:
        result = Result(status=Status.UNKNOWN, reason=str(error))
    if not isinstance(result, Result):
        raise InputError(f"the strategy {quote(name)} returned {quote(result)}, but it must return a Result")
    if result.certificate is not None:
        if not isinstance(result.certificate, Mapping):
            raise InvalidSolution(f"a certificate must be a mapping, not {quote(result.certificate)}")
        problem.verify(result.certificate)
    if result.solution is not None:
        result = _with_checked_solution(result, problem)
    elif result.status.has_solution:
        raise InvalidSolution(f"the status is {result.status}, but there is no solution")
    elif result.reason is None:
        result = replace(result, reason=f"{name} gave no reason")
    return replace(result, problem=problem, strategy=result.strategy or name, seconds=options.clock.elapsed())


def _with_checked_solution(result: Result, problem: Problem) -> Result:
    if not isinstance(result.solution, problem.solution_type):
        raise InvalidSolution(
            f"the solution must be a {problem.solution_type.__name__}, not {quote(result.solution)}"
        )
    problem.verify(result.solution)
    if result.status is Status.INFEASIBLE:
        raise InvalidSolution("the status is infeasible, but there is a solution")
    objective = result.objective if result.customised else problem.objective_of(result.solution)
    if objective is None:
        return replace(result, status=Status.FEASIBLE, objective=None, bound=None)
    if result.objective is not None and not math.isclose(result.objective, objective, abs_tol=1e-12):
        raise InvalidSolution(f"the objective is said to be {result.objective}, but it is {objective}")
    if result.status is Status.OPTIMAL:
        return replace(result, objective=objective, bound=objective)
    return replace(result, status=Status.FEASIBLE, objective=objective)
