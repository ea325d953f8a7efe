"""Count tours without listing them: all, or those that a symmetry leaves unchanged."""

from __future__ import annotations

import math
from collections.abc import Mapping
from functools import partial

import numpy as np

from cpknight.core.errors import NotApplicable
from cpknight.core.options import Options
from cpknight.graphs.adjacency import Ints
from cpknight.hamilton.elimination.optional import count_simple_cycles
from cpknight.hamilton.elimination.search import count_cycles
from cpknight.hamilton.elimination.tables import TooWide
from cpknight.solving.policy import CountFixed
from cpknight.tours.circuit import Circuit
from cpknight.tours.cycle_form import CycleForm
from cpknight.tours.engines.inspection import obstacles
from cpknight.tours.engines.quotient import quotients_of, symmetric_form
from cpknight.tours.engines.tiny import every_tour
from cpknight.tours.rules import MOVE_RULES, Arc, Budget, Cardinality, Invariant, Through
from cpknight.tours.tallies import count_keeping_the_sums


def count_fixed(circuit: Circuit, options: Options) -> CountFixed:
    """`auto`'s counter. Raises `NotApplicable` if the tours can only be listed."""
    if circuit.visits_all and any(obstacles(circuit)):
        return lambda image: 0
    return count_by_elimination(circuit, options)


def count_by_elimination(circuit: Circuit, options: Options) -> CountFixed:
    if circuit.objective is not None or not circuit.has_only(
        *MOVE_RULES, Through, Invariant, Cardinality, Budget
    ):
        raise NotApplicable(
            "elimination counts only tours with no objective, and with no rules but on their moves"
        )
    is_plain = circuit.visits_all and not circuit.has(Cardinality, Budget)
    if (not is_plain and circuit.invariant is not None) or (circuit.directed and not circuit.visits_all):
        raise NotApplicable("these tours are counted by listing them")

    def fixed(image: Ints | None) -> int:
        if image is not None and (circuit.size < 3 or circuit.invariant is not None or not is_plain):
            raise NotApplicable("these tours are put in classes by listing them")
        if circuit.size < 3 and circuit.visits_all:
            return sum(1 for _ in every_tour(circuit))
        try:
            if circuit.invariant is not None:
                return sum(quotient.count() for quotient in symmetric_form(circuit)[1])
            if image is not None:
                return sum(part.count() for part in quotients_of(CycleForm.of(circuit), image))
            return count_keeping_the_sums(
                circuit, partial(_whole_tours if circuit.visits_all else _simple_tours, circuit)
            )
        except TooWide as error:
            raise NotApplicable(f"this graph is too wide to count by elimination: {error}") from None

    return fixed


def _whole_tours(circuit: Circuit, ways: Mapping[Arc, int]) -> int:
    form = CycleForm.of(circuit)
    if form.split:
        return count_cycles(form.graph, {(v, u + 3 * form.split): each for (u, v), each in ways.items()})
    return count_cycles(form.graph, ways) * _ways_of(circuit.fixed_moves(), ways)


def _simple_tours(circuit: Circuit, ways: Mapping[Arc, int]) -> int:
    """A path is a cycle through a depot, and a move that is required gets a node along it."""
    depot, fixed = circuit.depot(), circuit.fixed_moves(to_depot=True)
    graph = circuit.graph.with_edges(size := circuit.size + depot.length, depot.edges())
    musts = {*circuit.must_visit, *circuit.required.ravel().tolist()}
    single_nodes = 0 if circuit.closed or len(musts) > 1 else len(musts) or circuit.size
    if circuit.size < 2 or not graph.has_arcs(*fixed.T).all():
        return single_nodes
    middles = np.arange(size, size + len(fixed))
    halves = np.column_stack([fixed.ravel(), middles.repeat(2)])
    graph = graph.without(np.concatenate([fixed, fixed[:, ::-1]])).with_edges(size + len(fixed), halves)
    is_must = np.isin(np.arange(len(graph)), [*musts, *depot.nodes, *middles])
    return single_nodes + count_simple_cycles(graph, is_must, ways) * _ways_of(fixed, ways)


def _ways_of(edges: Ints, ways: Mapping[Arc, int]) -> int:
    """Every tour has these, though they are no longer edges of the graph that is counted."""
    return math.prod(ways.get((min(edge), max(edge)), 1) for edge in edges.tolist()) if ways else 1
