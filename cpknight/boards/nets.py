"""Tiles laid flat: as they are, from above, or cut open and unfolded into a net.

A point of the plane is a complex number here, with y upwards.
"""

from __future__ import annotations

import heapq
import math
from collections import defaultdict
from itertools import count, pairwise, product
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from cpknight.boards.polygons import CUBE_NET
from cpknight.boards.tiling import NO_SIDE, Floats, Tiling
from cpknight.graphs.adjacency import Adjacency, Ints

Plane: TypeAlias = NDArray[np.complex128]

# A surface is seen from above if no tile is foreshortened to less than this.
LEAST_FORESHORTENING = 0.45
# Tiles are shrunk by this much before they are tested for overlap, to forgive those that are warped.
SHRINK = 0.88
# With more tiles than this each is a few pixels, and the circle inside it is a good enough stand-in.
MAX_EXACT_TILES = 3_000


class Flattened(NamedTuple):
    corners: Plane
    is_net: bool


def flattened(tiling: Tiling) -> Flattened:
    corners = tiling.points[tiling.vertices]
    if corners.shape[1] == 2:
        return Flattened(corners @ np.array([1, 1j]), False)
    if tiling.name == "cube" and tiling.side:
        return Flattened(_cross(tiling.side), True)
    normals = unit_normals(tiling)
    if (view := _view_from_above(tiling, normals)) is not None:
        return Flattened(view, False)
    return Flattened(_Unfolding(tiling, normals).net(), True)


def unit_normals(tiling: Tiling) -> Floats:
    spokes = _spokes(tiling)
    spokes = spokes / abs(spokes).max()
    return unit(np.add.reduceat(np.cross(spokes, spokes[tiling.following]), tiling.starts[:-1]))


def unit(vectors: Floats) -> Floats:
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return np.asarray(vectors / np.where(lengths > 0, lengths, 1))


def _spokes(tiling: Tiling) -> Floats:
    return np.asarray(tiling.points[tiling.vertices] - tiling.centres[tiling.tiles])


def centres_of(tiling: Tiling, corners: Plane) -> Plane:
    return np.asarray(np.add.reduceat(corners, tiling.starts[:-1]) / tiling.sizes)


def inner_radii(tiling: Tiling, corners: Plane) -> Floats:
    """How far each tile's centre is from its nearest side."""
    spokes, sides = corners - centres_of(tiling, corners)[tiling.tiles], corners[tiling.following] - corners
    along = np.clip((-spokes / np.where(sides == 0, 1, sides)).real, 0, 1)
    return np.asarray(np.minimum.reduceat(abs(spokes + along * sides), tiling.starts[:-1]))


def _cross(side: int) -> Plane:
    faces, rows, columns = np.unravel_index(np.arange(6 * side * side), (6, side, side))
    bands, slots = np.array(CUBE_NET)[faces].T
    top_lefts = slots * side + columns - 1j * (bands * side + rows)
    return np.asarray(top_lefts[:, None] + np.array([0, -1j, 1 - 1j, 1])).ravel()


def _view_from_above(tiling: Tiling, normals: Floats) -> Plane | None:
    """The corners as seen along the surface's usual normal, if every tile then shows well."""
    from scipy.spatial import KDTree

    up = np.linalg.eigh(normals.T @ normals)[1][:, -1]
    up *= np.sign(up[abs(up).argmax()])
    if abs(normals @ up).min() < LEAST_FORESHORTENING:
        return None
    axis = np.eye(3)[int(abs(up[0]) > 0.9)]
    east = unit(axis - up * (axis @ up))
    corners = np.asarray(tiling.points[tiling.vertices] @ (east + 1j * np.cross(up, east)), dtype=complex)
    centres = centres_of(tiling, corners)
    spots = np.column_stack([centres.real, centres.imag])
    is_hidden = KDTree(spots).query(spots, k=2)[0][:, 1] < inner_radii(tiling, corners) * 1.5
    return None if is_hidden.any() else corners


class _Outline(NamedTuple):
    corners: list[complex]
    centre: complex
    inner_radius: float
    outer_radius: float


class _Sheet:
    """The tiles that have been put down, in square buckets so that those near a spot are quickly found."""

    def __init__(self, bucket: float, *, is_exact: bool) -> None:
        self._bucket, self._is_exact = bucket, is_exact
        self._outlines: dict[tuple[int, ...], list[_Outline]] = defaultdict(list)

    def claim(self, corners: list[complex], inner_radius: float) -> bool:
        """Put this tile down, unless it would overlap another."""
        centre = sum(corners) / len(corners)
        shrunk = [centre + SHRINK * (corner - centre) for corner in corners]
        reach = max(abs(corner - centre) for corner in shrunk)
        outline = _Outline(shrunk, centre, SHRINK * inner_radius, reach)
        spans = [
            range(math.floor((at - reach) / self._bucket), math.floor((at + reach) / self._bucket) + 1)
            for at in (centre.real, centre.imag)
        ]
        buckets = [self._outlines[key] for key in product(*spans)]
        if any(self._overlap(outline, other) for bucket in buckets for other in bucket):
            return False
        for bucket in buckets:
            bucket.append(outline)
        return True

    def _overlap(self, first: _Outline, second: _Outline) -> bool:
        distance = abs(first.centre - second.centre)
        if distance < first.inner_radius + second.inner_radius:
            return True
        if not self._is_exact or distance > first.outer_radius + second.outer_radius:
            return False
        return not _has_separating_side(first, second) and not _has_separating_side(second, first)


