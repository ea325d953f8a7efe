"""Objectives and rules of one's own: the accessors for them, and what `auto` makes of them."""

import math
import pickle
import random
from itertools import combinations, pairwise, permutations

import networkx as nx
import numpy as np
import pytest

import cpknight as ck
from models.fewest_turns import fewest_turns
from models.knights_tour import knights_tour
from tests import brute_force
from tests.models.test_catalogue import turns
from tests.random_objectives import Written

STEP = ck.Piece.leaper(0, 1)


def distances(count, seed=1):
    rng = random.Random(seed)
    points = [(rng.randrange(1000), rng.randrange(1000)) for _ in range(count)]
    return [[round(math.dist(a, b)) for b in points] for a in points]


@pytest.mark.parametrize("seed", range(100, 160))
def test_the_optimum_is_that_of_brute_force(seed):
    written = Written(random.Random(seed))
    costs = {tuple(walk): written.cost(walk) for walk in written.walks if written.keeps(walk)}
    for strategy in ("auto", "cpsat"):
        result = ck.solve(written.model, strategy, workers=1)
        assert result.status == ("optimal" if costs else "infeasible")
        if costs:
            assert costs[result.solution.nodes] == min(costs.values())
            assert abs(result.objective) == abs(min(costs.values()))


def test_cost_is_in_the_weights_own_unit():
    model = ck.HamiltonianCycle.from_matrix([[0, 100, 300], [100, 0, 500], [300, 500, 0]]).model()
    model.track("cost", model.cost)
    result = ck.solve(model)
    assert (result.values["cost"], result.objective, result.customised) == (900, 900, False)


def test_cost_is_refused_without_whole_weights():
    with pytest.raises(ck.InputError, match=r"0 to 1 has 1\.41.*round"):
        _ = ck.HamiltonianCycle.from_points([(0, 0), (1, 1), (0, 1)]).model().cost
    with pytest.raises(ck.InputError, match="no weights"):
        _ = ck.KnightTour(5).model().cost


def test_total_takes_fractions_and_square_names():
    model = ck.KnightTour(ck.Board.rectangle(3, 4)).model()
    model.cp.maximize(model.total({("a1", "b3"): 0.5, ("c2", "a1"): 0.25, ("a1", "a2"): 9}))
    assert ck.solve(model).objective == 0.75


def test_only_a_total_that_differs_by_direction_makes_direction_count():
    model = ck.HamiltonianCycle(nx.complete_graph(4)).model()
    model.cp.add(model.total(lambda u, v: u + v) >= 0)
    assert ck.count(model) == 3
    model.cp.add(model.total(lambda u, v: u) >= 0)
    assert ck.count(model) == 6


@pytest.mark.parametrize(
    ("weights", "named"),
    [([[0, 1]], r"\[\[0, 1\]\]"), ({(0, 9): 1}, "9"), ({0: 1}, "0"), ({(0, 1): "5"}, '"5"'),
     (lambda u, v: math.nan, "nan"), (lambda u, v: None, "None"), (lambda u, v: 10**30, "1000")],
)  # fmt: skip
def test_bad_amounts_are_refused_by_value(weights, named):
    with pytest.raises(ck.InputError, match=named):
        ck.HamiltonianCycle(nx.complete_graph(4)).model().total(weights)


def test_passes_is_false_where_there_is_no_such_way():
    model = ck.HamiltonianCycle(nx.cycle_graph(5)).model()
    model.track("ways", [model.passes(*way) for way in [(0, 1, 2), (2, 1, 0), (0, 1, 0), (0, 1, 3)]])
    assert ck.solve(model).values["ways"] == [1, 1, 0, 0]


def test_arrival_waits_only_if_it_may():
    times = dict.fromkeys(pairwise(range(4)), 10)
    for wait, status in ((True, "feasible"), (False, "infeasible")):
        model = ck.HamiltonianPath(nx.path_graph(4), start=0).model()
        model.cp.add(model.arrival(1, times, wait=wait) >= 15)
        model.cp.add(model.arrival(3, times, wait=wait) <= 35)
        assert ck.solve(pickle.loads(pickle.dumps(model))).status == status


def test_arrival_is_stated_once_for_the_same_times():
    model, factor = ck.HamiltonianPath(nx.path_graph(4), start=0).model(), 1

    def times(u, v):
        return factor

    first = model.arrival(3, times)
    assert model.arrival(3, times) is model.arrival(3, lambda u, v: 1) is first
    factor = 2
    model.track("both", [first, model.arrival(3, times)])
    assert ck.solve(model).values["both"] == [3, 6]


def test_arrival_needs_whole_times_and_a_start():
    with pytest.raises(ck.InputError, match=r"0\.5"):
        ck.HamiltonianPath(nx.path_graph(3)).model().arrival(1, lambda u, v: 0.5)
    with pytest.raises(ck.InputError, match="start"):
        ck.HamiltonianCycle(nx.cycle_graph(3)).model().arrival(1, lambda u, v: 1)


