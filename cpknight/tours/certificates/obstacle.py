"""What the short certificates have in common."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np

from cpknight.core.errors import InvalidSolution
from cpknight.core.outcomes import Refuted
from cpknight.core.words import MOST_NAMED, in_words
from cpknight.drawing.explanations import Sentences
from cpknight.drawing.figure import Figure
from cpknight.graphs.adjacency import Ints
from cpknight.refutation.certificates import Certificate, entry, impossible, numbered_nodes, to_plain
from cpknight.tours.base import TourProblem
from cpknight.tours.circuit import Circuit


@dataclass(frozen=True, eq=False)
class Obstacle(ABC):
    """Some nodes that show that there is no tour. One class holds a kind's check, its reason and its steps.

    The engines that find obstacles share no code with the checks. docs/certificates.md gives each argument.
    """

    kind: ClassVar[str]
    nodes: Ints

    @classmethod
    def read(cls, problem: TourProblem, certificate: Certificate) -> Self:
        return cls(numbered_nodes(problem.network, entry(certificate, "nodes")))

    def evidence(self, problem: TourProblem) -> dict[str, Any]:
        """What `read` reads back."""
        return {"nodes": plain_nodes(problem, self.nodes)}

    @abstractmethod
    def check(self, circuit: Circuit) -> None:
        """Raise `InvalidSolution` unless this rules out every tour."""

    @abstractmethod
    def reason(self, circuit: Circuit, problem: TourProblem) -> str:
        """One sentence. `problem` gives the nodes their names, and may lack some of the circuit's rules."""

    @abstractmethod
    def steps(self, figure: Figure, problem: TourProblem) -> Sentences:
        """The same, step by step and with marks, for an obstacle that holds."""

    def holds(self, circuit: Circuit) -> bool:
        try:
            self.check(circuit)
        except InvalidSolution:
            return False
        return True

    def worded(self, circuit: Circuit, problem: TourProblem) -> Refuted:
        reason = self.reason(circuit, problem)
        if count := len(circuit.forbidden):  # The reasons speak of the moves that are allowed.
            reason = f"with the forbidden move{'s' * (count > 1)} taken away, {reason}"
        return impossible(reason, self.kind, **self.evidence(problem))

    @property
    def pair(self) -> tuple[int, int]:
        if len(self.nodes) != 2:
            raise InvalidSolution(f"the certificate must list 2 nodes, not {len(self.nodes)}")
        return int(self.nodes[0]), int(self.nodes[1])


def argues_as_cycle(circuit: Circuit) -> bool:
    """Whether to argue as for a cycle. With both ends given, the argument for a path is stronger."""
    return circuit.closed and (circuit.start is None or circuit.end is None or circuit.size == 1)


def plain_nodes(problem: TourProblem, nodes: Ints | Sequence[int]) -> list[Any]:
    if problem.board is not None:
        return list(problem.board.region.coordinates(np.asarray(nodes)).T.tolist())
    return [to_plain(node) for node in problem.network.labels(nodes)]


def briefly(problem: TourProblem, nodes: Ints | Sequence[int]) -> str:
    """Such as "a1, b2 and c3", or just how many if they are many."""
    if len(nodes) > MOST_NAMED:
        return f"{len(nodes):,} {problem.node_word}s"
    return in_words([problem.name(node) for node in problem.network.labels(nodes)])
