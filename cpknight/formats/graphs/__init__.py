"""Read graph files. Each format has a module, whose `read` turns a `Source` into graphs."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import TYPE_CHECKING

from cpknight.core.clock import check_time
from cpknight.core.errors import InputError, quote
from cpknight.formats.choices import Choices
from cpknight.formats.source import FilePath, Source, display_name

if TYPE_CHECKING:
    import networkx as nx

    from cpknight.formats.graphs.reading import Reading

__all__ = ["GRAPH_FORMATS", "read_graph", "read_graphs", "read_one", "readings"]

GRAPH_FORMATS = (
    "matrix",
    "tsplib",
    "dimacs",
    "edgelist",
    "arclist",
    "graph6",
    "sparse6",
    "graphml",
    "gml",
    "points",
    "distances",
    "adjlist",
    "mtx",
    "digraph6",
    "dot",
)
# The choices that each format takes.
_CHOICES = {
    **dict.fromkeys(("edgelist", "arclist"), ("ends", "weight")),
    **dict.fromkeys(("graphml", "gml", "dot"), ("weight",)),
    "points": ("coordinates", "names"),
}


def read_graph(
    path: FilePath,
    format: str | None = None,
    *,
    ends: Sequence[str] | None = None,
    weight: str | None = None,
    coordinates: Sequence[str] | None = None,
    names: str | None = None,
) -> nx.Graph:
    """The one graph in a file ("-" is standard input), with the file's own labels.

    The format comes from the content and the suffix, unless `format` names it. `ends`, `weight`,
    `coordinates` and `names` choose a table's columns. In GraphML, GML and DOT, `weight` is an attribute.

    >>> from pathlib import Path
    >>> from tempfile import TemporaryDirectory
    >>> with TemporaryDirectory() as folder:
    ...     _ = Path(folder, "roads.csv").write_text("from,to,km\\nBern,Basel,95\\nBasel,Zurich,87\\n")
    ...     graph = read_graph(Path(folder, "roads.csv"))
    >>> list(graph.edges(data="weight"))
    [('Bern', 'Basel', 95), ('Basel', 'Zurich', 87)]
    """
    return _as_networkx(path, read_one(path, format, Choices(ends, weight, coordinates, names)))


def read_graphs(
    path: FilePath,
    format: str | None = None,
    *,
    ends: Sequence[str] | None = None,
    weight: str | None = None,
    coordinates: Sequence[str] | None = None,
    names: str | None = None,
) -> list[nx.Graph]:
    """Every graph in a file, in order.

    >>> from pathlib import Path
    >>> from tempfile import TemporaryDirectory
    >>> with TemporaryDirectory() as folder:
    ...     _ = Path(folder, "cycles.g6").write_text("Bw\\nCl\\nDhc\\n")
    ...     [len(graph) for graph in read_graphs(Path(folder, "cycles.g6"))]
    [3, 4, 5]
    """
    return [
        _as_networkx(path, each) for each in readings(path, format, Choices(ends, weight, coordinates, names))
    ]


def read_one(path: FilePath, format: str | None = None, choices: Choices | None = None) -> Reading:
    reading, *others = islice(readings(path, format, choices), 2)
    if others:
        raise InputError(f"{display_name(path)}: the file holds several graphs; read_graphs reads them all")
    return reading


def readings(path: FilePath, format: str | None = None, choices: Choices | None = None) -> Iterator[Reading]:
    """At least one graph, and in all no more than the limits allow. Points and distances stay in arrays."""
    # The readers load networkx, which is slow, and which a board does not need.
    from cpknight.formats.graphs.building import check_size
    from cpknight.formats.graphs.detection import READERS, detect
    from cpknight.formats.graphs.reading import Reading, edge_count
    from cpknight.graphs.distances import Distances

    if format is not None and not (isinstance(format, str) and format.lower() in GRAPH_FORMATS):
        raise InputError(f"{quote(format)} is not a graph format; choose from {', '.join(GRAPH_FORMATS)}")
    source = Source.read(path, choices)
    name, graphs = detect(source) if format is None else (format.lower(), READERS[format.lower()](source))
    if unused := [each for each in source.choices.given if each not in _CHOICES.get(name, ())]:
        raise source.error(f"--{unused[0]} has no meaning in the format {name}")
    nodes = edges = 0
    for graph in graphs:
        check_time()
        if not graph:
            raise source.error("the file has a graph with no nodes")
        nodes += len(graph)
        edges += 0 if isinstance(graph, Distances) else edge_count(graph)
        check_size(source, nodes, edges, subject="the file")
        yield Reading(graph, name, format is None)
    if not nodes:
        raise source.error("the file holds no graph")


def _as_networkx(path: FilePath, reading: Reading) -> nx.Graph:
    try:
        return reading.to_networkx()
    except InputError as error:
        raise type(error)(f"{display_name(path)}: {error}") from None
