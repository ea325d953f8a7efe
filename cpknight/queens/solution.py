"""What an answer to a queens problem looks like."""

from collections.abc import Iterable
from dataclasses import dataclass

from cpknight.boards import Cell, Square
from cpknight.core.validation import collection


@dataclass(frozen=True, init=False, eq=False)
class Placement:
    """The cells that hold a piece. Their order does not matter.

    >>> Placement([(0, 1), (1, 3)]) == Placement([(1, 3), (0, 1)])
    True
    """

    cells: tuple[Cell, ...]

    def __init__(self, cells: Iterable[Square]) -> None:
        listed = collection(cells, "a placement's cells")
        vars(self).update(cells=tuple(tuple(cell) if isinstance(cell, list) else cell for cell in listed))

    def __eq__(self, other: object) -> bool:
        return set(self.cells) == set(other.cells) if isinstance(other, Placement) else NotImplemented

    def __hash__(self) -> int:
        return hash(frozenset(self.cells))
