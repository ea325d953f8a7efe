"""Each problem, strategy, certificate, saved file and picture on the boards and pieces that are not plain."""

import dataclasses
import itertools
import pickle
from xml.etree import ElementTree

import networkx as nx
import pytest

import cpknight as ck
from cpknight import Board, Piece
from cpknight.comparison.fingerprints import problem_fingerprint
from tests.boards import shapes

HORSE = Piece.leaper(1, 2, lame=True)
EAST_AND_ABOUT = Piece.from_offsets([(0, 1), (1, 0), (-1, -1), (1, -2)])
WALLED = Board.rectangle(3).with_walls([("a1", "b1"), ("b2", "c2"), ("b2", "b3"), ("a2", "b3")])

SETTINGS = {
    "walls": (WALLED, ck.QUEEN, Piece.leaper(0, 1) | ck.KNIGHT),
    "lame": (Board.rectangle(3, 4).without(["b2"]), HORSE | ck.ROOK, HORSE | Piece.leaper(1, 1)),
    "one-way": (Board.torus(3), EAST_AND_ABOUT, EAST_AND_ABOUT),
    "triangle": (Board.triangle(3), ck.ROOK, ck.KNIGHT),
    "cube": (Board.cube(1), ck.QUEEN, Piece.leaper(0, 1)),
    "band": (Board.from_tiles(shapes.twisted_band(2, 5)).without([(0,)]), ck.KING, ck.KNIGHT | ck.BISHOP),
}
each_setting = pytest.mark.parametrize("name", SETTINGS)


def check_round_trip(result, path):
    ck.save(result, path / "result.json")
    loaded = ck.load(path / "result.json")
    assert loaded.problem == result.problem == pickle.loads(pickle.dumps(result.problem))
    result.problem.verify(loaded.solution or loaded.certificate)
    assert (str(loaded), ck.draw(loaded)) == (str(result), ck.draw(result))
    assert ElementTree.fromstring(ck.draw(loaded)).tag.endswith("svg")


def independent_sets(graph, size):
    return [nodes for nodes in itertools.combinations(graph, size) if not graph.subgraph(nodes).edges]


def check_queens(place, graph, path, **piece):
    most = max(size for size in range(1, 7) if independent_sets(graph, size))
    best = ck.solve(ck.Queens(place, number="max", **piece))
    assert (best.status, best.objective) == ("optimal", most)
    check_round_trip(best, path)
    problem = dataclasses.replace(best.problem, number=most)
    for strategy in ("cpsat", "backtracking"):
        assert ck.count(problem, strategy) == len(independent_sets(graph, most))
    for strategy in ("auto", "patch", "min-conflicts"):
        assert ck.solve(problem, strategy).status == "feasible"
    for impossible in ({"number": most + 1}, {"number": 2, "placed": next(iter(graph.edges))}):
        result = ck.solve(dataclasses.replace(problem, **impossible), proof=True)
        assert result.status == "infeasible"
        check_round_trip(result, path)
    with pytest.raises(ck.InvalidSolution, match="attack each other"):
        best.problem.verify(ck.Placement(list(graph.edges)[-1]))


@each_setting
def test_queens(name, tmp_path):
    board, piece, _ = SETTINGS[name]
    check_queens(board, board.graph(piece), tmp_path, piece=piece)


@pytest.mark.parametrize(
    "graph", [nx.petersen_graph(), nx.DiGraph([("a", (1, 2)), (3, (1, 2)), (3, "d")])], ids=str
)
def test_queens_on_a_graph(graph, tmp_path):
    nx.set_node_attributes(graph, nx.circular_layout(graph), "pos")
    check_queens(graph, graph, tmp_path)


def test_a_row_cut_by_a_wall_holds_two_pieces():
    board = Board.rectangle(2).with_walls([("a1", "b1")])
    assert ck.count(ck.Queens(board, piece=ck.ROOK), "cpsat") == 3


@pytest.mark.parametrize(
    "piece", [ck.QUEEN | Piece.from_offsets([(1, 2), (-3, 1)]), ck.QUEEN | HORSE], ids=str
)
def test_patching_heeds_attacks_in_either_direction(piece):
    result = ck.solve(ck.Queens(Board.rectangle(60).without([(9, 9)]), piece=piece), "patch")
    assert len(result.solution.cells) == 60


@pytest.mark.parametrize("place", [Board.cube(2), nx.path_graph(3)], ids=str)
def test_without_a_frame_the_number_must_be_given(place):
    with pytest.raises(ck.InputError, match="give the number"):
        ck.Queens(place)


@each_setting
def test_tours(name, tmp_path):
    board, _, piece = SETTINGS[name]
    cycles = list(nx.simple_cycles(board.graph(piece)))
    tours = sum(len(cycle) == len(board) for cycle in cycles)
    problem = ck.KnightTour(board, closed=True, piece=piece)
    for strategy in ("auto", "backtracking", "elimination"):
        assert ck.count(problem, strategy) == tours
    for strategy in ("cpsat", "cpsat-position", "patch", "cuts"):
        assert ck.solve(problem, strategy).status == ("feasible" if tours else "infeasible")
    check_round_trip(ck.solve(problem, proof=True), tmp_path)
    assert ck.solve(ck.LongestCycle(board, piece=piece)).objective == max(map(len, cycles), default=None)


@each_setting
def test_meetings(name, tmp_path):
    board, _, piece = SETTINGS[name]
    graph, starts = board.graph(piece), list(board)[1::2]
    distances = [nx.single_source_shortest_path_length(graph, start) for start in starts]
    totals = [sum(own[cell] for own in distances) for cell in board if all(cell in own for own in distances)]
    for strategy in ("auto", "cpsat", "bfs"):
        result = ck.solve(ck.Meeting(board, starts, piece=piece), strategy, proof=True)
        assert result.objective == min(totals, default=None)
    check_round_trip(result, tmp_path)


def test_a_saved_graph_keeps_its_positions_but_not_in_its_fingerprint(tmp_path):
    bare, graph = nx.cycle_graph(5), nx.cycle_graph(5)
    nx.set_node_attributes(graph, {node: (node, node * node) for node in graph}, "pos")
    result = ck.solve(ck.HamiltonianCycle(graph))
    check_round_trip(result, tmp_path)
    assert ck.draw(result) != ck.draw(dataclasses.replace(result, problem=ck.HamiltonianCycle(bare)))
    assert problem_fingerprint(result.problem) == problem_fingerprint(ck.HamiltonianCycle(bare))


@pytest.mark.usefixtures("warm_workers")
def test_a_comparison_takes_them_all():
    problems = [ck.KnightTour(Board.cube(2)), ck.Queens(WALLED), ck.Queens(nx.path_graph(3), number=2)]
    assert set(ck.compare(problems, ["backtracking"]).to_frame()["status"]) == {"feasible"}
