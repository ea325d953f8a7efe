"""The queens builder."""

import pytest

import cpknight as ck


@pytest.mark.parametrize(
    ("n", "placements", "classes"), [(1, 1, 1), (2, 0, 0), (3, 0, 0), (4, 2, 1), (6, 4, 1), (8, 92, 12)]
)
def test_published_counts(n, placements, classes):
    model = ck.QueensModel(ck.Queens(n))
    assert (model.count(), model.count(up_to_symmetry=True)) == (placements, classes)


def test_published_values_on_other_shapes():
    assert [ck.QueensModel(ck.Queens(ck.Board.torus(n))).count() for n in (5, 6, 7)] == [10, 0, 28]
    assert ck.QueensModel(ck.Queens(10, piece=ck.QUEEN | ck.KNIGHT)).count() == 4
    assert ck.QueensModel(ck.Queens(ck.Board.box(3, 3, 3), number="max")).solve().objective == 4


def test_the_classic_model_is_three_all_different_constraints():
    constraints = ck.QueensModel(ck.Queens(8)).cp.proto.constraints
    assert [constraint.has_all_diff() for constraint in constraints] == [True] * 3


@pytest.mark.parametrize(
    "problem",
    [
        ck.Queens(5),
        ck.Queens(4, number=3, blocked=["a1"]),
        ck.Queens(3, number="max"),
        ck.Queens(ck.Board.mobius(3, 5), number=2),
        ck.Queens(ck.Board.hexagon(2), number="max"),
        ck.Queens(ck.Board([(row, column) for row in range(-2, 2) for column in range(5, 9)])),
    ],
    ids=repr,
)
def test_columns_and_queens_describe_the_placement(problem):
    model = ck.QueensModel(problem)
    count = model.count()
    rows, none = {row for row, _ in problem.board}, min(column for _, column in problem.board) - 1
    model.track("column", {row: model.column(row) for row in rows})
    model.track("queen", {cell: model.queen(cell) for cell in problem.board})
    results = list(model.solutions())
    assert len(results) == count > 0
    for result in results:
        assert result.values["column"] == dict.fromkeys(rows, none) | dict(result.solution.cells)
        assert {cell for cell, there in result.values["queen"].items() if there} == set(result.solution.cells)


def test_every_first_column_is_open_to_a_rule():
    counts = []
    for column in range(8):
        model = ck.QueensModel(ck.Queens(8))
        model.cp.add(model.column(0) == column)
        counts.append(model.count())
    assert counts == [4, 8, 16, 18, 18, 16, 8, 4]


def test_placed_queens_that_attack_each_other_are_infeasible():
    assert ck.QueensModel(ck.Queens(8, placed=["a1", "h8"])).solve().status == "infeasible"


def test_under_a_lopsided_rule_a_class_counts_if_any_member_keeps_it():
    model = ck.QueensModel(ck.Queens(8))
    model.cp.add(model.queen("a1") == 1)
    assert (model.count(), model.count(up_to_symmetry=True)) == (4, 2)


def test_tracked_variables_cannot_be_rotated():
    model = ck.QueensModel(ck.Queens(4))
    model.track("coin", model.cp.new_bool_var("coin"))
    assert model.count() == 4
    with pytest.raises(ck.InputError, match="tracked"):
        model.count(up_to_symmetry=True)


@pytest.mark.parametrize(
    ("problem", "row", "message"),
    [
        (ck.Queens(4), 4, "4 is not a row"),
        (ck.Queens(4), -1, "-1 is not a row"),
        (ck.Queens(4), "a", 'not "a"'),
        (ck.Queens(4, piece=ck.BISHOP), 0, "row 0 can hold several"),
        (ck.Queens(ck.Board.rectangle(5).without([(0, 2)])), 0, "row 0 can hold several"),
        (ck.Queens(ck.Board.box(2, 2, 2)), 0, "no rows and columns"),
    ],
)
def test_a_row_without_one_column_is_refused(problem, row, message):
    with pytest.raises(ck.InputError, match=message):
        ck.QueensModel(problem).column(row)


def test_a_model_too_large_to_build_is_refused():
    with pytest.raises(ck.InputError, match="limit"):
        ck.QueensModel(ck.Queens(100_000, number=5))
