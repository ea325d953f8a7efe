"""Tiles and walls in text and in pictures."""

import itertools

import numpy as np
import pytest

import cpknight as ck
from cpknight import Board
from cpknight.boards.nets import centres_of, flattened, inner_radii
from cpknight.drawing.board_layout import board_layout
from cpknight.drawing.grid import grid_text
from tests.boards import shapes


def numbered_text(board):
    return grid_text(board, list(board), range(len(board))).splitlines()


def test_walls_in_text():
    board = Board.rectangle(2, 3).with_walls([("a2", "b2"), ("c1", "c2"), ("a1", "b2")])
    assert numbered_text(board) == ["2  0|1 2", "       -", "1  3 4 5", "   a b c", "other walls: b2|a1"]


def test_a_triangle_and_a_cube_in_text():
    assert numbered_text(Board.triangle(3)) == ["0      0", "1    1 2 3", "4  4 5 6 7 8"]
    assert [line.split() for line in numbered_text(Board.cube(1))[1::2]] == [["0"], [*"1234"], ["5"]]


def cube_as_a_mesh(side):
    cube = Board.cube(side).lattice
    return shapes.jumbled(cube.points[cube.vertices].reshape(-1, 4, 3).tolist())


@pytest.mark.parametrize(
    "board",
    [
        Board.cube(3),
        Board.from_tiles(cube_as_a_mesh(3)),
        Board.from_tiles(shapes.jumbled(shapes.doughnut(5, 8))),
    ],
    ids=repr,
)
def test_a_net_keeps_each_tiles_shape_and_hides_none(board):
    tiling = board.lattice
    corners, is_net = flattened(tiling)
    in_space = tiling.points[tiling.vertices]
    lengths = np.linalg.norm(in_space[tiling.following] - in_space, axis=1)
    assert is_net
    assert abs(corners[tiling.following] - corners) == pytest.approx(lengths)
    discs = zip(centres_of(tiling, corners), inner_radii(tiling, corners), strict=True)
    assert all(abs(a - b) > 0.85 * (r + s) for (a, r), (b, s) in itertools.combinations(discs, 2))


@pytest.mark.parametrize("board", [Board.cube(3), Board.from_tiles(cube_as_a_mesh(3))], ids=repr)
def test_a_cube_is_cut_along_seven_of_its_edges(board):
    layout, steps = board_layout(board), np.array(board.graph(ck.Piece.leaper(0, 1)).edges)[:, :, 0]
    gaps = np.linalg.norm(layout.points[steps[:, 0]] - layout.points[steps[:, 1]], axis=1)
    assert (gaps > layout.pitch + 1).sum() == 7 * 3
    ends, _, leaves = layout.strokes(*steps.T, ck.KING)
    assert np.linalg.norm(ends[:, :2] - ends[:, 2:], axis=1)[leaves] == pytest.approx(
        0.8 * layout.pitch, abs=2
    )


def test_flat_tiles_in_space_are_drawn_as_they_lie():
    tiles = shapes.mixed(3, 4, 0)
    raised = [[(x, y, 7) for x, y in tile] for tile in tiles]
    assert ck.draw(Board.from_tiles(raised)) == ck.draw(Board.from_tiles(tiles))


@pytest.mark.parametrize("board", [Board.rectangle(1, 2), Board.from_tiles(shapes.squares(1, 2))], ids=repr)
def test_a_wall_is_drawn_along_the_shared_side(board):
    layout = board_layout(board)
    (x, y), half = layout.points.mean(axis=0).astype(int), layout.pitch // 2
    picture = ck.draw(board.with_walls([list(board)]))
    assert f"m{x} {y + half} 0-{2 * half}" in picture or f"m{x} {y - half} 0 {2 * half}" in picture


UP_OR_RIGHT = ck.Piece.from_offsets([(-1, 0), (0, 1)])


@pytest.mark.parametrize(("surface", "head"), [(Board.torus, "a4"), (Board.mobius, "a1")])
def test_a_one_way_move_round_an_edge_leaves_the_frame_and_comes_back(surface, head):
    layout = board_layout(surface(4))
    tails, heads = layout.indices(["d4"]), layout.indices([head])
    (out, back), _, leaves = strokes = layout.strokes(tails, heads, UP_OR_RIGHT)
    assert leaves.all()
    assert out[2] > layout.points[:, 0].max()
    assert back[0] < layout.points[:, 0].min()
    assert strokes.arrivals()[:, 2:].tolist() == layout.points[heads].tolist()


def test_only_one_way_moves_have_arrows():
    def has_arrows(problem, strategy="auto"):
        return 'data-marks="arrows"' in ck.draw(ck.solve(problem, strategy))

    assert has_arrows(ck.KnightTour(Board.torus(3), piece=UP_OR_RIGHT), "backtracking")
    assert has_arrows(ck.KnightTour(3, piece=UP_OR_RIGHT))  # In the reason why there is none.
    assert not has_arrows(ck.KnightTour(3, piece=ck.KING), "backtracking")
    assert not has_arrows(ck.Queens(3, piece=UP_OR_RIGHT, placed=["b1", "a1"]))


def test_a_small_board_of_thin_tiles_has_room_for_step_numbers():
    planks = [[(x, y * 0.06) for x, y in tile] for tile in shapes.squares(3, 3)]
    assert board_layout(Board.from_tiles(planks)).is_legible


def test_the_legend_says_where_a_thin_line_goes():
    for board, words in [(Board.cube(1), "across a cut"), (Board.box(2, 2, 2), "to another layer")]:
        assert words in ck.draw(ck.solve(ck.KnightTour(board, closed=True, piece=ck.KING), "backtracking"))


def test_a_crown_stays_below_its_cells_name():
    assert "scale(0.38)" in ck.draw(ck.Queens(Board.hexagon(2), placed=[(0, 0)]))
    assert "scale(0.56)" in ck.draw(ck.Queens(4, placed=["a1"]))


def test_the_legend_tells_a_tiles_number_from_a_steps():
    assert "starts at tile 3" in ck.draw(ck.KnightTour(Board.cube(1), start="3"))
