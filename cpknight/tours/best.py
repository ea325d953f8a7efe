"""`auto` for cheapest tours: a library's tour, Held and Karp's bound, and a model of the edges left."""

from __future__ import annotations

import math

from cpknight.core.clock import seconds_left
from cpknight.core.errors import TimeLimitExceeded
from cpknight.core.options import Options
from cpknight.core.result import Result
from cpknight.cpsat import strategies as models
from cpknight.hamilton.best.edge_model import EdgeModel
from cpknight.hamilton.best.greedy import greedy_cycle
from cpknight.hamilton.best.prices import Prices
from cpknight.hamilton.best.record import Record
from cpknight.hamilton.best.relaxation import Relaxation
from cpknight.hamilton.best.windows import LocalSearch
from cpknight.tours.methods import by_the_quickest
from cpknight.tours.problem import TourProblem
from cpknight.tours.trip_form import TripForm

# Up to this size the library tries every subset of the nodes, which is slower than the model.
FEW_NODES = 20
# The library has stalled once it has gained nothing in this many seconds for each node.
PATIENCE_PER_NODE = 0.002
# The model seldom settles more edges than this in each second that it has, so the library keeps that time.
EDGES_PER_SECOND = 2_000
# Past this the model takes gigabytes, and would never finish.
MOST_EDGES = 500_000
# A search for any tour at all lists every move, so past this many the library first tries to mend its own.
MOST_MOVES_TO_LIST = 4_000_000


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
    assert first is not None
    search, relaxation = LocalSearch(record, first, options), Relaxation(record, first)

    # Time may run out at any moment, so the tour and the bound share it evenly until each is done.
    while not record.is_proved:
        is_promising = size > FEW_NODES and search.fruitless_seconds < PATIENCE_PER_NODE * size
        if is_promising and (relaxation.is_finished or search.seconds <= relaxation.seconds):
            search.step()
        elif not relaxation.is_finished:
            relaxation.step()
        else:
            break

    # The closer the tour is to the bound, the fewer edges are left for the model.
    if not record.is_proved:
        most_edges = min(MOST_EDGES, EDGES_PER_SECOND * (seconds_left() + 1))
        if (model := _model(record, relaxation.prices, record.cost, most_edges)) is None:
            while not record.is_proved and seconds_left() < math.inf:
                search.step()
            return "too many edges could be in a cheaper tour for a proof to be tried"
        model.prove(options)
    if not record.is_proved:
        return "the weights have too many digits for a proof"

    # The library has no seed, so which of several cheapest tours it finds is luck. One worker promises the
    # same tour each time, so the model looks again, knowing nothing from the library but the least cost.
    if options.workers == 1 and record.cycle is not first:
        while not relaxation.is_finished:
            relaxation.step()
        afresh = Record(record.trip)
        if (model := _model(afresh, relaxation.prices, record.cost, MOST_EDGES)) is not None:
            model.prove(options)
            record.cycle = afresh.cycle if afresh.is_proved else record.cycle
    return None


def _model(record: Record, prices: Prices, cost: float, most_edges: float) -> EdgeModel | None:
    """The model of the edges that a cycle of up to `cost` could use, unless they are too many."""
    if (edges := prices.edges_for(cost, most_edges)) is None:
        return None
    model = EdgeModel(record, *edges)
    for side in () if record.trip.directed else prices.cuts:
        model.add_cut(side)
    return model
