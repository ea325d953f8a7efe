"""Grids of clues, as they are printed and as people type them."""

import pytest

from cpknight import Board, InputError
from cpknight.tours.clue_grid import clue_grid, read_clues

BOARD = Board.rectangle(3, 4)


@pytest.fixture
def read(tmp_path):
    def read(text, board=BOARD):
        (tmp_path / "clues.txt").write_text(text, encoding="utf-8")
        return read_clues(tmp_path / "clues.txt", board)

    return read


@pytest.mark.parametrize(
    "text",
    [
        "1 . . #\n. . . .\n. 11 . .",
        "3 4\n1 - - #\n- - - -\n- 11 - -\n",
        "Puzzle 7\n\n 1 __ __ ##\n__ __ __ __\n__ 11 __ __\n",
        "1, 0, 0, #\r\n0, 0, 0, 0\r\n0, 11, 0, 0\r\n",
        "1,,,#\n,,,\n,11,,\n,,,\n,,,\n",
        "1\t\t\t#\n\t\t\t\n\t11.0\t\t\n",
        "1..#\n....\n. 11 . .",
        "[[1, 0, 0, #],\n [0, 0, 0, 0],\n [0, 11, 0, 0]]",
        "+----+\n| 1 | | | # |\n|---|---|\n| | | | |\n| | 11 | | |\n+----+",
        "3   1  .  .  #\n2   .  .  .  .\n1   . 11  .  .\n    a  b  c  d",
    ],
)
def test_the_forms_that_people_type(read, text):
    assert read(text) == (BOARD.without(["d3"]), {(0, 0): 1, (2, 1): 11})


@pytest.mark.parametrize(
    "board",
    [
        BOARD.without(["b2"]),
        Board.rectangle(1, 12),
        Board.rectangle(12, 1),
        Board.torus(4),
        Board.box(2, 2, 3),
        Board.hexagon(3).without([(0, 0)]),
        Board.cube(2),
        Board([(5, 5), (5, 6), (7, 7)]),
    ],
    ids=repr,
)
def test_a_printed_grid_reads_back(read, board):
    clues = {cell: len(board) - number for number, cell in enumerate(board) if number % 2 == 0}
    assert read(clue_grid(board, clues), board) == (board, clues)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("1 . . .\n. . . .", "2 rows, but the 3x4 board has 3"),
        ("1 . . .\n. . .\n. . . .", "line 2: 3 entries"),
        ("1 . . .\n. . . . 5\n. . . .", "line 2: 5 entries"),
        ("1 . . .\n. x . .\n. . . .", 'line 2: "x" is not a number'),
        ("1,0,0,0\n0,NaN,0,0\n0,0,0,0", 'line 2: "NaN" is not a number'),
        ("1 . . .\n. -3 . .\n. . . .", 'line 2: "-3" is not a number'),
        ("1 . . #\n. . . .\n. . . 12", "line 3: the clue 12 is past the last step, which is 11"),
        ("1 . . .\n. . . .\n. . . 1", "line 3: the clue 1 is on both a3 and d1"),
        ("####\n####\n####", "clues.txt"),
    ],
)
def test_bad_grids(read, text, words):
    with pytest.raises(InputError, match=words):
        read(text)


def test_a_clue_on_a_hole(read):
    with pytest.raises(InputError, match="line 1: the clue 1 is on a3, a hole"):
        read("1 . . .\n. . . .\n. . . .", BOARD.without(["a3"]))
