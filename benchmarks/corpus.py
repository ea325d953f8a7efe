"""`ck.solve(model)` beside `model.solve()`, on models as users would write them.

python benchmarks/corpus.py [DATA] [--only WORD...] [--workers N...] [--time-limit SECONDS]

DATA holds `puzzles/`. Each run is of a model that is already built. A puzzle is also tested for uniqueness.
"""

import argparse
import math
import time
from pathlib import Path
from statistics import geometric_mean
from typing import NamedTuple

from corpus_models import OTHERS, fewest_turns, puzzles

import cpknight as ck


class Run(NamedTuple):
    seconds: float
    is_settled: bool
    objective: float | None = None
    bound: float | None = None

    def __str__(self):
        if self.is_settled:
            return f"{self.seconds:.2f} s"
        if self.objective is None:
            return "unknown"
        return f"{self.objective:,} ({'no bound' if self.bound is None else f'{self.bound:,}'})"


def solved(model, strategy, **options):
    result = ck.solve(model, strategy, **options)
    is_settled = result.status in ("optimal", "infeasible") or (result.status, result.objective) == (
        "feasible",
        None,
    )
    return Run(result.seconds, is_settled, result.objective, result.bound)


def listed(model, strategy, **options):
    started = time.perf_counter()
    try:
        list(ck.solutions(model, strategy, limit=2, **options))
    except ck.TimeLimitExceeded:
        return Run(time.perf_counter() - started, False)
    return Run(time.perf_counter() - started, True)


def is_a_loss(auto, whole, maximises, time_limit):
    """Whether `auto` takes over 2t + 0.5 s, or else has an objective 1% worse or a bound 5% weaker."""
    if whole.is_settled and (auto.is_settled or 2 * whole.seconds + 0.5 < time_limit):
        return not auto.is_settled or auto.seconds > 2 * whole.seconds + 0.5
    if auto.is_settled or whole.objective is None:
        return False
    if auto.objective is None or (auto.bound is None and whole.bound is not None):
        return True
    sign = -1 if maximises else 1
    is_weaker = whole.bound is not None and sign * (whole.bound - auto.bound) > 0.05 * abs(whole.bound)
    return is_weaker or sign * (auto.objective - whole.objective) > 0.01 * abs(whole.objective)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", type=Path)
    parser.add_argument("--only", nargs="+", default=[""], help="words in the rows to measure")
    parser.add_argument("--workers", nargs="+", type=int, default=[1, 2])
    parser.add_argument("--time-limit", type=float, default=15)
    arguments = parser.parse_args()
    loops = puzzles(arguments.data) if arguments.data else {}
    rows = [(title, build, solved) for title, build in (loops | OTHERS).items()]
    rows += [(f"{title}, unique", build, listed) for title, build in list(loops.items())[::3]]
    ck.solve(fewest_turns(8), time_limit=1)  # Loads the solvers.

    headings = [f"{name}, {count}" for count in arguments.workers for name in ("Whole", "`auto`")]
    print("| Model |", " | ".join(headings), "|\n" + "|---" * (len(headings) + 1) + "|")
    ratios = {count: [] for count in arguments.workers}
    for title, build, run in rows:
        if any(word in title for word in arguments.only):
            model, cells = build(), []
            maximises = model.cp.proto.has_objective() and model.cp.proto.objective.scaling_factor < 0
            for count in arguments.workers:
                whole, auto = (
                    run(model, name, workers=count, time_limit=arguments.time_limit)
                    for name in ("cpsat", "auto")
                )
                cells += (
                    str(whole),
                    f"**{auto}**" if is_a_loss(auto, whole, maximises, arguments.time_limit) else str(auto),
                )
                if whole.seconds > 1:
                    ratios[count].append((whole.seconds / auto.seconds, whole.is_settled or auto.is_settled))
            print(f"| {title} |", " | ".join(cells), "|", flush=True)
    for count, pairs in ratios.items():
        every, settled = [ratio for ratio, _ in pairs], [ratio for ratio, is_settled in pairs if is_settled]
        means = [geometric_mean(each) if each else math.nan for each in (every, settled)]
        print(
            f"\nWith {count}: {means[0]:.1f} times as fast on the {len(every)} models that take the whole "
            f"model over a second, and {means[1]:.1f} on the {len(settled)} of those that either settles."
        )


if __name__ == "__main__":
    main()
