"""Count tours without listing them: all, or those that a symmetry leaves unchanged."""

from __future__ import annotations

from cpknight.core.errors import NotApplicable
from cpknight.core.options import Options
from cpknight.graphs.adjacency import Ints
from cpknight.hamilton.elimination.search import count_cycles
from cpknight.hamilton.elimination.tables import TooWide
from cpknight.solving.policy import CountFixed
from cpknight.tours.circuit import Circuit
from cpknight.tours.cycle_form import CycleForm
from cpknight.tours.engines.inspection import obstacles
from cpknight.tours.engines.quotient import quotients_of, symmetric_form
from cpknight.tours.engines.tiny import every_tour
from cpknight.tours.rules import MOVE_RULES, Invariant


def count_fixed(circuit: Circuit, options: Options) -> CountFixed:
    """`auto`'s counter. Raises `NotApplicable` if the tours can only be listed."""
    if circuit.visits_all and any(obstacles(circuit)):
        return lambda image: 0
    return count_by_elimination(circuit, options)


def count_by_elimination(circuit: Circuit, options: Options) -> CountFixed:
    if (
        not circuit.visits_all
        or circuit.objective is not None
        or not circuit.has_only(*MOVE_RULES, Invariant)
    ):
        raise NotApplicable("elimination counts only tours of every node, with no rules on their steps")

    def fixed(image: Ints | None) -> int:
        if image is not None and (circuit.size < 3 or circuit.invariant is not None):
            raise NotApplicable("these tours are put in classes by listing them")
        if circuit.size < 3:
            return sum(1 for _ in every_tour(circuit))
        try:
            if circuit.invariant is not None:
                return sum(quotient.count() for quotient in symmetric_form(circuit)[1])
            form = CycleForm.of(circuit)
            return (
                count_cycles(form.graph)
                if image is None
                else sum(part.count() for part in quotients_of(form, image))
            )
        except TooWide as error:
            raise NotApplicable(f"this graph is too wide to count by elimination: {error}") from None

    return fixed
