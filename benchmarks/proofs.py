"""The time to find and to check a refutation, as a Markdown table.

python benchmarks/proofs.py DATA

DATA holds `graph6/`, with files of graphs that have no Hamiltonian cycle.
"""

import argparse
import time
from pathlib import Path

import networkx as nx
from hard_graphs import flower_snark, generalised_petersen, print_table

import cpknight as ck

TIME_LIMIT = 10


def row(name: str, problems: list[ck.Problem]) -> list[object]:
    """The greatest of each figure among the problems."""
    figures = []
    for problem in problems:
        result = ck.solve(problem, proof=True, time_limit=TIME_LIMIT, workers=1)
        if (proof := result.certificate) is None:
            return [name, len(problems), "-", "-", "-", "-"]
        started = time.perf_counter()
        problem.verify(proof)
        checking = time.perf_counter() - started
        figures.append((len(proof.get("cuts", ())), len(proof.get("lemmas", ())), result.seconds, checking))
    cuts, lemmas, solving, checking = map(max, zip(*figures, strict=True))
    return [name, len(problems), f"{cuts:,}", f"{lemmas:,}", f"{solving:.2f}", f"{checking:.2f}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    files = sorted((parser.parse_args().data / "graph6").glob("*.[gs]6"))
    readers = {".g6": nx.from_graph6_bytes, ".s6": nx.from_sparse6_bytes}
    graphs = {
        path.name: [readers[path.suffix](line) for line in path.read_bytes().split()] for path in files
    } | {
        "Tutte graph": [nx.tutte_graph()],
        "GP(35, 2)": [generalised_petersen(35, 2)],
        "flower snark J11": [flower_snark(11)],
    }
    groups = {name: list(map(ck.HamiltonianCycle, group)) for name, group in graphs.items()} | {
        "closed 3x8": [ck.KnightTour(ck.Board.rectangle(3, 8), closed=True)],
        "8 queens in a 4x4x4 box": [ck.Queens(ck.Board.box(4, 4, 4), number=8)],
    }
    row("", groups["closed 3x8"] + groups["Tutte graph"])  # So that no row pays for the imports.
    print_table(
        ["Problems", "How many", "Cuts", "Lemmas", "Seconds to solve, prove and check", "To check again"],
        [row(name, problems) for name, problems in groups.items()],
    )


if __name__ == "__main__":
    main()
