"""Edge lists: two nodes a line, and perhaps a weight and a direction."""

import re
from dataclasses import dataclass, replace
from typing import cast

import networkx as nx

from cpknight.core.errors import quote
from cpknight.core.words import plural
from cpknight.formats.graphs.building import Edge, build_graph, check_size
from cpknight.formats.graphs.tables import headers
from cpknight.formats.graphs.tables.headers import Columns, has_all, has_roles, is_named, mentions
from cpknight.formats.graphs.tables.table import TOP_ROWS, Row, Table, is_numbering, usual_width
from cpknight.formats.graphs.values import Label, Number, is_number, labels, numbers
from cpknight.formats.source import has_words

_WEIGHT_ATTRIBUTE = re.compile(r"""['"]weight['"]: *(?:np\.\w+\()?['"]?([^,'")}]*)""")
_CONNECTORS = {"-": False, "--": False, "<->": False, "->": True}
_YES, _NO = ("yes", "y", "true", "1", "ja"), ("no", "n", "false", "0", "nein")
_BY_WORD = {
    "directed": True,
    "oneway": True,
    "undirected": False,
    "twoway": False,
    "both": False,
    "mutual": False,
}
# For each column that gives directions, whether each of its values says that the road is one-way.
_ONE_WAY = {
    **dict.fromkeys(
        ("oneway", "isoneway", "directed"), dict.fromkeys(_YES, True) | dict.fromkeys(("", *_NO), False)
    ),
    **dict.fromkeys(
        ("twoway", "bidirectional", "undirected"), dict.fromkeys(_NO, True) | dict.fromkeys(_YES, False)
    ),
    **dict.fromkeys(("type", "direction"), _BY_WORD),
}
_WAY_BACK = re.compile("reverse|back|return", re.IGNORECASE)
_QUALIFIERS = ("unit", "units", "currency", "closed", "blocked", "open", "active", "reversed")


@dataclass(frozen=True)
class EdgeList:
    columns: Columns  # Its body has a row for each edge.
    nodes: list[Label]
    edges: list[Edge]
    is_one_way: list[bool]  # For each edge.

    def graph(self, *, directed: bool = False) -> nx.Graph:
        """Among one-way roads, a two-way road is two arcs."""
        edges, has_arcs = self.edges, any(self.is_one_way)
        if has_arcs:
            edges = edges + [
                (v, u, weight)
                for (u, v, weight), is_arc in zip(edges, self.is_one_way, strict=True)
                if not is_arc
            ]
        return build_graph(self.columns.table.source, self.nodes, edges, directed=directed or has_arcs)


def by_header(table: Table) -> Columns | None:
    choices = table.source.choices
    if choices.ends is not None:
        return headers.under_header(table, has_all(choices.ends))
    columns = headers.under_header(table, lambda names: has_roles(names, "source", "target"))
    if columns is None:
        return None if choices.weight is None else headers.under_header(table, has_all([choices.weight]))
    # A graph may have the nodes u and v.
    names = {name for name in columns.names if is_named(name, "source") or is_named(name, "target")}
    others = [row for row in columns.above if len(row.fields) == len(columns.names)] + columns.body
    return columns if all(names.isdisjoint(row.fields) for row in others) else None


def by_content(table: Table) -> Columns:
    """Below any titles and counts."""
    rows = table.rows
    if (
        not rows[0].fields[0]
        and len(rows[0].fields) in (3, 4)
        and is_numbering([row.fields[0] for row in rows[1:]])
    ):
        rows = [Row.of(rows[0].line, ["edges"]), *(row.after(1) for row in rows[1:])]  # A data frame's index.
    if all(row.fields[0] for row in rows):  # Blanks between names only line them up.
        rows = [Row.of(row.line, filter(None, row.fields)) if "" in row.fields else row for row in rows]
    width = max(usual_width(rows), 2)
    top = next((i for i in range(min(TOP_ROWS, len(rows))) if not _stands_above(rows, i, width)), len(rows))
    if top == len(rows):
        raise table.source.error(f"{quote(rows[-1].text)} is not an edge, and none follows", rows[-1].line)
    return Columns(table, [""] * max(usual_width(rows[top:]), 2), rows[top:], rows[:top])


