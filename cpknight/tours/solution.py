"""What an answer to each problem looks like."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from cpknight.boards import Node
from cpknight.core.validation import collection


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
