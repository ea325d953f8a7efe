"""Random placements, and completion puzzles."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice

import numpy as np

from cpknight.core.clock import check_time, paced
from cpknight.core.errors import NotApplicable
from cpknight.core.outcomes import GaveUp
from cpknight.queens.attacks import Attacks
from cpknight.queens.base import QueensProblem
from cpknight.queens.cliques import Cliques
from cpknight.queens.counting import MOST_LISTED, attacks_of, sweep_of
from cpknight.queens.exchanges import Shuffler
from cpknight.queens.solution import Placement
from cpknight.queens.sweep import Sweep
from cpknight.solving.puzzle import Draws, not_exactly

# A sweep does some tens of millions of work in a second.
QUICK_WORK = 30_000_000
PATIENT_WORK = 600_000_000
SECONDS_TO_LIST = 5
MOST_CELLS_TO_RETRY = 2_500
MOST_CELLS_TO_SHUFFLE = 100_000  # Each exchange looks at every cell.


def sample(problem: QueensProblem, draws: Draws[Placement]) -> list[Placement]:
    with suppress(GaveUp):
        return _exactly(problem, draws, QUICK_WORK)
    if draws.exact:
        with suppress(GaveUp):
            return _patiently(problem, draws)
        raise not_exactly(problem.description)
    if problem.size > MOST_CELLS_TO_SHUFFLE:
        return [draws.fresh() for _ in range(draws.number)]
    attacks = Attacks(problem)
    shuffler, start = Shuffler(attacks, draws.rng), attacks.movable(draws.example)
    # Where the pieces are packed tight, as on a torus, no exchange of a few of them is possible.
    is_stuck = problem.size <= MOST_CELLS_TO_RETRY and np.isin(shuffler.shuffled(start), start).mean() > 0.5
    if is_stuck:
        with suppress(GaveUp):
            return _patiently(problem, draws)
    return list(islice(_shuffled(problem, attacks, shuffler, draws), draws.number))


def _exactly(problem: QueensProblem, draws: Draws[Placement], most_work: int) -> list[Placement]:
    try:
        sweep = sweep_of(problem, most_work=most_work)
    except NotApplicable:
        raise GaveUp from None
    return [placement_of(problem, cells) for cells in paced(sweep.sample(draws.number, draws.rng))]


def _patiently(problem: QueensProblem, draws: Draws[Placement]) -> list[Placement]:
    """Blocked cells and placed pieces may leave few placements, which the solver lists sooner."""
    if (problem.blocked or problem.placed) and problem.size <= MOST_CELLS_TO_RETRY:
        with suppress(GaveUp):
            return draws.by_listing(MOST_LISTED, SECONDS_TO_LIST)
    return _exactly(problem, draws, PATIENT_WORK)


def _shuffled(
    problem: QueensProblem, attacks: Attacks, shuffler: Shuffler, draws: Draws[Placement]
) -> Iterator[Placement]:
    """Each from a fresh start. A random symmetry removes the solver's leaning to one side of the board."""
    symmetries = (
        problem.symmetries() if problem.board_or_none is not None and problem.board_or_none.has_frame else []
    )
    while True:
        start = draws.fresh()
        if symmetries:
            start = Placement(map(draws.rng.choice(symmetries), start.cells))
        yield placement_of(problem, shuffler.shuffled(attacks.movable(start)).tolist())


def add_clues(problem: QueensProblem, draws: Draws[Placement]) -> tuple[QueensProblem, Placement]:
    """Place a whole random solution, then lift each piece in turn unless that lets in a second one."""
    attacks = attacks_of(problem)
    (answer,) = sample(problem, draws)
    pieces = attacks.movable(answer).tolist()
    draws.rng.shuffle(pieces)
    attackers = np.where(attacks.free_cells(attacks.placed), 0, 1).astype(np.int32)
    for cell in paced(pieces):
        attackers[attacks.reach(cell)] += 1
    clues: list[int] = []
    for tried, cell in enumerate(pieces):
        check_time()
        attackers[attacks.reach(cell)] -= 1
        # The answer was unique with this piece, so any other solution leaves its cell empty.
        free, needed = attackers == 0, tried + 1 - len(clues)
        free[cell] = False
        if Sweep(Cliques(attacks, free, needed), needed).is_possible():
            attackers[attacks.reach(cell)] += 1
            clues.append(cell)
    return replace(problem, placed=placement_of(problem, clues).cells), answer  # type: ignore[call-arg]


def placement_of(problem: QueensProblem, cells: list[int]) -> Placement:
    """The placed pieces, and others on these numbered cells."""
    return Placement(
        problem.labels(np.sort(np.append(problem.indices(problem.placed), np.array(cells, dtype=int))))
    )
