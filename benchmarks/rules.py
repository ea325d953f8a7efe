"""Tours and queens with rules, against the time T that textbook CP-SAT takes for a plain closed 50x50 tour.

python benchmarks/rules.py [DATA] [--only WORD]

DATA holds `puzzles/slitherlink.jsonl`, `masyu.jsonl` and `hidoku.jsonl`, each line with a `puzzle` as text.
T is the least of three runs. Every time includes building the problem and its model.
"""

import argparse
import json
import random
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from itertools import combinations
from pathlib import Path
from typing import Any

import cpknight as ck

sys.path.insert(0, str(Path(__file__).parent.parent))
from models._grids import parse
from models.hidato import hidato
from models.masyu import masyu
from models.slitherlink import slitherlink
from models.symmetric_tour import symmetric_tour

TIME_LIMIT = 30
Case = tuple[str, Callable[[], Any], str]


def seconds(
    build: Callable[[], Any], expected: str = "feasible", strategy: str = "auto"
) -> tuple[float, str]:
    started = time.perf_counter()
    result = ck.solve(build(), strategy, time_limit=TIME_LIMIT)
    return (
        time.perf_counter() - started,
        result.strategy if result.status == expected else result.status.upper(),
    )


def closed(side: int, **rules: Any) -> ck.KnightTour:
    return ck.KnightTour(side, closed=True, **rules)


def one_edge_fixed() -> ck.Model:
    model = closed(100).model()
    model.cp.add(model.edge("d4", "e6") == 0)
    return model


def never_straight(side: int, *, is_closed: bool = True) -> ck.Model:
    model = ck.KnightTour(side, closed=is_closed).model()
    graph = model.problem.graph
    for square in graph:
        for before, after in combinations(graph[square], 2):
            if all(a + b == 2 * middle for a, middle, b in zip(before, square, after, strict=True)):
                model.cp.add(model.edge(before, square) + model.edge(square, after) <= 1)
    return model


def with_forbidden_turns(side: int, seed: int) -> ck.Model:
    """A random quarter of the ways through a square, but never the one that a corner needs."""
    model, leaps = (
        closed(side).model(),
        [(a, b) for a in range(-2, 3) for b in range(-2, 3) if abs(a * b) == 2],
    )
    graph, ways = (
        model.problem.graph,
        [(a, b) for a, b in combinations(leaps, 2) if a[0] * b[0] + a[1] * b[1] != 4],
    )
    forbidden = random.Random(seed).sample(ways, 7)
    for row, column in graph:
        for way in forbidden:
            before, after = ((row + down, column + across) for down, across in way)
            if before in graph and after in graph:
                model.cp.add(model.edge(before, (row, column)) + model.edge((row, column), after) <= 1)
    return model


