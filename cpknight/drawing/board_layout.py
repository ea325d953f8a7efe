"""A board on the page: squares or hexagons, with a box as layers side by side."""

from __future__ import annotations

import math
from abc import abstractmethod
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from cpknight.boards import KING, Board, Piece
from cpknight.boards.lattices import Hexagons, Lattice, Squares
from cpknight.boards.moves import leap, leap_offsets, leaps, ride, ride_offsets, two_way_kin
from cpknight.boards.nets import Plane
from cpknight.boards.region import Offset
from cpknight.boards.tiling import Floats, Tiling
from cpknight.drawing import svg
from cpknight.drawing.cells import (
    CHEQUERED_PITCH,
    MAX_PITCH,
    MIN_PITCH,
    NAMED_PITCH,
    PAGE_HEIGHT,
    PAGE_WIDTH,
    SHORT_WALL,
    BoardLayout,
    bars,
    cell_names,
    wall_marks,
)
from cpknight.drawing.grid import axis_labels, layer_labels
from cpknight.drawing.layout import Layout, Strokes, with_second_lines
from cpknight.drawing.tile_layout import TileLayout
from cpknight.graphs.adjacency import Bools, Ints

# Around each layer, for its labels and for the moves that leave it.
MARGIN, OVERSHOOT = 28, 7
VERGE = 18  # Between glued edges and their labels, for the signposts of those moves.
LABEL_SIZE, LAYER_WIDTH = 12, 100


