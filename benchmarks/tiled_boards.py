"""Closed tours of a cube's surface, with the board built, beside textbook CP-SAT, as a Markdown table.

python benchmarks/tiled_boards.py

Each time is the median of three runs in this process, after one small run that loads the libraries.
"""

import statistics
import time
from collections.abc import Callable

import cpknight as ck

REPEATS = 3
SIDES = (32, 100, 316)  # Each has about ten times the tiles of the one before.


def seconds(make_board: Callable[[], ck.Board], strategy: str = "auto") -> float:
    times = []
    for _ in range(REPEATS):
        started = time.perf_counter()
        result = ck.solve(ck.KnightTour(make_board(), closed=True), strategy, time_limit=120)
        times.append(time.perf_counter() - started)
        if result.status != "feasible":
            raise SystemExit(f"expected a tour, but got {result}")
    return statistics.median(times)


def main() -> None:
    ck.solve(ck.KnightTour(ck.Board.cube(10), closed=True))
    ck.solve(ck.KnightTour(6, closed=True), "cpsat")
    textbook = seconds(lambda: ck.Board.rectangle(50), "cpsat")
    print("| Closed tour | Cells | Seconds | Against textbook 50x50 | Against the cube before |")
    print("|---|---:|---:|---:|---:|")
    print(f"| 50x50, textbook CP-SAT | 2,500 | {textbook:.3g} | 1 | |")
    before = None
    for side in SIDES:
        ours = seconds(lambda side=side: ck.Board.cube(side))
        growth = "" if before is None else f"{ours / before:.3g}"
        print(f"| `Board.cube({side})` | {6 * side**2:,} | {ours:.3g} | {ours / textbook:.2g} | {growth} |")
        before = ours


if __name__ == "__main__":
    main()
