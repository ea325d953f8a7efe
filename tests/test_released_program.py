"""A program written against release 005ef33, using only what its manual calls public.

It passes on that release, and must pass on every later one. Never edit it to suit a change.
"""

import json
import pickle
from pathlib import Path

import networkx as nx
import pytest

import cpknight as ck
from cpknight.cli import main

NAMES = """BISHOP KING KNIGHT QUEEN ROOK Board Piece Comparison compare InputError InvalidSolution
TimeLimitExceeded strategy Options Result Status count solutions solve strategy_names Model draw read_board
read_graph read_graphs read_meetings MeetingModel Meeting Rendezvous QueensModel Queens Placement load save
CircuitModel HamiltonianCycle HamiltonianPath KnightTour LongestCycle LongestPath Tour"""


class Helix(ck.Board):
    def step(self, cell, offset):
        columns = self.shape[1]
        target = divmod((cell[0] + offset[0]) * columns + cell[1] + offset[1], columns)
        return target if target in self else None


def roads():
    graph = nx.Graph()
    edges = [("A", "B", 4), ("B", "C", 1), ("C", "A", 2), ("C", "D", 5), ("D", "A", 1.5)]
    graph.add_weighted_edges_from(edges, "km")
    return graph


def warnsdorff_or_the_model(problem, options):
    assert options.remaining() > 0
    result = ck.strategy("warnsdorff")(problem, options)
    return result if result.status == "feasible" else ck.CircuitModel(problem).solve(options)


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_names():
    assert set(NAMES.split()) <= set(ck.__all__)
    assert {"optimal", "feasible", "infeasible", "unknown"} == set(ck.Status)
    assert issubclass(ck.InputError, ValueError)


def test_boards_and_pieces():
    board = ck.Board.rectangle(3, 4).without(["a1"])
    assert (len(board), board.shape, board.cell("d3"), board.name((2, 1))) == (11, (3, 4), (0, 3), "b1")
    assert (board.step((0, 0), (1, 2)), board.step((0, 0), (2, 0)), "a1" in board) == ((1, 2), None, False)
    assert board == ck.Board.from_text("....\n....\n#...") == ck.Board(list(board))
    assert list(ck.Board.from_mask([[1, 0], [0, 1]])) == [(0, 0), (1, 1)]
    glued = [ck.Board.cylinder, ck.Board.torus, ck.Board.mobius, ck.Board.klein]
    assert [shape(5, 6).graph().number_of_edges() for shape in glued] == [84, 120, 84, 120]
    assert ck.Board.hexagon(4).graph(ck.KNIGHT).degree[0, 0] == 12
    assert ck.Board.box(5, 5, 5).graph(piece=ck.Piece.leaper(1, 2)).degree[2, 2, 2] == 24
    assert ck.Piece.rider(0, 1) | ck.BISHOP == ck.QUEEN
    assert ck.solve(ck.KnightTour(Helix.rectangle(4, 6), closed=True)).status == "feasible"


def test_problems_keep_their_arguments():
    tour = ck.KnightTour(5, closed=False, start="a1", end=(2, 2), piece=ck.KNIGHT)
    assert (tour.board, tour.closed, tour.start, tour.end) == (ck.Board.rectangle(5), False, (4, 0), (2, 2))
    assert (tour.piece, len(tour.graph)) == (ck.KNIGHT, 25)
    cycle = ck.HamiltonianCycle(roads(), start="A", weight="km", required=[("A", "B")])
    assert (cycle.weight, list(cycle.required), cycle.graph["A"]["B"]["km"]) == ("km", [("A", "B")], 4)
    queens = ck.Queens(6, number=5, placed=["a1"], blocked=["b3"], piece=ck.QUEEN)
    assert (queens.number, list(queens.placed), list(queens.blocked)) == (5, [(5, 0)], [(3, 1)])
    meeting = ck.Meeting(4, ["a1", "d4"], piece=[ck.KNIGHT, ck.KING], objective="longest")
    assert (meeting.starts, meeting.objective, meeting.weight) == (((3, 0), (0, 3)), "longest", None)
    longest = ck.LongestPath(3, start="a1", piece=ck.KNIGHT)
    assert len(meeting.board_or_graph) == 16
    assert len(longest.board_or_graph) == 9
    for problem in (tour, cycle, queens, meeting, longest):
        assert pickle.loads(pickle.dumps(problem)) in {problem}


