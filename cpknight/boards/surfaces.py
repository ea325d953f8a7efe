"""What a frame is filled with, and how its edges are glued together."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from cpknight.boards.lattices import HEXAGONS, SQUARES, Lattice

# A gluing brings a position beyond the frame back onto it. It is plain arithmetic, so that it serves
# one cell's ints and a million cells' arrays alike.
Gluing: TypeAlias = Callable[[Sequence[Any], Sequence[int]], Sequence[Any]]


@dataclass(frozen=True)
class Surface:
    name: str
    glue: Gluing | None = field(default=None, compare=False)
    lattice: Lattice = SQUARES

    def noun(self, dimensions: int) -> str:
        """What messages call a board on this surface."""
        flat = "box" if dimensions > 2 else "board"
        return {"flat": flat, "mobius": "Möbius strip", "klein": "Klein bottle"}.get(self.name, self.name)


def _wrap_columns(position: Sequence[Any], shape: Sequence[int]) -> Sequence[Any]:
    row, col = position
    return row, col % shape[1]


def _wrap_both(position: Sequence[Any], shape: Sequence[int]) -> Sequence[Any]:
    row, col = position
    return row % shape[0], col % shape[1]


def _wrap_columns_with_flip(position: Sequence[Any], shape: Sequence[int]) -> Sequence[Any]:
    row, col = position
    laps, col = divmod(col, shape[1])
    return row + laps % 2 * (shape[0] - 1 - 2 * row), col


def _wrap_both_with_flip(position: Sequence[Any], shape: Sequence[int]) -> Sequence[Any]:
    return _wrap_both(_wrap_columns_with_flip(position, shape), shape)


FLAT = Surface("flat")
HEXAGON = Surface("hexagon", lattice=HEXAGONS)
CYLINDER = Surface("cylinder", _wrap_columns)
TORUS = Surface("torus", _wrap_both)
MOBIUS = Surface("mobius", _wrap_columns_with_flip)
KLEIN = Surface("klein", _wrap_both_with_flip)

SURFACES = {surface.name: surface for surface in (FLAT, HEXAGON, CYLINDER, TORUS, MOBIUS, KLEIN)}
