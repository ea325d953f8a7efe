"""Cut a solver's proof down to the lemmas and the clauses that its contradiction rests on."""

from __future__ import annotations

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from cpknight.core.clock import check_time, paced
from cpknight.hamilton.sat import ProofLine
from cpknight.refutation.check import Clause, Propagator
from cpknight.refutation.formula import Formula


class Proof(NamedTuple):
    lemmas: list[list[int]]
    lifetimes: list[int]  # For how many later lemmas each one is kept.
    clauses_used: set[int]  # Positions in the formula.


@dataclass(eq=False, slots=True)
class _Fact:
    """A clause of the formula, a lemma, or a literal that holds without any assumption."""

    step: int  # How many lemmas came before it was derived.
    grounds: list[_Fact]
    last_use: int = -1


def trimmed(formula: Formula, lines: Iterable[ProofLine]) -> Proof:
    replay = _Replay(formula)
    for line in lines:
        check_time()
        if replay.known.conflict is not None:
            break
        (replay.forget if line.deletes else replay.learn)(line.literals)
    replay.mark_what_is_needed()

    kept = [(fact, lemma) for fact, lemma in replay.lemmas if fact.last_use >= 0]
    steps = [fact.step for fact, _ in kept]
    return Proof(
        [lemma for _, lemma in kept],
        [bisect_right(steps, fact.last_use) - 1 - place for place, (fact, _) in enumerate(kept)],
        {place for place, fact in enumerate(replay.given) if fact.last_use >= 0},
    )


class _Replay:
    """Goes through a proof as the checker will, and notes the grounds for each step."""

    def __init__(self, formula: Formula) -> None:
        self.known = Propagator(formula.variables)
        self.lemmas: list[tuple[_Fact, list[int]]] = []
        self._facts: dict[int, tuple[_Fact, Clause]] = {}  # By the clause's id, which it keeps from reuse.
        self._settled: dict[int, _Fact] = {}  # By literal.
        self._alive: dict[frozenset[int], list[Clause]] = defaultdict(list)
        self.given = [_Fact(-1, []) for _ in formula.clauses]
        for clause, fact in paced(zip(formula.clauses, self.given, strict=True)):
            self._add(clause, fact)

    def learn(self, lemma: list[int]) -> None:
        known = self.known
        if any(known.holds[literal] for literal in lemma):
            return
        settled = len(known.trail)
        conflict = known.suppose_false(lemma)
        if conflict is None:
            raise RuntimeError(f"the SAT solver's lemma {lemma} does not follow by unit propagation")
        fact = _Fact(len(self.lemmas), self._grounds(conflict))
        known.undo(settled)
        self.lemmas.append((fact, lemma))
        self._alive[frozenset(lemma)].append(self._add(lemma, fact))

    def forget(self, lemma: list[int]) -> None:
        if copies := self._alive.get(frozenset(lemma)):
            copies.pop().clear()

    def mark_what_is_needed(self) -> None:
        if self.known.conflict is None:
            raise RuntimeError("the SAT solver's proof does not end in a contradiction")
        needed = [_Fact(len(self.lemmas), self._grounds(self.known.conflict))]
        for fact in paced(needed):
            for ground in fact.grounds:
                if ground.last_use < 0:
                    needed.append(ground)
                ground.last_use = max(ground.last_use, fact.step, 0)

    def _add(self, literals: list[int], fact: _Fact) -> Clause:
        settled = len(self.known.trail)
        clause = self.known.add(literals)
        self._facts[id(clause)] = fact, clause
        for literal in self.known.trail[settled:]:
            reason = self.known.reasons[literal] or []
            causes = [self._settled[-other] for other in reason if other != literal]
            self._settled[literal] = _Fact(fact.step, [self._facts[id(reason)][0], *causes])
        return clause

    def _grounds(self, conflict: Clause) -> list[_Fact]:
        """The clauses and the settled literals that together made this clause fail."""
        clauses, grounds, seen = [conflict] if conflict else [], [], set()
        for clause in clauses:
            grounds.append(self._facts[id(clause)][0])
            for literal in clause:
                if literal not in seen and self.known.holds[-literal]:
                    seen.add(literal)
                    if -literal in self._settled:
                        grounds.append(self._settled[-literal])
                    elif (reason := self.known.reasons[-literal]) is not None:
                        clauses.append(reason)
        return grounds
