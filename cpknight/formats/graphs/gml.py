"""GML, read by networkx."""

import re
from collections.abc import Iterator
from itertools import pairwise

import networkx as nx

from cpknight.formats.graphs.building import adopt, check_size, complaint
from cpknight.formats.source import Source

SIGNATURE = re.compile(r'^[ \t]*+(?:\w+ "[^"\n]*" +)?graph\s*+\[', re.MULTILINE)

_POSITION = re.compile(r" at \((\d+), \d+\)")
_BARE_EXPONENT = re.compile(r'("[^"]*")|(?<=\s)([-+]?\d+)(?=[eE][-+]?\d)')


def read(source: Source) -> Iterator[nx.Graph]:
    nodes, edges = (len(re.findall(rf"\b{kind}\s*+\[", source.text)) for kind in ("node", "edge"))
    check_size(source, nodes, edges)
    starts = [found.start() for found in SIGNATURE.finditer(source.text)]
    if not starts:
        raise source.error('the file has no "graph [", with which GML begins')
    for start, end in pairwise([*starts, len(source.text)]):
        graph = _parse(source, start, end)
        yield adopt(source, graph, _names(graph))


def _parse(source: Source, start: int, end: int) -> nx.Graph:
    # networkx would read the weight 1e+03 as 1, followed by an attribute "e".
    text = _BARE_EXPONENT.sub(lambda found: found[1] or f"{found[2]}.0", source.text[start:end])
    try:
        try:
            return nx.parse_gml(text.split("\n"), label=None)
        except nx.NetworkXError as error:
            if "is duplicated" not in str(error) or "multigraph" in text:
                raise
            # Only networkx asks a file to announce its parallel edges.
            return nx.parse_gml(
                re.sub(r"graph\s*\[", r"\g<0> multigraph 1 ", text, count=1).split("\n"), label=None
            )
    except Exception as error:  # networkx lets errors of every kind through.
        position = _POSITION.search(str(error))
        line = source.line_at(start) + int(position[1]) - 1 if position else None
        raise source.error(f"this is not valid GML: {_POSITION.sub('', complaint(error))}", line) from None


def _names(graph: nx.Graph) -> list[str]:
    """The nodes' labels if those tell them apart, and otherwise their ids."""
    names = [str(label) for _, label in graph.nodes(data="label", default="")]
    if "" in names or len(set(names)) < len(names):
        return [str(node) for node in graph]
    for _, attributes in graph.nodes(data=True):
        del attributes["label"]
    return names
