import re
import signal
import subprocess
import sys
import threading
import time

import networkx as nx
import pytest

import cpknight as ck
from cpknight import KnightTour, Queens, Result, Tour

SQUARE = ck.HamiltonianCycle(nx.cycle_graph(4))
# Far longer than any limit here, but short enough to tell a limit that was ignored.
PATIENCE = 10


def cities(count):
    places = nx.get_node_attributes(nx.random_geometric_graph(count, 0, seed=0), "pos")
    graph = nx.complete_graph(count)
    for u, v in graph.edges:
        graph[u][v]["km"] = sum((a - b) ** 2 for a, b in zip(places[u], places[v], strict=True)) ** 0.5
    return graph


@pytest.mark.parametrize("problem", [KnightTour(10), Queens(12), ck.Meeting(6, ["a1", "f2"])], ids=repr)
def test_the_same_seed_gives_the_same_answer(problem):
    for strategy in set(ck.strategy_names(problem)) - {
        "backtracking",
        "elimination",
        "cpsat-position",
        "accessibility",
    }:
        first, second = (ck.solve(problem, strategy, seed=3, workers=1) for _ in range(2))
        assert (first.solution, first.partial) == (second.solution, second.partial), strategy


@pytest.mark.parametrize(
    "problem", [KnightTour(6), KnightTour(8, closed=True), Queens(8), Queens(40)], ids=repr
)
def test_seeds_give_variety(problem):
    assert len({ck.solve(problem, seed=seed).solution for seed in range(6)}) > 2


@pytest.mark.parametrize("strategy", ["auto", "cpsat"])
@pytest.mark.parametrize(
    "problem", [KnightTour(6, closed=True), KnightTour(6, start="b2"), Queens(10)], ids=repr
)
def test_a_valid_hint_comes_back(problem, strategy):
    hint = ck.solve(problem, seed=7).solution
    found = ck.solve(problem, strategy, hint=hint, workers=1).solution
    assert problem.identity(found) == problem.identity(hint)


@pytest.mark.parametrize(
    "problem", [KnightTour(600, closed=True), Queens(10**6), ck.Meeting(600, ["a1", (0, 599)])], ids=repr
)
def test_time_limits_cover_building(problem):
    for strategy in set(ck.strategy_names(problem)) - {"cuts", "elimination"}:
        result = ck.solve(problem, strategy, time_limit=0.01)
        assert (result.status, result.seconds < PATIENCE) == ("unknown", True), strategy
        assert "time limit" in result.reason


@pytest.mark.parametrize("strategy", ["auto", "cpsat", "backtracking"])
def test_a_count_or_a_listing_never_stops_short_in_silence(strategy):
    with pytest.raises(ck.TimeLimitExceeded):
        ck.count(Queens(20), strategy, time_limit=0.2)
    with pytest.raises(ck.TimeLimitExceeded):
        list(ck.solutions(KnightTour(8), strategy, time_limit=0.2))


def test_solutions_are_lazy():
    assert len(set(ck.solutions(KnightTour(8), limit=5))) == 5
    assert len(next(ck.solutions(KnightTour(150))).nodes) == 22_500
    assert list(ck.solutions(Queens(8), limit=0)) == []


def test_counts_up_to_symmetry_use_only_what_keeps_the_problem():
    assert ck.count(KnightTour(5, start="a1"), up_to_symmetry=True) == 152
    assert ck.count(KnightTour(ck.Board.rectangle(3, 4)), up_to_symmetry=True) == 3
    assert ck.count(Queens(8, placed=["a1"]), up_to_symmetry=True) == 2
    assert ck.count(Queens(8, placed=["b1"]), up_to_symmetry=True) == 8


@pytest.mark.parametrize("kind", [ck.HamiltonianCycle, ck.HamiltonianPath])
def test_when_time_runs_out_the_best_tour_so_far_comes_back(kind):
    result = ck.solve(kind(cities(300), weight="km"), time_limit=2, workers=1)
    assert result.status == "feasible"
    # A random tour of the unit square would be over 100 long, and the best is about 13.
    assert 0 < result.bound < result.objective < 20


def test_the_longest_tour_of_a_board_with_unequal_colours():
    results = [ck.solve(ck.LongestCycle(51)), ck.solve(ck.LongestPath(51, start="b1"))]
    assert [(result.status, result.objective) for result in results] == [("optimal", 2600), ("optimal", 2599)]


def test_a_users_strategy_is_verified_and_filled_in():
    def mine(problem, options):
        assert (options.seed, options.time_limit) == (4, 9)
        return Result(status="feasible", solution=ck.Placement(["b4", "d3", "a2", "c1"]))

    result = ck.solve(Queens(4), mine, seed=4, time_limit=9)
    assert (result.strategy, result.problem, result.solution.cells[0]) == ("mine", Queens(4), (0, 1))


@pytest.mark.parametrize(
    "result",
    [
        Result(status="feasible"),
        Result(status="feasible", solution=Tour([0, 2, 1, 3], True)),
        Result(status="feasible", solution={"kind": "degree", "nodes": []}),
        Result(status="infeasible", solution=Tour([0, 1, 2, 3], True)),
        Result(status="infeasible", certificate={"kind": "separator", "nodes": [0]}),
        Result(status="infeasible", certificate=Tour([0, 1, 2, 3], True)),
    ],
)
def test_a_users_wrong_answer_is_refused(result):
    with pytest.raises(ck.InvalidSolution):
        ck.solve(SQUARE, lambda problem, options: result)


