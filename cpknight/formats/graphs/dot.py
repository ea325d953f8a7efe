"""Graphviz DOT, by the grammar of its manual. pydot refuses some valid files, and misreads others."""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise, product
from typing import NamedTuple

import networkx as nx

from cpknight.core.clock import check_time
from cpknight.core.errors import InputError, quote
from cpknight.formats.graphs.building import Attributes, Edge, build_graph, check_size, weight_key, weight_of
from cpknight.formats.graphs.values import Number, as_number, labels
from cpknight.formats.source import Source

_QUOTED = r'"(?:[^"\\]|\\.)*+"'
_GAP = r"(?:\s|/\*.*?\*/|//[^\n]*+|\#[^\n]*+)*+"
_OPENING = rf"(?:strict\b{_GAP})?(?:di)?graph\b{_GAP}(?:{_QUOTED}|<[^<>]*+>|[-\w.]*+){_GAP}\{{"
_FLAGS = re.IGNORECASE | re.MULTILINE | re.DOTALL
SIGNATURE = re.compile(rf"\A{_GAP}{_OPENING}|(?:^|(?<=\*/))[ \t]*+{_OPENING}", _FLAGS)

_TOKEN = re.compile(
    rf"{_GAP}(?:(?P<quoted>{_QUOTED})|(?P<sign>--|->|[][{{}}=;,:+<]|\Z)"
    r"|(?P<id>-?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?(?![\w.])|[\w\x80-\U0010ffff]++))",
    _FLAGS,
)
_BRACKET = re.compile("[<>]")
_KEYWORDS = ("strict", "graph", "digraph", "subgraph", "node", "edge")
_DEEPEST_NESTING = 100


class _Token(NamedTuple):
    kind: str  # "id", or else the keyword or the sign itself.
    text: str
    place: int


@dataclass
class _Scope:
    """A graph or a subgraph. One that has a name may be opened again, and then goes on as it was."""

    parent: _Scope | None = None
    nodes: dict[str, None] = field(default_factory=dict)
    own_defaults: Attributes = field(default_factory=dict)
    subgraphs: dict[str, _Scope] = field(default_factory=dict)

    @property
    def defaults(self) -> Attributes:
        return (self.parent.defaults if self.parent else {}) | self.own_defaults

    def add(self, node: str) -> None:
        if node not in self.nodes:
            self.nodes[node] = None
            if self.parent:
                self.parent.add(node)


def read(source: Source) -> Iterator[nx.Graph]:
    if (found := SIGNATURE.search(source.text)) is None:
        raise source.error('the file has no "graph {" or "digraph {", with which DOT begins')
    parser = _Parser(source, found.start())
    while parser.token.kind:
        yield parser.graph()


def _tokens(source: Source, place: int) -> Iterator[_Token]:
    text = source.text
    while found := _TOKEN.match(text, place):
        word, start, place = found[found.lastgroup or 0], found.start(found.lastgroup or 0), found.end()
        if found["quoted"]:
            yield _Token(
                "id",
                re.sub(r'\\(?:\n|(")|(\\))', lambda each: each[1] or 2 * (each[2] or ""), word[1:-1]),
                start,
            )
        elif word == "<":  # An HTML string runs to its matching bracket.
            depth = 1
            while depth and (bracket := _BRACKET.search(text, place)):
                depth, place = depth + (1 if bracket[0] == "<" else -1), bracket.end()
            yield _Token("<" if depth else "id", text[start + 1 : place - 1], start)
        else:
            yield _Token("id" if found["id"] and word.lower() not in _KEYWORDS else word.lower(), word, start)
    place = len(text) - len(text[place:].lstrip())
    yield _Token("?", text[place : place + 20].partition("\n")[0], place)


