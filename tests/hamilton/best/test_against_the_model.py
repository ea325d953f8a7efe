"""Cheapest and longest tours by `auto`, against answers found without it."""

import math
import random
from itertools import pairwise, permutations

import networkx as nx
import numpy as np
import pytest

import cpknight as ck

WEIGHTS = {
    "whole": lambda rng: rng.randint(0, 30),
    "ties": lambda rng: rng.randint(1, 2),
    "negative": lambda rng: rng.randint(-20, 10),
    "floats": lambda rng: rng.uniform(-1, 5),
    "tiny": lambda rng: rng.randint(1, 99) * 2.0**-60,
    "huge": lambda rng: rng.randint(1, 99) * 10**25,
    "lopsided": lambda rng: rng.choice([rng.randint(1, 9), 10**12]),
}


def random_graph(rng, size, kind):
    graph = nx.gnp_random_graph(size, rng.choice([0.4, 0.7, 1]), rng.randrange(999), rng.random() < 0.5)
    nx.set_edge_attributes(graph, {edge: WEIGHTS[kind](rng) for edge in graph.edges}, "weight")
    return graph


def every_objective(problem, lengths):
    """By trying every order, with no help from the package."""
    graph = problem.graph
    for order in (order for length in lengths for order in permutations(graph, length)):
        moves = list(pairwise(order + order[:1] * problem.closed))
        made = {*moves, *(() if graph.is_directed() else (move[::-1] for move in moves))}
        if (
            all(graph.has_edge(*move) for move in moves)
            and (not problem.closed or len(order) > (1 if graph.is_directed() else 2))
            and problem.start in (None, order[0])
            and problem.end in (None, order[-1])
            and made.issuperset(problem.required)
            and made.isdisjoint(problem.forbidden)
        ):
            yield sum(graph.edges[move].get(problem.weight, 1) for move in moves)


def assert_best_is(expected, problem, **options):
    reports = []
    result = ck.solve(problem, on_solution=reports.append, **options)
    if expected is None:
        assert result.status == "infeasible"
        return
    assert result.status == "optimal"
    assert result.objective == pytest.approx(expected, rel=1e-9, abs=0)
    sign = -1 if problem.maximises else 1
    assert all(
        sign * report.bound <= sign * result.objective for report in reports if report.bound is not None
    )


def random_ends(rng, size, closed):
    nodes = rng.sample(range(size), min(size, 1 if closed else 2))
    return {name: node for name, node in zip(["start", "end"], nodes, strict=False) if rng.random() < 0.4}


@pytest.mark.parametrize("kind", WEIGHTS)
def test_the_cheapest_tour_is_that_of_brute_force(kind):
    rng = random.Random(kind)
    for _ in range(8):
        size, closed = rng.randint(1, 6), rng.random() < 0.5
        graph = random_graph(rng, size, kind)
        edges = rng.sample(list(graph.edges), min(len(graph.edges), rng.choice([0, 1, 3])))
        rules = {"required": edges[::2], "forbidden": edges[1::2], **random_ends(rng, size, closed)}
        kind_of_tour = ck.HamiltonianCycle if closed else ck.HamiltonianPath
        problem = kind_of_tour(graph, weight="weight", **rules)
        if kind != "huge" and rng.random() < 0.5 and not graph.is_directed():
            problem = kind_of_tour.from_matrix(nx.to_numpy_array(graph, nonedge=math.inf), **rules)
        best = min(every_objective(problem, [size]), default=None)
        assert_best_is(best, problem, workers=rng.choice([1, None]))


@pytest.mark.parametrize("kind", [None, "whole", "negative", "floats"])
def test_the_longest_tour_is_that_of_brute_force(kind):
    rng = random.Random(str(kind))
    for _ in range(10):
        size, closed = rng.randint(1, 6), rng.random() < 0.5
        problem = (ck.LongestCycle if closed else ck.LongestPath)(
            random_graph(rng, size, kind or "ties"),
            weight=kind and "weight",
            **random_ends(rng, size, closed),
        )
        assert_best_is(max(every_objective(problem, range(1, size + 1)), default=None), problem)


@pytest.mark.parametrize("kind", [None, "negative"])
def test_the_longest_tour_of_a_sparse_graph_is_that_of_the_circuit_model(kind):
    """These graphs are large enough to need subtour cuts round nodes that may be skipped."""
    rng = random.Random(str(kind))
    for _ in range(4):
        graph, closed = nx.random_geometric_graph(22, 0.25, seed=rng.randrange(999)), rng.random() < 0.6
        nx.set_edge_attributes(graph, {edge: rng.randint(-3, 9) for edge in graph.edges}, "weight")
        problem = (ck.LongestCycle if closed else ck.LongestPath)(
            graph, weight=kind and "weight", **random_ends(rng, 22, closed)
        )
        assert_best_is(ck.solve(problem, "cpsat", workers=1).objective, problem)


@pytest.mark.parametrize("is_directed", [False, True])
def test_the_cheapest_tour_of_clusters_is_that_of_the_circuit_model(is_directed):
    """Most edges are ruled out here, and the nearest neighbours alone make no tour."""
    rng = np.random.default_rng(1)
    for case in range(2):
        points = rng.integers(0, 30, (22, 2)) + 100 * rng.integers(0, 2, (22, 1))
        rules = {"required": [(0, 5)], "forbidden": [(1, 2)], **({"end": 3} if case % 2 else {})}
        kind = ck.HamiltonianPath if case % 2 else ck.HamiltonianCycle
        problem = kind.from_points(points, metric="manhattan", **rules)
        if is_directed:
            problem = kind.from_matrix(
                abs(points[:, None] - points).sum(2) + rng.integers(0, 9, (22, 22)), **rules
            )
        assert_best_is(ck.solve(problem, "cpsat", workers=1).objective, problem)
