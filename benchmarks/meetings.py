"""Meetings by weight beside networkx's Dijkstra, and meetings that need little search, as Markdown tables.

python benchmarks/meetings.py
"""

import argparse
import gc
import random
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import networkx as nx

import cpknight as ck

STARTS = 3
UNWEIGHTED = {
    "Three near knights on a side of a million": lambda: ck.solve(ck.Meeting(10**6, ["a1", "b7", "z99"])),
    "Three queens on 280x280": lambda: ck.solve(ck.Meeting(280, ["a1", "b7", "z99"], piece=ck.QUEEN)),
    "Count 40,000 tied points on 200x200": lambda: ck.count(
        ck.Meeting(200, [(0, 0), (199, 199)], piece=ck.Piece.leaper(0, 1))
    ),
}


def timed(function: Callable[[], Any]) -> tuple[float, Any]:
    gc.collect()
    started = time.perf_counter()
    answer = function()
    return time.perf_counter() - started, answer


def by_weight(work: str, roads: nx.Graph, weight: Callable[[], float]) -> None:
    nx.set_edge_attributes(roads, {edge: weight() for edge in roads.edges}, "km")
    starts = random.Random(0).sample(list(roads), STARTS)
    stating, problem = timed(lambda: ck.Meeting(roads, starts, weight="km"))
    solving, result = timed(lambda: ck.solve(problem))
    search = partial(nx.single_source_dijkstra_path_length, roads, weight="km")
    theirs, tables = timed(lambda: list(map(search, starts)))
    least = min(sum(table[node] for table in tables) for node in tables[0])
    if abs(result.objective - least) > 1e-9 * least:
        raise SystemExit(f"{work}: the objective is {result.objective}, but networkx gives {least}")
    print(f"| {work} | {stating:.2f} | {solving:.2f} | {theirs:.2f} | {(stating + solving) / theirs:.2f} |")


def main() -> None:
    argparse.ArgumentParser(description=__doc__.splitlines()[0]).parse_args()
    ck.solve(ck.Meeting(3, ["a1"]))  # Imports are not timed.
    chance, grid = random.Random(0), nx.grid_2d_graph(316, 317)
    print("| Graph of 100,000 nodes | Making the problem, s | Solving, s | networkx, s | Ratio, in all |")
    print("| --- | --- | --- | --- | --- |")
    by_weight("Grid, weights 1 to 9", grid, lambda: chance.randint(1, 9))
    by_weight("Grid, float weights", grid, chance.random)
    by_weight("Random, 6 edges a node, float weights", nx.random_regular_graph(6, 10**5, 0), chance.random)
    print("\n| Work | s |\n| --- | --- |")
    for work, function in UNWEIGHTED.items():
        print(f"| {work} | {timed(function)[0]:.2g} |")


if __name__ == "__main__":
    main()
