"""What the formulation, the search and the solver each change.

python benchmarks/formulations.py [PICTURE]

PICTURE is a file for the plots.
"""

import math
import random
import sys

from matplotlib import pyplot

import cpknight as ck

TIME_LIMIT = 3
TOURS = [f"cpsat:{name}" for name in ("circuit", "successor", "position", "mtz", "flow")]
SOLVERS = ["cpmpy:choco", "cpmpy:scip:mtz", "cpmpy:scip:flow"]
QUEENS = [f"cpsat:{name}" for name in ("all-different", "pairwise", "boolean")]
SEARCHES = [f"cpsat:{name}" for name in ("input-order", "first-fail", "middle-out")]


def cities(number):
    rng = random.Random(number)
    points = [(rng.uniform(0, 1000), rng.uniform(0, 1000)) for _ in range(number)]
    return ck.HamiltonianCycle.from_matrix([[round(math.dist(p, q)) for q in points] for p in points])


def table(comparison, last_column):
    """The seconds for each problem, and then some of the `stats` on one of them."""
    frame, (problem, *stats) = comparison.to_frame().set_index(["strategy", "problem"]), last_column
    strategies, problems = (frame.index.unique(level) for level in (0, 1))
    headings = ["Strategy", *problems, *(f"{name.capitalize()}, {problem}" for name in stats)]
    print("\n|", " | ".join(headings), "|\n" + "|---" * len(headings) + "|")
    for strategy in strategies:
        runs = frame.loc[strategy]
        times = [f"{run.seconds:.2f}" if run.solved else f"> {TIME_LIMIT}" for run in runs.itertuples()]
        numbers = [runs.loc[problem, "stats"].get(name) for name in stats]
        print(
            f"| `{strategy}` |", " | ".join([*times, *("" if n is None else f"{n:,}" for n in numbers)]), "|"
        )


def main():
    problems = {f"{n} cities": cities(n) for n in (8, 12, 18, 27, 40)}
    tours = ck.compare(problems, TOURS + SOLVERS, time_limit=TIME_LIMIT)
    table(tours, ("12 cities", "variables", "constraints", "conflicts"))
    boards = {f"{n} queens": ck.Queens(n) for n in (10, 20, 30, 50)}
    table(
        ck.compare(boards, QUEENS + SEARCHES, time_limit=TIME_LIMIT),
        ("20 queens", "constraints", "conflicts"),
    )
    if len(sys.argv) > 1:
        figure, (left, right) = pyplot.subplots(1, 2, figsize=(13, 4.2), layout="constrained")
        tours.plot("size", ax=left)
        tours.plot("progress", ax=right, problem="27 cities")
        figure.savefig(sys.argv[1], dpi=80)


if __name__ == "__main__":
    main()
