"""The search over gadgets, against elimination and brute force."""

import math
import random
from collections import Counter
from itertools import product

import networkx as nx
import numpy as np
import pytest

from cpknight.core.outcomes import GaveUp, Refuted
from cpknight.core.race import run_to_end
from cpknight.graphs.network import GraphNetwork
from cpknight.hamilton.gadgets import backtracking, search, symmetries
from cpknight.hamilton.gadgets.backtracking import Backtracking
from cpknight.hamilton.gadgets.equations import Equation, Equations
from cpknight.hamilton.gadgets.finding import as_parts, find_gadgets
from cpknight.hamilton.gadgets.propagation import Propagator, packed, unpacked
from cpknight.hamilton.gadgets.symmetries import row_orbits
from cpknight.tours.engines.hard_graphs import ByPieces, Gadgets, PlainElimination
from tests.hamilton.graphs import (
    brute_force_count,
    cycle_by,
    is_cycle,
    knight,
    numbered,
    outcome_of,
    small_graph,
    wired,
)

GADGETS = ByPieces(Gadgets())


def cubic_gadgets(count, seed):
    """A cubic graph in which each node has become a ring of 3 ports, with the same number of cycles."""
    cubic, graph = nx.random_regular_graph(3, count, seed), nx.Graph()
    for node in cubic:
        nx.add_cycle(graph, [(node, other) for other in cubic[node]])
    graph.add_edges_from(((u, v), (v, u)) for u, v in cubic.edges)
    triangles = [[(node, other) for other in cubic[node]] for node in cubic]
    return cubic, graph, triangles


def plain_equations(parts):
    return Equations(parts, np.arange(sum(part.table.size for part in parts)))


def gadgets_of(equations):
    return [choice for choice in equations.choices if len(choice) > 2]


def at_once(answer):
    yield 0
    return answer


def every_cycle(parts, equations):
    """Each as a set of edges."""
    cycles = []

    def note(holds):
        rows = (list(holds[list(choice)]).index(True) for choice in equations.choices)
        cover = nx.Graph(edge for part, row in zip(parts, rows, strict=True) for edge in part.edges(row))
        assert {degree for _, degree in cover.degree} == {2}
        if nx.is_connected(cover):
            cycles.append(frozenset(map(frozenset, cover.edges)))
        return at_once(False)

    assert run_to_end(Backtracking(equations).search(gadgets_of(equations), note)) == Refuted()
    return cycles


@pytest.mark.parametrize(("size", "total"), [(2, 1), (3, 1), (4, 1), (5, 1), (3, 2), (5, 2)])
def test_propagation_keeps_just_the_values_that_fit_an_equation(size, total):
    domains = list(product([(0,), (1,), (0, 1)], repeat=size))
    lanes = np.zeros((2 * size, 256), dtype=bool)
    lanes[:, : len(domains)] = np.transpose([[v in d for d in lane for v in (1, 0)] for lane in domains])
    possible = packed(lanes)
    alive = unpacked(Propagator([Equation(tuple(range(0, 2 * size, 2)), total)]).propagate(possible))
    for lane, domain in enumerate(domains):
        fitting = [values for values in product(*domain) if sum(values) == total]
        assert alive[lane] == bool(fitting)
        if fitting:
            left = [value in values for values in zip(*fitting, strict=True) for value in (1, 0)]
            assert unpacked(possible)[:, lane].tolist() == left


@pytest.mark.parametrize("rounds", [2, 5])
def test_backtracking_meets_every_cycle_once(rounds, monkeypatch):
    monkeypatch.setattr("cpknight.hamilton.gadgets.propagation.ROUNDS", rounds)
    monkeypatch.setattr(backtracking, "BLOCK", 64)
    monkeypatch.setattr(backtracking, "BATCH", 128)
    counts = []
    for graph in (small_graph(seed) for seed in range(rounds, 60, 3)):
        if 0 < (expected := brute_force_count(graph)) < 400 and graph.degrees.max() > 2:
            parts = as_parts(graph, [])
            cycles = every_cycle(parts, plain_equations(parts))
            assert len(cycles) == len(set(cycles)) == expected
            counts.append(expected)
    assert max(counts) > 30


@pytest.mark.parametrize("seed", range(4))
def test_rows_of_gadgets_give_the_cycles_of_the_graph_that_they_stand_for(seed):
    cubic, graph, triangles = cubic_gadgets(14, seed)
    number = {node: number for number, node in enumerate(graph)}
    adjacency = GraphNetwork(graph).adjacency
    parts = as_parts(adjacency, [np.array([number[node] for node in nodes]) for nodes in triangles])
    assert len(every_cycle(parts, plain_equations(parts))) == brute_force_count(numbered(cubic))


def test_agrees_with_elimination():
    answers = Counter()
    for seed in range(24):
        graph = wired(3, seed, copies=1 + seed % 2)
        graph.remove_edges_from(random.Random(seed).sample(list(graph.edges), seed % 3 * 4))
        graph = numbered(graph, seed)
        try:
            cycle = cycle_by(GADGETS, graph, seed=seed)
        except GaveUp:
            continue
        assert (cycle is None) == (cycle_by(PlainElimination(), graph) is None), seed
        assert cycle is None or is_cycle(graph, cycle)
        answers[cycle is not None] += 1
    assert min(answers[True], answers[False]) >= 4, answers


def test_the_gadgets_are_found_whatever_the_numbering():
    graph = wired(6, seed=1)
    sizes = Counter(node[0] for node in graph)
    assert sorted(map(len, find_gadgets(numbered(graph)))) == sorted(sizes.values())


