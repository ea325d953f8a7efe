"""`hamilton`: visit every node of a graph once."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator

from cpknight.cli.commands.common import (
    Case,
    Command,
    input_name,
)
from cpknight.cli.notation import parse_node
from cpknight.core.errors import InputError
from cpknight.tours.problem import HamiltonianCycle, HamiltonianPath


def _add_flags(command: ArgumentParser, several: bool) -> None:
    formats = "matrix, tsplib, dimacs, edgelist, arclist, graph6, sparse6, graphml or gml"
    command.add_argument("inputs", nargs="+" if several else 1, metavar="FILE", help="graphs; - is stdin")
    command.add_argument("--path", action="store_true", help="a path, which need not come back")
    command.add_argument("--start", metavar="N", help="the first node, as the file names it")
    command.add_argument("--end", metavar="N", help="the last node of a path")
    command.add_argument("--cheapest", action="store_true", help="the least total weight, as for TSP files")
    command.add_argument("--format", metavar="F", help=f"{formats} (default: by content and suffix)")


def _cases(arguments: Namespace) -> Iterator[Case]:
    from cpknight.formats.graphs import read_graphs

    if arguments.end is not None and not arguments.path:
        raise InputError(f"a cycle ends where it starts, so --end {arguments.end} needs --path")
    kind = HamiltonianPath if arguments.path else HamiltonianCycle
    ends = {"start": arguments.start} | ({"end": arguments.end} if arguments.path else {})
    for file in arguments.inputs:
        graphs = read_graphs(file, arguments.format)
        for number, graph in enumerate(graphs, 1):
            label = f"{input_name(file)}, graph {number}" if len(graphs) > 1 else input_name(file)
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


COMMAND = Command("visit every node of a graph once", _add_flags, _cases)
