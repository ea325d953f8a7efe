"""GraphML, read by networkx after a check for what it would expand, invent or leave out."""

import copy
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field
from xml.etree import ElementTree
from xml.parsers import expat

import networkx as nx

from cpknight.core.clock import check_time
from cpknight.core.errors import InputError, quote
from cpknight.formats.graphs.building import adopt, check_size, complaint
from cpknight.formats.source import Source

SIGNATURE = re.compile(r"<(?:\w+:)?graphml[\s>/]")

_TRUTH = {"true": True, "1": True, "false": False, "0": False}
_FIRST_TAG = re.compile(r"^[ \t]*+(?=<)", re.MULTILINE)
_ROOT_WITHOUT_NAMESPACE = re.compile(r"<graphml(?![^>]*\sxmlns\s*=)")


@dataclass
class _Outline:
    """The nodes that one graph declares, and the line on which its edges first name each."""

    declared: set[str] = field(default_factory=set)
    mentioned: dict[str, int] = field(default_factory=dict)


def read(source: Source) -> Iterator[nx.Graph]:
    # XML allows nothing before its declaration, not even a blank line.
    start = found.end() if (found := _FIRST_TAG.search(source.text)) else 0
    xml = _ROOT_WITHOUT_NAMESPACE.sub(
        f'<graphml xmlns="{nx.GraphMLReader.NS_GRAPHML}"', source.text[start:], 1
    )
    _Checker(source, source.line_at(start) - 1).check(xml)
    try:
        with warnings.catch_warnings(action="ignore"):
            graphs = list(nx.GraphMLReader()(string=_spelled_out(xml)))
    except Exception as error:  # networkx lets errors of every kind through.
        raise source.error(f"this is not valid GraphML: {complaint(error)}") from None
    for graph in graphs:
        yield adopt(source, graph, list(graph))


def _spelled_out(xml: str) -> str:
    """The same graphs, without two things that networkx gets wrong: an edge's own direction, and the
    default of a key that is for all elements."""
    root = ElementTree.fromstring(xml)
    for key in root.iterfind("{*}key"):
        if key.get("for", "all") == "all":
            key.set("for", "edge")
    for graph in root.iterfind("{*}graph"):
        default = graph.get("edgedefault") == "directed"
        edges = graph.findall("{*}edge")
        one_way = [_TRUTH.get(edge.attrib.pop("directed", "").strip().lower(), default) for edge in edges]
        directed = any(one_way) if edges else default
        graph.set("edgedefault", "directed" if directed else "undirected")
        if directed:
            graph.extend([_way_back(edge) for edge, is_arc in zip(edges, one_way, strict=True) if not is_arc])
    return ElementTree.tostring(root, encoding="unicode")


def _way_back(edge: ElementTree.Element) -> ElementTree.Element:
    back = copy.deepcopy(edge)
    back.attrib.update(source=edge.attrib["target"], target=edge.attrib["source"])
    return back


class _Checker:
    def __init__(self, source: Source, skipped_lines: int) -> None:
        self.source = source
        self.skipped_lines = skipped_lines
        self.parser = expat.ParserCreate()
        self.open_tags: list[str] = []
        self.outlines: list[_Outline] = []
        self.nodes = self.edges = 0

    def check(self, xml: str) -> None:
        self.parser.EntityDeclHandler = self._refuse_entity
        self.parser.StartElementHandler = self._enter
        self.parser.EndElementHandler = lambda _: self.open_tags.pop()
        try:
            self.parser.Parse(xml, True)
        except expat.ExpatError as error:
            message = f"this is not valid XML: {expat.ErrorString(error.code)}"
            raise self.source.error(message, error.lineno + self.skipped_lines) from None
        check_size(self.source, self.nodes, self.edges)
        for outline in self.outlines:
            for node, line in outline.mentioned.items():
                # A file that declares no nodes at all leaves that to its edges.
                if outline.declared and node not in outline.declared:
                    raise self.source.error(f"the edge leads to {quote(node)}, which is not a node", line)

    @property
    def line(self) -> int:
        return self.parser.CurrentLineNumber + self.skipped_lines

    def _error(self, message: str) -> InputError:
        return self.source.error(message, self.line)

    def _refuse_entity(self, name: str, *_: object) -> None:
        raise self._error(f"the XML entity {quote(name)} is refused, as entities can expand without limit")

    def _enter(self, qualified_tag: str, attributes: dict[str, str]) -> None:
        check_time()
        tag = qualified_tag.rpartition(":")[2]
        parents, is_content = self.open_tags[-1:], "data" in self.open_tags[:4]
        self.open_tags.append(tag)
        if is_content or tag not in ("graph", "node", "edge"):
            return
        if parents != (["graphml"] if tag == "graph" else ["graph"]):
            raise self._error(f"this <{tag}> is out of place; nested graphs are not read")
        if tag == "graph":
            if (default := attributes.get("edgedefault", "directed")) not in ("directed", "undirected"):
                raise self._error(f"edgedefault is {quote(default)}, but must be directed or undirected")
            self.outlines.append(_Outline())
        elif tag == "node":
            self._declare(self._attribute(attributes, "id"))
        else:
            self.edges += 1
            if (directed := attributes.get("directed", "0")).strip().lower() not in _TRUTH:
                raise self._error(f"directed is {quote(directed)}, but must be true, false, 1 or 0")
            for end in ("source", "target"):
                self.outlines[-1].mentioned.setdefault(self._attribute(attributes, end), self.line)

    def _declare(self, node: str) -> None:
        if node in self.outlines[-1].declared:
            raise self._error(f"the node {quote(node)} is declared twice")
        self.outlines[-1].declared.add(node)
        self.nodes += 1

    def _attribute(self, attributes: dict[str, str], name: str) -> str:
        if name not in attributes:
            raise self._error(f"this <{self.open_tags[-1]}> has no {name}")
        return attributes[name]
