"""What an answer to each problem looks like."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

from cpknight.boards import Cell, Node, Square
from cpknight.validation import collection


@dataclass(frozen=True, init=False)
class Tour:
    """Nodes in the order visited. A closed tour does not repeat its start.

    >>> Tour([1, 2, 3], closed=True).moves()
    [(1, 2), (2, 3), (3, 1)]
    """

    nodes: tuple[Any, ...]
    closed: bool

    def __init__(self, nodes: Iterable[Node], closed: bool = False) -> None:
        vars(self).update(nodes=tuple(collection(nodes, "a tour's nodes")), closed=closed)

    def moves(self) -> list[tuple[Any, Any]]:
        following = self.nodes[1:] + (self.nodes[:1] if self.closed else ())
        return list(zip(self.nodes, following, strict=False))


@dataclass(frozen=True, init=False, eq=False)
class Placement:
    """The cells that hold a piece. Their order does not matter.

    >>> Placement([(0, 1), (1, 3)]) == Placement([(1, 3), (0, 1)])
    True
    """

    cells: tuple[Cell, ...]

    def __init__(self, cells: Iterable[Square]) -> None:
        listed = collection(cells, "a placement's cells")
        vars(self).update(cells=tuple(tuple(cell) if isinstance(cell, list) else cell for cell in listed))

    def __eq__(self, other: object) -> bool:
        return set(self.cells) == set(other.cells) if isinstance(other, Placement) else NotImplemented

    def __hash__(self) -> int:
        return hash(frozenset(self.cells))


@dataclass(frozen=True, init=False)
class Rendezvous:
    """The meeting point, and a route to it from each start, both ends included."""

    point: Any
    routes: tuple[tuple[Any, ...], ...]

    def __init__(self, point: Node, routes: Iterable[Sequence[Node]]) -> None:
        listed = tuple(tuple(collection(route, "a route")) for route in collection(routes, "the routes"))
        vars(self).update(point=point, routes=listed)


Solution: TypeAlias = Tour | Placement | Rendezvous