def _stands_above(rows: list[Row], place: int, width: int) -> bool:
    """Whether it is a count, or a title: words that name no node, in a row that is not like the others."""
    row = rows[place]
    if row.lone_count is not None or not any(map(str.isalpha, row.text)):
        return row.lone_count is not None and place < len(rows) - 1
    below = [other for other in rows[place + 1 :] if len(other.fields) == width]
    nodes = {
        name
        for other in below
        for name in other.fields[:2] + other.fields[2:3] * (other.fields[1] in _CONNECTORS)
    }
    if len(row.fields) <= width + 1 and any(name in nodes and not is_number(name) for name in row.fields[:2]):
        return False
    are_numbered = bool(below) and all(is_number(other.fields[0]) for other in below[len(below) // 2 :])
    if not has_words(row.text) and (len(row.fields) == 1 or any(name[0].isdigit() for name in row.fields)):
        return False
    lacks_weight = (
        bool(below) and _is_weight(below[-1].fields[-1]) and width > 2 and not _is_weight(row.fields[-1])
    )
    if len(row.fields) != width or lacks_weight:
        return True
    return bool(below) and (row.has_title_noun or (are_numbered and not any(map(is_number, row.fields))))


def _is_weight(text: str) -> bool:
    return re.match(r"[-+.]?[\d{]", text) is not None


def read(columns: Columns) -> EdgeList:
    source, body = columns.table.source, columns.body
    is_one_way = _directions(columns)
    if columns.header is None and source.choices.ends is None:
        columns, is_one_way = _without_connectors(columns)
    ends = _ends(columns)
    columns.check_widths("an edge")
    tails, heads = map(columns.texts, ends)
    node_of = labels(name for pair in zip(tails, heads, strict=True) for name in pair)
    for name in node_of:
        if not name or name[0] in '"{' or name[-1] in '":,;' or name in _CONNECTORS:
            row = next(row for row, *pair in zip(body, tails, heads, strict=True) if name in pair)
            fault = (
                f"{quote(name)} is not a node's name"
                if name
                else f"{quote(row.text)} lacks a node at one end"
            )
            raise source.error(f"{fault}; write each edge as two names", row.line)
    check_size(source, len(node_of), len(body))
    weights = _weights(columns, _weight_column(columns, ends))
    edges = list(zip(map(node_of.__getitem__, tails), map(node_of.__getitem__, heads), weights, strict=True))
    nodes = list(dict.fromkeys(node_of.values()))
    for row in columns.above:
        if row.lone_count not in (None, len(nodes), len(edges)):
            raise source.error(
                f"the count is {row.text}, but {plural(len(edges), 'edge')} on {plural(len(nodes), 'node')} "
                "follow; --format dimacs takes it as the number of nodes, some of them without edges",
                row.line,
            )
    return EdgeList(columns, nodes, edges, is_one_way)


def _without_connectors(columns: Columns) -> tuple[Columns, list[bool]]:
    """The rows without the dash of "a - b", and whether each was written "a -> b"."""
    body = columns.body
    if not any(row.field(1) in _CONNECTORS for row in body):
        return columns, [False] * len(body)
    is_one_way = [_CONNECTORS.get(row.field(1), False) for row in body]
    body = [
        Row.of(row.line, row.fields[:1] + row.fields[2:]) if row.field(1) in _CONNECTORS else row
        for row in body
    ]
    return replace(columns, names=[""] * max(usual_width(body), 2), body=body), is_one_way


def _ends(columns: Columns) -> list[int]:
    if (chosen := columns.table.source.choices.ends) is not None:
        return columns.chosen(chosen, "ends")
    if None not in (named := [columns.called("source"), columns.called("target")]):
        return cast(list[int], named)
    if len(columns.names) > 3:
        row = columns.header or next(row for row in columns.body if len(row.fields) > 3)
        raise columns.table.source.error(
            f"{quote(row.text)} has {len(row.fields)} fields, but an edge is two nodes and perhaps a weight; "
            "choose columns with --ends or --coordinates, or for lists of neighbours use --format adjlist",
            row.line,
        )
    if columns.header is None:
        return [0, 1]
    weight = columns.chosen([columns.table.source.choices.weight], "weight")
    if len(others := [column for column in range(len(columns.names)) if column not in weight]) < 2:
        raise columns.error("there are no columns for the two ends of an edge")
    return others


def _weight_column(columns: Columns, ends: list[int]) -> int | None:
    choices = columns.table.source.choices
    chosen = "weight" if choices.prefers_weight and has_all(["weight"])(columns.names) else choices.weight
    if chosen is not None:
        (column,) = columns.chosen([chosen], "weight")
        if column in ends:
            raise columns.error(f"{quote(chosen)} cannot be both an end and the weight")
        return column
    names = columns.names
    others = [column for column in range(len(names)) if column not in ends]
    if columns.header is not None:
        others = [
            i for i in others if not is_named(names[i], "id") and headers.plain(names[i]) not in _ONE_WAY
        ]
        for column in others:
            if (
                headers.plain(names[column]) in _QUALIFIERS
                and len(set(columns.texts(column))) > 1
                and not choices.ends
            ):
                raise columns.error(
                    f"{columns.listed([column])} may qualify the roads; work it into them and delete it, "
                    "or pass over it by naming the --ends"
                )
        known = [i for i in others if is_named(names[i], "weight") and any(columns.texts(i))]
        others = [i for i in others if i in known or columns.holds_numbers(i)]
        if known:
            others = [
                i for i in others if i in known or mentions(names[i], "weight") or _WAY_BACK.search(names[i])
            ]
    if len(others) > 1:
        raise columns.error(
            f"the weight could be {columns.listed(others)}; choose with --weight, or weight= in Python"
        )
    return others[0] if others else None


def _weights(columns: Columns, column: int | None) -> list[Number | None]:
    table, weights = columns.table, list[Number | None]([None] * len(columns.body))
    if column is None:
        return weights
    texts = dict(enumerate(columns.texts(column)))
    for place, text in list(texts.items()):
        if not text:
            raise table.source.error(
                f"{quote(columns.body[place].text)} lacks its weight", columns.body[place].line
            )
        if text[0] == "{" and text[-1] == "}":  # The attributes that networkx writes.
            if attribute := _WEIGHT_ATTRIBUTE.search(text):
                texts[place] = attribute[1].strip()
            else:
                del texts[place]
    lines = [columns.body[place].line for place in texts]
    for place, weight in zip(
        texts, numbers(table.source, list(texts.values()), lines, table.separator, "a weight"), strict=True
    ):
        weights[place] = weight
    return weights


def _directions(columns: Columns) -> list[bool]:
    """Whether each edge is one-way."""
    found = []
    for column, name in enumerate(map(headers.plain, columns.names)):
        if (meanings := _ONE_WAY.get(name)) is None:
            continue
        texts = columns.texts(column)
        said = {text: meanings.get(re.sub(r"(?<=\w)[-_ ]|\.0$", "", text.casefold())) for text in set(texts)}
        if name == "type" and not any(said.values()):  # The kind of road.
            continue
        for row, text in zip(columns.body, texts, strict=True):
            if said[text] is None:
                words = " or ".join(
                    next(word for word in meanings if meanings[word] is each) for each in (True, False)
                )
                raise columns.table.source.error(
                    f"{quote(text)} is no direction; under {columns.listed([column])}, write {words}",
                    row.line,
                )
        found.append([bool(said[text]) for text in texts])
    if any(other != found[0] for other in found):
        raise columns.error("two columns give the roads different directions; delete one")
    return found[0] if found else [False] * len(columns.body)
