"""Pieces, and the offsets that they have on a board's lattice."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import permutations, product
from typing import NamedTuple

from cpknight.boards.region import Offset
from cpknight.core.errors import InputError, quote
from cpknight.core.validation import whole_number

MAX_STRIDE = 1_000_000_000


class Stride(NamedTuple):
    """One way to move: `long` cells along one axis and `short` along another, once or repeatedly."""

    short: int
    long: int
    rides: bool
    # In a box, a bishop also takes the diagonals that cross three or more axes.
    any_diagonal: bool = False


@dataclass(frozen=True, repr=False)
class Piece:
    """How a piece moves. Combine pieces with `|`.

    >>> Piece.leaper(2, 1) == KNIGHT
    True
    >>> ROOK | KNIGHT
    Piece(rook + knight)
    """

    strides: frozenset[Stride]

    @classmethod
    def leaper(cls, a: int, b: int) -> Piece:
        """A piece that jumps `a` cells one way and `b` the other, over anything between."""
        return cls._of(a, b, rides=False)

    @classmethod
    def rider(cls, a: int, b: int) -> Piece:
        """A piece that repeats that jump along a line, as far as the next hole."""
        return cls._of(a, b, rides=True)

    @classmethod
    def _of(cls, a: int, b: int, *, rides: bool) -> Piece:
        short, long = sorted(abs(whole_number(side, "a piece's offset")) for side in (a, b))
        if not 0 < long <= MAX_STRIDE:
            raise InputError(f"a piece must move between 1 and {MAX_STRIDE:,} cells, not ({a}, {b})")
        return cls(frozenset({Stride(short, long, rides)}))

    def __or__(self, other: Piece) -> Piece:
        if not isinstance(other, Piece):
            return NotImplemented
        return Piece(self.strides | other.strides)

    def __str__(self) -> str:
        if self in _NAMES:
            return _NAMES[self]
        return " + ".join(
            _NAMES.get(Piece(frozenset({stride})))
            or f"({stride.short},{stride.long}) {'rider' if stride.rides else 'leaper'}"
            for stride in sorted(self.strides)
        )

    def __repr__(self) -> str:
        return f"Piece({self})"


KNIGHT = Piece.leaper(1, 2)
ROOK = Piece.rider(0, 1)
BISHOP = Piece(frozenset({Stride(1, 1, rides=True, any_diagonal=True)}))
QUEEN = ROOK | BISHOP
KING = Piece(frozenset(stride._replace(rides=False) for stride in QUEEN.strides))

PIECES = {
    "knight": KNIGHT,
    "king": KING,
    "queen": QUEEN,
    "rook": ROOK,
    "bishop": BISHOP,
    "camel": Piece.leaper(1, 3),
    "zebra": Piece.leaper(2, 3),
    "giraffe": Piece.leaper(1, 4),
    "amazon": QUEEN | KNIGHT,
}
_NAMES = {piece: name for name, piece in PIECES.items()}


def as_piece(piece: object) -> Piece:
    if not isinstance(piece, Piece) or not isinstance(piece.strides, frozenset):
        raise InputError(f"{quote(piece)} is not a piece; use KNIGHT, QUEEN, Piece.leaper(a, b) or the like")
    return piece


@cache
def offsets(piece: Piece, dimensions: int, hexagonal: bool, *, rides: bool) -> tuple[Offset, ...]:
    """The piece's riding or leaping offsets. On a plane they run anticlockwise from due east."""
    spread = {
        offset
        for stride in piece.strides
        if stride.rides == rides
        for offset in (_over_hexagons(stride) if hexagonal else _over_squares(stride, dimensions))
    }
    if dimensions == 2:
        return tuple(
            sorted(spread, key=lambda offset: (math.atan2(-offset[0], offset[1]) % math.tau, offset))
        )
    return tuple(sorted(spread))


def _over_squares(stride: Stride, dimensions: int) -> Iterator[Offset]:
    if stride.any_diagonal:
        yield from (way for way in product((-1, 0, 1), repeat=dimensions) if sum(map(abs, way)) >= 2)
        return
    lengths = [length for length in (stride.short, stride.long) if length]
    for axes in permutations(range(dimensions), len(lengths)):
        for signed in product(*[(length, -length) for length in lengths]):
            along = dict(zip(axes, signed, strict=True))
            yield tuple(along.get(axis, 0) for axis in range(dimensions))


def _over_hexagons(stride: Stride) -> Iterator[Offset]:
    # With a third coordinate that makes the sum zero, the symmetries are reorderings and negation.
    for q, r in permutations((stride.short, stride.long, -stride.short - stride.long), 2):
        yield from ((q, r), (-q, -r))
