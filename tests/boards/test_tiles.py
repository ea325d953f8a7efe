import itertools
import pickle
import re

import pytest

import cpknight as ck
from cpknight import Board, Piece
from cpknight.boards import PIECES
from cpknight.boards.lines import lines_of_attack
from tests.boards import shapes

ALL_PIECES = [*PIECES.values(), *(Piece.leaper(*leap) for leap in [(0, 1), (1, 1), (0, 3), (2, 2)])]


def numbered_moves(board, piece):
    numbers = {cell: number for number, cell in enumerate(board)}
    return {frozenset((numbers[u], numbers[v])) for u, v in board.graph(piece).edges}


@pytest.mark.parametrize(
    ("tiles", "grid"),
    [
        (shapes.squares(5, 7), Board.rectangle(5, 7)),
        (shapes.ring(4, 7), Board.cylinder(4, 7)),
        (shapes.doughnut(5, 6), Board.torus(5, 6)),
        (shapes.twisted_band(4, 7), Board.mobius(4, 7)),
    ],
    ids=["rectangle", "ring", "doughnut", "band"],
)
def test_four_sided_tiles_have_the_moves_of_their_grid(tiles, grid):
    cells, holes, walls = list(grid), [9, 17], [(0, 1), (11, 12), (2, 3 + grid.shape[1])]
    tiled = Board.from_tiles(shapes.jumbled(tiles, noise=1e-6))
    broken_tiles = tiled.with_walls([((a,), (b,)) for a, b in walls]).without([(hole,) for hole in holes])
    broken_grid = grid.with_walls([(cells[a], cells[b]) for a, b in walls]).without([cells[h] for h in holes])
    for piece in ALL_PIECES:
        assert numbered_moves(tiled, piece) == numbered_moves(grid, piece), piece
        assert numbered_moves(broken_tiles, piece) == numbered_moves(broken_grid, piece), piece


@pytest.mark.parametrize("piece", [ck.KNIGHT, ck.ROOK, PIECES["zebra"], Piece.leaper(1, 1)])
def test_hexagonal_tiles_have_the_moves_of_the_hexagon(piece):
    hexagon = Board.hexagon(4)
    tiled = Board.from_tiles(shapes.jumbled(shapes.hexagons(hexagon)))
    assert numbered_moves(tiled, piece) == numbered_moves(hexagon, piece)


@pytest.mark.parametrize(("side", "edges"), [(2, 120), (3, 264), (4, 432), (8, 1584)])
def test_knight_moves_on_a_cube(side, edges):
    assert Board.cube(side).graph().number_of_edges() == edges


