"""A worker process as its parent sees it: started, watched, and stopped when a run overstays.

It is a plain subprocess. Unlike one from multiprocessing or loky, that can be started by a daemon,
as Dask's workers are, and brings no tracker process with it.
"""

import json
import os
import pickle
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress
from dataclasses import replace
from queue import Empty, SimpleQueue
from typing import IO, Any, cast

from cpknight.comparison.memory import MemoryGauge
from cpknight.comparison.plan import Job
from cpknight.comparison.run import Run
from cpknight.comparison.worker import PREFIX, Outcome, kill_descendants, patience

_PROGRAM = "from cpknight.comparison.worker import serve; serve()"
_THREAD_SETTINGS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")
_START_SECONDS = 300
_POLL_SECONDS = 0.05
# A worker that keeps more than this after a run is replaced, so the next run's peak is its own.
_LEFTOVER_MB = 40


class WorkerProcess:
    def __init__(self, threads: int | None) -> None:
        self.threads = threads
        self.is_usable = True
        self._process: subprocess.Popen[bytes] = subprocess.Popen(
            [sys.executable, "-P", "-u", "-c", _PROGRAM],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=_variables(threads),
            **_apart_from_the_terminal(),
        )
        self._requests = cast(IO[bytes], self._process.stdin)
        self._replies: SimpleQueue[Outcome] = SimpleQueue()
        self._memory = MemoryGauge(self._process.pid)
        self._environment: Outcome | None = None
        self._fresh_mb: float | None = None
        self._stopping = threading.Lock()
        threading.Thread(target=self._listen, daemon=True).start()

    def carry_out(self, job: Job) -> Run:
        try:
            outcome = self._hand_over(job) or self._watch(job.run)
        except (EOFError, OSError):
            self.stop()
            outcome = {"status": "error", "reason": f"the worker process {self._fate()} before the run began"}
        return replace(job.run, **outcome, environment=self._environment)

    def _hand_over(self, job: Job) -> Outcome:
        """Nothing once the run has begun, or else why it could not."""
        if self._environment is None:
            greeting = self._receive(_START_SECONDS)
            self._environment, self._memory = greeting["environment"], MemoryGauge(greeting["pid"])
        pickle.dump(job, self._requests)
        self._memory.reset()
        self._fresh_mb = self._fresh_mb or self._memory.sample()
        self._requests.flush()
        return self._receive(_START_SECONDS)

    def _watch(self, run: Run) -> Outcome:
        started = time.perf_counter()
        try:
            outcome = self._receive(patience(run))
        except (TimeoutError, EOFError) as error:
            outcome = {"seconds": time.perf_counter() - started}
            self.stop()
            if isinstance(error, TimeoutError):
                outcome |= {"status": "unknown", "reason": f"stopped, as it overran its {run.time_limit:g} s"}
            else:
                outcome |= {"status": "error", "reason": f"the worker process {self._fate()}"}
        if self._memory.sample() > (self._fresh_mb or 0) + _LEFTOVER_MB:
            self.stop()
        return outcome | {"peak_mb": self._memory.peak_mb}

    def _receive(self, seconds: float) -> Outcome:
        deadline = time.perf_counter() + seconds
        while True:
            has_ended, is_late = self._process.poll() is not None, time.perf_counter() > deadline
            with suppress(Empty):
                return self._replies.get(timeout=_POLL_SECONDS)
            self._memory.sample()
            if has_ended:
                raise EOFError
            if is_late:
                raise TimeoutError

    def _listen(self) -> None:
        with cast(IO[bytes], self._process.stdout) as lines:
            for line in lines:
                if PREFIX in line and line.endswith(b"\n"):
                    self._replies.put(json.loads(line.partition(PREFIX)[2]))

    def _fate(self) -> str:
        code = self._process.returncode
        if code >= 0:
            return f"exited with status {code}"
        return f"died of signal {-code} ({signal.strsignal(-code)})"

    def stop(self) -> None:
        """End the process, and any that a strategy started. Any thread may call this."""
        with self._stopping:
            if not self.is_usable:
                return
            self.is_usable = False
            kill_descendants(self._process.pid)
            self._process.kill()
            self._process.wait()
            with suppress(OSError):
                self._requests.close()


def _apart_from_the_terminal() -> dict[str, Any]:
    """The arguments of `Popen` that keep Ctrl-C from a worker, as that is the parent's to handle."""
    if sys.platform == "win32":
        return {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}
    return {"start_new_session": True}


def _variables(threads: int | None) -> dict[str, str]:
    """The worker imports what its parent can, and orders sets of strings the same way every time."""
    variables = {"PYTHONHASHSEED": "0", **os.environ}
    variables["PYTHONPATH"] = os.pathsep.join(map(os.path.abspath, sys.path))
    if threads is not None:
        variables |= dict.fromkeys(_THREAD_SETTINGS, str(threads))
    return variables
