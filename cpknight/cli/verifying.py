"""`verify`: check saved results against the problems that they hold, and say what could not be checked."""

import math
from argparse import Namespace

from cpknight.cli.terminal import ExitStatus, say
from cpknight.comparison.runs_file import is_runs_file
from cpknight.core.errors import InvalidSolution, quote
from cpknight.core.problem import description_of
from cpknight.core.result import Result, Status
from cpknight.drawing.wording import printable
from cpknight.formats.source import Source, display_name, read_text
from cpknight.saved.results import saved_items
from cpknight.solving.built_in import PuzzleProblem

# A bound comes from weights that were scaled to whole numbers, so it is less exact than an objective.
_BOUND_TOLERANCE = 1e-6


def run(arguments: Namespace) -> ExitStatus:
    (path,) = arguments.inputs
    source = Source(display_name(path), read_text(path))
    if is_runs_file(path):
        raise source.error("a runs file keeps no solutions; each was checked when its run was made")
    status = ExitStatus.ANSWERED
    for result in saved_items(source):
        if not isinstance(result, Result):
            raise source.error("this is an unsolved problem, so there is nothing to check")
        try:
            say(f"verified: {printable(_verified_claim(result))}")
        except InvalidSolution as error:
            say(f"NOT verified: {printable(error)}")
            status = ExitStatus.CHECK_FAILED
    return status


def _verified_claim(result: Result) -> str:
    """What the result has been found to show. Raises `InvalidSolution` if it does not bear out its status."""
    problem = result.problem
    if problem is None:
        raise InvalidSolution("the result holds no problem to check it against")
    if not isinstance(problem, PuzzleProblem):
        raise InvalidSolution(
            f"{quote(description_of(problem))} is a problem of your own, whose rules are not in the file; "
            "check the solution in Python, with the problem's verify()"
        )
    if result.status.has_solution:
        _check_solution(problem, result)
        claim = f"a valid {problem.solution_type.__name__.lower()} ({problem.description})"
        caveats = (
            _check_customised(problem, result) if result.customised else _check_objective(problem, result)
        )
        return "; ".join([claim, *caveats])
    if result.solution is not None:
        raise InvalidSolution(f"the status is {result.status}, yet the result holds a solution")
    if result.status is Status.UNKNOWN or result.certificate is None:
        can_be_proved = result.status is Status.INFEASIBLE and not result.customised
        advice = "; solve it again with --proof to get one" if can_be_proved else ""
        raise InvalidSolution(f"this {result.status} result has no solution or certificate to check{advice}")
    problem.verify(result.certificate)
    return f"the certificate proves that there is no solution ({problem.description})"


def _check_solution(problem: PuzzleProblem, result: Result) -> None:
    if not isinstance(result.solution, problem.solution_type):
        kind = problem.solution_type.__name__.lower()
        raise InvalidSolution(f"the status is {result.status}, yet the result holds no {kind}")
    if result.certificate is not None:
        raise InvalidSolution("the result holds both a solution and a certificate that there is none")
    problem.verify(result.solution)


def _check_objective(problem: PuzzleProblem, result: Result) -> list[str]:
    """Gives what could not be checked."""
    stated, actual, bound = result.objective, problem.objective_of(result.solution), result.bound
    is_close = isinstance(stated, float) and isinstance(actual, float) and math.isclose(stated, actual)
    if stated != actual and not is_close:
        raise InvalidSolution(f"the objective is given as {stated}, but the solution's is {actual}")
    if bound is not None:
        if actual is None:
            raise InvalidSolution(f"the bound is given as {bound}, but the problem has no objective")
        if not (bound >= actual if problem.maximises else bound <= actual) and not _meets(bound, actual):
            raise InvalidSolution(f"the bound is given as {bound}, but the solution beats it with {actual}")
    if result.status is Status.OPTIMAL:
        return ["that none is better rests on the search, and was not checked"]
    return [] if bound is None else [f"the bound of {bound} rests on the search, and was not checked"]


def _check_customised(problem: PuzzleProblem, result: Result) -> list[str]:
    """A customised model's rules and objective are not saved, nor whether it minimises or maximises."""
    stated, bound = result.objective, result.bound
    if bound is not None and (
        stated is None or (result.status is Status.OPTIMAL and not _meets(bound, stated))
    ):
        raise InvalidSolution(f"the bound is given as {bound}, but the {result.status} objective as {stated}")
    unchecked = ["its own rules"]
    if stated is not None:
        unchecked.append(f"its objective of {stated}")
        if result.status is Status.OPTIMAL or bound is not None:
            unchecked.append("that none is better" if result.status is Status.OPTIMAL else "its bound")
    caveats = [f"the model was customised, so these were not checked: {', '.join(unchecked)}"]
    if (actual := problem.objective_of(result.solution)) not in (None, stated):
        caveats.append(f"by the problem's own objective, the solution has {actual}")
    return caveats


def _meets(bound: float, objective: float) -> bool:
    if isinstance(bound, int) and isinstance(objective, int):
        return bound == objective
    # Past the range of floats, an int is compared exactly.
    return max(abs(bound), abs(objective)) < 1e308 and math.isclose(
        bound, objective, rel_tol=_BOUND_TOLERANCE
    )