def test_a_named_strategy_keeps_its_settings():
    hasty = ck.strategy("cpsat", params={"stop_after_presolve": True}, workers=1)
    assert ck.solve(KnightTour(8), hasty).status == "unknown"
    assert hasty(KnightTour(8), ck.Options()).strategy == "cpsat"


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: ck.solve(8), "8 is not a problem"),
        (lambda: ck.solve(SQUARE, "magic"), '"magic" is not a strategy'),
        (lambda: ck.solve(SQUARE, "bfs"), '"bfs" is for other problems'),
        (lambda: ck.solve(ck.LongestPath(4), "warnsdorff"), "cannot tell which solution is best"),
        (lambda: ck.solve(SQUARE, lambda problem, options: None), "must return a Result"),
        (lambda: ck.solve(SQUARE, time_limit=-1), "-1"),
        (lambda: ck.solve(SQUARE, time_limit=float("nan")), "nan"),
        (lambda: ck.solve(SQUARE, workers=0), "not 0"),
        (lambda: ck.solve(SQUARE, params={"speed": 11}), '"speed" is not a CP-SAT parameter'),
        (lambda: ck.solve(SQUARE, hint=[0, 1]), "the hint must be a Tour"),
        (lambda: ck.solve(SQUARE, hint=Tour([0, 9])), "in the hint, 9 is not a node"),
        (lambda: ck.solutions(SQUARE, "warnsdorff"), "cannot list every solution"),
        (lambda: ck.solutions(SQUARE, limit=-1), "-1"),
        (lambda: ck.count(Queens(5), "min-conflicts"), "cannot list every solution"),
        (lambda: ck.count(SQUARE, up_to_symmetry=True), "no frame"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ck.InputError, match=re.escape(message)):
        call()


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_ctrl_c_stops_a_search():
    calls = [
        "solve(KnightTour(2000))",
        "solve(KnightTour(9, closed=True), 'backtracking')",
        "count(Queens(30))",
    ]
    script = (
        "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "from cpknight import KnightTour, QueensModel, Queens, count, solve\n"
        "solve(KnightTour(12))  # So that the signals come during the searches, not the imports.\n"
    )
    for call in calls:
        script += (
            f"try:\n print(flush=True); {call}\nexcept KeyboardInterrupt:\n print('stopped', flush=True)\n"
        )
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE, text=True) as process:
        watchdog = threading.Timer(6 * PATIENCE, process.kill)
        watchdog.start()
        try:
            for call in calls:
                assert process.stdout.readline() == "\n"
                time.sleep(0.3)
                process.send_signal(signal.SIGINT)
                sent = time.monotonic()
                assert (process.stdout.readline(), time.monotonic() - sent < PATIENCE) == (
                    "stopped\n",
                    True,
                ), call
            assert process.wait(PATIENCE) == 0
        finally:
            watchdog.cancel()
            process.kill()


@pytest.mark.parametrize("strategy", ["auto", "cpsat"])
def test_a_meeting_tells_near_ties_from_ties(strategy):
    roads = nx.Graph([(0, 1, {"km": 0.25}), (1, 2, {"km": 10**13})])
    problem = ck.Meeting(roads, [1, 1, 2], weight="km")
    assert [meeting.point for meeting in ck.solutions(problem, strategy)] == [1]


def test_a_meeting_adds_huge_and_small_weights_exactly():
    roads = nx.Graph([(0, 1, {"km": 2**60}), (1, 2, {"km": 1.0}), (2, 3, {"km": 2**60 + 1})])
    assert [meeting.point for meeting in ck.solutions(ck.Meeting(roads, [0, 3, 2], weight="km"))] == [2]


def test_a_stuck_walk_serves_as_a_hint():
    problem = KnightTour(8, start=(3, 2))
    assert ck.solve(problem, "cpsat", hint=ck.solve(problem, "warnsdorff")).status == "feasible"


def test_no_symmetry_is_sought_where_there_is_no_solution():
    assert ck.count(Queens(10**5, placed=["a1", "a2"]), up_to_symmetry=True, time_limit=10**400) == 0


def test_the_model_finishes_a_listing_that_the_brief_search_gives_up(monkeypatch):
    monkeypatch.setattr("cpknight.tours.engines.tiny.STEPS_BETWEEN_TOURS", 60)
    tours = list(ck.solutions(KnightTour(5, start="c3")))
    assert len(tours) == len(set(tours)) == 64


@pytest.mark.parametrize("error", [StopIteration(), ck.TimeLimitExceeded("mine"), KeyError("mine")], ids=repr)
@pytest.mark.parametrize("strategy", ["auto", "cpsat"])
@pytest.mark.parametrize("problem", [ck.Queens(8), ck.LongestPath(4)], ids=repr)
def test_what_on_solution_raises_reaches_the_caller_unchanged(problem, strategy, error):
    def stop(result):
        raise error

    with pytest.raises(type(error)) as caught:
        ck.solve(problem, strategy, on_solution=stop)
    assert caught.value is error


@pytest.mark.parametrize("problem", [ck.Queens(8), ck.KnightTour(6, closed=True)], ids=repr)
def test_a_hint_for_a_tracked_variable_alone_is_followed(problem):
    model = problem.model()
    model.track("x", model.cp.new_int_var(0, 9, "x"))
    assert ck.solve(model, hint={"x": 4}, workers=1).values == {"x": 4}