class Walker:
    """The manual's rules, one step at a time, on tiles that are all listed in one sense."""

    def __init__(self, tiles):
        self.tiles = tiles
        self.sides = {
            (tile[k], tile[(k + 1) % len(tile)]): (t, k)
            for t, tile in enumerate(tiles)
            for k in range(len(tile))
        }

    def line(self, tile, side, left):
        """Each tile on the line, with the side by which it enters and that by which it leaves."""
        while True:
            corners = self.tiles[tile]
            if (back := (corners[(side + 1) % len(corners)], corners[side])) not in self.sides:
                return
            tile, entry = self.sides[back]
            size = len(self.tiles[tile])
            side = (entry + size // 2 + (size % 2 and left)) % size
            left ^= size % 2
            yield tile, entry, side

    def after(self, tile, sides, steps):
        for side, left in itertools.product(sides, (0, 1)):
            yield from itertools.islice(self.line(tile, side, left), steps - 1, steps)

    def leaps(self, a, b):
        for origin, corners in enumerate(self.tiles):
            for first, second in ((a, b), (b, a)):
                for tile, entry, side in self.after(origin, range(len(corners)), first):
                    turns = {(side + turn) % len(self.tiles[tile]) for turn in (-1, 1)} - {entry}
                    yield from ((origin, end) for end, _, _ in self.after(tile, turns, second))

    def rides(self):
        for origin, corners in enumerate(self.tiles):
            for side, left in itertools.product(range(len(corners)), (0, 1)):
                yield from (
                    (origin, end) for end, _, _ in itertools.islice(self.line(origin, side, left), 200)
                )


@pytest.mark.parametrize("seed", range(5))
def test_odd_and_even_tiles_follow_the_rules(seed):
    tiles = shapes.mixed(4, 5, seed)
    board, walker = Board.from_tiles(shapes.jumbled(tiles, seed)), Walker(tiles)
    touching = [(a, b) for a, b in itertools.combinations(range(len(tiles)), 2) if {*tiles[a]} & {*tiles[b]}]
    expected = {
        ck.KNIGHT: walker.leaps(1, 2),
        PIECES["zebra"]: walker.leaps(2, 3),
        ck.ROOK: walker.rides(),
        ck.KING: touching,
    }
    for piece, moves in expected.items():
        assert numbered_moves(board, piece) == {frozenset(move) for move in moves if move[0] != move[1]}, (
            piece
        )


def test_bishops_that_end_on_one_triangle_do_not_see_each_other():
    # Four tiles meet at each of (-1, 0) and (1, 0), and triangle 0 is opposite both 3 and 5.
    tiles = [[(-1, 0), (1, 0), (0, 1)], [(-1, 0), (0, -1), (1, 0)]]
    tiles += [[(x, 0), (3 * x, 0), (0, y)] for x in (-1, 1) for y in (1, -1)]
    moves = {frozenset(pair) for pair in [(0, 3), (0, 5), (1, 2), (1, 4)]}
    assert numbered_moves(Board.from_tiles(tiles), ck.BISHOP) == moves


def test_a_leap_passes_over_a_hole_but_not_over_a_missing_tile():
    row, dabbaba = shapes.squares(1, 3), Piece.leaper(0, 2)
    assert numbered_moves(Board.from_tiles(row).without([(1,)]), dabbaba) == {frozenset((0, 1))}
    assert numbered_moves(Board.from_tiles(row[::2]), dabbaba) == set()


def test_a_very_long_leap_goes_round_and_round():
    piece = Piece.leaper(1, 10**9)
    assert numbered_moves(Board.from_tiles(shapes.ring(2, 7)), piece) == numbered_moves(
        Board.cylinder(2, 7), piece
    )


@pytest.mark.parametrize("piece", [ck.QUEEN, ck.KING, PIECES["amazon"]])
def test_lines_of_attack_hold_exactly_the_moves(piece):
    for board in (Board.cube(3).without([(4,)]), Board.triangle(5), Board.from_tiles(shapes.mixed(4, 4, 1))):
        pairs = {
            frozenset(p) for line in lines_of_attack(board, piece) for p in itertools.combinations(line, 2)
        }
        assert pairs == numbered_moves(board, piece)


@pytest.mark.parametrize(("scale", "shift"), [(1e-9, 0), (1e12, 0), (0.1, 1e7)])
def test_rounding_is_judged_beside_the_size_of_the_tiles(scale, shift):
    tiles = shapes.jumbled(shapes.squares(3, 4), noise=1e-5)
    board = Board.from_tiles([[(x * scale + shift, y * scale) for x, y in tile] for tile in tiles])
    assert numbered_moves(board, ck.QUEEN) == numbered_moves(Board.rectangle(3, 4), ck.QUEEN)


def test_a_polygon_may_end_where_it_began():
    tiles = shapes.squares(2, 2)
    assert Board.from_tiles(tile + tile[:1] for tile in tiles) == Board.from_tiles(tiles)


def test_tiled_boards_are_values():
    board = Board.cube(2).without([(3,)])
    board.graph()
    assert pickle.loads(pickle.dumps(board)) == board != Board.cube(2)
    assert len({board, Board.cube(2).without(["3"]), Board.triangle(2), Board.box(4)}) == 3
    assert (list(Board.triangle(2)), board.name((5,)), board.cell("5")) == (
        [(0,), (1,), (2,), (3,)],
        "5",
        (5,),
    )


TRIANGLE = [(0, 0), (1, 0), (0, 1)]


@pytest.mark.parametrize(
    ("tiles", "message"),
    [
        ([], "at least one tile"),
        (5, "not 5"),
        (TRIANGLE, "tile 0 must be a list of corners"),
        ([TRIANGLE, [(0, 0), (1, 1)]], "tile 1 needs at least 3 corners"),
        ([TRIANGLE, [(0, 0), (1, 1), (2, 2)]], "tile 1 has no area"),
        ([TRIANGLE, [(5, 5), (6, 5), (6, 5), (5, 6)]], "tile 1 has the corner (6, 5) twice"),
        ([[(0, 0), (4, 0), (1, 1), (2, 1)]], "tile 0 has sides that cross"),
        ([TRIANGLE, [(0, 0), (1, "x"), (2, 2)]], "tile 1 must be"),
        ([TRIANGLE, [(0, 0), (1, float("nan")), (2, 2)]], "tile 1 has the corner (1, nan)"),
        ([TRIANGLE, [(0, 0, 0), (1, 0, 0), (0, 0, 1)]], "tile 1 is in 3 dimensions"),
        ([TRIANGLE, TRIANGLE[::-1]], "tile 1 has the same corners as tile 0"),
        ([[(0, 0), (1, 0), (0, y)] for y in (1, -1, 2)], "tile 2 has the side from (0, 0) to (1, 0)"),
    ],
)
def test_a_bad_tile_is_named(tiles, message):
    with pytest.raises(ck.InputError, match=re.escape(message)):
        Board.from_tiles(tiles)


@pytest.mark.parametrize(
    "piece", [Piece.rider(1, 2), Piece.leaper(1, 2, lame=True), Piece.from_offsets([(1,)])]
)
def test_pieces_that_need_offsets_are_refused(piece):
    with pytest.raises(ck.InputError, match="moves by offsets"):
        ck.KnightTour(Board.cube(2), piece=piece)


@pytest.mark.parametrize(
    "corners", [[(0, 0), (4, 0), (4, 4), (2, -1), (0, 4)], [(0, 10), (6, -8), (-9, 3), (9, 3), (-6, -8)]]
)
def test_sides_that_cross_are_refused_in_a_tile_of_any_shape(corners):
    concave = [(20, 0), (24, 0), (24, 4), (22, 1), (20, 4)]
    with pytest.raises(ck.InputError, match="tile 1 has sides that cross"):
        Board.from_tiles([concave, corners])


def test_a_polygon_may_be_an_iterator():
    assert repr(Board.from_tiles([zip([0, 1, 0], [0, 0, 1], strict=True)])) == "<board of 1 tile, 1 cell>"


def test_a_name_that_is_no_tile_is_told_what_the_names_are():
    with pytest.raises(ck.InputError, match="tiles are numbered from 0 to 23"):
        Board.cube(2).cell("a1")
