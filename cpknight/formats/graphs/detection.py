"""Tell a file's format from its content and its suffix, or say why that cannot be done."""

import re
from collections.abc import Callable, Iterable
from functools import partial

from cpknight.formats.graphs import dimacs, dot, gml, graph6, graphml, matrix_market, tables, tsplib
from cpknight.formats.graphs.reading import AnyGraph
from cpknight.formats.source import Source

READERS: dict[str, Callable[[Source], Iterable[AnyGraph]]] = {
    "matrix": partial(tables.read_as, "matrix"),
    "tsplib": tsplib.read_compactly,
    "dimacs": dimacs.read,
    "edgelist": partial(tables.read_as, "edgelist"),
    "arclist": partial(tables.read_as, "arclist"),
    "graph6": graph6.read,
    "sparse6": graph6.read,
    "graphml": graphml.read,
    "gml": gml.read,
    "points": partial(tables.read_as, "points"),
    "distances": partial(tables.read_as, "distances"),
    "adjlist": partial(tables.read_as, "adjlist"),
    "mtx": matrix_market.read,
    "digraph6": graph6.read,
    "dot": dot.read,
}
_TSPLIB_KEYWORD = re.compile(r"\b(?:DIMEN[ST]ION|TYPE|EDGE_\w+|TOUR_SECTION)\b", re.IGNORECASE)
_SIGNATURES = {
    "graphml": graphml.SIGNATURE,
    "mtx": matrix_market.SIGNATURE,
    "dot": dot.SIGNATURE,  # Before GML, as DOT may have a line that begins with "graph [".
    "gml": gml.SIGNATURE,
    "dimacs": dimacs.SIGNATURE,  # Before TSPLIB, whose header some of these files keep as comments.
    "tsplib": tsplib.SIGNATURE,
}
_SIGNATURE_REACH = 100_000
_SUFFIXES = {
    ".graphml": "graphml",
    ".gml": "gml",
    **dict.fromkeys((".dot", ".gv"), "dot"),
    **dict.fromkeys((".col", ".clq", ".dimacs"), "dimacs"),
    **dict.fromkeys((".hcp", ".tsp", ".atsp", ".tour"), "tsplib"),
    **dict.fromkeys((".g6", ".s6", ".d6", ".graph6", ".sparse6"), "graph6"),
}
# These could pass for tables, and be misread.
_FOREIGN_FORMATS = {
    "Pajek": r"\*(vertices|network)\b",
    "JSON": r'\[?\s*\{\s*"',
    "XML other than GraphML": r"<[?!]\w|<\w[^<>]*+>\s*+<",
}


def detect(source: Source) -> tuple[str, Iterable[AnyGraph]]:
    """The file's format, and its graphs."""
    format = _format_by_keywords(source)
    return tables.infer(source) if format is None else (format, READERS[format](source))


def _format_by_keywords(source: Source) -> str | None:
    head = source.text[:_SIGNATURE_REACH]
    format = next((name for name, signature in _SIGNATURES.items() if signature.search(head)), None)
    # Coordinates are often cut out of a TSPLIB file, without the settings that say how to measure them.
    if (format == "tsplib" or (format is None and source.suffix == ".tsp")) and not _TSPLIB_KEYWORD.search(
        head
    ):
        return "points" if format else None
    if format := format or graph6.code_of(source):
        return format
    for name, opening in _FOREIGN_FORMATS.items():
        if re.match(opening, head.lstrip(), re.IGNORECASE):
            raise source.error(f"this looks like {name}, which is not read; an edge list or GraphML would do")
    return _SUFFIXES.get(source.suffix)
