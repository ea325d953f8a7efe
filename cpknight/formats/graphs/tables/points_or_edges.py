"""Without a header, "1 40 10" is a point or an edge with a weight, and "40 10" a point or an edge.

What tells them apart is that the ends of edges are the names of nodes: they recur, in both columns, and
are mostly numbered without gaps. Coordinates have fractions and gaps, and make loops and stray edges.
"""

import re

import networkx as nx

from cpknight.core.clock import paced
from cpknight.formats.graphs.tables.counts import counts_other_names
from cpknight.formats.graphs.tables.headers import end_columns
from cpknight.formats.graphs.tables.matrix_parts import is_entry
from cpknight.formats.graphs.tables.points import Layout, layout_by_content
from cpknight.formats.graphs.tables.table import Evidence, Table
from cpknight.formats.graphs.values import Number, as_count, as_number, is_number

Pair = tuple[Number, Number]

_FEWEST_POINTS = 3
_NAME = re.compile(r"(?!\{).*\w", re.DOTALL)  # Not an edge's arrow, nor its dictionary of attributes.


def evidence(table: Table) -> Evidence:
    """How strongly a table without a header that we know speaks for points."""
    layout = None if end_columns(table.caption) else layout_by_content(table)
    if layout is None or len(layout.body) < _FEWEST_POINTS:
        return Evidence.NONE
    if counts_other_names(layout.body) or counts_other_names(layout.above[-1:] + layout.body):
        return Evidence.NONE
    first = layout.body[0].fields
    if not all(
        is_number(field) or not field or (_NAME.match(field) and not is_entry(field)) for field in first
    ):
        return Evidence.NONE
    found = _of_numbers(layout) if all(map(is_number, first[:2])) else _of_named(layout)
    # A header that we do not know may well be "item,price,stock".
    has_header = bool(layout.above) and len(layout.above[-1].fields) == layout.width
    return min(found, Evidence.DOUBTFUL) if has_header and not layout.above[-1].sounds_like_title else found


def _of_named(layout: Layout) -> Evidence:
    firsts, seconds = ([row.field(column) for row in layout.body] for column in (0, 1))
    if len(layout.axes.columns) > 2 or any(not is_number(name) for name in set(firsts) & set(seconds)):
        return Evidence.NONE
    has_fractions = any(is_number(text) and as_count(text) is None for text in set(seconds))
    if len(set(firsts)) == len(firsts) or has_fractions:
        return Evidence.CLEAR
    return Evidence.DOUBTFUL if 2 * len(set(firsts)) > len(firsts) + 1 else Evidence.NONE


def _of_numbers(layout: Layout) -> Evidence:
    """The first two columns are numbers. Could they be the ends of edges?"""
    values = {
        text: as_number(text) for text in paced({text for row in layout.body for text in row.fields[:2]})
    }
    read = ((values[row.fields[0]], values[row.fields[1]]) for row in layout.body if len(row.fields) > 1)
    pairs = [(u, v) for u, v in read if u is not None and v is not None]
    ends = {end for pair in pairs for end in pair}
    # "1 565.0 575.0" counts too, as the two ends of an edge would be written alike.
    has_fractions = any(isinstance(end, float) for end in ends) or all(
        "." in row.field(1) and "." not in row.field(0) for row in layout.body
    )
    names = [row.field(2) for row in layout.body] if layout.name_columns == [2] else []
    ends_in_names = bool(names) and len(set(names)) == len(names)
    if has_fractions or ends_in_names or min(ends) < 0:
        if _is_plausible_graph(pairs):
            return Evidence.NONE
        is_plain = len(layout.axes.columns) == 2 and (has_fractions or ends_in_names)
        return Evidence.CLEAR if is_plain else Evidence.DOUBTFUL
    if layout.width == 3 and [u - pairs[0][0] for u, _ in pairs] == list(range(len(pairs))):
        return _of_numbered_rows(layout, pairs, ends)
    if layout.width == 2:
        return _of_whole_pairs(pairs, ends)
    is_odd = not (_columns_share(pairs) or _has_no_gaps(ends) or nx.is_connected(nx.Graph(pairs)))
    return Evidence.DOUBTFUL if is_odd else Evidence.NONE


def _of_numbered_rows(layout: Layout, pairs: list[Pair], ends: set[Number]) -> Evidence:
    """The first column counts up, as it does for the points of TSPLIB, and for the edges along a cycle."""
    if len(ends) > len(pairs) and not (_has_no_gaps(ends) or _is_plausible_graph(pairs)):
        return Evidence.DOUBTFUL
    leads_elsewhere = len(ends) > len(pairs)
    has_zero_weight = any(as_number(row.field(2)) == 0 for row in layout.body)
    return Evidence.DOUBTFUL if leads_elsewhere + has_zero_weight + _has_loop(pairs) > 1 else Evidence.NONE


def _of_whole_pairs(pairs: list[Pair], ends: set[Number]) -> Evidence:
    if _has_no_gaps(ends):
        return Evidence.SLIGHT if _has_loop(pairs) else Evidence.NONE
    if len(pairs) >= 2 * len(ends):  # A large graph may well have gaps and loops.
        return Evidence.SLIGHT if _has_loop(pairs) or not _columns_share(pairs) else Evidence.NONE
    if _is_plausible_graph(pairs):
        return Evidence.NONE
    is_sparse = 2 * len(ends) < max(ends) - min(ends)
    if _has_loop(pairs) or (is_sparse and not nx.is_tree(nx.Graph(pairs))):
        return Evidence.DOUBTFUL
    return Evidence.SLIGHT if is_sparse or any(u > v for u, v in pairs) else Evidence.NONE


def _is_plausible_graph(pairs: list[Pair]) -> bool:
    if _has_loop(pairs) or not _columns_share(pairs):
        return False
    graph = nx.Graph(pairs)
    return bool(nx.is_connected(graph)) or min(degree for _, degree in graph.degree) > 1


def _columns_share(pairs: list[Pair]) -> bool:
    return not {u for u, _ in pairs}.isdisjoint(v for _, v in pairs)


def _has_loop(pairs: list[Pair]) -> bool:
    return any(u == v for u, v in pairs)


def _has_no_gaps(ends: set[Number]) -> bool:
    return max(ends) - min(ends) + 1 == len(ends)
