"""Every strategy against brute force, on random small problems. A false "infeasible" is the worst fault."""

import json
import random
from collections import Counter
from functools import cache

import pytest

import cpknight as ck
from tests import brute_force, random_problems

INCOMPLETE = {"first-move", "accessibility", "warnsdorff", "lookahead", "min-conflicts"}
LISTING = ["auto", "cpsat", "cpsat-position", "backtracking", "bfs", "joint-bfs"]


def check_verdict(problem, strategy, has_solution, seed=0):
    result = ck.solve(problem, strategy, seed=seed, workers=1)
    if strategy not in INCOMPLETE or result.status != "unknown":
        assert result.status.has_solution == has_solution, (strategy, result.reason)
        assert (result.status == "infeasible") == (not has_solution), (strategy, result.reason)
    if result.certificate is not None:
        problem.verify(json.loads(json.dumps(result.certificate)))
    return result


def check_every_strategy(problem, identities, seed, objective=None):
    for strategy in ck.strategy_names(problem):
        result = check_verdict(problem, strategy, bool(identities), seed)
        if objective is not None:
            assert (result.status, result.objective) == ("optimal", pytest.approx(objective)), strategy
        if strategy in LISTING:
            listed = [problem.identity(solution) for solution in ck.solutions(problem, strategy)]
            assert (len(listed), set(listed)) == (len(identities), set(identities)), strategy
    assert ck.count(problem) == len(identities)


@pytest.fixture(autouse=True)
def _few_restarts(monkeypatch):
    """On a problem with no solution, a heuristic's later attempts show nothing that its first ones do not."""
    monkeypatch.setattr("cpknight.queens.baselines.min_conflicts.ATTEMPTS_WITHOUT_TIME_LIMIT", 2)
    monkeypatch.setattr("cpknight.tours.baselines.greedy.ATTEMPTS_WITHOUT_TIME_LIMIT", 20)


@cache
def tours_with_answers():
    problems = [random_problems.tour(random.Random(seed)) for seed in range(700)]
    problems += [random_problems.tour_past_the_quick_checks(random.Random(seed)) for seed in range(300)]
    return [(problem, bool(brute_force.tours(problem))) for problem in problems]


def answers_of_auto(cases):
    """How often each method gave each status. Every answer is checked."""
    results = [
        check_verdict(problem, "auto", answer, seed % 3) for seed, (problem, answer) in enumerate(cases)
    ]
    return Counter((result.strategy, str(result.status)) for result in results)


def test_auto_on_a_thousand_tours():
    answers = answers_of_auto(tours_with_answers())
    assert min(answers["bitset", "feasible"], answers["bitset", "infeasible"]) >= 50, answers
    assert answers["inspection", "infeasible"] >= 200, answers


@pytest.mark.parametrize("seed", range(80))
def test_tours(seed):
    problem = random_problems.tour(random.Random(f"tour {seed}"))
    check_every_strategy(problem, brute_force.tours(problem), seed % 2)


@pytest.mark.parametrize("seed", range(80))
def test_cheapest_and_longest_tours(seed):
    problem = random_problems.best_tour(random.Random(seed))
    values = {
        edges: round(
            sum(problem.graph[u][v][problem.weight] if problem.weight else 1 for u, v in tour.moves()), 9
        )
        for edges, tour in brute_force.tours(problem).items()
    }
    best = (min if problem.weight else max)(values.values(), default=None)
    check_every_strategy(problem, [edges for edges in values if values[edges] == best], seed % 2, best)


@pytest.mark.parametrize("seed", range(80))
def test_queens(seed):
    problem = random_problems.queens(random.Random(seed), (None, None, 0, 1, 2, 3, 4, "max"))
    placements = brute_force.placements(problem)
    most = len(min(placements)) if placements and problem.number == "max" else None
    check_every_strategy(problem, placements, seed % 2, most)


@pytest.mark.parametrize("seed", range(80))
def test_meetings(seed):
    problem = random_problems.meeting(random.Random(seed))
    least, points = brute_force.meeting_points(problem)
    check_every_strategy(problem, points, seed % 2, least)
