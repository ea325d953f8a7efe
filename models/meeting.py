"""The knights' meeting.

Several knights stand on a board, and want to gather on one square. They may share squares on the way.
Which square takes the fewest moves in all? Which takes the least time, if they all move at once?
"""

from collections.abc import Sequence

import networkx as nx

import cpknight as ck


def meeting(board: ck.Board | int, knights: Sequence[str], *, at_once: bool = False) -> ck.Model:
    board = ck.Board.rectangle(board) if isinstance(board, int) else board
    model, moves = ck.Model(), board.graph(ck.KNIGHT)

    # Each knight takes a shortest path, so its distance to every square is known beforehand.
    distances = [nx.single_source_shortest_path_length(moves, board.cell(knight)) for knight in knights]

    # They meet on one of the squares that all can reach.
    common = [square for square in board if all(square in distance for distance in distances)]
    meets_at = {square: model.cp.new_bool_var(f"meets at {board.name(square)}") for square in common}
    model.cp.add_exactly_one(meets_at.values())
    model.track("meets at", meets_at)

    # Each knight's journey is its distance to that square.
    journeys = [sum(distance[square] * meets_at[square] for square in common) for distance in distances]

    if at_once:
        # The longest journey is as short as possible.
        longest = model.cp.new_int_var(0, len(board), "longest journey")
        model.cp.add_max_equality(longest, journeys)
        model.cp.minimize(longest)
    else:
        # The journeys add up to as little as possible.
        model.cp.minimize(sum(journeys))
    return model


def with_the_builder(
    board: ck.Board | int, knights: Sequence[str], *, at_once: bool = False
) -> ck.MeetingModel:
    """The short way, which also gives each knight's route."""
    return ck.MeetingModel(ck.Meeting(board, knights, objective="longest" if at_once else "total"))


if __name__ == "__main__":
    board, corners = ck.Board.rectangle(8), ["a1", "a8", "h1", "h8"]
    result = meeting(board, corners).solve()
    (point,) = (square for square, chosen in result.values["meets at"].items() if chosen)
    print(f"total {result.objective} moves, to meet on {board.name(point)}")
    print(with_the_builder(board, corners, at_once=True).solve())
