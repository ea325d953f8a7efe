"""Slitherlink.

Draw one loop along the sides of a grid's squares. It never touches or crosses itself. A number in a square
says how many of that square's four sides are on the loop.

An input file, if given, is written like the example. `--make 7` makes a new puzzle of that size.
"""

import random
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise, product

import networkx as nx

import cpknight as ck

EXAMPLE = """5 5
2 3 2 - 3
- 3 - - 2
- - - - 2
3 - 3 2 2
- - - - -
"""


def slitherlink(grid: Sequence[Sequence[str]]) -> ck.CircuitModel:
    # One loop runs through some of the squares' corners.
    model = ck.CircuitModel(ck.SimpleCycle(nx.grid_2d_graph(len(grid) + 1, len(grid[0]) + 1)))

    # It takes as many sides of each numbered square as the number says.
    for square, number in numbers(grid).items():
        with model.rule(str(square)):
            model.cp.add(sum(model.edge(u, v) for u, v in sides(*square)) == number)
    return model


@dataclass(frozen=True)
class Slitherlink(ck.Problem):
    """Join dots to make one loop that never touches itself. A number says how many of its sides are used."""

    grid: Sequence[Sequence[str]]
    description = "Slitherlink"

    def model(self) -> ck.CircuitModel:
        return slitherlink(self.grid)

    def picture(self, loop: ck.Tour | None) -> str:
        middles = {(row + 0.5, column + 0.5): number for (row, column), number in numbers(self.grid).items()}
        dots = nx.empty_graph([*product(range(len(self.grid) + 1), range(len(self.grid[0]) + 1)), *middles])
        return ck.draw(dots, labels=middles, fills={}, paths=[loop] if loop else [])


def make(side: int, seed: int = 0) -> Slitherlink:
    """A random loop, with every number given; and then as few of them as leave one answer."""
    rng, lines = random.Random(seed), range(side)
    while True:
        [loop] = ck.sample(ck.SimpleCycle(nx.grid_2d_graph(side + 1, side + 1)), 1, seed=rng.randrange(2**30))
        full = every_number(loop, side)
        if len(list(ck.solutions(model := slitherlink(full), limit=2))) == 1:
            kept = ck.make_puzzle(model, seed=seed).rules
            return Slitherlink([[full[r][c] if str((r, c)) in kept else "-" for c in lines] for r in lines])


def every_number(loop: ck.Tour, side: int) -> list[list[str]]:
    used = {*loop.moves(), *((v, u) for u, v in loop.moves())}
    return [
        [str(len(used.intersection(sides(row, column)))) for column in range(side)] for row in range(side)
    ]


def sides(row: int, column: int) -> list[tuple[tuple[int, int], tuple[int, int]]]:
    return list(
        pairwise([(row, column), (row, column + 1), (row + 1, column + 1), (row + 1, column), (row, column)])
    )


def numbers(grid: Sequence[Sequence[str]]) -> dict[tuple[int, int], int]:
    entries = {(row, column): entry for row, line in enumerate(grid) for column, entry in enumerate(line)}
    if strange := set(entries.values()) - set("-01234"):
        raise ck.InputError(f"{min(strange)!r} is neither a number from 0 to 4 nor -, an empty square")
    return {square: int(entry) for square, entry in entries.items() if entry != "-"}


if __name__ == "__main__":
    from _grids import make_some, solve_each  # type: ignore[import-not-found]

    if any(argument.startswith("-") for argument in sys.argv[1:]):
        make_some(make)
    else:
        solve_each(slitherlink, EXAMPLE)
