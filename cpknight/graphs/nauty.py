"""The one place that runs nauty. It cannot be interrupted, so a large graph goes to another process."""

import pickle
import subprocess
from contextlib import suppress
from tempfile import TemporaryFile
from typing import Any

from cpknight.core import child
from cpknight.core.clock import check_time
from cpknight.core.errors import TooLarge

MAX_NODES_IN_PROCESS = 200
_POLL_SECONDS = 0.02

_NAUTY = """
size, edges, colours = pickle.load(sys.stdin.buffer)
from canonaut import raw
pickle.dump(raw.canonize(size, edges, colors=colours, generators=True).generators, sys.stdout.buffer)
"""


def generators(colours: list[int], edges: list[list[int]]) -> Any:
    """Of the automorphisms of an undirected graph with a colour for each node."""
    pairs = list(map(tuple, edges))
    if len(colours) <= MAX_NODES_IN_PROCESS:
        from canonaut import raw

        return raw.canonize(len(colours), pairs, colors=colours, generators=True).generators
    with TemporaryFile() as answer, TemporaryFile() as errors:
        with child.started(_NAUTY, answer, errors) as nauty:
            with suppress(BrokenPipeError):
                child.send(nauty, (len(colours), pairs, colours))
            while nauty.poll() is None:
                check_time()
                with suppress(subprocess.TimeoutExpired):
                    nauty.wait(_POLL_SECONDS)
        if nauty.returncode:
            raise TooLarge(
                f"nauty failed to find the automorphisms of a graph of {len(colours):,} nodes: "
                + child.last_words(errors)
            )
        answer.seek(0)
        return pickle.load(answer)
