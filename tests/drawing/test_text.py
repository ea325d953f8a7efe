import networkx as nx
import pytest

from cpknight import (
    ROOK,
    Board,
    HamiltonianCycle,
    HamiltonianPath,
    InputError,
    KnightTour,
    LongestPath,
    Meeting,
    Placement,
    Problem,
    Queens,
    Result,
    Tour,
    draw,
)
from cpknight.core.problem import Described
from cpknight.drawing.text import solution_text
from cpknight.tours.pictures.starts import all_starts_text
from tests.drawing.examples import MARKUP, met, solved, toured
from tests.files import saved

RING = KnightTour(Board.rectangle(3).without(["b2"]), closed=True)
RING_TOUR = Tour(["a1", "b3", "c1", "a2", "c3", "b1", "a3", "c2"], closed=True)


def lines(result, *, full=False):
    return (saved(result, ".txt") if full else str(result)).splitlines()


def test_a_tour_is_its_board_with_step_numbers():
    assert str(solved(RING, RING_TOUR, seconds=1.5)).splitlines() == [
        "feasible: closed knight's tour of the 3x3 board with 1 hole",
        "3  7 2 5",
        "2  4 # 8",
        "1  1 6 3",
        "   a b c",
    ]


def test_a_hexagon_has_slanted_rows_that_name_their_first_cells():
    board = Board.hexagon(2).without([(0, 0)])
    assert solution_text(KnightTour(board), Tour(board)).splitlines() == [
        "-1,0   1 2",
        "0,-1  3 # 4",
        "1,-1   5 6",
    ]


def test_a_box_is_a_table_for_each_layer():
    text = solution_text(KnightTour(Board.box(2, 1, 2)), Tour([(1, 0, 1), (0, 0, 0)]))
    assert text == "layer 0\n0  2 .\n   0 1\n\nlayer 1\n0  . 1\n   0 1"


def test_a_cycle_repeats_its_first_node_below_its_cost_and_bound():
    graph = nx.Graph()
    graph.add_weighted_edges_from([(1, 2, 0.1), (2, 3, 0.2), (3, 1, 0)])
    problem, tour = HamiltonianCycle(graph, weight="weight"), Tour([1, 3, 2], closed=True)
    result = Result(status="feasible", problem=problem, solution=tour, objective=0.1 + 0.2, bound=0.25)
    assert lines(result)[1:] == ["cost 0.3, bound 0.25", "1 3 2 1"]


def test_labels_stay_one_word_each_and_cannot_steer_a_terminal():
    labels = ["New York", "", "\x1b[2J", "a\nb"]
    problem = HamiltonianPath(nx.path_graph(labels))
    assert solution_text(problem, Tour(labels)) == r'"New York" "" \x1b[2J a\nb'
    assert str(toured(HamiltonianPath(nx.path_graph([MARKUP, 1]), start=MARKUP))).count("\x1b") == 0


def test_a_placement_shows_its_piece_and_the_blocked_squares():
    problem = Queens(2, blocked=["a2"], piece=ROOK)
    assert solution_text(problem, Placement(["a1", "b2"])) == "2  x R\n1  R .\n   a b"


def test_a_meeting_gives_the_square_the_objective_and_each_route():
    assert lines(met(Meeting(8, ["a1", "b3"], objective="longest"), (5, 1)))[1:] == [
        "longest 1 move",
        "meet at b3, by these routes:",
        "a1 b3 (1)",
        "b3 (0)",
    ]


def test_a_stuck_walk_is_shown_below_the_reason():
    result = Result(status="unknown", problem=RING, reason="it got stuck", partial=Tour(["a1", "b3"]))
    assert lines(result)[1:4] == ["it got stuck", "the best attempt visits 2 of 8 squares", "3  . 2 ."]


def test_a_customised_result_says_so_and_gives_its_values():
    first, *_, last = lines(solved(RING, RING_TOUR, customised=True, values={"turns": [1, 0]}))
    assert "customised" in first
    assert last == "turns = [1, 0]"


def test_a_model_of_ones_own_has_status_objective_and_values():
    result = Result(status="optimal", objective=7, bound=7, values={"x": 3, "y": {(0, 1): [4]}})
    assert lines(result) == ["optimal", "objective 7", "x = 3", "y = {(0, 1): [4]}"]


def test_a_large_tour_is_summarised_unless_wanted_in_full():
    board = Board.rectangle(120)
    result = Result(status="feasible", problem=KnightTour(board), solution=Tour(board))
    assert len(str(result)) < 300
    assert "--output FILE.txt" in lines(result)[-1]
    steps = [int(step) for row in lines(result, full=True)[1:-1] for step in row.split()[1:]]
    assert steps == list(range(1, len(board) + 1))


def test_queens_on_a_huge_frame_are_listed_by_name():
    problem, cells = Queens(30_000), [(row, row) for row in range(30_000)]
    result = Result(status="feasible", problem=problem, solution=Placement(cells))
    listed = lines(result, full=True)[1].split()
    assert listed[::997] == [problem.name(cell) for cell in cells[::997]]
    assert len(str(result)) < 300


def test_all_starts_tells_success_from_proof_from_progress():
    outcomes = [("feasible", {}), ("infeasible", {}), ("unknown", {"visited": 3}), ("unknown", {})]
    results = [
        Result(status=status, problem=KnightTour(2, start=cell), stats=stats)
        for cell, (status, stats) in zip(Board.rectangle(2), outcomes, strict=True)
    ]
    text = all_starts_text(results)
    assert text.splitlines()[1:3] == ["2  T x", "1  3 ?"]
    assert all(total in text for total in ["1 of 4", "impossible from 1", "undecided from 2"])


@pytest.mark.parametrize(
    ("problems", "complaint"),
    [
        ([], "empty"),
        ([KnightTour(5)], "from a square"),
        ([Queens(5)], "from a square"),
        ([KnightTour(5, start="a1"), KnightTour(6, start="b1")], "b1 is for another board"),
    ],
)
def test_all_starts_refuses_results_that_are_not_starts_on_one_board(problems, complaint):
    with pytest.raises(InputError, match=complaint):
        all_starts_text([Result(status="unknown", problem=problem) for problem in problems])


def test_a_conflict_is_named_once():
    for reason in (None, 'the rules "a" and "b" cannot hold together'):
        text = str(Result(status="infeasible", conflict=("a", "b"), reason=reason))
        assert (text.count('"a"'), text.count('"b"')) == (1, 1)


def test_a_weighted_longest_path_gives_its_weight():
    graph = nx.Graph([(0, 1, {"km": 5})])
    assert lines(solved(LongestPath(graph, weight="km"), Tour([0, 1])))[1] == "weight 5"


def test_tracked_values_print_without_a_model_and_have_no_picture():
    result = Result(status="feasible", problem=Problem(), solution={"x": 3}, values={"x": 3})
    assert lines(result) == ["feasible: Problem", "x = 3"]
    with pytest.raises(InputError, match="no board or graph to draw"):
        draw(result)


def test_a_loaded_tour_of_a_users_problem_shows_its_nodes():
    result = Result(status="feasible", problem=Described("mine"), solution=Tour([1, 2]))
    assert lines(result) == ["feasible: mine", "nodes = (1, 2)", "closed = False"]
