import dataclasses
import pickle
import re

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import cpknight as ck
from cpknight import Board, Piece
from tests.random_problems import Shifted

CELLS = st.sets(st.tuples(st.integers(-4, 30), st.integers(-4, 30)), min_size=1, max_size=40)


def test_names_count_from_the_bottom_left_of_the_frame():
    board = Board.rectangle(3, 30).without(["a1"])
    assert [board.cell(name) for name in ("b1", "A3", "z2", "aa2", "ab3")] == [
        (2, 1),
        (0, 0),
        (1, 25),
        (1, 26),
        (0, 27),
    ]
    assert board.shape == (3, 30)


@given(CELLS)
def test_any_cells_make_a_board_and_are_never_renumbered(cells):
    board = Board(cells)
    assert list(board) == sorted(cells)
    assert all(board.cell(board.name(cell)) == cell for cell in cells)
    assert pickle.loads(pickle.dumps(board)) == board


@given(CELLS)
def test_knight_moves_match_their_definition(cells):
    expected = {frozenset((u, v)) for u in cells for v in cells if abs((u[0] - v[0]) * (u[1] - v[1])) == 2}
    graph = Board(cells).graph()
    assert (set(graph), set(map(frozenset, graph.edges))) == (cells, expected)


def test_drawings_and_masks_agree():
    cells = [(0, 0), (0, 2), (1, 0), (1, 1), (1, 2)]
    assert list(Board.from_text(".#.\n...")) == cells
    assert list(Board.from_text("o-O\nooo", cell="oO", hole="-")) == cells
    assert list(Board.from_mask(np.array([[1, 0, 1], [1, 1, 1]]))) == cells
    assert {type(number) for cell in Board.from_mask(np.ones((2, 2))) for number in cell} == {int}


def test_a_huge_rectangle_costs_nothing():
    board = Board.rectangle(10**6).without([(5, 5)])
    assert (len(board), (5, 5) in board, (999_999, 0) in board) == (10**12 - 1, False, True)


@pytest.mark.parametrize(
    ("board", "cell", "piece", "moves"),
    [
        (Board.rectangle(9), (4, 4), ck.KNIGHT, 8),
        (Board.hexagon(5), (0, 0), ck.KNIGHT, 12),
        (Board.box(5, 5, 5), (2, 2, 2), ck.KNIGHT, 24),
        (Board.box(3, 3, 3), (1, 1, 1), ck.KING, 26),
        (Board.box(3, 3, 3), (1, 1, 1), ck.ROOK, 6),
        (Board.box(3, 3, 3), (1, 1, 1), ck.BISHOP, 20),
        (Board.rectangle(8), (3, 3), ck.QUEEN | ck.KNIGHT, 35),
        (Board.rectangle(8), (0, 0), Piece.rider(1, 2), 6),
        (Board.torus(5), (0, 0), ck.QUEEN, 16),
    ],
)
def test_number_of_moves(board, cell, piece, moves):
    assert board.graph(piece).degree[cell] == moves


def test_a_leap_passes_over_a_hole_and_a_line_stops_at_it():
    board = Board.from_text("..#..")
    assert set(board.graph(ck.ROOK)[0, 0]) == {(0, 1)}
    assert set(board.graph(Piece.leaper(0, 2))[0, 1]) == {(0, 3)}


@pytest.mark.parametrize(
    ("surface", "sideways", "upwards"),
    [
        (Board.rectangle, None, None),
        (Board.cylinder, (0, 0), None),
        (Board.torus, (0, 0), (2, 4)),
        (Board.mobius, (2, 0), None),
        (Board.klein, (2, 0), (2, 4)),
    ],
)
def test_steps_over_the_edge(surface, sideways, upwards):
    board = surface(3, 5).without([(1, 1)])
    assert (board.step((0, 4), (0, 1)), board.step((0, 4), (-1, 0))) == (sideways, upwards)


@pytest.mark.parametrize("piece", [ck.KNIGHT, ck.QUEEN])
def test_a_users_surface_gives_the_same_moves_as_ours(piece):
    class Doughnut(Board):
        def step(self, cell, offset):
            return tuple((at + by) % side for at, by, side in zip(cell, offset, self.shape, strict=True))

    theirs, ours = Doughnut.rectangle(4, 6).without(["b2"]), Board.torus(4, 6).without(["b2"])
    assert type(theirs) is Doughnut
    assert nx.utils.graphs_equal(theirs.graph(piece), ours.graph(piece))


