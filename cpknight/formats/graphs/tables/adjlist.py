"""Adjacency lists: a node and its neighbours on each line, as in "a: b c" or "a b c"."""

import re
from dataclasses import dataclass
from typing import NamedTuple

import networkx as nx

from cpknight.core.clock import paced
from cpknight.core.errors import quote
from cpknight.formats.graphs.building import build_graph, check_size
from cpknight.formats.graphs.tables.table import SPACE, TOP_ROWS, Row, Table, split
from cpknight.formats.graphs.values import is_number, labels
from cpknight.formats.source import has_words

_NETWORKX_HEADER = re.compile(r"\s*+#.*\n# GMT .*\n#")
_MARKED = re.compile(r"""\s*+("[^"]*+"|(?:[^:"-]|-(?!>))++)\s*+(:|->)((?:[^:>"]|"[^"]*+")*+)""")


class _List(NamedTuple):
    line: int
    node: str
    neighbours: list[str]


@dataclass(frozen=True)
class AdjacencyLists:
    table: Table
    lists: list[_List]
    mark: str  # What follows each line's node: ":", "->" or nothing.

    @property
    def arcs(self) -> list[tuple[str, str]]:
        return [(each.node, neighbour) for each in self.lists for neighbour in each.neighbours]

    @property
    def is_symmetric(self) -> bool:
        arcs = set(self.arcs)
        return bool(arcs) and all(u != v and (v, u) in arcs for u, v in arcs)

    @property
    def is_evident(self) -> bool:
        """Without marks, it takes this to tell the lists from a damaged table of another form."""
        sizes = [len(each.neighbours) for each in self.lists]
        return sizes[0] > 0 and max(sizes) > 1 and self.is_symmetric

    @property
    def lists_edges_once(self) -> bool:
        """Whether no line names the node of an earlier one, which is how networkx writes two-way edges."""
        place = {each.node: i for i, each in enumerate(self.lists)}
        return self.mark != "->" and all(place.get(v, len(place)) >= place[u] for u, v in self.arcs)

    def graph(self, *, directed: bool = False) -> nx.Graph:
        arcs = self.arcs
        node_of = labels([*(each.node for each in self.lists), *(v for _, v in arcs)])
        check_size(self.table.source, len(node_of), len(arcs))
        directed = directed or not (self.is_symmetric or self.lists_edges_once)
        return build_graph(
            self.table.source,
            node_of.values(),
            ((node_of[u], node_of[v], None) for u, v in arcs),
            directed=directed,
        )


def parse(table: Table) -> AdjacencyLists:
    lists, mark = _marked_lists(table) or ([_plain_list(row) for row in table.rows], "")
    lists = _without_titles(table, lists, mark)
    lines: dict[str, int] = {}
    for each in lists:
        if each.node in lines:
            twice = f"{quote(each.node)} has a list on line {lines[each.node]} already"
            raise table.source.error(twice, each.line)
        lines[each.node] = each.line
    has_names = not any(map(is_number, lines))
    for each in paced(lists):
        for name in each.neighbours:
            if name not in lines and (re.search(r"[:=(){}>]", name) or (has_names and is_number(name))):
                raise table.source.error(f"{quote(name)} is not a node; weights need an edge list", each.line)
    return AdjacencyLists(table, lists, mark)


def is_declared(table: Table) -> bool:
    """Whether networkx wrote the file, or the lines read "a: b c", or "a -> b c" where c is no weight."""
    if _NETWORKX_HEADER.match(table.source.text):
        return True
    lists, mark = _marked_lists(table) or ([], "")
    nodes, neighbours = {each.node for each in lists}, {name for each in lists for name in each.neighbours}
    if mark != "->" or len(nodes) < len(lists):
        return mark == ":" and not nodes.isdisjoint(neighbours)
    rests = [each.neighbours for each in lists if each.node in neighbours]
    are_edges = all(len(rest) == 1 for rest in rests) or all(
        len(rest) == 2 and is_number(rest[1]) for rest in rests
    )
    return not are_edges


def _plain_list(row: Row) -> _List:
    return _List(row.line, row.fields[0], [name for name in row.fields[1:] if name])


def _marked_lists(table: Table) -> tuple[list[_List], str] | None:
    """The lists and their mark, if most lines have one."""
    texts = table.source.text.split("\n") if re.search(":|->", table.rows[-1].text) else []
    lines = (re.sub(r"\s#(\s.*)?$", "", texts[row.line - 1]) for row in paced(table.rows) if texts)
    matches = list(map(_MARKED.fullmatch, lines))
    if not matches or matches[-1] is None or 2 * matches.count(None) > len(matches):
        return None
    rests = [_without_brackets(match[3]) if match else "" for match in matches]
    names = {match[1].strip("\"' \t,;") for match in matches if match}
    separator = next((mark for mark in ";,|\t" if any(mark in rest for rest in rests)), SPACE)
    if separator == SPACE and names.issuperset(filter(None, rests)):
        separator = ","  # Each line has one neighbour, whose name may have spaces in it.
    lists = []
    for row, match, rest in zip(table.rows, matches, rests, strict=True):
        neighbours = [
            name
            for part in split(table.source, [(row.line, rest)], separator)
            for name in part.fields
            if name
        ]
        lists.append(_List(row.line, match[1].strip("\"' \t,;"), neighbours) if match else _plain_list(row))
    return lists, matches[-1][2]


def _without_brackets(text: str) -> str:
    """Python prints neighbours as ['a', 'b']."""
    text = text.strip(" \t,;")
    return re.sub(r"\B'|'\B", '"', text[1:-1]) if text[:1] + text[-1:] in ("[]", "{}") else text


def _without_titles(table: Table, lists: list[_List], mark: str) -> list[_List]:
    """A title or a header has words, and names no node. The number of nodes may stand there too."""
    for top, (first, row) in enumerate(zip(lists[:TOP_ROWS], table.rows, strict=False)):
        below = lists[top + 1 :]
        nodes = {each.node for each in below}
        neighbours = {name for each in below for name in each.neighbours}
        is_count = row.lone_count == len(below) and (row.text in nodes or row.text not in neighbours)
        if all(map(is_number, nodes)) or mark not in row.text:
            is_title = has_words(row.text)
        else:
            is_worded = has_words(row.text) and (bool(first.neighbours) or SPACE in first.node)
            is_title = is_worded and (nodes | neighbours).isdisjoint([first.node, *first.neighbours])
        if not below or first.node in neighbours - nodes or not (is_count or is_title):
            return lists[top:]
    return lists[TOP_ROWS:] or lists
