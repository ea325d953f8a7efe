"""Formulations, searches, other solvers and exported files, against brute force and each other."""

import os
import random
import re
import time
from itertools import permutations

import networkx as nx
import pytest
from ortools.linear_solver.python import model_builder
from ortools.sat.python import cp_model
from pysat.formula import CNF
from pysat.solvers import Cadical195

import cpknight as ck
from tests import brute_force, random_problems
from tests.random_models import Case
from tests.random_objectives import Written

TOURS = ["circuit", "successor", "position", "mtz", "flow"]
QUEENS = ["all-different", "pairwise", "boolean"]
SEARCHES = ["input-order", "first-fail", "middle-out"]
SOLVERS = ["choco", "scip"]
REFUSALS = "a (cumulative|no-overlap-2d|routes) constraint|narrowed|can pass"


def columns(placement):
    return [column for _, column in sorted(placement.cells)]


def test_the_formulations_that_apply():
    graph = nx.complete_graph(4)
    assert ck.KnightTour(5).formulations == TOURS
    assert ck.SimpleCycle(graph, start=0).formulations == ["circuit", "successor", "mtz", "flow"]
    assert ck.SimpleCycle(graph).formulations == ["circuit"]
    assert ck.Queens(5).formulations == QUEENS
    assert ck.Queens(5, number=3).formulations == ["boolean"]
    for problem, name in (
        (ck.SimpleCycle(graph), "mtz"),
        (ck.Queens(5), "flow"),
        (ck.Queens(5, number=3), "pairwise"),
    ):
        with pytest.raises(ck.NotApplicable, match=name):
            problem.model(formulation=name)
        with pytest.raises(ck.NotApplicable, match=name):
            ck.solve(problem, f"cpsat:{name}")


@pytest.mark.parametrize("seed", range(40))
def test_every_formulation_counts_the_tours_of_brute_force(seed):
    rng = random.Random(seed)
    graph = nx.gnp_random_graph(rng.randint(1, 6), 0.75, seed, rng.random() < 0.3)
    kind = rng.choice([ck.HamiltonianCycle, ck.HamiltonianPath, ck.SimpleCycle, ck.SimplePath])
    ends = {"start": 0} if rng.random() < 0.6 else {}
    problem = kind(graph, **ends)
    walks = brute_force.tour_sequences(graph, closed=kind.closed, visits_all=kind.visits_all, **ends)
    expected = len({brute_force.drawing(walk, kind.closed, graph.is_directed()) for walk in walks})
    for name in problem.formulations:
        assert problem.model(formulation=name).count() == expected, name
    assert ck.count(problem, f"cpsat:{problem.formulations[-1]}:{rng.choice(SEARCHES)}") == expected


@pytest.mark.parametrize("seed", range(25))
def test_rules_and_objectives_are_written_once_for_every_formulation(seed):
    written = Written(random.Random(seed))
    costs = {tuple(walk): written.cost(walk) for walk in written.walks if written.keeps(walk)}
    for name in written.problem.formulations:
        result = ck.solve(written.model, ck.strategy("cpsat", formulation=name), workers=1)
        assert result.status == ("optimal" if costs else "infeasible")
        assert not costs or costs[result.solution.nodes] == min(costs.values())


@pytest.mark.parametrize("built", QUEENS)
@pytest.mark.parametrize("solved", [None, *QUEENS])
def test_queens_keep_their_rules_in_every_formulation(built, solved):
    model = ck.QueensModel(ck.Queens(7, blocked=["a1"]), formulation=built)
    model.cp.add(model.column(0) < model.column(6))
    model.cp.add(model.queen((3, 3)) == 0)
    expected = [
        list(each)
        for each in permutations(range(7))
        if each[0] < each[6] != 0 and each[3] != 3 and not brute_force.has_attack(list(enumerate(each)))
    ]
    chosen = "auto" if solved is None else f"cpsat:{solved}"
    assert sorted(map(columns, ck.solutions(model, chosen))) == expected


@pytest.mark.parametrize("seed", range(25))
def test_the_formulations_of_queens_agree_on_any_board(seed):
    problem = random_problems.queens(random.Random(seed))
    assert {problem.model(formulation=name).count() for name in problem.formulations} == {ck.count(problem)}


