"""Random rules on small boards: `auto`'s own methods, against the whole model and against brute force."""

import json
import random
from collections import Counter

import pytest

import cpknight as ck
from tests.tours.random_rules import (
    add_a_rule,
    arcs_of,
    edges_of,
    keeps_the_keywords,
    keyword_problem,
    padded,
    tour_problem,
    walks,
)


def check_keywords(seed):
    problem, graph, rules = keyword_problem(random.Random(seed))
    kept = [walk for walk in walks(graph, problem.closed) if keeps_the_keywords(walk, problem, graph, rules)]
    expected = {edges_of(walk, problem.closed, graph) for walk in kept}
    result = ck.solve(problem, workers=1)
    assert result.status == ("feasible" if kept else "infeasible"), (seed, result.reason)
    if result.certificate is not None:
        problem.verify(json.loads(json.dumps(result.certificate)))
    for strategy in ("auto", "cpsat", "backtracking"):
        listed = [list(tour.nodes) for tour in ck.solutions(problem, strategy)]
        assert all(walk in kept for walk in listed), (seed, strategy)
        assert Counter(edges_of(walk, problem.closed, graph) for walk in listed) == Counter(expected), (
            seed,
            strategy,
        )
    assert ck.count(problem) == len(expected), seed
    return result.strategy


def test_keyword_rules():
    assert {"numbering", "quotient", "inspection"} <= set(map(check_keywords, range(50)))


def check_tour_rules(seed):
    rng = random.Random(seed)
    problem = tour_problem(rng)
    model, graph, closed = padded(problem.model()), problem.graph, problem.closed
    tests, directions = zip(*(add_a_rule(model, rng) for _ in range(rng.randint(1, 4))), strict=True)
    every = walks(graph, closed, may_skip=not problem.visits_all)
    kept = [walk for walk in every if problem.start in (None, walk[0]) and all(test(walk) for test in tests)]

    def identity(walk):
        return (arcs_of(walk, closed) if any(directions) else edges_of(walk, closed, graph)) or walk[0]

    expected = set(map(identity, kept))
    result = ck.solve(model, workers=1, seed=seed % 3)
    assert result.status == ("feasible" if kept else "infeasible"), (seed, result.reason)
    listed = [identity(list(tour.nodes)) for tour in ck.solutions(model, limit=5, workers=1)]
    assert len(set(listed) & expected) == len(listed) == min(5, len(expected)), seed
    assert model.count() == len(expected), seed
    assert len(expected) > 8 or ck.count(model, workers=1) == len(expected), seed
    return result.strategy


def test_rules_on_a_circuit():
    assert {"patch", "cuts"} <= set(map(check_tour_rules, range(50)))


def check_queens_rules(seed):
    rng = random.Random(seed)
    side = rng.randint(5, 8)
    model = ck.Queens(side, number=rng.choice([side, side, side - 1, "max"]), blocked=[(1, 1)]).model()
    padded(model)
    a, b = rng.sample(range(side), 2)
    model.cp.add(model.column(a) + 2 * model.column(b) == rng.randrange(3 * side))
    for cell in rng.sample(list(model.problem.board), rng.choice([0, 1, 6])):
        model.cp.add(model.queen(cell) == (rng.random() < 0.1))
    result, whole = ck.solve(model, workers=1), model.solve(workers=1)
    assert (result.status, result.objective) == (whole.status, whole.objective), seed
    if model.problem.number == side and model.count() <= 4:
        assert ck.count(model, workers=1) == model.count(), seed
    return result.strategy


def test_rules_on_queens():
    assert "patch" in set(map(check_queens_rules, range(15)))


@pytest.mark.parametrize(("rows", "columns"), [(3, 10), (5, 6), (6, 6)])
def test_half_turns(rows, columns):
    """On 3x10 a half turn reverses some tours, rather than shift them."""
    board = ck.Board.rectangle(rows, columns)
    turned = lambda cell: (rows - 1 - cell[0], columns - 1 - cell[1])  # noqa: E731
    model = ck.KnightTour(board, closed=True).model()
    for u, v in model.problem.graph.edges:
        model.cp.add(model.edge(u, v) == model.edge(turned(u), turned(v)))
    problem = ck.KnightTour(board, closed=True, symmetry="half-turn")
    assert ck.count(problem) == model.count()
    assert ck.solve(problem).status == ck.solve(model).status == model.solve().status
