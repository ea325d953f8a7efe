"""Number a graph's nodes along a Hamiltonian path or cycle, given some of the numbers, as in Hidato.

There is a Boolean for each node and each step at which a walk between the clues could be there. That is few
when the clues are many, which is when methods that choose edges do worst: they cannot count steps.
"""

from __future__ import annotations

import random
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np

from cpknight.core.clock import check_time, paced
from cpknight.core.limits import check_limit
from cpknight.core.outcomes import Refuted
from cpknight.core.race import Steps
from cpknight.graphs.adjacency import Adjacency, Bools, Ints
from cpknight.hamilton.patching.cycles import Edge
from cpknight.hamilton.sat import Clause, Literal, SatSolver

MAX_NODES = 10_000
MAX_VARIABLES = 1_000_000
# With more places, one simplification of the formula can take seconds, and cannot be interrupted.
MOST_SIMPLIFIED = 5_000


@dataclass(frozen=True)
class NumberingRules:
    """All but the clues. An undirected graph has an arc each way, and its moves may be made either way."""

    graph: Adjacency
    closed: bool
    directed: bool
    required: Sequence[Edge] = ()
    before: Sequence[Edge] = ()  # Pairs of nodes, of which the first comes earlier.
    symmetry: Ints | None = None  # Each node's image, under which the set of moves must not change.


def possible_steps(rules: NumberingRules, clues: Mapping[int, int]) -> Bools:
    """A row for each step, from 0, of the nodes at which a walk that keeps the clues could be then."""
    size = len(rules.graph)
    check_limit(size, MAX_NODES, "nodes", "a tour with clues")
    nodes, steps = list(clues), list(clues.values())
    possible = np.ones((size, size), dtype=bool)
    possible[steps] = possible[:, nodes] = False
    possible[steps, nodes] = True
    arcs = rules.graph.matrix()
    turns = list(range(size)) * (2 if rules.closed else 1)
    for moves, sweep in ((arcs.T.tocsr(), turns), (arcs, turns[::-1])):
        for earlier, later in paced(pairwise(sweep)):
            possible[later] &= moves @ possible[earlier] > 0
    return possible


