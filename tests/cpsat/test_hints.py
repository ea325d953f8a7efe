"""A complete, valid hint comes back."""

import networkx as nx
import numpy as np
import pytest

import cpknight as ck


@pytest.mark.parametrize(
    ("builder", "problem"),
    [
        (ck.CircuitModel, ck.KnightTour(ck.Board.rectangle(3, 4))),
        (ck.CircuitModel, ck.HamiltonianCycle(nx.complete_graph(5), start=2)),
        (ck.CircuitModel, ck.LongestPath(nx.star_graph(4))),
        (ck.QueensModel, ck.Queens(5)),
        (ck.QueensModel, ck.Queens(3, number="max")),
        (ck.MeetingModel, ck.Meeting(4, ["a1", "d4"])),
    ],
)
def test_each_solution_comes_back(builder, problem):
    model = builder(problem)
    results = list(model.solutions())
    assert len(results) > 1
    for result in results:
        assert model.solve(hint=result.solution, workers=1).solution == result.solution


def test_a_cycle_may_be_written_from_any_node():
    model = ck.CircuitModel(ck.HamiltonianCycle(nx.complete_graph(8), start=0))
    model.position(1)
    result = model.solve(hint=ck.Tour([5, 2, 0, 7, 3, 1, 6, 4], closed=True), workers=1)
    assert result.solution.nodes == (0, 7, 3, 1, 6, 4, 5, 2)


def test_a_path_may_be_written_backwards():
    model = ck.CircuitModel(ck.HamiltonianPath(nx.complete_graph(8), start=4))
    result = model.solve(hint=ck.Tour([5, 2, 0, 7, 3, 1, 6, 4]), workers=1)
    assert result.solution.nodes == (4, 6, 1, 3, 7, 0, 2, 5)


def test_a_builder_takes_hints_for_tracked_variables():
    model = ck.QueensModel(ck.Queens(6))
    model.track("spare", model.cp.new_int_var(0, 99, "spare"))
    first = model.solve(hint={"spare": 42}, workers=1)
    again = model.solve(hint=first, workers=1, seed=5)
    assert first.values == again.values == {"spare": 42}
    assert again.solution == first.solution


def test_a_hint_reaches_through_a_negation_or_a_shift():
    model = ck.Model()
    bits, x = [model.cp.new_bool_var("") for _ in range(4)], model.cp.new_int_var(0, 99, "x")
    model.track("off", [~bit for bit in bits])
    model.track("odd", 2 * x + 1)
    model.track("same", x)
    hint = {"off": [1, 0, 0, 1], "odd": 85}
    assert model.solve(hint=hint, workers=1).values == hint | {"same": 42}


@pytest.mark.parametrize("nodes", [[], ["a1"], ["a1", "b3", "c5"], ["a1", "a2", "a1"]])
@pytest.mark.parametrize(
    ("problem", "status"), [(ck.KnightTour(5), "feasible"), (ck.LongestCycle(5, start="c3"), "optimal")]
)
def test_an_unfinished_or_wrong_tour_does_no_harm(problem, status, nodes):
    assert ck.CircuitModel(problem).solve(hint=ck.Tour(nodes), workers=1).status == status


@pytest.mark.parametrize("number", [5, "max"])
@pytest.mark.parametrize("cells", [[], ["a1"], ["a1", "b1", "c1", "d1", "e1"]])
def test_an_unfinished_or_wrong_placement_does_no_harm(number, cells):
    model = ck.QueensModel(ck.Queens(5, number=number, blocked=["a1", "b1"]))
    assert len(model.solve(hint=ck.Placement(cells), workers=1).solution.cells) == 5


@pytest.mark.parametrize(
    ("hint", "message"), [(ck.Tour(["a1"]), "Placement"), (ck.Placement(["j9"]), '"j9"')]
)
def test_a_hint_for_another_problem_is_refused(hint, message):
    with pytest.raises(ck.InputError, match=message):
        ck.QueensModel(ck.Queens(5)).solve(hint=hint)


@pytest.mark.parametrize("workers", [1, 4])
@pytest.mark.parametrize("limit", [0, 0.05])
@pytest.mark.parametrize("strategy", ["auto", "cpsat", "cpsat-position", "model", "rule", "automaton"])
def test_a_whole_and_valid_hint_is_never_lost(strategy, limit, workers):
    points = np.random.default_rng(0).integers(0, 1000, (40, 2))
    hint = ck.Tour(range(40), closed=True)
    subject = problem = ck.HamiltonianCycle.from_points(points, start=0, order=[5, 20, 30])
    if strategy in ("model", "rule", "automaton"):
        subject = problem.model()
        if strategy == "rule":
            subject.cp.add(subject.edge(0, 2) + subject.edge(0, 1) == 1)
        if strategy == "automaton":
            subject.cp.add_automaton([subject.edge(0, 1)], 0, [1], [(0, 1, 1)])
        strategy = "cpsat" if strategy == "model" else "auto"
    result = ck.solve(subject, strategy, hint=hint, time_limit=limit, workers=workers)
    assert result.objective <= problem.objective_of(hint) + 1e-6


def test_a_plain_model_keeps_its_hint_with_the_best_helpers():
    model = ck.Model()
    x, helper = (model.cp.new_int_var(0, 99, "") for _ in "xh")
    model.cp.add(helper <= x + 5)
    model.cp.maximize(helper)
    model.track("x", x)
    assert model.solve(hint={"x": 7}, time_limit=0).objective == 12
