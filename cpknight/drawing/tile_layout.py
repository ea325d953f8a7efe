"""Tiles on the page, as their polygons. A surface in space is laid flat first."""

from __future__ import annotations

from functools import cached_property
from itertools import pairwise
from typing import Any, cast

import numpy as np

from cpknight.boards import KNIGHT, Board, Piece
from cpknight.boards.nets import Plane, centres_of, flattened, inner_radii, unit, unit_normals
from cpknight.boards.tiling import NO_SIDE, Floats, Tiling
from cpknight.drawing import svg
from cpknight.drawing.cells import (
    CHEQUERED_PITCH,
    MAX_PITCH,
    MIN_PITCH,
    PAGE_HEIGHT,
    PAGE_WIDTH,
    SHORT_WALL,
    BoardLayout,
    bars,
    cell_names,
    wall_marks,
)
from cpknight.drawing.layout import LEGIBLE_PITCH, Strokes, with_second_lines
from cpknight.graphs.adjacency import Adjacency, Bools, Ints

MARGIN, MAX_SIDE = 44, 6_000
# Without step numbers a tour cannot be followed across a cut, so a small board may outgrow the page for them.
MAX_NUMBERED_TILES, MOST_ENLARGEMENT = 900, 2
# A square fold makes a move up to 1.41 times as long in the net as in space. A longer one crosses a cut.
MOST_STRETCH = 1.5
# A side is drawn as a fold if the cosine between its two tiles is below this.
FOLD = 0.8


