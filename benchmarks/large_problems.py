"""`auto` on large and small problems, side by side with textbook CP-SAT and networkx, as a Markdown table.

python benchmarks/large_problems.py DATA

DATA holds `boards/knight-holes.jsonl`: boards with `n`, `holes` and the right answer `closed_tour`.
`compare` times each run in a worker process, on all cores, and checks every solution and certificate.
"""

import argparse
import json
from pathlib import Path
from typing import Any, NamedTuple

import networkx as nx
import numpy as np
import pandas as pd

import cpknight as ck
from cpknight import Board, KnightTour, Queens

TIME_LIMIT = 120
MOST_MB = 1500
HALF_OF_THE_MOVES = (1, 2), (2, 1), (1, -2), (2, -1)


class Timing(NamedTuple):
    seconds: float
    megabytes: float


def runs(problems: list[Any], strategy: Any, repeats: int) -> pd.DataFrame:
    """Repeats, not seeds: every run has the default seed, as a user's call would."""
    labelled = {str(number): problem for number, problem in enumerate(problems * repeats)}
    return ck.compare(labelled, [strategy], time_limit=TIME_LIMIT, workers=None).to_frame()


def timed(problem: Any, strategy: Any = "auto", expected: str = "feasible", repeats: int = 3) -> Timing:
    frame = runs([problem], strategy, repeats)
    lacks_certificate = (expected, strategy) == ("infeasible", "auto") and frame["certificate"].isna().any()
    if (frame["status"] != expected).any() or frame["timed_out"].any() or lacks_certificate:
        raise SystemExit(f"{problem}: expected {expected}, but got\n{frame[['status', 'reason']]}")
    return Timing(frame["seconds"].median(), frame["peak_mb"].max())


def networkx_graph(board: Board, wraps: bool) -> nx.Graph:
    """The knight's moves as one would write them by hand, with each edge added once."""
    graph, (rows, columns) = nx.Graph(), board.shape
    cells = set(board)
    graph.add_nodes_from(board)
    moves = (((r, c), (r + down, c + across)) for r, c in board for down, across in HALF_OF_THE_MOVES)
    if wraps:
        moves = ((cell, (r % rows, c % columns)) for cell, (r, c) in moves)
    graph.add_edges_from(move for move in moves if move[1] in cells)
    return graph


def timed_networkx(problem: Any, wraps: bool = False) -> Timing:
    def build_and_search(problem: Any, options: ck.Options) -> ck.Result:
        graph = networkx_graph(problem.board, wraps)
        for start in getattr(problem, "starts", ()):
            nx.single_source_shortest_path_length(graph, start)
        return ck.Result(status="unknown", reason="only timed")

    return timed(problem, build_and_search, "unknown", repeats=1)


def with_holes(side: int) -> Board:
    """1% of the cells, as many of each colour, and away from the edges, so that there is a closed tour."""
    inner = np.argwhere(np.ones((side - 8, side - 8))) + 4
    random, each = np.random.default_rng(0), side * side // 200
    colours = (inner[inner.sum(axis=1) % 2 == colour] for colour in (0, 1))
    holes = [hole for cells in colours for hole in random.choice(cells, each, replace=False).tolist()]
    return Board.rectangle(side).without(holes)


def report(work: str, ours: Timing, yardstick: str, theirs: Timing, most: float) -> None:
    """`most` is the target: the largest share of the yardstick's time that we may take."""
    share = ours.seconds / theirs.seconds
    verdict = "met" if share <= most and ours.megabytes < MOST_MB else "MISSED"
    times = f"{ours.seconds:.3g} | {ours.megabytes:.0f} | {yardstick} | {theirs.seconds:.3g}"
    print(f"| {work} | {times} | {share:.2g} | {most:.3g} | {verdict} |", flush=True)


