"""The engines for hard graphs. They work on a `Piece`: an undirected graph that needs a Hamiltonian cycle."""

from __future__ import annotations

import math
from abc import abstractmethod
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cpknight.core.limits import check_limit
from cpknight.core.options import usable_cores
from cpknight.core.outcomes import Found, GaveUp, Outcome, Refuted
from cpknight.core.race import Steps
from cpknight.graphs.adjacency import Adjacency, Ints
from cpknight.hamilton.elimination import parts
from cpknight.hamilton.elimination.joiner import Joiner
from cpknight.hamilton.elimination.ordering import Plan
from cpknight.hamilton.elimination.parts import Impossible
from cpknight.hamilton.elimination.search import Elimination, by_elimination
from cpknight.hamilton.elimination.tables import TooWide
from cpknight.hamilton.gadgets.search import gadget_steps
from cpknight.hamilton.kernel import Kernel
from cpknight.hamilton.kernel_cuts import cut_steps
from cpknight.hamilton.pieces import Pieces
from cpknight.hamilton.rotations import forced_pairs, rotation_steps
from cpknight.solving import policy
from cpknight.solving.driver import decide
from cpknight.solving.engine import Engine, Fit, OneShotEngine
from cpknight.solving.search import Search, Uncompiled
from cpknight.tours.circuit import Circuit
from cpknight.tours.cycle_form import CycleForm
from cpknight.tours.engines.base import OneShotTourEngine, TourEngine, is_hamiltonian
from cpknight.tours.engines.patching import Patcher

CHEAP_JOIN = 2_000_000  # A cheap plan that needs more pairs of rows in one join was misjudged.
MOST_SHARED_ROWS = 5_000_000
HEAD_START = 0.2  # The work that the others may do before CP-SAT is even loaded.


class ByPieces(TourEngine):
    """Split the graph at its 2-edge cuts, and run a plan on each piece, smallest first."""

    name = "pieces"

    def __init__(self, *plans: policy.Plan) -> None:
        self.plan = policy.InTurn(*plans)

    def suits(self, circuit: Circuit) -> bool:
        return is_hamiltonian(circuit) and circuit.has_only(*self.handles)

    def run(self, circuit: Circuit, search: Search[Ints]) -> Steps[Outcome[Ints]]:
        form = search.shared(Patcher, circuit).form
        pieces, cycles = Pieces(form.graph), []
        joiner = Joiner()  # Pieces are often alike, so they share its memory of joins while that is small.
        for graph in pieces.graphs:
            joiner = joiner if joiner.stored_rows < MOST_SHARED_ROWS else Joiner()
            inner = Search[Ints](Piece(graph, joiner), search.options)
            inner.stats = search.stats
            if isinstance(found := (yield from decide(self.plan, inner)), Refuted):
                return found
            cycles.append(found.answer)
        return Found(form.tour(pieces.joined(cycles)), method=found.method)


class Piece(Uncompiled):
    """A graph, and what several engines need of it. Each of those may raise `Impossible`."""

    def __init__(self, graph: Adjacency, joiner: Joiner) -> None:
        self.graph, self._joiner = graph, joiner

    @cached_property
    def elimination(self) -> Elimination:
        return Elimination(self.graph, self._joiner)

    @cached_property
    def plan(self) -> Plan | None:
        """An order in which to eliminate the nodes, if there is a narrow one."""
        return self.elimination.plan()

    @cached_property
    def plans(self) -> tuple[Plan | None, Plan | None]:
        """That, and the same once the nodes with small tables have been eliminated."""
        before = self.plan
        self.elimination.shrink()
        return before, self.elimination.plan()

    @cached_property
    def kernel(self) -> Kernel:
        """What is left after that."""
        _ = self.plans
        return Kernel(self.graph, self.elimination.parts.simplest())

    @cached_property
    def forced_pairs(self) -> Ints | None:
        return forced_pairs(self.graph)


class PieceEngine(Engine[Piece, Ints]):
    def fit(self, piece: Piece) -> Fit:
        """Past the limit, even a table for each edge would take too much memory."""
        return Fit.EXACT if len(piece.graph.heads) <= 2 * parts.MAX_EDGES else Fit.NONE

    @abstractmethod
    def cycle(self, piece: Piece, search: Search[Ints]) -> Steps[Ints | Refuted]: ...

    def run(self, piece: Piece, search: Search[Ints]) -> Steps[Outcome[Ints]]:
        try:
            cycle = yield from self.cycle(piece, search)
        except Impossible:  # Some table has lost its last row.
            return Refuted(method="elimination")
        return cycle if isinstance(cycle, Refuted) else Found(cycle)


