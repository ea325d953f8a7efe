"""The one place that runs nauty. It cannot be interrupted, so a large graph goes to another process."""

import pickle
import subprocess
import sys
from contextlib import suppress
from tempfile import TemporaryFile
from typing import Any

from cpknight.core.clock import check_time
from cpknight.core.errors import TooLarge

MAX_NODES_IN_PROCESS = 200
_POLL_SECONDS = 0.02

_NAUTY = """
import pickle, sys
sys.path[:], size, edges, colours = pickle.load(sys.stdin.buffer)
from canonaut import raw
pickle.dump(raw.canonize(size, edges, colors=colours, generators=True).generators, sys.stdout.buffer)
"""
# nauty holds the interpreter's lock, so its process could not notice that ours is gone. This one, in between,
# ends it when its own input closes, which the system sees to however we end.
_GUARD = """
import os, pickle, signal, subprocess, sys, threading
signal.signal(signal.SIGINT, signal.SIG_IGN)
program, request = pickle.load(sys.stdin.buffer)
nauty = subprocess.Popen([sys.executable, "-I", "-c", program], stdin=subprocess.PIPE)
threading.Thread(target=lambda: (sys.stdin.buffer.read(), nauty.kill()), daemon=True).start()
nauty.communicate(request)
os._exit(nauty.returncode != 0)
"""


def generators(colours: list[int], edges: list[list[int]]) -> Any:
    """Of the automorphisms of an undirected graph with a colour for each node."""
    pairs = list(map(tuple, edges))
    if len(colours) <= MAX_NODES_IN_PROCESS:
        from canonaut import raw

        return raw.canonize(len(colours), pairs, colors=colours, generators=True).generators
    request = pickle.dumps((sys.path, len(colours), pairs, colours))
    with TemporaryFile() as answer, TemporaryFile() as errors:
        command = [sys.executable, "-I", "-c", _GUARD]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=answer, stderr=errors) as guard:
            assert guard.stdin is not None
            pickle.dump((_NAUTY, request), guard.stdin)
            guard.stdin.flush()
            while guard.poll() is None:
                check_time()
                with suppress(subprocess.TimeoutExpired):
                    guard.wait(_POLL_SECONDS)
        for file in (answer, errors):
            file.seek(0)
        if guard.returncode:
            said = errors.read().decode(errors="replace").strip().rpartition("\n")[2]
            raise TooLarge(
                f"nauty failed to find the automorphisms of a graph of {len(colours):,} nodes: "
                f"{said or 'its process was killed, perhaps for lack of memory'}"
            )
        return pickle.load(answer)
