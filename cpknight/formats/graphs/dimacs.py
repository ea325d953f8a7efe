"""DIMACS graphs: "p edge NODES EDGES", then "e U V" for each edge, or "a U V" for each arc.

The letters may be left out, which gives the form that programming contests use.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import dropwhile

import networkx as nx

from cpknight.core.clock import paced
from cpknight.core.errors import quote
from cpknight.core.words import plural
from cpknight.formats.graphs.building import Edge, build_graph, check_size
from cpknight.formats.graphs.values import as_count, is_number, number, numbered_node
from cpknight.formats.source import Line, Source, has_words

SIGNATURE = re.compile(
    r"^[ \t]*+(?:p[ \t,;]++(?:edges?|col|sp|tw|td|ds|cep|cnf|clq|graph)[ \t,;]++\d+[ \t,;]++\d"
    r"|p[ \t]++\d+[ \t]++0[ \t]*$"
    r"|[pe](?:[ \t,;]++\d+){2}(?:[ \t,;]*+\n\s*+(?:c\b.*\n\s*+)*+|[ \t]++)e(?:[ \t,;]++\d+){2})",
    re.IGNORECASE | re.MULTILINE,
)

_COMMENT = re.compile(r"c\b|[#%]", re.IGNORECASE)
# These lines give the geometry or the parameters from which a graph was generated.
_OPTIONAL_LINE = re.compile(r"[dvx][\s,;](?!.*[\s,;][ea][\s,;]+\d)", re.IGNORECASE)
_NAME = re.compile(r"c\s+NAME\s*:\s*(.+)")
_RECORD_START = re.compile(r"[\s,;](?=[eaEA][\s,;])")
_FIELD = re.compile(r'[^\s,;"]+')


@dataclass
class _Block:
    """One graph's lines."""

    line: int
    nodes: int
    edges: int | None
    is_bare: bool
    name: str = ""
    records: list[tuple[int, str, list[str]]] = field(default_factory=list)  # Line, letter and values.


def read(source: Source) -> Iterator[nx.Graph]:
    block, name = None, ""
    for line in source.lines():
        if named := _NAME.match(line.text):
            name = named[1]
        if _COMMENT.match(line.text) or _OPTIONAL_LINE.match(line.text):
            continue
        for fields in filter(None, map(_FIELD.findall, _RECORD_START.split(line.text))):
            letter = fields[0].lower()
            if letter == "p" or (block is None and is_number(letter)):
                if block is not None:
                    yield _graph(source, block)
                    name = ""
                block = _header(source, line, fields)
            elif block is not None and block.edges is None and not block.records and len(fields) == 1:
                block.edges = _header(source, line, fields).nodes  # The second count has a line of its own.
            elif block is not None:
                block.name = name
                block.records.append(_record(source, line, fields))
            elif has_words(line.text):
                break
            else:
                raise source.error(
                    f'{quote(line.text)} comes before any "p edge NODES EDGES" line', line.number
                )
    if block is None:
        raise source.error('the file has no "p edge NODES EDGES" line')
    yield _graph(source, block)


def _header(source: Source, line: Line, fields: list[str]) -> _Block:
    is_bare = is_number(fields[0])
    values = list(dropwhile(str.isalpha, fields))
    if fields[1:2] == ["cnf"]:
        raise source.error('"p cnf" begins a formula, not a graph', line.number)
    counts = [count for count in map(as_count, values[:2]) if count is not None]
    if not counts or len(counts) < len(values[:2]) or not (is_bare or len(values) == 2):
        raise source.error(f'{quote(line.text)} is not of the form "p edge NODES EDGES"', line.number)
    block = _Block(line.number, counts[0], counts[1] if len(counts) == 2 else None, is_bare)
    check_size(source, block.nodes, block.edges or 0, line.number)
    if rest := values[2:]:
        width = 3 if len(rest) == 3 * counts[1] else 2
        block.records = [_record(source, line, rest[i : i + width]) for i in range(0, len(rest), width)]
    return block


def _record(source: Source, line: Line, fields: list[str]) -> tuple[int, str, list[str]]:
    letter, values = ("", fields) if is_number(fields[0]) else (fields[0].lower(), fields[1:])
    if letter not in ("", "e", "a", "n") or len(values) not in (2, 3):
        raise source.error(f'{quote(" ".join(fields))} is not an edge such as "e 1 2"', line.number)
    return line.number, letter, values


def _graph(source: Source, block: _Block) -> nx.Graph:
    from_zero = block.is_bare and any(
        as_count(end) == 0 for *_, values in block.records for end in values[:2]
    )
    nodes = range(block.nodes) if from_zero else range(1, block.nodes + 1)
    edges: list[Edge] = []
    letters = set()
    for line, letter, values in paced(block.records):
        u = numbered_node(source, values[0], line, nodes)
        if letter == "n":  # A node's colour or supply, on which no tour depends.
            continue
        letters.add(letter == "a")
        if len(letters) > 1:
            raise source.error('the graph has both arcs ("a") and edges ("e")', line)
        weight = number(source, values[2], line, "a weight") if len(values) == 3 else None
        edges.append((u, numbered_node(source, values[1], line, nodes), weight))
    _check_edge_count(source, block, edges)
    graph = build_graph(source, nodes, edges, directed=True in letters)
    if block.name:
        graph.name = block.name
    return graph


def _check_edge_count(source: Source, block: _Block, edges: list[Edge]) -> None:
    """Some files list each edge both ways, and count it once."""
    check_size(source, edges=len(edges))
    if block.edges is None or block.edges == len(edges):
        return
    if len(edges) != 2 * block.edges or len({frozenset(edge[:2]) for edge in edges}) != block.edges:
        raise source.error(
            f"this promises {plural(block.edges, 'edge')}, but the file has {len(edges):,}", block.line
        )
