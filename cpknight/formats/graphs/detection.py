"""Tell a file's format from its content and its suffix, or say why that cannot be done."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator
from typing import TypeVar

import networkx as nx

from cpknight.core.errors import InputError, quote
from cpknight.formats.graphs import dimacs, edgelist, gml, graph6, graphml, matrix, tsplib
from cpknight.formats.graphs.edgelist import EdgeList
from cpknight.formats.graphs.matrix import Matrix
from cpknight.formats.graphs.table import Row, split_rows, usual_width
from cpknight.formats.graphs.values import Label, Number, as_number, is_number
from cpknight.formats.source import Source, has_words

Reader = Callable[[Source], Iterator[nx.Graph]]
T = TypeVar("T")

READERS: dict[str, Reader] = {
    "matrix": matrix.read,
    "tsplib": tsplib.read_compactly,
    "dimacs": dimacs.read,
    "edgelist": edgelist.read,
    "arclist": edgelist.read_arcs,
    "graph6": graph6.read,
    "sparse6": graph6.read,
    "graphml": graphml.read,
    "gml": gml.read,
}
_SIGNATURES: dict[re.Pattern[str], Reader] = {
    graphml.SIGNATURE: graphml.read,
    gml.SIGNATURE: gml.read,
    dimacs.SIGNATURE: dimacs.read,  # Before TSPLIB, whose header some of these files keep as comments.
    tsplib.SIGNATURE: tsplib.read_compactly,
}
_SIGNATURE_REACH = 100_000
_SUFFIXES: dict[str, Reader] = {
    ".graphml": graphml.read,
    ".gml": gml.read,
    **dict.fromkeys((".col", ".clq", ".dimacs"), dimacs.read),
    **dict.fromkeys((".hcp", ".tsp", ".atsp", ".tour"), tsplib.read_compactly),
    **dict.fromkeys((".g6", ".s6", ".graph6", ".sparse6"), graph6.read),
}
_MATRIX_SUFFIXES = (".matrix", ".mat")
_EDGE_LIST_SUFFIXES = (".edgelist", ".edges")
# These could pass for tables, and be misread.
_FOREIGN_FORMATS = {
    "Matrix Market": r"%%MatrixMarket",
    "Graphviz DOT": r"(strict\s+)?(di)?graph\b[^\n{]*\{\s*(\n|\w.*(--|->))",
    "Pajek": r"\*(vertices|network)\b",
    "JSON": r'\[?\s*\{\s*"',
    "XML other than GraphML": r"<[?!]?\w+[^\n]*>",
    "a networkx adjacency list": r"#.*\n# GMT .*\n#",
}


def detect(source: Source) -> tuple[str, Iterator[nx.Graph]]:
    reader = _reader(source)
    return next((name for name in READERS if READERS[name] is reader), "edgelist"), reader(source)


def _reader(source: Source) -> Reader:
    head = source.text[:_SIGNATURE_REACH]
    for signature, reader in _SIGNATURES.items():
        if signature.search(head):
            return reader
    if graph6.matches(source):
        return graph6.read
    for name, opening in _FOREIGN_FORMATS.items():
        if re.match(opening, head.lstrip(), re.IGNORECASE):
            raise source.error(f"this looks like {name}, which is not read; an edge list or GraphML would do")
    return _SUFFIXES.get(source.suffix, _read_table)


def _read_table(source: Source) -> Iterator[nx.Graph]:
    """A matrix or an edge list. Both are tried, and a small table can be both."""
    rows = split_rows(source)
    has_header = edgelist.names_its_ends(rows)
    as_matrix = None if has_header else _attempt(matrix.parse, source, rows)
    counts = dimacs.Verdict.NO if has_header else dimacs.opens_with_counts(rows)
    if counts is not dimacs.Verdict.NO and not (isinstance(as_matrix, list) and _is_typical(as_matrix[0])):
        if counts is dimacs.Verdict.PERHAPS:
            row = next(row for row in rows if is_number(row.fields[0]))
            raise _doubt(source, row, edgelist="an edge", dimacs="the numbers of nodes and edges")
        yield from dimacs.read(source)
        return
    reading = _choose(source, rows, as_matrix, _attempt(edgelist.parse, source, rows))
    if isinstance(reading, InputError):
        raise reading
    if isinstance(reading, EdgeList):
        _check_beyond_doubt(source, reading)
        yield reading.graph()
    else:
        yield from (each.graph(source) for each in reading)


def _attempt(parse: Callable[[Source, list[Row]], T], source: Source, rows: list[Row]) -> T | InputError:
    try:
        return parse(source, rows)
    except InputError as error:
        return error


def _choose(
    source: Source,
    rows: list[Row],
    as_matrix: list[Matrix] | InputError | None,
    as_edges: EdgeList | InputError,
) -> list[Matrix] | EdgeList | InputError:
    """The reading that was meant, or the error of the format that was meant."""
    if as_matrix is None or source.suffix in _EDGE_LIST_SUFFIXES:
        return as_edges
    if source.suffix in _MATRIX_SUFFIXES:
        return as_matrix
    is_edge_list = isinstance(as_edges, EdgeList) and _is_simple(as_edges)
    if isinstance(as_matrix, InputError):
        return as_matrix if not is_edge_list and _resembles_matrix(rows, as_edges) else as_edges
    first = as_matrix[0]
    if isinstance(as_edges, InputError):
        is_damaged_edge_list = usual_width(rows) in (2, 3) and not first.has_count and not _is_typical(first)
        return as_edges if is_damaged_edge_list else as_matrix
    if first.has_count and len(first.nodes) > 1:
        is_matrix, is_edge_list = True, is_edge_list and len(as_edges.nodes) == len(first.nodes)
    else:
        is_matrix = _is_typical(first)
    if is_matrix == is_edge_list and (is_matrix or len(first.nodes) > 1):
        raise source.error(
            "this could be an adjacency matrix (--format matrix) or a list of edges (--format edgelist)"
        )
    return as_matrix if is_matrix else as_edges


def _is_typical(candidate: Matrix) -> bool:
    """Whether it holds only 0 and 1, or has a diagonal that is zero, or the same and huge."""
    diagonal = {row[i] for i, row in enumerate(candidate.entries)}
    others = {entry for i, row in enumerate(candidate.entries) for entry in row[:i] + row[i + 1 :]}
    if not others:
        return False
    return (
        diagonal | others <= {0, 1}
        or max(diagonal) <= 0
        or (len(diagonal) == 1 and max(diagonal) > 2 * max(others))
    )


def _is_simple(edge_list: EdgeList) -> bool:
    """Whether it has no loops, no repeats and no fractions for nodes, of which a matrix would give many."""
    pairs = {frozenset(edge[:2]) for edge in edge_list.edges}
    has_fractions = any(
        isinstance(node, str) and isinstance(as_number(node), float) for node in edge_list.nodes
    )
    return len(pairs) == len(edge_list.edges) and all(len(pair) == 2 for pair in pairs) and not has_fractions


def _resembles_matrix(rows: list[Row], as_edges: EdgeList | InputError) -> bool:
    """Whether rows that are no sound matrix were meant as one."""
    numeric = [row.fields for row in rows if len(row.fields) > 1 and matrix.is_entry(row.fields[1])]
    if not numeric:
        return rows[-1].lone_count is not None
    if isinstance(as_edges, InputError) and usual_width(rows) > 3:
        return True
    values = [[as_number(field) for field in fields] for fields in numeric if is_number(fields[0])]
    only_bits = all(value in (0, 1, None) for row in values for value in row)
    zero_diagonal = all(row[i : i + 1] == [0] for i, row in enumerate(values))
    return len(values) > (1 if isinstance(as_edges, EdgeList) else 0) and (only_bits or zero_diagonal)


def _check_beyond_doubt(source: Source, edge_list: EdgeList) -> None:
    """Refuse an edge list with a line that may well mean something else."""
    nodes, edges, rows = edge_list.nodes, edge_list.edges, edge_list.rows
    uses = Counter(node for edge in edges for node in edge[:2])
    count_row = edge_list.count_row
    is_numbered = all(isinstance(node, int) and 0 <= node <= len(edges) for node in nodes)
    if count_row and is_numbered and count_row.lone_count != len(nodes):
        raise _doubt(source, count_row, edgelist="the number of edges", dimacs="the number of nodes")
    names = [node for node in nodes if isinstance(node, str) and not is_number(node)]
    if len(names) == 1 and uses[names[0]] == 1 and len(nodes) > 3:
        raise source.error(
            f"{quote(names[0])} is the only node that is not a number; "
            "if it is one, use --format edgelist, and if this is a title, put # before it",
            edge_list.first_line_of(names[0]),
        )
    u, v, weight = edges[0]
    stands_apart = {u, v} <= set(names) and uses[u] == uses[v] == 1 and len(uses) < 2 * len(edges)
    if stands_apart and weight is None and not edge_list.has_header and len(rows[0].fields) == 2:
        raise source.error(
            f"{quote(rows[0].text)} could be a heading or an edge; put # before it, or use --format edgelist",
            rows[0].line,
        )
    _check_spellings(source, edge_list, {name: uses[name] for name in names if has_words(name)})
    if not edge_list.directed:
        _check_same_both_ways(source, edge_list)


def _check_spellings(source: Source, edge_list: EdgeList, uses: dict[str, int]) -> None:
    """One "BERN" among several "Bern" would be a dead end, and so a false proof that there is no tour."""
    usual: dict[str, str] = {}
    for name in sorted(uses, key=uses.__getitem__, reverse=True):
        twin = usual.setdefault(unicodedata.normalize("NFKC", name).casefold().rstrip("."), name)
        if twin != name and uses[name] == 1:
            raise source.error(
                f"{quote(name)} could be a slip for {quote(twin)}; if it is not, use --format edgelist",
                edge_list.first_line_of(name),
            )


def _check_same_both_ways(source: Source, edge_list: EdgeList) -> None:
    lightest: dict[tuple[Label, Label], Number] = {}
    for u, v, weight in edge_list.edges:
        if weight is not None:
            lightest[u, v] = min(weight, lightest.get((u, v), weight))
    for row, (u, v, _) in zip(reversed(edge_list.rows), reversed(edge_list.edges), strict=True):
        if (u, v) in lightest and lightest.get((v, u), lightest[u, v]) != lightest[u, v]:
            raise _doubt(source, row, arclist="one-way, as the way back differs", edgelist="a parallel edge")


def _doubt(source: Source, row: Row, **meanings: str) -> InputError:
    choices = " or ".join(f"{meaning} (--format {format})" for format, meaning in meanings.items())
    return source.error(f"{quote(row.text)} could be {choices}", row.line)
