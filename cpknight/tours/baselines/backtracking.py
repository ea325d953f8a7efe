"""Depth-first search for a tour: go on while there is a move, and retreat from each dead end."""

from collections.abc import Iterator

from cpknight.core.outcomes import Found
from cpknight.graphs.adjacency import Ints
from cpknight.solving.baseline import Baseline, Work
from cpknight.solving.search import Search
from cpknight.tours.baselines.walk import Walk
from cpknight.tours.circuit import Circuit


class Backtracking(Baseline[Circuit, Ints]):
    name = "backtracking"
    is_complete = True

    def answers(self, circuit: Circuit, work: Work[Ints]) -> Iterator[Ints]:
        return _search(Walk(circuit, work))

    def failure(self, circuit: Circuit, work: Work[Ints], node_word: str) -> str:
        return f"a complete search found no tour in {work.steps:,} steps"

    def solutions(self, circuit: Circuit, search: Search[Ints]) -> Iterator[Found[Ints]]:
        walk = Walk(circuit, Work(search.options))
        # The search meets a tour once in each direction, unless something fixes the direction.
        is_one_way = (
            circuit.directed or walk.end is not None or (walk.start is not None and not circuit.closed)
        )
        for tour in _search(walk):
            if is_one_way or walk.trail[1 if circuit.closed else 0] <= walk.trail[-1]:
                yield Found(tour)


def _search(walk: Walk) -> Iterator[Ints]:
    trail, visited, moves, last = walk.trail, walk.visited, walk.moves, walk.size - 1
    untried = [iter(walk.starts())]  # The moves still to try, at each depth.
    with walk.keeping_the_longest():
        while untried:
            for node in untried[-1]:
                # A given end is kept for last.
                if not visited[node] and (node != walk.end or len(trail) == last):
                    walk.advance(node)
                    untried.append(iter(moves[node]))
                    if len(trail) > last and (tour := walk.finished_tour()) is not None:
                        yield tour
                    break
            else:
                untried.pop()
                if trail:
                    walk.note_progress()
                    visited[trail.pop()] = False
                    walk.work.backtracks += 1
