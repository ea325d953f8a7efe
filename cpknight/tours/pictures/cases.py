"""The cases by which a small board or graph is shown to have no tour."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from cpknight.core.outcomes import GaveUp
from cpknight.core.words import plural
from cpknight.drawing import svg
from cpknight.drawing.cases import Case, Ways
from cpknight.drawing.explanations import listed
from cpknight.drawing.figure import Figure
from cpknight.tours.base import TourProblem
from cpknight.tours.pictures.marks import named, named_move, subject_of

Move = tuple[int, int]
OUTSIDE = -1  # A move from or to here is an end of an open tour.
MAX_MOVES = 4_000


class _Need(NamedTuple):
    """So many of these moves are made."""

    node: int
    moves: frozenset[Move]
    number: int
    words: str


def first_case(problem: TourProblem) -> Case:
    if not problem.visits_all or problem.size < 3:
        raise GaveUp
    circuit, nodes = problem.as_circuit, range(problem.size)
    if len(circuit.graph.heads) > MAX_MOVES:
        raise GaveUp

    def move(u: int, v: int) -> Move:
        return (u, v) if problem.directed or u < v else (v, u)

    moves = set(map(move, circuit.graph.tails.tolist(), circuit.graph.heads.tolist()))
    made = {move(u, v) for u, v in circuit.required.tolist()}
    if not problem.closed:
        start, end = circuit.ends
        moves |= {move(OUTSIDE, node) for node in nodes} | {move(node, OUTSIDE) for node in nodes}
        made |= {move(*pair) for pair in ((OUTSIDE, start), (end, OUTSIDE)) if None not in pair}
    sides = {(0,): "one way out", (1,): "one way in"} if problem.directed else {(0, 1): "two ways"}
    needs = [
        _Need(node, frozenset(m for m in moves if node in (m[end] for end in ends)), len(ends), words)
        for node in [*nodes, *[OUTSIDE] * (not problem.closed)]
        for ends, words in sides.items()
    ]
    return _Moves(problem, needs, frozenset(made), frozenset(moves - made)).tidied()


@dataclass(frozen=True)
class _Moves(Case):
    problem: TourProblem
    needs: list[_Need]
    made: frozenset[Move]
    undecided: frozenset[Move]
    latest: frozenset[Move] = frozenset()

    def _lack(self, need: _Need) -> int:
        return need.number - len(need.moves & self.made)

    def _spare(self, need: _Need) -> int:
        return len(need.moves & self.undecided) - self._lack(need)

    def tidied(self) -> _Moves:
        """Without the other moves of nodes that have all they need."""
        met = [need.moves for need in self.needs if self._lack(need) <= 0]
        return replace(self, undecided=self.undecided.difference(*met))

    def _making(self, moves: frozenset[Move]) -> _Moves:
        return replace(self, made=self.made | moves, undecided=self.undecided - moves, latest=moves).tidied()

    @cached_property
    def _fault(self) -> tuple[str, list[int]] | None:
        """Why no tour makes these moves, and where that shows."""
        for need in self.needs:
            if self._lack(need) < 0 or self._spare(need) < 0:
                has = need.moves & (self.made if self._lack(need) < 0 else self.made | self.undecided)
                if need.node == OUTSIDE:
                    return "That is too " + (
                        "many" if self._lack(need) < 0 else "few"
                    ) + " ends for a tour.", []
                which = (
                    f"is forced to use {self._named(has)}"
                    if self._lack(need) < 0
                    else (f"has only {self._named(has)} left" if has else "has none left")
                )
                return (
                    f"{subject_of(self.problem, np.array([need.node]))} needs {need.words}, but {which}.",
                    [need.node],
                )
        import networkx as nx

        graph, size = nx.MultiGraph(list(self.made)), self.problem.size + (not self.problem.closed)
        for part in nx.connected_components(graph):
            if graph.subgraph(part).number_of_edges() == len(part) < size:
                loop, word = sorted(part - {OUTSIDE}), self.problem.node_word
                shape = "make a whole path" if OUTSIDE in part else "close a loop"
                return (
                    f"The moves {shape} of only {plural(len(loop), word)}: {named(self.problem, loop)}.",
                    loop,
                )
        return None

    def ways_on(self) -> Ways:
        if self._fault is not None:
            return Ways(self._fault[0], [])
        if not (unmet := [need for need in self.needs if self._lack(need)]):
            raise GaveUp
        if tight := [need for need in unmet if not self._spare(need)]:
            forced = self.undecided & frozenset().union(*(need.moves for need in tight))
            nodes = np.array(list(dict.fromkeys(need.node for need in tight if need.node != OUTSIDE)))
            who = subject_of(self.problem, nodes) if len(nodes) else "The tour's ends"
            verb = "has" if len(nodes) == 1 else "have"
            why = f"{who} {verb} no way to spare, which forces {self._named(forced)}."
            return Ways(why, [("", self._making(forced))])
        need = min(unmet, key=lambda need: (need.node == OUTSIDE, self._lack(need), self._spare(need)))
        options = sorted(need.moves & self.undecided)
        ways: list[tuple[str, Case]] = [
            (f"the tour takes {self._named({move})}", self._making(frozenset([move]))) for move in options
        ]
        if self._lack(need) == 1 and need.node != OUTSIDE:
            who = subject_of(self.problem, np.array([need.node]))
            return Ways(f"{who} needs one more of {self._named(set(options))}.", ways)
        without = replace(self, undecided=self.undecided - {options[0]}, latest=frozenset())
        move = self._named({options[0]})
        return Ways(
            f"Either the tour takes {move}, or not.", [ways[0], (f"it does not take {move}", without)]
        )

    def _named(self, moves: set[Move] | frozenset[Move]) -> str:
        def words(move: Move) -> str:
            if OUTSIDE in move:
                return f"an end at {named(self.problem, [max(move)])}"
            return named_move(self.problem, *move)

        ordered = sorted(moves)
        return listed(range(len(ordered)), lambda place: words(ordered[place]))

    def mark(self, figure: Figure, *, has_failed: bool) -> None:
        for moves, colour, bold, meaning in (
            (self.undecided, svg.MUTED, 0.35, "moves that are still possible"),
            (self.made - self.latest, svg.GREEN, 1.2, "moves that the tour makes"),
            (self.latest, svg.AMBER, 1.6, "those that this step adds"),
        ):
            pairs = np.array(sorted(moves), dtype=np.int64).reshape(-1, 2)
            is_end = (pairs == OUTSIDE).any(axis=1)
            figure.lines(pairs[~is_end, 0], pairs[~is_end, 1], colour, self.problem.piece, bold=bold)
            if colour != svg.MUTED:
                figure.dots(pairs[is_end].max(axis=1, initial=0), colour, size=0.35)
            figure.explain(colour, meaning)
        if has_failed and self._fault is not None:
            figure.rings(np.array(self._fault[1], dtype=np.int64), svg.RED)
