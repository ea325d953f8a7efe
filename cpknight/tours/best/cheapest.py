"""`auto` for cheapest tours: a library's tour, Held and Karp's bound, and a model of the edges left."""

from __future__ import annotations

import math

from cpknight.core.clock import seconds_left
from cpknight.core.errors import TimeLimitExceeded
from cpknight.core.options import Options
from cpknight.core.result import Result, Status
from cpknight.cpsat import strategies as models
from cpknight.hamilton.best.greedy import greedy_cycle
from cpknight.hamilton.best.prices import EdgesLeft, Prices
from cpknight.hamilton.best.record import Record
from cpknight.hamilton.best.relaxation import Relaxation
from cpknight.hamilton.best.windows import LocalSearch
from cpknight.tours.base import TourProblem
from cpknight.tours.best.trip_form import TripForm
from cpknight.tours.methods import by_the_quickest

# Up to this size the library tries every subset of the nodes, which is slower than the model.
FEW_NODES = 20
# The library has stalled once it has gained nothing in this many seconds for each node.
PATIENCE_PER_NODE = 0.002
# The more edges are left, the slower the model, so the library gets a further second for this many.
EDGES_PER_SECOND = 2_500
# Past this the model takes gigabytes, and would never finish.
MOST_EDGES = 500_000
# A search for any tour at all lists every move, so past this many the library first tries to mend its own.
MOST_MOVES_TO_LIST = 4_000_000

CLASH = "the required moves and the ends do not fit together in one tour"


def cheapest(problem: TourProblem, options: Options) -> Result:
    """The best tour and bound that there is time for, and `optimal` if they meet."""
    if problem.size < 3:
        any_tour = by_the_quickest(problem, options.for_a_part())
        return any_tour if any_tour.solution is None else models.solve(problem, options)
    form = TripForm(problem, options)
    if (failure := _find_a_first_tour(form, options)) is not None:
        return failure
    try:
        return form.result(_better_and_prove(form.record, options))
    except TimeLimitExceeded as error:
        return form.result(str(error))


def _find_a_first_tour(form: TripForm, options: Options) -> Result | None:
    """Put a tour on record, or else say why there is none."""
    record, greedy = form.record, greedy_cycle(form.trip)
    record.offer(greedy, "greedy")
    form.offer(options.hint, "hint")
    if record.cycle is None and form.trip.distances.move_count > MOST_MOVES_TO_LIST:
        if not form.trip.takes_the_required(greedy):
            return Result(status=Status.INFEASIBLE, reason=CLASH, strategy="greedy")
        search = LocalSearch(record, greedy, options)
        while record.cycle is None and search.seconds < PATIENCE_PER_NODE * len(greedy):
            search.step()
    if record.cycle is not None:
        return None
    any_tour = by_the_quickest(form.problem, options.for_a_part())
    form.offer(any_tour.solution, any_tour.strategy or "auto")
    return any_tour if record.cycle is None else None


def _better_and_prove(record: Record, options: Options) -> str | None:
    """The policy. Returns the reason if it gives up with time to spare."""
    first, size = record.cycle, len(record.trip)
    if first is None or record.is_proved:
        return None
    search, relaxation = LocalSearch(record, first, options), Relaxation(record, first)

    def has_stalled(seconds: float) -> bool:
        return record.is_proved or size <= FEW_NODES or search.fruitless_seconds >= seconds

    # Time may run out at any moment, so the tour and the bound share it evenly.
    while not relaxation.is_finished and not record.is_proved:
        if search.seconds <= relaxation.seconds and not has_stalled(PATIENCE_PER_NODE * size):
            search.step(relaxation.prices)
        else:
            relaxation.step()
    while not has_stalled(PATIENCE_PER_NODE * size):
        search.step(relaxation.prices)

    # The closer the tour is to the bound, the fewer edges are left for the model.
    while not record.is_proved:
        left = relaxation.prices.edges_for(record.cost, MOST_EDGES)
        if left is None and seconds_left() == math.inf:
            return "too many edges could be in a cheaper tour for a proof to be tried"
        if left is None or not has_stalled(len(left.possible) / EDGES_PER_SECOND):
            search.step(relaxation.prices)
        elif not _settle(record, left, relaxation.prices, options):
            return "the weights have too many digits for a proof"

    if options.workers == 1 and record.cycle is not first:
        _make_repeatable(record, relaxation, options)
    return None


def _make_repeatable(record: Record, relaxation: Relaxation, options: Options) -> None:
    """The library has no seed, so which of several cheapest cycles it finds is luck.

    One worker promises the same answer each time. So the model looks again, knowing only the least cost.
    """
    while not relaxation.is_finished:
        relaxation.step()
    afresh, left = Record(record.trip), relaxation.prices.edges_for(record.cost, MOST_EDGES)
    if left is not None and _settle(afresh, left, relaxation.prices, options):
        record.cycle, record.method = afresh.cycle, afresh.method


def _settle(record: Record, left: EdgesLeft, prices: Prices, options: Options) -> bool:
    """Whether the model of the edges that are left proves a cycle cheapest."""
    # CP-SAT is slow to load, so a short time limit is spent on the tour first.
    from cpknight.hamilton.best.edge_model import EdgeModel

    model = EdgeModel(record, left.possible, left.certain)
    for side in () if record.trip.directed else prices.cuts:
        model.add_cut(side)
    model.prove(options)
    return record.is_proved
