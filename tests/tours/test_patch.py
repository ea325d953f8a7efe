import random

import networkx as nx
import numpy as np
import pytest

import cpknight as ck
from cpknight import Board, KnightTour, Piece
from cpknight.hamilton.patching.cycles import Cycles, label_cycles
from cpknight.hamilton.patching.reroute import Rerouter
from cpknight.hamilton.patching.two_factor import augment, sweep
from cpknight.hamilton.patching.window import join_in_window, window_around


def with_holes(side, pairs):
    rng, inner = random.Random(side), range(4, side - 5)
    lights = rng.sample([(row, col) for row in inner for col in inner if (row + col) % 2 == 0], 2 * pairs)
    return Board.rectangle(side).without(lights[:pairs] + [(row, col + 1) for row, col in lights[pairs:]])


BOARDS = [
    (Board.rectangle(120), ck.KNIGHT),
    (with_holes(100, 200), ck.KNIGHT),
    (Board.rectangle(3, 2000), ck.KNIGHT),
    (Board.rectangle(60), Piece.leaper(2, 3)),
    (Board.rectangle(61), ck.KING),
    (Board.torus(99), ck.KNIGHT),
    (Board.mobius(4, 500), ck.KNIGHT),
    (Board.klein(45), ck.KNIGHT),
    (Board.box(12, 13, 14), ck.KNIGHT),
    (Board.hexagon(30), ck.KNIGHT),
]
GRAPHS = {
    "cubic": lambda: nx.random_regular_graph(3, 3000, seed=1),
    "directed": lambda: nx.gnm_random_graph(1000, 12_000, seed=1, directed=True),
    "honeycomb": lambda: nx.hexagonal_lattice_graph(20, 20, periodic=True),
    "complete": lambda: nx.complete_graph(150),
}


def is_patched(problem, seed=0):
    """The answer must come without the whole model, whose stats would show."""
    result = ck.solve(problem, "patch", seed=seed)
    return result.status == "feasible" and "branches" not in result.stats


@pytest.mark.parametrize("closed", [True, False])
@pytest.mark.parametrize(("board", "piece"), BOARDS, ids=str)
def test_large_boards(board, piece, closed):
    assert is_patched(KnightTour(board, closed=closed, piece=piece), seed=int(closed))


@pytest.mark.parametrize("kind", [ck.HamiltonianCycle, ck.HamiltonianPath])
@pytest.mark.parametrize("name", GRAPHS)
def test_large_graphs(name, kind):
    assert is_patched(kind(GRAPHS[name]()))


def test_given_ends_and_required_edges():
    assert is_patched(KnightTour(101, start="a1", end=(50, 50)))
    assert is_patched(KnightTour(Board.rectangle(4, 500)))
    moves = ck.solve(KnightTour(40, closed=True), seed=5).solution.moves()
    assert is_patched(ck.HamiltonianCycle(Board.rectangle(40).graph(), required=moves[::9]))


@pytest.mark.parametrize("seed", range(8))
def test_a_board_whose_only_odd_cycles_go_all_the_way_round(seed):
    """Augmenting paths must cross the seam there, and tend to come back along their own edges."""
    board = Board.cylinder(40, 41).without([(5, 5), (15, 15), (25, 25), (30, 12)])
    assert is_patched(KnightTour(board, closed=True, piece=Piece.leaper(0, 1)), seed)


def cover_of(side):
    graph = KnightTour(side).as_circuit.graph
    mates = sweep(graph, graph.tree.order, seed=0)
    augment(graph, mates, graph.colours, seed=0)
    return graph, mates


def is_a_cover(graph, mates):
    edges = [(node, mate) for node, pair in enumerate(mates.tolist()) for mate in pair]
    cover = nx.Graph(edges)
    return all(mate in graph.neighbours(node) for node, mate in edges) and {d for _, d in cover.degree} == {2}


def test_the_tracker_stays_true_through_swaps():
    graph, mates = cover_of(30)
    rerouter = Rerouter(graph, mates, seed=0)
    assert len(rerouter.cycles.sizes) > 10
    for _ in range(200):
        rerouter.reroute(60)
        assert sorted(rerouter.cycles.sizes.values()) == sorted(np.bincount(label_cycles(mates)[1]))
    assert is_a_cover(graph, mates)
    assert len(rerouter.cycles.sizes) == 1


def test_a_window_joins_the_cycles_that_pass_through_it():
    graph, mates = cover_of(30)
    before, cycles = mates.copy(), Cycles(mates)
    window = window_around(graph, mates, centre=465, size=200)
    assert join_in_window(graph, mates, cycles, window, ck.Options())
    assert is_a_cover(graph, mates)
    assert label_cycles(mates)[0] == cycles.count - len(set(cycles.labels[window])) + 1 < cycles.count
    assert set(np.flatnonzero((mates != before).any(axis=1))) <= set(window)


def test_the_whole_model_settles_what_no_window_can():
    result = ck.solve(ck.HamiltonianCycle(nx.tutte_graph()), "patch", time_limit=60)
    assert (result.status, result.certificate) == ("infeasible", None)
    assert "search" in result.reason
