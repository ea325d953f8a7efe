"""The methods for queens, as engines. `queens/policy.py` says when each runs."""

from __future__ import annotations

from collections.abc import Collection
from itertools import islice
from typing import TYPE_CHECKING, Any, cast

from cpknight.core.clock import paced
from cpknight.core.errors import InputError
from cpknight.core.incumbent import Incumbent
from cpknight.core.outcomes import Found, GaveUp, Outcome, Refuted
from cpknight.core.race import Steps
from cpknight.queens import tiny
from cpknight.queens.base import QueensProblem
from cpknight.queens.check import lines_by_direction
from cpknight.queens.packing import Packing
from cpknight.queens.patch import can_patch, patch_queens
from cpknight.queens.reasons import obstacles
from cpknight.queens.solution import Placement
from cpknight.queens.torus import place_on_a_torus
from cpknight.solving.engine import Fit, OneShotEngine
from cpknight.solving.search import Search

if TYPE_CHECKING:
    from cpknight.cpsat.parsed import ParsedModel
    from cpknight.queens.encoding import QueensEncoding

MOST_SETTLED_FIRST = 300  # Rows. Their model alone must be small, and leave most of the board free.


class PackingEngine(OneShotEngine[Packing, Placement]):
    def fit(self, packing: Packing) -> Fit:
        return Fit.NONE if packing.rules else Fit.EXACT

    def is_needed(self, incumbent: Incumbent[Placement]) -> bool:
        """A hint with few pieces is no reason to pass over a method that places many."""
        return not incumbent.is_proved

    def run(self, packing: Packing, search: Search[Placement]) -> Steps[Outcome[Placement]]:
        """The methods rely on the necessary conditions, such as that the placed pieces are at peace."""
        if search.shared(_obstacles, packing):
            raise GaveUp
        return super().run(packing, search)


def _obstacles(packing: Packing, search: Search[Placement]) -> list[Refuted]:
    return list(islice(obstacles(packing.problem), 1))


class Inspection(OneShotEngine[Packing, Placement]):
    """Necessary conditions, and a bound on the most pieces."""

    name = "inspection"

    def fit(self, packing: Packing) -> Fit:
        return Fit.RELAXED

    def is_needed(self, incumbent: Incumbent[Placement]) -> bool:
        return not incumbent.is_proved

    def attempt(self, packing: Packing, search: Search[Placement]) -> Outcome[Placement]:
        for obstacle in search.shared(_obstacles, packing):
            return obstacle
        if packing.seeks_most:
            problem = packing.problem
            most = min((lines for _, lines in lines_by_direction(problem)), default=problem.size)
            search.incumbent.raise_bound(-most, self.name)
        raise GaveUp


class Bitset(PackingEngine):
    name = "bitset"

    def attempt(self, packing: Packing, search: Search[Placement]) -> Outcome[Placement]:
        placement = tiny.find_placement(packing.problem, search.options.seed)
        return placement if isinstance(placement, Refuted) else Found(placement)


class TorusConstruction(PackingEngine):
    name = "construction"

    def attempt(self, packing: Packing, search: Search[Placement]) -> Outcome[Placement]:
        # It has a piece in every row, so there is no room for more.
        return Found(place_on_a_torus(packing.problem, search.options.seed), is_best=packing.seeks_most)


class Patching(PackingEngine):
    name = "patch"

    def attempt(self, packing: Packing, search: Search[Placement]) -> Outcome[Placement]:
        return Found(_patched(packing.problem, search))


def _patched(problem: QueensProblem, search: Search[Placement]) -> Placement:
    if not can_patch(problem):
        raise GaveUp
    placement = patch_queens(problem, search.options, search.stats)
    if problem.number not in ("max", len(placement.cells)):
        raise GaveUp
    return placement


class SettledPatching(OneShotEngine[Packing, Placement]):
    """Settle the few pieces that the rules speak of, and patch in the rest around them."""

    name = "patch"

    def fit(self, packing: Packing) -> Fit:
        return Fit.RELAXED if packing.rules and can_patch(packing.problem) else Fit.NONE

    def attempt(self, packing: Packing, search: Search[Placement]) -> Outcome[Placement]:
        completion, encoding = search.completion, cast("QueensEncoding", search.model.encoding)
        try:
            known = completion.alone(_to_settle(encoding, cast("ParsedModel", search.model.parsed)))
        except GaveUp:
            return Found(_patched(packing.problem, search))
        if isinstance(known, Refuted):
            return known
        return Found(_patched(_with_givens(packing.problem, encoding, known), search), helpers=known)


def _to_settle(encoding: QueensEncoding, parsed: ParsedModel) -> Collection[int]:
    """The variables of the rules and of the placed pieces. Raises `GaveUp` if they are too many."""
    cells, own = encoding.cells(), set(encoding.variables().tolist())
    variables = {index: None for rule in paced(parsed.rules) for index in rule.variables}
    variables |= {encoding.queens[cell].index: None for cell in encoding.problem.placed}
    if encoding.by_rows:
        variables |= {encoding.columns[cells[index][0]].index: None for index in variables if index in cells}
    if sum(index in own for index in variables) > min(MOST_SETTLED_FIRST, len(own) // 2):
        raise GaveUp
    return variables


def _with_givens(problem: QueensProblem, encoding: QueensEncoding, known: dict[int, int]) -> QueensProblem:
    """The problem with the pieces that these values place and rule out, unless plainly impossible."""
    placed: list[Any]
    empty: list[Any] = []
    if encoding.by_rows:
        placed = [(row, known[index]) for index, row in encoding.rows().items() if index in known]
    else:
        placed, empty = (
            [cell for index, cell in encoding.cells().items() if known.get(index) == value]
            for value in (1, 0)
        )
    try:
        narrowed = problem.with_arguments(
            placed=(*problem.placed, *placed), blocked=(*problem.blocked, *empty)
        )
    except InputError:
        return problem
    return problem if any(obstacles(narrowed)) else narrowed
