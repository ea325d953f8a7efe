"""Edge lists: two nodes a line, and perhaps a weight."""

import re
from dataclasses import dataclass
from typing import NamedTuple

import networkx as nx

from cpknight.core.clock import paced
from cpknight.core.errors import quote
from cpknight.core.words import plural
from cpknight.formats.graphs.building import Edge, build_graph, check_size
from cpknight.formats.graphs.tables.counts import counts_other_names
from cpknight.formats.graphs.tables.headers import WEIGHT, end_columns, plain_names
from cpknight.formats.graphs.tables.table import (
    TOP_ROWS,
    Row,
    Table,
    is_numbering,
    usual_width,
    with_index_column,
)
from cpknight.formats.graphs.tables.titles import first_edge
from cpknight.formats.graphs.values import Label, Number, is_number, labels, number, warn_of_thousands
from cpknight.formats.source import Source

_WEIGHT_ATTRIBUTE = re.compile(r"""['"]weight['"]: *(?:np\.\w+\()?['"]?([^,'")}]*)""")
_CONNECTORS = ("-", "--", "<->", "->")
_UNITS_OF_LENGTH = ("km", "kilometres", "kilometers", "miles", "metres", "meters")
# The columns that give an edge's direction, and what they say of one that is one-way.
_ONE_WAY = {"type": ("directed",), **dict.fromkeys(("directed", "oneway"), ("true", "yes", "y", "1"))}


class Columns(NamedTuple):
    """Where the parts of an edge stand in a row."""

    width: int
    source: int = 0
    target: int = 1
    weight: int | None = None


@dataclass(frozen=True)
class EdgeList:
    nodes: list[Label]
    edges: list[Edge]
    rows: list[Row]  # One for each edge.
    directed: bool
    has_header: bool
    count_rows: list[Row]

    def graph(self) -> nx.Graph:
        return build_graph(self.nodes, self.edges, directed=self.directed)

    def first_line_of(self, node: Label) -> int:
        return next(row.line for row, edge in zip(self.rows, self.edges, strict=True) if node in edge[:2])


def parse(table: Table, *, directed: bool = False) -> EdgeList:
    source, rows = table.source, table.rows
    header = _find_header(rows)
    if header is None:
        rows, is_one_way = _without_connectors(source, rows)
        top = first_edge(rows)
        top += counts_other_names(rows[top:])
        columns = _unnamed_columns(source, rows[top:])
    else:
        top = header + 1
        names = with_index_column(rows[header], rows[top:])
        columns = _named_columns(source, names, rows[top:])
        is_one_way = _says_one_way(source, names, rows[top:])
    body = rows[top:]
    if not body:
        raise source.error(f"{quote(rows[-1].text)} is not an edge, and none follows", rows[-1].line)
    named_edges = [_edge(source, row, columns, has_header=header is not None) for row in paced(body)]
    node_of = labels(name for u, v, _ in named_edges for name in (u, v))
    check_size(source, len(node_of), len(named_edges))
    edge_list = EdgeList(
        nodes=list(dict.fromkeys(node_of.values())),
        edges=[(node_of[u], node_of[v], weight) for u, v, weight in paced(named_edges)],
        rows=body,
        directed=directed or is_one_way,
        has_header=header is not None,
        count_rows=[row for row in rows[:top] if row.lone_count is not None],
    )
    _check_counts(source, edge_list)
    if columns.weight is not None:
        warn_of_thousands(source, ((row.line, row.field(columns.weight)) for row in body), table.separator)
    return edge_list


def names_its_ends(table: Table) -> bool:
    header = _find_header(table.rows)
    return header is not None and _ends(table.rows[header]) is not None


def _find_header(rows: list[Row]) -> int | None:
    """The index of the row that names the columns, or that leaves the corner blank above an index."""
    for i, row in enumerate(rows[:TOP_ROWS]):
        if (ends := _ends(row)) is not None:
            # A graph may have the nodes u and v.
            names = {row.fields[column] for column in ends}
            above = [other for other in rows[:i] if len(other.fields) == len(row.fields)]
            return i if all(names.isdisjoint(other.fields) for other in above + rows[i + 1 :]) else None
        has_blank_corner = not row.fields[0] and len(row.fields) in (3, 4)
        if has_blank_corner and is_numbering([other.fields[0] for other in rows[i + 1 :]]):
            return i
        if len(row.fields) > 1 and all(map(is_number, row.fields[:2])):
            break
    return None


def _ends(row: Row) -> tuple[int, int] | None:
    is_sentence = len(row.fields) > 3 and row.sounds_like_title
    if (
        is_sentence
        and row.text.count(" ") < len(row.fields)
        and not any(map(WEIGHT.match, plain_names(row.fields)))
    ):
        return None
    return end_columns(row.fields)


