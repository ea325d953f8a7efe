"""Which rules clash, and the rules that `auto` must not drop."""

import random
from itertools import combinations

import pytest

import cpknight as ck


def named(model, rules):
    for name, constraint in rules.items():
        with model.rule(name):
            model.cp.add(constraint())
    return model


@pytest.mark.parametrize("solve", [ck.solve, ck.Model.solve])
def test_the_conflict_names_just_the_rules_that_clash(solve, tmp_path):
    """The helper variable for a1-b3 is made inside a rule that is not to blame, and must outlive it."""
    model = ck.KnightTour(6).model()
    rules = {
        "harmless": lambda: model.edge("a1", "b3") + model.edge("d4", "e6") <= 2,
        "not b3": lambda: model.edge("a1", "b3") == 0,
        "centre": lambda: model.edge("c3", "d5") == 1,
        "not c2": lambda: model.edge("a1", "c2") == 0,
    }
    result = solve(named(model, rules))
    assert (result.status, result.conflict) == ("infeasible", ("not b3", "not c2"))
    assert '"not b3"' in str(result)
    ck.save(result, tmp_path / "clash.json")
    assert ck.load(tmp_path / "clash.json").conflict == result.conflict


def test_the_conflict_is_empty_without_culprits_and_none_with_a_solution():
    for side, expected in ((5, ()), (6, None)):
        model = ck.KnightTour(side, closed=True).model()
        assert (
            ck.solve(named(model, {"any": lambda model=model: model.edge("c3", "d5") == 0})).conflict
            == expected
        )


@pytest.mark.parametrize("seed", range(5))
def test_no_rule_of_a_conflict_can_be_dropped(seed):
    rng = random.Random(seed)
    cells = {str(cell): cell for cell in rng.sample(list(ck.Board.rectangle(6)), 5)}

    def queens(names):
        model = ck.Queens(6).model()
        return named(model, {name: lambda name=name: model.queen(cells[name]) == 1 for name in names})

    conflict = ck.solve(queens(cells)).conflict
    assert queens(conflict).count() == 0
    assert all(queens(set(conflict) - {name}).count() for name in conflict)


def test_a_conflict_says_when_time_ran_out():
    """Without either rule, the pigeons are too hard to be refuted within the few conflicts allowed."""
    model = ck.Model()
    holes = [[model.cp.new_bool_var("") for _ in range(11)] for _ in range(12)]
    for pigeon in holes:
        model.cp.add_bool_or(pigeon)
    for one, other in combinations(holes, 2):
        for first, second in zip(one, other, strict=True):
            model.cp.add_bool_or(~first, ~second)
    rules = {"one": lambda: holes[0][0] == 0, "two": lambda: holes[0][0] == 1}
    params = {
        "max_number_of_conflicts": 5,
        "cp_model_presolve": False,
        "symmetry_level": 0,
        "linearization_level": 0,
    }
    result = named(model, rules).solve(params=params, workers=1)
    assert (result.conflict, "time ran out" in result.reason) == (("one", "two"), True)


@pytest.mark.parametrize(
    ("rules", "culprits", "innocent"),
    [
        ({"forbidden": [("a1", "b3"), ("d4", "e6"), ("a1", "c2")]}, ["a1-b3", "a1-c2"], "d4"),
        ({"required": [("d4", "e6"), ("c3", "d5")], "forbidden": [("e6", "d4")]}, ["d4-e6"], "c3"),
        ({"clues": {"a1": 1, "d4": 31, "c3": 10}}, ["10 on c3", "colour"], "h8"),
        ({"clues": {"a1": 1, "h8": 3, "d4": 31}}, ["1 on a1", "3 on h8"], "d4"),
        ({"closed": True, "symmetry": "quarter-turn"}, ["quarter"], "a1"),
    ],
)
def test_the_reason_names_the_keywords_that_clash(rules, culprits, innocent):
    result = ck.solve(ck.KnightTour(8, **rules))
    assert result.status == "infeasible"
    assert all(words in result.reason for words in culprits)
    assert innocent not in result.reason


def test_a_certificate_for_rules_fails_without_them():
    for rules in ({"clues": {"a1": 1, "c3": 10}}, {"symmetry": "quarter-turn"}):
        certificate = ck.solve(ck.KnightTour(8, closed=True, **rules)).certificate
        for other in ({}, {"clues": {"a1": 1, "c3": 11}}, {"symmetry": "half-turn"}):
            with pytest.raises(ck.InvalidSolution):
                ck.KnightTour(8, closed=True, **other).verify(certificate)


def test_a_position_is_tied_to_its_colour():
    model = ck.KnightTour(8).model()
    model.cp.add(model.position("a1") + 9 == model.position("c3"))
    assert model.solve(time_limit=20, workers=1).status == "infeasible"


@pytest.mark.parametrize("how", ["automaton", "domain", "assumption", "objective's domain"])
def test_no_constraint_is_dropped(how):
    """The board is large enough for the fast methods, and each rule forbids their first tour."""
    model = ck.KnightTour(20, closed=True).model()
    move = next(
        move for move in ck.solve(model).solution.moves() if min(map(model.problem.graph.degree, move)) == 8
    )
    edge = model.edge(*move)
    if how == "automaton":
        model.cp.add_automaton([edge], 0, [1], [(0, 0, 1)])
    elif how == "domain":
        edge.proto.domain[1] = 0
    elif how == "assumption":
        model.cp.add_assumption(~edge)
    else:
        model.cp.maximize(edge)
        model.cp.proto.objective.domain.extend([0, 0])
    result = ck.solve(
        model, params={"cp_model_presolve": False, "symmetry_level": 0, "cp_model_probing_level": 0}
    )
    assert set(move) not in map(set, result.solution.moves())


def test_an_objective_keeps_its_scale_and_its_domain():
    model = ck.Model()
    x = model.cp.new_int_var(0, 9, "x")
    model.cp.minimize(x + 1)
    model.cp.proto.objective.domain.extend([4, 9])
    model.cp.proto.objective.scaling_factor = 2.5
    model.track("x", x)
    result = model.solve()
    assert (result.status, result.values, result.objective, model.count()) == ("optimal", {"x": 4}, 12.5, 1)


def test_only_real_limits_among_the_parameters_end_a_search():
    from cpknight.cpsat.parameters import has_own_limit

    tuning = [{"max_presolve_iterations": 2}, {"max_num_cuts": 5}, {"max_time_in_seconds": float("inf")}]
    assert not any(has_own_limit(ck.Options(params=params), {}) for params in tuning)
    assert has_own_limit(ck.Options(params={"max_number_of_conflicts": 10}), {})


def test_the_whole_model_points_to_the_fast_way_when_time_runs_out():
    assert "ck.solve(model)" in ck.KnightTour(20).model().solve(time_limit=0).reason


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ({"required": [("a1", "a2")]}, "not a move"),
        ({"forbidden": ["a1"]}, "pair of nodes"),
        ({"clues": {"a1": 65}}, "1 to 64"),
        ({"clues": {"a1": "one"}}, "whole number"),
        ({"clues": 7}, "must map"),
        ({"order": ["a1", "b2", "a1"]}, "twice"),
        ({"closed": True, "order": ["a1", "b2"]}, "give a start"),
        ({"symmetry": "mirror"}, "half-turn"),
    ],
)
def test_bad_rules_are_refused(rules, message):
    with pytest.raises(ck.InputError, match=message):
        ck.KnightTour(8, **rules)