class Numberings:
    """The tours that keep `clues`, which map nodes to steps from 0. Use it in a `with` block."""

    def __init__(self, rules: NumberingRules, clues: Mapping[int, int], seed: int = 0) -> None:
        self._rules, self._size = rules, len(rules.graph)
        self._places = np.argwhere(possible_steps(rules, clues))
        check_limit(len(self._places), MAX_VARIABLES, "places for a number", "this tour with clues")
        self._nodes_at: list[dict[int, Literal]] = [{} for _ in range(self._size)]
        self._steps_of: list[dict[int, Literal]] = [{} for _ in range(self._size)]
        for variable, (step, node) in enumerate(paced(self._places.tolist()), 1):
            self._nodes_at[step][node] = self._steps_of[node][step] = variable
        self._successors = rules.graph.lists()
        self._predecessors = Adjacency.from_arcs(self._size, rules.graph.heads, rules.graph.tails).lists()
        self._solver = SatSolver(len(self._places), seed, inprocessing=len(self._places) <= MOST_SIMPLIFIED)

    def __enter__(self) -> Self:
        for choices in (*self._nodes_at, *self._steps_of):
            self._solver.add_sum(choices.values(), 1)
        for clauses in (self._moves(), self._required(), self._order(), self._symmetry()):
            self._solver.add(clauses)
        return self

    def __exit__(self, *error: object) -> None:
        self._solver.__exit__(*error)

    def literal(self, node: int, step: int) -> Literal:
        """That the node has this number, which must be possible."""
        return self._nodes_at[step][node]

    def find(self, assumptions: Sequence[Literal] = ()) -> Ints | Refuted:
        """The nodes in order."""
        values = self._solver.solve(assumptions)
        return (
            values
            if isinstance(values, Refuted)
            else np.asarray(self._places[values[: len(self._places)], 1])
        )

    def another(self) -> Steps[Ints | Refuted]:
        """A numbering not given yet, if there is one. Two may be one tour, in its two directions."""
        if isinstance(values := (yield from self._solver.steps()), Refuted):
            return values
        taken = np.flatnonzero(values[: len(self._places)])
        self._solver.add([(-1 - taken).tolist()])
        return np.asarray(self._places[taken, 1])

    def _beside(self, step: int, shift: int) -> dict[int, Literal] | None:
        """The choices for the step before or after, if there is one."""
        if self._rules.closed or 0 <= step + shift < self._size:
            return self._nodes_at[(step + shift) % self._size]
        return None

    def _moves(self) -> Iterator[Clause]:
        """Each number has the next and the previous one a move away."""
        for shift, near in ((1, self._successors), (-1, self._predecessors)):
            for step, choices in enumerate(self._nodes_at):
                if (beside := self._beside(step, shift)) is not None:
                    for node, here in choices.items():
                        yield [-here, *[beside[other] for other in near[node] if other in beside]]

    def _if_at(self, u: int, v: int) -> Iterator[tuple[Literal, list[Literal]]]:
        """For each step that `u` could have, the literals by which the tour makes the move to `v`."""
        shifts = (1,) if self._rules.directed else (1, -1)
        for step, here in self._steps_of[u].items():
            yield here, [beside[v] for shift in shifts if v in (beside := self._beside(step, shift) or {})]

    def _required(self) -> Iterator[Clause]:
        for u, v in self._rules.required:
            yield from ([-here, *moves] for here, moves in self._if_at(u, v))

    def _order(self) -> Iterator[Clause]:
        for earlier, later in self._rules.before:
            for step, here in self._steps_of[later].items():
                yield [-here, *[there for before, there in self._steps_of[earlier].items() if before < step]]

    def _symmetry(self) -> Iterator[Clause]:
        """A move implies its image."""
        if self._rules.symmetry is None:
            return
        image = self._rules.symmetry.tolist()
        for u, others in enumerate(self._successors):
            for v in others:
                if self._rules.directed or u < v:
                    made = self._solver.new_variable()
                    yield from ([-here, -move, made] for here, moves in self._if_at(u, v) for move in moves)
                    yield from ([-made, -here, *moves] for here, moves in self._if_at(image[u], image[v]))


def needed_steps(
    rules: NumberingRules, tour: Sequence[int], given: set[int], rng: random.Random
) -> list[int]:
    """Steps that, with the `given` ones, leave `tour` the only numbering. None of them can be spared.

    It starts with every clue, and drops each in turn unless that lets in a second numbering. A clue that is
    needed then stays needed as others go, so one try for each is enough.
    """
    kept, untried = set(range(len(tour))), set(range(len(tour))) - given
    while untried:
        # The clues on trial in one round are never consecutive. The others keep its formula small, and the
        # gaps grow evenly, which spares the solver and the person alike a long stretch without a clue.
        on_trial = _scattered(sorted(kept), untried, rng)
        untried -= set(on_trial)
        with Numberings(rules, {tour[step]: step for step in kept.difference(on_trial)}) as numberings:
            literals = {step: numberings.literal(tour[step], step) for step in on_trial}
            for step in on_trial:
                check_time()
                clue = literals.pop(step)
                # The tour was unique with this clue, so any other numbering must break it.
                if isinstance(numberings.find([-clue, *literals.values()]), Refuted):
                    kept.remove(step)
                else:
                    literals[step] = clue
    return sorted(kept - given)


def _scattered(steps: list[int], candidates: set[int], rng: random.Random) -> list[int]:
    """Some of the candidates, in random order, of which no two are next to each other in `steps`."""
    chosen: dict[int, int] = {}
    for place in rng.sample(range(len(steps)), len(steps)):
        if steps[place] in candidates and place - 1 not in chosen and place + 1 not in chosen:
            chosen[place] = steps[place]
    return list(chosen.values())
