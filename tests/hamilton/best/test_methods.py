"""The library's tour, Held and Karp's bound, and what `auto` promises of them."""

from itertools import combinations

import networkx as nx
import numpy as np
import pytest
from scipy.optimize import linprog

import cpknight as ck
from cpknight import Options, TimeLimitExceeded
from cpknight.graphs.matrix import Matrix
from cpknight.graphs.points import Points
from cpknight.hamilton.best import local_search
from cpknight.hamilton.best.edge_model import EdgeModel
from cpknight.hamilton.best.greedy import greedy_cycle
from cpknight.hamilton.best.incumbent import TripIncumbent
from cpknight.hamilton.best.relaxation import Relaxation
from cpknight.hamilton.best.round_trip import RoundTrip
from cpknight.tours.engines import cheapest


def with_every_cut(costs):
    """The relaxation written out whole, for a handful of nodes."""
    nodes = np.arange(len(costs))
    tails, heads = np.nonzero(nodes[:, None] != nodes)
    sides = [side for size in range(2, len(nodes) - 1) for side in combinations(nodes, size)]
    exits = np.array([np.isin(tails, side) & ~np.isin(heads, side) for side in sides], dtype=float)
    degrees = np.vstack([tails == nodes[:, None], heads == nodes[:, None]])
    return linprog(costs[tails, heads], -exits, -np.ones(len(exits)), degrees, np.ones(len(degrees))).fun


@pytest.mark.parametrize("seed", range(6))
def test_the_bound_is_held_and_karps(seed, monkeypatch):
    monkeypatch.setattr("cpknight.hamilton.best.round_trip.NEIGHBOURS", 1)  # The rest must be priced in.
    rng = np.random.default_rng(seed)
    points = rng.random((9, 2)) + rng.integers(0, 2, (9, 2))
    costs = np.linalg.norm(points[:, None] - points, axis=2) + seed % 2 * rng.random((9, 9))
    trip = RoundTrip(Matrix(costs) if seed % 2 else Points(points))
    relaxation = Relaxation(TripIncumbent(trip), greedy_cycle(trip))
    while not relaxation.is_finished:
        relaxation.step()
    assert relaxation.duals.bound == pytest.approx(with_every_cut(costs))


@pytest.mark.parametrize("is_directed", [False, True])
def test_windows_untangle_a_circle_and_keep_a_required_edge(is_directed, monkeypatch):
    monkeypatch.setattr(local_search, "_FIRST_WINDOW", 30)
    ahead = (np.arange(60) - np.arange(60)[:, None]) % 60
    trip = RoundTrip(
        Matrix(ahead if is_directed else np.minimum(ahead, ahead.T)), required=np.array([[0, 2]])
    )
    start = np.array([0, 2, *np.random.default_rng(0).permutation([1, *range(3, 60)])])
    incumbent = TripIncumbent(trip)
    search, least = local_search.LocalSearch(incumbent, start, Options(workers=1)), 120 if is_directed else 62
    for _ in range(200):
        if incumbent.cost > least:
            search.step()
    assert incumbent.cost == least


def test_one_worker_gives_the_same_of_many_cheapest_tours():
    problem = ck.HamiltonianCycle.from_points(np.random.default_rng(0).permutation(list(np.ndindex(6, 6))))
    results = [ck.solve(problem, workers=1) for _ in range(4)]
    assert {(result.status, result.objective) for result in results} == {("optimal", 36)}
    assert len({result.solution for result in results}) == 1


def test_each_better_tour_is_reported_with_a_true_bound():
    problem, reports = ck.HamiltonianPath.from_points(np.random.default_rng(0).random((40, 2))), []
    result = ck.solve(problem, on_solution=reports.append)
    costs = [report.objective for report in reports]
    assert costs == sorted(set(costs), reverse=True)
    assert (reports[0].strategy, costs[-1], result.status) == ("greedy", result.objective, "optimal")
    assert 0 < reports[-1].bound <= result.objective


def test_with_too_many_edges_and_no_time_limit_it_stops_and_says_so(monkeypatch):
    monkeypatch.setattr(cheapest, "MOST_EDGES", 0)
    result = ck.solve(
        ck.HamiltonianCycle.from_matrix(1 + nx.to_numpy_array(nx.complement(nx.petersen_graph())))
    )
    assert (result.status, result.bound) == ("feasible", 10)  # Petersen's graph has only a fractional tour.
    assert "too many edges" in result.reason


def test_the_longest_path_in_a_sparse_random_graph_is_proved():
    """324 is also what SciPy's `milp` finds."""
    result = ck.solve(ck.LongestPath(nx.gnm_random_graph(500, 650, seed=1)))
    assert (result.status, result.objective, result.strategy) == ("optimal", 324, "cuts")


@pytest.mark.parametrize("kind", [ck.LongestPath, ck.LongestCycle])
def test_a_long_tour_is_kept_when_time_runs_out_in_the_model(kind, monkeypatch):
    def out_of_time(*arguments):
        raise TimeLimitExceeded("time ran out")

    monkeypatch.setattr(EdgeModel, "prove", out_of_time)
    result = ck.solve(kind(nx.gnm_random_graph(200, 500, seed=1)))
    assert result.status == "feasible"
    assert 150 < result.objective < result.bound


def test_a_longest_path_stays_in_one_part_of_the_board():
    result = ck.solve(ck.LongestPath(ck.Board.rectangle(2, 3000)), time_limit=60)
    assert (result.status, result.objective) == ("optimal", 1499)
