"""Rotations, on directed graphs that covers by cycles do badly on."""

import networkx as nx
import pytest

import cpknight as ck
from cpknight.core.options import Options
from cpknight.core.race import race
from cpknight.hamilton.portfolio import by_portfolio
from cpknight.hamilton.rotations import forced_pairs, rotation_steps
from cpknight.tours.cycle_form import CycleForm
from tests.hamilton.graphs import is_cycle, knight, numbered, one_way_triangulation


def test_a_planar_directed_graph_goes_to_rotations():
    graph, stats = CycleForm.of(ck.HamiltonianCycle(one_way_triangulation(150, seed=1))).graph, {}
    assert is_cycle(graph, by_portfolio(graph, Options(), stats))
    assert stats["method"] == "rotations"


@pytest.mark.parametrize("kind", [ck.HamiltonianCycle, ck.HamiltonianPath])
@pytest.mark.parametrize("seed", range(10))
def test_rotations_find_a_planted_tour(kind, seed):
    arcs = nx.gnm_random_graph(size := 3 + 2 * seed, 2 * size, seed, directed=True)
    nx.add_cycle(arcs, range(size))
    graph = CycleForm.of(kind(arcs, required=[(1, 2)])).graph
    assert is_cycle(graph, race({"rotations": rotation_steps(graph, forced_pairs(graph), seed)})[1])


@pytest.mark.parametrize("graph", [knight(6, 6), nx.petersen_graph()])
def test_an_undirected_graph_is_not_taken_for_a_directed_one(graph):
    assert forced_pairs(numbered(graph)) is None
