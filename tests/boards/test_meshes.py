import re

import networkx as nx
import pytest

import cpknight as ck
from cpknight import read_board
from cpknight.cli import main

CORNERS = "".join(f"v {x} {y} {z}\n" for x in (0, 1) for y in (0, 1) for z in (0, 1))
FACES = [(1, 2, 4, 3), (5, 7, 8, 6), (1, 5, 6, 2), (3, 4, 8, 7), (1, 3, 7, 5), (2, 6, 8, 4)]


def cube_text(corner=str):
    return CORNERS + "".join(f"f {' '.join(map(corner, face))}\n" for face in FACES)


def read(tmp_path, text):
    (tmp_path / "mesh.obj").write_text(text, encoding="utf-8")
    return read_board(tmp_path / "mesh.obj")


@pytest.mark.parametrize(
    "text",
    [
        "# A die\nmtllib die.mtl\no Die\nvt 0 0\nvn 0 0 1\ns off\n" + cube_text("{}/1/1".format),
        cube_text("{}//1".format).replace("\n", " # note\r\n"),
        cube_text(lambda vertex: str(vertex - 9)),
        cube_text().replace("f 1 2 ", "f 1 2 \\\n"),
        cube_text().replace("v 0 0 0", "v\t0.0e0 -0 +0 0.5 0.5 0.5"),
    ],
)
def test_the_ways_to_write_a_mesh_agree(text, tmp_path):
    board = read(tmp_path, text)
    assert board == read(tmp_path, cube_text())
    assert nx.is_isomorphic(board.graph(ck.KING), nx.octahedral_graph())


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CORNERS, "no faces"),
        (CORNERS + "f 1 2 9", "line 9: there is no vertex 9"),
        (CORNERS + "f 0 1 2", 'line 9: "0" is not the number of a vertex'),
        (CORNERS + "f 1 2 -9", 'line 9: "-9"'),
        (CORNERS + "f 1 2 4\nf", "line 10: tile 1 needs at least 3 corners"),
        (cube_text() + "f 1 2 8", "line 15: tile 6 has the side"),
        ("v 0,5 1 2", 'line 1: a vertex is three numbers, as in "v 0 1.5 2", not "0,5 1 2"'),
        (cube_text() + "surf 0 1 0 1 1 2 3 4", 'line 15: "surf"'),
    ],
)
def test_a_bad_mesh_is_refused_with_its_line(text, message, tmp_path):
    with pytest.raises(ck.InputError, match=re.escape(message)):
        read(tmp_path, text)


def test_the_command_line_takes_tilings(tmp_path, capsys):
    (tmp_path / "die.obj").write_text(cube_text())
    for board, words in [
        ("cube:2", "cube of side 2"),
        ("Triangle:3", "side 3"),
        (tmp_path / "die.obj", "6 tiles"),
    ]:
        assert main(["tour", str(board), "--piece", "king", "--start", "0", "--without", "3"]) == 0
        assert words in capsys.readouterr().out
