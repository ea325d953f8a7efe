"""Rule out a kernel's short cycles before a search, which would otherwise spend a round on every few."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from typing import TypeAlias

from cpknight.core.clock import check_time
from cpknight.hamilton.kernel import FALSE, TRUE, Kernel
from cpknight.hamilton.sat import Literal

Walk: TypeAlias = tuple[tuple[int, ...], tuple[Literal, ...]]  # The nodes that it reaches, and its links.

MOST_LINKS = 12
MOST_WALKS, WALKS_PER_LINK = 600_000, 60


def short_cycle_clauses(kernel: Kernel) -> list[list[Literal]]:
    """A clause against each cycle, shortest first, for as long as they are few and quick to list."""
    always_linked = sum(covered == FALSE for covered in kernel.covered.values())
    finder = _CycleFinder(kernel)
    clauses: list[list[Literal]] = []
    # A link brings two nodes at most, so each of these cycles misses a node that every tour visits.
    for length in range(2, min(MOST_LINKS, (always_linked - 1) // 2) + 1):
        longer: list[list[Literal]] = []
        for cycle in finder.cycles(length):
            longer.append([-link for link in cycle])
            if len(clauses) + len(longer) > len(kernel.links):
                return clauses
        clauses += longer
    return clauses


class _CycleFinder:
    """A link that is always used is followed at once, and adds nothing to a cycle's length."""

    def __init__(self, kernel: Kernel) -> None:
        self._walks_left = min(MOST_WALKS, WALKS_PER_LINK * len(kernel.links))
        self._links: dict[int, list[tuple[int, Literal]]] = defaultdict(list)
        self._onward = {node: node for node in kernel.covered}
        for u, v, link in kernel.links.tolist():
            if link == TRUE:
                self._onward[u], self._onward[v] = v, u
            else:
                self._links[u].append((v, link))
                self._links[v].append((u, link))

    def cycles(self, length: int) -> Iterator[tuple[Literal, ...]]:
        """Walks go out both ways from a cycle's least node, and meet in the middle."""
        for least, partner in self._onward.items():
            check_time()
            if partner < least:
                continue
            arriving: dict[int, list[Walk]] = defaultdict(list)
            for nodes, links in self._walks(partner, length // 2, least):
                arriving[nodes[-2]].append((nodes, links))
            for nodes, links in self._walks(least, length - length // 2, least):
                for other_nodes, other_links in arriving[nodes[-1]]:
                    # Unless a forced link sets its direction, a cycle is found both ways round.
                    is_first = partner != least or links[0] < other_links[0]
                    if is_first and set(nodes[2:]).isdisjoint(other_nodes[2:-2]):
                        yield links + other_links

    def _walks(self, start: int, length: int, least: int) -> list[Walk]:
        walks: list[Walk] = [((self._onward[start], start), ())]
        for _ in range(length):
            if self._walks_left < 0:
                return []
            walks = [
                ((*nodes, node, onward), (*links, link))
                for nodes, links in walks
                for node, link in self._links[nodes[-1]]
                if min(node, onward := self._onward[node]) > least
                and node not in nodes
                and onward not in nodes
            ]
            self._walks_left -= len(walks)
        return walks
