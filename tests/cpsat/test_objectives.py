"""Optima are exact, or else are not called optimal."""

import random
from fractions import Fraction

import networkx as nx
import numpy as np
import pytest
from ortools.sat.python import cp_model

import cpknight as ck
from cpknight.core.clock import Clock
from cpknight.cpsat.objective import Objective
from tests import brute_force


def cheapest_cycle(weights):
    graph = nx.complete_graph(6)
    nx.set_edge_attributes(graph, dict(zip(graph.edges, weights, strict=True)), "cost")
    costs = [
        sum(Fraction(graph[u][v]["cost"]) for u, v in brute_force.moves(nodes, closed=True))
        for nodes in brute_force.tour_sequences(graph, closed=True, start=0)
    ]
    return ck.CircuitModel(ck.HamiltonianCycle(graph, weight="cost")), min(costs)


def number_up_to(most, widest):
    model = ck.Model()
    x = model.cp.new_int_var(0, widest, "x")
    model.cp.add(x <= most)
    model.track("x", x)
    return model, x


@pytest.mark.parametrize("scale", [1e-300, 1e-12, 1e-7, 1, 1e18, 1e290])
def test_tiny_and_huge_float_weights(scale):
    rng = random.Random(1)
    model, least = cheapest_cycle([rng.random() * scale for _ in range(15)])
    result = model.solve(workers=1)
    assert (result.status, model.count()) == ("optimal", 1)
    assert result.objective == pytest.approx(float(least), rel=1e-12, abs=0)


@pytest.mark.parametrize("scale", [1, 10**14, 10**30])
def test_whole_weights_give_an_exact_int(scale):
    model, least = cheapest_cycle([weight * scale for weight in random.Random(2).sample(range(99), 15)])
    result = model.solve(workers=1)
    assert (result.status, result.objective, type(result.objective)) == ("optimal", least, int)


@pytest.mark.parametrize(
    "weights", [[1e30, *range(1, 15)], [10**30 * (weight % 2) + weight for weight in range(15)]]
)
def test_weights_too_far_apart_give_a_true_bound_and_no_count(weights):
    model, least = cheapest_cycle(weights)
    result = model.solve(workers=1)
    assert result.status == "feasible"
    assert result.bound <= least <= result.objective
    with pytest.raises(ck.InputError, match="too many digits"):
        model.count()


def test_floats_tie_as_the_decimals_that_were_typed():
    model = ck.Model()
    a, b, c = bits = [model.cp.new_bool_var("") for _ in range(3)]
    model.track("bits", bits)
    model.cp.add_allowed_assignments(bits, [(1, 1, 0), (0, 0, 1)])
    model.cp.minimize(0.1 * a + 0.2 * b + 0.3 * c)
    assert [result.objective for result in model.solutions()] == [0.3, 0.3]


@pytest.mark.parametrize(("weight", "best"), [(1, 90), (3, 270), (0.5, 45.0), (1e-9, 9e-8)])
def test_a_needlessly_wide_domain_costs_no_precision(weight, best):
    model, x = number_up_to(90, widest=10**18)
    model.cp.maximize(weight * x)
    result = model.solve()
    assert (result.status, result.objective, result.values, model.count()) == ("optimal", best, {"x": 90}, 1)


def test_a_whole_optimum_beyond_a_floats_digits_is_not_called_proved():
    model, x = number_up_to(10**17 + 1, widest=10**18)
    model.cp.maximize(x)
    result = model.solve()
    assert result.status == "feasible"
    assert result.objective <= 10**17 + 1 <= result.bound


def test_a_domain_that_would_round_the_weights_away_is_refused():
    model, x = number_up_to(90, widest=10**18)
    model.cp.maximize(x * (1 / 3) + model.cp.new_bool_var("bonus"))
    with pytest.raises(ck.InputError, match='"x" can reach'):
        model.solve()


def test_a_huge_weight_on_a_move_that_does_not_exist_is_harmless():
    model = ck.CircuitModel(ck.HamiltonianPath(nx.path_graph(3)))
    model.cp.minimize(1e30 * model.edge(0, 2) + model.edge(0, 1))
    result = model.solve()
    assert (result.status, result.objective) == ("optimal", 1)


@pytest.mark.parametrize(
    ("objective", "best", "count"),
    [
        (lambda on: 5, 5, 2),
        (lambda on: ~on, 1, 1),
        (lambda on: 0.5 * ~on + 1, 1.5, 1),
        (lambda on: 3 - on, 3, 1),
    ],
)
def test_constants_and_negations(objective, best, count):
    model = ck.Model()
    on = model.cp.new_bool_var("on")
    model.track("on", on)
    model.cp.maximize(objective(on))
    assert (model.solve().objective, model.count()) == (best, count)


@pytest.mark.parametrize(
    ("weight", "message"), [(float("nan"), "nan"), (float("inf"), "inf"), (1e308, r"1e\+308")]
)
def test_an_objective_that_no_float_can_hold_is_refused(weight, message):
    model, x = number_up_to(5, widest=5)
    model.cp.maximize(weight * x)
    with pytest.raises(ck.InputError, match=message):
        model.solve()


def test_an_objective_on_a_variable_that_the_model_lacks_is_refused():
    model = ck.Model()
    model.cp.proto.objective.vars.append(0)
    model.cp.proto.objective.coeffs.append(1)
    with pytest.raises(ck.InputError, match="another model"):
        model.solve()


def test_the_native_objective_is_in_the_problems_units():
    for model, best in [
        (ck.CircuitModel(ck.LongestPath(nx.path_graph(4))), 3),
        (cheapest_cycle([0.25] * 15)[0], 1.5),
    ]:
        solver = cp_model.CpSolver()
        solver.parameters.catch_sigint_signal = False
        assert solver.solve(model.cp) == cp_model.OPTIMAL
        assert solver.objective_value == best


@pytest.mark.parametrize("params", [{"stop_after_first_solution": True}, {"relative_gap_limit": 10}])
def test_a_search_that_stops_early_is_feasible_with_a_bound(params):
    model = ck.QueensModel(ck.Queens(ck.Board.torus(8), number="max"))
    result = model.solve(workers=1, params=params)
    assert result.status == "feasible"
    assert result.objective <= 6 < result.bound
    with pytest.raises(ck.TimeLimitExceeded, match="parameters"):
        model.count(workers=1, params=params)


@pytest.mark.parametrize("workers", [1, 2])
def test_few_workers_still_have_the_relaxation_that_proves_a_cover_best(workers):
    model, graph = ck.Model(), ck.Board.rectangle(8).graph()
    knights = {cell: model.cp.new_bool_var("") for cell in graph}
    for cell in graph:
        model.cp.add_bool_or(knights[other] for other in [cell, *graph[cell]])
    model.cp.minimize(sum(knights.values()))
    result = model.solve(workers=workers, params={"max_deterministic_time": 5})
    assert (result.status, result.objective) == ("optimal", 12)


@pytest.mark.parametrize("reported", [-800000003.0000001, -800000003.0, -800000002.9999999])
def test_noise_in_the_solvers_bound_neither_hides_a_proof_nor_makes_one(reported):
    objective = Objective(np.array([0]), [1], sizes=[10**9])
    assert objective.bound(reported) == -800000003
    assert objective.is_best(np.array([-800000003]), reported)
    assert not objective.is_best(np.array([-800000002]), reported)


def test_scaling_many_weights_watches_the_clock():
    with pytest.raises(ck.TimeLimitExceeded), Clock(0).in_force():
        Objective(np.array([0]), [0.5]).set_on(cp_model.CpModel())
