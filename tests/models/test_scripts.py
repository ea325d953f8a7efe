"""Each file of the catalogue runs as a script, uses only the public interface, and is in the index."""

import re
import runpy
import sys
from pathlib import Path

import pytest

import cpknight as ck

MODELS = Path(__file__).parents[2] / "models"
PRINTS = {
    "camelot": ["10 moves"],
    "domination": ["optimal: 4 queens", "optimal: 10 knights"],
    "fewest_turns": ["optimal: closed knight's tour of the 6x6 board"],
    "hamiltonian_cycle": ["30 cycles"],
    "hidato": ["feasible", " 1  4  5  6  7"],
    "knights_tour": ["feasible: closed", "304 tours"],
    "masyu": ["+-+"],
    "meeting": ["total 12", "longest 4"],
    "numberlink": [" 2  3  4  1  1"],
    "yajilin": ["+-+"],
    "zip_puzzle": ["feasible", "36"],
    "numbered_tour": ["the answer is unique"],
    "peaceable_armies": ["optimal: 4 queens"],
    "prize_collecting": ["optimal", "objective 18", "objective 9"],
    "time_windows": [
        "optimal",
        '"stop 1 is open from 0 to 15" and "stop 5 is open from 0 to 15" cannot hold',
    ],
    "queens": ["92 placements"],
    "region_queens": ["answers: 1\n"],
    "slitherlink": ["+-+"],
    "symmetric_tour": ["78 tours with a half turn", "10 tours with a quarter turn"],
    "uncrossed_path": ["optimal", "objective 10"],
}
ARGUMENTS = {"fewest_turns": [6]}  # Its proof on 8x8 takes several seconds.
every_model = pytest.mark.parametrize("name", sorted(path.stem for path in MODELS.glob("[a-z]*.py")))


@pytest.fixture
def run(monkeypatch, capsys):
    def run(name, *arguments):
        script = str(MODELS / f"{name}.py")
        monkeypatch.setattr(sys, "argv", [script, *map(str, arguments)])
        monkeypatch.syspath_prepend(MODELS)
        runpy.run_path(script, run_name="__main__")
        return capsys.readouterr().out

    return run


@every_model
def test_it_runs(name, run):
    printed = run(name, *ARGUMENTS.get(name, []))
    assert [words for words in PRINTS[name] if words not in printed] == []


@every_model
def test_it_uses_only_public_names(name):
    source = (MODELS / f"{name}.py").read_text()
    assert re.findall(r"^.*\b(?:import|from) cpknight.*$", source, re.MULTILINE) == ["import cpknight as ck"]
    assert set(re.findall(r"\bck\.(\w+)", source)) <= set(ck.__all__)
    assert "._" not in source


@every_model
def test_it_is_in_the_index(name):
    index = (MODELS / "README.md").read_text()
    assert f"]({name}.py)" in index
    for picture in (f"pictures/{name}.svg", f"pictures/{name}-solved.svg"):
        assert picture in index
        assert (MODELS / picture).exists()


@pytest.mark.parametrize("name", ["slitherlink", "zip_puzzle"])
def test_it_makes_puzzles_that_it_can_read(name, run, tmp_path):
    made = run(name, "--make", 3, "--output", tmp_path / "sheets.html")
    assert (tmp_path / "sheets.html").read_text(encoding="utf-8").count("<svg") == 2
    (tmp_path / "made.txt").write_text(made)
    assert "infeasible" not in run(name, tmp_path / "made.txt")


@pytest.mark.parametrize(
    ("text", "answer"), [("2 9\nA 1\nA 1 I 1\n", "4 moves"), ("3 3\nA 1\nB 2 C 3\n", "the knights cannot")]
)
def test_camelot_reads_a_file(run, tmp_path, text, answer):
    (tmp_path / "camelot.in").write_text(text)
    assert run("camelot", tmp_path / "camelot.in").startswith(answer)


def test_camelot_names_a_missing_file(run, tmp_path):
    with pytest.raises(SystemExit, match=r"absent\.in"):
        run("camelot", tmp_path / "absent.in")


@pytest.mark.parametrize(
    ("file", "text"),
    [
        ("grid.txt", "\ufeff1 2\r\n\r\n4\t1 \r\n"),
        ("grids.jsonl", '{"name": "tiny", "puzzle": "1 2\\n4 1"}\n'),
    ],
)
def test_a_pencil_puzzle_is_read_from_a_file(run, tmp_path, file, text):
    (tmp_path / file).write_text(text, encoding="utf-8")
    assert run("slitherlink", tmp_path / file) == "+-+\n| |\n+-+\n"


@pytest.mark.parametrize(
    ("name", "file", "text", "message"),
    [
        ("masyu", "grid.txt", "", "numbers of rows and columns"),
        ("masyu", "grid.txt", "2 2\nw -", "promises 2 rows, but there are 1"),
        ("masyu", "grid.txt", "2 2\nw -\n-", "row 2 has 1 entries"),
        ("masyu", "grid.txt", "1 2\nw 1", "'1' is neither"),
        ("slitherlink", "grid.txt", "1 2\n5 -", "'5' is neither"),
        ("hidato", "grid.txt", "1 2\n1 x", "'x' is not a number"),
        ("yajilin", "grid.txt", "1 2\n1q -", "'1q' is not a clue"),
        ("numberlink", "grid.txt", "1 3\n1 1 2", "'2' must stand in the grid twice"),
        ("zip_puzzle", "grid.txt", "1 3\n1 - 3", "must run from 1"),
        ("hidato", "grids.jsonl", "[]", 'under the key "puzzle"'),
    ],
)
def test_a_faulty_pencil_puzzle_is_refused(run, tmp_path, name, file, text, message):
    (tmp_path / file).write_text(text)
    with pytest.raises(SystemExit, match=message):
        run(name, tmp_path / file)
