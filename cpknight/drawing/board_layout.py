"""A board on the page: squares or hexagons, with a box as layers side by side."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from cpknight.boards import Board, Piece
from cpknight.boards.moves import leap, leap_offsets, ride, ride_offsets
from cpknight.boards.network import cell_indices
from cpknight.boards.region import Offset
from cpknight.drawing import svg
from cpknight.drawing.grid import axis_labels, layer_labels
from cpknight.drawing.layout import Layout, Strokes
from cpknight.graphs.adjacency import Bools, Ints

MIN_PITCH, MAX_PITCH = 6, 56
# Smaller cells than this are not chequered, as that would only blur what is drawn on them.
CHEQUERED_PITCH = 12
PAGE_WIDTH, PAGE_HEIGHT = 1200, 960
# Around each layer, for its labels and for the moves that leave it.
MARGIN, OVERSHOOT = 28, 7
LABEL_SIZE, LAYER_WIDTH = 12, 100


class BoardLayout(Layout):
    def __init__(self, board: Board) -> None:
        self.board = board
        self.hexagonal = board.surface.hexagonal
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
        self.row_pitch = round(self.pitch * math.sqrt(3) / 2) if self.hexagonal else self.pitch
        self.extent = np.array([self.columns * self.pitch, self.rows * self.row_pitch])
        rank_width = round(max(map(len, axis_labels(board)[0])) * svg.LETTER_WIDTH * LABEL_SIZE)
        self.margin = max(MARGIN, rank_width + 2 * OVERSHOOT)
        stride = self.extent + 2 * self.margin
        if layers > 1:
            stride[0] = max(stride[0], LAYER_WIDTH)
        self.corners = np.column_stack(np.divmod(np.arange(layers), across)[::-1]) * stride + self.margin
        self.width, self.height = (stride * [across, down]).tolist()
        self.cells = board.region.coordinates()
        self.places = board.region.places(self.cells)
        self.points = self._centres(self.places)

    def _centres(self, places: Ints) -> Ints:
        layer, row, column = np.unravel_index(places, (len(self.corners), self.rows, self.columns))
        slant = (row - self.rows // 2) * self.pitch // 2 if self.hexagonal else 0
        x, y = column * self.pitch + self.pitch // 2 + slant, row * self.row_pitch + self.row_pitch // 2
        return np.asarray(self.corners[layer] + np.column_stack([x, y]))

    def indices(self, nodes: Sequence[Any]) -> Ints:
        return cell_indices(self.board, nodes)

    def background(self) -> str:
        squares = self._chequered() if self.pitch >= CHEQUERED_PITCH else self._plain()
        return squares + ("" if self.hexagonal else self._labels())

    def tiles(self, points: Ints, colour: str) -> str:
        """The cells at `points`, filled in."""
        half = self.pitch / 2
        corners = [(-half, -half), (half, -half), (half, half), (-half, half)]
        if self.hexagonal:
            third = round(self.row_pitch / 3, 1)
            right = [(0, third - self.row_pitch), (half, -third), (half, third)]
            corners = right + [(-x, -y) for x, y in right]
        return svg.polygons(points, corners, colour)

    def _chequered(self) -> str:
        if self.hexagonal:
            shades, shade = (
                [svg.LIGHT, svg.blend([svg.LIGHT, svg.DARK], 0.5), svg.DARK],
                np.subtract(*self.cells),
            )
        else:
            shades, shade = [svg.LIGHT, svg.DARK], self.cells.sum(axis=0)
        cells = [
            self.tiles(self.points[shade % len(shades) == rank], colour) for rank, colour in enumerate(shades)
        ]
        return "".join(cells) + self.tiles(self._holes(), svg.HOLE)

    def _plain(self) -> str:
        width, height = self.extent.tolist()
        outline = [(0, 0), (width, 0), (width, height), (0, height)]
        if self.hexagonal:
            upper = [(0, height // 2), (width // 4, 0), (3 * width // 4, 0)]
            outline = upper + [(width - x, height - y) for x, y in upper]
        return svg.polygons(self.corners, outline, svg.LIGHT) + self.tiles(self._holes(), svg.HOLE)

    def _holes(self) -> Ints:
        places = np.setdiff1d(np.arange(self.board.region.volume), self.places, assume_unique=True)
        if self.hexagonal:
            # The corners of a hexagon's frame are outside it, not holes in it.
            places = places[abs(self.board.region.coordinates_of(places).sum(axis=0)) <= self.rows // 2]
        return self._centres(places)

    def _labels(self) -> str:
        ranks, files = axis_labels(self.board)
        every = math.ceil(LABEL_SIZE * (svg.LETTER_WIDTH * max(map(len, files)) + 1) / self.pitch)
        along = np.arange(max(self.rows, self.columns)) * self.pitch + self.pitch // 2
        left = np.column_stack([np.full(self.rows, -self.margin // 2 - 1), along[: self.rows]])[::-every]
        below = np.column_stack([along[: self.columns], np.full(self.columns, self.extent[1] + 16)])[::every]
        axes = svg.centred(ranks[::-every] + files[::every], np.vstack([left, below]), LABEL_SIZE, svg.MUTED)
        return "".join(
            svg.shifted(axes + (label and svg.text(label, 0, -8, font_size=LABEL_SIZE, fill=svg.INK)), x, y)
            for label, (x, y) in zip(layer_labels(self.board), self.corners.tolist(), strict=True)
        )

    def strokes(self, tails: Ints, heads: Ints, piece: Piece) -> Strokes:
        ends, moves, _ = super().strokes(tails, heads, piece)
        layers = self.places // (self.rows * self.columns)
        leaves: Bools = layers[tails] != layers[heads]
        if self.board.is_flat or not self.board.has_square_names:
            return Strokes(ends, moves, leaves)
        # A move round an edge runs out of the frame from its tail, and into the frame to its head.
        out, back = self._ways_out(tails, heads, piece), self._ways_out(heads, tails, piece)
        wraps: Bools = np.logical_and(out.any(axis=1), back.any(axis=1))
        entries = np.hstack([self._exits(heads[wraps], back[wraps]), ends[wraps, 2:]])
        ends[wraps, 2:] = self._exits(tails[wraps], out[wraps])
        moves = np.concatenate([moves, moves[wraps]])
        return Strokes(np.vstack([ends, entries]), moves, wraps[moves])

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
        for offset in leap_offsets(self.board, piece):
            yield offset, leap(self.board, origins, offset)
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


def board_layout(board: Board) -> BoardLayout:
    return BoardLayout(board)


def _layers_across(shape: Sequence[int], layers: int) -> int:
    """A 4-D box gets a row of layers for each first coordinate; others fill a wide page."""
    if len(shape) == 4 and min(shape[:2]) > 1:
        return shape[1]
    rows, columns = (1, *shape)[-2:]
    return min(layers, math.ceil(math.sqrt(2 * layers * (rows + 1) / (columns + 1))))
