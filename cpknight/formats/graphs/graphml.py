"""GraphML, in one pass. networkx drops some parallel edges, and overlooks an edge's own direction."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, NamedTuple
from xml.parsers import expat

import networkx as nx

from cpknight.core.clock import check_time
from cpknight.core.errors import InputError, quote
from cpknight.formats.graphs.building import Attributes, check_size, with_attributes
from cpknight.formats.source import Source

SIGNATURE = re.compile(r"<(?:\w+:)?graphml[\s>/]")

_TRUTH = {"true": True, "1": True, "false": False, "0": False}
_TYPES: dict[str, Callable[[str], Any]] = {
    **dict.fromkeys(("int", "integer", "long"), int),
    **dict.fromkeys(("float", "double"), float),
    "boolean": lambda text: _TRUTH[text.strip().lower()],
}
_FIRST_TAG = re.compile(r"^[ \t]*+(?=<)", re.MULTILINE)
_OWN_ENCODING = re.compile(rb"""<\?xml[^>]*encoding=["'](?!utf)""", re.IGNORECASE)


class _Key(NamedTuple):
    name: str
    scope: str
    type: str


@dataclass
class _Graph:
    directed: bool
    attributes: Attributes = field(default_factory=dict)
    nodes: dict[str, Attributes] = field(default_factory=dict)
    edges: list[tuple[str, str, Attributes]] = field(default_factory=list)
    is_one_way: list[bool] = field(default_factory=list)
    mentioned: dict[str, int] = field(
        default_factory=dict
    )  # The line on which an edge first names each node.


def read(source: Source) -> Iterator[nx.Graph]:
    for found in _Parser(source).graphs():
        for node, line in found.mentioned.items():
            # A file that declares no nodes at all leaves that to its edges.
            if found.nodes and node not in found.nodes:
                raise source.error(f"the edge leads to {quote(node)}, which is not a node", line)
        edges, directed = found.edges, any(found.is_one_way) if found.edges else found.directed
        if directed:
            edges += [
                (v, u, dict(data))
                for (u, v, data), is_arc in zip(edges, found.is_one_way, strict=True)
                if not is_arc
            ]
        graph = with_attributes(
            source, found.nodes or {node: {} for node in found.mentioned}, edges, directed=directed
        )
        if name := found.attributes.get("name"):
            graph.name = str(name)
        yield graph


class _Parser:
    def __init__(self, source: Source) -> None:
        self._source, self._expat, self._skipped_lines = source, expat.ParserCreate(), 0
        self._graphs: list[_Graph] = []
        self._keys: dict[str, _Key] = {}
        self._defaults: dict[_Key, Any] = {}
        self._open: list[tuple[str, Attributes]] = []  # Each open tag, with the attributes that it collects.
        self._key, self._text = _Key("", "", ""), list[str]()

    def graphs(self) -> list[_Graph]:
        source, parser = self._source, self._expat
        parser.EntityDeclHandler, parser.CharacterDataHandler = self._refuse_entity, self._text.append
        parser.StartElementHandler, parser.EndElementHandler = self._enter, self._leave
        # XML allows nothing before its declaration, not even a blank line.
        start = found.end() if (found := _FIRST_TAG.search(source.text)) else 0
        self._skipped_lines = source.line_at(start) - 1
        try:
            parser.Parse(source.data if _OWN_ENCODING.match(source.data) else source.text[start:], True)
        except InputError:
            raise
        except (expat.ExpatError, LookupError, ValueError) as error:
            raise self._error(f"this is not valid XML: {str(error).partition(': line')[0]}") from None
        return self._graphs

    def _error(self, message: str) -> InputError:
        return self._source.error(message, self._expat.CurrentLineNumber + self._skipped_lines)

    def _refuse_entity(self, name: str, *_: object) -> None:
        raise self._error(f"the XML entity {quote(name)} is refused, as entities can expand without limit")

    def _enter(self, qualified_tag: str, given: dict[str, str]) -> None:
        check_time()
        tag, parent = qualified_tag.rpartition(":")[2], self._open[-1][0] if self._open else None
        collected: Attributes = {}
        self._text.clear()
        if parent in ("data", "default", "content"):
            tag = "content"
        elif tag in ("graph", "node", "edge", "hyperedge"):
            if tag == "hyperedge" or parent != ("graphml" if tag == "graph" else "graph"):
                raise self._error(f"this <{tag}> is out of place; nested graphs and hyperedges are not read")
            collected = {
                key.name: value for key, value in self._defaults.items() if key.scope in (tag, "all")
            }
            {"graph": self._graph, "node": self._node, "edge": self._edge}[tag](given, collected)
        elif tag == "key":
            name = self._needed(given, "id", tag)
            self._key = self._keys[name] = _Key(
                given.get("attr.name", name), given.get("for", "all"), given.get("attr.type", "")
            )
        elif tag == "data":
            if (name := self._needed(given, "key", tag)) not in self._keys:
                raise self._error(f"no <key> has the id {quote(name)}")
            self._key = self._keys[name]
        self._open.append((tag, collected))

    def _leave(self, _: str) -> None:
        tag, text = self._open.pop()[0], "".join(self._text)
        if tag in ("data", "default") and text.strip() and self._open:
            value: Any = text
            with suppress(KeyError, ValueError):  # A weight that is no number gets its own message.
                value = _TYPES[self._key.type](text)
            if tag == "default":
                self._defaults[self._key] = value
            else:
                self._open[-1][1][self._key.name] = value
        self._text.clear()

    def _graph(self, given: dict[str, str], collected: Attributes) -> None:
        if (default := given.get("edgedefault", "undirected")) not in ("directed", "undirected"):
            raise self._error(f"edgedefault is {quote(default)}, but must be directed or undirected")
        self._graphs.append(_Graph(default == "directed", collected))

    def _node(self, given: dict[str, str], collected: Attributes) -> None:
        nodes = self._graphs[-1].nodes
        if (node := self._needed(given, "id", "node")) in nodes:
            raise self._error(f"the node {quote(node)} is declared twice")
        nodes[node] = collected

    def _edge(self, given: dict[str, str], collected: Attributes) -> None:
        graph, (u, v) = self._graphs[-1], (self._needed(given, end, "edge") for end in ("source", "target"))
        if (directed := given.get("directed", str(graph.directed)).strip().lower()) not in _TRUTH:
            raise self._error(f"directed is {quote(directed)}, but must be true, false, 1 or 0")
        if "id" in given:
            collected["id"] = given["id"]
        graph.edges.append((u, v, collected))
        graph.is_one_way.append(_TRUTH[directed])
        for node in (u, v):
            graph.mentioned.setdefault(node, self._expat.CurrentLineNumber + self._skipped_lines)
        if len(graph.edges) % 10_000 == 0:
            check_size(self._source, len(graph.nodes), len(graph.edges))

    def _needed(self, given: dict[str, str], name: str, tag: str) -> str:
        if name not in given:
            raise self._error(f"this <{tag}> has no {name}")
        return given[name]
