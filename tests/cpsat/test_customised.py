"""`customised` is true exactly when the user has changed which solutions there are, or which are best."""

import networkx as nx
import pytest
from ortools.sat.python import cp_model

import cpknight as ck

BUILDERS = {
    "edge": (ck.CircuitModel, ck.KnightTour(5), lambda model: model.edge("a1", "b3")),
    "arc": (ck.CircuitModel, ck.KnightTour(5), lambda model: model.arc("a1", "b3")),
    "position": (ck.CircuitModel, ck.HamiltonianPath(nx.path_graph(2)), lambda model: model.position(0)),
    "visits": (ck.CircuitModel, ck.LongestPath(3), lambda model: model.visits("a1")),
    "queen": (ck.QueensModel, ck.Queens(5, placed=["a1"]), lambda model: model.queen("b3")),
    "column": (ck.QueensModel, ck.Queens(3, number="max"), lambda model: model.column(0)),
    "meets_at": (ck.MeetingModel, ck.Meeting(4, ["a1", "d4"]), lambda model: model.meets_at("b3")),
}
RULES = {
    "constraint": lambda cp, variable: cp.add(variable == 1),
    "objective": lambda cp, variable: cp.maximize(variable),
    "float objective": lambda cp, variable: cp.maximize(0.5 * variable),
    "domain": lambda cp, variable: variable.with_domain(cp_model.Domain(1, 1)),
}


@pytest.mark.parametrize("name", BUILDERS)
def test_looking_tracking_and_hinting_change_nothing(name):
    builder, problem, accessor = BUILDERS[name]
    model = builder(problem)
    model.track("seen", accessor(model))
    model.cp.add_hint(accessor(model), 1)
    model.cp.add_decision_strategy([accessor(model)], cp_model.CHOOSE_FIRST, cp_model.SELECT_MAX_VALUE)
    model.cp.new_bool_var("unused")
    assert not model.solve(workers=1).customised
    assert not next(model.solutions()).customised


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize("name", BUILDERS)
def test_any_rule_customises(name, rule):
    builder, problem, accessor = BUILDERS[name]
    model = builder(problem)
    RULES[rule](model.cp, accessor(model))
    assert model.solve(workers=1).customised


def test_an_assumption_customises_until_it_is_cleared():
    model = ck.QueensModel(ck.Queens(4))
    model.cp.add_assumption(model.queen("a1"))
    result = model.solve()
    assert (result.status, result.customised) == ("infeasible", True)
    assert "rules" in result.reason
    model.cp.clear_assumptions()
    result = model.solve()
    assert (result.status, result.customised) == ("feasible", False)


def test_a_helper_made_later_does_not_hide_a_rule():
    model = ck.CircuitModel(ck.KnightTour(5))
    model.cp.add(model.edge("a1", "b3") == 1)
    model.position("a1")
    assert model.solve(workers=1).customised


def test_a_users_objective_replaces_the_problems():
    model = ck.CircuitModel(ck.LongestPath(nx.path_graph(4)))
    model.cp.minimize(sum((node + 5) * model.visits(node) for node in range(4)))
    result = model.solve()
    assert (result.status, result.objective, result.solution.nodes) == ("optimal", 5, (0,))


def test_an_objective_that_only_ranks_as_the_problems_does_keeps_its_own_value():
    model = ck.QueensModel(ck.Queens(4, number="max"))
    model.cp.minimize(-sum(model.queen(cell) for cell in model.problem.board))
    result = model.solve()
    assert (result.objective, result.customised) == (-4, True)


def test_without_the_problems_objective_every_solution_counts():
    model = ck.MeetingModel(ck.Meeting(4, ["a1", "d4"]))
    model.cp.clear_objective()
    result = model.solve()
    assert (result.status, result.objective, result.customised, model.count()) == ("feasible", None, True, 16)
