"""Files for other people's solvers and checkers."""

import networkx as nx
import pytest
from ortools.sat.python import cp_model
from pysat.formula import CNF
from pysat.solvers import Minisat22

import cpknight as ck


@pytest.mark.parametrize("problem", [ck.HamiltonianCycle(nx.tutte_graph()), ck.Queens(6, placed=["a1"])])
def test_another_solver_confirms_each_line_of_a_proof(problem, tmp_path):
    result = ck.solve(problem, proof=True)
    ck.save(result, formula := tmp_path / "no.cnf")
    ck.save(result, proof := tmp_path / "no.drat")
    cnf = CNF(from_file=formula)
    assert f"p cnf {cnf.nv} {len(cnf.clauses)}" in formula.read_text().splitlines()
    lemmas = [list(map(int, line.split())) for line in proof.read_text().splitlines()]
    assert lemmas == [[*lemma, 0] for lemma in result.certificate["lemmas"]] + [[0]]
    with Minisat22(bootstrap_with=cnf) as solver:
        assert not solver.solve()


@pytest.mark.parametrize(
    ("problem", "message"),
    [
        (ck.Queens(4), "feasible result holds no refutation"),
        (ck.Queens(3), "proof=True"),
        (ck.Queens(3, number=4), "short certificate"),
    ],
)
@pytest.mark.parametrize("name", ["no.cnf", "no.drat"])
def test_without_a_refutation_nothing_is_written(problem, message, name, tmp_path):
    with pytest.raises(ck.InputError, match=message):
        ck.save(ck.solve(problem), tmp_path / name)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    "problem",
    [
        ck.KnightTour(6, closed=True, clues={"a1": 1}, forbidden=[("c3", "d5")]),
        ck.HamiltonianPath(nx.DiGraph([("a", (1, 2))]), start="a"),
        ck.Queens(8, placed=["a1"]),
        ck.Meeting(8, ["a1", "h8"]),
    ],
)
def test_an_unsolved_problem_comes_back(problem, tmp_path):
    ck.save(problem, tmp_path / "problem.json")
    assert ck.load(tmp_path / "problem.json") == problem


def read_back(problem, path):
    ck.save(problem, path)
    graph = ck.read_graph(path)
    weight = None if problem.weight is None else "weight"
    return ck.HamiltonianCycle(graph, weight=weight, required=graph.graph.get("required", ()))


@pytest.mark.parametrize("suffix", [".hcp", ".tsp"])
@pytest.mark.parametrize(
    "problem",
    [
        ck.KnightTour(ck.Board.rectangle(3, 10), closed=True, start="a1", end="b3"),
        ck.HamiltonianCycle(nx.complete_graph("abcde"), required=[("a", "b")], forbidden=[("b", "c")]),
        ck.HamiltonianCycle(nx.empty_graph(3)),
    ],
)
def test_a_tsplib_file_has_the_same_tours(problem, suffix, tmp_path):
    assert ck.count(read_back(problem, tmp_path / f"problem{suffix}")) == ck.count(problem)


@pytest.mark.parametrize(("unit", "scale"), [(1, 1), (-1, 1), (0.25, 100_000)])
@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph])
def test_a_tsp_file_has_the_same_cheapest_tour(kind, unit, scale, tmp_path):
    graph = kind()
    graph.add_weighted_edges_from(
        (u, (u + hop) % 5, unit * (1 + u * hop)) for u in (3, 1, 0, 2, 4) for hop in (1, 2)
    )
    graph.remove_edge(0, 2)
    problem = ck.HamiltonianCycle(graph, weight="weight")
    assert ck.solve(read_back(problem, tmp_path / "x.tsp")).objective == scale * ck.solve(problem).objective


@pytest.mark.parametrize(
    ("problem", "name", "message"),
    [
        (ck.KnightTour(6), "x.hcp", "closed tour of every node"),
        (ck.KnightTour(6, closed=True, symmetry="half-turn"), "x.tsp", "no rule but"),
        (ck.LongestCycle(5), "x.tsp", "every node"),
        (ck.HamiltonianCycle(nx.cycle_graph(3, nx.DiGraph)), "x.hcp", "one-way"),
        (ck.Queens(4), "x.hcp", ".json, .svg, .html, .pb.txt"),
        (ck.Queens(4).model(), "x.txt", ".pb.txt"),
    ],
)
def test_a_file_that_would_lose_a_rule_is_refused(problem, name, message, tmp_path):
    with pytest.raises(ck.InputError, match=message):
        ck.save(problem, tmp_path / name)
    assert not list(tmp_path.iterdir())


def test_plain_cpsat_solves_a_saved_model_with_its_rules(tmp_path):
    model = ck.Queens(4, number="max").model()
    with model.rule("corner"):
        model.cp.add(model.queen("a1") == 1)
    ck.save(model, tmp_path / "queens.PB.txt")
    plain, solver = cp_model.CpModel(), cp_model.CpSolver()
    assert plain.proto.parse_text_format((tmp_path / "queens.PB.txt").read_text())
    solver.parameters.num_workers = 1
    assert (solver.solve(plain), solver.objective_value) == (cp_model.OPTIMAL, 3)


@pytest.mark.parametrize(
    ("metric", "line", "scale"),
    [("euclidean", "EUC_2D", 10**5), ("manhattan", "MAN_2D", 10**5), ("haversine", "EXPLICIT", 10**3)],
)
def test_points_stay_points_where_tsplib_has_their_metric(metric, line, scale, tmp_path):
    problem = ck.HamiltonianCycle.from_points([(0, 0), (0.5, 2), (3, 1.25), (1, 0.1), (2, 2)], metric=metric)
    cost = ck.solve(read_back(problem, tmp_path / "x.tsp")).objective
    assert cost == pytest.approx(scale * ck.solve(problem).objective, abs=3)
    assert f"EDGE_WEIGHT_TYPE : {line}" in (text := (tmp_path / "x.tsp").read_text())
    assert f"multiplied by {scale} and rounded" in text
