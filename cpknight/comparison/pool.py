"""The worker processes that serve a comparison, here or wherever an executor sends its jobs."""

import threading
import time
from collections.abc import Callable
from functools import cache

from cpknight.comparison.plan import Job
from cpknight.comparison.run import Run
from cpknight.comparison.supervisor import WorkerProcess

# An executor does not tell its processes when a comparison is over, so their workers leave when idle.
_IDLE_SECONDS = 2.0


class WorkerPool:
    """Lends a worker to each thread that has a job, and keeps it for the next, as starting one is slow."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._busy: set[WorkerProcess] = set()
        self._idle_since: dict[WorkerProcess, float] = {}
        self._is_dismissed = False

    def carry_out(self, job: Job) -> Run:
        worker = self._borrow(job.run.workers)
        try:
            return worker.carry_out(job)
        except BaseException:
            worker.stop()
            raise
        finally:
            with self._lock:
                self._busy.remove(worker)
                if worker.is_usable:
                    self._idle_since[worker] = time.monotonic()

    def _borrow(self, threads: int | None) -> WorkerProcess:
        with self._lock:
            if self._is_dismissed:
                raise RuntimeError("the comparison is over")
            idle = [worker for worker in self._idle_since if worker.threads == threads]
            worker = idle[-1] if idle else WorkerProcess(threads)
            self._idle_since.pop(worker, None)
            self._busy.add(worker)
            return worker

    def dismiss(self) -> None:
        """Stop every worker, busy or not."""
        with self._lock:
            self._is_dismissed = True
            for worker in [*self._busy, *self._idle_since]:
                worker.stop()

    def keep_dismissing_the_idle(self) -> None:
        while True:
            time.sleep(_IDLE_SECONDS / 4)
            with self._lock:
                for worker, since in list(self._idle_since.items()):
                    if time.monotonic() - since > _IDLE_SECONDS:
                        del self._idle_since[worker]
                        worker.stop()

    def __reduce__(self) -> tuple[Callable[[], "WorkerPool"], tuple[()]]:
        # Processes cannot travel, so a pool that is sent elsewhere becomes the one that lives there.
        return _resident_pool, ()


@cache
def _resident_pool() -> WorkerPool:
    pool = WorkerPool()
    threading.Thread(target=pool.keep_dismissing_the_idle, daemon=True).start()
    return pool
