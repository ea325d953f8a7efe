"""Zip.

Draw one path along rows and columns through every square. It starts at 1, passes the numbers in order, and
ends at the last. It does not cross a wall.

An input file, if given, is written like the example: `|` after an entry is a wall on its right, and `_` one
below it. `--make 6` makes a new puzzle of that size.
"""

import random
import re
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import cpknight as ck

EXAMPLE = """6 6
-   -   -   1_  -   -
-|  -|  -   -   -_  -
-   -   4   -   2   -
-   -   3|  -   5   -
-|  -   -   -   6   -
-   -   -   -   -   -
"""
STEP = ck.Piece.leaper(0, 1)
WALLS = {"|": (0, 1), "_": (1, 0)}
Square = tuple[int, int]


def zip_puzzle(grid: Sequence[Sequence[str]]) -> ck.CircuitModel:
    # The path steps through every square, from the first number to the last.
    start, *between, end = waypoints(grid)
    model = ck.CircuitModel(ck.KnightTour(walled(grid), piece=STEP, start=start, end=end))

    # Each number between them has a turn, and the turns are in order. So any one's rule can be dropped.
    turns = [model.cp.new_int_var(0, len(grid) * len(grid[0]), f"turn of {square}") for square in between]
    for earlier, later in pairwise(turns):
        model.cp.add(earlier <= later)
    for square, turn in zip(between, turns, strict=True):
        with model.rule(str(square)):
            model.cp.add(model.position(square) == turn)
    return model


@dataclass(frozen=True)
class Zip(ck.Problem):
    """Draw one path through every square, from 1 through the numbers in order to the last. Cross no wall."""

    grid: Sequence[Sequence[str]]
    description = "Zip"

    def model(self) -> ck.CircuitModel:
        return zip_puzzle(self.grid)

    def picture(self, path: ck.Tour | None) -> str:
        numbers = {square: number for number, square in enumerate(waypoints(self.grid), start=1)}
        marks = dict.fromkeys(numbers, "circle")
        return ck.draw(walled(self.grid), labels=numbers, fills={}, marks=marks, paths=[path] if path else [])


def make(side: int, seed: int = 0) -> Zip:
    """A random path, with some walls beside it and every square numbered; and then as few as will do."""
    board = ck.Board.rectangle(side)
    [path] = ck.sample(ck.KnightTour(board, piece=STEP), 1, seed=seed)
    used = {*path.moves(), *((v, u) for u, v in path.moves())}
    unused = [
        ((row, column), wall)
        for row, column in board
        for wall, (down, across) in WALLS.items()
        if (beyond := (row + down, column + across)) in board and ((row, column), beyond) not in used
    ]
    walls = random.Random(seed).sample(unused, len(unused) // 4)

    def numbered(squares: Sequence[Square]) -> Zip:
        entries = dict.fromkeys(board, "-") | {
            square: str(number) for number, square in enumerate(squares, 1)
        }
        for square, wall in walls:
            entries[square] += wall
        return Zip([[entries[row, column] for column in range(side)] for row in range(side)])

    start, *between, end = path.nodes
    kept = ck.make_puzzle(numbered(path.nodes), seed=seed).rules
    return numbered([start, *(square for square in between if str(square) in kept), end])


def waypoints(grid: Sequence[Sequence[str]]) -> list[Square]:
    numbers = []
    for row, line in enumerate(grid):
        for column, entry in enumerate(line):
            if not (found := re.fullmatch(r"(-|\d{1,6})[|_]*", entry)):
                raise ck.InputError(f"{entry!r} is neither a number nor -, with perhaps the walls | and _")
            if found[1] != "-":
                numbers.append((int(found[1]), (row, column)))
    given = sorted(number for number, _ in numbers)
    if len(given) < 2 or given != list(range(1, len(given) + 1)):
        raise ck.InputError(f"the numbers must run from 1 to at least 2, each once, and not {given}")
    return [square for _, square in sorted(numbers)]


def walled(grid: Sequence[Sequence[str]]) -> ck.Board:
    board = ck.Board.rectangle(len(grid), len(grid[0]))
    return board.with_walls(
        ((row, column), (row + down, column + across))
        for row, column in board
        for wall, (down, across) in WALLS.items()
        if wall in grid[row][column] and (row + down, column + across) in board
    )


if __name__ == "__main__":
    from _grids import make_some, solve_each  # type: ignore[import-not-found]

    if any(argument.startswith("-") for argument in sys.argv[1:]):
        make_some(make)
    else:
        solve_each(zip_puzzle, EXAMPLE)