class GridLayout(BoardLayout):
    """Cells in rows and columns, which are their last two coordinates."""

    row_height = 1.0  # As a share of a cell's width.
    side_length = 1.0

    def __init__(self, board: Board) -> None:
        super().__init__(board)
        self.rows, self.columns = (1, *board.shape)[-2:]
        layers = board.region.volume // (self.rows * self.columns)
        across = _layers_across(board.shape, layers)
        down = math.ceil(layers / across)
        room = min(
            (PAGE_WIDTH / across - 2 * MARGIN) / self.columns,
            (PAGE_HEIGHT / down - 2 * MARGIN) / self.rows,
            MAX_PITCH,
        )
        self.pitch = max(MIN_PITCH, int(room) // 2 * 2)
        self.row_pitch = round(self.pitch * self.row_height)
        self.extent = np.array([self.columns * self.pitch, self.rows * self.row_pitch])
        rank_width = round(max(map(len, axis_labels(board)[0])) * svg.LETTER_WIDTH * LABEL_SIZE)
        self.verge = VERGE * (self.is_legible and not board.unwalled().is_flat)
        self.margin = max(MARGIN, rank_width + 2 * OVERSHOOT) + self.verge
        stride = self.extent + 2 * self.margin
        if layers > 1:
            stride[0] = max(stride[0], LAYER_WIDTH)
        self.corners = np.column_stack(np.divmod(np.arange(layers), across)[::-1]) * stride + self.margin
        self.width, self.height = (stride * [across, down]).tolist()
        self.cells = board.region.coordinates()
        self.places = board.region.places_at()
        self.points = self._centres(self.places)

    def _centres(self, places: Ints) -> Ints:
        layer, row, column = np.unravel_index(places, (len(self.corners), self.rows, self.columns))
        x = column * self.pitch + self.pitch // 2 + self._slant(row - self.rows // 2)
        y = row * self.row_pitch + self.row_pitch // 2
        return np.asarray(self.corners[layer] + np.column_stack([x, y]))

    def _slant(self, rows_down: Any) -> Any:
        """How far to the right a column has drifted."""
        return 0

    @abstractmethod
    def _cell_outline(self) -> Sequence[tuple[float, float]]:
        """Around the cell's centre."""

    @abstractmethod
    def _frame_outline(self) -> Sequence[tuple[float, float]]: ...

    @abstractmethod
    def _shades(self) -> list[tuple[str, Bools]]:
        """Each colour, and the cells that have it."""

    @abstractmethod
    def _labels(self) -> str: ...

    def background(self) -> str:
        if self.pitch >= CHEQUERED_PITCH:
            cells = "".join(self._filled(self.points[shaded], colour) for colour, shaded in self._shades())
        else:
            cells = svg.polygons(self.corners, self._frame_outline(), svg.LIGHT)
        return cells + self._shaded_holes() + self._labels() + self._walls()

    def polygons(self) -> list[Plane]:
        return list((self.points[:, None] + np.array(self._cell_outline())) @ np.array([1, 1j]))

    def _filled(self, points: Ints, colour: str) -> str:
        return svg.polygons(points, self._cell_outline(), colour)

    def _shaded_holes(self) -> str:
        region = self.board.region
        places = np.setdiff1d(np.arange(region.volume), self.places, assume_unique=True)
        holes = places[~self.board.lattice.is_outside(region.coordinates_of(places), region.shape)]
        return self._filled(self._centres(holes), svg.HOLE)

    def _walls(self) -> str:
        """Each wall is drawn from both of its cells, as those may be at opposite edges of the page."""
        if not self.board.walls:
            return ""
        pairs = np.searchsorted(self.places, self.board.walls.pairs)
        (cells, others), surface = np.vstack([pairs, pairs[:, ::-1]]).T, self.board.unwalled()
        lines: list[Floats] = []
        for offset in leap_offsets(surface, KING):
            walled = cells[leap(surface, self.cells[:, cells], offset) == others]
            *layers, down, across = (0, *offset)
            way = np.array([across * self.pitch + self._slant(down), down * self.row_pitch], dtype=float)
            shares_a_side = not any(layers) and np.hypot(*way) < 1.2 * self.pitch
            if any(layers):
                # Inside the cell: low on the right for a later layer, high on the left for an earlier one.
                way = 0.2 * way + 0.55 * self.pitch * next(filter(None, layers))
            length = self.pitch * (self.side_length if shares_a_side else SHORT_WALL)
            lines.append(bars(self.points[walled] + way / 2, way, length))
        return wall_marks(np.vstack(lines), self.pitch)


class SquareLayout(GridLayout):
    def _cell_outline(self) -> Sequence[tuple[float, float]]:
        half = self.pitch / 2
        return [(-half, -half), (half, -half), (half, half), (-half, half)]

    def _frame_outline(self) -> Sequence[tuple[float, float]]:
        width, height = self.extent.tolist()
        return [(0, 0), (width, 0), (width, height), (0, height)]

    def _shades(self) -> list[tuple[str, Bools]]:
        is_dark = self.cells.sum(axis=0) % 2 == 1
        return [(svg.LIGHT, ~is_dark), (svg.DARK, is_dark)]

    @property
    def detour(self) -> str:
        return "round an edge" if self.board.has_square_names else "to another layer"

    def _labels(self) -> str:
        ranks, files = axis_labels(self.board)
        every = math.ceil(LABEL_SIZE * (svg.LETTER_WIDTH * max(map(len, files)) + 1) / self.pitch)
        along = np.arange(max(self.rows, self.columns)) * self.pitch + self.pitch // 2
        left = np.column_stack(
            [np.full(self.rows, -(self.margin + self.verge) // 2 - 1), along[: self.rows]]
        )[::-every]
        below = np.column_stack(
            [along[: self.columns], np.full(self.columns, self.extent[1] + self.verge + 16)]
        )[::every]
        axes = svg.centred(
            ranks[::-every] + files[::every],
            np.vstack([left, below]),
            LABEL_SIZE,
            svg.MUTED,
            data_marks="axes",
        )
        return "".join(
            svg.shifted(axes + (label and svg.text(label, 0, -8, font_size=LABEL_SIZE, fill=svg.INK)), x, y)
            for label, (x, y) in zip(layer_labels(self.board), self.corners.tolist(), strict=True)
        )

    def axes(self) -> list[list[tuple[int, str]]]:
        if len(self.corners) > 1:
            return []
        first = self.margin + self.pitch // 2
        return [
            [(first + place * self.pitch, name) for place, name in enumerate(names)]
            for names in axis_labels(self.board)[::-1]
        ]

    def strokes(self, tails: Ints, heads: Ints, piece: Piece) -> Strokes:
        ends, moves, _ = straight = super().strokes(tails, heads, piece)
        layers = self.places // (self.rows * self.columns)
        leaves: Bools = layers[tails] != layers[heads]
        if self.board.unwalled().is_flat or not self.board.has_square_names:
            return Strokes(ends, moves, leaves)
        # A move round an edge runs out of the frame from its tail, and into the frame to its head.
        # A gluing may turn the move, so it enters by the way out of its reverse, which a one-way piece lacks.
        out = self._ways_out(tails, heads, piece)
        back = self._ways_out(heads, tails, two_way_kin(self.board, piece))
        wraps: Bools = np.asarray(out.any(axis=1))
        back = np.where(back.any(axis=1, keepdims=True), back, -out)
        exits, entries = self._exits(tails[wraps], out[wraps]), self._exits(heads[wraps], back[wraps])
        return with_second_lines(straight, wraps, exits, entries)

    def _ways_out(self, tails: Ints, heads: Ints, piece: Piece) -> Ints:
        """The offset by which each move leaves the frame, or zeros if it can be made inside."""
        origins = self.cells[:, tails]
        ways, inside = np.zeros((len(tails), 2), dtype=np.int64), np.zeros(len(tails), dtype=bool)
        for offset, targets in self._reach(origins, piece):
            made = targets == heads
            inside |= made & (self.board.region.places(origins + np.array(offset)[:, None]) >= 0)
            ways[made & ~ways.any(axis=1)] = offset
        ways[inside] = 0
        return ways

    def _reach(self, origins: Ints, piece: Piece) -> Iterator[tuple[Offset, Ints]]:
        for way in leaps(self.board, piece):
            yield way.offset, leap(self.board, origins, *way)
        for offset in ride_offsets(self.board, piece):
            for distance, targets in enumerate(ride(self.board, origins, offset), 1):
                yield tuple(distance * length for length in offset), targets

    def _exits(self, nodes: Ints, offsets: Ints) -> Ints:
        """Where the line from each node, along its offset, has just left the frame."""
        origins, directions = self.points[nodes], offsets[:, ::-1]
        edges = self.margin + np.where(directions > 0, self.extent + OVERSHOOT, -OVERSHOOT)
        times = np.divide(
            edges - origins, directions, out=np.full(origins.shape, np.inf), where=directions != 0
        )
        return np.asarray(np.rint(origins + directions * times.min(axis=1, keepdims=True)), dtype=np.int64)


class HexagonLayout(GridLayout):
    row_height = math.sqrt(3) / 2
    side_length = 1 / math.sqrt(3)

    def _slant(self, rows_down: Any) -> Any:
        return rows_down * self.pitch // 2

    def _cell_outline(self) -> Sequence[tuple[float, float]]:
        half, third = self.pitch / 2, round(self.row_pitch / 3, 1)
        right = [(0, third - self.row_pitch), (half, -third), (half, third)]
        return right + [(-x, -y) for x, y in right]

    def _frame_outline(self) -> Sequence[tuple[float, float]]:
        width, height = self.extent.tolist()
        upper = [(0, height // 2), (width // 4, 0), (3 * width // 4, 0)]
        return upper + [(width - x, height - y) for x, y in upper]

    def _shades(self) -> list[tuple[str, Bools]]:
        colours = [svg.LIGHT, svg.blend([svg.LIGHT, svg.DARK], 0.5), svg.DARK]
        return [(colour, np.subtract(*self.cells) % 3 == rank) for rank, colour in enumerate(colours)]

    def foreground(self) -> str:
        return cell_names(self.board, self.points, self.pitch)

    def _labels(self) -> str:
        """If the cells have no room for their coordinates, those of the first cell beside each row."""
        if self.pitch >= NAMED_PITCH:
            return ""
        radius, every = self.rows // 2, math.ceil(LABEL_SIZE / self.row_pitch)
        rows = np.arange(0, self.rows, every)
        columns = np.maximum(radius - rows, 0)
        spots = self._centres(rows * self.columns + columns) - np.array([self.pitch // 2 + 14, 0])
        firsts = [f"{row - radius},{column - radius}" for row, column in zip(rows, columns, strict=True)]
        return svg.centred(firsts, spots, 9, svg.MUTED)


_LAYOUTS: dict[type[Lattice], type[GridLayout | TileLayout]] = {
    Squares: SquareLayout,
    Hexagons: HexagonLayout,
    Tiling: TileLayout,
}


def board_layout(board: Board) -> Layout:
    return _LAYOUTS[type(board.lattice)](board)


def _layers_across(shape: Sequence[int], layers: int) -> int:
    """A 4-D box gets a row of layers for each first coordinate; others fill a wide page."""
    if len(shape) == 4 and min(shape[:2]) > 1:
        return shape[1]
    rows, columns = (1, *shape)[-2:]
    return min(layers, math.ceil(math.sqrt(2 * layers * (rows + 1) / (columns + 1))))
