"""From polygons to a tiling: which corners are the same, and which polygons are no tiles."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from cpknight.boards.tiling import NO_SIDE, Floats, TileError, Tiling
from cpknight.core.errors import InputError, quote
from cpknight.core.limits import check_limit
from cpknight.core.validation import collection
from cpknight.graphs.adjacency import Adjacency, Bools, Ints

MAX_TILES = 2_000_000
# Squares of coordinates must stay finite.
MAX_COORDINATE = 1e100
# Corners are the same if they are closer than this share of the shortest side.
ROUNDING = 1e-3
# A side or an area that is this small beside the rest of its tile is rounding, and stands for none.
NEGLIGIBLE = 1e-7
# Sides that are further apart round a tile are not tested for crossing, which would take quadratic time.
MAX_CROSSING_GAP = 32
_TILES_AT_A_TIME = 4_096  # So many stay in the processor's cache.

# Each face as its top left corner, the way down its rows and the way along them, seen from outside.
# They are the top, the four faces round the middle, and the bottom.
CUBE_FACES = (
    ((0, 1, 1), (0, -1, 0), (1, 0, 0)),
    ((0, 1, 1), (0, 0, -1), (0, -1, 0)),
    ((0, 0, 1), (0, 0, -1), (1, 0, 0)),
    ((1, 0, 1), (0, 0, -1), (0, 1, 0)),
    ((1, 1, 1), (0, 0, -1), (-1, 0, 0)),
    ((0, 0, 0), (0, 1, 0), (1, 0, 0)),
)
# The row and column of each face, once they are unfolded into a cross.
CUBE_NET = ((0, 1), (1, 0), (1, 1), (1, 2), (1, 3), (2, 1))


def cube_tiling(side: int) -> Tiling:
    check_limit(6 * side * side, MAX_TILES, "tiles", f"a cube of side {side}")
    rows, columns = np.divmod(np.arange(side * side), side)
    down, along = rows[:, None] + [0, 1, 1, 0], columns[:, None] + [0, 0, 1, 1]
    faces = [
        side * corner + down[..., None] * downwards + along[..., None] * sideways
        for corner, downwards, sideways in np.array(CUBE_FACES)
    ]
    return replace(tiling_of(np.concatenate(faces)), name="cube", side=side)


def triangle_tiling(side: int) -> Tiling:
    check_limit(side * side, MAX_TILES, "tiles", f"a triangle of side {side}")
    rows = np.repeat(np.arange(side), 2 * np.arange(side) + 1)
    # A tile's place in its row, in half sides from the middle. Every other one points down.
    middles = np.arange(side * side) - rows * (rows + 1)
    points_down = ((middles + rows) % 2 == 1)[:, None]
    x = middles[:, None] + [0, -1, 1]
    depths = rows[:, None] + np.where(points_down, [1, 0, 0], [0, 1, 1])
    corners = np.stack([x / 2, (side - depths) * math.sqrt(3) / 2], axis=-1)
    return replace(tiling_of(corners), name="triangle", side=side)


def tiling_of(polygons: Iterable[Any]) -> Tiling:
    corners, sizes = _corners(polygons)
    return joined(corners, sizes)


def _corners(polygons: Any) -> tuple[Floats, Ints]:
    """All the corners, a row each, and how many each polygon has."""
    if not isinstance(polygons, np.ndarray) or not polygons.ndim:
        polygons = collection(polygons, "the polygons")
    if not len(polygons):
        raise InputError("a board needs at least one tile, and the list is empty")
    check_limit(len(polygons), MAX_TILES, "tiles", "the board")
    if (alike := as_points(polygons, axes=3)) is not None:
        return alike.reshape(-1, alike.shape[2]), np.full(len(alike), alike.shape[1])
    each: list[Floats] = []
    for tile, polygon in enumerate(polygons):
        listed = list(polygon) if isinstance(polygon, Iterator) else polygon  # Such as zip(xs, ys).
        if (points := as_points(listed, axes=2)) is None:
            raise TileError(tile, f"must be a list of corners, each of 2 or 3 numbers, not {quote(listed)}")
        if each and points.shape[1] != each[0].shape[1]:
            raise TileError(tile, f"is in {points.shape[1]} dimensions, but tile 0 is in {each[0].shape[1]}")
        each.append(points)
    return np.concatenate(each), np.array([len(points) for points in each])


def as_points(value: Any, *, axes: int) -> Floats | None:
    with suppress(TypeError, ValueError, OverflowError):
        array = np.asarray(value)
        if array.ndim == axes and array.shape[-1] in (2, 3) and array.dtype.kind in "iufO":
            return array.astype(float)
    return None


def joined(corners: Floats, sizes: Ints) -> Tiling:
    """The tiling of polygons that have `sizes` of these corners each."""
    apart = Tiling(corners, np.arange(len(corners)), np.cumsum(np.append(0, sizes)))
    _check_corners(apart)
    lengths, is_negligible = _side_lengths(apart)
    # Many programs close a polygon by repeating its first corner.
    closes = is_negligible[apart.starts[1:] - 1] & (sizes > 3)
    if closes.any():
        corners = np.delete(corners, apart.starts[1:][closes] - 1, axis=0)
        apart = Tiling(corners, np.arange(len(corners)), np.cumsum(np.append(0, sizes - closes)))
        lengths, is_negligible = _side_lengths(apart)
    _refuse_corner(apart, is_negligible, "has the corner {} twice")
    points, vertices = _merged(corners, ROUNDING * lengths.min())
    return checked(Tiling(points, vertices, apart.starts))


def _side_lengths(apart: Tiling) -> tuple[Floats, Bools]:
    """The length of each side, and whether it is as good as none, while each corner is a point of its own."""
    sides = apart.points.take(apart.following, axis=0) - apart.points
    lengths = np.sqrt(np.einsum("ij,ij->i", sides, sides))
    return lengths, lengths <= NEGLIGIBLE * np.maximum.reduceat(lengths, apart.starts[:-1])[apart.tiles]


def _merged(corners: Floats, tolerance: float) -> tuple[Floats, Ints]:
    """The distinct points among the corners, and which of them each corner is."""
    from scipy.spatial import KDTree

    order = np.lexsort(corners.T)
    is_new = np.append(True, np.any([np.diff(axis[order]) != 0 for axis in corners.T], axis=0))
    points, vertices = corners[order[is_new]] + 0.0, np.empty(len(corners), dtype=np.int64)  # No -0.0.
    vertices[order] = np.cumsum(is_new) - 1
    close = KDTree(points, balanced_tree=False).query_pairs(tolerance, output_type="ndarray")
    if not len(close):
        return points, vertices
    groups = Adjacency.from_edges(len(points), close).components()[1].astype(np.int64)
    return points[np.unique(groups, return_index=True)[1]], groups[vertices]


def checked(tiling: Tiling) -> Tiling:
    """The tiling, unless a tile is degenerate or the tiles do not make a surface."""
    _check_corners(tiling)
    keys = tiling.tiles * len(tiling.points) + tiling.vertices
    order = np.argsort(keys, kind="stable")
    is_repeat = np.zeros(len(keys), dtype=bool)
    is_repeat[order[1:]] = np.diff(keys[order]) == 0
    _refuse_corner(tiling, is_repeat, "has the corner {} twice")
    for first in range(0, len(tiling), _TILES_AT_A_TIME):
        starts = tiling.starts[first : first + _TILES_AT_A_TIME + 1]
        _check_areas(
            Tiling(tiling.points, tiling.vertices[starts[0] : starts[-1]], starts - starts[0]), first
        )
    beyond = np.where(tiling.twins == NO_SIDE, -1, tiling.tiles[tiling.twins])
    least, most = (extreme.reduceat(beyond, tiling.starts[:-1]) for extreme in (np.minimum, np.maximum))
    if len(copies := np.flatnonzero((least == most) & (least >= 0))):
        raise TileError(least[copies[0]], f"has the same corners as tile {copies[0]}")
    return tiling


def _check_corners(tiling: Tiling) -> None:
    if len(few := np.flatnonzero(tiling.sizes < 3)):
        raise TileError(few[0], f"needs at least 3 corners, and has {tiling.sizes[few[0]]}")
    is_wild = ~np.all([abs(axis) <= MAX_COORDINATE for axis in tiling.points.T], axis=0)
    fault = f"has the corner {{}}, but coordinates must be finite numbers up to {MAX_COORDINATE:g}"
    _refuse_corner(tiling, is_wild[tiling.vertices], fault)


def _refuse_corner(tiling: Tiling, is_faulty: Bools, fault: str) -> None:
    if is_faulty.any():
        corner = is_faulty.argmax()
        raise TileError(tiling.tiles[corner], fault.format(tiling.corner_text(corner)))


def _check_areas(tiling: Tiling, first: int) -> None:
    """For some of the tiles, which are numbered from `first`."""
    firsts = tiling.starts[:-1]
    # Each tile is moved to the origin and scaled to size 1, so that one threshold serves all.
    corners = tiling.points[tiling.vertices] - tiling.centres[tiling.tiles]
    extents = np.maximum.reduceat(abs(corners).ravel(), firsts * corners.shape[1])
    corners /= np.where(extents > 0, extents, 1)[tiling.tiles, None]
    corners = np.pad(corners, [(0, 0), (0, 3 - corners.shape[1])])
    normals = np.add.reduceat(np.cross(corners, corners[tiling.following]), firsts)
    if len(flat := np.flatnonzero(np.linalg.norm(normals, axis=1) <= NEGLIGIBLE)):
        raise TileError(
            first + flat[0], "has no area: its corners are in a line, or are not in order round it"
        )
    if len(crossed := tiling.tiles[_crossed_sides(tiling, corners, normals)]):
        raise TileError(first + crossed[0], "has sides that cross; list its corners in order round it")


def _crossed_sides(tiling: Tiling, corners: Floats, normals: Floats) -> Bools:
    """The sides that cross a later one of their tile, as seen along its normal. The tiles have size 1."""
    sides, sizes = corners[tiling.following] - corners, tiling.sizes[tiling.tiles]
    # Each side's line, as the vector that points to its left within the tile's plane.
    lefts = np.cross((normals / np.linalg.norm(normals, axis=1, keepdims=True))[tiling.tiles], sides)

    def straddles(side: Ints, line: Ints) -> Bools:
        start = np.einsum("ij,ij->i", corners[side] - corners[line], lefts[line])
        end = start + np.einsum("ij,ij->i", sides[side], lefts[line])
        return np.asarray((np.minimum(start, end) < -ROUNDING) & (np.maximum(start, end) > ROUNDING))

    is_crossed = np.zeros(len(sides), dtype=bool)
    for gap in range(2, min(int(sizes.max()) // 2, MAX_CROSSING_GAP) + 1):
        own = np.flatnonzero(sizes >= 2 * gap)
        later = tiling.onward(own, gap)
        is_astride = straddles(own, later)
        own, later = own[is_astride], later[is_astride]
        is_crossed[own[straddles(later, own)]] = True
    return is_crossed
