"""Count placements without listing them: all, or those that a symmetry leaves unchanged."""

from __future__ import annotations

import math
from contextlib import suppress

import numpy as np

from cpknight.core.clock import paced
from cpknight.core.errors import NotApplicable
from cpknight.core.options import Options
from cpknight.core.outcomes import Found, GaveUp
from cpknight.core.race import Steps, race
from cpknight.graphs.adjacency import Ints
from cpknight.queens.attacks import Attacks
from cpknight.queens.base import QueensProblem
from cpknight.queens.cliques import Cliques
from cpknight.queens.packing import Packing
from cpknight.queens.reasons import obstacles
from cpknight.queens.solution import Placement
from cpknight.queens.sweep import Sweep
from cpknight.solving.listing import listed_within
from cpknight.solving.policy import CountFixed
from cpknight.solving.task import Task
from cpknight.solving.task_search import by_auto

MAX_CELLS = 4_000_000
MAX_FREE_CELLS = 30_000
MOST_LISTED = 2_000


def count_fixed(packing: Packing, options: Options) -> CountFixed:
    if not packing.is_plain():
        raise NotApplicable("placements under rules or an objective of your own can only be listed")
    if any(obstacles(problem := packing.problem)):
        return lambda image: 0
    if problem.number == "max":
        best = by_auto(Task(problem.with_arguments()), options)
        assert isinstance(best, Found)
        problem = problem.with_arguments(number=len(best.answer.cells))

    listed: list[Found[Placement]] | None = None

    def by_listing(image: Ints | None) -> Steps[int]:
        """The solver is quicker where placements are few and hard to find, as among many blocked cells."""
        nonlocal listed
        # The sweep gets `handicap` seconds for each one of the solver's, and gets them first.
        seconds, handicap = 1, 0.25 if problem.blocked or problem.placed else 3
        while listed is None:
            yield handicap * seconds
            with suppress(GaveUp):
                listed = listed_within(seconds, Task(problem.with_arguments()), MOST_LISTED, options)
            seconds *= 2
        if len(listed) > MOST_LISTED:
            raise GaveUp
        placements = (problem.indices(found.answer.cells) for found in listed)
        return sum(image is None or set(image[cells]) == set(cells) for cells in placements)

    return lambda image: race({"listing": by_listing(image), "sweep": sweep_of(problem, image).count()})[1]


def sweep_of(problem: QueensProblem, image: Ints | None = None, most_work: float = math.inf) -> Sweep:
    """The ways to add to the placed pieces, which must be at peace."""
    assert problem.number != "max"
    attacks = attacks_of(problem)
    free, orbits = attacks.free_cells(attacks.placed), None
    if np.count_nonzero(free) > MAX_FREE_CELLS:
        raise NotApplicable(f"the {problem.description} leaves more than {MAX_FREE_CELLS:,} cells free")
    if image is not None:
        orbits = _orbits(image)
        for cell in paced(np.flatnonzero(free).tolist()):
            others = orbits[cell][orbits[cell] != cell]
            free[cell] = not np.isin(others, attacks.reach(cell)).any()
    needed = problem.number - len(attacks.placed)
    return Sweep(Cliques(attacks, free, needed, orbits), needed, most_work)


def attacks_of(problem: QueensProblem) -> Attacks:
    if problem.size > MAX_CELLS:
        raise NotApplicable(f"the {problem.description} has more than {MAX_CELLS:,} cells to keep track of")
    return Attacks(problem)


def _orbits(image: Ints) -> Ints:
    """A row for each cell: where it goes under each power of the symmetry, until all have come back once."""
    powers, is_back = [np.arange(len(image))], image == np.arange(len(image))
    while not is_back.all():
        powers.append(image[powers[-1]])
        is_back |= image[powers[-1]] == powers[0]
    return np.column_stack(powers)
