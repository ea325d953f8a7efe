"""Tours of points, matrices and files, which make no networkx graph."""

import json
import math
import pickle
from itertools import combinations

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import cpknight as ck
from cpknight.graphs.metrics import METRICS
from cpknight.graphs.points import Points

CORNERS = {"a": (0, 0), "b": (3, 4), "c": (3, 0), "d": (0, 4)}
ROWS = [[0, 1, 9], [9, 0, 2], [3, math.inf, 0]]
from_points, from_matrix = ck.HamiltonianCycle.from_points, ck.HamiltonianCycle.from_matrix


@pytest.mark.parametrize(
    "points",
    [
        CORNERS,
        pd.DataFrame(CORNERS).T,
        pd.DataFrame({"id": [7, 8, 9, 10], "town": list("abcd"), "Y": [0, 4, 0, 4], "X": [0, 3, 3, 0]}),
    ],
)
def test_named_points(points):
    problem = from_points(points, start="c")
    result = ck.solve(problem)
    assert (result.status, result.objective, result.solution.nodes[0]) == ("optimal", 14, "c")
    assert problem == from_points(CORNERS, start="c") != from_points(CORNERS, start="c", metric="manhattan")


def test_the_haversine_distance_is_in_kilometres():
    """A quarter of a meridian is 10,007.6 km on a sphere of the Earth's mean radius."""
    table = pd.DataFrame({"lon": [170, -100], "lat": [0, 90]})
    result = ck.solve(ck.HamiltonianPath.from_points(table, metric="haversine"))
    assert result.objective == pytest.approx(10_007.6, abs=0.1)


@pytest.mark.parametrize(
    "distances",
    [
        pd.DataFrame(ROWS, index=list("abc"), columns=list("abc"))[list("cab")],
        pd.DataFrame(ROWS, columns=list("abc")),
        {"a": {"b": 1, "c": 9}, "b": {"a": 9, "c": 2}, "c": {"a": 3}},
    ],
)
def test_labelled_distances(distances):
    edges = list(from_matrix(distances).graph.edges(data="weight"))
    assert edges == [("a", "b", 1), ("a", "c", 9), ("b", "a", 9), ("b", "c", 2), ("c", "a", 3)]


def test_zero_is_a_free_move_and_infinity_is_none():
    assert ck.solve(from_matrix(np.zeros((4, 4)))).objective == 0
    assert ck.solve(from_matrix([[0, 1, math.inf], [1, 0, 1], [math.inf, 1, 0]])).status == "infeasible"
    with pytest.raises(ck.InvalidSolution, match="2 to 1 is not a move"):
        from_matrix(ROWS).verify(ck.Tour([0, 2, 1], closed=True))


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: from_points([]), "no nodes"),
        (lambda: from_points([1, 2, 3]), "a row of coordinates, but 0 has 1"),
        (lambda: from_points([(0, 0), (1,)]), "1 has 1 number, but the first has 2"),
        (lambda: from_points({"a": (0, "1")}), '"a" has "1", which is not a number'),
        (lambda: from_points({"a": (0, math.nan)}), '"a" has the coordinate nan'),
        (lambda: from_points([(120, 40)], metric="haversine"), "latitude 120"),
        (lambda: from_points(CORNERS, metric="taxi"), '"taxi" is not a metric'),
        (lambda: from_points("towns.csv"), "from_file"),
        (
            lambda: from_points(pd.DataFrame([[0, 0], [1, 0], [0, 1]], index=list("aab"))),
            'two nodes have the name "a"',
        ),
        (lambda: from_points(CORNERS, start="z"), '"z" is not a node'),
        (lambda: from_matrix([[0, 1, 2], [1, 0, 2]]), "must be square, but this one is 2x3"),
        (lambda: from_matrix([[0, None], [1, 0]]), "from 0 to 1 is nan"),
        (lambda: from_matrix([[0, -math.inf], [1, 0]]), "from 0 to 1 is -inf"),
        (lambda: from_matrix([[0, 10**400], [1, 0]]), "no float can hold"),
        (lambda: from_matrix(pd.DataFrame(ROWS, list("abc"), list("abx"))), '"c" must name both'),
        (lambda: from_matrix(ROWS, required=[(2, 1)]), "is not a move"),
        (lambda: ck.HamiltonianCycle(np.eye(3)), "from_points, from_matrix"),
        (lambda: ck.HamiltonianPath(pd.DataFrame(ROWS)), "from_points, from_matrix"),
    ],
)
def test_bad_input(make, message):
    with pytest.raises(ck.InputError, match=message):
        make()


