"""Min-conflicts: put every queen down, then keep moving an attacked one to the calmest cell of her row."""

from collections.abc import Iterator
from itertools import count

import numpy as np

from cpknight.core.clock import check_time, paced
from cpknight.queens.base import QueensProblem
from cpknight.queens.baselines.rows import Rows
from cpknight.queens.packing import Packing
from cpknight.queens.solution import Placement
from cpknight.solving.baseline import Baseline, Work

ATTEMPTS_WITHOUT_TIME_LIMIT = 50
REPAIRS_PER_ATTEMPT = 200  # And two more for each queen.


class MinConflicts(Baseline[Packing, Placement]):
    name = "min-conflicts"
    is_complete = False

    def answers(self, packing: Packing, work: Work[Placement]) -> Iterator[Placement]:
        return _attempts(packing.problem, work)

    def failure(self, packing: Packing, work: Work[Placement], node_word: str) -> str:
        return f"no attempt got all the queens out of attack, in {work.steps:,} steps"


def _attempts(problem: QueensProblem, work: Work[Placement]) -> Iterator[Placement]:
    rows, random = Rows(problem), np.random.default_rng(work.options.seed)
    usable = [row for row in paced(rows.free) if rows.has_room(row)]
    needed = int(problem.number) - len(rows.placed)
    if needed > len(usable):
        return
    attempts = range(ATTEMPTS_WITHOUT_TIME_LIMIT) if work.options.time_limit is None else count()
    for attempt in attempts:
        work.restarts = attempt
        check_time()
        work.clear_trail()
        if _attempt(rows, np.sort(random.permutation(usable)[:needed]).tolist(), work, random):
            yield rows.placement(work.trail)


def _attempt(rows: Rows, movers: list[int], work: Work[Placement], random: np.random.Generator) -> bool:
    load = np.zeros(rows.line_count, dtype=np.int32)  # How many queens are on each line.
    cells = [0] * len(movers) + rows.placed
    lines = np.zeros((len(cells), rows.lines_per_cell), dtype=np.int64)

    def put_down(queen: int) -> None:
        if queen < len(movers):
            row = rows[movers[queen]]
            conflicts = load[row.lines].sum(axis=1)
            column = random.choice(np.flatnonzero(conflicts == conflicts.min()))
            cells[queen], lines[queen] = int(row.cells[column]), row.lines[column]
        else:
            lines[queen] = rows.lines_through(cells[queen])
        load[lines[queen]] += 1
        work.trail.append(cells[queen])
        work.steps += 1
        check_time()

    for queen in [*range(len(movers), len(cells)), *range(len(movers))]:
        put_down(queen)
    for _ in range(REPAIRS_PER_ATTEMPT + 2 * len(movers)):
        attacked = np.flatnonzero((load[lines[: len(movers)]] > 1).any(axis=1))
        if not len(attacked):
            break
        queen = int(random.choice(attacked))
        load[lines[queen]] -= 1
        work.trail.pop(work.trail.index(cells[queen]))
        put_down(queen)
    return bool(load.max() <= 1)