@pytest.mark.parametrize("name", TOURS)
def test_keywords_hints_and_auto_work_on_a_formulation(name):
    problem = ck.KnightTour(ck.Board.rectangle(3, 4), start="a1", order=["c2", "b2"])
    model, tours = problem.model(formulation=name), list(ck.solutions(problem))
    assert [model.solve(hint=tour).solution for tour in tours] == tours != []
    model.cp.add(model.position("d3") > 0)
    assert ck.solve(model).solution in tours
    assert f"in the {name} formulation" in str(model) or name == "circuit"


@pytest.mark.parametrize("name", QUEENS)
def test_input_order_and_middle_out_give_their_first_placement(name):
    placements = [
        list(each) for each in permutations(range(8)) if not brute_force.has_attack(list(enumerate(each)))
    ]
    middle = [3, 4, 2, 5, 1, 6, 0, 7]
    for search, key in (
        ("input-order", list),
        ("middle-out", lambda each: [middle.index(each[row]) for row in middle]),
    ):
        chosen = ck.strategy("cpsat", formulation=name, search=search)
        assert columns(ck.solve(ck.Queens(8), chosen).solution) == min(placements, key=key)


@pytest.mark.parametrize("name", QUEENS)
def test_first_fail_begins_with_the_fewest_options_even_if_they_are_far_apart(name):
    """Rooks leave every choice open, so the order alone decides."""
    problem = ck.Queens(5, piece=ck.ROOK, blocked=[(3, 1), (3, 2), (3, 3), (1, 2), (1, 3)])
    assert columns(ck.solve(problem, f"cpsat:{name}:first-fail").solution) == [2, 1, 3, 0, 4]
    assert columns(ck.solve(problem, f"cpsat:{name}:input-order").solution) == [0, 1, 2, 4, 3]


@pytest.mark.parametrize("name", TOURS)
def test_input_order_gives_the_first_tour_in_the_formulations_own_variables(name):
    graph = nx.gnp_random_graph(7, 0.6, seed=3, directed=True)
    walks = list(brute_force.tour_sequences(graph, closed=True, visits_all=True, start=0))

    def values(walk):
        return [
            walk.index(node) if name == "position" else walk[(walk.index(node) + 1) % 7] for node in graph
        ]

    found = ck.solve(ck.HamiltonianCycle(graph, start=0), f"cpsat:{name}:input-order").solution
    assert len(walks) > 5
    assert list(found.nodes) == list(min(walks, key=values))


def test_a_users_decision_strategy_is_followed_and_printed():
    model = ck.Queens(8).model()
    rows = [model.column(row) for row in range(8)]
    model.cp.add_decision_strategy(rows, cp_model.CHOOSE_FIRST, cp_model.SELECT_MAX_VALUE)
    for solution in (ck.solve(model).solution, model.solve(workers=2).solution, next(ck.solutions(model))):
        assert columns(solution) == [7, 3, 0, 2, 5, 1, 6, 4]
    assert ck.count(model) == 92
    assert "in order, the greatest value first: column 0, column 1" in str(model)


def test_names_and_keywords_are_one():
    assert ck.strategy("cpsat", search="first-fail", formulation="mtz") == ck.strategy("cpsat:mtz:first-fail")
    assert ck.strategy("cpmpy", solver="scip", formulation="flow").name == "cpmpy:scip:flow"
    assert ck.solve(ck.KnightTour(5), "cpsat:position").strategy == "cpsat:position"


@pytest.mark.parametrize(
    ("name", "settings", "named"),
    [
        ("cpsat:mzt", {}, "mzt"),
        ("cpsat:mtz:flow", {}, "mtz:flow"),
        ("auto:mtz", {}, "auto:mtz"),
        ("cpsat", {"search": "best"}, "best"),
        ("cpsat", {"solver": "choco"}, "choco"),
        ("auto", {"formulation": "mtz"}, "auto"),
        ("cpmpy", {"solver": "lingo"}, "lingo"),
        ("cpmpy", {"search": "first-fail"}, "first-fail"),
        ("cpsat", {"formulation": 3}, "3"),
    ],
)
def test_a_bad_name_is_refused(name, settings, named):
    with pytest.raises(ck.InputError, match=named):
        ck.strategy(name, **settings)


def test_stats_have_the_sizes_and_the_effort():
    stats = {name: ck.solve(ck.Queens(6), f"cpsat:{name}", workers=1).stats for name in QUEENS}
    assert [(each["variables"], each["constraints"]) for each in stats.values()][:2] == [(6, 3), (6, 45)]
    assert stats["boolean"]["variables"] == 36
    assert all(each.keys() >= {"build_seconds", "branches", "conflicts"} for each in stats.values())


