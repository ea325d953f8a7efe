"""`hamilton`: visit every node of a graph once, or as many as possible."""

import time
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from typing import Any

import cpknight as ck
from cpknight.cli.commands.common import Case, Command, input_name
from cpknight.cli.commands.rules import add_rule_flags, refuse_beside_longest, with_node_rules
from cpknight.cli.notation import parse_node
from cpknight.cli.terminal import remark
from cpknight.core.clock import NO_LIMIT, Clock
from cpknight.core.errors import InputError, TimeLimitExceeded
from cpknight.formats.choices import Choices
from cpknight.formats.graphs import GRAPH_FORMATS, readings
from cpknight.graphs.distances import Distances
from cpknight.tours.base import TourProblem
from cpknight.tours.sources import keywords_for

# Reading may overrun the time limit by this much, as `unknown` with the problem says more than no answer.
_GRACE_SECONDS = 1.0


def _add_flags(command: ArgumentParser, several: bool) -> None:
    formats = ", ".join(GRAPH_FORMATS)
    command.add_argument("inputs", nargs="+" if several else 1, metavar="FILE", help="graphs; - is stdin")
    command.add_argument("--path", action="store_true", help="a path, which need not come back")
    command.add_argument("--start", metavar="N", help="the first node, as the file names it")
    command.add_argument("--end", metavar="N", help="the last node of a path")
    goals = command.add_mutually_exclusive_group()
    goals.add_argument("--cheapest", action="store_true", help="the least total weight, as for TSP files")
    goals.add_argument(
        "--longest",
        action="store_true",
        help="may skip nodes: the most weight, or without weights most moves",
    )
    command.add_argument("--format", metavar="F", help=f"{formats} (default: by content and suffix)")
    add = command.add_argument_group(
        "columns", "by their headers or, without any, by number from 1"
    ).add_argument
    add("--ends", nargs=2, metavar=("FROM", "TO"), help="the two ends of an edge")
    add("--weight", metavar="NAME", help="its weight; also an attribute in GraphML, GML and DOT")
    add("--coordinates", nargs="+", metavar="AXIS", help="those of a point: X Y, X Y Z, or LAT LON")
    add("--names", metavar="NAME", help="the points' names")
    add_rule_flags(command, "N")


def _cases(arguments: Namespace) -> Iterator[Case]:
    from cpknight.formats.graphs.reading import what_was_read

    if arguments.end is not None and not arguments.path:
        raise InputError(f"a cycle ends where it starts, so --end {arguments.end} needs --path")
    arguments.began = time.perf_counter()  # The time limit of a single problem counts from here.
    for file in arguments.inputs:
        name, found = input_name(file), list(_read_in_time(file, arguments))
        if found[0].is_inferred:
            remark(what_was_read(name, found))
        for number, reading in enumerate(found, 1):
            label = f"{name}, graph {number}" if len(found) > 1 else name
            try:
                problem = _problem(reading.graph, arguments)
            except InputError as error:
                raise InputError(f"{label}: {error}") from None
            yield Case(label, problem)


def _read_in_time(file: str, arguments: Namespace) -> Iterator[Any]:
    """The time limit is for each graph. It does not cover waiting for a pipe, nor a comparison's reading."""
    is_timed = arguments.time_limit is not None and arguments.command != "compare" and file != "-"
    choices = Choices(
        arguments.ends, arguments.weight, arguments.coordinates, arguments.names, arguments.longest
    )
    found = readings(file, arguments.format, choices)
    while True:
        try:
            with (Clock(arguments.time_limit + _GRACE_SECONDS) if is_timed else NO_LIMIT).in_force():
                reading = next(found, None)
        except TimeLimitExceeded:
            limit = f"the time limit of {arguments.time_limit:g} s"
            raise TimeLimitExceeded(f"{file}: {limit} ran out while the file was being read") from None
        if reading is None:
            return
        if file == "-":
            arguments.began = time.perf_counter()
        yield reading


def _problem(graph: Any, arguments: Namespace) -> TourProblem:
    texts = {"start": arguments.start} | ({"end": arguments.end} if arguments.path else {})
    ends = {end: parse_node(graph, text) for end, text in texts.items()}
    if not arguments.longest:
        kind = ck.HamiltonianPath if arguments.path else ck.HamiltonianCycle
        keywords = keywords_for(graph, cheapest=arguments.cheapest or arguments.weight is not None, **ends)
        return kind(graph, **with_node_rules(keywords, graph, arguments))
    refuse_beside_longest(arguments)
    if graph.graph.get("required"):
        raise InputError("the file has fixed edges, which --longest cannot keep")
    graph = graph.to_networkx() if isinstance(graph, Distances) else graph
    weight = "weight" if any("weight" in data for *_, data in graph.edges(data=True)) else None
    return (ck.LongestPath if arguments.path else ck.LongestCycle)(graph, weight=weight, **ends)


COMMAND = Command("visit every node of a graph once", _add_flags, _cases)
