"""A refutation as two files for other people's checkers: its formula in DIMACS CNF, and its proof in DRAT."""

from collections.abc import Iterable, Sequence

from cpknight.core.errors import InputError, quote
from cpknight.core.result import Result
from cpknight.core.words import one_line
from cpknight.queens import formula as queens_formula
from cpknight.queens.base import QueensProblem
from cpknight.refutation.check import read_lemmas
from cpknight.refutation.formula import Formula
from cpknight.tours.base import TourProblem
from cpknight.tours.certificates import formula as tour_formula


def cnf_text(result: Result) -> str:
    formula = _formula(result)
    title = one_line(getattr(result.problem, "description", "")).encode("ascii", "backslashreplace").decode()
    return f"c {title}\np cnf {formula.variables} {len(formula.clauses)}\n{_lines(formula.clauses)}"


def drat_text(result: Result) -> str:
    """The lemmas, and then the empty clause."""
    return _lines([*read_lemmas(_formula(result), result.certificate or {}), []])


def why_no_refutation(result: Result) -> str | None:
    if result.certificate is None:
        remedy = "; solve it with proof=True" if result.status == "infeasible" else ""
        return f"this {result.status} result holds no refutation{remedy}"
    if (kind := result.certificate.get("kind")) != "refutation":
        return (
            f"this result needs no refutation: it has a short certificate, {quote(kind)}, which .json keeps"
        )
    return None


def _formula(result: Result) -> Formula:
    if reason := why_no_refutation(result):
        raise InputError(reason)
    if isinstance(problem := result.problem, TourProblem):
        return tour_formula.formula_of(problem, result.certificate or {})
    if isinstance(problem, QueensProblem):
        return queens_formula.formula_of(problem, result.certificate or {})
    raise InputError("this result holds no problem that a refutation could be of")


def _lines(clauses: Iterable[Sequence[int]]) -> str:
    return "".join(" ".join(map(str, [*clause, 0])) + "\n" for clause in clauses)
