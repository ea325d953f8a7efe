"""Ask a SAT solver for a cover by cycles, demand a way out of each cycle in it, and ask again.

The solver is incremental: it keeps what it has learned from one round to the next.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import combinations, count
from typing import Any, TypeAlias

import numpy as np

from cpknight.core.clock import paced
from cpknight.core.limits import check_limit
from cpknight.core.options import Options
from cpknight.graphs.adjacency import Adjacency, Bools, Ints
from cpknight.hamilton.elimination.parts import MAX_EDGES
from cpknight.hamilton.kernel import FALSE, Kernel, Literal, holds
from cpknight.hamilton.patching.cycles import label_cycles, walk_cycle
from cpknight.hamilton.patching.exchange import join_by_exchanges
from cpknight.hamilton.race import Steps, race

Clause: TypeAlias = Sequence[Literal]

FEW_EXITS = 16
GROUP = 4  # A long sum is added up this many literals at a time.
# CaDiCaL cannot be interrupted, so it runs in slices, which have fewer conflicts the larger the formula.
MAX_SLICE = 2_000
SLICE_TIMES_VARIABLES = 50_000_000
LARGE_FORMULA = 30_000  # With more variables, one simplification of the formula can take over a second.
WORK_PER_PROPAGATION = 2e-7
WORK_PER_VARIABLE = 5e-7


def by_cuts(graph: Adjacency, options: Options, stats: dict[str, Any]) -> list[int] | None:
    """A Hamiltonian cycle, or None if there is none."""
    if len(graph) < 3 or graph.degrees.min() < 2:
        return None
    check_limit(len(graph.heads) // 2, MAX_EDGES, "edges", 'the graph given to "cuts"')
    return race({"cuts": cut_steps(Kernel.of_edges(graph), options, stats)})[1]


def cut_steps(kernel: Kernel, options: Options, stats: dict[str, Any]) -> Steps:
    from pysat.solvers import Cadical195

    # On the main thread python-sat answers Ctrl-C by jumping out of the solver, which leaves it corrupt.
    with Cadical195() as solver, ThreadPoolExecutor(1, "cpknight-cuts") as thread:
        solver.configure({"seed": options.seed % 2**30, "inprocessing": kernel.variables <= LARGE_FORMULA})
        for clause in paced(_clauses(kernel)):
            solver.add_clause(clause)
        stats["rounds"] = propagations = 0
        while True:
            solver.conf_budget(min(MAX_SLICE, SLICE_TIMES_VARIABLES // kernel.variables + 1))
            satisfiable = thread.submit(solver.solve_limited).result()
            if satisfiable is False:
                return None
            if satisfiable:
                stats["rounds"] += 1
                values = np.array(solver.get_model()) > 0
                mates = kernel.cover(values)
                cycles = label_cycles(mates)
                left = join_by_exchanges(kernel.graph, mates, cycles[1], options)
                if left == 1:
                    return list(walk_cycle(mates).tolist())
                solver.append_formula(_cuts(kernel, values, *cycles))
                if left < cycles[0]:
                    solver.append_formula(_cuts(kernel, values, *label_cycles(mates)))
            before, propagations = propagations, solver.accum_stats()["propagations"]
            yield (propagations - before) * WORK_PER_PROPAGATION + kernel.variables * WORK_PER_VARIABLE


def _clauses(kernel: Kernel) -> Iterator[Clause]:
    fresh = count(kernel.variables + 1)
    yield from kernel.clauses
    for literals in kernel.exactly_ones:
        yield from _add_up_to(1, literals, fresh)
    for node, ends in kernel.ends.items():
        covered = kernel.covered[node]
        yield from _add_up_to(2, ends if covered == FALSE else [*ends, covered, covered], fresh)


def _add_up_to(total: int, literals: list[Literal], fresh: Iterator[Literal]) -> Iterator[Clause]:
    """Clauses for a sum of one or two. Groups of literals give way to their own sums, in unary."""
    terms = deque(literals)
    while len(terms) > GROUP + 2:
        group, digits = [terms.popleft() for _ in range(GROUP)], [next(fresh) for _ in range(total)]
        yield from ([first, -second] for first, second in combinations(digits, 2))
        yield from _add_up_to(total, group + [-digit for digit in digits], fresh)
        terms += digits
    yield from combinations([-term for term in terms], total + 1)
    yield from combinations(terms, max(0, len(terms) - total + 1))


def _cuts(kernel: Kernel, values: Bools, cycles: int, labels: Ints) -> Iterator[Clause]:
    """For each cycle of a cover: some link leaves it, or the links miss a node inside it or one outside."""
    exits: list[list[Literal]] = [[] for _ in range(cycles)]
    sides = labels[kernel.links[:, :2]]
    crossing = sides[:, 0] != sides[:, 1]
    for (one, other), link in zip(sides[crossing].tolist(), kernel.links[crossing, 2].tolist(), strict=True):
        exits[one].append(link)
        exits[other].append(link)

    # The links miss a node when it is covered, so the strongest witness is one that never can be.
    nodes, covered = np.array(list(kernel.covered.items())).T
    linked = np.flatnonzero(~holds(covered, values))
    best_last = linked[np.argsort(covered[linked] == FALSE, kind="stable")]
    missed = dict(zip(labels[nodes[best_last]].tolist(), covered[best_last].tolist(), strict=True))
    best, second_best, *_ = sorted(missed, key=lambda cycle: missed[cycle] != FALSE)
    for cycle, links in enumerate(exits):
        excuses = [missed[cycle], missed[second_best if cycle == best else best]]
        # A tour that leaves must come back, so any one exit can be spared. That is cheap to say of a few.
        spared = 0 < len(links) <= FEW_EXITS
        yield from ([*others, *excuses] for others in combinations(links, len(links) - spared))
