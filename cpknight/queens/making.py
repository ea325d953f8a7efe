"""Random placements, and completion puzzles."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from random import Random

import numpy as np

from cpknight.core.clock import check_time, paced
from cpknight.core.errors import InputError, NotApplicable
from cpknight.core.options import Options
from cpknight.core.outcomes import Found, GaveUp, Refuted
from cpknight.graphs.adjacency import Ints
from cpknight.queens.attacks import Attacks
from cpknight.queens.base import QueensProblem
from cpknight.queens.cliques import Cliques
from cpknight.queens.counting import MOST_LISTED, attacks_of, sweep_of
from cpknight.queens.exchanges import Shuffler
from cpknight.queens.solution import Placement
from cpknight.queens.sweep import Sweep
from cpknight.solving.mixing import Chain, well_mixed
from cpknight.solving.puzzle import Draws, not_exactly
from cpknight.solving.task import Task
from cpknight.solving.task_search import by_auto

# A sweep does some tens of millions of work in a second.
QUICK_WORK = 30_000_000
PATIENT_WORK = 600_000_000
SECONDS_TO_LIST = 5
MOST_CELLS_TO_RETRY = 2_500
MOST_CELLS_TO_SHUFFLE = 100_000  # Each exchange looks at every cell.
CELLS_PER_WORK = 4


def sample(problem: QueensProblem, draws: Draws[Placement]) -> list[Placement]:
    with suppress(GaveUp):
        return _exactly(problem, draws, QUICK_WORK)
    if draws.exact:
        with suppress(GaveUp):
            return _patiently(problem, draws)
        raise not_exactly(problem.description)
    if problem.size > MOST_CELLS_TO_SHUFFLE:
        if not draws.must_be_fair:
            return [draws.fresh() for _ in range(draws.number)]
        raise NotApplicable(
            f"a fair sample of the {problem.description} would take too long, as random exchanges stop at "
            f"{MOST_CELLS_TO_SHUFFLE:,} cells; for varied placements, solve it with several seeds"
        )
    chain = _Exchanges(problem, draws.rng)
    # Where the pieces are packed tight, as on a torus, no exchange of a few of them is possible.
    if problem.size <= MOST_CELLS_TO_RETRY and chain.is_stuck_at(draws.example):
        with suppress(GaveUp):
            return _patiently(problem, draws)
    if not draws.must_be_fair:
        return [chain.shuffled(draws.fresh()) for _ in range(draws.number)]
    return well_mixed(chain, draws)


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


class _Exchanges(Chain[Placement]):
    """A placement's features are its cells."""

    def __init__(self, problem: QueensProblem, rng: Random) -> None:
        self._problem, self._attacks = problem, Attacks(problem)
        self._shuffler = Shuffler(self._attacks, rng)
        self.features, self.work = problem.size, 1 + problem.size // CELLS_PER_WORK

    def shuffled(self, answer: Placement) -> Placement:
        return placement_of(self._problem, self._shuffler.shuffled(self._attacks.movable(answer)).tolist())

    def features_of(self, answer: Placement) -> Ints:
        return self._problem.indices(answer.cells)

    def probe(self, feature: int, is_wanted: bool, options: Options) -> Found[Placement] | Refuted:
        problem, keyword = self._problem, "placed" if is_wanted else "blocked"
        cells = (*getattr(problem, keyword), *problem.labels(np.array([feature])))
        try:
            return by_auto(Task(problem.with_arguments(**{keyword: cells})), options)
        except InputError:  # The cell is already placed or blocked.
            return Refuted()

    def is_stuck_at(self, answer: Placement) -> bool:
        start = self._attacks.movable(answer)
        return bool(np.isin(self._shuffler.shuffled(start), start).mean() > 0.5)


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
