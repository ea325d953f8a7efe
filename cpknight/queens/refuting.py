"""Find a refutation: split the cells into as few cliques as can be, in several ways, and have it proved."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from typing import TypeAlias

from cpknight.boards.lines import directions, has_parallel_lines, line_numbers
from cpknight.core.clock import check_time
from cpknight.core.options import Options
from cpknight.core.outcomes import Refuted
from cpknight.queens.base import QueensProblem
from cpknight.queens.formula import QueensFormula
from cpknight.refutation.certificates import to_plain
from cpknight.refutation.search import prove_unsatisfiable, proved_by

Partition: TypeAlias = list[list[int]]

MOST_ATTACKS_TO_MATCH = 5_000


def refute_placement(problem: QueensProblem, options: Options) -> Refuted:
    """For a problem that is known to have no placement."""
    formula = QueensFormula(problem)
    # A SAT solver is bad at counting. With few cliques to spare, it has next to none to do.
    partitions = sorted(_partitions(problem, formula), key=len)
    tightest: list[Partition] = []
    for partition in partitions:
        if len(partition) == len(partitions[0]) and partition not in tightest:
            tightest.append(partition)
            formula.add_partition(partition)
    proof = prove_unsatisfiable(formula, options.seed)
    labelled = [
        [to_plain(tuple(formula.network.labels(clique))) for clique in cliques] for cliques in tightest
    ]
    return proved_by(proof, "placement", partitions=labelled)


def _partitions(problem: QueensProblem, formula: QueensFormula) -> Iterator[Partition]:
    cells = list(formula.occupied)
    if (board := problem.board_or_none) is not None and has_parallel_lines(board):
        for direction in directions(board, problem.piece):
            lines: dict[int, list[int]] = defaultdict(list)
            for cell, line in zip(cells, line_numbers(board, direction)[cells].tolist(), strict=True):
                lines[line].append(cell)
            yield list(lines.values())
    yield _greedy_cliques(cells, formula.attacks)
    if sum(len(formula.attacks[cell]) for cell in cells) <= 2 * MOST_ATTACKS_TO_MATCH:
        yield _matched_pairs(cells, formula.attacks)


def _greedy_cliques(cells: list[int], attacks: list[set[int]]) -> Partition:
    """In reading order, which gives kings their blocks of four."""
    cliques, left = [], set(cells)
    for first in cells:
        check_time()
        if first in left:
            clique, candidates = [first], attacks[first] & left
            while candidates:
                clique.append(min(candidates))
                candidates &= attacks[clique[-1]]
            cliques.append(clique)
            left.difference_update(clique)
    return cliques


def _matched_pairs(cells: list[int], attacks: list[set[int]]) -> Partition:
    """A maximum matching, which is the best for a piece that changes colour, such as the knight."""
    import networkx as nx

    graph = nx.Graph({cell: attacks[cell] for cell in cells}).subgraph(cells).copy()
    pairs = [sorted(pair) for pair in nx.max_weight_matching(graph)]
    return sorted(pairs + [[cell] for cell in set(cells).difference(*pairs)])
