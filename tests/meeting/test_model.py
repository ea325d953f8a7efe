"""The meeting builder."""

import pytest

import cpknight as ck

CORNERS = ["a1", "a8", "h1", "h8"]


@pytest.mark.parametrize(("objective", "least"), [("total", 12), ("longest", 4)])
def test_knights_from_the_four_corners(objective, least):
    result = ck.MeetingModel(ck.Meeting(8, CORNERS, objective=objective)).solve()
    assert (result.status, result.objective) == ("optimal", least)
    assert {route[-1] for route in result.solution.routes} == {result.solution.point}


def test_distances():
    model = ck.MeetingModel(ck.Meeting(8, ["a1", "d4"]))
    assert [model.distance(0, "a1"), model.distance(0, "b2"), model.distance(1, "e5")] == [0, 4, 2]


def test_a_square_out_of_reach_is_no_meeting_point():
    model = ck.MeetingModel(ck.Meeting(3, ["a1", "c3"]))
    assert model.distance(0, "b2") is None
    model.cp.add(model.meets_at("b2") == 1)
    assert model.solve().status == "infeasible"


def test_pieces_with_no_square_in_common_cannot_meet():
    model = ck.MeetingModel(ck.Meeting(3, ["a1", "b2"]))
    assert (model.solve().status, model.count()) == ("infeasible", 0)


def test_a_rule_moves_the_meeting():
    model = ck.MeetingModel(ck.Meeting(8, ["a1", "d4"]))
    model.cp.add(model.meets_at("b2") == 1)
    result = model.solve()
    assert (result.status, result.objective, result.solution.point) == ("optimal", 4 + 4, (6, 1))


@pytest.mark.parametrize(
    ("piece", "square", "message"), [(2, "a1", "no piece 2"), (-1, "a1", "no piece -1"), (0, "j9", '"j9"')]
)
def test_bad_arguments_are_named(piece, square, message):
    with pytest.raises(ck.InputError, match=message):
        ck.MeetingModel(ck.Meeting(8, ["a1", "d4"])).distance(piece, square)
