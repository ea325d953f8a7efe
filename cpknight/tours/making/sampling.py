"""Random tours: from the counting tables, from a list of them all, or by random exchanges."""

from __future__ import annotations

import math
from contextlib import suppress

from cpknight.core.clock import paced
from cpknight.core.limits import check_limit
from cpknight.core.outcomes import GaveUp
from cpknight.graphs.adjacency import Ints
from cpknight.solving.mixing import well_mixed
from cpknight.solving.puzzle import Draws, not_exactly
from cpknight.tours.base import TourProblem
from cpknight.tours.circuit import Circuit
from cpknight.tours.making.chains import ToursOfAnyLength, WholeTours
from cpknight.tours.making.random_cycles import RandomCycles, SymmetricCycles
from cpknight.tours.rules import MOVE_RULES, Forbidden, Invariant, StepRule, Through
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


def sample(problem: TourProblem, circuit: Circuit, draws: Draws[Ints]) -> list[Ints]:
    """Raises `GaveUp` for the circuits that can only be listed."""
    kept = (*MOVE_RULES, StepRule, Invariant) if circuit.visits_all else (Forbidden, Through)
    if circuit.size < 3 or not circuit.has_only(*kept):
        raise GaveUp
    if draws.options.time_limit is None:
        check_limit(
            draws.number * circuit.size, MAX_VISITS, "visits", f"a list of {draws.number:,} such tours"
        )
    if not circuit.visits_all:
        return _of_any_length(circuit, draws)
    cycles = (RandomCycles if circuit.invariant is None else SymmetricCycles)(circuit, draws.rng)
    if draws.exact or circuit.size <= MOST_NODES_FOR_QUICK_TABLES:
        with suppress(GaveUp):
            return [cycles.tour(cycle) for cycle in paced(_from_tables(circuit, cycles, draws))]
    is_lively = circuit.size > MOST_NODES_TO_LIST or _is_lively(circuit, cycles, draws.example)
    if not is_lively or (circuit.step_rules and (draws.exact or circuit.size <= FEW_NODES)):
        with suppress(GaveUp):
            return draws.by_listing(MOST_LISTED, SECONDS_TO_LIST)
    if draws.exact:
        raise not_exactly(problem.description)
    if not draws.must_be_fair:
        return [cycles.shuffled(draws.fresh()) for _ in range(draws.number)]
    return well_mixed(WholeTours(circuit, cycles), draws)


def _of_any_length(circuit: Circuit, draws: Draws[Ints]) -> list[Ints]:
    """Paths and cycles that may skip nodes, which the tables do not count."""
    if draws.exact or circuit.directed:
        raise GaveUp
    if len(circuit.graph.heads) // 2 - circuit.size <= MOST_SPARE_EDGES_TO_LIST:
        with suppress(GaveUp):
            return draws.by_listing(MOST_LISTED, SECONDS_TO_LIST)
    return well_mixed(ToursOfAnyLength(circuit, draws.rng), draws)


def _from_tables(circuit: Circuit, cycles: RandomCycles, draws: Draws[Ints]) -> list[Ints]:
    """Exactly uniform. Raises `GaveUp` if the graph is too wide, or too few of its cycles keep the rules."""
    tables = cycles.tables(PATIENT_WORK if draws.exact else QUICK_WORK)
    at_once, share = 1 + NODES_AT_ONCE // len(cycles.form.graph), 1.0
    if circuit.step_rules:
        trial = min(TRIAL_DRAWS, at_once, 10 * sum(table.total for table in tables))
        share = len(cycles.drawn(tables, trial)) / trial
        if not share or (draws.number * (1 / share - 1) > MOST_WASTED_DRAWS and not draws.exact):
            raise GaveUp
    found: list[Ints] = []
    while missing := draws.number - len(found):
        found += cycles.drawn(tables, min(at_once, math.ceil(1.2 * missing / share) + 10))[:missing]
    return found


def _is_lively(circuit: Circuit, cycles: RandomCycles, tour: Ints) -> bool:
    before, after = (
        {frozenset(move) for move in Tour(each.tolist(), circuit.closed).moves()}
        for each in (tour, cycles.shuffled(tour))
    )
    return len(after - before) >= LIVELY_SHARE * circuit.size
