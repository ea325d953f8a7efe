"""`auto` on large and small problems, side by side with textbook CP-SAT and networkx, as a Markdown table.

python benchmarks/large_problems.py DATA

DATA holds `boards/knight-holes.jsonl`: boards with `n`, `holes` and the right answer `closed_tour`.
`compare` times each run in a worker process, on all cores, and checks every solution and certificate.
"""

import argparse
import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import networkx as nx
import numpy as np
import pandas as pd

import cpknight as ck
from cpknight import Board, KnightTour, Queens

TIME_LIMIT = 120
HALF_OF_THE_MOVES = (1, 2), (2, 1), (1, -2), (2, -1)


@dataclass(eq=False)
class Job:
    """Problems to time, each with its right status. The time is the median of the repeats' totals."""

    problems: list[tuple[Any, str]]
    strategy: Any
    repeats: int
    seconds: float = 0.0
    megabytes: float = 0.0


def job(problem: Any, strategy: Any = "auto", status: str = "feasible", repeats: int = 1) -> Job:
    return Job([(problem, status)], strategy, repeats)


class Row(NamedTuple):
    work: str
    ours: Job
    yardstick: str
    theirs: Job


def measure(jobs: list[Job]) -> None:
    """Jobs with one strategy. Repeats, not seeds: every run has the default seed, as a user's call would."""
    plan = [
        (each, repeat, *case) for each in jobs for repeat in range(each.repeats) for case in each.problems
    ]
    problems = {str(number): problem for number, (_, _, problem, _) in enumerate(plan)}
    frame = ck.compare(problems, [jobs[0].strategy], time_limit=TIME_LIMIT, workers=None).to_frame()
    for (each, _, problem, status), run in zip(plan, frame.itertuples(), strict=True):
        lacks_certificate = (status, each.strategy) == ("infeasible", "auto") and pd.isna(run.certificate)
        if run.status != status or run.timed_out or lacks_certificate:
            raise SystemExit(f"{problem}: expected {status}, but got {run.status}, {run.reason}")
    frame["repeat"] = [repeat for _, repeat, _, _ in plan]
    for each in jobs:
        runs = frame[[owner is each for owner, *_ in plan]]
        each.seconds, each.megabytes = runs.groupby("repeat")["seconds"].sum().median(), runs["peak_mb"].max()


def with_networkx(problem: Any, options: ck.Options) -> ck.Result:
    """Build the knight's moves as one would by hand, with each edge added once."""
    graph, cells = nx.Graph(), set(problem.board)
    graph.add_nodes_from(problem.board)
    moves = (((r, c), (r + down, c + across)) for r, c in problem.board for down, across in HALF_OF_THE_MOVES)
    graph.add_edges_from(move for move in moves if move[1] in cells)
    return ck.Result(status="unknown", reason="only timed")


def with_holes(side: int) -> Board:
    """1% of the cells, as many of each colour, and away from the edges, so that there is a closed tour."""
    inner = np.argwhere(np.ones((side - 8, side - 8))) + 4
    random, each = np.random.default_rng(0), side * side // 200
    colours = (inner[inner.sum(axis=1) % 2 == colour] for colour in (0, 1))
    holes = [hole for cells in colours for hole in random.choice(cells, each, replace=False).tolist()]
    return Board.rectangle(side).without(holes)


def against_textbook(data: Path) -> Iterator[Row]:
    tour, queens = KnightTour(50, closed=True), Queens(200)
    textbook_tour, textbook_queens = job(tour, "cpsat"), job(queens, "cpsat")
    yield Row("Closed 50x50", job(tour, repeats=15), "textbook", textbook_tour)
    yield Row("200 queens", job(queens, repeats=15), "textbook", textbook_queens)
    million = Queens(10**6, placed=ck.solve(Queens(10**6), seed=1).solution.cells[::1000])
    yield Row("1,000,000 queens, 1,000 placed", job(million), "textbook on 200", textbook_queens)

    boards = []
    for case in map(json.loads, (data / "boards/knight-holes.jsonl").read_text().splitlines()):
        board = Board.rectangle(case["n"]).without(case["holes"])
        boards.append((KnightTour(board, closed=True), "feasible" if case["closed_tour"] else "infeasible"))
    work = f"{len(boards)} boards with holes, in all"
    yield Row(work, Job(boards, "auto", repeats=1), "textbook on 50x50", textbook_tour)


