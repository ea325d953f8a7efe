"""What the command line says about the files that it reads."""

import errno
import io

import pytest

from cpknight import InputError
from cpknight.cli.terminal import say

POINTS = "city,x,y\nAsh,0,0\nBay,30,0\nCob,30,40\nDun,0,40\n"
SAME_ADDRESS = "0,0,5,9\n0,0,5,9\n5,5,0,4\n9,9,4,0\n"


def test_an_inferred_format_gets_one_line(cpknight):
    outcome = cpknight("hamilton -", stdin=POINTS)
    assert "cost 140" in outcome.out
    assert outcome.err == "cpknight: standard input: read 4 points (--format points)\n"
    assert cpknight("hamilton - --format points", stdin=POINTS).err == ""


def test_a_warning_names_the_flag_that_changes_the_answer(cpknight):
    outcome = cpknight("hamilton - --cheapest", stdin=SAME_ADDRESS)
    assert "cost 28" in outcome.out
    assert "--format distances" in outcome.err
    assert "cost 18" in cpknight("hamilton - --format distances", stdin=SAME_ADDRESS).out


@pytest.mark.parametrize("rest", ["--start 9", "--strategy min-conflicts", "--count --output out.svg"])
def test_bad_input_still_gets_one_line(cpknight, rest):
    outcome = cpknight(f"hamilton - {rest}", stdin=SAME_ADDRESS)
    assert (outcome.status, len(outcome.err.splitlines())) == (2, 1)
    assert cpknight("queens 4").err == ""


def test_windows_reports_a_closed_pipe_as_an_invalid_argument(monkeypatch):
    class Closed(io.StringIO):
        def write(self, text):
            raise OSError(errno.EINVAL, "Invalid argument")

    monkeypatch.setattr("sys.stdout", Closed())
    monkeypatch.setattr("sys.platform", "linux")
    with pytest.raises(InputError, match="cannot be written"):
        say("an answer")
    monkeypatch.setattr("sys.platform", "win32")
    assert say("an answer") is False


def test_the_characters_of_a_drawing_can_be_named(cpknight):
    assert cpknight("queens - --count", stdin="Sooo\noooo\noooo\nooox").status == 2
    assert cpknight("queens - --count --cell So --hole x", stdin="Sooo\noooo\noooo\nooox").out == "2\n"
