"""Every baseline beside the models, on all four problems, as Markdown tables.

python benchmarks/baselines.py
"""

import argparse
from typing import Any

import networkx as nx
import pandas as pd

import cpknight as ck

SEEDS = range(3)
TIME_LIMIT = 1
WALKS = ["first-move", "accessibility", "warnsdorff", "lookahead", "backtracking"]
TOUR_STRATEGIES = [*WALKS, "cpsat-position", "cpsat", "auto"]

CONTESTS: dict[str, tuple[dict[str, Any], list[str]]] = {
    "Knight's tours": (
        {
            **{f"{side}x{side}": ck.KnightTour(side) for side in (5, 8, 20, 100)},
            "closed 8x8": ck.KnightTour(8, closed=True),
            "closed 7x7 (none)": ck.KnightTour(7, closed=True),
        },
        TOUR_STRATEGIES,
    ),
    "Hamiltonian cycles": (
        {
            "dodecahedron": ck.HamiltonianCycle(nx.dodecahedral_graph()),
            "random cubic, 200": ck.HamiltonianCycle(nx.random_regular_graph(3, 200, seed=0)),
            "Petersen (none)": ck.HamiltonianCycle(nx.petersen_graph()),
            "Tutte (none)": ck.HamiltonianCycle(nx.tutte_graph()),
        },
        TOUR_STRATEGIES,
    ),
    "Queens": (
        {"3 (none)": ck.Queens(3), **{f"{size:,}": ck.Queens(size) for size in (8, 30, 200, 5000)}},
        ["backtracking", "min-conflicts", "cpsat", "auto"],
    ),
    "Three knights meeting": (
        {f"{n}x{n}": ck.Meeting(n, [(0, 0), (0, n - 1), (n - 1, 2)]) for n in (8, 50, 300)},
        ["joint-bfs", "bfs", "cpsat", "auto"],
    ),
}


def cell(runs: pd.DataFrame) -> str:
    if (runs["status"] == "skipped").all():
        return "refuses"
    solved = runs[runs["solved"]]
    if solved.empty:
        return "too slow" if runs["timed_out"].any() else "stuck"
    share = "" if len(solved) == len(runs) else f" ({len(solved)} of {len(runs)})"
    milliseconds = 1000 * solved["seconds"].median()
    return f"{milliseconds:,.{int(milliseconds < 10)}f}{share}"


def main() -> None:
    argparse.ArgumentParser(description=__doc__.splitlines()[0]).parse_args()
    for title, (problems, strategies) in CONTESTS.items():
        comparison = ck.compare(problems, strategies, seeds=SEEDS, time_limit=TIME_LIMIT)
        if faults := comparison.errors + comparison.contradictions:
            raise SystemExit("\n".join(faults))
        runs = comparison.to_frame().groupby(["strategy", "problem"])
        print(f"### {title}\n\n| | {' | '.join(problems)} |\n|{' --- |' * (len(problems) + 1)}")
        for strategy in strategies:
            cells = (cell(runs.get_group((strategy, name))) for name in problems)
            print(f"| `{strategy}` | {' | '.join(cells)} |")
        print()


if __name__ == "__main__":
    main()
