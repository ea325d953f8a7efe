"""The shapes that a board's cells can have, and all that follows from the shape alone."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import permutations, product
from typing import Any, ClassVar, NamedTuple

import numpy as np

from cpknight.boards.pieces import ExactLeap, LameLeap, Piece, Stride
from cpknight.boards.region import Offset, Region
from cpknight.core.clock import paced
from cpknight.core.errors import InputError
from cpknight.core.limits import check_limit
from cpknight.graphs.adjacency import Ints

MAX_SYMMETRIES = 50_000


class Lattice(ABC):
    """Squares, hexagons, or the tiles of a `Tiling`."""

    # Whether two coordinates are a row and a column, with names such as e4 and chessboard colours.
    is_chequered: ClassVar[bool] = False
    is_grid: ClassVar[bool] = False

    def describe(self, shape: Sequence[int]) -> str | None:
        """What to call a board, unless its sides and its surface say it best."""
        return None

    def is_outside(self, position: Sequence[Any] | Ints, shape: Sequence[int]) -> Any:
        """Whether a position in the frame never was a cell, and so is no hole. Also for arrays of them."""
        return np.zeros(np.shape(position[0]), dtype=bool)

    def outside_count(self, shape: Sequence[int]) -> int:
        return 0

    @abstractmethod
    def check_piece(self, piece: Piece, dimensions: int) -> None:
        """Refuse a piece whose moves mean nothing here."""


class Leap(NamedTuple):
    """A jump by `offset`. A lame one needs the step by `leg` to be possible too."""

    offset: Offset
    leg: Offset | None = None


class Grid(Lattice):
    """A lattice on which a move is an offset, to be added to a cell's coordinates."""

    is_grid = True

    def check_piece(self, piece: Piece, dimensions: int) -> None:
        for stride in piece.strides:
            if isinstance(stride, ExactLeap) and len(stride.offset) != dimensions:
                raise InputError(
                    f"the offset {stride.offset} must have {dimensions} numbers, as the cells do"
                )

    @abstractmethod
    def spread(self, stride: Stride | LameLeap, dimensions: int) -> Iterator[tuple[Offset, Offset]]:
        """The stride's offsets in every direction, each with the first step along its longer leg."""

    @abstractmethod
    def lengths(self, offset: Offset) -> list[int]:
        """How far an offset goes along each of the lattice's lines that it uses, shortest first."""

    def is_one_step(self, offset: Offset) -> bool:
        """Whether this is one of a king's offsets."""
        return max(self.lengths(offset), default=0) == 1

    @abstractmethod
    def frame_images(self, region: Region) -> Iterator[Ints]:
        """The coordinates of the cells, after each rotation and reflection of the frame."""


@dataclass(frozen=True)
class Squares(Grid):
    """Squares, or cubes in any number of dimensions."""

    is_chequered = True

    def spread(self, stride: Stride | LameLeap, dimensions: int) -> Iterator[tuple[Offset, Offset]]:
        if isinstance(stride, Stride) and stride.any_diagonal:
            ways = product((-1, 0, 1), repeat=dimensions)
            yield from ((way, way) for way in ways if way.count(0) <= dimensions - 2)
            return
        lengths = [length for length in (stride.short, stride.long) if length]
        for axes in permutations(range(dimensions), len(lengths)):
            for signed in product(*[(length, -length) for length in lengths]):
                along = dict(zip(axes, signed, strict=True))
                offset = tuple(along.get(axis, 0) for axis in range(dimensions))
                yield offset, tuple(int(length / stride.long) for length in offset)

    def lengths(self, offset: Offset) -> list[int]:
        return sorted(abs(length) for length in offset if length)

    def frame_images(self, region: Region) -> Iterator[Ints]:
        shape, corner = region.shape, np.array(region.corner)[:, None]
        axes = range(len(shape))
        most = math.factorial(len(shape)) * 2 ** len(shape)
        check_limit(most, MAX_SYMMETRIES, "symmetries to try", f"the {'x'.join(map(str, shape))} box")
        forward = region.coordinates() - corner
        ways = (forward, np.array(shape)[:, None] - 1 - forward)
        for order in permutations(axes):
            if all(shape[axis] == shape[order[axis]] for axis in axes):
                for flips in product((0, 1), repeat=len(shape)):
                    yield np.array([ways[flips[axis]][axis] for axis in order]) + corner


@dataclass(frozen=True)
class Hexagons(Grid):
    """A hexagon of hexagons, in axial coordinates. Two corners of its square frame lie outside it.

    With a third coordinate that makes the sum zero, its symmetries are reorderings and negation.
    """

    def frame(self, radius: int) -> Region:
        side = 2 * radius + 1
        # The corners are listed row by row, which is far quicker than testing every position.
        upper = [np.arange(radius - row) + row * side for row in range(radius + 1)]
        places = np.concatenate(upper)
        outside = np.concatenate([places, side * side - 1 - places[::-1]])
        return Region(
            (-radius, -radius), (side, side), outside.astype(np.int64, copy=False), lists_holes=True
        )

    def describe(self, shape: Sequence[int]) -> str:
        return f"hexagon of side {(shape[0] + 1) // 2}"

    def is_outside(self, position: Sequence[Any] | Ints, shape: Sequence[int]) -> Any:
        return abs(position[0] + position[1]) > shape[0] // 2

    def outside_count(self, shape: Sequence[int]) -> int:
        radius = shape[0] // 2
        return radius * (radius + 1)

    def spread(self, stride: Stride | LameLeap, dimensions: int) -> Iterator[tuple[Offset, Offset]]:
        offset = (stride.short, stride.long, -stride.short - stride.long)
        leg = (1, 1, -2) if stride.short == stride.long else (0, 1, -1)
        for (q, r), sign in product(permutations(range(3), 2), (1, -1)):
            yield (sign * offset[q], sign * offset[r]), (sign * leg[q], sign * leg[r])

    def lengths(self, offset: Offset) -> list[int]:
        return [length for length in sorted(map(abs, (*offset, sum(offset))))[:2] if length]

    def frame_images(self, region: Region) -> Iterator[Ints]:
        q, r = region.coordinates()
        for image in permutations((q, r, -q - r), 2):
            yield from (np.array(image), -np.array(image))


SQUARES, HEXAGONS = Squares(), Hexagons()


@cache
def leaps_on(grid: Grid, piece: Piece, dimensions: int) -> tuple[Leap, ...]:
    grid.check_piece(piece, dimensions)
    free: set[Offset] = set()
    lame: dict[Offset, Offset] = {}
    for stride in piece.strides:
        if isinstance(stride, ExactLeap):
            free.add(stride.offset)
        elif isinstance(stride, LameLeap):
            lame.update(grid.spread(stride, dimensions))
        elif not stride.rides:
            free.update(offset for offset, _ in paced(grid.spread(stride, dimensions)))
    return tuple(Leap(way, None if way in free else lame[way]) for way in _in_order({*free, *lame}))


@cache
def rides_on(grid: Grid, piece: Piece, dimensions: int) -> tuple[Offset, ...]:
    strides = [stride for stride in piece.strides if isinstance(stride, Stride) and stride.rides]
    return _in_order({offset for stride in strides for offset, _ in paced(grid.spread(stride, dimensions))})


def _in_order(offsets: set[Offset]) -> tuple[Offset, ...]:
    """On a plane, anticlockwise from due east."""
    if all(len(offset) == 2 for offset in offsets):
        return tuple(sorted(offsets, key=lambda way: (math.atan2(-way[0], way[1]) % math.tau, way)))
    return tuple(sorted(offsets))
