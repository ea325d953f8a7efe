"""Camelot, against a search that makes the moves one at a time."""

import random

import pytest

import cpknight as ck
from models.camelot import camelot, parse


def fewest_moves(board, king, knights):
    """A position is the king's square and then the knights'. A knight on his square may take him along."""
    steps, leaps = board.graph(ck.KING), board.graph(ck.KNIGHT)

    def following(king, *knights):
        yield from ((square, *knights) for square in steps[king])
        for i, knight in enumerate(knights):
            for square in leaps[knight]:
                moved = (*knights[:i], square, *knights[i + 1 :])
                yield (king, *moved)
                if knight == king:
                    yield (square, *moved)

    moves, seen, frontier = 0, set(), {(king, *knights)}
    while frontier and all(len(set(position)) > 1 for position in frontier):
        seen |= frontier
        frontier = {after for position in frontier for after in following(*position)} - seen
        moves += 1
    return moves if frontier else None


@pytest.mark.parametrize("seed", range(30))
def test_small_boards(seed):
    rng = random.Random(seed)
    board = ck.Board.rectangle(*rng.choice([(1, 3), (2, 9), (3, 3), (3, 7), (4, 5)]))
    king, *knights = rng.choices(list(board), k=rng.choice([1, 2, 3, 3]))
    result = camelot(board, board.name(king), list(map(board.name, knights))).solve()
    assert result.objective == fewest_moves(board, king, knights)


def test_a_lift_saves_moves():
    board, king, knights = parse("2 9\nA 1\nA 1 I 1\n")
    assert camelot(board, king, knights).solve().objective == 4


def test_input_may_be_spaced_in_any_way():
    assert parse("30 4\r\nb 15\r\nA1  D 30") == (ck.Board.rectangle(30, 4), "b15", ["A1", "D30"])


@pytest.mark.parametrize("text", ["", "8 8", "8 8 D", "8 8 D 4 5", "D 4 A 3"])
def test_other_input_is_refused(text):
    with pytest.raises(ck.InputError, match="is not rows, columns and squares"):
        parse(text)