def test_no_graph_is_made_until_it_is_read(tmp_path, monkeypatch):
    monkeypatch.setattr(Points, "to_networkx", None)
    monkeypatch.setattr(Points, "adjacency", None)
    problem = from_points(CORNERS, required=[("a", "b")], forbidden=[("a", "d")])
    result = ck.solve(pickle.loads(pickle.dumps(problem)))
    for suffix in (".json", ".txt", ".tour"):
        ck.save(result, tmp_path / f"tour{suffix}")
    saved = json.loads((tmp_path / "tour.json").read_text())["problem"]
    assert (saved["points"]["metric"], "graph" in saved) == ("euclidean", False)
    assert (ck.load(tmp_path / "tour.json").problem, result.objective) == (problem, 16)


def test_a_matrix_comes_back_from_a_file_as_an_equal_problem(tmp_path):
    ck.save(ck.solve(from_matrix(ROWS, weight="km")), tmp_path / "tour.json")
    loaded = ck.load(tmp_path / "tour.json").problem
    assert {loaded} == {from_matrix(ROWS, weight="km")} != {from_matrix(np.transpose(ROWS), weight="km")}


def test_a_problem_keeps_its_own_numbers():
    rows = np.array(ROWS)
    problem = from_matrix(rows)
    rows[0, 1] = 100
    for graph in (problem.graph, ck.HamiltonianCycle(nx.DiGraph(problem.graph), weight="weight").graph):
        with pytest.raises(TypeError, match="cannot be changed"):
            pickle.loads(pickle.dumps(graph))[0][1]["weight"] = 100
        graph.copy()[0][1]["weight"] = 100
    assert ck.solve(problem).objective == 6


def test_weights_in_a_file_count_if_it_is_a_tsp_file_or_if_asked(tmp_path):
    roads, cities = tmp_path / "roads.csv", tmp_path / "cities.tsp"
    roads.write_text("from,to,km\na,b,1\nb,c,2\nc,a,4\n")
    cities.write_text(
        "TYPE: TSP\nDIMENSION: 4\nEDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n1 0 0\n2 3 4\n3 3 0\n4 0 4\n"
        "FIXED_EDGES_SECTION\n1 2\n-1\nEOF"
    )
    assert ck.HamiltonianCycle.from_file(roads).weight is None
    assert ck.solve(ck.HamiltonianPath.from_file(roads, cheapest=True, start="b")).objective == 5
    assert ck.solve(ck.HamiltonianCycle.from_file(cities)).objective == 16
    assert ck.solve(ck.HamiltonianCycle.from_file(cities, required=[(1, 4)])).objective == 18


@pytest.mark.parametrize("metric", METRICS)
def test_the_tree_finds_the_same_short_edges_as_a_look_at_every_pair(metric):
    rng = np.random.default_rng(0)
    points = Points(rng.integers(0, 9, (60, METRICS[metric].dimensions or 2)) * 1.3, metric)
    pairs = np.array(list(combinations(range(60), 2)))
    lengths = points.between(*pairs.T)
    reach = rng.uniform(-0.1, 0.6, 60) * lengths.mean()
    expected = pairs[lengths <= reach[pairs].sum(axis=1)]
    assert sorted(np.concatenate(list(points.within(reach, reach))).tolist()) == expected.tolist()
