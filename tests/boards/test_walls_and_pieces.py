import itertools
import random
import re

import numpy as np
import pytest

import cpknight as ck
from cpknight import Board, Piece
from cpknight.boards.moves import is_directed, move_network, moves_from
from tests.boards import shapes
from tests.files import loaded_problem, saved_problem
from tests.random_problems import Shifted

HORSE, ELEPHANT = Piece.leaper(1, 2, lame=True), Piece.leaper(2, 2, lame=True)
SHOGI_KNIGHT = Piece.from_offsets([(-2, -1), (-2, 1)])


def arcs(board, piece):
    return set(board.graph(piece).to_directed().edges)


def broken(board, seed, holes=2, walls=6):
    rng = random.Random(seed)
    board = board.without(rng.sample(list(board), holes))
    return board.with_walls(rng.sample(list(board.graph(ck.KING).edges), walls))


@pytest.mark.parametrize("seed", range(8))
def test_moves_among_walls_and_holes_match_their_definitions(seed):
    board = broken(Board.rectangle(5, 6), seed, walls=14)
    cells, walls = set(board), arcs(board.unwalled(), ck.KING) - arcs(board, ck.KING)
    assert len(walls) == 28

    def is_open(u, way, steps):
        path = [(u[0] + k * way[0], u[1] + k * way[1]) for k in range(steps + 1)]
        return cells.issuperset(path) and walls.isdisjoint(itertools.pairwise(path))

    expected = {piece: set() for piece in (ck.KNIGHT, ck.QUEEN, HORSE, ELEPHANT, SHOGI_KNIGHT)}
    for u, v in itertools.permutations(cells, 2):
        down, across = v[0] - u[0], v[1] - u[1]
        short, long = sorted([abs(down), abs(across)])
        way = int(down / long), int(across / long)
        for piece, is_move in {
            ck.KNIGHT: (short, long) == (1, 2),
            ck.QUEEN: short in (0, long) and is_open(u, way, long),
            HORSE: (short, long) == (1, 2) and is_open(u, way, 1),
            ELEPHANT: (short, long) == (2, 2) and is_open(u, way, 1),
            SHOGI_KNIGHT: down == -2 and abs(across) == 1,
        }.items():
            expected[piece].update([(u, v)] * is_move)
    for piece, moves in expected.items():
        assert arcs(board, piece) == moves, piece
        one_way = any((v, u) not in moves for u, v in moves)
        assert (
            board.graph(piece).is_directed()
            == ck.KnightTour(board, piece=piece).as_circuit.directed
            == one_way
        )


def test_moves_are_directed_only_if_one_lacks_its_reverse():
    assert not Board.rectangle(5).graph(HORSE).is_directed()
    assert not Board.rectangle(2).graph(SHOGI_KNIGHT).is_directed()
    assert not Board.cylinder(1, 4).graph(Piece.from_offsets([(0, 2)])).is_directed()
    assert not Board.rectangle(5).graph(SHOGI_KNIGHT | ck.KNIGHT).is_directed()
    assert not is_directed(Board.rectangle(10**6), HORSE)


def test_a_lame_leap_on_hexagons_sets_out_to_a_neighbour():
    board = Board.hexagon(4).without([(0, 1)])
    assert set(board.graph()[0, 0]) - set(board.graph(HORSE)[0, 0]) == {(1, 2), (-1, 3)}


BOARDS = [
    Board.rectangle(3, 40).without([(1, 30)]),
    broken(Board.klein(4, 5), 1),
    broken(Board.hexagon(3), 2),
    broken(Board.box(3, 3, 3), 3),
    broken(Shifted.rectangle(4, 5), 4),
    broken(Board.cube(2), 5),
    broken(Board.triangle(4), 6, holes=9, walls=1),
    broken(Board.from_tiles(shapes.mixed(3, 3, 0)), 7),
]


@pytest.mark.parametrize("board", BOARDS, ids=repr)
def test_moves_from_some_cells_are_those_of_the_whole_board(board):
    piece = ck.QUEEN | (HORSE if board.has_frame else ck.KNIGHT)
    moves, cells = move_network(board, piece).adjacency, [5, 0, 3]
    batches = moves_from(board, piece, np.array(cells))
    found = {move for batch in batches for move in zip(*batch, strict=True)}
    assert found == {(cell, target) for cell in cells for target in moves.neighbours(cell)}


@pytest.mark.parametrize("board", BOARDS, ids=repr)
def test_boards_and_pieces_are_saved_whole(board):
    piece = ck.ROOK | (
        HORSE | Piece.from_offsets([(1, 3, 0)[: len(board.shape)]]) if board.has_frame else ck.KING
    )
    plain = saved_problem(ck.KnightTour(board, piece=piece))
    loaded = loaded_problem(plain)
    assert loaded.piece == piece
    assert arcs(loaded.board, piece) == arcs(board, piece)
    assert loaded.board == board or board.has_own_step
    assert saved_problem(loaded) == plain


def test_walls_add_up_and_go_with_their_cells():
    board = Board.rectangle(3)
    twice = board.with_walls([("a1", "a2")]).with_walls([("b2", "c3"), ("a2", "a1")])
    assert twice == board.with_walls([("c3", "b2"), ("a1", "a2")]) != board == board.with_walls([])
    assert twice.without(["a1", "c3"]) == board.without(["a1", "c3"])
    assert "3x3 board with 1 hole and 2 walls" in repr(ck.KnightTour(twice.without(["c1"])))


def test_a_wall_on_a_huge_board_costs_nothing():
    board = Board.rectangle(10**9).with_walls([((10**8, 5), (10**8, 6))])
    assert [board.step((10**8, 5), (0, way)) for way in (1, -1, 2)] == [None, (10**8, 4), (10**8, 7)]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Piece(frozenset([(-2, 1)])), "Piece.from_offsets"),
        (lambda: Piece.from_offsets([]), "at least one offset"),
        (lambda: Piece.from_offsets((-2, 1)), "-2 is not an offset"),
        (lambda: Piece.from_offsets([(0, 0)]), "not (0, 0)"),
        (lambda: Piece.from_offsets([(0, 1.5)]), "not 1.5"),
        (lambda: Piece.from_offsets([(0, 1), (0, 0, 1)]), "differ in length"),
        (lambda: Piece.leaper(1, 2, lame="yes"), '"yes"'),
        (lambda: Board.box(3, 3, 3).graph(SHOGI_KNIGHT), "must have 3 numbers"),
        (lambda: Board.rectangle(3).with_walls([("a1", "a3")]), '"a1" and "a3" are not neighbours'),
        (lambda: Board.rectangle(3).with_walls([("a1", "a1")]), "not neighbours"),
        (lambda: Board.rectangle(3).with_walls(["a1", "a2"]), "a wall is a pair"),
        (lambda: Board.cube(3).with_walls([((0,), (8,))]), "not neighbours"),
        (lambda: Board.cube(3).step((0,), (1,)), "has no offsets"),
        (lambda: Board.cube(10**4), "600,000,000 tiles"),
        (lambda: ck.KnightTour(Board.hexagon(2500)), "moves to consider"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ck.InputError, match=re.escape(message)):
        call()


@pytest.mark.parametrize("piece", [ck.KNIGHT, HORSE, SHOGI_KNIGHT])
def test_a_one_way_step_is_refused_whatever_the_piece(piece):
    class OneWay(Board):
        def step(self, cell, offset):
            return super().step(cell, offset) if offset[1] >= 0 else None

    with pytest.raises(ck.InputError, match="from_offsets"):
        OneWay.rectangle(4).graph(piece)