class _Parser:
    def __init__(self, source: Source, place: int) -> None:
        self._source, self._tokens = source, _tokens(source, place)
        self.token = next(self._tokens)
        self._is_strict = self._is_directed = False
        # In a strict graph an edge is known by its ends, and in any graph by its ends and a key.
        self._links: dict[Hashable, tuple[str, str, Attributes]] = {}

    def graph(self) -> nx.Graph:
        self._is_strict, self._links, scope = self._takes("strict"), {}, _Scope()
        if not (is_directed := self._takes("digraph")):
            self._expect("graph")
        self._is_directed, name = is_directed, self._id() if self.token.kind == "id" else ""
        self._statements(scope, 0)
        self._takes(";")
        graph = _graph(
            self._source, list(scope.nodes), list(self._links.values()), "forward" if is_directed else "none"
        )
        if name:
            graph.name = name
        return graph

    def _statements(self, scope: _Scope, depth: int) -> None:
        if depth > _DEEPEST_NESTING:
            raise self._source.error(f"subgraphs are nested more than {_DEEPEST_NESTING} deep")
        self._expect("{")
        while not self._takes("}"):
            check_time()
            if self._takes("edge"):
                scope.own_defaults |= self._attributes()
            elif self._takes("node") or self._takes("graph"):
                self._attributes()
            elif self.token.kind != ";":
                self._nodes_or_edges(scope, depth)
            self._takes(";")

    def _nodes_or_edges(self, scope: _Scope, depth: int) -> None:
        groups = [self._group(scope, depth)]
        while self.token.kind in ("--", "->"):
            if (self.token.kind == "->") != self._is_directed:
                raise self._error(
                    f'"{self.token.kind}" cannot join the nodes of a {"di" * self._is_directed}graph'
                )
            self._expect(self.token.kind)
            groups.append(self._group(scope, depth))
        given = self._attributes()
        for tails, heads in pairwise(groups):
            check_size(self._source, edges=len(self._links) + len(tails) * len(heads))
            for u, v in product(tails, heads):
                ends = (u, v) if self._is_directed or u < v else (v, u)
                key = ends if self._is_strict else (ends, given.get("key", len(self._links)))
                self._links.setdefault(key, (u, v, scope.defaults))[2].update(given)

    def _group(self, scope: _Scope, depth: int) -> list[str]:
        """The nodes of a subgraph or of a list. A setting such as rankdir=LR has none."""
        if self.token.kind in ("subgraph", "{"):
            inner = _Scope(scope)
            if self._takes("subgraph") and self.token.kind == "id":
                inner = scope.subgraphs.setdefault(self._id(), inner)
            self._statements(inner, depth + 1)
            return list(inner.nodes)
        nodes: list[str] = []
        while not nodes or self._takes(","):
            nodes.append(self._id())
            if self._takes("="):
                self._id()
                return []
            while self._takes(":"):  # A port only says where an edge is drawn.
                self._id()
            scope.add(nodes[-1])
        return nodes

    def _attributes(self) -> Attributes:
        given = {}
        while self._takes("["):
            while not self._takes("]"):
                name = self._id()
                given[name] = self._id() if self._takes("=") else "true"
                if not self._takes(","):
                    self._takes(";")
        return given

    def _id(self) -> str:
        text = self._expect("id")
        while self._takes("+"):
            text += self._expect("id")
        return text

    def _takes(self, kind: str) -> bool:
        if is_there := self.token.kind == kind:
            self.token = next(self._tokens)
        return is_there

    def _expect(self, kind: str) -> str:
        text = self.token.text
        if not self._takes(kind):
            raise self._error(
                f"this is not valid DOT: {f'near {quote(text)}' if self.token.kind else 'it ends too soon'}"
            )
        return text

    def _error(self, message: str) -> InputError:
        return self._source.error(message, self._source.line_at(self.token.place))


def _graph(
    source: Source, nodes: list[str], links: list[tuple[str, str, Attributes]], usual_arrow: str
) -> nx.Graph:
    """An edge runs as its arrows are drawn."""
    node_of, arrows = labels(nodes), [attributes.get("dir") or usual_arrow for *_, attributes in links]
    if len(set(node_of.values())) < len(nodes):  # In DOT, 1 and 1.0 are two nodes.
        node_of = {name: name for name in nodes}
    directed = "forward" in arrows or "back" in arrows
    edges: list[Edge] = []
    for (u, v, _), arrow, weight in zip(links, arrows, _weights(source, links), strict=True):
        if arrow != "back":
            edges.append((node_of[u], node_of[v], weight))
        if directed and arrow != "forward":
            edges.append((node_of[v], node_of[u], weight))
    return build_graph(source, node_of.values(), edges, directed=directed)


def _weights(source: Source, links: list[tuple[str, str, Attributes]]) -> list[Number | None]:
    """People often write a distance as the edge's label, so that it shows in the picture."""
    if key := weight_key(source, {key for *_, given in links for key in given}, ("weight", "len")):
        return [weight_of(source, given[key], u, v) if given.get(key) else None for u, v, given in links]
    weights = [as_number(given.get("label", "").strip()) for *_, given in links]
    return [None] * len(weights) if None in weights else weights