def test_rules_lists_the_names_in_order():
    model = ck.Queens(4).model()
    for name in "bab":
        with model.rule(name):
            model.cp.add(model.column(0) > 0)
    assert model.rules == ["b", "a"]


def test_a_simple_cycle_has_positions_from_its_start():
    model = ck.SimpleCycle(nx.wheel_graph(5), start=2).model()
    model.cp.add(model.position(1) == 4)
    assert {tour.nodes for tour in ck.solutions(model)} == {(2, 3, 4, 0, 1), (2, 3, 0, 4, 1), (2, 0, 3, 4, 1)}


@pytest.mark.parametrize("kind", [ck.SimplePath, ck.SimpleCycle, ck.LongestPath, ck.LongestCycle])
def test_simple_and_longest_tours_come_from_points_a_matrix_or_a_file(kind, tmp_path):
    points = [(0, 0), (0, 3), (4, 3), (4, 0), (9, 0)]
    matrix = [[abs(a[0] - b[0]) + abs(a[1] - b[1]) for b in points] for a in points]
    keywords = {"start": 0} | ({} if kind.is_longest else {"through": [2]})
    rows = [f"{u},{v},{matrix[u][v]}" for u, v in combinations(range(5), 2)]
    (file := tmp_path / "roads.csv").write_text("\n".join(["from,to,km", *rows]))
    walks = brute_force.tour_sequences(nx.complete_graph(5), closed=kind.closed, visits_all=False, start=0)
    costs = [
        sum(matrix[u][v] for u, v in brute_force.moves(walk, kind.closed))
        for walk in walks
        if kind.is_longest or 2 in walk
    ]
    for problem in (
        kind.from_points(points, metric="manhattan", **keywords),
        kind.from_matrix(matrix, **keywords),
        kind.from_file(file, weight="km", **keywords),
    ):
        ck.save(result := ck.solve(pickle.loads(pickle.dumps(problem))), tmp_path / "result.json")
        assert (result.status, result.objective) == ("optimal", (max if kind.is_longest else min)(costs))
        assert ck.load(tmp_path / "result.json").problem == problem


def linear_objectives(model, weights):
    edges, arcs = model.problem.graph.edges, model.problem.graph.to_directed().edges
    yield sum(weights[u][v] * model.edge(u, v) for u, v in edges)
    yield sum(weights[u][v] * (1 - ~model.arc(u, v)) for u, v in arcs)
    yield model.total(lambda u, v: weights[u][v])
    total = model.cp.new_int_var(0, 100_000, "total")
    model.cp.add(total == sum(weights[u][v] * model.edge(u, v) for u, v in edges))
    yield total


@pytest.mark.parametrize("way", range(4))
def test_a_linear_objective_gets_the_engines_for_cheapest_tours(way):
    weights, heard = distances(50, seed=2), []
    model = ck.HamiltonianCycle(nx.complete_graph(50)).model()
    for _, objective in zip(range(way + 1), linear_objectives(model, weights), strict=False):
        model.cp.minimize(objective + 7)
    result = ck.solve(model, on_solution=heard.append)
    assert (result.status, result.objective) == (
        "optimal",
        ck.solve(ck.HamiltonianCycle.from_matrix(weights)).objective + 7,
    )
    assert heard[0].strategy == "greedy"


def test_the_most_visits_are_the_longest_tour():
    model = ck.SimpleCycle(31).model()
    model.cp.maximize(sum(map(model.visits, model.problem.board)))
    result = ck.solve(model, time_limit=60)
    assert (result.status, result.objective) == ("optimal", 31 * 31 - 1)


class Enough(Exception):
    pass


def first_at_most(most, subject):
    def listen(result):
        if result.objective <= most:
            raise Enough(result)

    with pytest.raises(Enough) as stop:
        ck.solve(subject, workers=1, time_limit=120, on_solution=listen)
    return stop.value.args[0]


@pytest.mark.parametrize("rules", [{"order": [1, 2, 3, 4]}, {"clues": {1: 40, 2: 90}}])
def test_a_cheapest_tour_with_rules_is_close_to_the_plain_one(rules):
    matrix = distances(150)
    plain = first_at_most(9_800, ck.HamiltonianCycle.from_matrix(matrix)).objective
    assert (
        first_at_most(1.15 * plain, ck.HamiltonianCycle.from_matrix(matrix, start=0, **rules)).strategy
        == "exchanges"
    )


def test_an_order_that_one_direction_keeps_costs_nothing():
    matrix = distances(60)
    result = ck.solve(ck.HamiltonianCycle.from_matrix(matrix, start=0, order=[4, 7]).model(), time_limit=60)
    assert (result.status, result.objective) == (
        "optimal",
        ck.solve(ck.HamiltonianCycle.from_matrix(matrix)).objective,
    )


def test_few_turns_are_found_by_way_of_the_relaxation():
    result = first_at_most(120, fewest_turns(16))
    assert turns(result.solution) == result.objective >= result.bound >= 104