def a_million_cells() -> Iterator[Row]:
    tours = {
        "Closed 1000x1000": job(KnightTour(1000, closed=True)),
        "The same with 1% holes": job(KnightTour(with_holes(1000), closed=True)),
        "999x999 between given ends": job(KnightTour(999, start=(0, 0), end=(500, 700))),
        "Closed 999x999 torus": job(KnightTour(Board.torus(999), closed=True)),
    }
    building = job(KnightTour(1000), with_networkx, "unknown")
    for work, ours in tours.items():
        yield Row(work, ours, "networkx builds 1000x1000", building)
    plain, holed, between_ends, _ = tours.values()
    yield Row("Ten times the cells", plain, "`auto` on 316x316", job(KnightTour(316, closed=True), repeats=3))
    yield Row(
        "The same with holes",
        holed,
        "`auto` on 316x316",
        job(KnightTour(with_holes(316), closed=True), repeats=3),
    )
    refuted = job(KnightTour(999, closed=True), status="infeasible")
    yield Row("Refute closed 999x999", refuted, "`auto` on an open tour", between_ends)
    meeting = job(ck.Meeting(1000, [(0, 0), (999, 3), (500, 900)]), status="optimal")
    yield Row("Three knights on 1000x1000", meeting, "networkx builds 1000x1000", building)


def refutations() -> Iterator[Row]:
    thin = Board.rectangle(4, 1000)
    for work, impossible, possible in (
        ("Refute closed 4x1000", KnightTour(thin, closed=True), KnightTour(thin)),
        ("Refute 101x101 from b1", KnightTour(101, start="b1"), KnightTour(101, start="a1")),
    ):
        ours = job(impossible, status="infeasible", repeats=15)
        yield Row(work, ours, "`auto` on an open tour", job(possible, repeats=15))


def small_work() -> Iterator[Row]:
    for work, problem, status in (
        ("Closed 8x8", KnightTour(8, closed=True), "feasible"),
        ("Open 8x8 from d4", KnightTour(8, start="d4"), "feasible"),
        ("Open 5x5", KnightTour(5), "feasible"),
        ("Refute open 4x4", KnightTour(4), "infeasible"),
        ("Dodecahedron", ck.HamiltonianCycle(nx.dodecahedral_graph()), "feasible"),
        ("8 queens", Queens(8), "feasible"),
        ("Three knights on 8x8", ck.Meeting(8, ["a1", "c2", "h8"]), "optimal"),
    ):
        ours, theirs = (job(problem, strategy, status, repeats=15) for strategy in ("auto", "cpsat"))
        yield Row(work, ours, "textbook", theirs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    rows = [*against_textbook(parser.parse_args().data), *a_million_cells(), *refutations(), *small_work()]
    jobs = list(dict.fromkeys(each for row in rows for each in (row.ours, row.theirs)))
    for strategy in ("auto", "cpsat", with_networkx):
        measure([each for each in jobs if each.strategy == strategy])
    print("| Work | `auto`, s | MB | Yardstick | s | Ratio |")
    print("| --- | --- | --- | --- | --- | --- |")
    for work, ours, yardstick, theirs in rows:
        times = f"{ours.seconds:.3g} | {ours.megabytes:.0f} | {yardstick} | {theirs.seconds:.3g}"
        print(f"| {work} | {times} | {ours.seconds / theirs.seconds:.2g} |")


if __name__ == "__main__":
    main()
