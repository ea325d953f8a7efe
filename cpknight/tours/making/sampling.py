"""Random tours: from the counting tables, from a list of them all, or by random exchanges."""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from cpknight.core.clock import paced
from cpknight.core.draws import Draws, by_listing, not_exactly
from cpknight.core.limits import check_limit
from cpknight.graphs.adjacency import Ints
from cpknight.hamilton.elimination.tables import TooWide
from cpknight.tours import auto
from cpknight.tours.base import TourProblem
from cpknight.tours.making.random_cycles import RandomCycles, SymmetricCycles
from cpknight.tours.making.random_paths import chains_of_any_length
from cpknight.tours.solution import Tour

# In pairs of rows, of which the tables join a few million in a second.
QUICK_WORK = 3_000_000
PATIENT_WORK = 300_000_000
MOST_NODES_FOR_QUICK_TABLES = 5_000
MAX_VISITS = 50_000_000
NODES_AT_ONCE = 1_000_000
# Tours that break a clue or the order are drawn and thrown away, if a trial shows that to be affordable.
TRIAL_DRAWS = 2_000
MOST_WASTED_DRAWS = 100_000
MOST_LISTED, SECONDS_TO_LIST = 2_000, 5
MOST_NODES_TO_LIST = 2_500
FEW_NODES = 40  # With no more, clues that the tables' tours seldom keep are likely to leave few tours.
MOST_SPARE_EDGES_TO_LIST = 20  # Beyond one for each node. Each about doubles the number of cycles.
LIVELY_SHARE = 0.25  # Exchanges that change fewer of a tour's moves are hemmed in, and the tours may be few.
SAMPLES_PER_START = 10


def sample(problem: TourProblem, draws: Draws) -> list[Tour] | None:
    """None for the problems that can only be listed."""
    if problem.size < 3:
        return None
    if draws.options.time_limit is None:
        check_limit(
            draws.number * problem.size, MAX_VISITS, "visits", f"a list of {draws.number:,} such tours"
        )
    if not problem.visits_all:
        return _of_any_length(problem, draws)
    cycles = (RandomCycles if problem.symmetry is None else SymmetricCycles)(problem, draws.chance)
    if draws.exact or problem.size <= MOST_NODES_FOR_QUICK_TABLES:
        with suppress(TooWide):
            if (found := _from_tables(cycles, draws)) is not None:
                return [cycles.tour(cycle) for cycle in paced(found)]
    is_lively = problem.size > MOST_NODES_TO_LIST or _is_lively(problem, cycles, draws.example)
    if not is_lively or (cycles.has_step_rules and (draws.exact or problem.size <= FEW_NODES)):
        listed = by_listing(auto.solutions, problem, draws, MOST_LISTED, SECONDS_TO_LIST)
        if listed is not None:
            return listed
    if draws.exact:
        raise not_exactly(problem.description)
    return list(islice(_chains(problem, cycles, draws, is_lively), draws.number))


def _of_any_length(problem: TourProblem, draws: Draws) -> list[Tour] | None:
    """Paths and cycles that may skip nodes, which the tables do not count."""
    if draws.exact or problem.directed:
        return None
    moves = problem.network.adjacency
    if len(moves.heads) // 2 - len(moves) <= MOST_SPARE_EDGES_TO_LIST:
        listed = by_listing(auto.solutions, problem, draws, MOST_LISTED, SECONDS_TO_LIST)
        if listed is not None:
            return listed
    return list(islice(chains_of_any_length(problem, draws), draws.number))


def _from_tables(cycles: RandomCycles, draws: Draws) -> list[Ints] | None:
    """Exactly uniform. None if too few of the tables' cycles keep the rules."""
    tables = cycles.tables(PATIENT_WORK if draws.exact else QUICK_WORK)
    at_once, share = 1 + NODES_AT_ONCE // len(cycles.form.graph), 1.0
    if cycles.has_step_rules:
        trial = min(TRIAL_DRAWS, at_once, 10 * sum(table.total for table in tables))
        share = len(cycles.drawn(tables, trial)) / trial
        if not share or (draws.number * (1 / share - 1) > MOST_WASTED_DRAWS and not draws.exact):
            return None
    found: list[Ints] = []
    while missing := draws.number - len(found):
        found += cycles.drawn(tables, min(at_once, math.ceil(1.2 * missing / share) + 10))[:missing]
    return found


def _is_lively(problem: TourProblem, cycles: RandomCycles, tour: Tour) -> bool:
    moves = {frozenset(move) for move in tour.moves()}
    changed = sum(frozenset(move) not in moves for move in cycles.shuffled(tour).moves())
    return changed >= LIVELY_SHARE * problem.size


def _chains(problem: TourProblem, cycles: RandomCycles, draws: Draws, is_lively: bool) -> Iterator[Tour]:
    """A fresh start makes a sample independent for certain, but under global rules it is costly.

    Where rules hem the exchanges in, a random symmetry removes the solver's leaning to one side of the board.
    """
    is_free = is_lively and not problem.has_global_rules
    has_frame = problem.board is not None and problem.board.has_frame
    symmetries = problem.symmetries() if has_frame and not is_free else []
    while True:
        tour = draws.fresh_solution(auto.solve, problem)
        if symmetries:
            tour = Tour(map(draws.chance.choice(symmetries), tour.nodes), tour.closed)
        for _ in range(SAMPLES_PER_START if is_lively and not is_free else 1):
            tour = cycles.shuffled(tour)
            yield tour
