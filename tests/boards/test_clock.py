"""However many moves a board has, little is done between two looks at the clock."""

import sys

import pytest

import cpknight as ck
from cpknight import Board
from cpknight.boards import moves
from cpknight.boards.lines import lines_of_attack
from cpknight.boards.symmetry import symmetries
from cpknight.core.clock import Clock
from cpknight.queens.reasons import obstacles
from tests.random_problems import Shifted

MOST_CALLS = 5_000


def most_calls_between_looks(work):
    calls = [0]

    def on_event(frame, event, argument):
        if event == "call" and frame.f_code is Clock.remaining.__code__:
            calls.append(0)
        elif event in ("call", "c_call"):
            calls[-1] += 1

    sys.setprofile(on_event)
    try:
        work()
    finally:
        sys.setprofile(None)
    assert sum(calls) > MOST_CALLS
    return max(calls)


@pytest.mark.parametrize(
    "work",
    [
        lambda: list(obstacles(ck.Queens(Board.box(*[2] * 7).without([(0,) * 7]), number=1))),
        lambda: lines_of_attack(Board.box(2, 2, 2, 2, 2), ck.QUEEN),
        lambda: lines_of_attack(Board.klein(20), ck.ROOK),
        lambda: moves.move_network(Board.box(*[2] * 6), ck.QUEEN),
        lambda: moves.move_network(Shifted.rectangle(20), ck.Piece.leaper(0, 1)),
        lambda: symmetries(Board.box(2, 2, 2, 2), [ck.KNIGHT]),
    ],
)
def test_little_is_done_between_looks(work):
    lines_of_attack(Board.rectangle(2), ck.ROOK)  # SciPy's import is not the work in question.

    assert most_calls_between_looks(work) < MOST_CALLS


def test_moves_are_the_same_when_listed_a_few_at_a_time(monkeypatch):
    whole = moves.move_network(Board.torus(5, 6), ck.QUEEN).adjacency.lists()
    monkeypatch.setattr(moves, "_MOVES_AT_A_TIME", 200)
    assert moves.move_network(Board.torus(5, 6), ck.QUEEN).adjacency.lists() == whole
