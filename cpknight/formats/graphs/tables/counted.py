"""Edge lists that say how many nodes and edges they have: those of contests, and of SNAP and KONECT."""

import re
from dataclasses import replace
from itertools import dropwhile

from cpknight.core.words import plural
from cpknight.formats.graphs.building import check_size
from cpknight.formats.graphs.tables import edges
from cpknight.formats.graphs.tables.edges import EdgeList
from cpknight.formats.graphs.tables.table import Row, Table
from cpknight.formats.graphs.values import as_count
from cpknight.formats.source import has_words

_GAP, _COUNT = r"[ \t,;]", r"(\d{1,18})"
_FLAGS = re.IGNORECASE | re.MULTILINE
_SNAP_KIND = re.compile(rf'^[#%" \t]*+directed(?:{_GAP}++(?:multi)?(?:graph|network)\b|{_GAP}*+$)', _FLAGS)
_SNAP_COUNTS = re.compile(rf"^#{_GAP}*+Nodes:{_GAP}*+{_COUNT}{_GAP}++Edges:{_GAP}*+{_COUNT}", _FLAGS)
_KONECT = re.compile(
    rf"^%{_GAP}*+(sym|asym|bip)\b{_GAP}*+(\w*+).*+(?:\s*+%{_GAP}*+{_COUNT}{_GAP}++{_COUNT}{_GAP}++{_COUNT})?",
    _FLAGS,
)


def is_archive(table: Table) -> bool:
    return any(pattern.search(_top(table)) for pattern in (_SNAP_COUNTS, _KONECT))


def says_directed(table: Table) -> bool:
    konect = _KONECT.search(top := _top(table))
    return bool(_SNAP_KIND.search(top) or (konect and konect[1].lower() == "asym"))


def _top(table: Table) -> str:
    """The comments above the first row, and that row, which may be a title."""
    return "\n".join([*(comment.text for comment in table.comments), table.rows[0].text])


def read_archive(table: Table) -> EdgeList:
    if (konect := _KONECT.search(_top(table))) is None:
        counts = _SNAP_COUNTS.search(_top(table))
        assert counts is not None
        found = edges.read(edges.by_header(table) or edges.by_content(table))
        return _with_all_nodes(found, int(counts[1]), int(counts[2]))
    # The columns are the two ends, then perhaps a weight, then perhaps a time.
    width, nodes = 2 if konect[2].lower() == "unweighted" else 3, int(konect[4] or 0)
    found = edges.read(
        edges.by_content(replace(table, rows=[Row.of(row.line, row.fields[:width]) for row in table.rows]))
    )
    if konect[1].lower() == "bip":  # Each side has its own numbers from 1.
        shift = max(nodes, *(as_count(str(u)) or 0 for u, _, _ in found.edges))
        shifted = [(u, v + shift if isinstance(v, int) else v, weight) for u, v, weight in found.edges]
        found = replace(
            found, edges=shifted, nodes=list(dict.fromkeys(end for edge in shifted for end in edge[:2]))
        )
        nodes = shift + int(konect[5] or 0)
    return _with_all_nodes(found, nodes, int(konect[3])) if konect[3] else found


def _with_all_nodes(found: EdgeList, nodes: int, count: int) -> EdgeList:
    """With the declared nodes that have no edge. Some files list each edge both ways, or count it so."""
    source, numbers = found.columns.table.source, range(nodes) if 0 in found.nodes else range(1, nodes + 1)
    check_size(source, nodes)
    if count in (len(found.edges), 2 * len(found.edges), len(found.edges) / 2):
        if nodes == len(found.nodes):
            return found
        if all(isinstance(node, int) and node in numbers for node in found.nodes):
            return replace(found, nodes=list(dict.fromkeys([*found.nodes, *numbers])))
    raise source.error(
        f"the header promises {plural(count, 'edge')} on {plural(nodes, 'node')}, "
        f"but {len(found.edges):,} on {len(found.nodes):,} follow; correct or delete that line"
    )


def read_contest(table: Table, *, is_edge_list: bool) -> EdgeList | None:
    """If it begins with the numbers of nodes and edges. It `is_edge_list` if the user says so."""
    rows = list(dropwhile(lambda row: has_words(row.text), table.rows))
    is_split = len(rows) > 2 and len(rows[0].fields) == len(rows[1].fields) == 1 < len(rows[2].fields)
    first = Row.of(rows[0].line, rows[0].fields + rows[1].fields * is_split) if len(rows) > 1 else None
    body = rows[1 + is_split :]
    if first is None or len(first.fields) != 2 or any(len(row.fields) not in (2, 3) for row in body):
        return None
    nodes, count = map(as_count, first.fields)
    if nodes is None or count is None:
        return None
    names = {name for row in body for name in row.fields[:2]}
    ends = set(map(as_count, names))
    is_numbered = all(end is not None and end <= nodes for end in ends) and not {0, nodes} <= ends
    # As an edge, the row would lack the others' weight, or be a loop, or lead to a node far from the rest.
    is_odd_edge = is_split or len(body[0].fields) == 3 or count == nodes or count > nodes + 1
    if not is_numbered:
        is_exact = (nodes, count) == (len(names), len(body)) and count > 1 and names.isdisjoint(first.fields)
        return edges.read(edges.by_content(replace(table, rows=body))) if is_exact else None
    if count == len(body) and is_odd_edge:
        found = edges.read(edges.by_content(replace(table, rows=body)))
        check_size(table.source, nodes, line=first.line)
        return replace(found, nodes=list(range(nodes) if 0 in ends else range(1, nodes + 1)))
    if not is_edge_list and (
        count == len(body) or (is_odd_edge and len(ends) == nodes and len(body[0].fields) == 2)
    ):
        raise table.doubt(first, edgelist="an edge", dimacs="the numbers of nodes and edges")
    return None
