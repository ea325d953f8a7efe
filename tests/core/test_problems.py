import dataclasses
import pickle
import random
import re
from decimal import Decimal
from fractions import Fraction

import networkx as nx
import numpy as np
import pytest

import cpknight as ck
from cpknight import (
    HamiltonianCycle,
    HamiltonianPath,
    KnightTour,
    Meeting,
    Placement,
    Queens,
    Rendezvous,
    Tour,
)
from tests import brute_force, random_problems

SQUARE = nx.cycle_graph(4)
MAKERS = [random_problems.tour, random_problems.best_tour, random_problems.queens, random_problems.meeting]


@pytest.mark.parametrize("make", MAKERS)
def test_problems_are_immutable_values(make):
    for seed in range(20):
        problem = make(random.Random(seed))
        copy = pickle.loads(pickle.dumps(problem))
        assert (copy, hash(copy)) == (problem, hash(problem))
        with pytest.raises(dataclasses.FrozenInstanceError):
            problem.closed = True


def test_a_problem_keeps_its_own_read_only_graph():
    graph = nx.cycle_graph(4)
    problem = HamiltonianCycle(graph)
    graph.remove_edge(0, 1)
    assert ck.solve(problem).status == "feasible"
    with pytest.raises(nx.NetworkXError):
        problem.graph.remove_edge(0, 1)


def test_loops_are_ignored_and_the_lightest_parallel_edge_counts():
    graph = nx.MultiGraph()
    graph.add_weighted_edges_from([(0, 1, 1), (0, 1, 7), (1, 2, 5), (1, 2, 2), (2, 0, 3), (0, 0, -9)])
    problem = HamiltonianCycle(graph, weight="weight")
    assert (ck.solve(problem).objective, ck.count(problem)) == (6, 1)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("number", [np.float16, np.float32, np.uint8, np.int64, Fraction, Decimal])
def test_weights_may_be_any_kind_of_number(number):
    graph = nx.cycle_graph(3)
    nx.set_edge_attributes(graph, number(200), "km")
    assert ck.solve(HamiltonianCycle(graph, weight="km")).objective == 600


def test_numpy_labels_may_sit_beside_tuples():
    assert ck.count(HamiltonianPath(nx.Graph([(np.int64(1), (0, 1))]))) == 1


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: KnightTour(8, start="a1", end="a1"), '"a1" cannot be both'),
        (lambda: KnightTour("8x8"), '"8x8" is not a board'),
        (lambda: KnightTour(8, closed="yes"), '"yes"'),
        (lambda: KnightTour(8, piece="knight"), '"knight" is not a piece'),
        (lambda: HamiltonianCycle(nx.Graph()), "no nodes"),
        (lambda: HamiltonianCycle(SQUARE, start=9), "9 is not a node"),
        (lambda: HamiltonianCycle(SQUARE, weight="km"), 'no "km" attribute'),
        (lambda: HamiltonianCycle(nx.Graph([(0, 1, {"km": float("nan")})]), weight="km"), "nan"),
        (lambda: HamiltonianCycle(SQUARE, required=[(0, 2)]), "(0, 2) is not a move"),
        (lambda: Queens(8, number=-1), "-1"),
        (lambda: Queens(8, placed=["a1"], blocked=["a1"]), '"a1" is blocked'),
        (lambda: Queens(8, placed="a1"), 'must be a list, not "a1"'),
        (lambda: Meeting(8, []), "at least one start"),
        (lambda: Meeting(8, ["a1"], objective="least"), '"least"'),
        (lambda: Meeting(8, ["a1"], piece=[ck.KING, ck.KING]), "2 pieces"),
        (lambda: Meeting(nx.Graph([(0, 1, {"km": -1})]), [0], weight="km"), "cannot be negative"),
        (lambda: ck.Result(status="solved"), '"solved"'),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ck.InputError, match=re.escape(message)):
        call()


@pytest.mark.parametrize(
    ("problem", "solution", "message"),
    [
        (HamiltonianCycle(SQUARE), Tour([0, 1, 2, 3]), "is open"),
        (HamiltonianCycle(SQUARE), Tour([0, 1, 2], True), "misses 3"),
        (HamiltonianCycle(SQUARE), Tour([0, 1, 2, 3, 0], True), "0 more than once"),
        (HamiltonianCycle(SQUARE), Tour([0, 2, 1, 3], True), "0 to 2 is not a move"),
        (HamiltonianCycle(SQUARE), Tour([0, 1, 2, 9], True), "9 is not a node"),
        (HamiltonianCycle(SQUARE, start=1), Tour([0, 1, 2, 3], True), "must start at 1"),
        (HamiltonianCycle(nx.path_graph(4)), Tour([0, 1, 2, 3], True), "3 to 0 is not a move"),
        (HamiltonianCycle(nx.path_graph(2)), Tour([0, 1], True), "at least 3"),
        (HamiltonianPath(nx.path_graph(3, nx.DiGraph)), Tour([2, 1, 0]), "2 to 1 is not a move"),
        (HamiltonianPath(SQUARE, required=[(3, 0)]), Tour([0, 1, 2, 3]), "required edge"),
        (HamiltonianPath(SQUARE), [0, 1, 2, 3], "neither a Tour"),
        (Queens(4), Placement(["b4", "d3", "a2"]), "has 3 pieces, not 4"),
        (Queens(4, blocked=["b4"]), Placement(["b4", "d3", "a2", "c1"]), "b4 is blocked"),
        (Queens(4, placed=["c4"]), Placement(["b4", "d3", "a2", "c1"]), "c4 is missing"),
        (Queens(3, number=2, blocked=["b2"]), Placement(["a1", "c3"]), "attack each other"),
        (Meeting(8, ["a1", "b3"]), Rendezvous("b3", [["a1", "b3"]]), "1 routes for 2"),
        (Meeting(8, ["a1", "b2"]), Rendezvous("b2", [["a1", "b2"], ["b2"]]), "not a move"),
        (Meeting(8, ["a1", "b3"]), Rendezvous("b3", [["a1", "c2"], ["b3"]]), "must lead from a1 to b3"),
    ],
)
def test_a_wrong_solution_is_refused(problem, solution, message):
    with pytest.raises(ck.InvalidSolution, match=re.escape(message)):
        problem.verify(solution)


def test_placements_are_accepted_exactly_when_brute_force_lists_them():
    for seed in range(100):
        rng = random.Random(seed)
        problem = random_problems.queens(rng, numbers=(2, 3))
        right = brute_force.placements(problem)
        for _ in range(10):
            cells = rng.sample(list(problem.board), min(problem.number, problem.size))
            assert problem.accepts(Placement(cells)) == (frozenset(cells) in right)


def test_a_result_is_neither_true_nor_false():
    with pytest.raises(TypeError, match=r"result\.status"):
        bool(ck.Result(status="unknown"))


def test_a_piece_may_wait_at_no_cost():
    problem, meeting = Meeting(8, ["a1", "b3"]), Rendezvous("b3", [["a1", "b3"], ["b3", "b3"]])
    problem.verify(meeting)
    assert problem.objective_of(meeting) == 1


def test_a_subclass_of_queens_may_have_an_init_of_its_own():
    class Mine(ck.Queens):
        def __init__(self, board, **keywords):
            super().__init__(board, **keywords)

    assert ck.count(Mine(5, number="max")) == 10
    assert ck.solve(Mine(4, placed=["a1", "b3"])).status == "infeasible"
