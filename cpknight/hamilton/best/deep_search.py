"""A first long path or cycle, from the deepest branch of a depth-first search."""

from collections.abc import Iterator

from cpknight.core.clock import paced
from cpknight.graphs.adjacency import Adjacency

# With more ways on than this, a search hardly gets stuck, and ranking them would take cubic time.
_MOST_TO_RANK = 30


def long_path(graph: Adjacency, root: int, end: int | None) -> list[int]:
    """From `root`, and to `end` if that is given. It is empty if there is none."""
    search, deepest, depth = _Search(graph, root, avoided=end), None, -1
    for node in search:
        if search.depths[node] > depth and (end is None or end in search.neighbours[node]):
            deepest, depth = node, search.depths[node]
    return [] if deepest is None else search.path_to(deepest) + ([] if end is None else [end])


def long_cycle(graph: Adjacency, root: int, *, through_root: bool) -> list[int]:
    """The longest that one arc back up the search's path closes. It is empty if there is none."""
    search, last, length = _Search(graph, root), root, 0
    for node in search:
        for other in search.neighbours[node]:
            span = search.depths[node] - search.depths[other] + 1
            if span > length and search.is_on_path[other] and (other == root or not through_root):
                last, length = node, span
    return search.path_to(last)[-length:] if length else []


class _Search:
    """Yields each node as it reaches it, going first where there are fewest ways on, as Warnsdorff does."""

    def __init__(self, graph: Adjacency, root: int, avoided: int | None = None) -> None:
        self.neighbours, self._root = graph.lists(), root
        self.depths, self.is_on_path = [-1] * len(graph), [False] * len(graph)
        self._parents = [-1] * len(graph)
        if avoided is not None:
            self.depths[avoided] = len(graph)

    def __iter__(self) -> Iterator[int]:
        return paced(self._nodes())

    def _ways_on(self, node: int) -> int:
        return sum(self.depths[other] < 0 for other in self.neighbours[node])

    def _nodes(self) -> Iterator[int]:
        path, untried = [-1], [[self._root]]
        while untried:
            if not untried[-1]:
                untried.pop()
                self.is_on_path[path.pop()] = False
            elif self.depths[node := untried[-1].pop()] < 0:
                self._parents[node], self.depths[node], self.is_on_path[node] = path[-1], len(path) - 1, True
                path.append(node)
                ahead = [other for other in self.neighbours[node] if self.depths[other] < 0]
                if len(ahead) <= _MOST_TO_RANK:
                    ahead.sort(key=self._ways_on, reverse=True)
                untried.append(ahead)
                yield node

    def path_to(self, node: int) -> list[int]:
        path = [node]
        while self._parents[path[-1]] >= 0:
            path.append(self._parents[path[-1]])
        return path[::-1]
