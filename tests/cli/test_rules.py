"""The flags for a tour's rules."""

from pathlib import Path

import pytest

import cpknight as ck
from cpknight import KING, Board, KnightTour


@pytest.mark.parametrize(
    ("flags", "problem"),
    [
        (
            "6 --require a1-b3-c5 --forbid 1,0-2,2",
            KnightTour(6, required=[("a1", "b3"), ("b3", "c5")], forbidden=[("a5", "c4")]),
        ),
        ("5 --order a1,c3 e5", KnightTour(5, order=["a1", "c3", "e5"])),
        ("6 --closed --symmetry quarter-turn", KnightTour(6, closed=True, symmetry="quarter-turn")),
        (
            "hexagon:2 --piece king --require -1,0--1,1",
            KnightTour(Board.hexagon(2), piece=KING, required=[((-1, 0), (-1, 1))]),
        ),
        (
            "2x3 --piece king --clues -",
            KnightTour(Board.rectangle(2, 3).without(["c1"]), piece=KING, clues={"a2": 3}),
        ),
    ],
)
def test_the_flags_pose_the_same_problem_as_the_keywords(cpknight, flags, problem):
    assert cpknight(f"tour {flags} --output tour.json", "3 . .\n. . #").status == 0
    assert ck.load("tour.json").problem == problem


def test_each_start_anchors_the_clues_of_a_closed_tour(cpknight):
    outcome = cpknight("tour 2x2 --piece 0,1 --closed --all-starts --clues - --json", "3 .\n. .")
    assert [result["status"] for result in outcome.objects] == ["infeasible"] * 3 + ["feasible"]


def test_the_file_of_clues_is_never_overwritten(cpknight):
    Path("clues.txt").write_text("1 .\n. .")
    assert cpknight("tour 2 --piece king --clues clues.txt --output clues.txt").status == 2
    assert Path("clues.txt").read_text() == "1 .\n. ."


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("tour 5 --require a1", '"a1" is not a move'),
        ("tour 5 --require a1-", '"a1-" is not a move'),
        ("tour 5 --forbid a1-a2", "not a move of the knight"),
        ("tour 5 --require a1-j9", '"j9" is not on'),
        ("tour 5 --symmetry mirror", "half-turn"),
        ("tour 6 --closed --order a1 b3", "give a start"),
        ("tour 5 --longest --order a1", "--order"),
        ("tour 5 --clues missing.txt", "no such file"),
    ],
)
def test_bad_rules(cpknight, line, words):
    outcome = cpknight(line)
    assert outcome.status == 2
    assert words in outcome.err
