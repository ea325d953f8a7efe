import itertools
import random
import subprocess
import sys

import networkx as nx
import psutil
import pytest

import cpknight as ck
from cpknight import Board, Piece
from cpknight.graphs import nauty
from tests.comparison.helpers import eventually, has_ended


def classes(problem, **options):
    return ck.count(problem, up_to_symmetry="all", **options)


@pytest.mark.parametrize(
    ("problem", "expected"),
    [
        (ck.HamiltonianCycle(nx.dodecahedral_graph()), 1),
        (ck.HamiltonianCycle(nx.icosahedral_graph()), 17),
        (ck.HamiltonianCycle(nx.hypercube_graph(4)), 9),
        (ck.Queens(Board.cylinder(4, 8)), 10),
        (ck.Queens(Board.torus(7)), 1),
        (ck.Queens(8), 12),
    ],
    ids=repr,
)
def test_known_numbers_of_classes(problem, expected):
    assert classes(problem, strategy="backtracking" if isinstance(problem, ck.Queens) else "auto") == expected


def test_a_huge_group_is_never_listed():
    assert classes(ck.Queens(nx.empty_graph(24), number=2), strategy="backtracking") == 1


def test_a_large_graph_goes_to_a_process_of_its_own():
    ring = nx.cycle_graph(nauty.MAX_NODES_IN_PROCESS + 1)
    assert classes(ck.Queens(ring, number=2, placed=[0]), strategy="backtracking") == len(ring) // 2 - 1


def test_a_failure_of_nautys_process_is_told(monkeypatch):
    monkeypatch.setattr(nauty, "_NAUTY", "raise MemoryError")
    with pytest.raises(ck.InputError, match=r"nauty failed.*MemoryError"):
        classes(ck.Queens(nx.cycle_graph(300), number=2, placed=[0]), strategy="backtracking")


def test_nautys_process_ends_with_ours():
    script = "from cpknight.graphs import nauty; nauty.generators([0] * 15_000, [])"
    with subprocess.Popen([sys.executable, "-c", script]) as parent:
        assert eventually(lambda: len(psutil.Process(parent.pid).children(recursive=True)) == 2)
        children = psutil.Process(parent.pid).children(recursive=True)
        parent.terminate()
    assert eventually(lambda: all(has_ended(child.pid) for child in children))


def moved(problem, solution, image):
    if isinstance(solution, ck.Tour):
        pair = tuple if problem.directed else frozenset
        return (
            frozenset(pair(image[node] for node in move) for move in solution.moves())
            or image[solution.nodes[0]]
        )
    if isinstance(solution, ck.Placement):
        return frozenset(image[cell] for cell in solution.cells)
    return image[solution.point]


def classes_by_brute_force(problem, images):
    return len(
        {frozenset(moved(problem, found, image) for image in images) for found in ck.solutions(problem)}
    )


@pytest.mark.parametrize("seed", range(27))
def test_every_part_of_a_problem_is_kept(seed):
    """Against all 120 permutations of five nodes."""
    rng = random.Random(seed)
    graph = nx.complete_graph(5, nx.DiGraph if seed % 4 == 3 else nx.Graph)
    nx.set_edge_attributes(graph, 2, "km")
    first, second, third = rng.sample(list(graph.edges), 3)
    graph.edges[second]["km"] = 1
    graph.remove_edge(*first)
    pair = tuple if graph.is_directed() else frozenset
    sparse = nx.star_graph(4) if seed % 2 else nx.cycle_graph(5, type(graph))
    a, b = rng.sample(range(5), 2)
    problem, pinned, sets, moves = [
        (ck.HamiltonianPath(graph, start=a, end=b), [a, b], [], []),
        (ck.HamiltonianCycle(graph, weight="km"), [], [], [second]),
        (ck.HamiltonianPath(graph, required=[second], forbidden=[third]), [], [], [second, third]),
        (ck.HamiltonianPath(graph, clues={a: 2}), [a], [], []),
        (ck.HamiltonianPath(graph, order=[a, b]), [a, b], [], []),
        (ck.SimpleCycle(graph, through=[a, b]), [], [[a, b]], []),
        (ck.Queens(sparse, number=2, blocked=[a]), [a], [], []),
        (ck.Queens(nx.empty_graph(5), number=2, placed=[a], blocked=[b]), [a, b], [], []),
        (ck.Meeting(graph, [a, b]), [], [[a, b]], []),
    ][seed % 9]
    place = problem.board if isinstance(problem, ck.Queens) else graph
    images = [
        image
        for image in itertools.permutations(range(5))
        if all(place.has_edge(image[u], image[v]) for u, v in place.edges)
        and all(image[node] == node for node in pinned)
        and all({image[node] for node in nodes} == set(nodes) for nodes in sets)
        and all(pair(image[node] for node in move) == pair(move) for move in moves)
    ]
    assert classes(problem) == classes_by_brute_force(problem, images)


@pytest.mark.parametrize("symmetry", ["half-turn", "quarter-turn"])
def test_only_automorphisms_that_keep_the_turn_count(symmetry):
    board, piece = Board.torus(4).without(["a1", "a4", "d1", "d4"]), ck.ROOK
    problem = ck.KnightTour(board, closed=True, piece=piece, symmetry=symmetry)
    graph = board.graph(piece)
    turn = {(r, c): (3 - r, 3 - c) if symmetry == "half-turn" else (c, 3 - r) for r, c in board}
    back = {image: cell for cell, image in turn.items()}
    images = [
        image
        for image in nx.vf2pp_all_isomorphisms(graph, graph)
        if any(all(image[turn[cell]] == sense[image[cell]] for cell in board) for sense in (turn, back))
    ]
    assert classes(problem) == classes_by_brute_force(problem, images) > 0


def test_starts_swap_only_with_those_of_the_same_piece():
    wazir = Piece.leaper(0, 1)
    row, starts = Board.rectangle(1, 4), ["a1", "d1"]
    assert classes(ck.Meeting(row, starts, piece=wazir)) == 2
    assert classes(ck.Meeting(row, starts, piece=[wazir, wazir | ck.KNIGHT])) == 4


def test_a_builder_counts_classes_too():
    model = ck.Queens(Board.torus(5)).model()
    model.cp.add(model.queen("a1") == 1)
    assert (model.count(), model.count(up_to_symmetry="all"), classes(model)) == (2, 1, 1)


@pytest.mark.parametrize(
    "problem", [ck.Queens(Board.cube(2), number=9), ck.Queens(nx.path_graph(3), number=1)], ids=repr
)
def test_without_a_frame_the_error_points_to_all(problem):
    with pytest.raises(ck.InputError, match='"all"'):
        ck.count(problem, up_to_symmetry=True)


def test_another_word_is_refused():
    with pytest.raises(ck.InputError, match='not "every"'):
        ck.count(ck.Queens(4), up_to_symmetry="every")
