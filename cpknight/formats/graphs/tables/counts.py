"""Edge lists as programming contests write them: the numbers of nodes and edges come first."""

from itertools import dropwhile

from cpknight.core.clock import paced
from cpknight.formats.graphs.tables.table import Evidence, Row, Table
from cpknight.formats.graphs.values import as_count
from cpknight.formats.source import has_words


def evidence(table: Table) -> Evidence:
    """Whether a table's first row gives the numbers of nodes and edges, and is not itself an edge."""
    rows = list(dropwhile(lambda row: has_words(row.text), table.rows))
    is_split = len(rows) > 2 and len(rows[0].fields) == len(rows[1].fields) == 1 < len(rows[2].fields)
    if is_split:
        rows = [Row.of(rows[0].line, rows[0].fields + rows[1].fields), *rows[2:]]
    counts = [as_count(field) for field in rows[0].fields] if rows else []
    if len(counts) < 2 or counts[0] is None or counts[1] is None:
        return Evidence.NONE
    nodes, edges = counts[0], counts[1]
    if len(rows) == 1:
        return Evidence.CLEAR if edges and len(counts) - 2 in (2 * edges, 3 * edges) else Evidence.NONE
    if len(counts) > 2 or any(len(row.fields) not in (2, 3) for row in rows[1:]):
        return Evidence.NONE
    ends = {as_count(name) for row in paced(rows[1:]) for name in row.fields[:2]}
    if not all(end is not None and end <= nodes for end in ends) or {0, nodes} <= ends:
        return Evidence.NONE
    # As an edge, the row would lack the others' weight, or be a loop, or lead to a node far from the rest.
    is_odd_edge = is_split or len(rows[1].fields) == 3 or edges == nodes or edges > nodes + 1
    if edges == len(rows) - 1:
        return Evidence.CLEAR if is_odd_edge else Evidence.DOUBTFUL
    return (
        Evidence.DOUBTFUL
        if is_odd_edge and len(ends) == nodes and len(rows[1].fields) == 2
        else Evidence.NONE
    )


def counts_other_names(rows: list[Row]) -> bool:
    """Whether the first row gives the exact numbers of the nodes and edges below, whatever their names."""
    if len(rows) < 3 or len(rows[0].fields) != 2 or as_count(rows[0].fields[1]) != len(rows) - 1:
        return False
    ends = {name for row in rows[1:] for name in row.fields[:2]}
    return as_count(rows[0].fields[0]) == len(ends) and ends.isdisjoint(rows[0].fields)
