"""Problems survive being turned into JSON, whatever their board, graph or labels."""

import json
import math
import os
import pickle
import subprocess
import sys
from enum import IntEnum
from pathlib import Path

import networkx as nx
import numpy as np
import pytest

from cpknight import (
    BISHOP,
    KING,
    KNIGHT,
    QUEEN,
    ROOK,
    Board,
    HamiltonianCycle,
    HamiltonianPath,
    InputError,
    InvalidSolution,
    KnightTour,
    LongestCycle,
    LongestPath,
    Meeting,
    Piece,
    Placement,
    Queens,
)
from cpknight.boards.lines import lines_of_attack
from cpknight.core import limits
from tests.files import loaded_problem, saved_problem


class Helix(Board):
    """Each row runs on into the next."""

    def step(self, cell, offset):
        rows, cols = self.shape
        return divmod((cell[0] * cols + cell[1] + offset[0] * cols + offset[1]) % (rows * cols), cols)


def weighted(weight=2.5, kind=nx.Graph):
    return kind([("a", "b", {"km": 1}), ("b", "c", {"km": weight}), ("c", "a", {"km": 10**30})])


def as_json(problem):
    return json.dumps(saved_problem(problem), allow_nan=False)


def reloaded(problem):
    return loaded_problem(json.loads(as_json(problem)))


BOARDS = [
    Board.rectangle(4, 6),
    Board.rectangle(6, 4),
    Board.rectangle(4, 6).without(["a1"]),
    Board.rectangle(4, 6).without(["b1"]),
    Board([(-5, 7), (-4, 9), (100, 3)]),
    Board([(1, 1), (1, 2), (2, 1)]),
    Board.box(5),
    Board.box(2, 3, 4).without([(1, 2, 3)]),
    *(make(4, 6) for make in (Board.cylinder, Board.torus, Board.mobius, Board.klein)),
    Board.hexagon(1),
    Board.hexagon(3),
    Board.hexagon(3).without([(0, 0)]),
    Board.hexagon(2).without([(0, 0), (0, 1), (1, 0), (-1, 0)]),
]
PROBLEMS = [
    *map(KnightTour, BOARDS),
    KnightTour(5),
    KnightTour(5, closed=True),
    KnightTour(5, start="a1"),
    KnightTour(5, end="a1"),
    *(KnightTour(5, piece=piece) for piece in (BISHOP, Piece.rider(1, 1), KING | Piece.leaper(3, 4))),
    Queens(5),
    Queens(5, number="max"),
    Queens(5, placed=["a1"]),
    Queens(5, blocked=["a1"]),
    LongestPath(5),
    LongestCycle(5, start="c3"),
    LongestPath(weighted()),
    Meeting(5, ["a1", "a1"]),
    Meeting(5, ["a1", "a1"], objective="longest"),
    Meeting(5, ["a1", "a1"], piece=[KNIGHT, ROOK]),
    Meeting(weighted(), ["a", "c"], weight="km"),
    HamiltonianCycle(weighted()),
    HamiltonianCycle(weighted(kind=nx.DiGraph)),
    HamiltonianCycle(weighted(), weight="km"),
    HamiltonianCycle(weighted(-0.1), weight="km"),
    HamiltonianCycle(weighted(), required=[("b", "a")]),
    HamiltonianPath(weighted(), start="a", end="b"),
    HamiltonianPath(nx.empty_graph(3)),
    HamiltonianPath(nx.grid_2d_graph(2, 3), start=(0, 0), required=[((0, 0), (0, 1))]),
]


@pytest.mark.parametrize("problem", PROBLEMS, ids=repr)
def test_a_problem_comes_back_equal(problem):
    assert reloaded(problem) == problem
    assert saved_problem(problem) == json.loads(as_json(reloaded(problem)))


def test_different_problems_have_different_data():
    assert len(set(map(as_json, PROBLEMS))) == len(PROBLEMS)


def test_the_order_of_adding_edges_leaves_no_trace():
    forward, backward = nx.empty_graph(4), nx.empty_graph(4)
    forward.add_edges_from([(0, 1), (0, 2), (2, 3)])
    backward.add_edges_from([(3, 2), (2, 0), (1, 0)])
    assert as_json(HamiltonianPath(forward)) == as_json(HamiltonianPath(backward))


def test_the_data_is_the_same_in_every_process():
    script = """
import networkx as nx
from cpknight import KING, KNIGHT, LongestPath
from tests.files import saved
graph = nx.path_graph([frozenset("abcdef"), object(), object()])
print(saved(LongestPath(graph, piece=KING | KNIGHT)))
"""
    first, second = (
        subprocess.check_output(
            [sys.executable, "-c", script],
            env=os.environ | {"PYTHONHASHSEED": seed},
            cwd=Path(__file__).parents[2],
        )
        for seed in "12"
    )
    assert first == second


