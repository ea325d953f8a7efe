"""Another Python process, for native code that cannot be interrupted, or must not meet ours."""

import pickle
import subprocess
import sys
from typing import IO, Any

# Such code holds the interpreter's lock, so its process could not notice that ours is gone. This one, in
# between, passes our messages on, and ends it when they end, which the system sees to however we end.
_GUARD = """
import os, signal, subprocess, sys, threading
signal.signal(signal.SIGINT, signal.SIG_IGN)
child = subprocess.Popen([sys.executable, "-I", "-c", sys.argv[1]], stdin=subprocess.PIPE)
def relay():
    try:
        while data := os.read(0, 1 << 16):
            child.stdin.write(data)
            child.stdin.flush()
    finally:
        child.kill()
threading.Thread(target=relay, daemon=True).start()
os._exit(child.wait() != 0)
"""
_PREAMBLE = """
import pickle, signal, sys
signal.signal(signal.SIGINT, signal.SIG_IGN)
sys.path[:] = pickle.load(sys.stdin.buffer)
"""


def started(program: str, stdout: Any, stderr: IO[bytes]) -> subprocess.Popen[bytes]:
    """The program can import what we can, and ends when its `stdin` is closed."""
    command = [sys.executable, "-I", "-c", _GUARD, _PREAMBLE + program]
    process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=stdout, stderr=stderr)
    send(process, sys.path)
    return process


def send(process: subprocess.Popen[bytes], message: Any) -> None:
    assert process.stdin is not None
    pickle.dump(message, process.stdin)
    process.stdin.flush()


def last_words(errors: IO[bytes]) -> str:
    """Why a child failed, from the file that has its standard error."""
    errors.seek(0)
    said = errors.read().decode(errors="replace").strip().rpartition("\n")[2]
    return said or "its process was killed, perhaps for lack of memory"