def test_a_users_surface_serves_a_large_tour():
    assert len(ck.solve(ck.KnightTour(Shifted.rectangle(40, 41), closed=True)).solution.nodes) == 1640


@pytest.mark.parametrize(
    "make", [ck.KnightTour, ck.Queens, ck.LongestPath, lambda board: ck.Meeting(board, ["a1"])]
)
def test_a_move_without_a_reverse_is_refused(make):
    class OneWay(Board):
        def step(self, cell, offset):
            return super().step(cell, offset) if offset[1] >= 0 else None

    with pytest.raises(ck.InputError, match="no move leads back"):
        make(OneWay.rectangle(4))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Board.rectangle(0), "not 0"),
        (lambda: Board.rectangle(2.5), "2.5"),
        (lambda: Board.rectangle(True), "True"),
        (lambda: Board([]), "at least one cell"),
        (lambda: Board([(0, 0), (1, 2, 3)]), "(1, 2, 3)"),
        (
            lambda: Board.rectangle(8).cell("j9"),
            '"j9" is not on this 8x8 board, whose squares run from a1 to h8',
        ),
        (lambda: Board.rectangle(8).without(["a1"]).cell("a1"), "is a hole"),
        (lambda: Board.rectangle(8).without([(8, 0)]), "(8, 0)"),
        (lambda: Board.from_text("..\n.x"), 'line 2: "x"'),
        (lambda: Board.from_text("..\n..."), "line 2"),
        (lambda: Piece.leaper(0, 0), "(0, 0)"),
        (lambda: ck.KnightTour(100_000), "10,000,000,000 cells"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ck.InputError, match=re.escape(message)):
        call()


def test_a_subclass_may_have_settings_of_its_own():
    class WithInit(Board):
        def __init__(self, cells, flips=(1, 0)):
            super().__init__(cells)
            self.flips = np.array(flips)

    @dataclasses.dataclass(frozen=True)
    class WithFields(Board):
        flips: tuple = (1, 0)

    for surface in (WithInit, WithFields):
        board = surface.from_text("##\n..").without(["a1"])
        assert (board.flips[0], board.shape, list(board)) == (1, (2, 2), [(1, 1)])
    assert WithInit.rectangle(1) == WithInit([(0, 0)]) != WithInit([(0, 0)], flips=(0, 0))


def test_a_subclass_that_cannot_be_built_is_told_why():
    class Forgetful(Board):
        def __init__(self, cells, twist):
            self.twist = twist

    with pytest.raises(ck.InputError, match="from its cells alone"):
        Forgetful.rectangle(3)
    with pytest.raises(ck.InputError, match="must call super"):
        ck.KnightTour(Forgetful([(0, 0)], 1))


def test_a_step_may_start_from_a_name():
    assert Board.rectangle(3).step("a1", (-1, 2)) == (1, 2)
    with pytest.raises(ck.InputError, match=re.escape("(1, 2, 3)")):
        Board.rectangle(3).step((0, 0), (1, 2, 3))


def test_a_row_of_spaces_is_a_row_where_spaces_draw_squares():
    assert list(Board.from_text("\n. .\n\n. .\n", hole=" ")) == [(0, 0), (0, 2), (2, 0), (2, 2)]
    assert len(Board.from_text("# \n  ", cell=" ")) == 3


def test_a_hexagons_corners_are_not_holes():
    assert "hexagon of side 3 with 1 hole" in repr(ck.KnightTour(Board.hexagon(3).without([(0, 0)])))
    with pytest.raises(ck.InputError, match="is not on this hexagon"):
        Board.hexagon(3).cell((2, 2))


def test_spaces_between_all_the_squares_are_not_holes():
    ring = Board.from_text("1 0 0\n0   0\n0 0 0", cell="01", hole=" ")
    assert ring == Board.rectangle(3).without(["b2"])


def test_the_first_argument_of_queens_is_called_board():
    problem = ck.Queens(board=6, placed=["b1"])
    assert dataclasses.replace(problem, board=7) == ck.Queens(7, number=6, placed=[(5, 1)])
    match problem:
        case ck.Queens(first, 6):
            assert first == problem.board == Board.rectangle(6)
        case _:
            pytest.fail("the pattern does not match")
