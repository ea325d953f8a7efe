"""A puzzle written from nothing."""

import numpy as np
import pandas as pd
import pytest

import cpknight as ck


def switches(number):
    model = ck.Model()
    bits = [model.cp.new_bool_var(f"bit {i}") for i in range(number)]
    model.track("bits", bits)
    return model, bits


def test_plain_satisfaction_is_feasible_and_not_optimal():
    model, bits = switches(2)
    model.cp.add(bits[0] > bits[1])
    result = model.solve()
    assert (result.status, result.objective, result.bound) == ("feasible", None, None)
    assert (result.values, result.solution, result.problem) == ({"bits": [1, 0]}, {"bits": [1, 0]}, None)
    assert not model.cp.has_objective()


def test_an_impossible_model_has_a_reason_and_no_values():
    model, bits = switches(2)
    model.cp.add(sum(bits) == 3)
    result = model.solve()
    assert (result.status, result.values) == ("infeasible", {})
    assert "no solution" in result.reason
    assert (model.count(), list(model.solutions())) == (0, [])


def test_an_empty_model_has_one_solution():
    assert (ck.Model().solve().status, ck.Model().count()) == ("feasible", 1)


def test_tracked_values_come_back_as_plain_data_of_the_same_shape():
    model = ck.Model()
    x, on = model.cp.new_int_var(-3, -3, "x"), model.cp.new_bool_var("on")
    model.cp.add(on == 1)
    model.track("one", x)
    model.track("nested", {"list": [x, (on, ~on)], (0, 1): 2 * x + on + 1, "constant": 7, "none": []})
    model.track("generator", (x + i for i in range(2)))
    model.track("array", np.array([[x, on]]))
    model.track("series", pd.Series({"x": x}))
    values = model.solve().values
    assert values == {
        "one": -3,
        "nested": {"list": [-3, [1, 0]], (0, 1): -4, "constant": 7, "none": []},
        "generator": [-3, -2],
        "array": [[-3, 1]],
        "series": {"x": -3},
    }
    assert type(values["one"]) is int


def test_bad_tracking_is_refused():
    model, bits = switches(1)
    stranger = ck.Model().cp.new_bool_var("stranger")
    for name, variables, message in [
        (5, bits, "not 5"),
        ("bits", bits, '"bits" is already tracked'),
        ("a", [stranger], "stranger.* belongs to another model"),
        ("a", "text", '"text" is neither'),
        ("a", [None], "None is neither"),
        ("a", np.array(0.5), "0.5 is neither"),
        ("a", 0.5 * bits[0], "whole-number"),
        ("a", bits[0] == 1, "neither a variable"),
    ]:
        with pytest.raises(ck.InputError, match=message):
            model.track(name, variables)
    assert model.solve().values.keys() == {"bits"}


@pytest.mark.parametrize("helpers", [1, 40])
def test_free_helper_variables_never_multiply_a_count(helpers):
    model = ck.Model()
    model.cp.new_int_var(0, 10**9, "before")
    bits = [model.cp.new_bool_var("") for _ in range(4)]
    model.track("bits", bits)
    for _ in range(helpers):
        model.cp.new_bool_var("after")
    assert model.count(time_limit=60) == 16


def test_helpers_that_depend_on_the_answer_lose_no_solution():
    model = ck.Model()
    x, slack = model.cp.new_int_var(0, 11, "x"), model.cp.new_int_var(0, 10**6, "slack")
    model.cp.add_linear_constraint(slack - 1000 * x, 0, 999)
    model.track("x", x)
    assert sorted(result.values["x"] for result in model.solutions()) == list(range(12))


def test_a_tracked_variable_may_have_the_widest_domain():
    model = ck.Model()
    x, _ = model.cp.new_int_var(0, 4 * 10**18, "x"), model.cp.new_int_var(0, 1000, "free")
    model.cp.add(x <= 2)
    model.track("x", x)
    assert model.count() == 3


def test_a_tracked_sum_tells_solutions_apart_by_its_value():
    model = ck.Model()
    model.track("sum", sum(model.cp.new_bool_var("") for _ in range(12)))
    assert sorted(result.values["sum"] for result in model.solutions()) == list(range(13))


