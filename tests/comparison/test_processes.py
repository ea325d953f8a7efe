"""Jobs, executors and interruptions, with no process left behind."""

import os
import signal
import subprocess
import sys
import time
from concurrent.futures import Executor, Future, ThreadPoolExecutor

import pytest

from cpknight import InputError, Options, Queens, Result, compare, load
from cpknight.comparison import worker
from cpknight.comparison.plan import plan
from tests.comparison.helpers import eventually, has_ended

# It has no __main__ guard. Seed 1 hangs until the test allows it to end.
SCRIPT = """
import os, pathlib, time
from cpknight.comparison import compare
from cpknight.queens.problem import Queens
from cpknight.core.result import Result

def mine(problem, options):
    with open("calls", "a") as calls:
        print(options.seed, os.getpid(), file=calls)
    while options.seed in {1, "one", "uno"} and not pathlib.Path("go").exists():
        time.sleep(0.05)
    return Result(status="unknown")

print(len(compare([Queens(4)], [mine], seeds=range(3), time_limit=600, runs="runs.jsonl").to_frame()))
"""


def test_jobs_run_side_by_side_and_end_with_the_comparison(tmp_path):
    def meet_the_other(problem, options):
        (tmp_path / str(options.seed)).touch()
        return Result(status="unknown", stats={"pid": os.getpid(), "met": eventually(both_are_there)})

    def both_are_there():
        return len(os.listdir(tmp_path)) == 2

    stats = compare([Queens(4)], [meet_the_other], seeds=range(2), jobs=2, time_limit=90).to_frame().stats
    assert [run["met"] for run in stats] == [True, True]
    assert all(has_ended(run["pid"]) for run in stats)


@pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")
def test_an_interrupted_or_killed_script_leaves_no_worker_and_resumes(tmp_path):
    (tmp_path / "script.py").write_text(SCRIPT)
    (tmp_path / "calls").touch()
    command = {"args": [sys.executable, "script.py"], "cwd": tmp_path, "text": True}

    def calls():
        return [tuple(map(int, line.split())) for line in (tmp_path / "calls").read_text().splitlines()]

    for stop, made in ((signal.SIGINT, 2), (signal.SIGKILL, 3)):
        with subprocess.Popen(**command, stderr=subprocess.DEVNULL) as script:
            try:
                assert eventually(lambda made=made: len(calls()) == made)
                assert eventually(lambda: len(load(tmp_path / "runs.jsonl").to_frame()) == 1)
                script.send_signal(stop)
                assert script.wait(60) == -stop
            finally:
                script.kill()
        assert eventually(lambda: has_ended(calls()[-1][1]))
    (tmp_path / "go").touch()
    assert subprocess.check_output(**command) == "3\n"
    assert [seed for seed, _ in calls()] == [0, 1, 1, 1, 2]


def test_runs_that_an_executor_loses_are_errors_and_are_made_next_time(tmp_path, warm_workers):
    class Broken(Executor):
        def submit(self, function, *arguments):
            future = Future()
            future.set_exception(ConnectionError("the cluster is down"))
            return future

    arguments = {"problems": [Queens(4)], "strategies": ["backtracking"], "runs": tmp_path / "runs.jsonl"}
    assert "the cluster is down" in compare(**arguments, executor=Broken()).errors[0]
    with ThreadPoolExecutor(1) as threads:
        assert compare(**arguments, executor=threads).to_frame().status.tolist() == ["feasible"]
        with pytest.raises(InputError, match="jobs=2"):
            compare(**arguments, executor=threads, jobs=2)
    assert load(arguments["runs"]).errors == []


def test_dask_makes_the_runs_and_keeps_the_limit(capsys):
    distributed = pytest.importorskip("distributed")
    from cpknight.cli import main

    strategies = {
        "stubborn": lambda problem, options: time.sleep(600),
        "pid": lambda problem, options: Result(status="unknown", stats={"pid": os.getpid()}),
    }
    settings = {
        "host": "127.0.0.1",
        "n_workers": 1,
        "threads_per_worker": 2,
        "dashboard_address": "127.0.0.1:0",
    }
    with distributed.LocalCluster(**settings) as cluster, distributed.Client(cluster) as client:
        with pytest.raises(InputError, match="get_executor"):
            compare([Queens(6)], executor=client)
        command = ["compare", "queens", "6", "--strategies", "backtracking", "--time-limit", "60"]
        assert main([*command, "--scheduler", cluster.scheduler_address]) == 0
        assert "1/1" in capsys.readouterr().out

        frame = compare([Queens(6)], strategies, time_limit=0.2, executor=client.get_executor()).to_frame()
        assert frame.reason[0].startswith("stopped")
        assert eventually(lambda: has_ended(frame.stats[1]["pid"]))

        executor, kept = client.get_executor(), []
        submit = executor.submit
        executor.submit = lambda *call: kept.append(client.submit(*call)) or submit(*call)
        assert len({compare([Queens(6)], ["auto"], executor=executor).runs[0].seconds for _ in "ab"}) == 2


def test_no_timer_is_set_past_what_the_system_allows(monkeypatch):
    timers = []
    monkeypatch.setattr("threading.TIMEOUT_MAX", 4_294_967)  # As on Windows.
    monkeypatch.setattr("faulthandler.dump_traceback_later", lambda seconds, **_: timers.append(seconds))
    monkeypatch.setattr("faulthandler.cancel_dump_traceback_later", lambda: None)
    for limit in (None, 1e7, 10):
        (job,) = plan([Queens(4)], ["backtracking"], [0], Options(time_limit=limit), "solve")
        assert worker._carry_out(job, lambda _: None, 0)["status"] == "feasible"
    assert timers == [pytest.approx(23)]


@pytest.mark.skipif(sys.platform == "win32", reason="the launcher is a shell script")
def test_memory_is_that_of_the_worker_and_not_of_its_launcher(monkeypatch, tmp_path):
    launcher = tmp_path / "python"
    launcher.write_text(f'#!/bin/sh\n"{sys.executable}" "$@"\nexit $?\n')
    launcher.chmod(0o755)
    monkeypatch.setattr("sys.executable", str(launcher))
    assert compare([Queens(4)], ["backtracking"]).to_frame()["peak_mb"][0] > 30