def _has_separating_side(first: _Outline, second: _Outline) -> bool:
    """Whether `second` lies wholly beyond the line of some side of `first`."""
    for start, end in pairwise([*first.corners, first.corners[0]]):
        along = (end - start).conjugate()
        inwards = ((first.centre - start) * along).imag
        if all(((corner - start) * along).imag * inwards <= 0 for corner in second.corners):
            return True
    return False


class _Unfolding:
    """A spanning forest of the tiles, grown across the flattest sides first so that faces stay whole."""

    def __init__(self, tiling: Tiling, normals: Floats) -> None:
        self.tiling, spokes = tiling, _spokes(tiling)
        sides = (spokes[tiling.following] - spokes)[tiling.starts[:-1]]
        east = unit(sides - normals * (sides * normals).sum(axis=1, keepdims=True))
        # Each tile by itself, about its centre and with its corners anticlockwise.
        self.shapes: Plane = (spokes * (east + 1j * np.cross(normals, east))[tiling.tiles]).sum(axis=1)
        self.radii = inner_radii(tiling, self.shapes).tolist()
        self.is_bent = (
            abs((normals[tiling.tiles] * normals[tiling.tiles[tiling.twins]]).sum(axis=1)) < 0.9999
        ).tolist()
        self.bucket = float(max(2 * np.median(abs(self.shapes)), abs(self.shapes).max() / 16))
        self.corners: list[complex] = self.shapes.tolist()
        self.patches = [-1] * len(tiling)
        self.starts, self.twins = tiling.starts.tolist(), tiling.twins.tolist()
        self.tiles, self.following = tiling.tiles.tolist(), tiling.following.tolist()

    def net(self) -> Plane:
        patch_numbers = count()
        for root in range(len(self.tiling)):
            if self.patches[root] < 0:
                self._grow(root, next(patch_numbers))
        return _side_by_side(np.array(self.corners), np.array(self.patches)[self.tiling.tiles], self.bucket)

    def _grow(self, root: int, patch: int) -> None:
        sheet = _Sheet(self.bucket, is_exact=len(self.tiling) <= MAX_EXACT_TILES)
        frontier: list[tuple[bool, int, int]] = []
        arrivals = count()

        def put_down(tile: int, corners: list[complex]) -> None:
            if not sheet.claim(corners, self.radii[tile]):
                return
            self.patches[tile] = patch
            self.corners[self.starts[tile] : self.starts[tile + 1]] = corners
            for side in range(self.starts[tile], self.starts[tile + 1]):
                if self.twins[side] != NO_SIDE:
                    heapq.heappush(frontier, (self.is_bent[side], next(arrivals), side))

        put_down(root, self.corners[self.starts[root] : self.starts[root + 1]])
        while frontier:
            side = heapq.heappop(frontier)[-1]
            if self.patches[tile := self.tiles[self.twins[side]]] < 0:
                put_down(tile, self._beyond(side))

    def _beyond(self, side: int) -> list[complex]:
        """The corners of the next tile, hinged on a side that has been put down."""
        twin, corners = self.twins[side], self.corners
        own, tile = self.tiles[side], self.tiles[twin]
        start, end = corners[side], corners[self.following[side]]
        inside = sum(corners[self.starts[own] : self.starts[own + 1]]) / (
            self.starts[own + 1] - self.starts[own]
        )
        is_on_the_left = ((inside - start) * (end - start).conjugate()).imag > 0
        if not self.tiling.flips[side]:
            start, end, is_on_the_left = end, start, not is_on_the_left
        # A tile's shape is on the left of its own sides, so it is mirrored if that place is taken.
        shape = corners[self.starts[tile] : self.starts[tile + 1]]
        shape = [corner.conjugate() for corner in shape] if is_on_the_left else shape
        first, second = (shape[corner - self.starts[tile]] for corner in (twin, self.following[twin]))
        turn = (end - start) * (second - first).conjugate()
        turn /= abs(turn) or 1
        return [(start + end) / 2 + turn * (corner - (first + second) / 2) for corner in shape]


def _side_by_side(corners: Plane, patches: Ints, gap: float) -> Plane:
    """The patches on shelves, tallest first."""
    members = Adjacency.from_arcs(int(patches.max()) + 1, patches, np.arange(len(patches)))
    spots = np.column_stack([corners.real, -corners.imag])[members.heads]
    lows = np.minimum.reduceat(spots, members.starts[:-1])
    sizes = np.maximum.reduceat(spots, members.starts[:-1]) - lows + gap
    shelf_width = max(sizes[:, 0].max(), 1.2 * math.sqrt(sizes.prod(axis=1).sum()))
    shifts, x, y, next_y = np.zeros(len(sizes), dtype=complex), 0.0, 0.0, 0.0
    for patch in np.argsort(-sizes[:, 1], kind="stable").tolist():
        if x + sizes[patch, 0] > shelf_width:
            x, y = 0.0, next_y
        shifts[patch] = complex(x - lows[patch, 0], lows[patch, 1] - y)
        x, next_y = x + sizes[patch, 0], max(next_y, y + sizes[patch, 1])
    return np.asarray(corners + shifts[patches])
