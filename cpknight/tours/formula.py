"""A tour as clauses, for refutations. Every tour satisfies them, so if nothing does, there is no tour.

It is kept plain, and shares no code with the models. Saved proofs name its variables, so it must not change.
"""

from __future__ import annotations

from collections.abc import Collection
from itertools import combinations
from typing import TYPE_CHECKING

from cpknight.core.certificates import Certificate, entry, numbered_nodes
from cpknight.core.clock import paced
from cpknight.core.errors import InvalidSolution
from cpknight.core.limits import check_limit
from cpknight.refutation.check import check_refutation
from cpknight.refutation.formula import FALSE, MAX_FORMULA_LITERALS, TRUE, Formula

if TYPE_CHECKING:
    from cpknight.tours.problem import TourProblem

FEW_EXITS = 16


class TourFormula(Formula):
    """`leaving[u][v]` says that the tour moves from node `u` to node `v`, by their numbers.

    A path is made a cycle by a depot, one more node that leads from its end back to its start. Unless the
    formula is `oriented`, a move and its reverse share a variable.
    """

    def __init__(self, problem: TourProblem) -> None:
        super().__init__()
        check_limit(len(problem.network.adjacency.heads), MAX_FORMULA_LITERALS, "moves", "the formula")
        self.problem, self.size = problem, problem.size
        self.depot = None if problem.closed else self.size
        self.oriented = problem.directed or not problem.visits_all or self.size < 3
        self._nodes = range(self.size + (not problem.closed))
        self.must_visit = self._must_visit()
        self._choose_moves()
        self._enter_and_leave_each_node()
        self._keep_the_ends()
        self._keep_the_given_moves()

    def add_cut(self, inside: Collection[int]) -> None:
        """A subtour cut: a tour that visits nodes on both sides must leave this set, and come back."""
        if len(inside) == self.size or not 0 < len(self.must_visit.intersection(inside)) < len(
            self.must_visit
        ):
            raise InvalidSolution("a cut must have, on each side, a node that every tour visits")
        exits, entries = (
            [move for u in sorted(inside) for v, move in moves[u].items() if v not in inside]
            for moves in (self.leaving, self.entering)
        )
        if self.oriented:
            self.add(exits)
            self.add(entries)
        elif 0 < len(exits) <= FEW_EXITS:
            # It crosses at least twice, so any k - 1 of the cut's k edges include one that it uses.
            for others in combinations(exits, len(exits) - 1):
                self.add(others)
        else:
            self.add(exits)

    def _must_visit(self) -> set[int]:
        if self.problem.visits_all:
            return set(self._nodes)
        return {node for node in (*self.problem.numbered_ends, self.depot) if node is not None}

    def _choose_moves(self) -> None:
        successors = [sorted(others) for others in self.problem.network.adjacency.lists()]
        if self.depot is not None:
            successors = [*([*others, self.depot] for others in successors), list(range(self.size))]
        self.leaving: list[dict[int, int]] = [{} for _ in self._nodes]
        self.entering: list[dict[int, int]] = [{} for _ in self._nodes]
        for u, others in paced(enumerate(successors)):
            for v in others:
                move = self.new_variable() if self.oriented or u < v else self.leaving[v][u]
                self.leaving[u][v] = self.entering[v][u] = move
                if self.oriented and not self.problem.directed and v < u < self.size:
                    self.add([-move, -self.leaving[v][u]])  # There and back along one edge is no tour.

    def _enter_and_leave_each_node(self) -> None:
        visited = [TRUE if node in self.must_visit else self.new_variable() for node in self._nodes]
        self.add(visited)
        for node in self._nodes:
            if self.oriented:
                self.exactly(1, [*self.leaving[node].values(), -visited[node]])
                self.exactly(1, [*self.entering[node].values(), -visited[node]])
            else:
                self.exactly(2, list(self.leaving[node].values()))

    def _keep_the_ends(self) -> None:
        start, end = self.problem.numbered_ends
        if self.depot is not None:
            if start is not None:
                self.add([self.leaving[self.depot][start]])
            if end is not None:
                self.add([self.leaving[end][self.depot]])
        elif start is not None and end is not None:
            self.add([self.leaving[end].get(start, FALSE)])

    def _keep_the_given_moves(self) -> None:
        for move in self.problem.required:
            self.add(self._ways(*self.problem.network.indices(move).tolist()))

    def _ways(self, u: int, v: int) -> list[int]:
        """The literals for making a move: either way round, if the problem is undirected."""
        pairs = [(u, v), (v, u)] if self.oriented and not self.problem.directed else [(u, v)]
        return [self.leaving[tail][head] for tail, head in pairs if head in self.leaving[tail]]


def formula_of(problem: TourProblem, certificate: Certificate) -> Formula:
    formula = TourFormula(problem)
    for cut in entry(certificate, "cuts"):
        formula.add_cut(set(numbered_nodes(problem.network, cut).tolist()))
    return formula


def check_proof(problem: TourProblem, certificate: Certificate) -> None:
    check_refutation(formula_of(problem, certificate), certificate)