@dataclass
class CheapElimination(PieceEngine):
    """Eliminate a narrow graph outright: as it is, or `shrunk`."""

    name = "elimination"
    shrunk: bool = False

    def cycle(self, piece: Piece, search: Search[Ints]) -> Steps[Ints | Refuted]:
        plan = piece.plans[1] if self.shrunk else piece.plan
        if plan is None or not plan.is_cheap():
            raise GaveUp
        yield 0
        return piece.elimination.finish(plan, CHEAP_JOIN)


class CostlyElimination(PieceEngine):
    name = "elimination"

    def cycle(self, piece: Piece, search: Search[Ints]) -> Steps[Ints | Refuted]:
        _ = piece.kernel  # It is made from the tables, which elimination goes on to change.
        whole, shrunk = piece.plans
        if whole is not None and (shrunk is None or whole.cost < shrunk.cost):
            return Elimination(piece.graph).steps(whole)  # Shrinking has spoilt the order.
        if shrunk is None:
            raise GaveUp
        return piece.elimination.steps(shrunk)


@dataclass
class Rotations(PieceEngine):
    """For a directed graph. After so much `work` it gives up, and a later row goes on from there."""

    name = "rotations"
    work: float = math.inf

    def cycle(self, piece: Piece, search: Search[Ints]) -> Steps[Ints | Refuted]:
        # Unlike `within`, this leaves the search open for the later row.
        steps, left = search.shared(_rotation_steps, piece), self.work
        while left > 0:
            try:
                left -= (step := next(steps))
            except StopIteration as stop:
                cycle: Ints = stop.value
                return cycle
            yield step
        raise GaveUp


def _rotation_steps(piece: Piece, search: Search[Ints]) -> Steps[Ints]:
    """It gives up before the search is made: a shared search that had given up would look finished."""
    if piece.graph.degrees.min() < 2 or piece.forced_pairs is None:
        raise GaveUp
    return rotation_steps(piece.graph, piece.forced_pairs, search.options.seed)


class KernelCuts(PieceEngine):
    name = "cuts"

    def cycle(self, piece: Piece, search: Search[Ints]) -> Steps[Ints | Refuted]:
        search.stats["kernel"] = len(piece.kernel.covered)
        return cut_steps(_unsettled(piece.kernel), search.options.seed, search.stats)


def _unsettled(kernel: Kernel) -> Kernel:
    if not kernel.covered:  # Shrinking has left nothing to search, and elimination has the answer.
        raise GaveUp
    return kernel


class Gadgets(PieceEngine):
    name = "gadgets"

    def cycle(self, piece: Piece, search: Search[Ints]) -> Steps[Ints | Refuted]:
        return gadget_steps(piece.graph, search.options.seed)


class KernelCircuit(PieceEngine):
    """CP-SAT, on the spare cores."""

    name = "cpsat"

    def cycle(self, piece: Piece, search: Search[Ints]) -> Steps[Ints | Refuted]:
        yield HEAD_START
        from cpknight.hamilton.kernel_circuit import circuit_steps

        threads = (search.options.workers or usable_cores()) - 1
        return (yield from circuit_steps(_unsettled(piece.kernel), search.options, threads))


class BareCircuit(OneShotEngine[Piece, Ints]):
    """One circuit constraint, for a graph that is too large for the others."""

    name = "cpsat"

    def attempt(self, piece: Piece, search: Search[Ints]) -> Outcome[Ints]:
        from cpknight.hamilton.circuit_constraint import find_cycle

        cycle = find_cycle(piece.graph, search.options)
        return cycle if isinstance(cycle, Refuted) else Found(np.array(cycle))


# The strategies of these names run one method on the whole graph, with no help from the others.


class PlainCuts(TourEngine):
    name = "cuts"

    def run(self, circuit: Circuit, search: Search[Ints]) -> Steps[Outcome[Ints]]:
        form = CycleForm.of(circuit)
        if form.graph.degrees.min() < 2:
            return Refuted()
        check_limit(len(form.graph.heads) // 2, parts.MAX_EDGES, "edges", 'the graph given to "cuts"')
        cycle = yield from cut_steps(Kernel.of_edges(form.graph), search.options.seed, search.stats)
        return cycle if isinstance(cycle, Refuted) else Found(form.tour(cycle))


class PlainElimination(OneShotTourEngine):
    name = "elimination"

    def attempt(self, circuit: Circuit, search: Search[Ints]) -> Outcome[Ints]:
        form = CycleForm.of(circuit)
        try:
            cycle = by_elimination(form.graph, search.stats)
        except TooWide as error:
            raise GaveUp(f"the graph is too wide to eliminate: {error}") from None
        return cycle if isinstance(cycle, Refuted) else Found(form.tour(cycle))
