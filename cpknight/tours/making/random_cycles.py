"""A problem's tours as cycles of its cycle form, drawn from the counting tables or shuffled."""

from __future__ import annotations

import random
from functools import cached_property
from itertools import pairwise

import numpy as np

from cpknight.core.clock import paced
from cpknight.core.limits import check_limit
from cpknight.core.ranks import locate, random_ranks_below
from cpknight.graphs.adjacency import Adjacency, Ints
from cpknight.hamilton import backbite
from cpknight.hamilton.elimination.unranking import RankedCycles
from cpknight.tours.base import TourProblem
from cpknight.tours.counting import has_step_rules
from cpknight.tours.cycle_form import CycleForm
from cpknight.tours.rules.numbered import numbered_clues
from cpknight.tours.rules.symmetric import symmetric_form
from cpknight.tours.solution import Tour

TRIES_TO_LIFT = 12


class RandomCycles:
    """The form holds every rule but the clues and the order, so cycles that break those are turned down."""

    def __init__(self, problem: TourProblem, chance: random.Random) -> None:
        self._problem, self._chance = problem, chance
        self.has_step_rules = has_step_rules(problem)
        self._clues = np.array(numbered_clues(problem), dtype=int).reshape(-1, 2).T
        self._order = problem.network.indices(problem.order)

    @cached_property
    def form(self) -> CycleForm:
        return CycleForm.of(self._problem)

    def tables(self, most_work: int) -> list[RankedCycles]:
        return [RankedCycles(self.form.graph, most_work=most_work)]

    def drawn(self, tables: list[RankedCycles], number: int) -> list[Ints]:
        """Those of so many uniform cycles that keep the rules."""
        cycles = tables[0].cycles(random_ranks_below(tables[0].total, number, self._chance))
        return list(filter(self._keeps_steps, paced(cycles)))

    def shuffled(self, tour: Tour) -> Tour:
        return self.tour(self._shuffler.shuffled(self._cycle(tour)))

    def tour(self, cycle: Ints) -> Tour:
        """Cycles with the same edges give the same tour, wherever they begin and whichever way they run."""
        cycle = np.roll(cycle, -int(cycle.argmin()))
        return self._problem.tour_through(
            self._visits(cycle if cycle[1] < cycle[-1] else np.roll(cycle[::-1], 1))
        )

    @cached_property
    def _shuffler(self) -> backbite.Shuffler:
        return self._shuffler_on(self.form.graph, checks_steps=self.has_step_rules)

    def _shuffler_on(self, graph: Adjacency, *, checks_steps: bool) -> backbite.Shuffler:
        check_limit(len(graph), backbite.MOST_NODES, "nodes", "the graph for random exchanges")
        keeps_rules = self._keeps_steps if checks_steps else None
        return backbite.Shuffler(
            graph, self._chance, directed=self._problem.directed, keeps_rules=keeps_rules
        )

    def _visits(self, cycle: Ints) -> Ints:
        """The problem's own nodes: along the arcs if it has a direction, and from one end if it is open."""
        form = self.form
        if form.split and cycle[(int(cycle.argmin()) + 1) % len(cycle)] != form.split:
            cycle = cycle[::-1]
        if form.gap is not None:
            cut = int((cycle == form.gap).argmax())
            cycle = np.concatenate([cycle[cut:], cycle[:cut]])
        return np.asarray(cycle[cycle < self._problem.size])

    def _keeps_steps(self, cycle: Ints) -> bool:
        if not self.has_step_rules:
            return True
        problem, (nodes, wanted) = self._problem, self._clues
        forwards = np.empty(problem.size, dtype=int)
        forwards[self._visits(cycle)] = np.arange(problem.size)
        for steps in [forwards] if problem.directed else [forwards, problem.size - 1 - forwards]:
            if problem.closed:
                steps = (steps - steps[nodes[0]]) % problem.size
            if (steps[nodes] == wanted).all() and (np.diff(steps[self._order]) > 0).all():
                return True
        return False

    def _cycle(self, tour: Tour) -> Ints:
        """The tour with the form's extra nodes put in."""
        form, size = self.form, self._problem.size
        nodes = self._problem.network.indices(tour.nodes).tolist()
        if form.split:
            visits = np.array(nodes if form.gap is None else [*nodes, form.gap])
            return np.asarray(visits[:, None] + form.split * np.arange(4)).ravel()
        chain = [] if form.gap is None else list(range(form.gap, len(form.graph)))
        detours: dict[tuple[int, int], list[int]] = {}
        for extra in range(size, len(form.graph) - len(chain), 2):
            u, v = min(form.graph.neighbours(extra)), min(form.graph.neighbours(extra + 1))
            detours[u, v], detours[v, u] = [extra, extra + 1], [extra + 1, extra]
        moves = pairwise(nodes if chain else [*nodes, nodes[0]])
        cycle = [node for move in paced(moves) for node in (move[0], *detours.get(move, ()))]
        if chain:
            is_forwards = nodes[0] in form.graph.neighbours(chain[0])
            cycle += [nodes[-1], *(chain[::-1] if is_forwards else chain)]
        return np.array(cycle)


class SymmetricCycles(RandomCycles):
    """For a problem with a `symmetry`: cycles of the form's quotients, lifted."""

    def __init__(self, problem: TourProblem, chance: random.Random) -> None:
        super().__init__(problem, chance)
        self.form, self._quotients = symmetric_form(problem)
        self._shufflers = [
            self._shuffler_on(quotient.multigraph, checks_steps=False) for quotient in self._quotients
        ]

    def tables(self, most_work: int) -> list[RankedCycles]:
        return [RankedCycles(quotient.graph, quotient.ways, most_work) for quotient in self._quotients]

    def drawn(self, tables: list[RankedCycles], number: int) -> list[Ints]:
        totals = np.array([table.total for table in tables], dtype=object)
        choices, ranks = locate(totals, random_ranks_below(totals.sum(), number, self._chance))
        cycles = [
            self._quotients[choice].lift(edges)
            for choice in np.unique(choices).tolist()
            for edges in paced(tables[choice].edges(ranks[choices == choice]))
        ]
        self._chance.shuffle(cycles)
        return [cycle for cycle in cycles if cycle is not None and self._keeps_steps(cycle)]

    def shuffled(self, tour: Tour) -> Tour:
        cycle = self._cycle(tour)
        for quotient, shuffler in zip(self._quotients, self._shufflers, strict=True):
            if (folded := quotient.fold(cycle)) is None:
                continue
            for _ in range(TRIES_TO_LIFT):
                folded = shuffler.shuffled(folded)
                lifted = quotient.lift_at_random(folded, self._chance)
                if lifted is not None and self._keeps_steps(lifted):
                    return self.tour(lifted)
        return self.tour(cycle)
