"""Read graph files. Each format has a module, whose `read` turns a `Source` into graphs."""

from collections.abc import Iterator
from itertools import islice

import networkx as nx

from cpknight.errors import InputError, quote
from cpknight.formats.graphs import dimacs, edgelist, gml, graph6, graphml, matrix, tsplib
from cpknight.formats.graphs.building import check_size
from cpknight.formats.graphs.detection import Reader, detect
from cpknight.formats.source import FilePath, Source

__all__ = ["GRAPH_FORMATS", "read_graph", "read_graphs"]

_READERS: dict[str, Reader] = {
    "matrix": matrix.read,
    "tsplib": tsplib.read,
    "dimacs": dimacs.read,
    "edgelist": edgelist.read,
    "arclist": edgelist.read_arcs,
    "graph6": graph6.read,
    "sparse6": graph6.read,
    "graphml": graphml.read,
    "gml": gml.read,
}
GRAPH_FORMATS = tuple(_READERS)


def read_graph(path: FilePath, format: str | None = None) -> nx.Graph:
    """The one graph in a file ("-" is standard input), with the file's own labels.

    The format comes from the content and the suffix, unless `format` names it.

    >>> file = getfixture("tmp_path") / "roads.csv"
    >>> _ = file.write_text("from,to,km\\nBern,Basel,95\\nBasel,Zurich,87\\n")
    >>> list(read_graph(file).edges(data="weight"))
    [('Bern', 'Basel', 95), ('Basel', 'Zurich', 87)]
    """
    source, reader = _open(path, format)
    graph, *others = islice(_graphs(source, reader), 2)
    if others:
        raise source.error("the file holds several graphs; read_graphs reads them all")
    return graph


def read_graphs(path: FilePath, format: str | None = None) -> list[nx.Graph]:
    """Every graph in a file, in order.

    >>> file = getfixture("tmp_path") / "cycles.g6"
    >>> _ = file.write_text("Bw\\nCl\\nDhc\\n")
    >>> [len(graph) for graph in read_graphs(file)]
    [3, 4, 5]
    """
    return list(_graphs(*_open(path, format)))


def _open(path: FilePath, format: str | None) -> tuple[Source, Reader]:
    if format is not None and not (isinstance(format, str) and format.lower() in _READERS):
        raise InputError(f"{quote(format)} is not a graph format; choose from {', '.join(GRAPH_FORMATS)}")
    source = Source.read(path)
    return source, detect(source) if format is None else _READERS[format.lower()]


def _graphs(source: Source, reader: Reader) -> Iterator[nx.Graph]:
    """At least one graph, and in all no more than the limits allow."""
    nodes = edges = 0
    for graph in reader(source):
        if not graph:
            raise source.error("the file has a graph with no nodes")
        nodes += len(graph)
        edges += graph.number_of_edges()
        check_size(source, nodes, edges, subject="the file")
        yield graph
    if not nodes:
        raise source.error("the file holds no graph")
