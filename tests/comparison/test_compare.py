"""What runs, and what becomes of a strategy that misbehaves."""

import os
import subprocess
import sys
import threading
import time
from functools import partial

import networkx as nx
import numpy as np
import pytest

from cpknight import (
    Board,
    HamiltonianCycle,
    InputError,
    KnightTour,
    Meeting,
    Placement,
    Queens,
    Result,
    compare,
    solve,
    strategy,
    strategy_names,
)
from tests.comparison.helpers import eventually, has_ended

pytestmark = pytest.mark.usefixtures("warm_workers")


def report(**stats):
    return Result(status="unknown", stats=stats)


def rows(*arguments, **keywords):
    return compare(*arguments, **keywords).to_frame().to_dict("records")


def test_every_strategy_runs_on_every_problem_with_every_seed():
    found = rows({3: Queens(3), "six": Queens(6)}, ["backtracking", "cpsat"], seeds=[4, 7], time_limit=60)
    assert [(row["problem"], row["strategy"], row["seed"], row["status"]) for row in found] == [
        (problem, name, seed, status)
        for problem, status in (("3", "infeasible"), ("six", "feasible"))
        for name in ("backtracking", "cpsat")
        for seed in (4, 7)
    ]
    assert all(row["solved"] and row["seconds"] > 0 and row["peak_mb"] > 10 for row in found)
    assert (found[-1]["size"], found[0]["stats"]["backtracks"] > 0) == (36, True)


def test_without_strategies_all_that_apply_run_and_the_rest_are_skipped():
    queens, meeting = Queens(4), Meeting(4, ["a1", "d4"])
    frame = compare({"queens": queens, "meeting": meeting}, time_limit=60).to_frame()
    tried = frame[frame.status != "skipped"].groupby("problem").strategy.agg(set)
    assert tried.to_dict() == {"queens": set(strategy_names(queens)), "meeting": set(strategy_names(meeting))}
    assert set(frame[frame.status == "optimal"].objective) == {2}
    assert frame[frame.status == "skipped"].reason.notna().all()


def test_lists_get_labels_that_tell_their_items_apart():
    def mine(problem, options, note=""):
        return report()

    strategies = ["cpsat", strategy("cpsat", workers=2), lambda p, o: report(), partial(mine, note="x")]
    found = rows([Queens(4)], strategies)
    assert [row["strategy"] for row in found] == ["cpsat", "cpsat (2)", "lambda", "mine"]
    assert [row["workers"] for row in found] == [1, 2, 1, 1]
    assert found[0]["problem"] == "4 queens on the 4x4 board"


def test_a_strategy_gets_the_settings_in_another_process():
    def look(problem, options):
        print("chatter does not disturb the worker")
        threads = os.environ["OMP_NUM_THREADS"]
        return report(seen=[options.seed, options.time_limit, options.workers, threads], pid=os.getpid())

    (row,) = rows([Queens(4)], [look], seeds=[3], time_limit=7)
    assert row["stats"]["seen"] == [3, 7, 1, "1"]
    assert row["stats"]["pid"] != os.getpid()


def test_each_run_pays_for_building_its_own_graph():
    def build(problem, options):
        return report(was_cached="graph" in vars(problem), nodes=len(problem.graph))

    problem = KnightTour(5)
    assert len(problem.graph) == 25
    assert [row["stats"]["was_cached"] for row in rows([problem], [build], seeds=range(2))] == [False, False]


def test_a_users_own_surface_reaches_the_worker():
    class Ring(Board):
        def step(self, cell, offset):
            return super().step((cell[0], (cell[1] + offset[1]) % self.shape[1]), (offset[0], 0))

    (row,) = rows([KnightTour(Ring.rectangle(3, 5), closed=True)], ["cpsat"], time_limit=60)
    assert row["status"] == "feasible"


def test_the_kind_of_certificate_is_kept():
    (row,) = rows([HamiltonianCycle(nx.path_graph(4))], ["auto"], time_limit=60)
    assert row["certificate"] == solve(HamiltonianCycle(nx.path_graph(4))).certificate["kind"]


