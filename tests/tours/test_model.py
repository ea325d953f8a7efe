"""The tour builder."""

import networkx as nx
import pytest

import cpknight as ck


def knight(rows, columns, **keywords):
    return ck.CircuitModel(ck.KnightTour(ck.Board.rectangle(rows, columns), **keywords))


@pytest.mark.parametrize(
    ("rows", "columns", "keywords", "tours"),
    [
        (3, 4, {}, 8),
        (3, 7, {}, 52),
        (4, 4, {}, 0),
        (5, 5, {"start": "c3"}, 64),
        (5, 5, {"end": "c3"}, 64),
        (3, 10, {"closed": True}, 16),
        (5, 6, {"closed": True}, 8),
        (5, 6, {"closed": True, "start": "c3"}, 8),
    ],
)
def test_published_counts(rows, columns, keywords, tours):
    assert knight(rows, columns, **keywords).count() == tours


def test_a_square_without_moves_is_not_ignored():
    assert knight(3, 3, closed=True).solve().status == "infeasible"
    assert knight(3, 3).count() == 0


@pytest.mark.parametrize(
    ("graph", "paths", "cycles"),
    [
        (nx.empty_graph(1), 1, 0),
        (nx.Graph([(0, 0)]), 1, 0),
        (nx.DiGraph([(0, 0)]), 1, 0),
        (nx.empty_graph(2), 0, 0),
        (nx.Graph([(0, 1)]), 1, 0),
        (nx.MultiGraph([(0, 1), (0, 1)]), 1, 0),
        (nx.DiGraph([(0, 1)]), 1, 0),
        (nx.DiGraph([(0, 1), (1, 0)]), 2, 1),
        (nx.Graph([(0, 1), (1, 2), (2, 0), (3, 3)]), 0, 0),
        (nx.MultiGraph([(0, 1), (0, 1), (1, 2), (2, 0), (2, 2)]), 3, 1),
    ],
)
def test_tiny_graphs_loops_and_parallel_edges(graph, paths, cycles):
    assert ck.CircuitModel(ck.HamiltonianPath(graph)).count() == paths
    assert ck.CircuitModel(ck.HamiltonianCycle(graph)).count() == cycles


def test_a_graph_without_nodes_never_reaches_the_solver():
    with pytest.raises(ck.InputError, match="node"):
        ck.CircuitModel(ck.HamiltonianCycle(nx.Graph()))


def test_an_edge_is_the_same_either_way_and_by_any_name():
    model = knight(5, 6, closed=True)
    assert model.edge("a1", "b3").index == model.edge((2, 1), "A1").index
    assert model.count() == 8


def test_a_rule_on_an_edge_splits_the_tours():
    tours = list(ck.solutions(ck.KnightTour(ck.Board.rectangle(3, 7)), "backtracking"))
    using = sum({(0, 2), (1, 4)} in map(set, tour.moves()) for tour in tours)
    assert 0 < using < 52
    for used, expected in [(1, using), (0, 52 - using)]:
        model = knight(3, 7)
        model.cp.add(model.edge((0, 2), (1, 4)) == used)
        assert model.count() == expected


def test_in_a_directed_graph_an_edge_is_an_arc():
    model = ck.CircuitModel(ck.HamiltonianCycle(nx.complete_graph(3, nx.DiGraph), start=0))
    model.cp.add(model.edge(0, 2) == 1)
    assert [result.solution.nodes for result in model.solutions()] == [(0, 2, 1)]


@pytest.mark.parametrize("accessor", [ck.CircuitModel.edge, ck.CircuitModel.arc])
@pytest.mark.parametrize("other", ["a1", "a2"])
def test_a_pair_that_is_no_move_is_constant_false(accessor, other):
    model = knight(3, 4)
    model.cp.add_bool_or([~accessor(model, "a1", other)])
    assert model.solve().status == "feasible"
    model.cp.add_bool_or([accessor(model, "a1", other)])
    assert model.solve().status == "infeasible"


def test_an_arc_tells_the_two_directions_apart():
    model = knight(5, 6, closed=True, start="a1")
    arc = model.arc("a1", "b3")
    assert model.count() == 16
    model.cp.add(arc == 1)
    assert [result.solution.nodes[:2] for result in model.solutions()] == [((4, 0), (2, 1))] * 8


@pytest.mark.parametrize("second", ["b3", "c2"])
def test_no_symmetry_is_broken_unasked(second):
    model = knight(6, 6, closed=True, start="a1")
    model.cp.add(model.position(second) == 1)
    assert model.solve().solution.nodes[1] == model.problem.board.cell(second)


def test_positions_on_a_cycle_need_a_start():
    model = knight(5, 6, closed=True)
    with pytest.raises(ck.InputError, match="start"):
        model.position("a1")
    assert model.count() == 8


def test_helper_variables_are_made_on_first_use_and_once():
    model = knight(3, 4)
    sizes = [len(model.cp.proto.variables)]
    for _ in range(2):
        model.edge("a1", "b3")
        model.position("a1")
        sizes.append(len(model.cp.proto.variables))
    edge, positions, parities = 1, 12, 2
    assert sizes[0] + edge + positions + parities == sizes[1] == sizes[2]


def test_a_longest_path_can_be_kept_from_a_node():
    model = ck.CircuitModel(ck.LongestPath(nx.path_graph(6)))
    model.cp.add(model.visits(2) == 0)
    result = model.solve()
    assert (result.status, result.objective, set(result.solution.nodes)) == ("optimal", 2, {3, 4, 5})


def test_counting_up_to_symmetry():
    assert knight(3, 4).count(up_to_symmetry=True) == 3
    assert knight(5, 6, closed=True).count(up_to_symmetry=True) == 3
    with pytest.raises(ck.InputError, match="no frame"):
        ck.CircuitModel(ck.HamiltonianCycle(nx.cycle_graph(4))).count(up_to_symmetry=True)


def test_symmetry_keeps_directions_apart_once_they_are_used():
    model = knight(3, 4)
    model.position("a1")
    assert (model.count(), model.count(up_to_symmetry=True)) == (16, 4)


def test_bad_arguments_are_named():
    model = ck.CircuitModel(ck.KnightTour(ck.Board.rectangle(5).without(["c3"])))
    on_a_graph = ck.CircuitModel(ck.HamiltonianPath(nx.path_graph(3)))
    for call, message in [
        (lambda: model.edge("a1", "j9"), '"j9" is not on'),
        (lambda: model.arc((7, 7), "a1"), r"\(7, 7\) is not on"),
        (lambda: model.visits("c3"), '"c3" is a hole'),
        (lambda: model.position(None), "None is not a cell"),
        (lambda: on_a_graph.edge([1], 2), r"\[1\] is not a node"),
        (lambda: ck.CircuitModel(8), "takes a tour problem.* not 8"),
        (lambda: ck.CircuitModel(ck.Queens(8)), "takes a tour problem"),
    ]:
        with pytest.raises(ck.InputError, match=message):
            call()