def mostly_steep(side: int) -> ck.Model:
    model = closed(side).model()
    steep = [model.edge(u, v) for u, v in model.problem.graph.edges if abs(u[0] - v[0]) == 2]
    model.cp.add(sum(steep) >= 7 * side * side // 10)
    return model


def with_positions(side: int) -> ck.Model:
    model = closed(side, start="a1").model()
    model.cp.add(model.position("c3") + 101 == model.position("b1"))
    model.cp.add(model.position("e5") < model.position("c3"))
    return model


def queens_with_a_sum(side: int) -> ck.Model:
    model = ck.Queens(side).model()
    model.cp.add(model.column(0) + 2 * model.column(1) == model.column(side // 2) + 7)
    return model


def from_a_real_tour(side: int, seed: int) -> tuple[tuple[Any, ...], random.Random]:
    return ck.solve(closed(side), seed=seed).solution.nodes, random.Random(seed)


def clues(side: int, count: int, seed: int) -> Callable[[], ck.KnightTour]:
    nodes, chance = from_a_real_tour(side, seed)
    given = {nodes[step]: step + 1 for step in chance.sample(range(len(nodes)), count)}
    return lambda: ck.KnightTour(side, clues=given)


def fixed_moves(side: int, count: int) -> Callable[[], ck.KnightTour]:
    """Moves drawn at random away from the border, no two from one square."""
    squares = random.Random(0).sample(
        [(r, c) for r in range(4, side - 4, 5) for c in range(4, side - 4, 5)], 2 * count
    )
    moves = [
        ((r, c), (r + 1, c + 2) if number % 3 else (r - 2, c + 1)) for number, (r, c) in enumerate(squares)
    ]
    return lambda: closed(side, required=moves[:count], forbidden=moves[count:])


def cases() -> Iterator[Case]:
    order = random.Random(0).sample(list(ck.Board.rectangle(100)), 8)
    yield "Model: closed 100x100 with one edge fixed", one_edge_fixed, "feasible"
    yield "Model: closed 100x100 that never goes straight on", lambda: never_straight(100), "feasible"
    yield (
        "Model: open 60x60 that never goes straight on",
        lambda: never_straight(60, is_closed=False),
        "feasible",
    )
    for seed in (1, 2, 4):  # The turns that seed 3 forbids leave no tour.
        yield (
            f"Model: closed 100x100 with 7 random turns forbidden, seed {seed}",
            partial(with_forbidden_turns, 100, seed),
            "feasible",
        )
    yield "Model: half-turn equalities on 60x60", lambda: symmetric_tour(60), "feasible"
    yield "Model: closed 40x40 with 70% of its moves steep", lambda: mostly_steep(40), "feasible"
    yield "Model: closed 30x30 with two rules on positions", lambda: with_positions(30), "feasible"
    yield (
        "Model: 10,000 queens with a linear rule on three columns",
        lambda: queens_with_a_sum(10_000),
        "feasible",
    )
    yield "Keywords: 8 squares in order on 100x100", lambda: ck.KnightTour(100, order=order), "feasible"
    for seed in range(1, 4):
        yield f"Keywords: 6 clues from a tour of 20x20, seed {seed}", clues(20, 6, seed), "feasible"
    yield (
        "Keywords: clues on the wrong colours, 100x100",
        lambda: ck.KnightTour(100, clues={"a1": 1, "c3": 500}),
        "infeasible",
    )


def large_cases() -> Iterator[Case]:
    yield (
        "Keywords: closed 1000x1000, 1,000 required and 1,000 forbidden",
        fixed_moves(1000, 1000),
        "feasible",
    )
    yield "Keywords: a quarter turn on 1002x1002", lambda: closed(1002, symmetry="quarter-turn"), "feasible"


def row(title: str, taken: float, unit: float, method: str) -> str:
    return f"| {title} | {taken:.2f} | {taken / unit:.2f} T | {method} |"


def puzzle_rows(folder: Path, unit: float) -> Iterator[str]:
    for name, build in (("slitherlink", slitherlink), ("masyu", masyu), ("hidoku", hidato)):
        solving, proving, unfair = [], [], 0
        for line in (folder / "puzzles" / f"{name}.jsonl").read_text().splitlines():
            grid = parse(json.loads(line)["puzzle"])
            try:
                solving.append(seconds(lambda: build(grid)))  # noqa: B023
            except ck.InputError as error:
                print(f"skipped a {name}: {error}", file=sys.stderr)
                continue
            started = time.perf_counter()
            unfair += len(list(ck.solutions(build(grid), limit=2, time_limit=TIME_LIMIT))) != 1
            proving.append(time.perf_counter() - started)
        slowest, method = max(solving)
        yield row(f"Model: the slowest of {len(solving)} {name} puzzles", slowest, unit, method)
        yield row(f"The slowest proved unique ({unfair} are not)", max(proving), unit, "")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", type=Path)
    parser.add_argument("--only", default="", help="a word in the rows to measure")
    arguments = parser.parse_args()
    seconds(lambda: closed(8, symmetry="half-turn"), strategy="cpsat")  # Loads the solvers.
    unit = min(seconds(lambda: closed(50), strategy="cpsat")[0] for _ in range(3))
    print(
        f"| Work | Seconds | Ratio | Answered by |\n|---|---|---|---|\n| T | {unit:.2f} | | cpsat |",
        flush=True,
    )
    for title, build, expected in cases():
        if arguments.only in title:
            taken, method = seconds(build, expected)
            print(row(title, taken, unit, method), flush=True)
    if arguments.data and arguments.only in "puzzles":
        print(*puzzle_rows(arguments.data, unit), sep="\n", flush=True)
    if arguments.only in "large":
        frames = ck.compare(
            {title: build() for title, build, _ in large_cases()} | {"plain": closed(1000)},
            ["auto"],
            time_limit=TIME_LIMIT,
        )
        *runs, plain = frames.to_frame().itertuples()
        for run in runs:
            ratio = f"{run.seconds / plain.seconds:.2f} of the plain tour, {run.peak_mb:,.0f} MB"
            method = run.answered_by if run.solved else run.status.upper()
            print(f"| {run.problem} | {run.seconds:.2f} | {ratio} | {method} |")


if __name__ == "__main__":
    main()
