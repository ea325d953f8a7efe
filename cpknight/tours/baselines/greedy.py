"""Four greedy tours: one walk that never takes a move back, with four ways to rank the next move."""

import random
from collections.abc import Callable, Iterator
from itertools import count
from typing import Any, TypeAlias

from cpknight.core.clock import paced
from cpknight.core.options import Options
from cpknight.core.result import Result, Status
from cpknight.tours.base import TourProblem
from cpknight.tours.baselines.walk import Walk
from cpknight.tours.solution import Tour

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


def first_move(problem: TourProblem, options: Options) -> Result:
    """Take the first legal move."""
    return _greedy(problem, options, lambda scores, node: 0, random_ties=False)


def accessibility(problem: TourProblem, options: Options) -> Result:
    """Move to the square that the fewest squares reach, and start again when stuck."""
    attempts = ATTEMPTS_WITHOUT_TIME_LIMIT if options.time_limit is None else None
    return _greedy(problem, options, lambda scores, node: scores.at_outset[node], True, attempts)


def warnsdorff(problem: TourProblem, options: Options) -> Result:
    """Move to the square that the fewest unvisited squares reach."""
    return _greedy(problem, options, lambda scores, node: scores.now[node], random_ties=options.seed != 0)


def lookahead(problem: TourProblem, options: Options) -> Result:
    """Warnsdorff's rule, with ties broken by the lowest score one move further on."""
    return _greedy(problem, options, Scores.now_and_further_on, random_ties=options.seed != 0)


def _greedy(
    problem: TourProblem, options: Options, rank: Rank, random_ties: bool, attempts: int | None = 1
) -> Result:
    walk = Walk(problem, options)
    shuffler = random.Random(options.seed) if random_ties else None
    stuck = "the walk" if attempts == 1 else f"the best of {attempts} walks"
    reason = f"{stuck} got stuck after {{visited:,}} of {walk.size:,} {problem.node_word}s"
    if problem.closed or problem.required or problem.has_global_rules:
        reason += ", short of " + ("closing the tour" if problem.closed else "a tour that keeps the rules")
    return walk.first_of(_attempts(walk, rank, shuffler, attempts), Status.UNKNOWN, reason)


def _attempts(walk: Walk, rank: Rank, shuffler: random.Random | None, attempts: int | None) -> Iterator[Tour]:
    scores, start = Scores(walk), walk.starts()[0]
    with walk.keeping_the_longest():
        for attempt in count() if attempts is None else range(attempts):
            walk.restarts = attempt
            _start_again(walk, scores)
            _walk_until_stuck(walk, start, scores, rank, shuffler)
            if tour := walk.finished_tour():
                yield tour
            walk.note_progress()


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
