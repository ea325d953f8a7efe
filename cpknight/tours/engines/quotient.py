"""A symmetric tour, as a Hamiltonian cycle of a quotient graph that is then lifted to the whole board."""

from __future__ import annotations

from contextlib import suppress
from itertools import count

import numpy as np

from cpknight.core.clock import paced
from cpknight.core.errors import NotApplicable
from cpknight.core.options import Options
from cpknight.core.outcomes import Found, GaveUp, Outcome, Refuted
from cpknight.core.race import Steps
from cpknight.graphs.adjacency import Ints
from cpknight.hamilton.permutations import Orbits, extend_automorphism
from cpknight.hamilton.quotient import Quotient, quotients
from cpknight.solving.search import Search
from cpknight.tours.circuit import Circuit
from cpknight.tours.cycle_form import CycleForm
from cpknight.tours.engines.base import TourEngine, is_hamiltonian
from cpknight.tours.engines.quick import WORK_PER_NODE, quick_tour
from cpknight.tours.rules import MOVE_RULES, Before, Invariant

# Where only some cycles lift to one tour, about half do. So this many failures suggest that none does.
ATTEMPTS = 12
WORK_TO_CHECK = 2e-5  # For each node of a tour.


class QuotientSearch(TourEngine):
    name = "quotient"
    handles = (*MOVE_RULES, Invariant, Before)

    def suits(self, circuit: Circuit) -> bool:
        has_at_most_an_order = all(isinstance(rule, Before) for rule in circuit.step_rules)
        return is_hamiltonian(circuit) and circuit.has(Invariant) and has_at_most_an_order

    def run(self, circuit: Circuit, search: Search[Ints]) -> Steps[Outcome[Ints]]:
        """With an order, it draws one symmetric tour after another, as a short one is soon kept by chance."""
        try:
            form, parts = symmetric_form(circuit)
        except NotApplicable:
            raise GaveUp from None
        for seed in count(search.options.seed):
            if isinstance(cycle := (yield from _lifted_cycle(parts, search.options, seed)), Refuted):
                return cycle
            if circuit.keeps(tour := circuit.oriented(form.order(cycle)), circuit.step_rules):
                return Found(tour)
            yield WORK_TO_CHECK * circuit.size
        raise GaveUp


def _lifted_cycle(parts: list[Quotient], options: Options, seed: int) -> Steps[Ints | Refuted]:
    """Every symmetric tour is in one of the quotients, so there is none if they have no cycle."""
    undecided = [(quotient, Circuit(quotient.graph)) for quotient in parts]
    for attempt in range(ATTEMPTS):
        for quotient, folded in list(undecided):
            with suppress(GaveUp):
                if isinstance(found := quick_tour(folded, options, seed + attempt), Refuted):
                    undecided.remove((quotient, folded))
                elif (cycle := quotient.lift_whole(found.answer)) is not None:
                    return cycle
            yield WORK_PER_NODE * folded.size
        if not undecided:
            return Refuted()
    raise GaveUp


def quotients_of(form: CycleForm, image: Ints) -> list[Quotient]:
    """`image` must keep the circuit's moves."""
    extended = extend_automorphism(form.graph, image)
    if extended is None:
        raise NotApplicable("the symmetry does not keep the tour's rules")
    return list(quotients(form.graph, extended))


def symmetric_form(circuit: Circuit) -> tuple[CycleForm, list[Quotient]]:
    """The quotients that hold a circuit's tours, whatever their steps, and the form that they lift to.

    A symmetric tour keeps the image of each rule too. With those added, the symmetry keeps the whole form.
    """
    assert circuit.invariant is not None
    image, orbits, (start, end) = circuit.invariant.image, Orbits(circuit.invariant.image), circuit.ends
    if circuit.closed:
        end = None
    elif start is not None or end is not None:
        start, end = int(image[end]) if start is None else start, int(image[start]) if end is None else end
    unusable = _unusable(circuit, circuit.invariant, orbits)
    graph = circuit.graph.without(unusable if circuit.directed else np.vstack([unusable, unusable[:, ::-1]]))
    fixed = np.concatenate(orbits.powers(circuit.fixed_moves())).tolist()
    form = CycleForm.of(
        Circuit(graph, circuit.directed, circuit.closed, start, end).requiring(map(tuple, fixed))
    )
    # A turn that keeps a path swaps its ends, and so reverses its moves.
    is_possible = circuit.closed or (
        orbits.order == 2 and not circuit.directed and (start is None or start != end == image[start])
    )
    is_possible = is_possible and all(v in graph.neighbours(u) for u, v in fixed)
    return form, quotients_of(form, image) if is_possible else []


def _unusable(circuit: Circuit, invariant: Invariant, orbits: Orbits) -> Ints:
    """The moves that the turn takes, sooner or later, to one that is forbidden or is no move at all."""
    unusable = orbits.powers(circuit.forbidden)
    if not invariant.is_automorphism:
        arcs = np.column_stack([circuit.graph.tails, circuit.graph.heads])
        unusable += [arcs[~circuit.graph.has_arcs(*images.T)] for images in paced(orbits.powers(arcs)[1:])]
    return np.concatenate(unusable)
