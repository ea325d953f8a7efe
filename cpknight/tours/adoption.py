"""A plain `Model` with a circuit constraint of the user's own, solved as a tour with rules."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import networkx as nx
import numpy as np
from ortools.sat.python.cp_model import IntVar

from cpknight.core.clock import paced
from cpknight.core.outcomes import Found, GaveUp, Outcome, Refuted
from cpknight.core.race import run_to_end
from cpknight.cpsat import bulk
from cpknight.cpsat.constraints import Sum
from cpknight.cpsat.frozen import FrozenModel
from cpknight.cpsat.parts import Origin, Part
from cpknight.graphs.adjacency import Bools, Ints
from cpknight.graphs.matrix import Matrix
from cpknight.graphs.pairs import Pairs
from cpknight.solving.driver import drive
from cpknight.solving.search import Search
from cpknight.solving.task import Task
from cpknight.solving.task_search import TaskSearch
from cpknight.tours.base import TourProblem
from cpknight.tours.encoding import TourEncoding
from cpknight.tours.problem import HamiltonianCycle, HamiltonianPath
from cpknight.tours.simple import SimpleCycle

FEWEST_NODES = 5  # With fewer, what counts as a cycle depends on how it is stated.


def solved_as_a_tour(outer: Search[Any]) -> Outcome[Any]:
    """Solutions and bounds go to the `outer` search. Raises `GaveUp` unless its model has one circuit."""
    model = _as_a_tour(outer.model)
    task = Task(problem := model.encoding.problem, model)
    inner = TaskSearch(task, problem.puzzle.policies["auto"], outer.options)
    inner.stats, incumbent = outer.stats, inner.incumbent

    def hand_on() -> None:
        if (best := incumbent.best) is not None and incumbent.cost < outer.incumbent.cost:
            problem.verify(task.solution(best))
            assert best.values is not None
            outer.offer(
                Found(None, incumbent.cost, method=best.method, values=best.values[: outer.model.size])
            )
        outer.incumbent.raise_bound(incumbent.bound, incumbent.method)

    incumbent.on_change = hand_on
    verdict = run_to_end(drive(problem.puzzle.policies["auto"].plan, inner))
    return replace(verdict, obstacle=None) if isinstance(verdict, Refuted) else verdict


def _as_a_tour(given: FrozenModel[Any]) -> FrozenModel[Ints]:
    """It has the same solutions, and begins with the same variables."""
    places = [place for place, each in paced(enumerate(given.cp.proto.constraints)) if each.has_circuit()]
    if len(places) != 1 or len(given.cp.proto.constraints[places[0]].enforcement_literal):
        raise GaveUp
    size, arcs, literals, is_plain = _possible_arcs(given, places[0])
    problem, numbers = _problem(size, arcs)
    model = given.variant()
    cp, parts = model.cp, model.encoding.parts
    cp.proto.constraints[places[0]].parse_text_format("")
    with parts.adding(cp, Part(Origin.STATEMENT)):
        tour = model.encoding = TourEncoding(cp, parts, problem)
    tour.has_direction, model.has_problems_objective = not problem.directed, model.objective is None

    def variable_for(literal: int, *, is_own: bool) -> int:
        """An arc or a visit needs a Boolean to itself."""
        if is_own and literal >= 0:
            return literal
        fresh = cp.new_bool_var("").index
        tie = Sum.of_literals([literal, ~fresh])
        bulk.add_linear(cp, np.array(tie.variables), np.array(tie.factors), 1 - tie.offset, 1 - tie.offset)
        return fresh

    known, nodes = Pairs(size, numbers[arcs]), np.arange(problem.size)
    moves, loops = (known.places(*pairs.T) for pairs in (tour.arcs.ends, np.column_stack([nodes, nodes])))
    with parts.adding(cp, Part(Origin.USER)):
        tour.arc_indices = literals[moves]
        for arc in paced(np.flatnonzero(~is_plain[moves] | (literals[moves] < 0)).tolist()):
            tour.arc_indices[arc] = variable_for(int(literals[moves[arc]]), is_own=False)
        tour.visits = [tour.true] * problem.size
        for node, loop in () if problem.visits_all else enumerate(loops.tolist()):
            visited = tour.true.index if loop < 0 else ~int(literals[loop])
            tour.visits[node] = IntVar(cp.proto, variable_for(visited, is_own=loop >= 0 and is_plain[loop]))
        # A path cannot end where it starts, so its encoding lacks an arc or two to the depot.
        for literal in np.delete(literals, np.append(moves, loops[loops >= 0])).tolist():
            cp.proto.constraints.add().bool_or.literals.append(~literal)
    with parts.adding(cp, Part(Origin.STATEMENT)):
        tour.add_circuit()
    return model


def _possible_arcs(model: FrozenModel[Any], place: int) -> tuple[int, Ints, Ints, Bools]:
    """The number of nodes; the arcs and loops; their literals; and which have a Boolean to themselves."""
    circuit, variables = model.cp.proto.constraints[place].circuit, model.cp.proto.variables
    tails, heads, literals = (
        np.fromiter(each, np.int64) for each in (circuit.tails, circuit.heads, circuit.literals)
    )
    nodes, ends = np.unique(np.column_stack([tails, heads]), return_inverse=True)
    indices = np.maximum(literals, ~literals)
    low, high = (
        np.array([list(variables[index].domain)[:2] for index in paced(indices.tolist())]).reshape(-1, 2).T
    )
    is_possible = np.where(literals >= 0, high == 1, low == 0)
    arcs, is_plain = ends.reshape(-1, 2)[is_possible], (low < high) & (np.bincount(indices)[indices] == 1)
    if len(nodes) < FEWEST_NODES or len(np.unique(arcs @ [len(nodes), 1])) < len(arcs):
        raise GaveUp
    return len(nodes), arcs, literals[is_possible], is_plain[is_possible]


def _problem(size: int, arcs: Ints) -> tuple[TourProblem, Ints]:
    """With each node's number in it. A node that leads to or from all others of a sparse graph is a depot."""
    is_loop, numbers = arcs[:, 0] == arcs[:, 1], np.arange(size)
    if is_loop.any():
        if not (through := np.setdiff1d(numbers, arcs[is_loop]).tolist()):
            raise GaveUp  # CP-SAT may then skip every node, and that is no cycle.
        return SimpleCycle(_graph(size, arcs[~is_loop], directed=True), through=through), numbers
    hub = int(np.bincount(arcs.ravel(), minlength=size).argmax())
    numbers = np.where(numbers == hub, size - 1, numbers - (numbers > hub))
    starts, ends = (numbers[arcs[arcs[:, side] == hub, 1 - side]].tolist() for side in (0, 1))
    is_depot = {len(starts), len(ends)} in ({size - 1}, {1, size - 1}) and 2 * len(arcs) < size**2
    if is_depot and _is_symmetric(size, moves := numbers[arcs[(arcs != hub).all(axis=1)]]):
        start, end = (nodes[0] if len(nodes) == 1 else None for nodes in (starts, ends))
        return HamiltonianPath(_graph(size - 1, moves, directed=False), start=start, end=end), numbers
    return HamiltonianCycle(_graph(size, arcs, directed=not _is_symmetric(size, arcs))), np.arange(size)


def _is_symmetric(size: int, arcs: Ints) -> bool:
    return bool((Pairs(size, arcs).reverses >= 0).all())


def _graph(size: int, arcs: Ints, *, directed: bool) -> Any:
    if 4 * len(arcs) > size**2:
        entries = np.full((size, size), np.inf)
        entries[arcs[:, 0], arcs[:, 1]] = 0
        return Matrix(entries, directed=directed)
    graph = nx.empty_graph(size, nx.DiGraph if directed else nx.Graph)
    graph.add_edges_from(paced((arcs if directed else arcs[arcs[:, 0] < arcs[:, 1]]).tolist()))
    return graph
