"""GML, read by networkx."""

import re
from collections.abc import Iterator

import networkx as nx

from cpknight.core.clock import paced
from cpknight.formats.graphs.building import check_size, complaint, with_attributes
from cpknight.formats.source import Source

# On one line, the graph may follow keys such as Creator and Version.
SIGNATURE = re.compile(r'^[ \t]*+(?:\w++[ \t]++(?:"[^"\n]*+"|[-+.\d]++)[ \t]++)*+graph\s*+\[', re.MULTILINE)

_STRUCTURE = re.compile(r'"[^"]*+"|#.*|(\bgraph\s*+\[|\[|\])')
_POSITION = re.compile(r" at \((\d+), \d+\)")
_BARE_EXPONENT = re.compile(r'("[^"]*")|(?<=\s)([-+]?\d+)(?=[eE][-+]?\d)')


def read(source: Source) -> Iterator[nx.Graph]:
    nodes, edges = (len(re.findall(rf"\b{kind}\s*+\[", source.text)) for kind in ("node", "edge"))
    check_size(source, nodes, edges)
    if (first := SIGNATURE.search(source.text)) is None:
        raise source.error('the file has no "graph [", with which GML begins')
    depth, start = 0, None
    for found in paced(_STRUCTURE.finditer(source.text, first.start())):
        if found[1] is not None and found[1] != "]":
            start, depth = found.end() if depth == 0 and found[1] != "[" else start, depth + 1
        elif found[1] is not None and (depth := depth - 1) <= 0 and start is not None:
            yield _graph(source, start, found.end())
            start = None
    if depth:
        raise source.error("this is not valid GML: its brackets do not match")


def _graph(source: Source, start: int, end: int) -> nx.Graph:
    # networkx would read the weight 1e+03 as 1, followed by an attribute "e".
    text = _BARE_EXPONENT.sub(lambda found: found[1] or f"{found[2]}.0", source.text[start:end])
    try:
        # Only networkx asks a file to announce its parallel edges.
        parsed = nx.parse_gml(f"graph [ multigraph 1 {text}".split("\n"), label=None)
    except Exception as error:  # networkx lets errors of every kind through.
        position = _POSITION.search(str(error))
        line = source.line_at(start) + int(position[1]) - 1 if position else None
        raise source.error(f"this is not valid GML: {_POSITION.sub('', complaint(error))}", line) from None
    name_of = dict(zip(parsed, _names(parsed), strict=True))
    nodes = {name_of[node]: attributes for node, attributes in parsed.nodes(data=True)}
    edges = [(name_of[u], name_of[v], attributes) for u, v, attributes in parsed.edges(data=True)]
    graph = with_attributes(source, nodes, edges, directed=parsed.is_directed())
    if parsed.name:
        graph.name = str(parsed.name)
    return graph


def _names(graph: nx.Graph) -> list[str]:
    """The nodes' labels if those tell them apart, and otherwise their ids."""
    names = [str(label) for _, label in graph.nodes(data="label", default="")]
    if "" in names or len(set(names)) < len(names):
        return [str(node) for node in graph]
    for _, attributes in graph.nodes(data=True):
        del attributes["label"]
    return names
