"""A board: cells, and where a step from each one leads."""

from __future__ import annotations

import copy
import operator
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import is_dataclass
from typing import TYPE_CHECKING, Any, Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from cpknight.boards import given, notation, surfaces
from cpknight.boards.lattices import HEXAGONS, Lattice
from cpknight.boards.moves import grid_of, move_network, no_offsets
from cpknight.boards.pieces import KNIGHT, Piece, as_piece
from cpknight.boards.polygons import cube_tiling, tiling_of, triangle_tiling
from cpknight.boards.region import Cell, Offset, Region
from cpknight.boards.surfaces import Surface
from cpknight.boards.tiling import Tiling
from cpknight.boards.walls import NO_WALLS, Walls
from cpknight.core.errors import InputError, quote
from cpknight.core.limits import MAX_CELLS, check_limit
from cpknight.core.validation import collection, whole_number
from cpknight.core.words import plural

if TYPE_CHECKING:
    import networkx as nx

Square: TypeAlias = Sequence[int] | str


class Board:
    """An immutable set of cells on a surface. A new surface is a subclass that overrides `step`.

    >>> board = Board.rectangle(3, 4).without(["a1"])
    >>> len(board), board.cell("d3"), (2, 0) in board
    (11, (0, 3), False)
    """

    _region: Region
    _surface: Surface = surfaces.FLAT
    _walls: Walls = NO_WALLS

    def __init__(self, cells: Iterable[Sequence[int]]) -> None:
        self._region = given.region_of_cells(cells)

    @classmethod
    def from_region(cls, region: Region, surface: Surface = surfaces.FLAT) -> Self:
        """What the constructors share. A subclass's own `__init__` is run, with the cells alone."""
        if cls.__init__ is Board.__init__:
            board = cls.__new__(cls)
        else:
            try:
                board = cls() if is_dataclass(cls) else cls(list(region))
            except TypeError as error:
                raise InputError(
                    f"{cls.__name__} cannot be made from its cells alone ({error}); "
                    "give the other arguments of its __init__ defaults, or call it directly"
                ) from error
        vars(board).update(_region=region, _surface=surface)
        return board

    @classmethod
    def rectangle(cls, rows: int, cols: int | None = None) -> Self:
        """`rows` by `cols` squares, or `rows` by `rows`."""
        return cls._glued(surfaces.FLAT, rows, cols)

    @classmethod
    def cylinder(cls, rows: int, cols: int | None = None) -> Self:
        """A rectangle whose columns wrap."""
        return cls._glued(surfaces.CYLINDER, rows, cols)

    @classmethod
    def torus(cls, rows: int, cols: int | None = None) -> Self:
        """A rectangle whose rows and columns both wrap."""
        return cls._glued(surfaces.TORUS, rows, cols)

    @classmethod
    def mobius(cls, rows: int, cols: int | None = None) -> Self:
        """A rectangle whose columns wrap with a flip."""
        return cls._glued(surfaces.MOBIUS, rows, cols)

    @classmethod
    def klein(cls, rows: int, cols: int | None = None) -> Self:
        """A Möbius strip whose rows wrap too."""
        return cls._glued(surfaces.KLEIN, rows, cols)

    @classmethod
    def _glued(cls, surface: Surface, rows: int, cols: int | None) -> Self:
        return cls.from_region(given.frame([rows, rows if cols is None else cols]), surface)

    @classmethod
    def box(cls, *sides: int) -> Self:
        """A box with a side for each dimension."""
        if not sides:
            raise InputError("a box needs at least one side, as in Board.box(4, 4, 4)")
        return cls.from_region(given.frame(sides))

    @classmethod
    def hexagon(cls, side: int) -> Self:
        """A hexagon of hexagonal cells, in axial coordinates with (0, 0) at the centre."""
        radius = whole_number(side, "a board's side", least=1) - 1
        check_limit(3 * radius * (radius + 1) + 1, MAX_CELLS, "cells", f"a hexagon of side {side}")
        return cls.from_region(HEXAGONS.frame(radius), surfaces.HEXAGON)

    @classmethod
    def from_tiles(cls, polygons: Iterable[ArrayLike]) -> Self:
        """Any tiling or mesh. A polygon is its corners in order, in 2 or 3 dimensions.

        Tiles that share a side are neighbours. The cells are (0,), (1,), ... in the order given.

        >>> Board.from_tiles([[(0, 0), (1, 0), (0, 1)], [(1, 0), (1, 1), (0, 1)]])
        <board of 2 tiles, 2 cells>
        """
        return cls.from_tiling(tiling_of(polygons))

    @classmethod
    def cube(cls, side: int) -> Self:
        """The six faces of a cube, each of `side` by `side` tiles.

        >>> Board.cube(2).graph().number_of_edges()
        120
        """
        return cls.from_tiling(cube_tiling(whole_number(side, "a board's side", least=1)))

    @classmethod
    def triangle(cls, side: int) -> Self:
        """A triangle cut into `side * side` triangles, numbered row by row from its apex.

        >>> len(Board.triangle(6))
        36
        """
        return cls.from_tiling(triangle_tiling(whole_number(side, "a board's side", least=1)))

    @classmethod
    def from_tiling(cls, tiling: Tiling) -> Self:
        if cls.step is not Board.step:
            raise InputError(f"{cls.__name__} has a step of its own, but tiles have no offsets to step by")
        return cls.from_region(Region.whole([len(tiling)]), Surface(tiling.name, lattice=tiling))

    @classmethod
    def from_mask(cls, array: ArrayLike) -> Self:
        """The cells where `array` is true."""
        return cls.from_region(given.region_of_mask(array))

    @classmethod
    def from_text(cls, text: str, *, cell: str = ".", hole: str = "#") -> Self:
        """A drawing, a line for each row. `cell` and `hole` list the characters that draw each."""
        return cls.from_mask(notation.parse_drawing(text, cell, hole))

    def without(self, cells: Iterable[Square]) -> Self:
        """The same frame and surface, with holes at `cells`."""
        holes = [given.position(self, square) for square in collection(cells, "the cells to remove")]
        places = np.array(list(map(self._region.place, holes)), dtype=np.int64)
        return self._changed(self._region.without(places), self._walls.away_from(places))

    def with_walls(self, pairs: Iterable[Sequence[Square]]) -> Self:
        """The same board, with a wall between each of these pairs of neighbouring cells.

        A wall stops a move of one step, a rider's line and a lame leg. Longer leaps pass over it, and a
        diagonal step needs a wall of its own.

        >>> Board.rectangle(2).with_walls([("a1", "b1")]).step("a1", (0, 1)) is None
        True
        """
        return self._changed(self._region, self._walls.adding(given.wall_places(self, pairs)))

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
            cell = given.position(self, cell)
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

    def graph(self, piece: Piece = KNIGHT) -> nx.Graph:
        """A node for every cell, and an edge for every move of `piece`. Directed, if some move is one-way."""
        return move_network(self, as_piece(piece)).to_networkx()

    def cell(self, name: Square) -> Cell:
        """The cell that a name such as "e4", or its coordinates, stand for."""
        cell = given.position(self, name)
        if not self._region.holds(cell):
            is_off = self.lattice.is_outside(cell, self.shape)
            raise InputError(
                f"{quote(name)} is {'not on' if is_off else 'a hole in'} this {self.description}"
            )
        return cell

    def name(self, cell: Square) -> str:
        """A square's name, such as "e4". Boxes, hexagons and tiles have none, and use coordinates."""
        located = given.position(self, cell)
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
        return type(self).step is not Board.step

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
            return self._region.holds(given.position(self, square))
        except InputError:
            return False

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Board) or type(self) is not type(other):
            return NotImplemented
        ours, theirs = self._settings(), other._settings()
        if self._region.key != other._region.key or ours.keys() != theirs.keys():
            return False
        return all(
            np.array_equal(value, theirs[name]) if isinstance(value, np.ndarray) else value == theirs[name]
            for name, value in ours.items()
        )

    def _settings(self) -> dict[str, Any]:
        """Everything but the cells, including whatever a subclass has added."""
        return vars(self) | {"_region": None, "_surface": self._surface}

    def __hash__(self) -> int:
        return hash((self._surface, self._region.key))

    def _repr_svg_(self) -> str | None:
        from cpknight.drawing import notebook_svg

        return notebook_svg(self)

    def __repr__(self) -> str:
        return f"<{self.description}, {plural(len(self), 'cell')}>"


def as_board(board: Board | int) -> Board:
    """Wherever a board is expected, a number means a square one."""
    if isinstance(board, Board):
        if "_region" not in vars(board):
            raise InputError(f"{type(board).__name__}.__init__ must call super().__init__(cells)")
        return board
    if not hasattr(board, "__index__"):
        raise InputError(f"{quote(board)} is not a board; give a Board, or a number for a square one")
    return Board.rectangle(board)
