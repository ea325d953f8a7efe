"""A tour as clauses, for refutations. Every tour satisfies them, so if nothing does, there is no tour.

It is kept plain, and shares no code with the models. Saved proofs name its variables, so it must not change.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterator
from itertools import combinations, pairwise

from cpknight.core.clock import paced
from cpknight.core.errors import InvalidSolution
from cpknight.core.limits import check_limit
from cpknight.refutation.certificates import Certificate, entry, numbered_nodes
from cpknight.refutation.check import check_refutation
from cpknight.refutation.formula import FALSE, MAX_FORMULA_LITERALS, TRUE, Formula
from cpknight.tours.base import TourProblem

FEW_EXITS = 16


class TourFormula(Formula):
    """`leaving[u][v]` says that the tour moves from node `u` to node `v`, by their numbers.

    A path is made a cycle by a depot, one more node that leads from its end back to its start. Unless the
    formula is `oriented`, a move and its reverse share a variable. A forbidden move has none.
    """

    def __init__(self, problem: TourProblem) -> None:
        super().__init__()
        check_limit(
            len(problem.network.adjacency.heads), MAX_FORMULA_LITERALS, "moves", "the formula for a proof"
        )
        self.problem, self.size = problem, problem.size
        self.depot = None if problem.closed else self.size
        self.oriented = (
            problem.directed
            or bool(problem.clues or problem.order)
            or not problem.visits_all
            or self.size < 3
        )
        self._first = None if problem.first is None else problem.network.index(problem.first)
        self._last = None if problem.end is None else problem.network.index(problem.end)
        self._nodes = range(self.size + (not problem.closed))
        self.must_visit = self._must_visit()
        self._choose_moves()
        self._enter_and_leave_each_node()
        self._keep_the_ends()
        for u, v in problem.numbered(problem.required).tolist():
            self.add(self._ways(u, v))
        if problem.symmetry:
            self._keep_the_symmetry()
        if problem.clues:
            self._keep_the_clues()
        for earlier, later in pairwise(problem.network.indices(problem.order).tolist()):
            self._keep_in_order(earlier, later)

    def is_cut(self, inside: Collection[int]) -> bool:
        must_visit = self.must_visit
        return len(inside) < self.size and 0 < len(must_visit.intersection(inside)) < len(must_visit)

    def add_cut(self, inside: Collection[int]) -> None:
        """A subtour cut: a tour that visits nodes on both sides must leave this set, and come back."""
        if not self.is_cut(inside):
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
        through = self.problem.network.indices(self.problem.through).tolist()
        return {node for node in (*through, self._first, self._last, self.depot) if node is not None}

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
        start, end = self._first, self._last
        if self.depot is not None:
            if start is not None:
                self.add([self.leaving[self.depot][start]])
            if end is not None:
                self.add([self.leaving[end][self.depot]])
        elif start is not None and end is not None:
            self.add([self.leaving[end].get(start, FALSE)])

    def _keep_the_symmetry(self) -> None:
        turned = self.problem.turned.tolist()
        for u, v, move in self._inner_moves():
            self.add([-move, *self._ways(turned[u], turned[v])])

    def _keep_the_clues(self) -> None:
        """`here[node]` says that the tour is on the node at this step. Nodes out of reach have none."""
        clues = {self.problem.network.index(node): step for node, step in self.problem.clues.items()}
        steps_on: dict[int, list[int]] = defaultdict(list)
        before: dict[int, int] = {}
        for step in range(1, max(clues.values()) + 1):
            if step == 1:
                reached = set(range(self.size)) if self._first is None else {self._first}
            else:
                reached = {v for u in before for v in self.leaving[u]} - {self.depot, self._first}
            given = [node for node in clues if clues[node] == step]
            possible = reached.intersection(given) if given else reached.difference(clues)
            here = {node: self.new_variable() for node in sorted(possible)}
            self.exactly(1, list(here.values()))
            for node in given:
                self.add([here.get(node, FALSE)])
            for v, now in here.items():
                steps_on[v].append(now)
                if step > 1:
                    self.add([-now, *(before.get(u, FALSE) for u in self.entering[v])])
                elif self.depot is not None:
                    self.add([-now, self.leaving[self.depot][v]])
            for u, then in before.items():
                self.add([-then, *(here.get(v, FALSE) for v in self.leaving[u])])
                for v, move in self.leaving[u].items():
                    self.add([-then, -move, here.get(v, FALSE)])
            before = here
        for steps in steps_on.values():
            self.at_least(len(steps) - 1, [-now for now in steps])

    def _keep_in_order(self, earlier: int, later: int) -> None:
        """`beyond[node]` says that the tour has reached `later` by the time that it is on the node."""
        beyond = [self.new_variable() for _ in range(self.size)]
        self.add([beyond[later]])
        self.add([-beyond[earlier]])
        for u, v, move in self._inner_moves():
            if v != self._first:
                self.add([-move, -beyond[u], beyond[v]])
                self.add([-move, beyond[u], -beyond[v], TRUE if v == later else FALSE])

    def _inner_moves(self) -> Iterator[tuple[int, int, int]]:
        """Each move between the problem's own nodes, with its literal."""
        return (
            (u, v, move) for u in range(self.size) for v, move in self.leaving[u].items() if v < self.size
        )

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
