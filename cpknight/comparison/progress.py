"""A progress bar on standard error, for a person at a terminal and nobody else."""

import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Self

# Work that is over sooner shows nothing.
_DELAY_SECONDS = 0.5
_FRAME_SECONDS = 0.1


class Progress:
    """In its `with` block, shows `standing` or a title, the time taken, and `done` out of any `total`."""

    def __init__(self, title: str, total: int | None = None, done: int = 0) -> None:
        self.title, self.total, self.done = title, total, done
        self.standing = ""  # How a search for the best solution stands.
        self._lock = threading.Lock()
        self._over = threading.Event()
        self._started = self._quiet_since = time.monotonic()
        self._painter = threading.Thread(target=self._paint, daemon=True)
        self._erase: Callable[[], None] = lambda: None

    def __enter__(self) -> Self:
        if sys.stderr is not None and sys.stderr.isatty():
            self._painter.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._over.set()
        with self._lock:
            self._erase()

    @contextmanager
    def hidden(self) -> Iterator[None]:
        """Make way for something else to be printed on the terminal."""
        with self._lock:
            self._erase()
            yield
            self._quiet_since = time.monotonic()

    def _paint(self) -> None:
        if self._over.wait(_DELAY_SECONDS):
            return
        from rich import progress
        from rich.console import Console
        from rich.table import Column

        count = [] if self.total is None else [progress.BarColumn(20), progress.MofNCompleteColumn()]
        bar = progress.Progress(
            progress.SpinnerColumn("line"),
            progress.TextColumn("{task.description}", markup=False, table_column=Column(no_wrap=True)),
            *count,
            progress.TextColumn("{task.fields[seconds]:.0f} s"),
            console=Console(stderr=True),
            auto_refresh=False,
            transient=True,
            redirect_stdout=False,
            redirect_stderr=False,
        )
        task = bar.add_task(self.title, total=self.total, seconds=0)
        self._erase = bar.live.stop
        while not self._over.wait(_FRAME_SECONDS):
            with self._lock:
                now = time.monotonic()
                if now - self._quiet_since > _DELAY_SECONDS and not self._over.is_set():
                    text = self.standing or self.title
                    bar.update(task, description=text, completed=self.done, seconds=now - self._started)
                    bar.start()
                    bar.refresh()
