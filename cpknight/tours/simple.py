"""Paths and cycles that need not visit every node: any one, the cheapest, or the longest."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from cpknight.boards import KNIGHT, Board, Piece, places
from cpknight.boards.pieces import as_piece
from cpknight.core.validation import collection
from cpknight.graphs.copies import own_graph, own_weight
from cpknight.graphs.distances import Distances
from cpknight.tours.problem import SolvableTour
from cpknight.tours.sources import Sources


class _MaySkip(SolvableTour, Sources):
    visits_all = False

    def _set_place(self, place: Any, piece: Piece, weight: str | None) -> None:
        pieces = [as_piece(piece)]
        if isinstance(place, Distances):
            own_weight(weight)
        elif hasattr(place, "is_directed"):  # Unlike a meeting's, the weight of a move may be negative.
            place = own_graph(place, weight, heaviest=self.is_longest)
        else:
            place = places.own_board_or_graph(place, pieces, weight)
        self.__setstate__({"board_or_graph": place, "piece": piece, "weight": weight})

    def _set_through(self, through: Iterable[Any]) -> None:
        self._set(through=tuple(dict.fromkeys(map(self.own_node, collection(through, "through")))))

    def __setstate__(self, arguments: dict[str, Any]) -> None:
        place = arguments["board_or_graph"]
        kind = (
            "board" if isinstance(place, Board) else "distances" if isinstance(place, Distances) else "graph"
        )
        self._set(**arguments, **{kind: place})

    @property
    def _title(self) -> str:
        best = "" if not self.is_longest else "longest " if self.weight is None else "heaviest "
        piece = "" if self.board is None else f"{self.piece}'s "
        return f"{best}{piece}{'cycle' if self.closed else 'path'}"


@dataclass(frozen=True, init=False, eq=False, repr=False)
class SimpleCycle(_MaySkip):
    """A cycle that visits `start`, the nodes in `through`, and any others. With `weight`, the cheapest.

    It is the base for loop puzzles, such as Slitherlink.

    >>> from cpknight import count
    >>> count(SimpleCycle(3, piece=Piece.leaper(0, 1)))
    13
    """

    board_or_graph: Any
    through: tuple[Any, ...]
    weight: str | None
    piece: Piece
    start: Any

    closed = True

    def __init__(
        self,
        board_or_graph: Any,
        *,
        start: Any = None,
        through: Iterable[Any] = (),
        weight: str | None = None,
        piece: Piece = KNIGHT,
    ) -> None:
        self._set_place(board_or_graph, piece, weight)
        self._set_ends(start)
        self._set_through(through)


@dataclass(frozen=True, init=False, eq=False, repr=False)
class SimplePath(_MaySkip):
    """A path that visits the nodes in `through`, and any others. With `weight`, the cheapest.

    >>> from cpknight import count
    >>> count(SimplePath(3, start="a1", end="c3", piece=Piece.leaper(0, 1)))
    12
    """

    board_or_graph: Any
    start: Any
    end: Any
    through: tuple[Any, ...]
    weight: str | None
    piece: Piece

    def __init__(
        self,
        board_or_graph: Any,
        *,
        start: Any = None,
        end: Any = None,
        through: Iterable[Any] = (),
        weight: str | None = None,
        piece: Piece = KNIGHT,
    ) -> None:
        self._set_place(board_or_graph, piece, weight)
        self._set_ends(start, end)
        self._set_through(through)


@dataclass(frozen=True, init=False, eq=False, repr=False)
class LongestPath(_MaySkip):
    """Make as many moves as possible without visiting a node twice. With `weight`, the heaviest such path.

    >>> LongestPath(4)
    <LongestPath: longest knight's path of the 4x4 board>
    """

    board_or_graph: Any
    start: Any
    piece: Piece
    end: Any
    weight: str | None

    is_longest = True

    def __init__(
        self,
        board_or_graph: Any,
        *,
        start: Any = None,
        end: Any = None,
        weight: str | None = None,
        piece: Piece = KNIGHT,
    ) -> None:
        self._set_place(board_or_graph, piece, weight)
        self._set_ends(start, end)


@dataclass(frozen=True, init=False, eq=False, repr=False)
class LongestCycle(_MaySkip):
    """Make as many moves as possible and come back. With `weight`, the heaviest such cycle.

    >>> LongestCycle(5, start="a1")
    <LongestCycle: longest knight's cycle of the 5x5 board from a1>
    """

    board_or_graph: Any
    start: Any
    piece: Piece
    weight: str | None

    closed = is_longest = True

    def __init__(
        self, board_or_graph: Any, *, start: Any = None, weight: str | None = None, piece: Piece = KNIGHT
    ) -> None:
        self._set_place(board_or_graph, piece, weight)
        self._set_ends(start)
