"""What `compare` adds to a run, on average over many small ones.

python benchmarks/harness_overhead.py [--runs 500]
"""

import argparse
import tempfile
import time
from pathlib import Path

import cpknight as ck


def overhead_ms(count: int, runs: Path | None) -> float:
    """All the time that is not the strategy's own, the worker's start included, for each run."""
    started = time.perf_counter()
    comparison = ck.compare([ck.Queens(6)], ["backtracking"], seeds=range(count), runs=runs)
    elapsed = time.perf_counter() - started
    frame = comparison.to_frame()
    if not frame["solved"].all():
        raise SystemExit(f"some runs failed:\n{comparison}")
    return 1000 * (elapsed - frame["seconds"].sum()) / count


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--runs", type=int, default=500)
    count = parser.parse_args().runs
    print("| Runs | Runs file | ms added to each |\n| --- | --- | --- |")
    with tempfile.TemporaryDirectory() as folder:
        for title, runs in (("no", None), ("yes", Path(folder, "runs.jsonl"))):
            print(f"| {count} | {title} | {overhead_ms(count, runs):.1f} |")


if __name__ == "__main__":
    main()