# Other solvers.


@pytest.mark.parametrize("solver", SOLVERS)
@pytest.mark.parametrize("name", TOURS)
def test_another_solver_finds_the_cheapest_tour_in_each_formulation(solver, name):
    rng = random.Random(1)
    problem = ck.HamiltonianPath.from_matrix(
        [[rng.randrange(50) for _ in range(5)] for _ in range(5)], start=0
    )
    result = ck.solve(problem, f"cpmpy:{solver}:{name}")
    assert (result.status, result.objective) == ("optimal", ck.solve(problem).objective)


@pytest.mark.parametrize("solver", SOLVERS)
def test_another_solver_counts_refutes_and_names_a_conflict(solver):
    assert ck.count(ck.Queens(6), f"cpmpy:{solver}") == 4
    assert ck.count(ck.LongestCycle(nx.wheel_graph(5)), f"cpmpy:{solver}") == 4
    result = ck.solve(ck.Queens(4, placed=["a1"]), f"cpmpy:{solver}")
    assert (result.status, result.conflict) == ("infeasible", ("queen on a1",))


@pytest.mark.parametrize("seed", range(int(os.environ.get("TRANSLATIONS", "80"))))
def test_every_kind_of_constraint_is_translated_or_refused_by_name(seed):
    case = Case(seed)
    solutions, best = case.keeping(case.rules), None
    if case.cost is not None:
        best, solutions = brute_force.best(solutions, case.cost.value, min if case.sign == 1 else max)
    try:
        result = ck.solve(case.model, f"cpmpy:{SOLVERS[seed % 2]}", time_limit=60)
    except ck.NotApplicable as refusal:
        assert re.search(REFUSALS, str(refusal))  # noqa: PT017
    else:
        assert result.status.has_solution == bool(solutions)
        assert result.status != "unknown"
        assert result.objective == best or (result.status == "feasible" and "rounded" in result.reason)


def test_fine_weights_are_rounded_and_the_bound_stays_true():
    rng = random.Random(0)
    problem = ck.HamiltonianCycle.from_points([(rng.random(), rng.random()) for _ in range(6)])
    result, least = ck.solve(problem, "cpmpy:scip:flow"), ck.solve(problem).objective
    assert result.status == "feasible"
    assert least * (1 - 1e-5) < result.bound <= least == pytest.approx(result.objective)


@pytest.mark.parametrize("solver", SOLVERS)
def test_a_time_out_is_unknown_and_the_next_run_is_unharmed(solver):
    began = time.perf_counter()
    result = ck.solve(
        ck.KnightTour(ck.Board.rectangle(4, 30), closed=True), f"cpmpy:{solver}:mtz", time_limit=1
    )
    assert (result.status, result.timed_out) == ("unknown", True)
    assert time.perf_counter() - began < 20
    assert ck.solve(ck.Queens(5), f"cpmpy:{solver}").status == "feasible"


def test_a_missing_solver_says_what_to_install():
    with pytest.raises(ImportError, match=r"pip install .*cpmpy\[gurobi\]"):
        ck.solve(ck.Queens(4), "cpmpy:gurobi")


# Files for other programs.


@pytest.mark.parametrize("suffix", [".lp", ".mps"])
@pytest.mark.parametrize("name", ["circuit", "flow"])
def test_an_integer_program_is_solved_by_another_program(suffix, name, tmp_path):
    rng, towns = random.Random(2), ["Bern", "end", "3 Rivers", "e1", "Basel"]
    graph = nx.complete_graph(towns, nx.DiGraph)
    for _, _, data in graph.edges(data=True):
        data["km"] = 1000 + rng.randrange(90)
    model = ck.HamiltonianCycle(graph, weight="km").model(formulation=name)
    model.cp.add_implication(model.arc("Bern", "end"), model.arc("e1", "Basel"))
    ck.save(model, path := tmp_path / f"towns{suffix}")
    if suffix == ".lp":
        from pyscipopt import Model

        (program := Model()).hideOutput()
        program.readProblem(str(path))
        program.optimize()
        objective, taken = (
            program.getObjVal(),
            {each.name for each in program.getVars() if program.getVal(each) > 0.5},
        )
    else:
        program, solver = model_builder.Model(), model_builder.Solver("sat")
        assert program.import_from_mps_file(str(path))
        solver.solve(program)
        objective, taken = (
            solver.objective_value,
            {each.name for each in program.get_variables() if solver.value(each) > 0.5},
        )
    moves = [(u, v) for u, v in graph.edges if taken & {name := f"{u}_to_{v}".replace(" ", "_"), f"x_{name}"}]
    assert round(objective) == sum(graph[u][v]["km"] for u, v in moves) == ck.solve(model).objective


