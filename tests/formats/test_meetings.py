import pytest

from cpknight import Board, InputError, Meeting, read_meetings


@pytest.mark.parametrize(
    "text",
    [
        "2\nA1 B2 C3\nH8 H8 D5",
        "a1 b2 c3\nh8 h8 d5",
        "2\na1\nb2\nc3\nh8\nh8\nd5",
        "2 cases\nA1B2C3\nH8H8D5",
        "first,second,third\n(a1, b2, c3)\n# a remark\n[h 8; h 8; d 5]",
    ],
)
def test_cases(text, write):
    assert read_meetings(write(text)) == [Meeting(8, ["a1", "b2", "c3"]), Meeting(8, ["h8", "h8", "d5"])]


def test_another_board(write):
    board = Board.torus(12, 30)
    assert read_meetings(write("1\na1 j12 ab3"), board=board) == [Meeting(board, [(11, 0), (0, 9), (9, 27)])]


def test_a_count_of_none(write):
    assert read_meetings(write("0")) == []


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1\na1 b2 j9", 'line 2: "j9" is not on this 8x8 board'),
        ("2\na1 b2\nc3 d4 e5 f6", 'line 2: a case is three squares, but "a1 b2" has 2'),
        ("2\na1 b2 c3", "line 1: the count of 2 calls for 6 squares, but the file has 3"),
        ("1\na1 b2 c3\na1 b2 c3", "calls for 3 squares, but the file has 6"),
        ("1000000000000\na1 b2 c3", "the count of 1,000,000,000,000"),
        ("a1 b2 oops\na1 b2 c3", 'line 1: "oops" is not on'),
        ("Only a title", "the file has no cases"),
    ],
)
def test_faulty_cases(text, message, write):
    with pytest.raises(InputError, match=rf"input\.txt.*{message}"):
        read_meetings(write(text))
