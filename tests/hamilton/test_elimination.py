"""Counting, and the reach and the limits of the tables."""

import math

import networkx as nx
import pytest

import cpknight as ck
from cpknight.hamilton.elimination import joiner, tables
from cpknight.tours.engines.hard_graphs import PlainElimination
from tests.hamilton.graphs import (
    brute_force_count,
    cycle_by,
    flower_snark,
    generalised_petersen,
    is_cycle,
    knight,
    numbered,
    small_graph,
    with_hub,
)


def count_cycles(graph):
    return ck.count(ck.HamiltonianCycle(graph), "elimination")


def test_counts_agree_with_brute_force():
    for seed in range(120):
        graph = small_graph(seed)
        assert count_cycles(nx.Graph(dict(enumerate(graph.lists())))) == brute_force_count(graph), seed


@pytest.mark.parametrize(
    ("graph", "published"),
    [
        (knight(3, 32), 1_227_776_129_152),
        (knight(5, 8), 44_202),
        (knight(6, 6), 9_862),
        (with_hub(knight(3, 20)), 1_322_849_752),
        (with_hub(knight(5, 5)), 864),
        (nx.grid_2d_graph(8, 8), 4_638_576),
        (nx.hypercube_graph(4), 1_344),
        (nx.dodecahedral_graph(), 30),
        (nx.complete_graph(10), math.factorial(9) // 2),
    ],
    ids=str,
)
def test_published_counts(graph, published):
    assert count_cycles(graph) == published


def test_counts_are_exact_past_64_bits():
    """A grid of 3 by 2k nodes has 2 ** (k - 1) cycles."""
    assert count_cycles(nx.grid_2d_graph(3, 140)) == 2**69


@pytest.mark.parametrize("graph", [flower_snark(101), generalised_petersen(203, 2)], ids=str)
def test_long_narrow_graphs_are_refuted(graph):
    assert cycle_by(PlainElimination(), numbered(graph)) is None


def test_a_long_narrow_cycle_is_recovered():
    graph = numbered(nx.ladder_graph(1500))
    assert is_cycle(graph, cycle_by(PlainElimination(), graph))


def test_forced_edges_unravel_a_dense_graph_without_tables():
    """Sheehan's graph has as many edges as a graph with only one Hamiltonian cycle can."""
    graph = nx.cycle_graph(60)
    graph.add_edges_from((u, v) for u in range(0, 60, 2) for v in range(u + 2, 60) if u or v % 2 == 0)
    assert count_cycles(graph) == 1


def test_a_wide_graph_is_refused_before_any_table_grows():
    with pytest.raises(ck.NotApplicable, match="boundary"):
        count_cycles(knight(20, 20))


@pytest.mark.parametrize(("module", "limit"), [(tables, "MAX_ROWS"), (joiner, "MAX_STORED_ROWS")])
def test_memory_is_bounded(monkeypatch, module, limit):
    monkeypatch.setattr(module, limit, 100)
    result = ck.solve(ck.KnightTour(6, closed=True), "elimination")
    assert result.status == "unknown"
    assert "100 rows" in result.reason
