import random

import pytest

import cpknight as ck
from cpknight import Board, Queens
from cpknight.queens.check import straight_lines
from tests import brute_force, random_problems


def test_many_queens_with_some_placed_and_some_squares_blocked():
    size = 30_000
    cells = ck.solve(Queens(size), seed=1).solution.cells
    problem = Queens(size, placed=cells[::30], blocked=cells[1::30])
    found = ck.solve(problem, "patch").solution.cells
    assert all(
        len({row * a + col * b for row, col in found}) == size for a, b in [(1, 0), (0, 1), (1, 1), (1, -1)]
    )
    assert set(problem.placed) <= set(found)
    assert set(problem.blocked).isdisjoint(found)


@pytest.mark.parametrize(
    "problem",
    [
        Queens(Board.rectangle(900, 400)),
        Queens(Board.rectangle(400, 900)),
        Queens(1000, piece=ck.QUEEN | ck.KNIGHT),
        Queens(Board.rectangle(200).without((row, 3 * row % 200) for row in range(200))),
        Queens(Board((row, col) for row in range(-30, 30) for col in range(5, 65))),
        Queens(Board.box(30, 30, 30)),
        Queens(Board.torus(60), number=45),
        Queens(Board.hexagon(40), number=55),
        Queens(60, number=500, piece=ck.KNIGHT),
    ],
    ids=repr,
)
def test_other_boards_and_pieces_need_no_whole_model(problem):
    result = ck.solve(problem, "patch")
    assert (result.status, "branches" in result.stats) == ("feasible", False)


def test_patch_agrees_with_brute_force():
    for seed in range(150):
        problem = random_problems.queens(random.Random(f"patch {seed}"))
        expected = "feasible" if brute_force.placements(problem) else "infeasible"
        assert ck.solve(problem, "patch", seed=seed).status == expected


@pytest.mark.parametrize("piece", [ck.QUEEN, ck.ROOK])
@pytest.mark.parametrize("shape", [(3, 6), (5, 5), (6, 12), (8, 8)])
def test_the_most_pieces_where_a_hole_splits_a_row(shape, piece):
    problem = Queens(Board.rectangle(*shape).without([(1, 3)]), number="max", piece=piece)
    results = [ck.solve(problem, strategy, seed=8) for strategy in ("auto", "cpsat")]
    assert [(result.status, result.objective) for result in results] == [
        ("optimal", results[1].objective)
    ] * 2


def test_a_hole_in_a_huge_board_costs_nothing():
    board = Board.rectangle(100_000).without([(5, 5)])
    assert len(ck.solve(Queens(board)).solution.cells) == 100_000
    assert ck.solve(Queens(board, number=100_002)).certificate["kind"] == "crowded"
    most = ck.solve(Queens(board, number="max"))
    assert (most.status, most.objective, most.bound) == ("feasible", 100_000, 100_001)


def test_lines_are_counted_right_from_the_holes_alone():
    for seed in range(100):
        rng = random.Random(seed)
        whole = Board.rectangle(rng.randint(1, 6), rng.randint(2, 6))
        board = whole.without(rng.sample(list(whole), rng.randrange(len(whole))))
        for way in [(0, 1), (1, -1), (2, 1)]:
            assert straight_lines(board, way) == sum(board.step(cell, way) is None for cell in board)


def test_pieces_with_no_moves_still_need_a_cell_each():
    problem = Queens(Board.box(200), piece=ck.KNIGHT, placed=[(0,)])
    assert len(set(ck.solve(problem).solution.cells)) == 200
