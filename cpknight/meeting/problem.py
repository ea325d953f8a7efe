"""The best place for several pieces to meet."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

from cpknight.boards import KNIGHT, Board, Piece, places
from cpknight.boards.moves import check_piece
from cpknight.boards.pieces import as_piece
from cpknight.core.errors import InputError, quote
from cpknight.core.validation import collection
from cpknight.core.words import plural
from cpknight.meeting.base import MeetingProblem
from cpknight.meeting.check import check_no_meeting, check_rendezvous
from cpknight.meeting.puzzle import MEETINGS
from cpknight.meeting.solution import Rendezvous

if TYPE_CHECKING:
    from cpknight.meeting.model import MeetingModel


@dataclass(frozen=True, init=False, eq=False, repr=False)
class Meeting(MeetingProblem):
    """Bring a piece from each start to one point. Pieces may share squares, and wait.

    "total" minimises the sum of the distances, and "longest" the largest. `piece` may be a list, with
    one for each start. On a graph, `weight` names the edge attribute that holds the distances.

    >>> Meeting(8, ["a1", "h8"])
    <Meeting: meeting of 2 knights on the 8x8 board>
    """

    puzzle = MEETINGS

    board_or_graph: Any
    starts: tuple[Any, ...]
    piece: Piece | tuple[Piece, ...]
    objective: Literal["total", "longest"]
    weight: str | None

    def __init__(
        self,
        board_or_graph: Any,
        starts: Iterable[Any],
        *,
        piece: Piece | Sequence[Piece] = KNIGHT,
        objective: Literal["total", "longest"] = "total",
        weight: str | None = None,
    ) -> None:
        starts = tuple(collection(starts, "starts"))
        if not starts:
            raise InputError("a meeting needs at least one start, and the list is empty")
        if objective not in ("total", "longest"):
            raise InputError(f'the objective must be "total" or "longest", not {quote(objective)}')
        piece = tuple(map(as_piece, piece)) if isinstance(piece, list | tuple) else as_piece(piece)
        if isinstance(piece, tuple) and len(piece) != len(starts):
            raise InputError(f"there are {plural(len(piece), 'piece')} for {len(starts)} starts")
        # No piece is named here, as a board need not be small enough to list all their moves.
        place = places.own_board_or_graph(board_or_graph, [], weight)
        self._set(board_or_graph=place, starts=tuple(places.own_node(place, start) for start in starts))
        self._set(piece=piece, objective=objective, weight=weight)
        if isinstance(place, Board):
            for each in set(self.pieces):
                check_piece(place, each)
        self._try_a_users_surface(lambda: self.networks)

    if TYPE_CHECKING:

        def model(self, formulation: str | None = None) -> MeetingModel: ...

    def builder(self, formulation: str | None = None) -> MeetingModel:
        from cpknight.meeting.model import MeetingModel

        return MeetingModel(self, formulation=formulation)

    def _verify_solution(self, solution: Rendezvous) -> None:
        check_rendezvous(self, solution)

    def _verify_certificate(self, certificate: Mapping[str, Any]) -> None:
        check_no_meeting(self, certificate)
