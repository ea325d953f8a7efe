"""Certificates that a tour could not get somewhere, or away again."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from cpknight.core.errors import InvalidSolution
from cpknight.core.words import plural
from cpknight.drawing import svg
from cpknight.drawing.explanations import Sentences
from cpknight.drawing.figure import Figure
from cpknight.graphs.adjacency import Bools, Ints
from cpknight.tours.base import TourProblem
from cpknight.tours.certificates.obstacle import Obstacle, briefly
from cpknight.tours.circuit import Circuit
from cpknight.tours.pictures.marks import mark_moves, named, subject_of, touching


class Ends(Obstacle):
    """The start and the end of a closed tour, with no move back from one to the other."""

    kind = "ends"

    def check(self, circuit: Circuit) -> None:
        start, end = self.pair
        if not circuit.closed or (start, end) != circuit.ends:
            raise InvalidSolution("these are not the start and end of a closed tour")
        if start in circuit.graph.neighbours(end):
            raise InvalidSolution("a move does lead from the end back to the start")

    def reason(self, circuit: Circuit, problem: TourProblem) -> str:
        start, end = (briefly(problem, [node]) for node in self.pair)
        return f"no move leads from {end} back to {start} to close the tour"

    def steps(self, figure: Figure, problem: TourProblem) -> Sentences:
        circuit = problem.as_circuit
        start, end = self.pair
        first, last, moves = named(problem, [start]), named(problem, [end]), circuit.graph
        yield f"The tour must end on {last}, and close with one move from there to {first}."
        if not (targets := moves.neighbours(end)):
            yield f"But there is no move from {last} at all."
            return
        mark_moves(figure, problem, moves.tails == end, svg.BLUE, bold=1)
        figure.dots(np.array(targets), svg.BLUE, size=0.3)
        figure.explain(svg.BLUE, f"the moves from {last}; none leads back to {first}")
        yield f"From {last}, a move leads only to {named(problem, targets)}."
        yield f"So no move leads back to {first}."


class Unreachable(Obstacle):
    """Two nodes, with no route from the first to the second."""

    kind = "unreachable"

    def _fixes_the_order(self, circuit: Circuit) -> bool:
        """Whether a tour would have to go from the first to the second, and not just either way."""
        return circuit.closed or self.pair[0] == circuit.ends[0] or self.pair[1] == circuit.ends[1]

    def check(self, circuit: Circuit) -> None:
        origin, target = self.pair
        if circuit.graph.reachable(origin)[target]:
            raise InvalidSolution("the second node can be reached from the first")
        if not self._fixes_the_order(circuit) and circuit.graph.reachable(target)[origin]:
            raise InvalidSolution("a path could visit the second node before the first")

    def reason(self, circuit: Circuit, problem: TourProblem) -> str:
        if circuit.directed and not self._fixes_the_order(circuit):
            return f"neither of {briefly(problem, self.nodes)} can reach the other"
        origin, target = (briefly(problem, [node]) for node in self.pair)
        return f"{target} cannot be reached from {origin}"

    def steps(self, figure: Figure, problem: TourProblem) -> Sentences:
        circuit = problem.as_circuit
        origin, target = self.pair
        here, there, word = named(problem, [origin]), named(problem, [target]), problem.node_word
        moves, start = circuit.graph, circuit.ends[0]
        reached = moves.reachable(origin)

        def mark(side: Bools, colour: str, words: str) -> None:
            mark_moves(figure, problem, side[moves.tails], colour)
            figure.dots(np.flatnonzero(side), colour, size=0.4)
            figure.explain(colour, f"{plural(int(side.sum()), word)} {words} reach of {here}")

        mark(reached, svg.BLUE, "within")
        yield f"Follow every route from {here}. They cover {reached.sum():,} of the {problem.size:,} {word}s."
        mark(~reached, svg.AMBER, "out of")
        figure.rings(self.nodes, svg.INK)
        yield f"None of them leads to {there}."
        if problem.closed:
            yield f"But a round trip through every {word} would lead from {here} to {there}."
        elif self._fixes_the_order(circuit):
            duty = f"starts at {here}" if origin == start else f"ends at {there}"
            yield f"But the tour {duty}, so it would lead from {here} to {there}."
        else:
            yield f"Nor does a route lead from {there} to {here}, so no tour visits both."


class _DeadEnds(NamedTuple):
    nodes: Ints  # Each could only be an end of the tour, and is not given as one.
    free_ends: int
    fault: str
    role: str


class Degree(Obstacle):
    """More nodes that a tour cannot pass through than it has ends to spare."""

    kind = "degree"

    def _dead_ends(self, circuit: Circuit) -> _DeadEnds:
        moves, (start, end) = circuit.graph, (None, None) if circuit.closed else circuit.ends
        faults = [(moves.degrees < 2, "fewer than two moves", "an end", [start, end])]
        if circuit.directed:
            entries = np.bincount(moves.heads, minlength=len(moves))
            faults = [
                (entries == 0, "no move in", "the start", [start]),
                (moves.degrees == 0, "no move out", "the end", [end]),
            ]
        for lacking, fault, role, ends in faults:
            culprits = np.array([node for node in self.nodes[lacking[self.nodes]] if node not in ends])
            if len(culprits) > (free := 0 if circuit.closed else ends.count(None)):
                return _DeadEnds(culprits, free, fault, role)
        raise InvalidSolution("a tour could begin or end on all of these nodes that lack neighbours")

    def check(self, circuit: Circuit) -> None:
        self._dead_ends(circuit)

    def reason(self, circuit: Circuit, problem: TourProblem) -> str:
        culprits, free_ends, fault, _ = self._dead_ends(circuit)
        subject = briefly(problem, culprits)
        if circuit.directed:
            return f"{subject} has {fault}"
        if circuit.closed:
            neighbours = "only one neighbour" if circuit.graph.degrees[culprits[0]] else "no neighbours"
            return f"{subject} has {neighbours}, and a closed tour needs two"
        return (
            subject
            + (
                " has only one neighbour, so the tour must start or end there, but both its ends are given",
                " have only one neighbour each, so both must be ends of the tour, but only one end is free",
                " have only one neighbour each, so all three would have to be ends of the tour",
            )[free_ends]
        )

    def steps(self, figure: Figure, problem: TourProblem) -> Sentences:
        (culprits, free, fault, role), word = self._dead_ends(problem.as_circuit), problem.node_word
        is_one = len(culprits) == 1
        yield f"To pass through a {word}, a tour needs one move in and another out."
        mark_moves(figure, problem, touching(problem, culprits), svg.AMBER, bold=1)
        figure.flags(culprits, svg.AMBER, "!")
        figure.explain(svg.AMBER, f"{plural(len(culprits), word)} with too few moves to pass through")
        yield f"{subject_of(problem, culprits)} {'has' if is_one else 'each have'} {fault}."
        if problem.closed:
            yield f"But a closed tour passes through every {word}."
        else:
            room = f"only {plural(free, word)} can be" if free else "that place is given to another"
            yield f"So {'it' if is_one else 'each'} would have to be {role} of the tour, but {room}."
