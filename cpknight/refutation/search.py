"""Have CaDiCaL prove a formula unsatisfiable."""

from __future__ import annotations

from typing import Any

from cpknight.core.clock import seconds_left
from cpknight.core.errors import TimeLimitExceeded, TooLarge
from cpknight.core.outcomes import Refuted
from cpknight.core.words import plural
from cpknight.graphs.adjacency import Bools
from cpknight.hamilton.sat import SatSolver
from cpknight.refutation.certificates import impossible
from cpknight.refutation.check import MAX_LEMMAS
from cpknight.refutation.formula import Formula
from cpknight.refutation.trimming import Proof, trimmed

MOST_LEMMAS_A_SECOND = 20_000


def prove_unsatisfiable(formula: Formula, seed: int) -> Proof:
    """Raises `TooLarge` if the proof would be."""
    with SatSolver(formula.variables, seed, with_proof=True) as solver:
        solver.add(formula.clauses)
        if not isinstance(solve_within_limit(solver), Refuted):
            raise RuntimeError("a problem was said to be impossible, but its formula is satisfiable")
        # Reading the proof cannot be interrupted, so it is not begun if trimming could never finish.
        if solver.conflicts > MOST_LEMMAS_A_SECOND * seconds_left():
            raise TimeLimitExceeded(
                "a search found no solution, but too little time is left to check its proof"
            )
        lines = solver.proof()
    proof = trimmed(formula, lines)
    _check_length(len(proof.lemmas))
    return proof


def proved_by(proof: Proof, solution_word: str, **evidence: Any) -> Refuted:
    lemmas = plural(len(proof.lemmas), "lemma")
    reason = f"a complete search found no {solution_word}, and left a proof of that in {lemmas}"
    return impossible(reason, "refutation", **evidence, lemmas=proof.lemmas, lifetimes=proof.lifetimes)


def solve_within_limit(solver: SatSolver) -> Bools | Refuted:
    """Like `solver.solve()`, but it gives up once the solver has learned more than a proof may hold."""
    steps = solver.steps()
    while True:
        try:
            next(steps)
        except StopIteration as finished:
            values: Bools | Refuted = finished.value
            return values
        _check_length(solver.conflicts)


def _check_length(lemmas: int) -> None:
    if lemmas > MAX_LEMMAS:
        raise TooLarge(f"a proof of that would pass the limit of {MAX_LEMMAS:,} lemmas")
