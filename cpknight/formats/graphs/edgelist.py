"""Edge lists: two nodes a line, and perhaps a weight."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import networkx as nx

from cpknight.core.errors import quote
from cpknight.core.words import plural
from cpknight.formats.graphs import dimacs
from cpknight.formats.graphs.building import Edge, build_graph, check_size
from cpknight.formats.graphs.table import TOP_ROWS, Row, is_numbering, split_rows, usual_width
from cpknight.formats.graphs.values import Label, Number, as_count, is_number, labels, number
from cpknight.formats.source import Source, has_words

_NODE = "(?:node|vertex|city|point|id|name)"
_SOURCE_COLUMN = re.compile(rf"{_NODE}?(?:source|src|from|start|origin|tail|u){_NODE}*|{_NODE}[1a]")
_TARGET_COLUMN = re.compile(rf"{_NODE}?(?:target|dst|to|end|dest|destination|head|v){_NODE}*|{_NODE}[2b]")
_WEIGHT_COLUMN = re.compile("w$|weight|cost|dist|length")
_WEIGHT_ATTRIBUTE = re.compile(r"""['"]weight['"]: *(?:np\.\w+\()?['"]?([^,'")}]*)""")
_CONNECTORS = ("-", "--", "<->", "->")


class Columns(NamedTuple):
    """Where the parts of an edge stand in a row."""

    width: int
    source: int = 0
    target: int = 1
    weight: int | None = None
    kind: int | None = None  # Gephi writes "Directed" or "Undirected" there.


@dataclass(frozen=True)
class EdgeList:
    nodes: list[Label]
    edges: list[Edge]
    rows: list[Row]  # One for each edge.
    directed: bool
    has_header: bool
    count_row: Row | None

    def graph(self) -> nx.Graph:
        return build_graph(self.nodes, self.edges, directed=self.directed)

    def first_line_of(self, node: Label) -> int:
        return next(row.line for row, edge in zip(self.rows, self.edges, strict=True) if node in edge[:2])


def read(source: Source, *, directed: bool = False) -> Iterator[nx.Graph]:
    rows = split_rows(source)
    if not names_its_ends(rows) and dimacs.opens_with_counts(rows) is dimacs.Verdict.YES:
        yield from dimacs.read(source, directed=directed)
    else:
        yield parse(source, rows, directed=directed).graph()


def read_arcs(source: Source) -> Iterator[nx.Graph]:
    return read(source, directed=True)


def parse(source: Source, rows: list[Row], *, directed: bool = False) -> EdgeList:
    header = find_header(rows)
    if header is None:
        rows, has_arrows = _without_connectors(source, rows)
        top = _first_edge(rows)
        columns = _unnamed_columns(source, rows[top:])
        directed |= has_arrows
    else:
        top = header + 1
        columns = _named_columns(source, rows[header], rows[top:])
        directed |= _says_directed(source, rows[top:], columns)
    if top == len(rows):
        raise source.error(f"{quote(rows[-1].text)} is not an edge, and none follows", rows[-1].line)
    named_edges = [_edge(source, row, columns, has_header=header is not None) for row in rows[top:]]
    node_of = labels(name for u, v, _ in named_edges for name in (u, v))
    check_size(source, len(node_of), len(named_edges))
    edge_list = EdgeList(
        nodes=list(dict.fromkeys(node_of.values())),
        edges=[(node_of[u], node_of[v], weight) for u, v, weight in named_edges],
        rows=rows[top:],
        directed=directed,
        has_header=header is not None,
        count_row=next((row for row in rows[:top] if row.lone_count is not None), None),
    )
    _check_count(source, edge_list)
    return edge_list


def find_header(rows: list[Row]) -> int | None:
    """The index of the row that names the columns, or that leaves the corner blank above an index."""
    for i, row in enumerate(rows[:TOP_ROWS]):
        below = rows[i + 1 :]
        if (ends := _end_columns(row)) is not None:
            # A graph may have the nodes u and v.
            names = {row.fields[column] for column in ends}
            above = [other for other in rows[:i] if len(other.fields) == len(row.fields)]
            return i if all(names.isdisjoint(other.fields) for other in above + below) else None
        if (
            not row.fields[0]
            and len(row.fields) in (3, 4)
            and is_numbering([other.fields[0] for other in below])
        ):
            return i
        if len(row.fields) > 1 and all(map(is_number, row.fields[:2])):
            break
    return None


def names_its_ends(rows: list[Row]) -> bool:
    header = find_header(rows)
    return header is not None and _end_columns(rows[header]) is not None


def _column_names(header: Row) -> list[str]:
    return [re.sub(r"[\W_]", "", field.lower()) for field in header.fields]


def _end_columns(header: Row) -> tuple[int, int] | None:
    names = _column_names(header)
    sources = [i for i, name in enumerate(names) if _SOURCE_COLUMN.fullmatch(name)]
    targets = [i for i, name in enumerate(names) if _TARGET_COLUMN.fullmatch(name)]
    is_title = len(names) > 3 and header.sounds_like_title and not any(map(_WEIGHT_COLUMN.match, names))
    return (sources[0], targets[0]) if sources and targets and not is_title else None


def _named_columns(source: Source, header: Row, body: list[Row]) -> Columns:
    if body and usual_width(body) == len(header.fields) + 1 and is_numbering([row.fields[0] for row in body]):
        header = header._replace(fields=["", *header.fields])  # A printed data frame's index has no name.
    names = _column_names(header)
    ends = _end_columns(header) or (1, 2)
    others = [
        i for i, name in enumerate(names) if i not in ends and name not in ("", "id", "index", "unnamed0")
    ]
    weights = [i for i in others if names[i] == "weight"] or [
        i for i in others if _WEIGHT_COLUMN.match(names[i])
    ]
    if len(weights) > 1:
        choices = " or ".join(quote(header.fields[i]) for i in weights[:2])
        raise source.error(f'the weight could be {choices}; call just one column "weight"', header.line)
    if not weights:
        numeric = [i for i in others if 2 * sum(is_number(_field(row, i)) for row in body) >= len(body)]
        weights = numeric if len(numeric) == 1 else []
    kind = names.index("type") if "type" in names else None
    return Columns(len(names), *ends, weight=weights[0] if weights else None, kind=kind)


def _unnamed_columns(source: Source, body: list[Row]) -> Columns:
    width = usual_width(body) if body else 2
    if width > 3:
        row = next(row for row in body if len(row.fields) == width)
        raise source.error(
            f"{quote(row.text)} has {width} fields, but an edge is two nodes and perhaps a weight; "
            "a header such as source,target,weight picks those out",
            row.line,
        )
    return Columns(3, weight=2) if width == 3 else Columns(2)


def _says_directed(source: Source, body: list[Row], columns: Columns) -> bool:
    if columns.kind is None:
        return False
    return _all_or_none(source, body, [_field(row, columns.kind).lower() == "directed" for row in body])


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


def _first_edge(rows: list[Row]) -> int:
    """The index of the first row that is an edge, sound or damaged, and not a title or a count."""
    width = max(usual_width(rows), 2)
    uses = Counter(name for row in rows if len(row.fields) == width for name in row.fields[:2])
    top_names = {name for row in rows[:TOP_ROWS] for name in row.fields}
    has_count = False
    for i, row in enumerate(rows[:TOP_ROWS]):
        if row.lone_count is not None and not has_count:
            has_count = True
            continue
        others = uses - Counter(row.fields[:2] if len(row.fields) == width else ())
        names = {name for name in others if not is_number(name)}
        numbered = (
            len(names) < len(others) and names <= top_names and all(others[name] == 1 for name in names)
        )
        if not _is_title(row, width, names, numbered):
            return i
    return min(len(rows), TOP_ROWS)


def _is_title(row: Row, width: int, names: set[str], numbered: bool) -> bool:
    """`names` are the nodes with names on the other rows, and `numbered` says that the graph has none."""
    words = re.findall(r"[^\s,;|]+", row.text)
    numbers = [is_number(word) for word in words]
    if any(len(parts) <= width + 1 and not names.isdisjoint(parts) for parts in (words, row.fields)):
        return False
    if numbers[:2] == [True, True] or 2 * sum(numbers) > len(words):
        return False
    is_lone_name = len(words) == 1 and not numbered
    if (is_lone_name or any(word[0].isdigit() for word in words)) and not has_words(row.text):
        return False
    has_weight = width == 3 and re.match(r"[-+.]?[\d{]", row.fields[-1]) is not None
    if len(row.fields) != width or (width == 3 and not has_weight):
        return names.isdisjoint(row.fields[:2]) or len(row.fields) > width + 1
    return row.has_title_noun or (numbered and not any(numbers))


def _field(row: Row, column: int) -> str:
    return row.fields[column] if column < len(row.fields) else ""


def _edge(source: Source, row: Row, columns: Columns, *, has_header: bool) -> tuple[str, str, Number | None]:
    width = len(row.fields)
    if width > columns.width or (width < columns.width and not has_header):
        expected = "the header has" if has_header else "an edge here has"
        found = f"{quote(row.text)} has {plural(width, 'field')}"
        raise source.error(f"{found}, but {expected} {columns.width}", row.line)
    ends = _field(row, columns.source), _field(row, columns.target)
    for name in ends:
        if not name:
            raise source.error(f"{quote(row.text)} lacks a node at one end", row.line)
        if name[0] in '"{' or name[-1] in '":,;' or name in _CONNECTORS:
            raise source.error(f"{quote(name)} is not a node's name; write each edge as two names", row.line)
    return *ends, None if columns.weight is None else _weight(source, row, _field(row, columns.weight))


def _weight(source: Source, row: Row, text: str) -> Number | None:
    if text.startswith("{") and text.endswith("}"):
        attribute = _WEIGHT_ATTRIBUTE.search(text)
        if attribute is None:
            return None
        text = attribute[1].strip()
    if not text:
        raise source.error(f"{quote(row.text)} lacks its weight", row.line)
    return number(source, text, row.line, "a weight")


def _check_count(source: Source, edge_list: EdgeList) -> None:
    if (row := edge_list.count_row) is None:
        return
    nodes, edges = len(edge_list.nodes), len(edge_list.edges)
    if as_count(row.text) not in (nodes, edges):
        raise source.error(
            f"the count is {row.text}, but {plural(edges, 'edge')} on {plural(nodes, 'node')} follow; "
            "--format dimacs takes it as the number of nodes, some of them without edges",
            row.line,
        )
