"""What `compare` adds to a run, on average over many small ones. The target is under 20 ms.

python benchmarks/harness_overhead.py [--runs 500]
"""

import argparse
import tempfile
import time
from pathlib import Path

import cpknight as ck

TARGET_MS = 20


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
    with tempfile.TemporaryDirectory() as folder:
        for title, runs in (("without a runs file", None), ("with a runs file", Path(folder, "runs.jsonl"))):
            added = overhead_ms(count, runs)
            verdict = "met" if added < TARGET_MS else "MISSED"
            print(f"{count} runs {title}: {added:.1f} ms added to each (target {TARGET_MS} ms: {verdict})")


if __name__ == "__main__":
    main()
