"""A certificate that one or two clues cannot be kept."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum, auto
from typing import Any, NamedTuple, Self

import numpy as np

from cpknight.core.errors import InvalidSolution
from cpknight.core.words import in_words, plural
from cpknight.drawing import svg
from cpknight.drawing.explanations import Sentences
from cpknight.drawing.figure import Figure
from cpknight.refutation.certificates import Certificate, entry, from_plain
from cpknight.tours.base import TourProblem
from cpknight.tours.certificates.obstacle import Obstacle, briefly
from cpknight.tours.circuit import Circuit
from cpknight.tours.pictures.marks import mark_colours, named
from cpknight.tours.rules import AtStep

Clue = tuple[int, int]  # A node's number, and its step from 1, as in print.


def pinned_steps(circuit: Circuit) -> list[Clue]:
    """The clues, with those that the ends stand for."""
    ends = [(circuit.start, 1), (circuit.end, circuit.size)]
    clues = [(rule.node, rule.step + 1) for rule in circuit.rules_of(AtStep)]
    return list(dict.fromkeys((node, step) for node, step in [*ends, *clues] if node is not None))


class _Clash(Enum):
    WRONG_COLOUR = auto()  # Of a single clue.
    SHARED = auto()
    PARITY = auto()


class _TooFar(NamedTuple):
    origin: int
    target: int
    moves: int


@dataclass(frozen=True, eq=False)
class Clues(Obstacle):
    """They are on the wrong colours, too far apart, or share a node or a step."""

    kind = "clues"
    at: tuple[int, ...]  # The step of each node.

    @classmethod
    def of(cls, clues: list[Clue]) -> Self:
        return cls(np.array([node for node, _ in clues], dtype=np.int64), tuple(step for _, step in clues))

    @classmethod
    def read(cls, problem: TourProblem, certificate: Certificate) -> Self:
        nodes = problem.network.indices([from_plain(node) for node in entry(certificate, "nodes")])
        at, pinned = tuple(entry(certificate, "steps")), pinned_steps(problem.as_circuit)
        clues = list(zip(nodes.tolist(), at, strict=False))
        if len(nodes) != len(at) or len(clues) not in (1, 2) or any(clue not in pinned for clue in clues):
            raise InvalidSolution("the certificate must list one or two of the problem's clues, or its ends")
        return cls(nodes, at)

    def evidence(self, problem: TourProblem) -> dict[str, Any]:
        return super().evidence(problem) | {"steps": list(self.at)}

    @property
    def _clues(self) -> list[Clue]:
        return sorted(zip(self.nodes.tolist(), self.at, strict=True), key=lambda clue: clue[1])

    def _clash(self, circuit: Circuit) -> _Clash | _TooFar:
        (u, earlier), (v, later), colours, size = (
            self._clues[0],
            self._clues[-1],
            circuit.colours,
            circuit.size,
        )
        if len(self.nodes) == 1:
            if (
                colours is not None
                and size % 2
                and (2 * np.count_nonzero(colours == colours[u]) > size) != earlier % 2
            ):
                return _Clash.WRONG_COLOUR
        elif (u == v) != (earlier == later):
            return _Clash.SHARED
        elif colours is not None and (colours[u] != colours[v]) != (later - earlier) % 2:
            return _Clash.PARITY
        legs = [_TooFar(u, v, later - earlier)] + [_TooFar(v, u, size - later + earlier)] * circuit.closed
        for leg in legs if u != v else ():
            tree = circuit.graph.search(leg.origin)
            if not tree.reached()[leg.target] or len(tree.path_to(leg.target)) - 1 > leg.moves:
                return leg
        raise InvalidSolution("neither colour nor distance rules these clues out")

    def check(self, circuit: Circuit) -> None:
        self._clash(circuit)

    def reason(self, circuit: Circuit, problem: TourProblem) -> str:
        clues = " and ".join(f"{step} on {briefly(problem, [node])}" for node, step in self._clues)
        match clash := self._clash(circuit):
            case _Clash.WRONG_COLOUR:
                return (
                    f"the clue {clues} is on the wrong colour: a tour alternates colours, "
                    "so the commoner one takes the odd steps"
                )
            case _Clash.SHARED:
                return (
                    f"the clues {clues} clash, as a tour has one {problem.node_word} at each step, "
                    "and visits each once"
                )
            case _Clash.PARITY:
                needed = "two colours" if sum(self.at) % 2 else "one colour"
                return (
                    f"the clues {clues} clash: a tour alternates colours, so these steps must be on {needed}"
                )
        moves = plural(clash.moves, "move")
        return f"the clues {clues} clash, as no route of {moves} leads from one to the other"

    def steps(self, figure: Figure, problem: TourProblem) -> Sentences:
        circuit, word = problem.as_circuit, problem.node_word
        (u, earlier), (v, later), colours = self._clues[0], self._clues[-1], circuit.colours
        here, there, clash = named(problem, [u]), named(problem, [v]), self._clash(circuit)
        figure.rings(np.array([u, v]), svg.INK)
        figure.explain(svg.INK, "the steps that cannot be kept")
        duties = in_words([f"step {step:,} on {named(problem, [node])}" for node, step in self._clues])
        yield f"The tour must have {duties}."
        if isinstance(clash, _TooFar):
            yield from _too_far(figure, problem, clash)
        elif clash is _Clash.SHARED or colours is None:
            yield f"But it is on one {word} at each step, and visits each {word} once."
        elif clash is _Clash.WRONG_COLOUR:
            scarce = colours if 2 * colours.sum() < problem.size else ~colours
            rare, common = mark_colours(figure, problem, scarce)
            yield f"Every move changes colour, and most {word}s are {common}, so those take the odd steps."
            parity, colour = "odd" if earlier % 2 else "even", rare if scarce[u] else common
            yield f"But {earlier:,} is {parity}, and {here} is {colour}."
        else:
            own, other = mark_colours(figure, problem, colours == colours[u])
            due, found = (other, own) if (later - earlier) % 2 else (own, other)
            moves = plural(later - earlier, "move")
            yield f"Every move changes colour. So {moves} after {here}, which is {own}, the tour is on {due}."
            yield f"But {there} is {found}."


def _too_far(figure: Figure, problem: TourProblem, leg: _TooFar) -> Sentences:
    tree = problem.as_circuit.graph.search(leg.origin)
    here, there, allowed = (
        named(problem, [leg.origin]),
        named(problem, [leg.target]),
        plural(leg.moves, "move"),
    )
    figure.dots(np.flatnonzero(tree.reached() & (tree.depths() <= leg.moves)), svg.BLUE, size=0.3)
    figure.explain(svg.BLUE, f"within {allowed} of {here}")
    yield f"That leaves {allowed} in which to get from {here} to {there}."
    yield f"But no route to {there} is that short."
