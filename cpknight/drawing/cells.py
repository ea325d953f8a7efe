"""What the pictures of all boards share: the room for a cell, its name, and walls."""

from __future__ import annotations

import numpy as np

from cpknight.boards import Board
from cpknight.boards.tiling import Floats
from cpknight.drawing import svg
from cpknight.graphs.adjacency import Ints

MIN_PITCH, MAX_PITCH = 6, 56
PAGE_WIDTH, PAGE_HEIGHT = 1200, 960
# Smaller cells than this are not chequered, as that would only blur what is drawn on them.
CHEQUERED_PITCH = 12
# From this size, a cell has room for its name above a disc.
NAMED_PITCH, NAME_SIZE = 44, 9
# A wall across a corner, as a share of a cell's width.
SHORT_WALL = 0.36


def cell_names(board: Board, points: Ints, pitch: int) -> str:
    """Each cell's name in small type, if there is room. It is for boards without ranks and files."""
    if pitch < NAMED_PITCH:
        return ""
    halo = {"stroke": svg.LIGHT, "stroke_width": 2, "paint_order": "stroke"}
    return svg.centred(list(map(board.name, board)), points - [0, 19], NAME_SIZE, svg.MUTED, **halo)


def bars(middles: Floats, ways: Floats, length: float) -> Floats:
    """A row of x1, y1, x2, y2 for a line through each middle, at right angles to its way."""
    halves = ways[..., ::-1] * [1, -1] * length / 2 / np.linalg.norm(ways, axis=-1, keepdims=True)
    return np.hstack([middles - halves, middles + halves])


def wall_marks(lines: Floats, pitch: int) -> str:
    path = svg.segments(np.rint(lines).astype(np.int64))
    return svg.stroke(path, svg.INK, max(1.5, pitch / 11), data_marks="walls")
