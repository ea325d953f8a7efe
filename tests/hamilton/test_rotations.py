"""Rotations, on directed graphs that covers by cycles do badly on."""

import networkx as nx
import pytest

import cpknight as ck
from cpknight.core.outcomes import GaveUp
from cpknight.solving.driver import decided
from cpknight.tours.engines.hard_graphs import ByPieces, Rotations
from tests.hamilton.graphs import HARD_GRAPHS, cycle_by, knight, numbered, one_way_triangulation, outcome_of


def method_that_solves(plan, problem, seed=0):
    found = decided(plan, problem.as_circuit, ck.Options(seed=seed))
    problem.verify(ck.Tour([list(problem.graph)[node] for node in found.answer], problem.closed))
    return found.method


def test_a_planar_directed_graph_goes_to_rotations():
    assert (
        method_that_solves(HARD_GRAPHS, ck.HamiltonianCycle(one_way_triangulation(150, seed=1)))
        == "rotations"
    )


@pytest.mark.parametrize("kind", [ck.HamiltonianCycle, ck.HamiltonianPath])
@pytest.mark.parametrize("seed", range(10))
def test_rotations_find_a_planted_tour(kind, seed):
    arcs = nx.gnm_random_graph(size := 3 + 2 * seed, 2 * size, seed, directed=True)
    nx.add_cycle(arcs, range(size))
    assert method_that_solves(ByPieces(Rotations()), kind(arcs, required=[(1, 2)]), seed) == "rotations"


@pytest.mark.parametrize("graph", [knight(6, 6), nx.petersen_graph()])
def test_an_undirected_graph_is_not_taken_for_a_directed_one(graph):
    with pytest.raises(GaveUp):
        cycle_by(ByPieces(Rotations()), numbered(graph))


def test_rotations_give_up_on_a_dead_end_however_often_they_are_listed():
    with pytest.raises(GaveUp):
        outcome_of(ByPieces(Rotations(work=0.5), Rotations()), numbered(nx.path_graph(6)))
