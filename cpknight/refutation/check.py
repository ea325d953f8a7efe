"""Check a proof by reverse unit propagation (RUP). It runs no solver, and takes no clause on trust.

A lemma follows from the clauses before it if, with all its literals false, they force a conflict.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from typing import TypeAlias

from cpknight.core.clock import check_time, paced
from cpknight.core.errors import InvalidSolution, quote
from cpknight.refutation.certificates import Certificate, entry
from cpknight.refutation.formula import Formula

MAX_LEMMAS = 200_000

Clause: TypeAlias = list[int]  # Its first two literals are the watched ones. Emptied, it is forgotten.


def check_refutation(formula: Formula, certificate: Certificate) -> None:
    """Raise `InvalidSolution` unless the certificate's lemmas prove the formula unsatisfiable."""
    lemmas, lifetimes = read_lemmas(formula, certificate), entry(certificate, "lifetimes")
    if len(lifetimes) != len(lemmas) or any(type(lifetime) is not int for lifetime in lifetimes):
        raise InvalidSolution('"lifetimes" must hold a whole number for each lemma')
    known = Propagator(formula.variables)
    for clause in paced(formula.clauses):
        known.add(clause)
    # Forgetting a lemma after its last use saves time, and can never make a false one follow.
    expiring: dict[int, list[Clause]] = defaultdict(list)
    for step, (lemma, lifetime) in enumerate(zip(lemmas, lifetimes, strict=True)):
        check_time()
        if not known.implies(lemma):
            raise InvalidSolution(f"lemma {step + 1:,} does not follow from the problem by unit propagation")
        expiring[step + lifetime].append(known.add(lemma))
        for expired in expiring.pop(step, ()):
            expired.clear()
    if known.conflict is None:
        raise InvalidSolution("the lemmas do not end in a contradiction")


def read_lemmas(formula: Formula, certificate: Certificate) -> Sequence[Sequence[int]]:
    lemmas = entry(certificate, "lemmas")
    if len(lemmas) > MAX_LEMMAS:
        raise InvalidSolution(f"the proof has {len(lemmas):,} lemmas, and the limit is {MAX_LEMMAS:,}")
    for lemma in lemmas:
        if not isinstance(lemma, list | tuple) or not all(
            type(literal) is int and 0 < abs(literal) <= formula.variables for literal in lemma
        ):
            raise InvalidSolution(f"{quote(lemma)} is not a clause on the variables of this problem")
    return lemmas


class Propagator:
    """Clauses, and the literals that they force.

    A clause forces a literal once all its others are false. That cannot be so while two of its literals are
    not false, so each clause is looked at only when one of the two that it watches becomes false.
    """

    def __init__(self, variables: int) -> None:
        # These are indexed by literal, so the negative ones count from the end.
        self.holds = [False] * (2 * variables + 1)
        self.reasons: list[Clause | None] = [None] * (2 * variables + 1)
        self._watchers: list[list[Clause]] = [[] for _ in range(2 * variables + 1)]
        self.trail: list[int] = []  # The literals that hold, in the order in which they were set.
        self.conflict: Clause | None = None  # A clause that fails without any assumption.

    def add(self, literals: Sequence[int]) -> Clause:
        clause = sorted(dict.fromkeys(literals), key=lambda literal: self.holds[-literal])
        if self.conflict is not None or any(self.holds[literal] for literal in clause):
            return clause
        if not clause or self.holds[-clause[0]]:
            self.conflict = clause
        elif len(clause) == 1 or self.holds[-clause[1]]:
            self._set(clause[0], clause)
            self.conflict = self._propagate(len(self.trail) - 1)
        else:
            self._watchers[clause[0]].append(clause)
            self._watchers[clause[1]].append(clause)
        return clause

    def implies(self, lemma: Sequence[int]) -> bool:
        if self.conflict is not None or any(self.holds[literal] for literal in lemma):
            return True
        settled = len(self.trail)
        conflict = self.suppose_false(lemma)
        self.undo(settled)
        return conflict is not None

    def suppose_false(self, lemma: Sequence[int]) -> Clause | None:
        """A clause that then fails, if there is one. No literal of the lemma may hold yet."""
        first = len(self.trail)
        for literal in lemma:
            if self.holds[literal]:
                return []  # The lemma has a literal and its negation, so it is always true.
            if not self.holds[-literal]:
                self._set(-literal, None)
        return self._propagate(first)

    def undo(self, length: int) -> None:
        for literal in self.trail[length:]:
            self.holds[literal] = False
        del self.trail[length:]

    def _set(self, literal: int, reason: Clause | None) -> None:
        self.holds[literal], self.reasons[literal] = True, reason
        self.trail.append(literal)

    def _propagate(self, position: int) -> Clause | None:
        """Follow up the literals from this position on the trail. Returns a clause that fails, if any."""
        holds, watchers, trail = self.holds, self._watchers, self.trail
        while position < len(trail):
            failed = -trail[position]
            position += 1
            waiting = iter(watchers[failed])
            watchers[failed] = staying = []
            for clause in waiting:
                if not clause:
                    continue
                other = clause[0] if clause[1] == failed else clause[1]
                if holds[other]:
                    staying.append(clause)
                    continue
                for place in range(2, len(clause)):
                    if not holds[-(literal := clause[place])]:
                        clause[0], clause[1], clause[place] = other, literal, failed
                        watchers[literal].append(clause)
                        break
                else:
                    staying.append(clause)
                    if holds[-other]:
                        staying += waiting
                        return clause
                    self._set(other, clause)
        return None
