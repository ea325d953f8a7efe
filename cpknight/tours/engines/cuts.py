"""Subtour cuts for a circuit with rules, which become counts of true literals for a SAT solver.

Rules that are too wide, or speak of steps, are left out. So what is proved impossible here is impossible,
but a tour that is found here may still need a repair.
"""

from __future__ import annotations

from cpknight.core.clock import paced
from cpknight.core.garbage import collector_paused
from cpknight.core.outcomes import Found, GaveUp, Outcome, Refuted
from cpknight.core.race import Steps
from cpknight.graphs.adjacency import Ints
from cpknight.hamilton.ruled_cuts import ruled_cut_steps
from cpknight.solving.search import Search
from cpknight.tours.circuit import Circuit
from cpknight.tours.engines.base import TourEngine
from cpknight.tours.engines.translation import Translation
from cpknight.tours.rules import MOVE_RULES, Cardinality, Invariant, Opaque, Through

WORK_TO_STATE = 1e-5  # For each rule.


class RuledCuts(TourEngine):
    name = "cuts"
    # It states a `Cardinality` too, unless that is too wide. So for those it counts as a relaxation.
    handles = (*MOVE_RULES, Through, Invariant)

    def suits(self, circuit: Circuit) -> bool:
        return circuit.size >= 3 and (not circuit.visits_all or circuit.has(Cardinality, Invariant, Opaque))

    def run(self, circuit: Circuit, search: Search[Ints]) -> Steps[Outcome[Ints]]:
        yield WORK_TO_STATE * (len(circuit.rules) + circuit.has(Invariant) * circuit.move_count / 2)
        opaque = None
        if constraints := [rule.constraint for rule in circuit.rules_of(Opaque) if rule.constraint]:
            from cpknight.tours.engines.opaque_translation import OpaqueTranslation

            opaque = OpaqueTranslation(search.model, constraints)
            if opaque.left_out > max(circuit.size, len(circuit.rules) / 2) and search.near_miss is not None:
                raise GaveUp  # Its tour would be no nearer to a solution.
        with collector_paused():
            translation = Translation(circuit, by_arcs=circuit.directed or bool(opaque and opaque.has_arcs))
            stated = [
                rule
                for rule in paced(circuit.rules)
                if translation.add(rule) and not isinstance(rule, MOVE_RULES)
            ]
            is_stated = bool(opaque and opaque.add_to(translation)) or bool(stated)
        if not is_stated and search.near_miss is not None:
            raise GaveUp  # It would only find another tour that overlooks the rules.
        if isinstance(cover := (yield from ruled_cut_steps(translation.graph, search.options.seed)), Refuted):
            return cover
        return Found(translation.tour(cover), helpers=opaque.helpers(cover) if opaque else {})
