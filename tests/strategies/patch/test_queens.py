import random

import pytest

import cpknight as ck
from cpknight import Board, Queens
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