def test_solving_and_results():
    result = ck.solve(ck.HamiltonianPath(roads(), start="B", weight="km"), time_limit=60, seed=1, workers=1)
    assert (result.status, result.objective, result.bound) == (ck.Status.OPTIMAL, 4.5, 4.5)
    assert result.solution == ck.Tour(["B", "C", "A", "D"], False)
    assert (result.reason, result.certificate, result.partial) == (None, None, None)
    assert (dict(result.values), result.customised, result.seconds > 0) == ({}, False, True)
    with pytest.raises(TypeError):
        bool(result)
    assert ck.solve(ck.LongestCycle(3)).objective == 8
    assert ck.solve(ck.Queens(3, number="max")).objective == 2
    meeting = ck.solve(ck.Meeting(roads(), ["B", "D", "A"], weight="km")).solution
    assert meeting == ck.Rendezvous("A", [["B", "C", "A"], ["D", "A"], ["A"]])

    refuted = ck.solve(ck.KnightTour(ck.Board.rectangle(4, 10), closed=True))
    assert (refuted.status, refuted.certificate["kind"]) == ("infeasible", "separator")
    refuted.problem.verify(refuted.certificate)
    with pytest.raises(ck.InvalidSolution):
        ck.Queens(4).verify(ck.Placement(["a1", "b2", "c3", "d4"]))


def test_listing_and_counting():
    assert len(list(ck.solutions(ck.Queens(6), limit=3))) == 3
    assert ck.count(ck.Queens(6), "backtracking", up_to_symmetry=True) == 1
    assert ck.count(ck.HamiltonianCycle(nx.dodecahedral_graph())) == 30
    assert ck.count(ck.KnightTour(5), "elimination") == 864
    with pytest.raises(ck.TimeLimitExceeded):
        ck.count(ck.Queens(30), "backtracking", time_limit=0.01)


def test_strategies():
    walks = {"first-move", "accessibility", "warnsdorff", "lookahead"}
    complete = {"auto", "cpsat", "cpsat-position", "patch", "cuts", "elimination", "backtracking"}
    square = ck.HamiltonianCycle(nx.cycle_graph(4))
    for problem, names in (
        (square, walks | complete),
        (ck.Queens(5), {"auto", "cpsat", "patch", "backtracking", "min-conflicts"}),
        (ck.Meeting(4, ["a1", "d4"]), {"auto", "cpsat", "bfs", "joint-bfs"}),
    ):
        assert names <= set(ck.strategy_names(problem))
        assert all(ck.solve(problem, name, workers=1).solution is not None for name in names)
    with pytest.raises(ck.InputError):
        ck.solve(square, "bfs")

    stuck = ck.solve(ck.KnightTour(8, start=(3, 2)), "warnsdorff", record=True)
    assert (stuck.status, stuck.stats["visited"]) == ("unknown", len(stuck.partial.nodes))
    assert {"steps", "backtracks", "restarts"} <= stuck.stats.keys()
    assert ck.solve(stuck.problem, warnsdorff_or_the_model, hint=stuck, workers=1).strategy == "cpsat"
    lean = ck.strategy("cpsat", params={"cp_model_presolve": False}, workers=1)
    assert len(ck.solve(ck.Queens(6), lean).solution.cells) == 6