class TileLayout(BoardLayout):
    def __init__(self, board: Board) -> None:
        super().__init__(board)
        self.tiles = board.region.places_at()
        self.tiling = tiling = cast(Tiling, board.lattice)
        corners, self.is_net = flattened(tiling)
        corners = corners.conj()
        corners -= complex(corners.real.min(), corners.imag.min())
        width, height = corners.real.max(), corners.imag.max()
        # The room that a tile has, leaving aside the few thinnest.
        room = max(2 * np.quantile(inner_radii(tiling, corners), 0.15), max(width, height) / MAX_SIDE**2)
        self.scale = _scale(width, height, room, len(tiling))
        self.pitch = max(2, round(room * self.scale))
        self.corners: Plane = corners * self.scale + MARGIN * (1 + 1j)
        self.centres = centres_of(tiling, self.corners)
        self.points = _pixels(self.centres[self.tiles])
        self.width, self.height = (round(side * self.scale) + 2 * MARGIN for side in (width, height))

    @property
    def detour(self) -> str:
        return "across a cut in the net"

    def background(self) -> str:
        tiling = self.tiling
        is_hole = np.ones(len(tiling), dtype=bool)
        is_hole[self.tiles] = False
        is_joined, is_detailed = self._joined_sides(), self.pitch >= CHEQUERED_PITCH
        is_dark = self._chequering(is_joined) & is_detailed
        outline = svg.blend([svg.DARK, svg.HOLE], 0.5) if is_detailed else None
        return (
            self._polygons(~is_hole & ~is_dark, svg.LIGHT, outline)
            + self._polygons(~is_hole & is_dark, svg.DARK, outline)
            + self._polygons(is_hole, svg.HOLE, outline)
            + svg.stroke(svg.segments(self._side_lines(~is_joined | self._folds())), svg.HOLE, 1.4)
            + cell_names(self.board, self.points, self.pitch)
            + self._walls()
        )

    def polygons(self) -> list[Plane]:
        starts = self.tiling.starts
        return [self.corners[starts[tile] : starts[tile + 1]] for tile in self.tiles]

    def _shaded_holes(self) -> str:
        return self._polygons(~np.isin(np.arange(len(self.tiling)), self.tiles), svg.HOLE, None)

    def _polygons(self, chosen: Bools, colour: str, outline: str | None) -> str:
        tiling = self.tiling
        numbers = list(map(str, _pixels(self.corners[chosen[tiling.tiles]]).ravel().tolist()))
        ends = np.cumsum([0, *2 * tiling.sizes[chosen]]).tolist()
        path = "".join(f"M{' '.join(numbers[first:last])}z" for first, last in pairwise(ends))
        return (
            svg.element("path", d=path, fill=colour, stroke=outline or colour, stroke_width=0.7)
            if path
            else ""
        )

    def _side_lines(self, sides: Bools | Ints) -> Ints:
        return np.hstack([_pixels(self.corners[sides]), _pixels(self.corners[self.tiling.following[sides]])])

    def _joined_sides(self) -> Bools:
        """The sides that have their twin beside them on the page."""
        middles = (self.corners + self.corners[self.tiling.following]) / 2
        return np.asarray((self.tiling.twins != NO_SIDE) & (abs(middles - middles[self.tiling.twins]) < 0.5))

    def _folds(self) -> Bools:
        if not self.is_net:
            return np.zeros(len(self.corners), dtype=bool)
        normals = self._normals[self.tiling.tiles]
        return np.asarray(abs((normals * normals[self.tiling.twins]).sum(axis=1)) < FOLD)

    def _chequering(self, is_joined: Bools) -> Bools:
        """The dark tiles, if two colours can tell all neighbours on the page apart, or else none."""
        tiles = self.tiling.tiles
        neighbours = Adjacency.from_arcs(
            len(self.tiling), tiles[is_joined], tiles[self.tiling.twins[is_joined]]
        )
        return np.zeros(len(self.tiling), dtype=bool) if neighbours.colours is None else neighbours.colours

    def _walls(self) -> str:
        """Along the side that two tiles share, or else across their common corner."""
        tiling, walls = self.tiling, self.board.walls
        if not walls:
            return ""
        beyond = tiling.tiles[tiling.twins]
        sides = np.flatnonzero((tiling.twins != NO_SIDE) & walls.between(tiling.tiles, beyond))
        along_sides = set(zip(tiling.tiles[sides].tolist(), beyond[sides].tolist(), strict=True))
        corners = [
            corner
            for pair in walls.pairs.tolist()
            if tuple(pair) not in along_sides
            for own, other in (pair, pair[::-1])
            for corner in range(tiling.starts[own], tiling.starts[own + 1])
            if tiling.vertices[corner] in tiling.vertices[tiling.starts[other] : tiling.starts[other + 1]]
        ]
        ways = self.corners[corners] - self.centres[tiling.tiles[corners]]
        across = bars(_xy(self.corners[corners]), _xy(ways), SHORT_WALL * self.pitch)
        return wall_marks(np.vstack([self._side_lines(sides), across]), self.pitch)

    def strokes(self, tails: Ints, heads: Ints, piece: Piece) -> Strokes:
        straight = super().strokes(tails, heads, piece)
        if not self.is_net:
            return straight
        # A move across a cut runs out of the net from its tail, and into the net to its head.
        tails, heads = self.tiles[tails], self.tiles[heads]
        in_space = np.linalg.norm(self.tiling.centres[heads] - self.tiling.centres[tails], axis=1)
        ways = self.centres[heads] - self.centres[tails]
        is_cut: Bools = abs(ways) > MOST_STRETCH * self.scale * in_space
        # Round a corner, a knight's move can look straight, and would seem to stop on the tile in between.
        middles = self.centres[tails] + ways / 2
        is_bent = ~is_cut & (piece == KNIGHT) & (self._nearest.query(_xy(middles))[0] < self.pitch / 10)
        exits = _pixels(middles + 0.22j * ways)
        entries = exits.copy()
        exits[is_cut] = self._exits(tails[is_cut], heads[is_cut])
        entries[is_cut] = self._exits(heads[is_cut], tails[is_cut])
        chosen = is_cut | is_bent
        return with_second_lines(straight, chosen, exits[chosen], entries[chosen])

    @cached_property
    def _nearest(self) -> Any:
        from scipy.spatial import KDTree

        return KDTree(_xy(self.centres))

    def _exits(self, tiles: Ints, others: Ints) -> Ints:
        """Where the line from each tile to the other has just crossed the hinge between their planes."""
        chords = self.tiling.centres[others] - self.tiling.centres[tiles]
        own, theirs = self._normals[tiles], self._normals[others]
        # Each chord has three parts: `before` the hinge in the tile's own plane, `along` the hinge, and
        # `beyond` it in the other's plane. Opening the hinge flat lays the last in line with the first.
        hinges = unit(np.cross(own, theirs))
        outwards = np.cross(hinges, own)
        along, slopes = _dot(chords, hinges), _dot(outwards, theirs)
        before = _dot(chords, theirs) / np.where(abs(slopes) > 1e-3, slopes, np.nan)
        beyond = np.linalg.norm(chords - before * outwards - along * hinges, axis=1, keepdims=True)
        share = np.minimum(1, (abs(before) + 0.3 * self.pitch / self.scale) / (abs(before) + beyond + 1e-300))
        unfolded = share * ((before + np.sign(before) * beyond) * outwards + along * hinges)
        # Planes that meet far away, or never, have no hinge worth the name.
        has_hinge = abs(before) <= np.linalg.norm(chords, axis=1, keepdims=True)
        exits = _pixels(self.centres[tiles] + self._on_page(tiles, np.where(has_hinge, unfolded, chords / 2)))
        return np.asarray(np.clip(exits, 0, [self.width, self.height]))

    def _on_page(self, tiles: Ints, vectors: Floats) -> Plane:
        """Vectors in space as each tile's plane has them, after it was laid flat."""
        tiling = self.tiling
        # The least-squares map from the tile's spokes in space to its spokes on the page.
        images = np.zeros(len(tiles), dtype=complex)
        for size in np.unique(tiling.sizes[tiles]).tolist():
            chosen = np.flatnonzero(tiling.sizes[tiles] == size)
            corners = tiling.starts[tiles[chosen], None] + np.arange(size)
            spokes = tiling.points[tiling.vertices[corners]] - tiling.centres[tiles[chosen], None]
            normals = self._normals[tiles[chosen], None]
            weights = vectors[chosen, None] @ np.linalg.pinv(spokes - _dot(spokes, normals) * normals, 1e-9)
            images[chosen] = (
                weights[:, 0] * (self.corners[corners] - self.centres[tiles[chosen], None])
            ).sum(axis=1)
        return images

    @cached_property
    def _normals(self) -> Floats:
        return unit_normals(self.tiling)


def _scale(width: float, height: float, room: float, tiles: int) -> float:
    """Pixels to the unit. The picture fits a page, unless its tiles would then be too small."""
    fitting = min((PAGE_WIDTH - 2 * MARGIN) / width, (PAGE_HEIGHT - 2 * MARGIN) / height)
    if tiles <= MAX_NUMBERED_TILES and LEGIBLE_PITCH / room <= MOST_ENLARGEMENT * fitting:
        return max(min(fitting, MAX_PITCH / room), LEGIBLE_PITCH / room)
    return max(min(fitting, MAX_PITCH / room), min(MIN_PITCH / room, MAX_SIDE / max(width, height)))


def _dot(first: Floats, second: Floats) -> Floats:
    return np.asarray((first * second).sum(axis=-1, keepdims=True))


def _xy(points: Plane) -> Floats:
    return np.column_stack([points.real, points.imag])


def _pixels(points: Plane) -> Ints:
    return np.rint(_xy(points)).astype(np.int64)
