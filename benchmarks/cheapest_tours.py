"""`auto` on TSPLIB's cheapest tours beside LKH, and on longest paths, as Markdown tables.

python benchmarks/cheapest_tours.py DATA [--only NAME...] [--time-limit SECONDS] [--no-lkh]

DATA holds `tsplib/`, with `.tsp` and `.atsp` files, gzipped or not. Each run has a process of its own, and
its time limit covers reading the file. LKH runs once through `elkai`, if that is installed; its licence
keeps it out of cpknight's dependencies.
"""

import argparse
import importlib.util
import multiprocessing
import resource
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import networkx as nx
import numpy as np

import cpknight as ck

# From Reinelt's TSPLIB95. A file that is not here is measured against its bound alone.
OPTIMA = {
    "burma14": 3323,
    "br17": 39,
    "gr17": 2085,
    "bayg29": 1610,
    "bays29": 2020,
    "ftv33": 1286,
    "att48": 10628,
    "berlin52": 7542,
    "kroA100": 21282,
    "ch150": 6528,
    "ftv170": 2755,
    "si175": 21407,
    "kroA200": 29368,
    "lin318": 42029,
    "rbg323": 1326,
    "pcb442": 50778,
    "pr1002": 259045,
    "pr2392": 378032,
    "rl5915": 565530,
    "usa13509": 19982859,
}
# elkai takes a Python number for each pair of cities, and has no time limit.
MOST_CITIES_FOR_LKH = 1_100


def by_auto(file: Path, seconds: float) -> dict[str, Any]:
    began = time.perf_counter()
    problem = ck.HamiltonianCycle.from_file(file)
    result = ck.solve(problem, time_limit=max(0, seconds - (time.perf_counter() - began)))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    found = {name: getattr(result, name) for name in ("status", "objective", "bound")}
    return found | {"cities": problem.size, "seconds": time.perf_counter() - began, "megabytes": peak}


def by_lkh(file: Path) -> dict[str, Any]:
    import elkai

    matrix = nx.to_numpy_array(ck.read_graph(file), dtype=np.int64)
    began = time.perf_counter()
    tour = elkai.DistanceMatrix(matrix.tolist()).solve_tsp(runs=1)
    return {"objective": int(matrix[tour[:-1], tour[1:]].sum()), "seconds": time.perf_counter() - began}


def apart(function: Callable[..., dict[str, Any]], *arguments: Any, patience: float) -> dict[str, Any] | None:
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        try:
            return pool.apply_async(function, arguments).get(patience)
        except multiprocessing.TimeoutError:
            return None


def excess(value: float | None, optimum: float | None) -> str:
    return "" if value is None or not optimum else f"{value / optimum - 1:z.2%}"


def print_row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def cheapest_tours(files: dict[str, Path], seconds: float, *, with_lkh: bool) -> None:
    print_row("File", "Cities", "Status", "Tour", "Bound", "Seconds", "MB", "LKH's tour", "LKH's seconds")
    print_row(*["---"] * 9)
    for name, file in files.items():
        ours = apart(by_auto, file, seconds, patience=seconds + 60)
        if ours is None:
            raise SystemExit(f"{name}: no answer a minute after the time limit")
        optimum, lkh = OPTIMA.get(name), ["", ""]
        if optimum and not (ours["bound"] or 0) <= optimum <= (ours["objective"] or optimum):
            raise SystemExit(f"{name}: {ours} contradicts the published optimum")
        base = optimum or ours["bound"]
        if with_lkh and ours["cities"] <= MOST_CITIES_FOR_LKH:
            run = apart(by_lkh, file, patience=seconds + 5)
            lkh = (
                [excess(run["objective"], base), f"{run['seconds']:.1f}"]
                if run
                else ["", f"over {seconds:g}"]
            )
        gaps = excess(ours["objective"], base), excess(ours["bound"], optimum)
        cost = f"{ours['seconds']:.1f}", f"{ours['megabytes']:.0f}"
        title = name if optimum else f"{name} (against its bound)"
        print_row(title, f"{ours['cities']:,}", ours["status"], *gaps, *cost, *lkh)


def longest_paths(seconds: float) -> None:
    print_row("Seed of `gnm_random_graph(500, 650)`", "Status", "Moves", "Seconds")
    print_row(*["---"] * 4)
    for seed in range(5):
        result = ck.solve(ck.LongestPath(nx.gnm_random_graph(500, 650, seed=seed)), time_limit=seconds)
        print_row(seed, result.status, result.objective, f"{result.seconds:.1f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", nargs="+", metavar="NAME", help='files such as pr1002, or "longest"')
    parser.add_argument("--time-limit", type=float, default=10)
    parser.add_argument("--no-lkh", action="store_true")
    arguments = parser.parse_args()

    found = {file.name.split(".")[0]: file for file in sorted(arguments.data.glob("tsplib/*.*tsp*"))}
    names = arguments.only or [*OPTIMA, *(name for name in found if name not in OPTIMA), "longest"]
    with_lkh = not arguments.no_lkh and importlib.util.find_spec("elkai") is not None
    cheapest_tours(
        {name: found[name] for name in names if name in found}, arguments.time_limit, with_lkh=with_lkh
    )
    if "longest" in names:
        print()
        longest_paths(arguments.time_limit)


if __name__ == "__main__":
    main()