@pytest.mark.parametrize(
    "board", [Board.rectangle(10**6).without(["a1"]), Board([(0, 0), (10**6, 10**6)]), Board.hexagon(200)]
)
def test_a_huge_frame_takes_little_room(board):
    assert len(as_json(Queens(board))) < 300
    assert reloaded(Queens(board)).board == board


def test_labels_keep_their_types_and_stay_distinct():
    labels = [1, "1", 1.5, False, "", (), (1,), ((1,), "a", None), frozenset({1, "1", (2,)}), frozenset()]
    labels += [math.inf, math.nan, b"1", 10**40, 2.0, "$set", "Zürich \ud800"]
    graph = reloaded(HamiltonianCycle(nx.cycle_graph(labels))).graph
    assert list(graph) == labels
    assert list(map(type, graph)) == list(map(type, labels))
    assert graph.number_of_edges() == len(labels)


def test_numpy_and_enum_labels_come_back_as_the_equal_python_values():
    labels = [np.int64(7), np.float32(0.1), np.True_, np.str_("a"), (np.uint8(2), 3), IntEnum("N", "a b").b]
    problem = HamiltonianPath(nx.path_graph(labels), start=7)
    assert reloaded(problem) == problem


@pytest.mark.parametrize("piece", [KNIGHT, QUEEN, ROOK | Piece.leaper(0, 2), Piece.rider(1, 2)], ids=str)
def test_a_users_surface_keeps_its_moves_and_lines(piece):
    board = Helix.rectangle(4, 5).without(["b2", "c4"])
    problem = Queens(board, piece=piece)
    loaded = pickle.loads(pickle.dumps(reloaded(problem)))
    assert list(loaded.board.graph(piece).edges) == list(board.graph(piece).edges)
    assert lines_of_attack(loaded.board, piece) == lines_of_attack(board, piece)
    assert loaded.description == problem.description
    assert as_json(loaded) == as_json(problem)


def test_a_saved_surface_verifies_by_its_own_steps():
    """e4 and a3 follow each other on the helix, and are far apart on a flat board."""
    problem = reloaded(Queens(Helix.rectangle(4, 5), number=2, piece=KING))
    problem.verify(Placement(["a4", "c4"]))
    with pytest.raises(InvalidSolution, match="e4 and a3 attack"):
        problem.verify(Placement(["e4", "a3"]))


def test_a_saved_surface_refuses_a_piece_whose_steps_it_lacks():
    """To say that such a piece has no moves would give a false proof of impossibility."""
    board = reloaded(KnightTour(Helix.rectangle(4, 5))).board
    with pytest.raises(InputError, match=r"Helix was saved with .* \(0, 1\) is not among them"):
        KnightTour(board, piece=KING)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"shape": [10**5, 10**5]}, "10,000,000,000 cells, and the limit"),
        ({"shape": [10**30, 2]}, "the limit"),
        ({"shape": [2] * 99, "corner": [0] * 99}, "99 dimensions"),
        ({"shape": [10**6 + 1] * 2, "surface": "hexagon"}, "the limit"),
        ({"shape": [0, 5]}, "at least 1, not 0"),
        ({"surface": "torus", "corner": [1, 0]}, "no torus has"),
        ({"surface": "sphere"}, 'not "sphere"'),
        ({"holes": [[5, 0]]}, r"\[5, 0\] is not on this 5x5 board"),
        ({"doors": []}, 'cannot have "doors"'),
        ({"class": "X", "steps": [{"offset": [1, 2], "targets": [25] * 25}]}, "from -1 to 24"),
    ],
)
def test_a_damaged_board_is_refused(change, message):
    plain = saved_problem(KnightTour(5))
    plain["board"] |= change
    with pytest.raises(InputError, match=message):
        loaded_problem(plain)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"nodes": [0, 1, 1]}, "node 1 .* listed twice"),
        ({"edges": [[0, 9]]}, r"\(0, 9\) leads to no node"),
        ({"edges": [[0, 1, 5]]}, "must be two nodes"),
        ({"nodes": [{"a": 1}]}, "is not a node"),
        ({"nodes": list(range(11))}, "11 nodes, and the limit is 10"),
    ],
)
def test_a_damaged_graph_is_refused(change, message, monkeypatch):
    monkeypatch.setattr(limits, "MAX_NODES", 10)
    plain = saved_problem(HamiltonianPath(nx.path_graph(3)))
    plain["graph"] |= change
    with pytest.raises(InputError, match=message):
        loaded_problem(plain)


def test_an_unknown_rule_is_refused_rather_than_skipped():
    with pytest.raises(InputError, match='cannot have "detours"'):
        loaded_problem(saved_problem(KnightTour(5)) | {"detours": []})
