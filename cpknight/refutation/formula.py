"""A formula in conjunctive normal form. Saved proofs name its variables, so the encodings must not change."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from itertools import combinations

from cpknight.core.clock import check_time
from cpknight.core.limits import check_limit

MAX_FORMULA_LITERALS = 5_000_000
MOST_PLAIN_CLAUSES = 100

# A literal is a variable's number, or minus that for its negation. The first variable is always true.
TRUE, FALSE = 1, -1


class Formula:
    def __init__(self) -> None:
        self.variables = 1
        self.clauses: list[list[int]] = [[TRUE]]
        self._literals = 1

    def new_variable(self) -> int:
        self.variables += 1
        return self.variables

    def add(self, literals: Iterable[int]) -> None:
        """At least one of the literals holds."""
        clause = [literal for literal in literals if literal != FALSE]
        if TRUE not in clause:
            self.clauses.append(clause or [FALSE])
            self._literals += len(clause)
            check_limit(self._literals, MAX_FORMULA_LITERALS, "literals or more", "the formula for a proof")
            check_time()

    def exactly(self, number: int, literals: Sequence[int]) -> None:
        self.at_least(number, literals)
        self.at_least(len(literals) - number, [-literal for literal in literals])

    def at_least(self, number: int, literals: Sequence[int]) -> None:
        spare = len(literals) - number
        if spare < 0:
            self.add([])
        elif number <= 1 or spare == 0 or math.comb(len(literals), spare + 1) <= MOST_PLAIN_CLAUSES:
            # Only `spare` of them may fail, so among any more than that, one holds.
            for some in combinations(literals, spare + 1):
                self.add(some)
        else:
            # A sequential counter: `reached[count]` implies that `count` of the literals so far hold.
            reached = {0: TRUE}
            for seen, literal in enumerate(literals, 1):
                before, reached = reached, {0: TRUE}
                for count in range(max(1, seen - spare), min(seen, number) + 1):
                    reached[count] = self.new_variable()
                    self.add([-reached[count], before[count - 1]])
                    self.add([-reached[count], before.get(count, FALSE), literal])
            self.add([reached[number]])