@pytest.mark.parametrize("graph", [knight(12, 12), nx.random_regular_graph(3, 100, 0)], ids=str)
def test_a_graph_without_gadgets_is_left_to_others(graph):
    with pytest.raises(GaveUp):
        cycle_by(GADGETS, numbered(graph))


@pytest.mark.parametrize("limit", ["HOPELESS_WORK", "MOST_CELLS"])
def test_a_search_that_is_too_large_is_left_to_others(limit, monkeypatch):
    graph = numbered(wired(4, seed=1))
    assert is_cycle(graph, cycle_by(GADGETS, graph))
    monkeypatch.setattr(search, limit, 0)
    with pytest.raises(GaveUp):
        cycle_by(GADGETS, graph)


def test_the_forecast_is_near_the_true_work(monkeypatch):
    monkeypatch.setattr(Backtracking, "_work", lambda self, lanes, kept: lanes)
    equations = plain_equations(as_parts(numbered(nx.random_regular_graph(3, 70, 0)), []))
    searcher = Backtracking(equations)
    forecast = run_to_end(searcher.forecast([], math.inf, np.random.default_rng(0)))
    true = sum(searcher.search([], lambda holds: at_once(False)))
    assert true > 50 * backtracking.SAMPLE
    assert true / 1.5 < forecast < true * 1.5


@pytest.mark.parametrize("copies", [2, 3])
def test_a_symmetry_is_seen_though_the_gadgets_differ_inside(copies):
    graph = numbered(wired(3, seed=1, copies=copies))
    parts = as_parts(graph, find_gadgets(graph))
    assert any(set(np.bincount(orbits)) == {copies} for orbits in row_orbits(parts))


@pytest.mark.parametrize(
    "graph", [nx.dodecahedral_graph(), nx.circulant_graph(9, [1, 3]), nx.grid_2d_graph(4, 4)], ids=str
)
def test_a_symmetry_leaves_just_the_cycles_that_it_keeps(graph):
    parts = as_parts(numbered(graph), [])
    cycles = every_cycle(parts, plain_equations(parts))
    rows = [set(map(frozenset, part.edges(row))) for part in parts for row in range(part.table.size)]
    counts = []
    for orbits in row_orbits(parts):
        classes = [set().union(*(rows[row] for row in np.flatnonzero(orbits == n))) for n in set(orbits)]
        kept = {cycle for cycle in cycles if all(edges <= cycle or not edges & cycle for edges in classes)}
        assert set(every_cycle(parts, Equations(parts, orbits))) == kept
        counts.append(len(kept))
    assert any(0 < count < len(cycles) for count in counts)


def test_conjugate_symmetries_are_tried_once():
    """The dodecahedron's group has 7 classes of cyclic subgroups, of orders 2, 2, 2, 3, 5, 6 and 10."""
    parts = as_parts(numbered(nx.dodecahedral_graph()), [])
    assert [np.bincount(orbits).max() for orbits in row_orbits(parts)] == [2, 2, 2, 3, 5, 6, 10]


def test_a_group_that_is_too_large_to_list_gives_its_generators():
    assert len(list(row_orbits(as_parts(numbered(nx.complete_graph(8)), [])))) == 7


def test_a_symmetry_that_keeps_four_forced_paths_is_not_tried():
    """Two cliques are joined by four forced rungs. Swapping the cliques keeps every rung in place."""
    cliques = nx.disjoint_union(nx.complete_graph(4), nx.complete_graph(4))
    for corner in range(4):
        nx.add_path(cliques, [corner, f"rung {corner}", corner + 4])
    graph = GraphNetwork(cliques).adjacency
    parts = as_parts(graph, [np.array([corner, corner + 4, corner + 8]) for corner in range(4)])
    swap = np.array([4, 5, 6, 7, 0, 1, 2, 3])
    assert not symmetries._may_keep_a_cycle(parts, swap)
    assert symmetries._may_keep_a_cycle(parts, swap[[1, 0, 2, 3, 5, 4, 6, 7]])


def test_the_search_for_symmetries_has_a_time_limit_of_its_own(monkeypatch):
    monkeypatch.setattr(symmetries, "MOST_SECONDS", 0)
    assert not list(row_orbits(as_parts(numbered(nx.dodecahedral_graph()), [])))


def test_the_search_does_without_symmetries_if_no_process_can_be_started(monkeypatch):
    monkeypatch.setattr("cpknight.graphs.nauty.MAX_NODES_IN_PROCESS", 0)
    monkeypatch.setattr("sys.executable", "no such python")
    graph = numbered(wired(3, seed=1, copies=2))
    assert is_cycle(graph, cycle_by(GADGETS, graph))


def test_symmetric_searches_find_cycles_but_prove_nothing(monkeypatch):
    def symmetric_only(searches):
        del searches["plain"]
        return interleaved(searches)

    interleaved = search.interleaved
    monkeypatch.setattr(search, "interleaved", symmetric_only)
    answers = Counter()
    for graph in (numbered(wired(2, seed, copies=3)) for seed in range(8)):
        try:
            assert is_cycle(graph, cycle_by(GADGETS, graph))
            answers["found"] += 1
        except GaveUp:
            answers["gave up"] += 1
    assert len(answers) == 2


def test_the_engine_has_its_name_and_repeats_its_answer():
    graph = numbered(wired(6, seed=1))
    first, second = (outcome_of(GADGETS, graph, workers=1, seed=2) for _ in range(2))
    assert (first.method, first.answer.tolist()) == ("gadgets", second.answer.tolist())
