"""What an answer to a meeting problem looks like."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from cpknight.boards import Node
from cpknight.core.validation import collection


@dataclass(frozen=True, init=False)
class Rendezvous:
    """The meeting point, and a route to it from each start, both ends included."""

    point: Any
    routes: tuple[tuple[Any, ...], ...]

    def __init__(self, point: Node, routes: Iterable[Sequence[Node]]) -> None:
        listed = tuple(tuple(collection(route, "a route")) for route in collection(routes, "the routes"))
        vars(self).update(point=point, routes=listed)
