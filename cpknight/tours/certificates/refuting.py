"""Find a refutation: collect subtour cuts until no cover by cycles is left, and have that proved."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import islice

import numpy as np

from cpknight.core.clock import check_time
from cpknight.core.options import Options
from cpknight.core.outcomes import Refuted
from cpknight.graphs.adjacency import Adjacency, Bools
from cpknight.hamilton.sat import SatSolver, holds
from cpknight.refutation.search import prove_unsatisfiable, proved_by, solve_within_limit
from cpknight.tours.base import TourProblem
from cpknight.tours.certificates.formula import TourFormula
from cpknight.tours.certificates.obstacle import plain_nodes

MOST_FIRST_CUTS = 200


def refute_tour(problem: TourProblem, options: Options) -> Refuted:
    """For a problem that is known to have no tour."""
    formula = TourFormula(problem)
    cuts = _add_enough_cuts(formula, options.seed)
    # A second solver starts afresh, because DRAT cannot express clauses that are added along the way.
    proof = prove_unsatisfiable(formula, options.seed)
    used = [cut for cut, clauses in cuts.items() if not proof.clauses_used.isdisjoint(clauses)]
    return proved_by(proof, "tour", cuts=[plain_nodes(problem, sorted(cut)) for cut in used])


def _add_enough_cuts(formula: TourFormula, seed: int) -> dict[frozenset[int], range]:
    """Returns each cut, with the positions of its clauses in the formula."""
    moves = np.array([(u, *move) for u, moves in enumerate(formula.leaving) for move in moves.items()], int)
    tails, heads, literals = moves.reshape(-1, 3).T
    cuts: dict[frozenset[int], range] = {}
    with SatSolver(formula.variables, seed) as solver:

        def add(new_cuts: Iterable[frozenset[int]]) -> None:
            for cut in new_cuts:
                if cut not in cuts:
                    first = len(formula.clauses)
                    formula.add_cut(cut)
                    cuts[cut] = range(first, len(formula.clauses))
                    solver.add(formula.clauses[first:])

        solver.add(formula.clauses)
        add(islice(filter(formula.is_cut, _at_cut_nodes(formula.problem)), MOST_FIRST_CUTS))
        while not isinstance(values := solve_within_limit(solver), Refuted):
            taken: Bools = holds(literals, values)
            cover = Adjacency.from_arcs(len(formula.leaving), tails[taken], heads[taken])
            add(_broken_cuts(formula, cover))
    return cuts


def _at_cut_nodes(problem: TourProblem) -> Iterator[frozenset[int]]:
    """The graph's components, and those that removing one node leaves, with and without that node.

    Where a tour may leave nodes out, the solver's cycles are small, and would hardly ever fill one of these.
    """
    import networkx as nx

    graph = nx.Graph(dict(enumerate(problem.network.adjacency.lists())))
    yield from map(frozenset, nx.connected_components(graph))
    for node in nx.articulation_points(graph):
        check_time()
        for side in nx.connected_components(nx.restricted_view(graph, [node], [])):
            yield from (frozenset(side), frozenset(side | {node}))


def _broken_cuts(formula: TourFormula, cover: Adjacency) -> Iterator[frozenset[int]]:
    labels = cover.components()[1]
    cycles = np.unique(labels[list(formula.must_visit)])
    if len(cycles) < 2:
        raise RuntimeError(f"the {formula.problem.description} was said to be impossible, but it is not")
    for cycle in cycles:
        inside = labels == cycle
        # Either side names the cut. The depot is not a node that a certificate could list.
        is_other_side = 2 * inside.sum() > len(inside) if formula.depot is None else inside[formula.depot]
        yield frozenset(np.flatnonzero(inside != is_other_side).tolist())
