"""Edge lists from the SNAP and KONECT collections, whose opening comments say what the graph is."""

import re
from dataclasses import replace

from cpknight.core.words import plural
from cpknight.formats.graphs.building import check_size
from cpknight.formats.graphs.tables import edgelist
from cpknight.formats.graphs.tables.edgelist import EdgeList
from cpknight.formats.graphs.tables.headers import end_columns
from cpknight.formats.graphs.tables.table import Row, Table
from cpknight.formats.graphs.values import as_count

_GAP = r"[ \t,;]"
_SNAP_KIND = re.compile(
    rf'^[#%" \t]*+(un)?directed(?:{_GAP}++(?:multi)?(?:graph|network)\b|{_GAP}*+$)', re.I | re.M
)
_SNAP_COUNTS = re.compile(
    rf"^[ \t]*+#{_GAP}*+Nodes:{_GAP}*+(\d{{1,18}}){_GAP}++Edges:{_GAP}*+(\d{{1,18}})", re.I | re.M
)
_KONECT = re.compile(
    rf"^[ \t]*+%{_GAP}*+(sym|asym|bip)\b{_GAP}*+(\w*+).*+"
    rf"(?:\s*+%{_GAP}*+(\d{{1,18}}){_GAP}++(\d{{1,18}}){_GAP}++(\d{{1,18}}))?",
    re.IGNORECASE | re.MULTILINE,
)


def has_header(table: Table) -> bool:
    top = _top(table)
    return any(pattern.search(top) for pattern in (_SNAP_COUNTS, _KONECT))


def parse(table: Table, *, directed: bool = False) -> EdgeList:
    """Any edge list, with what such a header says of it."""
    top = _top(table)
    if konect := _KONECT.search(top):
        return _konect(table, konect, directed)
    directed, counts = directed or says_directed(table), _SNAP_COUNTS.search(top)
    if counts and end_columns(table.caption) and len(table.caption) == len(table.rows[0].fields):
        table = replace(table, rows=[Row.of(table.rows[0].line - 1, table.caption), *table.rows])
    edges = edgelist.parse(table, directed=directed)
    return _with_counts(table, edges, int(counts[1]), int(counts[2])) if counts else edges


def says_directed(table: Table) -> bool:
    kind = _SNAP_KIND.search(_top(table))
    return kind is not None and not kind[1]


def _top(table: Table) -> str:
    """The comments above the first row, and that row, which may be a title."""
    line = table.rows[0].line
    return "\n".join(table.source.text.split("\n", line)[:line])


def _konect(table: Table, header: re.Match[str], directed: bool) -> EdgeList:
    """The columns are the two ends, then perhaps a weight, then perhaps a time."""
    kind, width = header[1].lower(), 2 if header[2].lower() == "unweighted" else 3
    rows = [Row.of(row.line, row.fields[:width]) for row in table.rows]
    edges = edgelist.parse(replace(table, rows=rows), directed=directed or kind == "asym")
    nodes = int(header[4] or 0)
    if kind == "bip":
        # Each side has its own numbers from 1.
        shift = max(nodes, *(as_count(str(u)) or 0 for u, _, _ in edges.edges))
        shifted = [(u, v + shift if isinstance(v, int) else v, weight) for u, v, weight in edges.edges]
        edges = replace(
            edges, edges=shifted, nodes=list(dict.fromkeys(end for edge in shifted for end in edge[:2]))
        )
        table.source.warn(f"the graph is bipartite, so {shift} is added to the nodes of the second column")
        nodes = shift + int(header[5] or 0)
    return _with_counts(table, edges, nodes, int(header[3])) if header[3] else edges


def _with_counts(table: Table, found: EdgeList, nodes: int, edges: int) -> EdgeList:
    """With the declared nodes that have no edge, where their numbers can be told."""
    is_whole = edges in (len(found.edges), 2 * len(found.edges), len(found.edges) / 2)
    numbers = range(nodes) if 0 in found.nodes else range(1, nodes + 1)
    if (
        is_whole
        and nodes > len(found.nodes)
        and all(isinstance(node, int) and node in numbers for node in found.nodes)
    ):
        check_size(table.source, nodes)
        return replace(found, nodes=list(dict.fromkeys([*found.nodes, *numbers])))
    if not is_whole or nodes != len(found.nodes):
        table.source.warn(
            f"the header promises {plural(edges, 'edge')} on {plural(nodes, 'node')}, "
            f"but {len(found.edges):,} on {len(found.nodes):,} follow"
        )
    return found
