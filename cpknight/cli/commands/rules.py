"""The flags for a tour's rules, which `tour` and `hamilton` share."""

import re
from argparse import ArgumentParser, Namespace
from contextlib import suppress
from itertools import pairwise
from typing import Any

from cpknight.cli.notation import parse_node
from cpknight.core.errors import InputError, quote

# A dash that follows a square. One that follows a comma or another dash is a minus sign.
_DASH = re.compile(r"(?<=[\w)])\s*[-\N{EN DASH}]")
_BEFORE_A_NAME = re.compile(r"[\s,;]+(?=[a-z])", re.IGNORECASE)


def add_rule_flags(command: ArgumentParser, node: str) -> Any:
    """Gives their group. `node` is the command's placeholder for one."""
    group, many = command.add_argument_group("rules"), {"nargs": "+", "action": "extend", "default": []}
    for flag, metavar, meaning in (
        ("--require", f"{node}-{node}", "moves that the tour must make"),
        ("--forbid", f"{node}-{node}", "moves that it must not make"),
        ("--order", node, "visit these in this order"),
    ):
        group.add_argument(flag, **many, metavar=metavar, help=meaning)  # type: ignore[arg-type]
    return group


def refuse_beside_longest(arguments: Namespace, *other_flags: str) -> None:
    for flag in ("require", "forbid", "order", *other_flags):
        if vars(arguments)[flag]:
            raise InputError(f"--{flag} is a rule for whole tours, so it cannot go with --longest")


def square_moves(words: list[str]) -> list[tuple[str, str]]:
    """A word may be a run of moves, or list several.

    >>> square_moves(["a1-b3-c5,h1-g3", "0,1--1,2"])
    [('a1', 'b3'), ('b3', 'c5'), ('h1', 'g3'), ('0,1', '-1,2')]
    """
    moves: list[tuple[str, str]] = []
    for word in words:
        for run in _BEFORE_A_NAME.split(re.sub(r"(?<=-)\s+", "", word.strip(" ,;"))):
            squares = _DASH.split(run)
            if len(squares) < 2 or not all(squares):
                raise InputError(f"{quote(word)} is not a move, which is two squares and a dash, as in a1-b3")
            moves += pairwise(squares)
    return moves


def with_node_rules(keywords: dict[str, Any], graph: Any, arguments: Namespace) -> dict[str, Any]:
    """A problem's keywords, with the rules from the flags added to any that came from its file."""
    rules = {
        "required": [_node_move(graph, word) for word in arguments.require],
        "forbidden": [_node_move(graph, word) for word in arguments.forbid],
        "order": [parse_node(graph, word) for word in arguments.order],
    }
    return keywords | {name: [*keywords.get(name, ()), *rule] for name, rule in rules.items() if rule}


def _node_move(graph: Any, word: str) -> tuple[Any, Any]:
    """Names may have dashes of their own, so the move is split wherever that leaves two nodes."""
    splits = [(word[: dash.start()], word[dash.end() :]) for dash in re.finditer("(?<=.)-(?=.)", word)]
    if len(splits) == 1:
        return parse_node(graph, splits[0][0]), parse_node(graph, splits[0][1])
    moves = []
    for origin, target in splits:
        with suppress(InputError):
            moves.append((parse_node(graph, origin), parse_node(graph, target)))
    if len(moves) > 1:
        raise InputError(f"{quote(word)} could be the move {quote(moves[0])} or {quote(moves[1])}")
    if not moves:
        raise InputError(f"{quote(word)} is not a move, which is two of the graph's nodes and a dash")
    return moves[0]
