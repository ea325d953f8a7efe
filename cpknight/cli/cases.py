"""From the arguments to the problems that they pose."""

import os
from argparse import Namespace
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from cpknight.boards import KNIGHT, QUEEN, Board, Piece
from cpknight.cli.notation import parse_board, parse_node, parse_piece, parse_squares
from cpknight.errors import InputError, quote
from cpknight.formats.meetings import read_meetings
from cpknight.limits import check_limit
from cpknight.problems import HamiltonianCycle, HamiltonianPath, KnightTour, Meeting, Problem, Queens

MAX_STARTS = 10_000


class Case(NamedTuple):
    label: str
    problem: Problem


def read_cases(arguments: Namespace) -> list[Case]:
    """All of them, so that bad input is refused before anything is solved."""
    readers = {"tour": _tours, "hamilton": _graph_tours, "queens": _queens, "meet": _meetings}
    return list(readers[arguments.puzzle](arguments))


def input_files(arguments: Namespace) -> list[str]:
    words = [*arguments.inputs, *getattr(arguments, "board", []), arguments.cases]
    return [word for word in words if word and os.path.isfile(word)]


def _tours(arguments: Namespace) -> Iterator[Case]:
    rules = {"closed": arguments.closed, "end": arguments.end, "piece": _one_piece(arguments, KNIGHT)}
    for label, board in _boards(arguments.inputs, arguments):
        problem = KnightTour(board, start=arguments.start, **rules)
        if not arguments.all_starts:
            yield Case(label, problem)
            continue
        check_limit(len(board), MAX_STARTS, "squares to start from", f"the {board.description}")
        for cell in board:
            if cell != problem.end or len(board) == 1:
                yield Case(f"{label} from {board.name(cell)}", KnightTour(board, start=cell, **rules))


def _queens(arguments: Namespace) -> Iterator[Case]:
    placed, blocked = parse_squares(arguments.placed), parse_squares(arguments.blocked)
    piece = _one_piece(arguments, QUEEN)
    for label, board in _boards(arguments.inputs, arguments):
        yield Case(label, Queens(board, number=arguments.number, placed=placed, blocked=blocked, piece=piece))


def _graph_tours(arguments: Namespace) -> Iterator[Case]:
    from cpknight.formats.graphs import read_graphs

    if arguments.end is not None and not arguments.path:
        raise InputError(f"a cycle ends where it starts, so --end {arguments.end} needs --path")
    kind = HamiltonianPath if arguments.path else HamiltonianCycle
    ends = {"start": arguments.start} | ({"end": arguments.end} if arguments.path else {})
    for file in arguments.inputs:
        graphs = read_graphs(file, arguments.format)
        for number, graph in enumerate(graphs, 1):
            label = f"{_name(file)}, graph {number}" if len(graphs) > 1 else _name(file)
            try:
                problem = kind(
                    graph,
                    weight="weight" if arguments.cheapest or graph.graph.get("cheapest") else None,
                    required=graph.graph.get("required", ()),
                    **{end: parse_node(graph, text) for end, text in ends.items()},
                )
            except InputError as error:
                raise InputError(f"{label}: {error}") from None
            yield Case(label, problem)


def _meetings(arguments: Namespace) -> Iterator[Case]:
    if len(arguments.board) > 1 and arguments.command != "compare":
        raise InputError(f"--board is given {len(arguments.board)} times; only compare takes several")
    pieces = [parse_piece(text) for text in arguments.piece] or [KNIGHT]
    piece = pieces if len(pieces) > 1 else pieces[0]
    for place, board in _boards(arguments.board or ["8"], arguments):
        for label, starts in _starts(arguments, board):
            problem = Meeting(board, starts, piece=piece, objective=arguments.objective)
            yield Case(f"{label} on {place}" if arguments.board else label, problem)


def _starts(arguments: Namespace, board: Board) -> Iterator[tuple[str, Sequence[object]]]:
    """Where the pieces of each meeting start."""
    words, files = arguments.inputs, [] if arguments.cases is None else [arguments.cases]
    if arguments.command == "compare":
        files += [word for word in words if word not in board and (word == "-" or os.path.exists(word))]
        words = [word for word in words if word not in files]
    elif words and files:
        raise InputError(f"give squares such as {quote(words[0])}, or --cases, but not both")
    if not words and not files:
        raise InputError("give the squares where the pieces start, as in: meet a1 h8 c3; or --cases FILE")
    if squares := parse_squares(words):
        yield " ".join(squares), squares
    for file in files:
        for number, meeting in enumerate(read_meetings(file, board=board), 1):
            yield f"{_name(file)}, case {number}", meeting.starts


def _boards(texts: list[str], arguments: Namespace) -> Iterator[tuple[str, Board]]:
    holes = parse_squares(arguments.without)
    for label, board in map(parse_board, texts):
        yield _name(label), board.without(holes) if holes else board


def _one_piece(arguments: Namespace, default: Piece) -> Piece:
    if len(arguments.piece) > 1:
        raise InputError(
            f"there is one piece here; to combine moves, use --piece {'+'.join(arguments.piece)}"
        )
    return parse_piece(arguments.piece[0]) if arguments.piece else default


def _name(file: str) -> str:
    return "standard input" if file == "-" else file
