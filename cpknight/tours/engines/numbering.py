"""A SAT solver gives each node a step, among those that its distance from the clues allows."""

from __future__ import annotations

from collections.abc import Generator, Iterator
from contextlib import closing

from cpknight.core.outcomes import Found, GaveUp, Outcome, Refuted
from cpknight.core.race import Steps
from cpknight.graphs.adjacency import Ints
from cpknight.hamilton.numbering import NumberingRules, Numberings, possible_steps
from cpknight.solving.search import Search
from cpknight.tours.certificates.clues import pinned_steps
from cpknight.tours.circuit import Circuit
from cpknight.tours.engines.base import TourEngine, is_hamiltonian
from cpknight.tours.rules import MOVE_RULES, AtStep, Before, Invariant

WORK_PER_PLACE = 2e-5  # To state that a node may be at a step.
WORK_TO_JUDGE = 1e-4  # For each node of a tour.
SMALL_BOARD = 64  # Nodes, for which numbering is quick even without clues.
MOST_NUMBERED = 1_000  # Nodes. The places grow with their square.
# With clues at least this close on average, numbering the nodes lists tours faster than choosing moves.
STEPS_BETWEEN_CLUES = 16


class Numbering(TourEngine):
    name = "numbering"
    handles = (*MOVE_RULES, AtStep, Before, Invariant)

    def suits(self, circuit: Circuit) -> bool:
        has_steps = circuit.has(AtStep) or (circuit.has(Before) and circuit.size <= SMALL_BOARD)
        return is_hamiltonian(circuit) and has_steps and circuit.size <= MOST_NUMBERED

    def run(self, circuit: Circuit, search: Search[Ints]) -> Steps[Outcome[Ints]]:
        """It stays complete beside rules that it overlooks, as long as each tour is proved to break one."""
        with closing(_tours(circuit, search.options.seed)) as steps:
            for step in steps:
                if not isinstance(step, Found):
                    yield step
                elif isinstance(solution := search.check_all_rules(step), Found):
                    return solution
                else:
                    yield WORK_TO_JUDGE * circuit.size
        return Refuted()

    def solutions(self, circuit: Circuit, search: Search[Ints]) -> Iterator[Found[Ints]]:
        if (
            circuit.objective is not None
            or len(circuit.rules_of(AtStep)) * STEPS_BETWEEN_CLUES < circuit.size
        ):
            raise GaveUp
        return (step for step in _tours(circuit, search.options.seed) if isinstance(step, Found))


def numbered_clues(circuit: Circuit) -> list[tuple[int, int]]:
    """The clues and the given ends: each node, and its step from 0."""
    return [(node, step - 1) for node, step in pinned_steps(circuit)]


def numbering_rules(circuit: Circuit) -> NumberingRules:
    return NumberingRules(
        circuit.graph,
        circuit.closed,
        circuit.directed,
        required=[(u, v) for u, v in circuit.required.tolist()],
        before=[(rule.earlier, rule.later) for rule in circuit.rules_of(Before)],
        symmetry=None if circuit.invariant is None else circuit.invariant.image,
    )


def _tours(circuit: Circuit, seed: int) -> Generator[float | Found[Ints], None, None]:
    """Each numbering, and between them the work done. Two may be one tour, in its two directions."""
    rules, clues = numbering_rules(circuit), numbered_clues(circuit)
    if any(len(set(column)) < len(clues) for column in zip(*clues, strict=True)):
        return  # Two clues share a node or a step.
    # Few clues leave a large formula, which waits until the other engines have worked as much.
    yield WORK_PER_PLACE * float(possible_steps(rules, dict(clues)).sum())
    with Numberings(rules, dict(clues), seed) as numberings:
        while not isinstance(nodes := (yield from numberings.another()), Refuted):
            yield Found(nodes)
