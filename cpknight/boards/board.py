"""A board, and the ways to make one."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import is_dataclass
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import ArrayLike

from cpknight.boards import given, notation, surfaces
from cpknight.boards.geometry import Geometry, Square, position
from cpknight.boards.lattices import HEXAGONS
from cpknight.boards.moves import move_network
from cpknight.boards.pieces import KNIGHT, Piece, as_piece
from cpknight.boards.polygons import cube_tiling, tiling_of, triangle_tiling
from cpknight.boards.region import Region
from cpknight.boards.surfaces import Surface
from cpknight.boards.tiling import Tiling
from cpknight.core.display import shown
from cpknight.core.errors import InputError, quote
from cpknight.core.limits import MAX_CELLS, check_limit
from cpknight.core.validation import collection, whole_number
from cpknight.core.words import plural

if TYPE_CHECKING:
    import networkx as nx


class Board(Geometry):
    """An immutable set of cells on a surface. A new surface is a subclass that overrides `step`.

    >>> board = Board.rectangle(3, 4).without(["a1"])
    >>> len(board), board.cell("d3"), (2, 0) in board
    (11, (0, 3), False)
    """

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
        holes = [position(self, square) for square in collection(cells, "the cells to remove")]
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

    def graph(self, piece: Piece = KNIGHT) -> nx.Graph:
        """A node for every cell, and an edge for every move of `piece`. Directed, if some move is one-way."""
        return move_network(self, as_piece(piece)).to_networkx()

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
        return shown(self, "notebook_svg")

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
