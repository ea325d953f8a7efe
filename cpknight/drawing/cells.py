"""What the pictures of all boards share: the order of cells, the room for each, its name, and walls."""

from __future__ import annotations

from abc import abstractmethod
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from cpknight.boards import Board, Piece
from cpknight.boards.moves import is_directed
from cpknight.boards.nets import Plane
from cpknight.boards.network import cell_indices
from cpknight.boards.tiling import Floats
from cpknight.drawing import svg
from cpknight.drawing.layout import Layout
from cpknight.graphs.adjacency import Ints

MIN_PITCH, MAX_PITCH = 6, 56
PAGE_WIDTH, PAGE_HEIGHT = 1200, 960
# Smaller cells than this are not chequered, as that would only blur what is drawn on them.
CHEQUERED_PITCH = 12
# From this size, a cell has room for its name above a disc.
NAMED_PITCH, NAME_SIZE, NAME_HEIGHT = 44, 9, 19
# A crown of this size stays below the name.
NAMED_PIECE = 38
# A wall across a corner, as a share of a cell's width.
SHORT_WALL = 0.36
RULING = "#9ca3af"


class BoardLayout(Layout):
    """The nodes are the board's cells, in reading order."""

    def __init__(self, board: Board) -> None:
        self.board = board
        self._is_directed: dict[Piece, bool] = {}

    def indices(self, nodes: Sequence[Any]) -> Ints:
        return cell_indices(self.board, nodes)

    def is_directed(self, piece: Piece) -> bool:
        if piece not in self._is_directed:
            self._is_directed[piece] = is_directed(self.board, piece)
        return self._is_directed[piece]

    @abstractmethod
    def polygons(self) -> list[Plane]:
        """The corners of each cell."""

    @abstractmethod
    def _walls(self) -> str: ...

    @abstractmethod
    def _shaded_holes(self) -> str: ...

    def on_paper(self, fills: Mapping[int, str]) -> str:
        paths: dict[str, str] = defaultdict(str)
        for cell, corners in enumerate(self.polygons()):
            paths[fills.get(cell, svg.PAPER)] += f"M{_coordinates(corners)}z"
        ruling = {"stroke": RULING, "stroke_width": self.line / 3}
        cells = "".join(svg.element("path", d=path, fill=colour, **ruling) for colour, path in paths.items())
        frame = self._outlined([np.arange(len(self.points))], self.line)
        return self._shaded_holes() + cells + frame + self._walls()

    def outlines(self, regions: Sequence[Ints]) -> str:
        return self._outlined(regions, 1.3 * self.line, data_marks="regions")

    def _outlined(self, regions: Sequence[Ints], width: float, **style: object) -> str:
        """A side is on a region's outline unless two of its cells share it."""
        polygons, path = self.polygons(), ""
        for cells in regions:
            sides = np.vstack(
                [np.column_stack([polygons[cell], np.roll(polygons[cell], 1)]) for cell in cells]
            )
            # The offset keeps the middles, which are often whole or half pixels, from the edge of a rounding.
            _, first, uses = np.unique(
                np.round(sides.mean(axis=1) + 0.013 + 0.013j, 1), return_index=True, return_counts=True
            )
            path += "".join(f"M{_coordinates(side)}" for side in sides[first[uses == 1]])
        return svg.stroke(path, svg.INK, width, **style)

    @property
    def piece_size(self) -> int:
        has_names = self.pitch >= NAMED_PITCH and not self.board.lattice.is_chequered
        return NAMED_PIECE if has_names else self.pitch


def _coordinates(corners: Plane) -> str:
    return " ".join(f"{round(corner.real, 1):g} {round(corner.imag, 1):g}" for corner in corners.tolist())


def cell_names(board: Board, points: Ints, pitch: int) -> str:
    """Each cell's name in small type, if there is room. It is for boards without ranks and files."""
    if pitch < NAMED_PITCH:
        return ""
    halo = svg.halo(2, svg.LIGHT)
    spots = points - np.array([0, NAME_HEIGHT], dtype=np.int64)
    return svg.centred(list(map(board.name, board)), spots, NAME_SIZE, svg.MUTED, **halo)


def bars(middles: Floats, ways: Floats, length: float) -> Floats:
    """A row of x1, y1, x2, y2 for a line through each middle, at right angles to its way."""
    halves = ways[..., ::-1] * [1, -1] * length / 2 / np.linalg.norm(ways, axis=-1, keepdims=True)
    return np.hstack([middles - halves, middles + halves])


def wall_marks(lines: Floats, pitch: int) -> str:
    path = svg.segments(np.rint(lines).astype(np.int64))
    return svg.stroke(path, svg.INK, max(1.5, pitch / 11), data_marks="walls")
