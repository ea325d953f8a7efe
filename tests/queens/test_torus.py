"""Queens on a torus, by Pólya's theorem."""

import pytest

import cpknight as ck

POLYA = [{"kind": "polya", "divisor": divisor} for divisor in (2, 3, 5, True)]


@pytest.mark.parametrize("side", range(1, 10))
def test_the_certificate_holds_just_where_backtracking_finds_nothing(side):
    problem = ck.Queens(ck.Board.torus(side))
    assert any(map(problem.accepts, POLYA)) == (ck.solve(problem, "backtracking").status == "infeasible")


@pytest.mark.parametrize(("side", "divisor"), [(99, 3), (100, 2), (1000, 2)])
def test_a_large_torus_is_refuted(side, divisor):
    assert ck.solve(ck.Queens(ck.Board.torus(side))).certificate == {"kind": "polya", "divisor": divisor}


@pytest.mark.parametrize(
    "keywords", [{}, {"number": "max"}, {"number": 90, "placed": [(100, 4), (7, 50)], "blocked": [(0, 0)]}]
)
def test_a_large_torus_is_filled(keywords):
    result = ck.solve(ck.Queens(ck.Board.torus(101), **keywords), time_limit=20)
    assert result.status == ("optimal" if keywords.get("number") == "max" else "feasible")
    assert result.strategy == "construction"


@pytest.mark.parametrize(
    "problem",
    [
        ck.Queens(6),
        ck.Queens(ck.Board.cylinder(6)),
        ck.Queens(ck.Board.torus(6, 12)),
        ck.Queens(ck.Board.torus(6), number=4),
        ck.Queens(ck.Board.torus(6), number="max"),
        ck.Queens(ck.Board.torus(6), piece=ck.ROOK),
        ck.Queens(ck.Board.torus(6).without(["a1"])),
        ck.Queens(ck.Board.torus(6).with_walls([("a1", "a2")])),
    ],
)
def test_the_argument_is_refused_elsewhere(problem):
    assert not any(map(problem.accepts, POLYA))
