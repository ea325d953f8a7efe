"""Hidato, also called Hidoku.

Fill a grid with the numbers from 1 up, so that each touches the next at a side or a corner. Some are given.

An input file, if given, is written like the example. A `#` is a square that is not part of the grid.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import cpknight as ck

EXAMPLE = """5 5
 1  4  -  6  -
 3  -  -  -  8
 -  -  #  - 22
 - 15  - 24  -
 -  - 17  -  -
"""


def hidato(grid: Sequence[Sequence[str]]) -> ck.CircuitModel:
    # The numbers are the steps of a king's tour, and the given ones are its clues.
    board = ck.Board.from_mask([[entry != "#" for entry in line] for line in grid])
    return ck.CircuitModel(ck.KnightTour(board, piece=ck.KING, clues=given_numbers(grid)))


@dataclass(frozen=True)
class Hidato(ck.Problem):
    """Fill in the numbers from 1 up, so that each touches the next at a side or a corner."""

    grid: Sequence[Sequence[str]]
    description = "Hidato"

    def model(self) -> ck.CircuitModel:
        return hidato(self.grid)

    def picture(self, tour: ck.Tour | None) -> str:
        given = given_numbers(self.grid)
        steps = {square: step for step, square in enumerate(tour.nodes, start=1)} if tour else given
        return ck.draw(self.model().problem.board, labels=steps, fills=dict.fromkeys(given, "gainsboro"))


def given_numbers(grid: Sequence[Sequence[str]]) -> dict[tuple[int, int], int]:
    entries = {(row, column): entry for row, line in enumerate(grid) for column, entry in enumerate(line)}
    if strange := {entry for entry in entries.values() if not entry.isdecimal()} - set("-#"):
        raise ck.InputError(f"{min(strange)!r} is not a number, - for an empty square or # for a hole")
    return {square: int(entry) for square, entry in entries.items() if entry.isdecimal()}


if __name__ == "__main__":
    from _grids import solve_each  # type: ignore[import-not-found]

    solve_each(hidato, EXAMPLE)