def test_models_and_builders():
    model = ck.Model()
    x, y = (model.cp.new_int_var(1, 9, name) for name in "xy")
    model.cp.add(3 * x + 5 * y == 26)
    model.track("pair", [x, y])
    assert sorted(result.values["pair"] for result in model.solutions()) == [[2, 4], [7, 1]]
    assert model.solve(ck.Options(hint={"pair": [7, 1]}, workers=1)).values == {"pair": [7, 1]}

    circuit = ck.CircuitModel(ck.KnightTour(ck.Board.rectangle(5, 6), closed=True, start="a1"))
    circuit.cp.add(circuit.edge("a1", "b3") == circuit.visits("c3"))
    assert circuit.count() == 8
    circuit.cp.add(circuit.arc("a1", "b3") == 1)
    circuit.track("step", circuit.position("c2"))
    result = circuit.solve(workers=1)
    assert (result.values, result.customised, result.solution.closed) == ({"step": 29}, True, True)

    queens = ck.QueensModel(ck.Queens(6))
    queens.cp.add(queens.column(0) < queens.column(5))
    queens.cp.add(queens.queen("b6") == 0)
    assert queens.count() == 1

    meeting = ck.MeetingModel(ck.Meeting(8, ["a1", "d4"]))
    meeting.cp.add(meeting.meets_at("b2") == 1)
    assert meeting.solve().objective == meeting.distance(0, "b2") + meeting.distance(1, "b2") == 8


def test_files():
    Path("roads.csv").write_text("from,to,km\nBern,Basel,95\nBasel,Zurich,87\nZurich,Bern,122\n")
    Path("graphs.g6").write_text("Bw\nBg\n")
    Path("ring.txt").write_text("A ring\n...\n.#.\n...\n")
    Path("cases.txt").write_text("2\nA1 A1 A1\nb2, d3, f4\n")
    assert [graph.number_of_edges() for graph in ck.read_graphs("graphs.g6")] == [3, 2]
    assert len(ck.read_board("ring.txt")) == 8
    assert [ck.solve(case).objective for case in ck.read_meetings("cases.txt")] == [0, 2]

    result = ck.solve(ck.HamiltonianCycle(ck.read_graph("roads.csv"), weight="weight"))
    for suffix in ("json", "txt", "svg", "html"):
        ck.save(result, f"roads.{suffix}")
    loaded = ck.load("roads.json")
    assert (loaded.problem, loaded.solution, loaded.objective) == (result.problem, result.solution, 304)
    assert "Zurich" in Path("roads.txt").read_text()
    assert "<svg" in ck.draw(result)


@pytest.mark.usefixtures("warm_workers")
def test_comparing():
    strategies = {"model": "cpsat", "mine": lambda problem, options: ck.solve(problem, "backtracking")}
    comparison = ck.compare({"six": ck.Queens(6)}, strategies, seeds=range(2), time_limit=60, runs="r.jsonl")
    frame = comparison.to_frame()
    columns = """problem strategy seed status seconds peak_mb objective bound reason customised stats solved
        timed_out size certificate answered_by time_limit workers"""
    assert set(columns.split()) <= set(frame.columns)
    assert (frame["solved"].tolist(), set(frame["size"])) == ([True] * 4, {36})
    assert (comparison.errors, comparison.contradictions, len(comparison.environments)) == ([], [], 1)
    assert "mine" in comparison.to_markdown()
    assert len(comparison.to_csv().splitlines()) == 1 + len(ck.load("r.jsonl").to_frame()) == 5


def test_the_command_line(capsys):
    def run(line):
        return main(line.split()), capsys.readouterr().out

    assert run("queens 6 --count") == (0, "4\n")
    assert json.loads(run("queens 6 --placed b1 --count --json")[1]) == {"format": 1, "count": 1}
    status, out = run("meet a1 a8 h1 h8 --objective longest --json --output meeting.json")
    keys = "format status problem solution objective bound reason certificate partial strategy seconds stats"
    assert {*keys.split(), "values", "customised"} <= json.loads(out).keys()
    assert (status, json.loads(out)["objective"]) == (0, 4)
    statuses = {
        "verify meeting.json": 0,
        "tour torus:4x4 --closed --piece king --without a1 --seed 1 --workers 1 --time-limit 60": 0,
        "tour 8 --start j9": 2,
        "tour 5x5 --closed": 3,
        "tour 8 --start 3,2 --strategy warnsdorff": 4,
    }
    assert {line: run(line)[0] for line in statuses} == statuses
