"""Counting by elimination, against the time that CP-SAT takes to list the solutions of 12 queens.

python benchmarks/counting.py
"""

import time

import networkx as nx

import cpknight as ck

# Each with its strategy and its published count.
YARDSTICK = ("12 queens, listed by `cpsat`", ck.Queens(12), "cpsat", 14_200)
CASES = [
    (
        "closed tours on 3x32",
        ck.KnightTour(ck.Board.rectangle(3, 32), closed=True),
        "auto",
        1_227_776_129_152,
    ),
    ("closed tours on 5x8", ck.KnightTour(ck.Board.rectangle(5, 8), closed=True), "auto", 44_202),
    ("open tours on 3x20", ck.KnightTour(ck.Board.rectangle(3, 20)), "auto", 1_322_849_752),
    ("cycles on the 8x8 grid", ck.HamiltonianCycle(nx.grid_2d_graph(8, 8)), "auto", 4_638_576),
    (
        "corner-to-corner paths of the 6x6 grid",
        ck.SimplePath(nx.grid_2d_graph(6, 6), start=(0, 0), end=(5, 5)),
        "auto",
        1_262_816,
    ),
]


def time_a_count(title: str, problem: object, strategy: str, published: int) -> None:
    started = time.perf_counter()
    counted = ck.count(problem, strategy)
    seconds = time.perf_counter() - started
    if counted != published:
        raise SystemExit(f"{title}: counted {counted:,}, but the published count is {published:,}")
    print(f"| {title} | {counted:,} | {seconds:.2f} |", flush=True)


def main() -> None:
    print("| What | Count | Seconds |\n| --- | --- | --- |")
    for case in (*CASES, YARDSTICK):
        time_a_count(*case)


if __name__ == "__main__":
    main()
