"""`compare`: plan the runs, make those that are missing, and keep each as it ends."""

import warnings
from collections.abc import Callable, Hashable, Iterable, Mapping
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import ExitStack, suppress
from dataclasses import replace
from queue import Empty, SimpleQueue
from typing import Any, Literal

from cpknight.comparison.comparison import Comparison
from cpknight.comparison.environment import versions
from cpknight.comparison.plan import Job, plan
from cpknight.comparison.pool import WorkerPool
from cpknight.comparison.progress import Progress
from cpknight.comparison.run import Run, software_key
from cpknight.comparison.runs_file import RunsFile
from cpknight.comparison.worker import describe
from cpknight.core.errors import InputError, quote
from cpknight.core.options import Options
from cpknight.core.validation import whole_number
from cpknight.formats.source import FilePath

MAX_JOBS = 1024


def compare(
    problems: Iterable[Any] | Mapping[Any, Any],
    strategies: Iterable[Any] | Mapping[Any, Any] | None = None,
    *,
    task: Literal["solve", "count"] = "solve",
    seeds: Iterable[int] = (0,),
    time_limit: float | None = 10,
    workers: int | None = 1,
    jobs: int = 1,
    executor: Executor | None = None,
    runs: FilePath | None = None,
) -> Comparison:
    """Run each strategy on each problem with each seed, in worker processes, and check every answer.

    `problems` and `strategies` are lists, or mappings from labels; without `strategies`, all that apply
    are run. A run has `time_limit` seconds and `workers` threads. `jobs` runs are made at a time, unless
    an `executor` places them. With `runs`, a JSON Lines file, only the runs that it lacks are made.
    With `task="count"`, each run counts the solutions.

    >>> from cpknight import Queens
    >>> comparison = compare({"three": Queens(3), "six": Queens(6)}, ["backtracking"])
    >>> comparison.to_frame()["status"].tolist()
    ['infeasible', 'feasible']
    """
    _check_placing(jobs, executor)
    queued = plan(problems, strategies, seeds, Options(time_limit=time_limit, workers=workers), task)
    with ExitStack() as stack:
        file = None if runs is None else stack.enter_context(RunsFile(runs))
        saved, software = (file.runs, software_key(versions())) if file else ([], None)
        done: dict[Hashable, Run] = {
            run.key: run for run in saved if run.took_place and run.software == software
        }
        missing = [job for job in queued if job.run.key not in done]
        # Seed by seed, so that a machine whose speed drifts treats all strategies alike.
        missing.sort(key=lambda job: job.run.seed)
        progress = stack.enter_context(Progress("comparing", len(queued), len(queued) - len(missing)))

        def keep(run: Run) -> None:
            done[run.key] = run
            if file:
                file.append(run)
            progress.done += 1

        _carry_out(missing, executor or stack.enter_context(ThreadPoolExecutor(jobs)), keep)
    comparison = Comparison(replace(done[job.run.key], order=job.run.order) for job in queued)
    for contradiction in comparison.contradictions:
        warnings.warn(f"strategies contradict each other on {contradiction}", RuntimeWarning, stacklevel=2)
    return comparison


def _check_placing(jobs: int, executor: Any) -> None:
    if whole_number(jobs, "the number of jobs", least=1) > MAX_JOBS:
        raise InputError(f"the number of jobs must be at most {MAX_JOBS}, not {jobs}")
    if executor is not None and not isinstance(executor, Executor):
        advice = "; a Dask client gives one with get_executor()" if hasattr(executor, "get_executor") else ""
        raise InputError(f"{quote(executor)} is not a concurrent.futures.Executor{advice}")
    if executor is not None and jobs != 1:
        raise InputError(f"an executor decides how many runs are made at a time, so leave out jobs={jobs}")


def _carry_out(queued: list[Job], executor: Executor, keep: Callable[[Run], None]) -> None:
    pool = WorkerPool()
    pending: dict[Future[Run], Job] = {}
    ended: SimpleQueue[Future[Run]] = SimpleQueue()

    def keep_the_ended() -> None:
        while not ended.empty():
            keep_next()

    def keep_next() -> None:
        with suppress(Empty):
            future = ended.get(timeout=0.2)  # On Windows, Ctrl-C cannot break an endless wait.
            keep(_run_of(future, pending.pop(future)))

    try:
        for job in queued:
            future = executor.submit(pool.carry_out, job)
            pending[future] = job
            future.add_done_callback(ended.put)
            keep_the_ended()
        while pending:
            keep_next()
    except KeyboardInterrupt:
        keep_the_ended()
        raise
    finally:
        for future in reversed(pending):
            future.cancel()
        pool.dismiss()


def _run_of(future: Future[Run], job: Job) -> Run:
    try:
        return future.result()
    except Exception as error:
        return replace(job.run, status="error", reason=f"the run could not be made: {describe(error)}")
