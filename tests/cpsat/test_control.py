"""Parameters, seeds, time limits and stopping."""

import signal
import subprocess
import sys
import threading
import time

import numpy as np
import pytest
from ortools.sat.python import cp_model

import cpknight as ck

# A hang is what these tests look for, so they wait far longer than stopping takes.
PATIENCE = 30
# With these, refuting a closed tour of 9x9 takes practically for ever.
BLIND = {"cp_model_presolve": False, "linearization_level": 0, "symmetry_level": 0, "num_workers": 1}


def run(script):
    command = [sys.executable, "-c", f"import cpknight as ck\n{script}"]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def searches():
    return {thread for thread in threading.enumerate() if thread.name == "cpknight-search"}


@pytest.mark.parametrize(
    "keywords",
    [
        {"workers": 8},
        {"params": {"num_workers": 8}},
        {"params": {"num_search_workers": 8}},
        {"params": {"interleave_search": True}},
        {"params": {"keep_all_feasible_solutions_in_presolve": False}},
        {"params": {"enumerate_all_solutions": False}},
        {"params": {"instantiate_all_variables": False}},
    ],
    ids=str,
)
def test_no_setting_loses_solutions(keywords):
    assert ck.QueensModel(ck.Queens(8)).count(**keywords) == 92


@pytest.mark.parametrize("branching", ["FIXED_SEARCH", cp_model.FIXED_SEARCH, np.int64(1)])
def test_an_enum_parameter_takes_effect(branching):
    model = ck.QueensModel(ck.Queens(8))
    columns = [model.column(row) for row in range(8)]
    model.track("columns", columns)
    model.cp.add_decision_strategy(columns, cp_model.CHOOSE_FIRST, cp_model.SELECT_MIN_VALUE)
    result = model.solve(workers=1, params={"search_branching": branching, "cp_model_presolve": False})
    assert result.values["columns"] == [0, 4, 7, 5, 2, 6, 1, 3]


@pytest.mark.parametrize(
    "params",
    [
        {"subsolvers": ["default_lp", "no_lp"]},
        {"subsolvers": ("default_lp", "no_lp")},
        {"restart_algorithms": ["LUBY_RESTART"]},
        {"max_time_in_seconds": float("inf")},
    ],
    ids=str,
)
def test_lists_and_infinity_are_parameters_too(params):
    assert ck.QueensModel(ck.Queens(6)).solve(workers=2, params=params).status == "feasible"


@pytest.mark.parametrize(
    ("params", "message"),
    [
        ({"search_branching": "SIDEWAYS"}, '"SIDEWAYS" is not a value'),
        ({"num_workers": "many"}, '"many" is not a value'),
        ({"num_workers": -1}, "is -1"),
        ({"max_time_in_seconds": float("nan")}, "nan"),
        ({"fix_variables_to_their_hinted_value": True}, "is refused"),
        ({"debug_crash_on_bad_hint": True}, "is refused"),
    ],
)
def test_bad_parameters_are_refused(params, message):
    with pytest.raises(ck.InputError, match=message):
        ck.QueensModel(ck.Queens(6)).solve(params=params)


def test_the_same_seed_gives_the_same_answer():
    tours = [ck.CircuitModel(ck.KnightTour(6)).solve(seed=2**40, workers=1).solution for _ in range(2)]
    assert tours[0] == tours[1] is not None


@pytest.mark.parametrize("seconds", [0, 0.2])
def test_a_search_that_runs_out_of_time_is_unknown(seconds):
    model = ck.CircuitModel(ck.KnightTour(9, closed=True))
    model.track("edge", model.edge("a1", "b3"))
    result = model.solve(time_limit=seconds, params=BLIND)
    assert (result.status, result.solution, result.values) == ("unknown", None, {})
    assert "time limit" in result.reason


def test_a_limit_among_the_parameters_is_not_blamed_on_time():
    model = ck.CircuitModel(ck.KnightTour(9, closed=True))
    result = model.solve(time_limit=600, params=BLIND | {"max_number_of_conflicts": 5})
    assert result.status == "unknown"
    assert "parameters" in result.reason


@pytest.mark.parametrize(
    "keywords", [{"time_limit": 0}, {"time_limit": 0.2}, {"params": {"stop_after_first_solution": True}}]
)
def test_a_count_or_a_listing_never_stops_short_in_silence(keywords):
    model = ck.QueensModel(ck.Queens(20))
    with pytest.raises(ck.TimeLimitExceeded):
        model.count(**keywords)
    with pytest.raises(ck.TimeLimitExceeded):
        list(model.solutions(**keywords))


@pytest.mark.parametrize("problem", [ck.KnightTour(300), ck.Queens(300, number=5), ck.Meeting(300, ["a1"])])
def test_the_time_limit_covers_building(problem):
    assert ck.solve(problem, "cpsat", time_limit=0.05).status == "unknown"


@pytest.mark.parametrize("limit", [None, 2])
def test_an_abandoned_listing_stops_its_search(limit):
    before = searches()
    results = ck.QueensModel(ck.Queens(20)).solutions(limit=limit)
    assert len(next(results).solution.cells) == 20
    (search,) = searches() - before
    if limit is None:
        del results
    else:
        assert len(list(results)) == 1
    search.join(PATIENCE)
    assert not search.is_alive()


def test_two_listings_of_one_model_can_be_read_in_turn():
    model = ck.QueensModel(ck.Queens(6))
    pairs = list(zip(model.solutions(), model.solutions(), strict=True))
    assert len({first.solution for first, _ in pairs}) == len({second.solution for _, second in pairs}) == 4


def test_python_exits_cleanly_with_a_listing_under_way():
    with run("results = ck.QueensModel(ck.Queens(20)).solutions()\nprint(next(results).status)") as process:
        try:
            assert process.communicate(timeout=2 * PATIENCE) == ("feasible\n", "")
        finally:
            process.kill()
    assert process.returncode == 0


@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
def test_ctrl_c_stops_any_search_and_leaves_python_usable():
    script = f"""
import signal, time
signal.signal(signal.SIGINT, signal.default_int_handler)
impossible, countless = ck.CircuitModel(ck.KnightTour(9, closed=True)), ck.QueensModel(ck.Queens(20))
for wait in (lambda: impossible.solve(params={BLIND}), countless.count, lambda: time.sleep(60)):
    try:
        print("waiting", flush=True)
        wait()
    except KeyboardInterrupt:
        print("interrupted", ck.QueensModel(ck.Queens(6)).count(), flush=True)
"""
    with run(script) as process:
        watchdog = threading.Timer(2 * PATIENCE, process.kill)
        watchdog.start()
        try:
            for _ in range(3):
                assert process.stdout.readline() == "waiting\n"
                time.sleep(0.3)
                process.send_signal(signal.SIGINT)
                assert process.stdout.readline() == "interrupted 4\n"
            assert process.wait() == 0
        finally:
            watchdog.cancel()
            process.kill()
