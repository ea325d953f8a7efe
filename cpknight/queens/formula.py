"""A placement as clauses, for refutations. Every placement satisfies them, so if nothing does, there is none.

It is kept plain, and shares no code with the models. Saved proofs name its variables, so it must not change.
"""

from __future__ import annotations

from collections.abc import Sequence

from cpknight.core.clock import check_time, paced
from cpknight.core.errors import InvalidSolution
from cpknight.core.limits import check_limit
from cpknight.queens.base import QueensProblem
from cpknight.refutation.certificates import Certificate, entry, numbered_nodes
from cpknight.refutation.check import check_refutation
from cpknight.refutation.formula import FALSE, MAX_FORMULA_LITERALS, Formula

MAX_CELLS = 20_000


class QueensFormula(Formula):
    """`occupied[cell]` says that a piece stands on the cell with that number. Only open cells have one."""

    def __init__(self, problem: QueensProblem) -> None:
        super().__init__()
        check_limit(problem.size, MAX_CELLS, "cells", "the formula for a proof")
        self.network = problem.network
        check_limit(
            len(self.network.adjacency.heads), MAX_FORMULA_LITERALS, "attacks", "the formula for a proof"
        )
        self._number = 0 if problem.number == "max" else problem.number
        self.attacks = [set(others) for others in paced(self.network.adjacency.lists())]
        for cell, others in paced(enumerate(self.attacks)):
            for other in others:
                self.attacks[other].add(cell)  # A move in either direction is an attack.

        # A cell is open unless it is blocked, or attacked by a placed piece.
        placed, blocked = (
            self.network.indices(cells).tolist() for cells in (problem.placed, problem.blocked)
        )
        closed = set(blocked).union(*(self.attacks[cell] for cell in placed))
        self.occupied = {cell: self.new_variable() for cell in range(problem.size) if cell not in closed}
        for cell in placed:
            self.add([self.occupied.get(cell, FALSE)])

        # No two pieces attack each other.
        for cell, piece in self.occupied.items():
            for other in sorted(self.attacks[cell] - closed):
                if other > cell:
                    self.add([-piece, -self.occupied[other]])

    def add_partition(self, cliques: Sequence[Sequence[int]]) -> None:
        """A clique, such as a row, holds one piece at most. So as many are occupied as there are pieces."""
        if sorted(cell for clique in cliques for cell in clique) != list(self.occupied):
            raise InvalidSolution("a partition must hold each open cell once, and no other")
        in_use = []
        for clique in cliques:
            check_time()
            if any(set(clique) - self.attacks[cell] != {cell} for cell in clique):
                raise InvalidSolution("the cells of a clique must all attack each other")
            in_use.append(self.new_variable())
            self.add([-in_use[-1], *(self.occupied[cell] for cell in clique)])
        self.at_least(self._number, in_use)


def formula_of(problem: QueensProblem, certificate: Certificate) -> Formula:
    formula = QueensFormula(problem)
    for cliques in entry(certificate, "partitions"):
        if not isinstance(cliques, list | tuple):
            raise InvalidSolution("a partition must be a list of cliques")
        formula.add_partition([numbered_nodes(formula.network, clique).tolist() for clique in cliques])
    return formula


def check_proof(problem: QueensProblem, certificate: Certificate) -> None:
    check_refutation(formula_of(problem, certificate), certificate)
