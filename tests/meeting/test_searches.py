"""The searches behind `auto` for meetings agree with each other, and with exact arithmetic."""

import random
from contextlib import suppress
from fractions import Fraction

import networkx as nx
import numpy as np
import pytest

import cpknight as ck
from cpknight import Meeting
from cpknight.core.outcomes import GaveUp
from cpknight.meeting import engines, nearby
from cpknight.meeting.optima import search_everywhere
from tests.random_problems import WAZIR, Shifted

MILLION = 10**6
PAWN = ck.Piece.from_offsets([(-1, 0), (0, 1), (2, -1)])
ANYWHERE = [ck.KNIGHT, ck.KING, ck.ROOK, ck.BISHOP, WAZIR]
ON_SQUARES = [*ANYWHERE, PAWN, ck.Piece.leaper(1, 2, lame=True), ck.Piece.rider(1, 2)]
WALLED = ck.Board.rectangle(9).with_walls([((row, 3), (row, 4)) for row in range(8)])
BOARDS = [
    (ck.Board.rectangle(14, 11), ON_SQUARES),
    (ck.Board.klein(7, 9), [*ANYWHERE, PAWN]),
    (WALLED, ON_SQUARES),
    (Shifted.rectangle(6, 5), [ck.KNIGHT, WAZIR]),
    (ck.Board.hexagon(5), ANYWHERE),
    (ck.Board.cube(3), ANYWHERE),
    (ck.Board.triangle(8), ANYWHERE),
]


@pytest.mark.parametrize("seed", range(70))
def test_stopping_early_loses_no_best_point(seed):
    rng = random.Random(seed)
    board, pieces = BOARDS[seed % len(BOARDS)]
    board, number = board.without(rng.sample(list(board), 4)), rng.randint(1, 4)
    starts, objective = rng.choices(list(board), k=number), rng.choice(["total", "longest"])
    problem = Meeting(board, starts, piece=rng.choices(pieces, k=number), objective=objective)
    near = []
    with suppress(GaveUp):  # The pieces never meet.
        near += nearby.search_nearby(problem, board, 10**9)
    assert all(map(problem.accepts, near[:3]))
    assert [(meeting.point, problem.objective_of(meeting)) for meeting in near] == [
        (meeting.point, problem.objective_of(meeting)) for meeting in search_everywhere(problem)
    ]


@pytest.mark.parametrize(("objective", "best"), [("total", 6), ("longest", 3)])
def test_near_starts_on_a_side_of_a_million(objective, best, tmp_path):
    small, huge = (Meeting(side, ["a1", "b7", "h3"], objective=objective) for side in (40, MILLION))
    result = ck.solve(huge)
    assert (result.status, result.objective, result.strategy) == ("optimal", best, "bfs")
    assert (ck.solve(small, "bfs").objective, ck.count(small, "bfs")) == (best, ck.count(huge))
    assert "a1" in str(result)
    ck.save(result, tmp_path / "meeting.json")
    loaded = ck.load(tmp_path / "meeting.json")
    loaded.problem.verify(loaded.solution)


def test_a_false_route_on_a_huge_board_is_rejected():
    problem = Meeting(MILLION, ["a1", "c1"], piece=[ck.ROOK, ck.KNIGHT])
    problem.verify(ck.Rendezvous("b3", [["a1", "a3", "a3", "b3"], ["c1", "b3"]]))
    with pytest.raises(ck.InvalidSolution, match="a1 to b3 is not a move"):
        problem.verify(ck.Rendezvous("b3", [["a1", "b3"], ["c1", "b3"]]))


def test_a_one_way_move_cannot_be_taken_backwards():
    problem = Meeting(3, ["a1", "a2"], piece=ck.Piece.from_offsets([(-1, 0)]))
    assert ck.solve(problem).solution.point == problem.board.cell("a2")
    with pytest.raises(ck.InvalidSolution, match="a2 to a1 is not a move"):
        problem.verify(ck.Rendezvous("a1", [["a1"], ["a2", "a1"]]))


def test_far_starts_on_a_huge_board_are_refused(monkeypatch):
    monkeypatch.setattr(engines, "MOST_NEARBY_WORK", 10**5)
    with pytest.raises(ck.InputError, match="1000000x1000000 board is too large"):
        ck.solve(Meeting(MILLION, [(0, 0), (5000, 5000)]))


def test_riders_meet_without_a_list_of_all_their_moves():
    problem = Meeting(280, ["a1", "b7", "z99"], piece=ck.QUEEN)
    rows, columns = np.indices((280, 280))
    offsets = [(abs(rows - row), abs(columns - column)) for row, column in problem.starts]
    moves = sum(2 - (down * across * (down - across) == 0) - (down + across == 0) for down, across in offsets)
    assert ck.solve(problem).objective == moves.min()
    assert "networks" not in vars(problem)


def test_ties_are_counted_without_routes(monkeypatch):
    monkeypatch.setattr(Meeting, "rendezvous", None)
    assert ck.count(Meeting(200, [(0, 0), (199, 199)], piece=WAZIR)) == 200 * 200
    # The two diagonals' reflections each fix 30 squares, and the half turn none.
    corners = Meeting(30, [(0, 0), (29, 29)], piece=WAZIR)
    assert ck.count(corners, up_to_symmetry=True) == (900 + 30 + 30 + 0) // 4


@pytest.mark.parametrize("symmetry", [True, "all"])
@pytest.mark.parametrize(
    "starts", [["a1"], ["a1", "e5"], ["a1", "a5", "e1", "e5"], ["c3", "c3", "a3"]], ids=str
)
def test_classes_of_points_agree_with_listing_them(starts, symmetry):
    for board, objective in [(ck.Board.rectangle(5), "total"), (ck.Board.torus(5), "longest")]:
        problem = Meeting(board, starts, piece=WAZIR, objective=objective)
        assert ck.count(problem, up_to_symmetry=symmetry) == ck.count(problem, "bfs", up_to_symmetry=symmetry)


@pytest.mark.parametrize(
    "weights",
    [
        [0, 1, 2],
        [0.1, 0.2, 0.3],
        [0.1, 0.2, 0.3, 0.1 + 0.2],
        [1 / 3, 2 / 3, 1.0, 0],
        [2**53, 2**53 + 1, 1],
        [1e300, 1e-300, 5e-324, 0.0],
    ],
    ids=str,
)
def test_weighted_ties_and_near_ties_are_exact(weights):
    def exact(u, v, data):
        return Fraction(str(data["km"]))

    for seed in range(12):
        rng = random.Random(seed)
        roads = nx.gnm_random_graph(14, 30, seed=seed, directed=seed % 3 == 0)
        nx.set_edge_attributes(roads, {edge: rng.choice(weights) for edge in roads.edges}, "km")
        starts, combine = rng.choices(list(roads), k=rng.randint(2, 3)), [sum, max][seed % 2]
        tables = [nx.single_source_bellman_ford_path_length(roads, start, exact) for start in starts]
        costs = {
            node: combine(to[node] for to in tables) for node in roads if all(node in to for to in tables)
        }
        problem = Meeting(roads, starts, weight="km", objective="total" if combine is sum else "longest")
        meetings = list(ck.solutions(problem))
        assert [meeting.point for meeting in meetings] == [
            n for n in costs if costs[n] == min(costs.values())
        ]
        for meeting in meetings:
            lengths = [sum(exact(u, v, roads[u][v]) for u, v in nx.utils.pairwise(r)) for r in meeting.routes]
            assert lengths == [to[meeting.point] for to in tables]
        assert ck.solve(problem).strategy == "dijkstra"
