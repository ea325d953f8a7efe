import time

import psutil

from cpknight.comparison.run import Run


def made_up(problem="p", strategy="s", seed=0, **fields):
    """A run that never took place, for tests of how runs are read."""
    defaults = {"time_limit": 10.0, "workers": 1, "size": 64, "goal": None, "order": 0}
    defaults |= {
        "problem_fingerprint": "a",
        "strategy_fingerprint": "b",
        "status": "feasible",
        "seconds": 0.5,
    }
    return Run(problem=problem, strategy=strategy, seed=seed, **defaults | fields)


def eventually(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.02)
    return condition()


def has_ended(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