def test_any_statistics_come_back_as_plain_data():
    stats = {"n": np.int64(3), "a": np.arange(2), "nan": float("nan"), "odd": range(2), "d": {1: (2,)}}
    (row,) = rows([Queens(4)], [lambda p, o: report(**stats)])
    assert row["stats"] == {"n": 3, "a": [0, 1], "nan": None, "odd": "range(0, 2)", "d": {"1": [2]}}


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere memory is only sampled")
def test_peak_memory_belongs_to_its_own_run():
    strategies = {
        "greedy": lambda p, o: report(total=np.ones(25_000_000).sum()),
        "modest": lambda p, o: report(),
    }
    greedy, modest = rows([Queens(4)], strategies, time_limit=60)
    assert greedy["peak_mb"] > modest["peak_mb"] + 150


def test_failures_become_rows_and_the_rest_go_on():
    strategies = {
        "raises": lambda p, o: 1 / 0,
        "exits": lambda p, o: sys.exit(5),
        "dies": lambda p, o: os._exit(7),
        "lies": lambda p, o: Result(status="feasible", solution=Placement(["a1", "b2", "c3", "d4"])),
        "mumbles": lambda p, o: 42,
        "works": "backtracking",
    }
    comparison = compare([Queens(4)], strategies)
    frame = comparison.to_frame().set_index("strategy")
    assert frame.status.tolist() == ["error"] * 5 + ["feasible"]
    assert frame.reason["raises"] == "ZeroDivisionError: division by zero"
    assert "status 7" in frame.reason["dies"]
    assert frame.reason["lies"].startswith("wrong answer")
    assert len(comparison.errors) == 5
    assert "ERROR: raises on 4 queens" in str(comparison)


def test_a_run_that_ignores_its_limit_is_stopped_with_its_children(tmp_path):
    pids = tmp_path / "pids"

    def stubborn(problem, options):
        child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"])
        pids.write_text(f"{os.getpid()} {child.pid}")
        time.sleep(600)

    (row,) = rows([Queens(4)], [stubborn], time_limit=0.2)
    assert (row["status"], row["timed_out"], row["solved"]) == ("unknown", True, False)
    assert eventually(lambda: all(has_ended(int(pid)) for pid in pids.read_text().split()))


def test_a_contradiction_is_warned_of_and_printed():
    with pytest.warns(RuntimeWarning, match=r"denier \(seed 0\) says infeasible, but backtracking"):
        comparison = compare([Queens(4)], {"backtracking": "backtracking", "denier": deny})
    assert "CONTRADICTION on 4 queens" in str(comparison)


def deny(problem, options):
    return Result(status="infeasible")


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"problems": []}, "problems is empty"),
        ({"problems": Queens(4)}, "problems must be a list"),
        ({"problems": [8]}, "8 is not a problem"),
        ({"strategies": "cpsat"}, 'must be a list, not "cpsat"'),
        ({"strategies": []}, "strategies is empty"),
        ({"strategies": ["magic"]}, "magic"),
        ({"strategies": [3]}, "3 is not a strategy"),
        ({"strategies": {"locked": partial(deny, threading.Lock())}}, '"locked" cannot be sent'),
        ({"seeds": 5}, r"range\(5\), not 5"),
        ({"seeds": []}, "seeds must hold"),
        ({"seeds": range(10**12)}, "seeds must hold"),
        ({"seeds": [-1]}, "-1"),
        ({"time_limit": -1}, "-1"),
        ({"workers": 0}, "workers must be at least 1"),
        ({"jobs": 0}, "jobs must be at least 1"),
        ({"executor": "dask"}, '"dask" is not a concurrent.futures.Executor'),
        ({"runs": 3}, "not 3"),
        ({"runs": "."}, "ordinary file"),
        ({"runs": "no/such/folder/runs.jsonl"}, "cannot be written"),
    ],
)
def test_bad_input_is_refused(keywords, message):
    with pytest.raises(InputError, match=message):
        compare(**{"problems": [Queens(4)], "strategies": ["backtracking"]} | keywords)
