import subprocess
import sys

import networkx as nx
import pytest

import cpknight as ck
from cpknight import Board, KnightTour, Queens
from tests.brute_force import has_attack

MOVE_ORDER = [(-1, 2), (-2, 1), (-2, -1), (-1, -2), (1, -2), (2, -1), (2, 1), (1, 2)]


def replayed(events):
    occupied = []
    for event in events:
        occupied.append(event) if event >= 0 else occupied.remove(~event)
    return occupied


def test_first_move_follows_the_fixed_order_until_stuck():
    board, walk = Board.rectangle(8), [(0, 0)]
    while onward := [
        cell for offset in MOVE_ORDER if (cell := board.step(walk[-1], offset)) and cell not in walk
    ]:
        walk.append(onward[0])
    result = ck.solve(KnightTour(8), "first-move")
    assert (result.status, result.solution) == ("unknown", None)
    assert (list(result.partial.nodes), result.stats["visited"]) == (walk, len(walk))


def test_warnsdorff_gets_stuck_on_8x8_from_one_square_only():
    results = {cell: ck.solve(KnightTour(8, start=cell), "warnsdorff") for cell in Board.rectangle(8)}
    assert [cell for cell, result in results.items() if result.status == "unknown"] == [(3, 2)]


def test_warnsdorff_with_random_ties_nearly_always_finishes():
    """Knuth gives 97.9%."""
    cells = list(Board.rectangle(8))
    results = [
        ck.solve(KnightTour(8, start=cells[seed % 64]), "warnsdorff", seed=seed) for seed in range(1, 641)
    ]
    assert 0.96 < sum(result.status == "feasible" for result in results) / 640 < 0.995


def test_lookahead_breaks_ties_one_move_further_on():
    graph = nx.empty_graph(7)
    graph.add_edges_from([(0, 1), (0, 2), (1, 3), (2, 4), (3, 5), (3, 6), (4, 5), (5, 6)])
    problem = ck.HamiltonianPath(graph, start=0)
    results = [ck.solve(problem, strategy) for strategy in ("warnsdorff", "lookahead")]
    assert [(result.solution or result.partial).nodes[1] for result in results] == [1, 2]


def test_accessibility_starts_again_a_bounded_number_of_times():
    assert ck.solve(KnightTour(8), "accessibility").status == "feasible"
    result = ck.solve(KnightTour(4), "accessibility")
    assert (result.status, result.stats["restarts"]) == ("unknown", 999)
    assert result.stats["visited"] == len(result.partial.nodes) < 16


def test_a_walk_that_does_not_close_is_unknown():
    result = ck.solve(KnightTour(5, closed=True), "warnsdorff")
    assert (result.status, result.stats["visited"]) == ("unknown", 25)


def test_backtracking_takes_a_graph_in_its_node_order():
    graph = nx.empty_graph("acbd")
    graph.add_edges_from(["ad", "ab", "db", "bc", "cd", "ac"])
    assert ck.solve(ck.HamiltonianCycle(graph), "backtracking").solution.nodes == tuple("acbd")


def test_backtracking_has_no_recursion_limit():
    assert ck.solve(ck.HamiltonianCycle(nx.cycle_graph(5000)), "backtracking").stats["steps"] == 5000


def test_backtracking_gets_no_help_from_proofs():
    result = ck.solve(KnightTour(Board.rectangle(3, 5), closed=True), "backtracking")
    assert (result.status, result.certificate) == ("infeasible", None)
    assert result.stats["steps"] == result.stats["backtracks"] > 100


def test_queens_backtracking_is_the_textbook_search():
    result = ck.solve(Queens(8), "backtracking")
    assert [column for _, column in result.solution.cells] == [0, 4, 7, 5, 2, 6, 1, 3]
    assert (result.stats["steps"], result.stats["backtracks"]) == (113, 105)


@pytest.mark.parametrize("size", [4, 6, 8, 200])
def test_min_conflicts_places_queens(size):
    cells = ck.solve(Queens(size), "min-conflicts", seed=size).solution.cells
    assert (len(cells), has_attack(cells)) == (size, False)


def test_min_conflicts_never_claims_a_proof():
    result = ck.solve(Queens(3), "min-conflicts")
    assert (result.status, result.stats["restarts"]) == ("unknown", 49)


def test_joint_bfs_takes_three_knights_and_refuses_four():
    assert ck.solve(ck.Meeting(8, ["b2", "d3", "f4"]), "joint-bfs").objective == 2
    with pytest.raises(ck.InputError, match=r"64\^4"):
        ck.solve(ck.Meeting(8, ["a1", "a8", "h1", "h8"]), "joint-bfs")


@pytest.mark.parametrize(
    ("problem", "strategy"),
    [
        (KnightTour(Board.rectangle(3, 4)), "backtracking"),
        (KnightTour(8), "accessibility"),
        (Queens(6), "backtracking"),
        (Queens(8, placed=["a1"]), "min-conflicts"),
    ],
)
def test_a_record_replays_to_the_solution(problem, strategy):
    result = ck.solve(problem, strategy, record=True)
    cells, solution = list(problem.board), result.solution
    occupied = {cells[number] for number in replayed(result.stats["search"])}
    assert occupied == set(solution.cells if isinstance(problem, Queens) else solution.nodes)
    assert not result.stats["search_capped"]
    assert "search" not in ck.solve(problem, strategy).stats


def test_a_long_record_is_capped_and_the_search_goes_on():
    result = ck.solve(KnightTour(4), "backtracking", record=True)
    assert (len(result.stats["search"]), result.stats["search_capped"]) == (20_000, True)
    assert result.stats["steps"] == ck.solve(KnightTour(4), "backtracking").stats["steps"]


def test_a_search_that_runs_out_of_time_keeps_its_longest_walk():
    result = ck.solve(KnightTour(9, closed=True), "backtracking", time_limit=0.3)
    assert (result.status, len(result.partial.nodes)) == ("unknown", result.stats["visited"])


def test_baselines_do_not_load_cp_sat():
    script = (
        "import sys, cpknight as ck\n"
        "ck.solve(ck.KnightTour(5), 'warnsdorff'); ck.count(ck.Queens(5), 'backtracking')\n"
        "print('ortools' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "False\n"
