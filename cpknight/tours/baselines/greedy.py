"""Four greedy tours: one walk that never takes a move back, with four ways to rank the next move."""

import random
from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator
from itertools import count
from typing import Any, TypeAlias

from cpknight.core.clock import paced
from cpknight.core.options import Options
from cpknight.graphs.adjacency import Ints
from cpknight.solving.baseline import Baseline, Work
from cpknight.tours.baselines.walk import Walk
from cpknight.tours.circuit import Circuit
from cpknight.tours.rules import Forbidden

ATTEMPTS_WITHOUT_TIME_LIMIT = 1000


class Scores:
    """How many squares reach each square: at the outset, and among those not yet visited."""

    def __init__(self, walk: Walk) -> None:
        self.walk = walk
        self.at_outset = [0] * walk.size
        for targets in paced(walk.moves):
            for target in targets:
                self.at_outset[target] += 1
        self.now = list(self.at_outset)

    def now_and_further_on(self, node: int) -> tuple[int, int]:
        onward = (self.now[target] for target in self.walk.moves[node] if not self.walk.visited[target])
        return self.now[node], min(onward, default=0)


Rank: TypeAlias = Callable[[Scores, int], Any]


class GreedyWalk(Baseline[Circuit, Ints]):
    """Move to the unvisited square of least rank. Ties go by a fixed order at seed 0, else at random."""

    is_complete = False

    @abstractmethod
    def rank(self, scores: Scores, node: int) -> Any: ...

    def has_random_ties(self, options: Options) -> bool:
        return options.seed != 0

    def attempts(self, options: Options) -> Iterable[int]:
        return range(1)

    def answers(self, circuit: Circuit, work: Work[Ints]) -> Iterator[Ints]:
        walk, options = Walk(circuit, work), work.options
        scores, start = Scores(walk), walk.starts()[0]
        shuffler = random.Random(options.seed) if self.has_random_ties(options) else None
        with walk.keeping_the_longest():
            for attempt in self.attempts(options):
                work.restarts = attempt
                _start_again(walk, scores)
                _walk_until_stuck(walk, start, scores, self.rank, shuffler)
                if (tour := walk.finished_tour()) is not None:
                    yield tour
                walk.note_progress()

    def failure(self, circuit: Circuit, work: Work[Ints], node_word: str) -> str:
        stuck = f"the best of {work.restarts + 1} walks" if work.restarts else "the walk"
        reason = f"{stuck} got stuck after {work.extra['visited']:,} of {circuit.size:,} {node_word}s"
        if circuit.closed or not circuit.has_only(Forbidden):
            reason += ", short of " + (
                "closing the tour" if circuit.closed else "a tour that keeps the rules"
            )
        return reason


class FirstMove(GreedyWalk):
    """Take the first legal move."""

    name = "first-move"

    def rank(self, scores: Scores, node: int) -> int:
        return 0

    def has_random_ties(self, options: Options) -> bool:
        return False


class Accessibility(GreedyWalk):
    """Move to the square that the fewest squares reach, and start again when stuck."""

    name = "accessibility"

    def rank(self, scores: Scores, node: int) -> int:
        return scores.at_outset[node]

    def has_random_ties(self, options: Options) -> bool:
        return True

    def attempts(self, options: Options) -> Iterable[int]:
        return range(ATTEMPTS_WITHOUT_TIME_LIMIT) if options.time_limit is None else count()


class Warnsdorff(GreedyWalk):
    """Move to the square that the fewest unvisited squares reach."""

    name = "warnsdorff"

    def rank(self, scores: Scores, node: int) -> int:
        return scores.now[node]


class Lookahead(GreedyWalk):
    """Warnsdorff's rule, with ties broken by the lowest score one move further on."""

    name = "lookahead"

    def rank(self, scores: Scores, node: int) -> tuple[int, int]:
        return scores.now_and_further_on(node)


def _walk_until_stuck(
    walk: Walk, start: int, scores: Scores, rank: Rank, shuffler: random.Random | None
) -> None:
    choices = [start]
    while choices:
        if shuffler is not None:
            shuffler.shuffle(choices)
        walk.advance(min(choices, key=lambda node: rank(scores, node)))
        for target in walk.moves[walk.trail[-1]]:
            scores.now[target] -= 1
        choices = walk.onward()


def _start_again(walk: Walk, scores: Scores) -> None:
    while walk.trail:
        for target in walk.moves[walk.trail[-1]]:
            scores.now[target] += 1
        walk.retreat()
