"""What only shows in a real process: imports, signals, pipes and terminals."""

import os
import signal
import subprocess
import sys
from subprocess import PIPE

import pytest

from cpknight.boards import PIECES
from cpknight.formats.graphs import GRAPH_FORMATS

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals and terminals")

COMMAND = [sys.executable, "-m", "cpknight"]
ENDLESS = [*COMMAND, "queens", "13", "--all", "--strategy", "backtracking"]


def test_help_and_version(cpknight):
    assert cpknight("--version").out.startswith("cpknight 0.")
    assert cpknight("--help").status == 0
    assert all(name in cpknight("compare hamilton --help").out for name in GRAPH_FORMATS)
    assert all(name in cpknight("tour --help").out for name in PIECES)


def test_help_and_baselines_leave_the_heavy_libraries_unloaded():
    program = (
        "import sys; from cpknight.cli import main; main(['--help']); "
        "main(['tour', '5', '--strategy', 'warnsdorff']); "
        "print(sorted({'ortools', 'pandas', 'matplotlib'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).endswith("\n[]\n")


def test_help_loads_no_library_for_graphs():
    program = (
        "import sys; from cpknight.cli import main; main(['--help']); "
        "print(sorted({'networkx', 'pysat', 'scipy'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).endswith("\n[]\n")


def test_an_ascii_terminal_gets_the_answer():
    command = [*COMMAND, "queens", "mobius:1x1", "--strategy", "backtracking"]
    assert rb"M\xf6bius" in subprocess.check_output(command, env=os.environ | {"PYTHONIOENCODING": "ascii"})


@posix_only
def test_a_reader_that_leaves_ends_the_command_quietly():
    with subprocess.Popen(ENDLESS, stdout=PIPE, stderr=PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


@posix_only
def test_a_terminal_shows_progress_and_ctrl_c_keeps_the_old_file(tmp_path):
    file = tmp_path / "out.txt"
    file.write_text("earlier")
    screen, terminal = os.openpty()
    command = [*COMMAND, "queens", "40", "--strategy", "backtracking", "--time-limit", "90", "--output", file]
    with subprocess.Popen(
        command, stdout=PIPE, stderr=terminal, env=os.environ | {"TERM": "xterm"}
    ) as process:
        os.close(terminal)
        _read_until(screen, b"40 queens")
        process.send_signal(signal.SIGINT)
        _read_until(screen, b"cpknight: interrupted")
        assert (process.stdout.read(), process.wait()) == (b"", 130)
    os.close(screen)
    assert file.read_text() == "earlier"


def _read_until(screen, text):
    shown = b""
    while text not in shown:
        chunk = os.read(screen, 4096)
        assert chunk, f"the terminal closed without showing {text}"
        shown += chunk