def against_textbook(data: Path) -> None:
    tour, queens = KnightTour(50, closed=True), Queens(200)
    textbook_tour, textbook_queens = timed(tour, "cpsat"), timed(queens, "cpsat", repeats=1)
    report("Closed 50x50", timed(tour), "textbook", textbook_tour, 1 / 40)
    report("200 queens", timed(queens), "textbook", textbook_queens, 1 / 40)
    placed = ck.solve(Queens(10**6), seed=1).solution.cells[::1000]
    million = timed(Queens(10**6, placed=placed))
    report("1,000,000 queens, 1,000 placed", million, "textbook on 200", textbook_queens, 1)

    cases = [json.loads(line) for line in (data / "boards/knight-holes.jsonl").read_text().splitlines()]
    boards = [Board.rectangle(case["n"]).without(case["holes"]) for case in cases]
    frame = runs([KnightTour(board, closed=True) for board in boards], "auto", repeats=1)
    for case, row in zip(cases, frame.itertuples(), strict=True):
        if not (row.status == "feasible" if case["closed_tour"] else pd.notna(row.certificate)):
            raise SystemExit(f"board {case['id']}: {row.status}, {row.reason}")
    together = Timing(frame["seconds"].sum(), frame["peak_mb"].max())
    report(f"{len(cases)} boards with holes, in all", together, "textbook on 50x50", textbook_tour, 2)


def a_million_cells() -> None:
    tours = {
        "Closed 1000x1000": KnightTour(1000, closed=True),
        "The same with 1% holes": KnightTour(with_holes(1000), closed=True),
        "999x999 between given ends": KnightTour(999, start=(0, 0), end=(500, 700)),
        "Closed 999x999 torus": KnightTour(Board.torus(999), closed=True),
    }
    plain, holed, between_ends, _ = timings = [timed(problem) for problem in tours.values()]
    for (work, problem), ours in zip(tours.items(), timings, strict=True):
        report(work, ours, "networkx builds the graph", timed_networkx(problem, "torus" in work), 0.5)
    report("Ten times the cells", plain, "`auto` on 316x316", timed(KnightTour(316, closed=True)), 15)
    report(
        "The same with holes", holed, "`auto` on 316x316", timed(KnightTour(with_holes(316), closed=True)), 20
    )
    refuted = timed(KnightTour(999, closed=True), expected="infeasible")
    report("Refute closed 999x999", refuted, "`auto` on an open tour", between_ends, 1)
    meeting = ck.Meeting(1000, [(0, 0), (999, 3), (500, 900)])
    ours = timed(meeting, expected="optimal")
    report("Three knights on 1000x1000", ours, "networkx builds and searches", timed_networkx(meeting), 0.1)


def refutations() -> None:
    thin = Board.rectangle(4, 1000)
    for work, impossible, possible in (
        ("Refute closed 4x1000", KnightTour(thin, closed=True), KnightTour(thin)),
        ("Refute 101x101 from b1", KnightTour(101, start="b1"), KnightTour(101, start="a1")),
    ):
        ours = timed(impossible, expected="infeasible", repeats=15)
        report(work, ours, "`auto` on an open tour", timed(possible, repeats=15), 1)


def small_work() -> None:
    for work, problem, expected in (
        ("Closed 8x8", KnightTour(8, closed=True), "feasible"),
        ("Open 8x8 from d4", KnightTour(8, start="d4"), "feasible"),
        ("Open 5x5", KnightTour(5), "feasible"),
        ("Refute open 4x4", KnightTour(4), "infeasible"),
        ("Dodecahedron", ck.HamiltonianCycle(nx.dodecahedral_graph()), "feasible"),
        ("8 queens", Queens(8), "feasible"),
        ("Three knights on 8x8", ck.Meeting(8, ["a1", "c2", "h8"]), "optimal"),
    ):
        ours, theirs = (timed(problem, strategy, expected, repeats=15) for strategy in ("auto", "cpsat"))
        report(work, ours, "textbook", theirs, 1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    print("| Work | `auto`, s | MB | Yardstick | s | Ratio | Target | |")
    print("| --- | --- | --- | --- | --- | --- | --- | --- |")
    against_textbook(data)
    a_million_cells()
    refutations()
    small_work()


if __name__ == "__main__":
    main()
