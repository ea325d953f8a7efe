"""How much memory another process holds."""

import re
from contextlib import suppress
from pathlib import Path

import psutil


class MemoryGauge:
    """The peak resident memory of a process since `reset`. Exact on Linux, and sampled elsewhere."""

    def __init__(self, pid: int) -> None:
        self._pid = pid
        self._folder = Path("/proc", str(pid))
        self._is_exact = False
        self.peak_mb = 0.0

    def reset(self) -> None:
        self.peak_mb = 0.0
        with suppress(OSError):
            (self._folder / "clear_refs").write_bytes(b"5")  # Lowers the kernel's high-water mark.
            self._is_exact = True

    def sample(self) -> float:
        """The megabytes in use now, or 0 once the process has ended."""
        now = mark = 0.0
        with suppress(OSError, psutil.Error):
            now = psutil.Process(self._pid).memory_info().rss / 1e6
            status = (self._folder / "status").read_bytes() if self._is_exact else b""
            if found := re.search(rb"VmHWM:\s*(\d+) kB", status):
                mark = int(found[1]) * 1024 / 1e6
        self.peak_mb = round(max(self.peak_mb, now, mark), 1)
        return now
