"""Sampling, making puzzles and counting, against the time T of textbook CP-SAT on a closed 50x50 tour.

python benchmarks/making.py
"""

import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import networkx as nx

import cpknight as ck
from cpknight import KING, Board, KnightTour, Queens

sys.path.insert(0, str(Path(__file__).parents[1]))
from models.slitherlink import every_number, slitherlink

SEEDS = range(3)
FOUR_HOLES = Board.rectangle(8).without(["b7", "f5", "c4", "g3"])


def distinct(problem: Any, number: int, seed: int, exact: bool = False) -> str:
    return f"{len(set(ck.sample(problem, number, seed=seed, exact=exact))):,} different"


def clues(problem: KnightTour, seed: int) -> str:
    return f"{len(ck.make_puzzle(problem, seed=seed).clues)} clues"


def counted(problem: Any, known: int, up_to_symmetry: bool = False) -> str:
    if (total := ck.count(problem, up_to_symmetry=up_to_symmetry)) != known:
        raise SystemExit(f"{problem!r}: counted {total:,}, but there are {known:,}")
    return f"{total:,}"


WORK: dict[str, Callable[[int], str]] = {
    "3,000 uniform closed tours of 6x6": lambda seed: distinct(KnightTour(6, closed=True), 3_000, seed, True),
    "500 random closed tours of 12x12": lambda seed: distinct(KnightTour(12, closed=True), 500, seed),
    "A knight's puzzle on 6x6": lambda seed: clues(KnightTour(6), seed),
    "A Hidato on 8x8": lambda seed: clues(KnightTour(8, piece=KING), seed),
    "Counting 14 queens": lambda _: counted(Queens(14), 365_596),
    "Counting 12 queens up to symmetry": lambda _: counted(Queens(12), 1_787, True),
    "Counting 8 queens on 8x8 with four holes": lambda _: counted(Queens(FOUR_HOLES), 8_663),
    "Counting closed tours of 3x20 up to symmetry": lambda _: counted(
        KnightTour(Board.rectangle(3, 20), closed=True), 362_192, True
    ),
}


def timed(work: Callable[[int], str]) -> tuple[str, float]:
    """The outcome for the first seed, and the median time over all."""
    outcomes, seconds = [], []
    for seed in SEEDS:
        started = time.perf_counter()
        outcomes.append(work(seed))
        seconds.append(time.perf_counter() - started)
    return outcomes[0], statistics.median(seconds)


def making_a_slitherlink(seed: int) -> tuple[float, float]:
    """The seconds to test a 10x10 grid with every number given for uniqueness, and to make a puzzle of it."""
    [loop] = ck.sample(ck.SimpleCycle(nx.grid_2d_graph(11, 11)), 1, seed=seed)
    model = slitherlink(every_number(loop, 10))
    tested = timed(lambda _: str(len(list(ck.solutions(model, limit=2)))))[1]
    started = time.perf_counter()
    ck.make_puzzle(model, seed=seed)
    return tested, time.perf_counter() - started


def main() -> None:
    ck.solve(KnightTour(6), "cpsat")  # No row should pay for imports.
    status, yardstick = timed(lambda _: ck.solve(KnightTour(50, closed=True), "cpsat").status)
    print("| Work | Outcome | Seconds | Times T |\n| --- | --- | --- | --- |")
    print(f"| T: a closed 50x50 tour by `cpsat` | {status} | {yardstick:.2f} | 1 |")
    for title, work in WORK.items():
        outcome, seconds = timed(work)
        print(f"| {title} | {outcome} | {seconds:.2f} | {seconds / yardstick:.2f} |", flush=True)
    tested, made = map(statistics.median, zip(*map(making_a_slitherlink, SEEDS), strict=True))
    outcome = f"{made / tested:.0f} times one test of its uniqueness"
    print(f"| A Slitherlink on 10x10 | {outcome} | {made:.2f} | {made / yardstick:.2f} |")


if __name__ == "__main__":
    main()
