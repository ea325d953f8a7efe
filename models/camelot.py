"""Camelot (IOI 1998).

A king and some knights gather on one square, in as few moves as possible. Pieces may share squares. When
the king shares one with a knight, that knight may carry him from there on, and the two move as one knight.

An input file, if given, has the numbers of rows and columns, the king's square, and then the knights'
squares, each as a letter and a number: `8 8  D 4  A 3  A 8  H 1  H 8`.
"""

import re
import sys
from collections.abc import Sequence
from pathlib import Path

import networkx as nx
import numpy as np

import cpknight as ck

EXAMPLE = "8 8  D 4  A 3  A 8  H 1  H 8"


def camelot(board: ck.Board, king: str, knights: Sequence[str]) -> ck.MeetingModel:
    # The king and the knights gather on one square that they can all reach.
    pieces = [ck.KING] + [ck.KNIGHT] * len(knights)
    model = ck.MeetingModel(ck.Meeting(board, [king, *knights], piece=pieces))

    # They make as few moves as possible.
    moves = moves_to_gather(board, king, knights)
    model.cp.minimize(sum(total * model.meets_at(square) for square, total in moves.items()))
    return model


def moves_to_gather(board: ck.Board, king: str, knights: Sequence[str]) -> dict[tuple[int, ...], int]:
    """The fewest moves that bring everyone to each square, where that can be done."""
    squares = list(board)
    steps = nx.single_source_shortest_path_length(board.graph(ck.KING), board.cell(king))
    walk = np.array([steps.get(square, np.inf) for square in squares])
    leaps = nx.floyd_warshall_numpy(board.graph(ck.KNIGHT), squares)
    rides = [leaps[squares.index(board.cell(knight))] for knight in knights]
    unaided = sum(rides, np.zeros(len(squares)))
    reachable = np.flatnonzero(np.isfinite(unaided))
    onward = leaps[:, reachable]

    # The king walks all the way, or else to a square where one knight makes a detour to pick him up.
    for_the_king = walk[reachable]
    for ride in rides:
        with_a_lift = ((walk + ride)[:, None] + onward).min(axis=0)
        for_the_king = np.minimum(for_the_king, with_a_lift - ride[reachable])
    totals = zip(reachable, unaided[reachable] + for_the_king, strict=True)
    return {squares[index]: int(total) for index, total in totals if np.isfinite(total)}


def parse(text: str) -> tuple[ck.Board, str, list[str]]:
    """The board, the king's square and the knights' squares."""
    found = re.fullmatch(r"\s*(\d+)\s+(\d+)((?:\s+[A-Za-z]+\s*\d+)+)\s*", text)
    if found is None:
        raise ck.InputError(f"{text[:40]!r} is not rows, columns and squares, as in {EXAMPLE!r}")
    king, *knights = re.findall(r"[A-Za-z]+\d+", "".join(found[3].split()))
    return ck.Board.rectangle(int(found[1]), int(found[2])), king, knights


if __name__ == "__main__":
    try:
        board, king, knights = parse(Path(sys.argv[1]).read_text("utf-8-sig") if sys.argv[1:] else EXAMPLE)
        result = camelot(board, king, knights).solve()
    except (OSError, ValueError) as error:
        sys.exit(f"camelot: {error}")
    if result.solution is None:
        print("the knights cannot all reach one square")
    else:
        print(f"{result.objective} moves, to gather on {board.name(result.solution.point)}")
