"""`--sample`, `puzzle`, and the way back in through `--clues`."""

from pathlib import Path

import pytest

import cpknight as ck


def test_samples_are_results_that_verify(cpknight):
    outcome = cpknight("tour 5 --start a1 --sample 3 --json")
    assert outcome.status == 0
    assert len({str(result["solution"]) for result in outcome.objects}) == 3
    assert cpknight("verify -", outcome.out).status == 0


@pytest.mark.parametrize("flags", ["3x4 --piece king --closed", "hexagon:2 --piece king", "5 --start a1"])
def test_a_printed_puzzle_reads_back_with_one_answer(cpknight, flags):
    outcome = cpknight(f"puzzle tour {flags} --seed 3 --output puzzle.txt")
    assert Path("puzzle.txt").read_text() == outcome.out
    assert cpknight(f"tour {flags} --clues puzzle.txt --count").out == "1\n"


def test_the_command_and_python_make_the_same_puzzle(cpknight):
    assert cpknight("puzzle tour 5 --seed 2").out == f"{ck.make_puzzle(ck.KnightTour(5), seed=2)}\n"
    assert cpknight("puzzle queens 8 --output puzzle.json").out == f"{ck.make_puzzle(ck.Queens(8))}\n"
    assert ck.load("puzzle.json") == ck.make_puzzle(ck.Queens(8))


def test_the_sheet_does_not_show_the_answer(cpknight):
    clues = [word for word in cpknight("puzzle tour 5 --output sheet.svg").out.split() if word != "."]
    sheet = Path("sheet.svg").read_text()
    assert {step for step in range(6, 26) if f">{step}<" in sheet} == {int(c) for c in clues if int(c) > 5}


@pytest.mark.parametrize(
    ("line", "status", "words"),
    [
        ("queens 3 --sample 2", 3, "infeasible"),
        ("queens 6 --sample 0", 2, "at least 1"),
        ("queens 6 --sample 2 --count", 2, "not allowed"),
        ("queens 6 --sample 2 --strategy cpsat", 2, "--strategy cpsat"),
        ("queens 6 --sample 2 --output two.svg", 2, "--sample needs .json or .txt"),
        ("tour 5 --sample 2 --all-starts", 2, "--sample"),
        ("tour 12 --sample 2 --time-limit 0", 4, "time limit"),
        ("meet a1 h8 --sample 2", 2, "objective"),
        ("puzzle tour 4", 3, "no solution"),
        ("puzzle tour 8 --time-limit 0", 4, "time limit"),
        ("puzzle tour 5 --all-starts", 2, "--all-starts"),
        ("puzzle tour 5 --output puzzle.png", 2, ".svg"),
        ("puzzle queens 5 --number max", 2, "objective"),
    ],
)
def test_refusals(cpknight, line, status, words):
    outcome = cpknight(line)
    assert outcome.status == status
    assert words in outcome.out + outcome.err
