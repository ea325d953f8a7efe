"""Splitting at 2-edge cuts, against brute force."""

import random
from itertools import combinations

import networkx as nx
import pytest

import cpknight as ck
from cpknight.hamilton import pieces
from cpknight.hamilton.pieces import Pieces
from cpknight.hamilton.rotations import forced_pairs
from cpknight.tours.cycle_form import CycleForm
from cpknight.tours.engines.hard_graphs import ByPieces, CostlyElimination
from tests.hamilton.graphs import brute_force_count, cycle_by, is_cycle, numbered, spliced


def patchwork(seed):
    """Small graphs spliced in rings and trees, some with chains, bridges, cut nodes or loose parts."""
    rng = random.Random(seed)
    graph = nx.complete_graph(4)
    for _ in range(rng.randint(1, 3)):
        size = rng.randint(3, 6)
        other = rng.choice([nx.cycle_graph(size), nx.wheel_graph(size), nx.gnm_random_graph(size, 9, seed)])
        graph = spliced(graph, other, rng)
    if seed % 5 == 0:
        graph.remove_edge(*rng.choice(list(graph.edges)))
    if seed % 7 == 0:
        nx.add_cycle(graph, [rng.choice([0, "apart"]), "x", "y"])
    return numbered(graph, seed)


def solve_in_pieces(graph):
    return cycle_by(ByPieces(CostlyElimination()), graph)


@pytest.mark.parametrize("label_bits", [64, 3], ids=["long labels", "labels that often collide"])
def test_the_pieces_have_cycles_just_if_the_whole_has(label_bits, monkeypatch):
    monkeypatch.setattr(pieces, "LABEL_BITS", label_bits)
    answers = []
    for graph in map(patchwork, range(120)):
        cycle = solve_in_pieces(graph)
        assert is_cycle(graph, cycle) if brute_force_count(graph) else cycle is None
        answers.append(cycle is not None)
    assert 30 < sum(answers) < 90


def test_no_piece_can_be_split_further():
    """Every two edges are tried. A cut may only take off a chain."""
    for graph in filter(brute_force_count, map(patchwork, range(30))):
        for piece in Pieces(graph).graphs:
            whole = nx.Graph(piece.edges().tolist())
            for cut in combinations(whole.edges, 2):
                sides = list(nx.connected_components(nx.restricted_view(whole, [], cut)))
                assert len(sides) == 1 or any(all(whole.degree[n] == 2 for n in side) for side in sides)


def test_the_pieces_come_smallest_first_with_a_node_for_each_cut():
    graph = spliced(nx.complete_graph(9), nx.complete_graph(5))
    assert [len(piece) for piece in Pieces(numbered(graph)).graphs] == [6, 10]


def test_a_graph_with_only_chains_is_left_as_it_is():
    graph = nx.complete_graph(5)
    nx.add_path(graph, [0, "a", "b", "c", 1])
    graph = numbered(graph)
    assert Pieces(graph).graphs == [graph]


def test_the_pieces_of_a_directed_graph_are_directed_too():
    graph = nx.disjoint_union(nx.complete_graph(5, nx.DiGraph), nx.complete_graph(6, nx.DiGraph))
    graph.add_edges_from([(0, 5), (6, 1)])
    split = Pieces(CycleForm.of(ck.HamiltonianCycle(graph).as_circuit).graph)
    assert [forced_pairs(piece) is not None for piece in split.graphs] == [True, True]
