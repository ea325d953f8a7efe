"""Depth-first search for a tour: go on while there is a move, and retreat from each dead end."""

from collections.abc import Iterator

from cpknight.core.options import Options
from cpknight.core.result import Result, Status
from cpknight.tours.base import TourProblem
from cpknight.tours.baselines.walk import Walk
from cpknight.tours.solution import Tour


def find_tour(problem: TourProblem, options: Options) -> Result:
    walk = Walk(problem, options)
    reason = "a complete search found no tour in {steps:,} steps"
    return walk.first_of(_search(walk), Status.INFEASIBLE, reason)


def list_tours(problem: TourProblem, options: Options) -> Iterator[Tour]:
    walk = Walk(problem, options)
    # The search meets a tour once in each direction, unless something fixes the direction.
    is_one_way = problem.directed or walk.end is not None or (walk.start is not None and not problem.closed)
    for tour in _search(walk):
        if is_one_way or walk.trail[1 if problem.closed else 0] <= walk.trail[-1]:
            yield tour


def _search(walk: Walk) -> Iterator[Tour]:
    trail, visited, moves, last = walk.trail, walk.visited, walk.moves, walk.size - 1
    untried = [iter(walk.starts())]  # The moves still to try, at each depth.
    with walk.keeping_the_longest():
        while untried:
            for node in untried[-1]:
                # A given end is kept for last.
                if not visited[node] and (node != walk.end or len(trail) == last):
                    walk.advance(node)
                    untried.append(iter(moves[node]))
                    if len(trail) > last and (tour := walk.finished_tour()):
                        yield tour
                    break
            else:
                untried.pop()
                if trail:
                    walk.note_progress()
                    visited[trail.pop()] = False
                    walk.backtracks += 1
