"""One line that names the fault, exit status 2, and no file touched."""

from pathlib import Path

import pytest

from cpknight.cli import solving


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("", "give a command"),
        ("walk 8", "walk"),
        ("tour", "BOARD"),
        ("tour 8 8", '"8" is one argument too many'),
        ("tour 8 --clos", '"--clos" is an unknown flag'),
        ("tour 0", "at least 1, not 0"),
        ("tour -3x3", "not -3"),
        ("tour 8y8", '"8y8" is not a board'),
        ("tour sphere:8", "torus:"),
        ("tour torus:3x3x3", "rows and columns"),
        ("tour hexagon:3x3", "one side"),
        ("tour 100000x100000", "limit"),
        ("tour 200 --all-starts", "limit"),
        ("tour 8 --start j9", '"j9" is not on this 8x8 board'),
        ("tour ring.txt --start b2", "hole"),
        ("tour 8 --piece dragon", '"dragon" is not a piece'),
        ("tour 8 --piece rook --piece knight", "rook+knight"),
        ("tour 8 --strategy magic", "magic"),
        ("tour 8 --strategy bfs", "bfs"),
        ("tour 8 --time-limit -1", "-1"),
        ("tour 8 --time-limit soon", '"soon" is not a number of seconds'),
        ("tour 8 --seed 1.5", '"1.5" is not a whole number'),
        ("tour 8 --workers 0", "at least 1"),
        ("tour 5 --count --all", "not allowed with"),
        ("tour 5 --all-starts --start a1", "not allowed with"),
        ("tour 5 --all-starts --count", "cannot go with --count"),
        ("tour 5 --count --strategy warnsdorff", "warnsdorff"),
        ("queens 8 --number many", '"many"'),
        ("meet", "give the squares"),
        ("meet a1 --cases cases.txt", "not both"),
        ("meet a1 --board 5 --board 6", "only compare"),
        ("hamilton missing.txt", "missing.txt: no such file"),
        ("hamilton -", "line 3"),
        ("hamilton towns.txt --start 9", '"9" is not in this graph'),
        ("hamilton towns.txt --end 2", "needs --path"),
        ("hamilton towns.txt --format pdf", '"pdf"'),
        ("hamilton graphs.g6 --cheapest", "graphs.g6, graph 1"),
        ("tour 8 --output out.png", ".svg"),
        ("tour 8 --output nowhere/out.txt", "no directory"),
        ("tour 600 --output out.svg", "a picture can show"),
        ("tour 5 --all --output out.svg", "--all needs .json or .txt"),
        ("queens 8 --output out.tour", "one tour"),
        ("hamilton graphs.g6 --output out.svg", "one case of 3"),
        ("hamilton towns.txt --output ./towns.txt", "is the input"),
        ("meet a1 --board ring.txt --output ring.txt", "is the input"),
        ("meet --cases cases.txt --output cases.txt", "is the input"),
        ("verify towns.txt", "must be a JSON object"),
        ("verify ring.txt", "not valid JSON"),
        ("compare", "PROBLEM"),
        ("compare tour 5 --strategy cpsat", "unknown flag"),
        ("compare tour 5 --strategies magic", "magic"),
        ("compare tour 5 --seeds 0", "at least 1"),
        ("compare tour 5 --jobs 0", "at least 1"),
        ("compare tour 5 --plot out.txt", ".png"),
        ("compare tour 5 --runs towns.txt", "not a runs file"),
        ("compare tour 5 --runs out.csv --output out.csv", "--runs"),
        ("compare hamilton roads.csv --output roads.csv", "is the input"),
    ],
)
def test_bad_input(cpknight, line, message):
    before = {path: path.read_bytes() for path in Path().iterdir()}
    status, out, err = cpknight(line, stdin="3\n0 1 1\n1 0\n1 1 0\n")
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert err.startswith("cpknight: ")
    assert message in err
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


@pytest.mark.parametrize(
    ("error", "status"), [(KeyboardInterrupt(), 130), (MemoryError(), 4), (RuntimeError("two\nlines"), 1)]
)
def test_nothing_ends_in_a_traceback(cpknight, monkeypatch, error, status):
    def fail(arguments):
        raise error

    monkeypatch.setattr(solving, "run", fail)
    outcome = cpknight("tour 8")
    assert (outcome.status, outcome.err.count("\n")) == (status, 1)
