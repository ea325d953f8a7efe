import pytest

from cpknight import Board, InputError, read_board
from cpknight.core import limits


@pytest.mark.parametrize(
    "text",
    ["#...\n...#", "2 4\n#...\n...#", "# my board\n2x4\n#\u2026\n\u2026#", '"#";".";".";"."\n|.|.|.|#|'],
)
def test_a_drawing(text, write):
    assert read_board(write(text)) == Board.rectangle(2, 4).without([(0, 0), (1, 3)])


def test_spaces_between_squares_are_no_holes(write):
    text, ring = "1 0 0\n0   0\n0 0 0\n", Board.rectangle(3).without([(1, 1)])
    assert Board.from_text(text, cell="01", hole=" ") == read_board(write(text), cell="01", hole=" ") == ring


def test_a_row_of_holes_is_no_comment(write):
    assert list(read_board(write("##\n#.\n##"))) == [(1, 1)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("..\n...\n...", 'line 1: ".." is 2 squares wide, but line 2 is 3'),
        (".x.\n...", 'line 1: "x" is neither a cell'),
        ("3 3\n...\n...", 'line 1: the size is "3 3", but the drawing is 2x3'),
        (" ..\n. .\n..", "a blank is not a hole"),
        (".,,.\n,.,.\n.,.,", "a blank is not a hole"),
        ("##\n##", "at least one cell"),
        ("Only a title", "no drawing"),
        ("....\n" * 3, "12 squares, and the limit is 10"),
    ],
)
def test_a_faulty_drawing(text, message, write, monkeypatch):
    monkeypatch.setattr(limits, "MAX_CELLS", 10)
    with pytest.raises(InputError, match=rf"input\.txt.*{message}"):
        read_board(write(text))


@pytest.mark.parametrize(
    ("text", "letters"),
    [
        ("SXX.\n....\n....", '"S".*"X"'),
        ("Sxxe\n. . . .\n. . . .", '"S".*"x".*"e"'),
        ("A ring\nabc\n...", '"a"'),
    ],
)
def test_a_line_that_could_be_a_row_is_no_title(text, letters, write):
    with pytest.raises(InputError, match=f"{letters}.*--cell and --hole"):
        read_board(write(text))


@pytest.mark.parametrize("title", ["A ring", "Maze:", "# note", "Puzzle"])
def test_a_title_that_cannot_be_a_row(title, write):
    assert len(read_board(write(f"{title}\n.....\n....."))) == 10


@pytest.mark.parametrize(
    ("text", "cell", "hole"),
    [
        ("Soo\nxxo\nooE", "SEo", "x"),
        ("111\n001\n111", "1", "0"),
        ("My board\n3 3\n1,1,1\n0,0,1\n1,1,1", "1", "0"),
        ("My board\n...\n  .\n...", ".", " "),
        (";;;\n,,;\n;;;", ";", ","),
    ],
)
def test_other_characters(text, cell, hole, write):
    assert read_board(write(text), cell=cell, hole=hole) == Board.rectangle(3).without([(1, 0), (1, 1)])