def test_single_steps_turn_twice_for_each_row():
    result = ck.solve(fewest_turns(20, STEP), workers=1, time_limit=120)
    assert (result.status, result.objective) == ("optimal", 40)


@pytest.mark.parametrize("ends", [{"closed": True}, {}, {"start": "a1"}])
def test_ones_own_circuit_is_solved_as_a_tour(ends):
    result = ck.solve(knights_tour(24, **ends))
    made = nx.Graph(pair for pair, times in result.values["joined"].items() if times)
    assert result.strategy == "patch"
    assert nx.is_connected(made)
    assert max(degree for _, degree in made.degree) == 2
    assert (len(made), len(made.edges)) == (24 * 24, 24 * 24 - ("closed" not in ends))


@pytest.mark.parametrize("seed", range(40))
def test_ones_own_circuit_keeps_its_meaning(seed):
    """Literals may be negated, shared or constant, and nodes may have loops."""
    rng, model = random.Random(seed), ck.Model()
    pairs = [pair for pair in permutations(range(0, 12, 2), 2) if seed % 2 or rng.random() < 0.8]
    pairs += [(node, node) for node in range(0, 12, 2) if seed % 3 == 0 and rng.random() < 0.7]
    literals = [rng.choice([each := model.cp.new_bool_var(""), each, ~each]) for _ in pairs]
    for _ in range(rng.randint(0, 2)):
        literals[rng.randrange(len(pairs))] = rng.choice(
            [*literals[:2], model.cp.new_constant(1), model.cp.new_constant(0)]
        )
    model.cp.add_circuit([(*pair, literal) for pair, literal in zip(pairs, literals, strict=True)])
    model.cp.add(sum(rng.sample(literals, 3)) == 1)
    model.cp.minimize(sum(rng.randint(-5, 20) * literal for literal in literals))
    model.track("taken", literals)
    result, whole = ck.solve(model), model.solve()
    assert (result.status, result.objective) == (whole.status, whole.objective)
    assert result.solution is None or model.checked(result.solution) == result.solution


def test_names_of_any_kind_reach_the_variables():
    names = ['a "b"', "c\\d", "é\n", "日本"]
    model = ck.HamiltonianCycle(nx.complete_graph(names)).model()
    assert model.arc(names[0], names[1]).name == 'a "b">c\\d'
    assert model.arc(names[3], names[0]).name == '日本>a "b"'


def test_counts_with_nodes_left_out_are_the_published_ones():
    assert ck.count(ck.SimplePath(6, start="a1", end="f6", piece=STEP), time_limit=60) == 1_262_816
    assert ck.count(ck.SimpleCycle(7, piece=STEP), time_limit=60) == 487_150_371


def test_a_small_rule_splits_the_closed_tours_of_6x6():
    counts = []
    for number in range(3):
        model = ck.KnightTour(6, closed=True).model()
        model.cp.add(model.edge("c3", "d5") + model.edge("b2", "d3") == number)
        counts.append(ck.count(model, time_limit=60))
    both = ck.KnightTour(6, closed=True, required=[("c3", "d5"), ("b2", "d3")])
    assert (sum(counts), counts[2]) == (9_862, ck.count(both))


@pytest.mark.parametrize("seed", range(80))
def test_counts_with_small_rules_agree_with_listing(seed):
    rng = random.Random(seed)
    graph = nx.gnp_random_graph(rng.randint(1, 6), rng.choice([0.3, 0.6, 0.9]), seed, rng.random() < 0.2)
    kind = rng.choice([ck.SimplePath, ck.SimpleCycle, ck.HamiltonianCycle, ck.HamiltonianPath])
    keywords = {"start": 0} if rng.random() < 0.5 else {}
    keywords |= {"end": len(graph) - 1} if not kind.closed and rng.random() < 0.5 else {}
    keywords |= {} if kind.visits_all else {"through": rng.choices(list(graph), k=rng.randint(0, 2))}
    model, edges = kind(graph, **keywords).model(), list(graph.edges)
    for _ in range(rng.randint(0, 2) if edges else 0):
        total = sum(rng.choice([1, 1, -1, 2]) * model.edge(*edge) for edge in rng.choices(edges, k=3))
        model.cp.add(rng.choice([total == 1, total <= 1, total != 0]))
    assert ck.count(model) == model.count()


@pytest.mark.parametrize("products", [(-5, -3), (-4, -3)])
def test_a_large_board_keeps_a_mix_of_forbidden_turns(products):
    def is_forbidden(before, square, after):
        return np.subtract(before, square) @ np.subtract(after, square) in products

    model = ck.KnightTour(32, closed=True).model()
    for square, around in model.problem.graph.adjacency():
        for before, after in permutations(around, 2):
            if before < after and is_forbidden(before, square, after):
                model.cp.add(model.passes(before, square, after) == 0)
    result = ck.solve(model, workers=1, time_limit=120)
    nodes = result.solution.nodes
    assert not any(is_forbidden(nodes[step - 2], nodes[step - 1], nodes[step]) for step in range(len(nodes)))
