"""Pieces. What their strides come to on a board is the business of its lattice."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from cpknight.boards.region import Offset
from cpknight.core.errors import InputError, quote
from cpknight.core.validation import collection, flag, whole_number

MAX_STRIDE = 1_000_000_000


class Stride(NamedTuple):
    """One way to move: `long` cells along one axis and `short` along another, once or repeatedly."""

    short: int
    long: int
    rides: bool
    # In a box, a bishop also takes the diagonals that cross three or more axes.
    any_diagonal: bool = False


@dataclass(frozen=True, order=True)
class LameLeap:
    """A leap that a hole or a wall can stop, at the first step along its longer leg."""

    short: int
    long: int


@dataclass(frozen=True, order=True)
class ExactLeap:
    """A leap in one direction only."""

    offset: Offset


@dataclass(frozen=True, repr=False)
class Piece:
    """How a piece moves. Combine pieces with `|`.

    >>> Piece.leaper(2, 1) == KNIGHT
    True
    >>> ROOK | KNIGHT
    Piece(rook + knight)
    """

    strides: frozenset[Stride | LameLeap | ExactLeap]

    def __post_init__(self) -> None:
        strides = self.strides if isinstance(self.strides, frozenset) else ()
        if not strides or not all(isinstance(stride, Stride | LameLeap | ExactLeap) for stride in strides):
            raise InputError(
                f"Piece({quote(self.strides)}) is not how a piece is made; "
                "use Piece.leaper(a, b), Piece.rider(a, b) or Piece.from_offsets(offsets)"
            )

    @classmethod
    def leaper(cls, a: int, b: int, *, lame: bool = False) -> Piece:
        """A piece that jumps `a` cells one way and `b` the other, over anything between.

        A `lame` one sets out along its longer leg, or diagonally if the two are equal, and cannot if a hole
        or a wall is in the way of that first step.

        >>> Piece.leaper(1, 2, lame=True)  # The horse of xiangqi.
        Piece(lame knight)
        """
        short, long = _lengths(a, b)
        is_lame = flag(lame, "lame") and long > 1  # A single step has nothing to trip over.
        return cls(frozenset({LameLeap(short, long) if is_lame else Stride(short, long, rides=False)}))

    @classmethod
    def rider(cls, a: int, b: int) -> Piece:
        """A piece that repeats that jump along a line, as far as the next hole or wall.

        >>> Piece.rider(0, 1) == ROOK
        True
        """
        return cls(frozenset({Stride(*_lengths(a, b), rides=True)}))

    @classmethod
    def from_offsets(cls, offsets: Iterable[Sequence[int]]) -> Piece:
        """A piece with exactly these leaps, so that it may be unable to come back.

        >>> Piece.from_offsets([(-2, -1), (-2, 1)])  # The knight of shogi.
        Piece([(-2,-1) (-2,1)] leaper)
        """
        listed = [_as_offset(offset) for offset in collection(offsets, "a piece's offsets")]
        if not listed:
            raise InputError("a piece needs at least one offset, and the list is empty")
        for offset in listed:
            if len(offset) != len(listed[0]):
                raise InputError(f"the offsets {listed[0]} and {offset} differ in length")
        return cls(frozenset(map(ExactLeap, listed)))

    @property
    def spread_strides(self) -> list[Stride]:
        """The strides that go in every direction and can always be retraced."""
        return sorted(stride for stride in self.strides if isinstance(stride, Stride))

    @property
    def lame_leaps(self) -> list[LameLeap]:
        return sorted(stride for stride in self.strides if isinstance(stride, LameLeap))

    @property
    def exact_offsets(self) -> list[Offset]:
        return sorted(stride.offset for stride in self.strides if isinstance(stride, ExactLeap))

    def __or__(self, other: Piece) -> Piece:
        if not isinstance(other, Piece):
            return NotImplemented
        return Piece(self.strides | other.strides)

    def __str__(self) -> str:
        if self in _NAMES:
            return _NAMES[self]
        parts = [_stride_name(stride) for stride in self.spread_strides]
        parts += [f"lame {Piece.leaper(leap.short, leap.long)}" for leap in self.lame_leaps]
        if offsets := [f"({','.join(map(str, offset))})" for offset in self.exact_offsets]:
            parts.append(f"[{' '.join(offsets)}] leaper")
        return " + ".join(parts)

    def __repr__(self) -> str:
        return f"Piece({self})"


def _lengths(a: int, b: int) -> tuple[int, int]:
    short, long = sorted(abs(whole_number(side, "a piece's offset")) for side in (a, b))
    if not 0 < long <= MAX_STRIDE:
        raise InputError(f"a piece must move between 1 and {MAX_STRIDE:,} cells, not ({a}, {b})")
    return short, long


def _as_offset(offset: object) -> Offset:
    if not isinstance(offset, tuple | list) and not (isinstance(offset, np.ndarray) and offset.ndim):
        raise InputError(
            f"{quote(offset)} is not an offset; give a list of them, such as [(-2, 1), (-2, -1)]"
        )
    lengths = tuple(whole_number(length, f"each part of the offset {quote(offset)}") for length in offset)
    if not 0 < max(map(abs, lengths), default=0) <= MAX_STRIDE:
        raise InputError(f"a piece must move between 1 and {MAX_STRIDE:,} cells, not {quote(lengths)}")
    return lengths


def _stride_name(stride: Stride) -> str:
    kind = "rider" if stride.rides else "leaper"
    return _NAMES.get(Piece(frozenset({stride}))) or f"({stride.short},{stride.long}) {kind}"


KNIGHT = Piece.leaper(1, 2)
ROOK = Piece.rider(0, 1)
BISHOP = Piece(frozenset({Stride(1, 1, rides=True, any_diagonal=True)}))
QUEEN = ROOK | BISHOP
KING = Piece(frozenset(stride._replace(rides=False) for stride in QUEEN.spread_strides))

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
    if not isinstance(piece, Piece):
        raise InputError(f"{quote(piece)} is not a piece; use KNIGHT, QUEEN, Piece.leaper(a, b) or the like")
    return piece