def _named_columns(source: Source, header: Row, body: list[Row]) -> Columns:
    names = plain_names(header.fields)
    ends = _ends(header) or (1, 2)
    no_weights = ("", "id", "index", "unnamed0", "directed", "oneway")
    others = [i for i, name in enumerate(names) if i not in ends and name not in no_weights]
    weights = [i for i in others if names[i] == "weight"] or [i for i in others if WEIGHT.match(names[i])]
    if len(weights) > 1:
        choices = " or ".join(quote(header.fields[i]) for i in weights[:2])
        raise source.error(f'the weight could be {choices}; call just one column "weight"', header.line)
    if not weights:
        weights = [i for i in others if 2 * sum(is_number(row.field(i)) for row in body) >= len(body)]
    if len(weights) > 1:
        weights = [i for i in weights if names[i] in _UNITS_OF_LENGTH][:1]
        taken = (
            f"the weights are those under {quote(header.fields[weights[0]])}" if weights else "none is used"
        )
        source.warn(
            f'several columns hold numbers, and {taken}; to choose one, call it "weight"', header.line
        )
    return Columns(len(names), *ends, weight=weights[0] if weights else None)


def _unnamed_columns(source: Source, body: list[Row]) -> Columns:
    width = usual_width(body) if body else 2
    if width > 3:
        row = next(row for row in body if len(row.fields) == width)
        raise source.error(
            f"{quote(row.text)} has {width} fields, but an edge is two nodes and perhaps a weight; "
            "a header such as source,target,weight or name,x,y picks the columns, "
            "and --format adjlist reads a node and its neighbours",
            row.line,
        )
    return Columns(3, weight=2) if width == 3 else Columns(2)


def _says_one_way(source: Source, header: Row, body: list[Row]) -> bool:
    return any(
        _all_or_none(source, body, [row.field(column).lower() in _ONE_WAY[name] for row in body])
        for column, name in enumerate(plain_names(header.fields))
        if name in _ONE_WAY
    )


def _without_connectors(source: Source, rows: list[Row]) -> tuple[list[Row], bool]:
    """The rows without blank fields or the dash of "a - b", and whether they were written "a -> b"."""
    plain, connected, arrows = [], [], []
    for row in rows:
        fields = [field for field in row.fields if field] if "" in row.fields else row.fields
        if len(fields) > 2 and fields[1] in _CONNECTORS:
            connected.append(row)
            arrows.append(fields[1] == "->")
            fields = [fields[0], *fields[2:]]
        plain.append(row if fields is row.fields else row._replace(fields=fields))
    return plain, _all_or_none(source, connected, arrows)


def _all_or_none(source: Source, rows: list[Row], directed: list[bool]) -> bool:
    if len(set(directed)) > 1:
        row = rows[directed.index(not directed[0])]
        raise source.error(f"with {quote(row.text)}, some edges are directed and some are not", row.line)
    return any(directed)


def _edge(source: Source, row: Row, columns: Columns, *, has_header: bool) -> tuple[str, str, Number | None]:
    width = len(row.fields)
    if width > columns.width or (width < columns.width and not has_header):
        expected = "the header has" if has_header else "an edge here has"
        found = f"{quote(row.text)} has {plural(width, 'field')}"
        advice = "" if has_header else "; --format adjlist reads a node and its neighbours"
        raise source.error(f"{found}, but {expected} {columns.width}{advice}", row.line)
    ends = row.field(columns.source), row.field(columns.target)
    for name in ends:
        if not name:
            raise source.error(f"{quote(row.text)} lacks a node at one end", row.line)
        if name[0] in '"{' or name[-1] in '":,;' or name in _CONNECTORS:
            raise source.error(f"{quote(name)} is not a node's name; write each edge as two names", row.line)
    return *ends, None if columns.weight is None else _weight(source, row, row.field(columns.weight))


def _weight(source: Source, row: Row, text: str) -> Number | None:
    if text.startswith("{") and text.endswith("}"):
        attribute = _WEIGHT_ATTRIBUTE.search(text)
        if attribute is None:
            return None
        text = attribute[1].strip()
    if not text:
        raise source.error(f"{quote(row.text)} lacks its weight", row.line)
    return number(source, text, row.line, "a weight")


def _check_counts(source: Source, edge_list: EdgeList) -> None:
    nodes, edges = len(edge_list.nodes), len(edge_list.edges)
    for row in edge_list.count_rows:
        if row.lone_count not in (nodes, edges):
            raise source.error(
                f"the count is {row.text}, but {plural(edges, 'edge')} on {plural(nodes, 'node')} follow; "
                "--format dimacs takes it as the number of nodes, some of them without edges",
                row.line,
            )
