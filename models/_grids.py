"""What the pencil puzzles' scripts share: reading grids from a file, and printing puzzles and answers.

A grid's first line has its numbers of rows and columns. Each row follows, with spaces between its entries,
and `-` for an empty square. A `.jsonl` file has one such text on each line, under the key "puzzle".
"""

import argparse
import json
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import cpknight as ck

Grid = Sequence[Sequence[str]]


def parse(text: str) -> Grid:
    size, *rows = [line.split() for line in text.splitlines() if line.strip()] or [[]]
    if len(size) != 2 or not all(number.isdecimal() and int(number) for number in size):
        raise ck.InputError(
            f"a grid begins with its numbers of rows and columns, not {' '.join(size)[:40]!r}"
        )
    height, width = map(int, size)
    if len(rows) != height:
        raise ck.InputError(f"the first line promises {height} rows, but there are {len(rows)}")
    for number, row in enumerate(rows, start=1):
        if len(row) != width:
            raise ck.InputError(f"row {number} has {len(row)} entries, but the first line promises {width}")
    return rows


def read_texts(path: Path) -> list[str]:
    text = path.read_text(encoding="utf-8-sig")
    if path.suffix.lower() != ".jsonl":
        return [text]
    records = [json.loads(line) for line in text.splitlines() if line.strip()]
    if not all(isinstance(record, dict) and isinstance(record.get("puzzle"), str) for record in records):
        raise ck.InputError(f'each line of {path} must have a grid under the key "puzzle"')
    return [record["puzzle"] for record in records]


def loop_drawing(loop: ck.Tour) -> str:
    """A loop of steps along rows and columns, in characters."""
    rows, columns = zip(*loop.nodes, strict=True)
    canvas = [[" "] * (2 * max(columns) + 1) for _ in range(2 * max(rows) + 1)]
    for (row, column), (next_row, next_column) in loop.moves():
        canvas[2 * row][2 * column] = "+"
        canvas[row + next_row][column + next_column] = "-" if row == next_row else "|"
    return "\n".join("".join(line).rstrip() for line in canvas)


def make_some(make: Callable[[int, int], Any]) -> None:
    """Print new puzzles, as the command line asks: `--make SIDE [--number N] [--output SHEETS.html]`."""
    parser = argparse.ArgumentParser()
    parser.add_argument("--make", type=int, choices=range(2, 31), metavar="SIDE", required=True)
    parser.add_argument("--number", type=int, choices=range(1, 101), metavar="N", default=1)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--output", metavar="SHEETS.html")
    arguments = parser.parse_args()
    try:
        puzzles = [make(arguments.make, arguments.seed + number) for number in range(arguments.number)]
        for puzzle in puzzles:
            print(f"{len(puzzle.grid)} {len(puzzle.grid[0])}", *map(" ".join, puzzle.grid), sep="\n")
        if arguments.output:
            ck.save(puzzles, arguments.output)
    except (OSError, ck.InputError) as error:
        parser.error(str(error))


def solve_each(
    state: Callable[[Grid], ck.Model], example: str, show: Callable[[Grid, ck.Tour], str] | None = None
) -> None:
    """Solve the puzzles in the file that the command line names, or else the example."""
    try:
        texts = read_texts(Path(sys.argv[1])) if sys.argv[1:] else [example]
    except (OSError, ValueError) as error:
        sys.exit(f"{state.__name__}: {error}")
    faults = []
    for number, text in enumerate(texts, start=1):
        try:
            result = ck.solve(state(grid := parse(text)))
        except ck.InputError as error:
            faults.append(f"{state.__name__}: puzzle {number}: {error}")
        else:
            if (tour := result.solution) and show:
                print(show(grid, tour))
            else:
                print(loop_drawing(tour) if tour and tour.closed else result)
    if faults:
        sys.exit("\n".join(faults))
