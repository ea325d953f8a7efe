"""A circuit's tours as cycles of its cycle form, drawn from the counting tables or shuffled."""

from __future__ import annotations

import random
from functools import cached_property

import numpy as np

from cpknight.core.clock import paced
from cpknight.core.limits import check_limit
from cpknight.core.ranks import locate, random_ranks_below
from cpknight.graphs.adjacency import Adjacency, Ints
from cpknight.hamilton import backbite
from cpknight.hamilton.elimination.unranking import RankedCycles
from cpknight.tours.circuit import Circuit
from cpknight.tours.cycle_form import CycleForm
from cpknight.tours.engines.quotient import symmetric_form

TRIES_TO_LIFT = 12


class RandomCycles:
    """The form holds no rule about steps, so cycles that break one are turned down."""

    def __init__(self, circuit: Circuit, rng: random.Random) -> None:
        self._circuit, self._rng = circuit, rng

    @cached_property
    def form(self) -> CycleForm:
        return CycleForm.of(self._circuit)

    def tables(self, most_work: int) -> list[RankedCycles]:
        return [RankedCycles(self.form.graph, most_work=most_work)]

    def drawn(self, tables: list[RankedCycles], number: int) -> list[Ints]:
        """Those of so many uniform cycles that keep the rules."""
        cycles = tables[0].cycles(random_ranks_below(tables[0].total, number, self._rng))
        return list(filter(self._keeps_steps, paced(cycles)))

    def shuffled(self, tour: Ints) -> Ints:
        return self.tour(self._shuffler.shuffled(self.form.cycle(tour)))

    def tour(self, cycle: Ints) -> Ints:
        return self._circuit.canonical(self.form.order(cycle))

    @cached_property
    def _shuffler(self) -> backbite.Shuffler:
        return self._shuffler_on(self.form.graph, checks_steps=bool(self._circuit.step_rules))

    def _shuffler_on(self, graph: Adjacency, *, checks_steps: bool) -> backbite.Shuffler:
        check_limit(len(graph), backbite.MOST_NODES, "nodes", "the graph for random exchanges")
        keeps_rules = self._keeps_steps if checks_steps else None
        return backbite.Shuffler(graph, self._rng, directed=self._circuit.directed, keeps_rules=keeps_rules)

    def _keeps_steps(self, cycle: Ints) -> bool:
        circuit, rules = self._circuit, self._circuit.step_rules
        return not rules or any(circuit.keeps(way, rules) for way in circuit.ways(self.form.order(cycle)))


class SymmetricCycles(RandomCycles):
    """For a circuit with a symmetry: cycles of the form's quotients, lifted."""

    def __init__(self, circuit: Circuit, rng: random.Random) -> None:
        super().__init__(circuit, rng)
        self.form, self._quotients = symmetric_form(circuit)
        self._shufflers = [
            self._shuffler_on(quotient.multigraph, checks_steps=False) for quotient in self._quotients
        ]

    def tables(self, most_work: int) -> list[RankedCycles]:
        return [RankedCycles(quotient.graph, quotient.ways, most_work) for quotient in self._quotients]

    def drawn(self, tables: list[RankedCycles], number: int) -> list[Ints]:
        totals = np.array([table.total for table in tables], dtype=object)
        choices, ranks = locate(totals, random_ranks_below(totals.sum(), number, self._rng))
        cycles = [
            self._quotients[choice].lift(edges)
            for choice in np.unique(choices).tolist()
            for edges in paced(tables[choice].edges(ranks[choices == choice]))
        ]
        self._rng.shuffle(cycles)
        return [cycle for cycle in cycles if cycle is not None and self._keeps_steps(cycle)]

    def shuffled(self, tour: Ints) -> Ints:
        cycle = self.form.cycle(tour)
        for quotient, shuffler in zip(self._quotients, self._shufflers, strict=True):
            if (folded := quotient.fold(cycle)) is None:
                continue
            for _ in range(TRIES_TO_LIFT):
                folded = shuffler.shuffled(folded)
                lifted = quotient.lift_at_random(folded, self._rng)
                if lifted is not None and self._keeps_steps(lifted):
                    return self.tour(lifted)
        return self.tour(cycle)