@pytest.mark.parametrize("name", QUEENS)
def test_a_formula_is_solved_by_another_program(name, tmp_path):
    ck.save(ck.Queens(6, placed=[(0, 1)]).model(formulation=name), path := tmp_path / "queens.cnf")
    formula = CNF(from_file=str(path))
    names = {int(words[1]): words[2] for line in formula.comments if (words := line.split())[1].isdecimal()}
    with Cadical195(bootstrap_with=formula) as solver:
        assert solver.solve()
        true = {names[literal] for literal in solver.get_model() if literal > 0}
    answer, board = [1, 3, 5, 0, 2, 4], ck.Board.rectangle(6)
    for row, column in enumerate(answer):
        assert true & {
            f"column_{row}_eq_{column}",
            board.name((row, column)),
            f"x_{board.name((row, column))}",
        }


def test_a_formula_without_a_solution_and_one_with_an_objective(tmp_path):
    ck.save(ck.KnightTour(3), path := tmp_path / "none.cnf")
    with Cadical195(bootstrap_with=CNF(from_file=str(path))) as solver:
        assert not solver.solve()
    with pytest.raises(ck.NotApplicable, match="objective"):
        ck.save(ck.LongestPath(4), tmp_path / "long.cnf")
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize("seed", range(int(os.environ.get("TRANSLATIONS", "30"))))
def test_any_exported_model_has_the_optimum_of_brute_force(seed, tmp_path):
    case = Case(seed)
    solutions, path = case.keeping(case.rules), tmp_path / "model.mps"
    try:
        ck.save(case.model, path)
    except ck.NotApplicable as refusal:
        assert re.search(REFUSALS, str(refusal))  # noqa: PT017
        return
    program, solver = model_builder.Model(), model_builder.Solver("sat")
    assert program.import_from_mps_file(str(path))
    solver.set_solver_specific_parameters("mip_max_bound: 1e12")  # It would cut wide domains short.
    assert solver.solve(program).name == ("OPTIMAL" if solutions else "INFEASIBLE")
    if solutions and case.cost is not None and "The true objective" not in path.read_text():
        best, _ = brute_force.best(solutions, case.cost.value, min if case.sign == 1 else max)
        assert solver.objective_value == pytest.approx(best)


def test_a_tour_is_read_back_from_a_formula(tmp_path):
    problem = ck.KnightTour(ck.Board.rectangle(3, 4), start="a1")
    ck.save(problem, path := tmp_path / "tour.cnf")
    formula = CNF(from_file=str(path))
    names = {int(words[1]): words[2] for line in formula.comments if (words := line.split())[1].isdecimal()}
    with Cadical195(bootstrap_with=formula) as solver:
        assert solver.solve()
        true = [names.get(literal, "") for literal in solver.get_model()]
    following, tour = (
        dict(found.groups() for name in true if (found := re.fullmatch(r"(\w\d)_to_(\w\d)", name))),
        ["a1"],
    )
    while tour[-1] in following:
        tour.append(following[tour[-1]])
    assert problem.accepts(ck.Tour(tour))


@pytest.mark.parametrize("suffix", [".lp", ".mps", ".cnf"])
def test_fixed_variables_and_odd_names_can_be_found_in_a_file(suffix, tmp_path):
    model = ck.HamiltonianCycle(nx.complete_graph([-1, 1, "\u041a"])).model()
    model.cp.add(model.cp.new_int_var(0, 9, "fixed") == 4)
    ck.save(model, path := tmp_path / f"model{suffix}")
    assert all(words in path.read_text() for words in ("fixed", "minus_1_to_1", 'stands for "1>\\u041a"'))


def test_a_sat_solver_takes_integers():
    assert ck.count(ck.Queens(5), "cpmpy:pindakaas") == 10
    assert ck.count(ck.HamiltonianCycle(nx.complete_graph(4)), "cpmpy:pindakaas:mtz") == 3
