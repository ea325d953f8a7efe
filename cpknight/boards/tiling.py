"""Tiles and how they join, as a half-edge structure in arrays."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from cpknight.boards.lattices import Lattice
from cpknight.boards.pieces import Piece
from cpknight.core.errors import InputError
from cpknight.core.words import in_words, plural
from cpknight.graphs.adjacency import Bools, Ints

if TYPE_CHECKING:
    from collections.abc import Sequence

Floats: TypeAlias = NDArray[np.float64]

NO_SIDE = -1


class TileError(InputError):
    """A fault in one tile. A file's reader can add the line that `tile` came from."""

    def __init__(self, tile: int, fault: str) -> None:
        super().__init__(tile, fault)
        self.tile, self.fault = int(tile), fault

    def __str__(self) -> str:
        return f"tile {self.tile} {self.fault}"


@dataclass(frozen=True, eq=False)
class Tiling(Lattice):
    """Tile `t` has the corners `starts[t]` up to `starts[t + 1]`, and corner `c` is at `points[vertices[c]]`.

    Side `c` runs from corner `c` to the tile's next. Neighbouring tiles may be listed in opposite senses,
    and on a Möbius strip some must be.
    """

    points: Floats
    vertices: Ints
    starts: Ints
    name: str = "tiles"
    side: int | None = None  # Of a built-in shape, which its name and side describe in full.

    def __len__(self) -> int:
        return len(self.starts) - 1

    def describe(self, shape: Sequence[int]) -> str:
        return f"{self.name} of side {self.side}" if self.side else f"board of {plural(len(self), 'tile')}"

    def check_piece(self, piece: Piece, dimensions: int) -> None:
        rides_far = any(stride.rides and stride.long > 1 for stride in piece.spread_strides)
        if rides_far or piece.lame_leaps or piece.exact_offsets:
            raise InputError(
                f"the {piece} moves by offsets, which the {self.describe(())} does not have; "
                "on tiles use a leaper that is not lame, a king, a rook, a bishop, or a sum of those"
            )

    @cached_property
    def sizes(self) -> Ints:
        """How many sides each tile has."""
        return np.diff(self.starts)

    @cached_property
    def tiles(self) -> Ints:
        """The tile of each corner, or side."""
        return np.repeat(np.arange(len(self)), self.sizes)

    def onward(self, corners: Ints, steps: Ints | int) -> Ints:
        """The corners, or sides, that are so many further round their tiles."""
        tiles = self.tiles[corners]
        first = self.starts[tiles]
        return np.asarray(first + (corners - first + steps) % self.sizes[tiles])

    @cached_property
    def following(self) -> Ints:
        """The next corner of the same tile."""
        following = np.arange(1, len(self.vertices) + 1)
        following[self.starts[1:] - 1] = self.starts[:-1]
        return following

    @cached_property
    def twins(self) -> Ints:
        """For each side, the same side as the tile beyond it has it, or NO_SIDE."""
        first, second = self.vertices, self.vertices[self.following]
        keys = np.minimum(first, second) * len(self.points) + np.maximum(first, second)
        order = np.argsort(keys, kind="stable")
        shared = np.flatnonzero(np.diff(keys[order]) == 0)
        if len(crowded := shared[:-1][np.diff(shared) == 1]):
            at = crowded[order[crowded + 2].argmin()]
            *others, tile = self.tiles[order[at : at + 3]].tolist()
            raise TileError(
                tile,
                f"has the side from {self.corner_text(order[at])} to "
                f"{self.corner_text(self.following[order[at]])}, which tiles "
                f"{in_words(list(map(str, others)))} share already; only two tiles can share a side",
            )
        twins = np.full(len(keys), NO_SIDE)
        twins[order[shared]], twins[order[shared + 1]] = order[shared + 1], order[shared]
        return twins

    @cached_property
    def flips(self) -> Bools:
        """For each shared side, whether the tile beyond it is listed in the other sense."""
        return np.asarray(self.vertices[self.twins] == self.vertices)

    @cached_property
    def centres(self) -> Floats:
        return np.asarray(np.add.reduceat(self.points[self.vertices], self.starts[:-1]) / self.sizes[:, None])

    def corner_text(self, corner: int | np.integer[Any]) -> str:
        return f"({', '.join(f'{coordinate:g}' for coordinate in self.points[self.vertices[corner]])})"

    @cached_property
    def latest_moves(self) -> dict[Piece, Any]:
        """Where `tile_moves` keeps what it last worked out for each piece."""
        return {}

    def _key(self) -> tuple[Any, ...]:
        if self.side:
            return self.name, self.side
        return self.points.shape, self.points.tobytes(), self.vertices.tobytes(), self.starts.tobytes()

    def __eq__(self, other: object) -> bool:
        return self is other or (isinstance(other, Tiling) and self._key() == other._key())

    def __hash__(self) -> int:
        return hash((self.name, len(self), len(self.points)))

    def __getstate__(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("points", "vertices", "starts", "name", "side")}
