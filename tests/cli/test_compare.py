from pathlib import Path

import pytest

from cpknight import Comparison, load
from cpknight.cli import comparing
from cpknight.cli.commands import read_cases
from cpknight.cli.parser import parse
from tests.comparison.helpers import made_up


def test_a_table_a_plot_and_runs_that_resume(cpknight):
    pytest.importorskip("matplotlib")
    line = "compare tour 5 3x4 --strategies warnsdorff,auto bfs --seeds 2 --runs runs.jsonl"
    outcome = cpknight(f"{line} --plot out.png --output out.csv")
    assert (outcome.status, outcome.err) == (0, "")
    assert outcome.out == f"{load('runs.jsonl')}\n"
    assert "does not apply" in outcome.out
    assert Path("out.png").read_bytes().startswith(b"\x89PNG")
    assert len(Path("out.csv").read_text().splitlines()) == 1 + 2 * 3 * 2
    assert cpknight(line).out == outcome.out


@pytest.mark.parametrize(
    ("line", "labels"),
    [
        ("tour 5 --closed torus:4 ring.txt", ["5x5", "torus:4x4", "ring.txt"]),
        ("tour 1x2 --all-starts", ["1x2 from a1", "1x2 from b1"]),
        ("queens 4 6 --number max", ["4x4", "6x6"]),
        ("hamilton towns.txt graphs.g6", ["towns.txt", *(f"graphs.g6, graph {n}" for n in (1, 2, 3))]),
        ("meet a1 b2 --board 5 --board 9", ["a1 b2 on 5x5", "a1 b2 on 9x9"]),
        ("meet cases.txt", ["cases.txt, case 1", "cases.txt, case 2"]),
    ],
)
@pytest.mark.usefixtures("cpknight")
def test_each_input_becomes_a_problem(line, labels):
    assert [case.label for case in read_cases(parse(["compare", *line.split()]))] == labels


@pytest.mark.parametrize(("status", "expected"), [("unknown", 0), ("error", 1), ("infeasible", 1)])
def test_an_error_or_a_contradiction_fails_the_command(cpknight, monkeypatch, status, expected):
    monkeypatch.setattr(
        comparing, "compare", lambda *_, **__: Comparison([made_up(), made_up(status=status)])
    )
    assert cpknight("compare queens 4").status == expected
