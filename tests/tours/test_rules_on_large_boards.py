"""Each method on a board that is too large for a first try by CP-SAT. Work is counted, so these repeat."""

import operator
from itertools import combinations

import pytest

import cpknight as ck
from models.fewest_turns import fewest_turns
from tests.models.test_catalogue import turns


def straights(graph):
    return [
        (before, square, after)
        for square in graph
        for before, after in combinations(graph[square], 2)
        if all(a + b == 2 * middle for a, middle, b in zip(before, square, after, strict=True))
    ]


def edges_of(tour):
    return set(map(frozenset, tour.moves()))


@pytest.mark.parametrize("through_helpers", [False, True])
def test_a_tour_that_never_goes_straight_on(through_helpers):
    model = ck.KnightTour(22, closed=True).model()
    lines = straights(model.problem.graph)
    for a, b, c in lines:
        if through_helpers:
            turns = model.cp.new_bool_var("")
            model.cp.add(model.edge(a, b) == 0).only_enforce_if(turns)
            model.cp.add(model.edge(b, c) == 0).only_enforce_if(~turns)
        else:
            model.cp.add(model.edge(a, b) + model.edge(b, c) <= 1)
    result = ck.solve(model, workers=1)
    edges = edges_of(result.solution)
    assert result.strategy == "cuts"
    assert not any({frozenset((a, b)), frozenset((b, c))} <= edges for a, b, c in lines)


@pytest.mark.parametrize("tie", [operator.eq, operator.le])
def test_ties_between_each_move_and_its_image_are_a_symmetry(tie):
    model = ck.KnightTour(20, closed=True).model()
    for u, v in model.problem.graph.edges:
        model.cp.add(tie(model.edge(u, v), model.edge(*[(19 - row, 19 - column) for row, column in (u, v)])))
    result = ck.solve(model, workers=1)
    assert result.strategy == "quotient"
    ck.KnightTour(20, closed=True, symmetry="half-turn").verify(result.solution)


def test_a_wide_sum_is_mended_in_windows():
    model = ck.KnightTour(20, closed=True).model()
    steep = {
        frozenset((u, v)): model.edge(u, v) for u, v in model.problem.graph.edges if abs(u[0] - v[0]) == 2
    }
    model.cp.add(sum(steep.values()) == 250)
    result = ck.solve(model, workers=1)
    assert (result.strategy, len(edges_of(result.solution) & steep.keys())) == ("windows", 250)


def test_each_better_tour_is_reported_with_its_true_objective():
    class Enough(Exception):
        pass

    def note(result):
        heard.append(result)
        if len(heard) == 3:
            raise Enough

    model, heard = fewest_turns(20), []
    with pytest.raises(Enough):
        ck.solve(model, workers=1, on_solution=note)
    counted = [turns(result.solution) for result in heard]
    assert [result.objective for result in heard] == counted == sorted(set(counted), reverse=True)


def test_clues_and_positions_are_met_by_annealing():
    nodes = ck.solve(ck.KnightTour(16), seed=5).solution.nodes
    clues = {nodes[step]: step + 1 for step in (40, 43, 200)}
    assert ck.solve(ck.KnightTour(16, clues=clues)).strategy == "annealing"
    model = ck.KnightTour(20, closed=True, start="a1").model()
    model.cp.add(model.position("c3") + 101 == model.position("b1"))
    result = ck.solve(model, workers=1)
    assert result.strategy == "annealing"
    assert result.solution.nodes.index((17, 2)) + 101 == result.solution.nodes.index((19, 1))


@pytest.mark.parametrize(
    "ends", [{}, {"closed": True, "start": "e5"}, {"end": "h1"}, {"start": "a1", "end": "b1"}]
)
def test_an_order_is_routed(ends):
    problem = ck.KnightTour(30, order=["z30", "c3", "ad1", "a30", "m14"], **ends)
    assert ck.solve(problem).strategy == "routing"


def test_queens_with_a_rule_on_three_columns():
    model = ck.Queens(2_500).model()
    model.cp.add(model.column(0) + model.column(1) + model.column(1_000) == 10)
    result = ck.solve(model, workers=1)
    columns = dict(result.solution.cells)
    assert (result.strategy, columns[0] + columns[1] + columns[1_000]) == ("patch", 10)
    model.cp.add(model.column(0) == model.column(1))
    assert ck.solve(model, workers=1).status == "infeasible"


def test_a_few_hundred_queens_are_not_a_small_model():
    model = ck.Queens(300).model()
    model.cp.add(model.column(0) + model.column(1) == model.column(2))
    result = ck.solve(model, workers=1)
    columns = dict(result.solution.cells)
    assert (result.strategy, columns[0] + columns[1]) == ("patch", columns[2])


def test_a_symmetric_tour_keeps_a_short_order():
    order = [(5, 5), (15, 3), (9, 9), (2, 17)]
    result = ck.solve(ck.KnightTour(20, closed=True, start=(0, 0), order=order, symmetry="half-turn"))
    assert result.strategy == "quotient"
    assert [square for square in result.solution.nodes if square in order] == order


def test_any_path_between_two_squares_needs_no_model():
    result = ck.solve(ck.SimplePath(8, start="a1", end="h8"))
    assert (result.strategy, len(result.solution.moves())) == ("bfs", 6)
