"""`verify`: check saved results against the problems that they hold."""

import json
import math
import re
from argparse import Namespace
from collections.abc import Iterator

from cpknight.cli.terminal import ExitStatus, say
from cpknight.comparison.runs_file import is_runs_file
from cpknight.core.errors import InvalidSolution
from cpknight.core.problem import Problem
from cpknight.core.result import Result, Status
from cpknight.drawing.wording import printable
from cpknight.formats.results import result_from_plain
from cpknight.formats.source import Source, display_name, read_text

_VISIBLE = re.compile(r"\S")


def run(arguments: Namespace) -> ExitStatus:
    (path,) = arguments.inputs
    source = Source(display_name(path), read_text(path))
    if is_runs_file(path):
        raise source.error("a runs file keeps no solutions; each was checked when its run was made")
    status = ExitStatus.ANSWERED
    for result in _results(source):
        try:
            say(f"verified: {printable(_verified_claim(result))}")
        except InvalidSolution as error:
            say(f"NOT verified: {printable(error)}")
            status = ExitStatus.CHECK_FAILED
    return status


def _results(source: Source) -> Iterator[Result]:
    """One JSON object, or several in a row, as the answers to several cases are."""
    decoder, end, line, counted = json.JSONDecoder(), 0, 1, 0
    while found := _VISIBLE.search(source.text, end):
        line, counted = line + source.text.count("\n", counted, found.start()), found.start()
        try:
            data, end = decoder.raw_decode(source.text, found.start())
        except json.JSONDecodeError as error:
            raise source.error(f"this is not valid JSON ({error.msg})", error.lineno) from None
        except (ValueError, RecursionError):
            raise source.error("a number is too long, or the data is nested too deeply", line) from None
        with source.blame(line):
            result = result_from_plain(data)
        yield result


def _verified_claim(result: Result) -> str:
    """What the result has been found to show. Raises `InvalidSolution` if it does not bear out its status."""
    problem = result.problem
    if problem is None:
        raise InvalidSolution("the result holds no problem to check it against")
    if result.status.has_solution:
        _check_solution(problem, result)
        caveat = "; that none is better rests on the search" if result.status is Status.OPTIMAL else ""
        return f"a valid {problem.solution_type.__name__.lower()} ({problem.description}){caveat}"
    if result.solution is not None:
        raise InvalidSolution(f"the status is {result.status}, yet the result holds a solution")
    if result.status is Status.UNKNOWN or result.certificate is None:
        raise InvalidSolution(f"this {result.status} result has no solution or certificate to check")
    problem.verify(result.certificate)
    return f"the certificate proves that there is no solution ({problem.description})"


def _check_solution(problem: Problem, result: Result) -> None:
    if not isinstance(result.solution, problem.solution_type):
        kind = problem.solution_type.__name__.lower()
        raise InvalidSolution(f"the status is {result.status}, yet the result holds no {kind}")
    if result.certificate is not None:
        raise InvalidSolution("the result holds both a solution and a certificate that there is none")
    problem.verify(result.solution)
    if result.customised:  # Its objective may be the user's own.
        return
    stated, actual = result.objective, problem.objective_of(result.solution)
    is_close = isinstance(stated, float) and isinstance(actual, float) and math.isclose(stated, actual)
    if stated != actual and not is_close:
        raise InvalidSolution(f"the objective is given as {stated}, but the solution's is {actual}")
