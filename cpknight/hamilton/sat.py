"""The one place that runs CaDiCaL, an incremental SAT solver: it keeps what it learns between searches."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import combinations
from typing import NamedTuple, Self, TypeAlias

import numpy as np

from cpknight.core.clock import check_time, paced
from cpknight.core.outcomes import GaveUp, Refuted
from cpknight.core.race import Steps, run_to_end
from cpknight.graphs.adjacency import Bools, Ints

Literal: TypeAlias = int  # A variable's number, from 1, or minus that for its negation.
Clause: TypeAlias = Sequence[Literal]

GROUP = 4  # A long sum is added up this many literals at a time.
# CaDiCaL cannot be interrupted, so it runs in slices, which have fewer conflicts the larger the formula.
MAX_SLICE = 2_000
SLICE_TIMES_VARIABLES = 50_000_000
LARGE_FORMULA = 30_000  # With more variables, one simplification of the formula can take over a second.
WORK_PER_PROPAGATION = 2e-7
WORK_PER_VARIABLE = 5e-7


class ProofLine(NamedTuple):
    """A line of a DRAT proof: a clause that was learned, or one that was deleted."""

    deletes: bool
    literals: list[Literal]


class SatSolver:
    """A formula that may grow between searches. Use it in a `with` block.

    The caller's own variables are 1 to `variables`; `new_variable` gives more.
    """

    def __init__(self, variables: int, seed: int, *, with_proof: bool = False, **settings: int) -> None:
        from pysat.solvers import Cadical195

        self.variables = variables
        self.most_conflicts = math.inf  # After which a search gives up.
        self._size = max(1, variables)
        self._propagations = 0
        self._cadical = Cadical195(with_proof=with_proof)
        self._cadical.configure(
            {"seed": seed % 2**30, "inprocessing": variables <= LARGE_FORMULA, **settings}
        )
        # On the main thread python-sat answers Ctrl-C by jumping out of its code, and leaves it corrupt.
        self._thread = ThreadPoolExecutor(1, "cpknight-sat")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._thread.shutdown()
        self._cadical.delete()

    def new_variable(self) -> Literal:
        self.variables += 1
        return self.variables

    def add(self, clauses: Iterable[Clause]) -> None:
        for clause in paced(clauses):
            self._cadical.add_clause(clause)

    def add_sum(self, literals: Iterable[Literal], total: int) -> None:
        """Exactly `total` of the literals hold, which is one or two. A literal given twice counts twice."""
        self.add(self._sum_clauses(literals, total))

    def at_most(self, literals: Sequence[Literal], most: int) -> list[Clause]:
        """Clauses, not yet added, by which no more of the literals hold."""
        from pysat.card import CardEnc, EncType

        encode = partial(CardEnc.atmost, top_id=self.variables, encoding=EncType.seqcounter)
        counter = self._thread.submit(encode, list(literals), most).result()
        self.variables = max(self.variables, counter.nv)
        return list(counter.clauses)

    def steps(self, assumptions: Sequence[Literal] = ()) -> Steps[Bools | Refuted]:
        """Search in slices, and yield the work of each, in units of about a second.

        Returns the value of every variable, in order, if the formula is satisfiable.
        """
        while True:
            check_time()
            self._cadical.conf_budget(min(MAX_SLICE, SLICE_TIMES_VARIABLES // self._size + 1))
            satisfiable = self._thread.submit(self._cadical.solve_limited, list(assumptions)).result()
            if satisfiable is False:
                return Refuted()
            before, self._propagations = self._propagations, self._cadical.accum_stats()["propagations"]
            yield (self._propagations - before) * WORK_PER_PROPAGATION + self._size * WORK_PER_VARIABLE
            if satisfiable:
                values = np.array(self._cadical.get_model()) > 0
                return np.pad(values, (0, max(0, self.variables - len(values))))  # Some may be in no clause.
            if self.conflicts > self.most_conflicts:
                raise GaveUp

    def solve(self, assumptions: Sequence[Literal] = ()) -> Bools | Refuted:
        return run_to_end(self.steps(assumptions))

    @property
    def conflicts(self) -> int:
        """How many it has met so far. It learns a clause from each."""
        return int(self._cadical.accum_stats()["conflicts"])

    def proof(self) -> list[ProofLine]:
        """The solver must have been made `with_proof`."""
        return [
            ProofLine(line.startswith("d"), [int(word) for word in line.removeprefix("d").split()[:-1]])
            for line in paced(self._cadical.get_proof())
        ]

    def _sum_clauses(self, literals: Iterable[Literal], total: int) -> Iterator[Clause]:
        """Each group of literals is replaced by new ones that hold its sum in unary, until few are left."""
        terms = deque(literals)
        while len(terms) > GROUP + 2:
            group = [terms.popleft() for _ in range(GROUP)]
            digits = [self.new_variable() for _ in range(total)]
            yield from ([first, -second] for first, second in combinations(digits, 2))
            yield from self._sum_clauses(group + [-digit for digit in digits], total)
            terms += digits
        yield from combinations([-term for term in terms], total + 1)
        yield from combinations(terms, max(0, len(terms) - total + 1))


def holds(literals: Ints, values: Bools) -> Bools:
    """Which literals are true, given the variables' values in order."""
    return np.asarray(values[np.abs(literals) - 1] == (literals > 0))
