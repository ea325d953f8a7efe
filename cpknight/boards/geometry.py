"""Where a board's cells are, what they are called, and where a step from each one leads."""

from __future__ import annotations

import copy
import operator
from collections.abc import Iterator, Sequence
from typing import Any, Self, TypeAlias, cast

import numpy as np

from cpknight.boards import notation, surfaces
from cpknight.boards.lattices import Grid, Lattice
from cpknight.boards.region import Cell, Offset, Region
from cpknight.boards.surfaces import Surface
from cpknight.boards.walls import NO_WALLS, Walls
from cpknight.core.errors import InputError, quote

Square: TypeAlias = Sequence[int] | str


class Geometry:
    """All of a `Board` that the pieces' moves are worked out from."""

    _region: Region
    _surface: Surface = surfaces.FLAT
    _walls: Walls = NO_WALLS

    def unwalled(self) -> Self:
        return self._changed(self._region, NO_WALLS) if self._walls else self

    def _changed(self, region: Region, walls: Walls) -> Self:
        board = copy.copy(self)
        vars(board).update(_region=region, _walls=walls)
        if not walls:  # Boards are compared by their attributes, and one made without walls has none.
            del vars(board)["_walls"]
        return board

    def step(self, cell: Cell, offset: Offset) -> Cell | None:
        """Where `offset` leads from `cell`, or None if there is no such cell, or a wall is in the way."""
        if not self._surface.lattice.is_grid:
            raise no_offsets(self)
        if type(cell) is not tuple or len(cell) != len(self._region.shape):
            cell = position(self, cell)
        if len(offset) != len(cell):
            raise InputError(f"the offset {quote(offset)} must have {len(cell)} numbers, as the cells do")
        target = tuple(map(operator.add, cell, offset))
        if self._surface.glue is not None:
            target = tuple(self._surface.glue(target, self.shape))
        if self._walls is not NO_WALLS and grid_of(self).is_one_step(offset):
            ends = self._region.places(np.array([cell, target]).T)
            if self._walls.between(ends[:1], ends[1:])[0]:
                return None
        return target if self._region.holds(target) else None

    def cell(self, name: Square) -> Cell:
        """The cell that a name such as "e4", or its coordinates, stand for."""
        cell = position(self, name)
        if not self._region.holds(cell):
            is_off = self.lattice.is_outside(cell, self.shape)
            raise InputError(
                f"{quote(name)} is {'not on' if is_off else 'a hole in'} this {self.description}"
            )
        return cell

    def name(self, cell: Square) -> str:
        """A square's name, such as "e4". Boxes, hexagons and tiles have none, and use coordinates."""
        located = position(self, cell)
        if self.has_square_names:
            return notation.square_name(located, self._region)
        return ",".join(map(str, located))

    @property
    def shape(self) -> tuple[int, ...]:
        """The sides of the frame."""
        return self._region.shape

    @property
    def hole_count(self) -> int:
        return self._region.hole_count - self.lattice.outside_count(self.shape)

    @property
    def region(self) -> Region:
        return self._region

    @property
    def surface(self) -> Surface:
        return self._surface

    @property
    def lattice(self) -> Lattice:
        return self._surface.lattice

    @property
    def walls(self) -> Walls:
        return self._walls

    @property
    def has_frame(self) -> bool:
        """Whether coordinates say where a cell is. A tile's one coordinate is only its number."""
        return self._surface.lattice.is_grid

    @property
    def has_square_names(self) -> bool:
        return len(self.shape) == 2 and self.lattice.is_chequered

    @property
    def is_unbroken(self) -> bool:
        """Whether the frame is full, with no hole or wall to end a line."""
        return not self._region.hole_count and not self._walls

    @property
    def has_own_step(self) -> bool:
        return type(self).step is not Geometry.step

    @property
    def is_flat(self) -> bool:
        """Whether a step is plain addition."""
        return self._surface.glue is None and self.has_frame and not self.has_own_step and not self._walls

    @property
    def description(self) -> str:
        """Such as "8x8 board" or "6x6 torus"."""
        if description := self.lattice.describe(self.shape):
            return description
        noun = type(self).__name__ if self.has_own_step else self._surface.noun(len(self.shape))
        return f"{'x'.join(map(str, self.shape))} {noun}"

    def __len__(self) -> int:
        return len(self._region)

    def __iter__(self) -> Iterator[Cell]:
        return iter(self._region)

    def __contains__(self, square: Any) -> bool:
        if type(square) is tuple and all(type(coordinate) is int for coordinate in square):
            return self._region.holds(square)
        try:
            return self._region.holds(position(self, square))
        except InputError:
            return False


def grid_of(board: Geometry) -> Grid:
    if not board.has_frame:
        raise no_offsets(board)
    return cast(Grid, board.lattice)


def no_offsets(board: Geometry) -> InputError:
    return InputError(f"the {board.description} has no offsets; board.graph(piece) gives its moves")


def position(board: Geometry, square: Square) -> Cell:
    """The position in the frame that `square` stands for, which may be a hole."""
    if not isinstance(square, str):
        cell: Cell | None = as_cell(square)
    else:
        cell = notation.parse_coordinates(square)
        if cell is None and board.has_square_names:
            cell = notation.parse_square_name(square, board.region)
    if cell is None or board.region.place(cell) is None:
        extent = _extent(board, by_name=isinstance(square, str) and "," not in square)
        raise InputError(f"{quote(square)} is not on this {board.description}, whose {extent}")
    return cell


def _extent(board: Geometry, *, by_name: bool) -> str:
    first = board.region.corner
    last = tuple(start + side - 1 for start, side in zip(first, board.shape, strict=True))
    if by_name and board.has_square_names:
        return f"squares run from a1 to {board.name((first[0], last[1]))}"
    if by_name and not board.has_frame:
        return f"tiles are numbered from 0 to {last[0]}"
    return f"coordinates run from {first} to {last}"


def as_cell(cell: Any) -> Cell:
    try:
        if isinstance(cell, tuple | list | np.ndarray) and len(cell):
            return tuple(map(operator.index, cell))
    except TypeError:
        pass
    raise InputError(
        f"{quote(cell)} is not a cell, which is a tuple of whole numbers such as (0, 3), or (5,) on tiles"
    )
