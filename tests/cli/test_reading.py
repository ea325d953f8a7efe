"""What the command line says about the files that it reads."""

import errno
import io
import json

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


def test_a_doubt_names_the_flag_that_changes_the_answer(cpknight):
    outcome = cpknight("hamilton - --cheapest", stdin=SAME_ADDRESS)
    assert (outcome.status, outcome.out) == (2, "")
    assert "--format distances" in outcome.err
    assert "cost 18" in cpknight("hamilton - --format distances", stdin=SAME_ADDRESS).out


def test_flags_say_which_column_is_what(cpknight):
    roads = "km,a,b,min\n1,A,B,10\n2,B,C,20\n3,C,A,30\n"
    assert "cost 60" in cpknight("hamilton - --ends a b --weight min", stdin=roads).out
    towns = "id,east,north,town\n7,0,0,Ash\n8,3,0,Bay\n9,3,4,Cob\n"
    outcome = cpknight("hamilton - --coordinates east north --names town", stdin=towns)
    assert "cost 12" in outcome.out
    assert "Cob" in outcome.out


@pytest.mark.parametrize("rest", ["--start 9", "--strategy min-conflicts", "--count --output out.svg"])
def test_bad_input_still_gets_one_line(cpknight, rest):
    outcome = cpknight(f"hamilton - {rest}", stdin=POINTS)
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


@pytest.mark.parametrize("grid", ["1 _ .\n_ _ .\n_ _ 7", "0 . .\n. . .\n. . 8"])
def test_two_marks_for_a_blank_are_a_doubt(cpknight, grid):
    outcome = cpknight("tour 3 --piece king --clues -", stdin=grid)
    assert outcome.status == 2
    assert all(part in outcome.err for part in ('"."', "--hole"))


def test_the_hole_of_a_grid_can_be_named(cpknight):
    outcome = cpknight("tour 3 --piece king --clues - --hole . --json", stdin="1 _ .\n_ _ .\n_ _ 7")
    assert len(json.loads(outcome.out)["solution"]["nodes"]) == 7
