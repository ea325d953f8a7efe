import os
import subprocess
import sys
from xml.etree import ElementTree

import networkx as nx
import pytest

from cpknight import (
    Board,
    HamiltonianPath,
    InputError,
    KnightTour,
    Placement,
    Queens,
    Result,
    Tour,
    load,
    save,
)
from cpknight.formats.saving import check_output_path, write_atomically
from cpknight.saved.writing import RESULT_SUFFIXES

RING = Result(
    status="feasible",
    problem=KnightTour(Board.rectangle(3).without(["b2"]), closed=True),
    solution=Tour([(0, 0), (1, 2), (2, 0), (0, 1), (2, 2), (1, 0), (0, 2), (2, 1)], closed=True),
)
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs modes, links and devices")


def saved(item, path):
    save(item, path)
    return path.read_text(encoding="utf-8")


def test_the_suffix_picks_the_format(tmp_path):
    save(RING, tmp_path / "ring.JSON")
    assert load(tmp_path / "ring.JSON") == RING
    assert saved(RING, tmp_path / "ring.txt") == f"{RING}\n"
    assert saved(RING, tmp_path / "ring.html").lower().startswith("<!doctype html>")


@pytest.mark.parametrize("item", [RING, RING.problem, RING.problem.board], ids=repr)
def test_results_problems_and_boards_are_saved_as_pictures(item, tmp_path):
    assert ElementTree.fromstring(saved(item, tmp_path / "ring.svg")).tag.endswith("svg")


def test_a_boards_tour_numbers_the_cells_in_reading_order(tmp_path):
    header, numbers = saved(RING, tmp_path / "ring.tour").split("TOUR_SECTION")
    assert numbers.split() == ["1", "5", "6", "2", "8", "4", "3", "7", "-1", "EOF"]
    assert "reading order\nTYPE : TOUR\nDIMENSION : 8" in header


@pytest.mark.parametrize(
    ("nodes", "numbers", "comment"),
    [
        ([2, 3, 1], "1 3 2", "An open tour"),
        ([1, 2, 0], "1 3 2", "one more than"),
        (["Bern", "St\nGallen", 7], "3 2 1", "COMMENT : Node 2 is St Gallen\n"),
    ],
)
def test_a_graphs_tour_says_how_it_is_numbered(nodes, numbers, comment, tmp_path):
    result = Result(
        status="feasible", problem=HamiltonianPath(nx.path_graph(nodes)), solution=Tour(nodes[::-1])
    )
    header, body = saved(result, tmp_path / "path.tour").split("TOUR_SECTION")
    assert body.split()[:-2] == numbers.split()
    assert comment in header


@pytest.mark.parametrize(
    ("item", "name", "message"),
    [
        (Result(status="infeasible", problem=KnightTour(3)), "old.tour", "infeasible result has no tour"),
        (Result(status="feasible", problem=Queens(1), solution=Placement([(0, 0)])), "old.tour", "no tour"),
        (RING, "old.png", r"old\.png: .* can be \.json, \.txt"),
        (RING.problem, "old.txt", r"can be \.json, \.svg, \.html, \.hcp"),
        ("text", "old.txt", '"text" cannot be saved'),
    ],
)
def test_a_refusal_leaves_the_old_file(item, name, message, write):
    path = write("precious", name)
    with pytest.raises(InputError, match=message):
        save(item, path)
    assert path.read_text() == "precious"


def test_a_bad_path_is_refused_beforehand(tmp_path):
    (tmp_path / "folder.json").mkdir()
    for path, message in [
        (tmp_path / "gone" / "x.json", "there is no directory .*gone"),
        (tmp_path / "folder.json", "is a directory"),
        (f"{tmp_path}/x.json/", "is a directory"),
        ("x\0.json", "is not a file's name"),
        (None, "must be a string or a Path"),
    ]:
        with pytest.raises(InputError, match=message):
            check_output_path(path, RESULT_SUFFIXES)


@pytest.mark.parametrize(
    ("failure", "raised"),
    [(OSError(28, "No space left"), InputError), (KeyboardInterrupt, KeyboardInterrupt)],
)
def test_a_failed_write_leaves_the_old_file_and_nothing_else(failure, raised, write, monkeypatch):
    def fail(descriptor):
        raise failure

    path = write("precious")
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(raised):
        write_atomically(path, "new")
    assert [file.read_text() for file in path.parent.iterdir()] == ["precious"]


@posix_only
def test_permissions_and_links_are_kept(write, tmp_path):
    ordinary, private, link = write("", "ordinary"), write("old", "private"), tmp_path / "link"
    private.chmod(0o600)
    link.symlink_to(private)
    write_atomically(link, b"\xff")
    write_atomically(tmp_path / "new", "")
    assert link.is_symlink()
    assert (private.read_bytes(), private.stat().st_mode & 0o777) == (b"\xff", 0o600)
    assert (tmp_path / "new").stat().st_mode == ordinary.stat().st_mode


@posix_only
def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with open(os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK), "rb") as pipe:
        write_atomically(tmp_path / "pipe", "through")
        assert pipe.read() == b"through"


@posix_only
def test_redirected_standard_output_keeps_what_else_is_printed(tmp_path):
    script = "from cpknight.formats.saving import *; print(1); write_atomically('/dev/stdout', '2'); print(3)"
    with (tmp_path / "log").open("w") as log:
        subprocess.run([sys.executable, "-c", script], stdout=log, check=True)
    assert (tmp_path / "log").read_text() == "1\n23\n"
