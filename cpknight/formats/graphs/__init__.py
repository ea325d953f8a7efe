"""Read graph files. Each format has a module, whose `read` turns a `Source` into graphs."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING

from cpknight.core.errors import InputError, quote
from cpknight.formats.source import FilePath, Source, display_name

if TYPE_CHECKING:
    import networkx as nx

__all__ = ["GRAPH_FORMATS", "read_graph", "read_graphs"]

GRAPH_FORMATS = ("matrix", "tsplib", "dimacs", "edgelist", "arclist", "graph6", "sparse6", "graphml", "gml")


def read_graph(path: FilePath, format: str | None = None) -> nx.Graph:
    """The one graph in a file ("-" is standard input), with the file's own labels.

    The format comes from the content and the suffix, unless `format` names it.

    >>> file = getfixture("tmp_path") / "roads.csv"
    >>> _ = file.write_text("from,to,km\\nBern,Basel,95\\nBasel,Zurich,87\\n")
    >>> list(read_graph(file).edges(data="weight"))
    [('Bern', 'Basel', 95), ('Basel', 'Zurich', 87)]
    """
    graph, *others = islice(_graphs(path, format), 2)
    if others:
        raise InputError(f"{display_name(path)}: the file holds several graphs; read_graphs reads them all")
    return graph


def read_graphs(path: FilePath, format: str | None = None) -> list[nx.Graph]:
    """Every graph in a file, in order.

    >>> file = getfixture("tmp_path") / "cycles.g6"
    >>> _ = file.write_text("Bw\\nCl\\nDhc\\n")
    >>> [len(graph) for graph in read_graphs(file)]
    [3, 4, 5]
    """
    return list(_graphs(path, format))


def _graphs(path: FilePath, format: str | None) -> Iterator[nx.Graph]:
    """At least one graph, and in all no more than the limits allow."""
    # The readers load networkx, which is slow, and which a board does not need.
    from cpknight.formats.graphs.building import check_size
    from cpknight.formats.graphs.detection import READERS, detect

    if format is not None and not (isinstance(format, str) and format.lower() in GRAPH_FORMATS):
        raise InputError(f"{quote(format)} is not a graph format; choose from {', '.join(GRAPH_FORMATS)}")
    source = Source.read(path)
    reader = detect(source) if format is None else READERS[format.lower()]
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
