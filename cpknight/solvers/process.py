"""The process that runs CPMpy, as we see it. One that has finished its request is kept for the next."""

from __future__ import annotations

import atexit
import pickle
import subprocess
import threading
from collections import defaultdict
from collections.abc import Callable, Generator
from contextlib import suppress
from functools import cached_property
from queue import Empty, SimpleQueue
from tempfile import TemporaryFile

from cpknight.core import child
from cpknight.core.clock import check_time
from cpknight.solvers.requests import Failure, Point, Reply, Request

_POLL_SECONDS = 0.02

_IDLE: dict[str, list[_Process]] = defaultdict(list)


def warm_up(solver: str) -> None:
    """So that the next request need not wait for the libraries to load."""
    if not _IDLE[solver] and not isinstance((process := _Process(solver)).greeting, Failure):
        _IDLE[solver].append(process)


def replies(solver: str, request: Callable[[], Request]) -> Generator[Reply, None, None]:
    """Any points, and then one other reply. The request is made once the process is ready for it."""
    process, is_reusable = _IDLE[solver].pop() if _IDLE[solver] else _Process(solver), False
    try:
        if not isinstance(reply := process.greeting, Failure):
            process.send(request())
            while isinstance(reply := process.receive(), Point):
                yield reply
        is_reusable = not isinstance(reply, Failure)
    finally:
        if is_reusable:
            _IDLE[solver].append(process)
        else:
            process.stop()
    yield reply


class _Process:
    def __init__(self, solver: str) -> None:
        self._errors = TemporaryFile()  # noqa: SIM115
        program = f"from cpknight.solvers.server import serve; serve({solver!r})"
        self._child = child.started(program, subprocess.PIPE, self._errors)
        self._replies: SimpleQueue[Reply] = SimpleQueue()
        threading.Thread(target=self._listen, daemon=True).start()

    @cached_property
    def greeting(self) -> Reply:
        """It comes once the libraries are loaded, or have failed to be."""
        return self.receive()

    def send(self, request: Request) -> None:
        with suppress(OSError):  # It has died, and its last reply says why.
            child.send(self._child, request)

    def receive(self) -> Reply:
        while True:
            with suppress(Empty):
                return self._replies.get(timeout=_POLL_SECONDS)
            check_time()

    def stop(self) -> None:
        assert self._child.stdin is not None
        with suppress(OSError):
            self._child.stdin.close()
        self._child.wait()

    def _listen(self) -> None:
        assert self._child.stdout is not None
        with self._errors, self._child.stdout as stream:
            with suppress(EOFError, OSError, pickle.UnpicklingError):
                while True:
                    self._replies.put(pickle.load(stream))
            self._replies.put(Failure(child.last_words(self._errors)))


@atexit.register
def _stop_all() -> None:
    for processes in _IDLE.values():
        while processes:
            processes.pop().stop()