def test_with_nothing_tracked_all_solutions_are_the_same():
    model = ck.Model()
    model.cp.new_int_var(0, 10**9, "x")
    assert model.count() == 1


def test_with_an_objective_all_the_optimal_solutions_are_listed():
    model, bits = switches(5)
    model.cp.add(sum(bits) <= 2)
    model.cp.maximize(sum(bits) + 10)
    assert [(r.status, r.objective, r.bound) for r in model.solutions()] == [("optimal", 12, 12)] * 10


def test_searching_leaves_the_native_model_as_it_was():
    model, bits = switches(3)
    model.cp.maximize(0.5 * bits[0])
    before = str(model.cp.proto)
    assert (model.count(), model.solve(hint={"bits": [1, 0, 1]}).objective) == (4, 0.5)
    assert str(model.cp.proto) == before


def test_rules_may_be_added_between_searches():
    model, bits = switches(3)
    counts = []
    for bit in bits:
        model.cp.add(bit == 1)
        counts.append(model.count())
    assert counts == [4, 2, 1]


def test_a_listing_is_of_the_model_as_it_stood():
    model, bits = switches(3)
    results = model.solutions()
    model.cp.add(bits[0] == 1)
    model.track("late", model.cp.new_bool_var(""))
    assert [list(result.values) for result in results] == [["bits"]] * 8


def test_assumptions_hold_when_counting():
    model, bits = switches(3)
    model.cp.add_assumption(bits[0])
    assert model.count() == 4
    model.cp.maximize(bits[1] - bits[0])
    assert (model.solve().objective, model.count()) == (0, 2)


@pytest.mark.parametrize(("limit", "expected"), [(0, 0), (3, 3), (100, 8), (None, 8)])
def test_a_limit_cuts_a_listing_short(limit, expected):
    assert len(list(switches(3)[0].solutions(limit=limit))) == expected


@pytest.mark.parametrize("search", [ck.Model.solve, ck.Model.count])
def test_an_invalid_model_raises(search):
    model = ck.Model()
    model.cp.new_int_var(5, 1, "backwards")
    with pytest.raises(ck.InputError, match="backwards") as error:
        search(model)
    assert "\n" not in str(error.value)


def test_a_variable_hinted_twice_raises():
    model, bits = switches(1)
    model.cp.add_hint(bits[0], 1)
    model.cp.add_hint(bits[0], 0)
    with pytest.raises(ck.InputError, match="duplicate"):
        model.solve()


@pytest.mark.parametrize("search", [ck.Model.solve, ck.Model.solutions, ck.Model.count])
@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"time_limit": float("nan")}, "not nan"),
        ({"time_limit": -1}, "not -1"),
        ({"timeout": 5}, '"timeout" is not an option'),
        ({"workers": 0}, "not 0"),
        ({"options": 5}, "5 is not an Options"),
        ({"params": {"speed": 1}}, '"speed" is not a CP-SAT parameter'),
        ({"hint": 3}, "3 does not"),
        ({"hint": {"other": 1}}, "other"),
        ({"hint": {"bits": [1]}}, r"\[1\] does not fit"),
        ({"hint": {"bits": [1, 0.5]}}, "0.5"),
        ({"hint": {"bits": [1, 10**30]}}, "does not fit"),
    ],
)
def test_bad_options_are_refused_at_once(search, keywords, message):
    with pytest.raises(ck.InputError, match=message):
        search(switches(2)[0], **keywords)


def test_one_options_object_serves_for_the_keywords():
    model, options = switches(3)[0], ck.Options(hint={"bits": [1, 0, 1]}, workers=1)
    assert model.solve(options).values == {"bits": [1, 0, 1]}
    assert model.solve(options, hint={"bits": [0, 1, 1]}).values == {"bits": [0, 1, 1]}
    assert model.count(options) == 8


def test_a_model_without_a_board_has_no_symmetry():
    with pytest.raises(ck.InputError, match="no frame"):
        ck.Model().count(up_to_symmetry=True)
