"""Decide what a table is. This is the one place that does, and it goes by evidence for each form.

A header, a mark or a suffix declares the form. Failing that, the content must speak for just one.
"""

from collections.abc import Callable
from functools import cached_property
from typing import TypeVar

from cpknight.core.clock import paced
from cpknight.core.errors import InputError
from cpknight.formats.graphs.tables import (
    adjlist,
    archives,
    counts,
    edgelist,
    matrix,
    points,
    points_or_edges,
)
from cpknight.formats.graphs.tables.edgelist import EdgeList
from cpknight.formats.graphs.tables.headers import WEIGHT, plain_names
from cpknight.formats.graphs.tables.matrix import Matrix
from cpknight.formats.graphs.tables.matrix_parts import is_entry
from cpknight.formats.graphs.tables.table import TOP_ROWS, Evidence, Table, usual_width
from cpknight.formats.graphs.values import as_number, is_number

T = TypeVar("T")

_SAMPLE_ROWS = 1000
_SUFFIXES = {
    ".matrix": "matrix",
    ".mat": "matrix",
    ".edgelist": "edgelist",
    ".edges": "edgelist",
    ".adjlist": "adjlist",
}
_MEANINGS = {
    "matrix": "an adjacency matrix",
    "edgelist": "a list of edges",
    "points": "a list of points",
    "adjlist": "a node and its neighbours on each line",
}


class Candidates:
    """The table parsed in the ways that are costly, each when first wanted. None stands for a failure."""

    def __init__(self, table: Table) -> None:
        self.table = table

    @cached_property
    def matrices(self) -> list[Matrix] | None:
        rows = self.table.rows
        # Only a count lets a matrix have more lines than a line has entries.
        is_tall = len(rows) > TOP_ROWS + max(row.cells for row in rows) + 1
        has_count = any(is_number(row.fields[0]) and len(set(row.fields)) == 1 for row in rows[:TOP_ROWS])
        return None if is_tall and not has_count else _attempt(matrix.parse, self.table)

    @cached_property
    def edges(self) -> EdgeList | None:
        return _attempt(archives.parse, self.table)

    @cached_property
    def simple_edges(self) -> EdgeList | None:
        return self.edges if self.edges and _is_simple(self.edges) else None

    @cached_property
    def typical_matrix(self) -> Matrix | None:
        return self.matrices[0] if self.matrices and self.matrices[0].is_typical else None


def decide(candidates: Candidates) -> str:
    """The name of the table's format. The first test that finds any forms settles it."""
    tests = (
        _by_declaration,
        _by_counts,
        _by_suffix,
        _by_coordinate_names,
        _by_square,
        _by_symmetry,
        _by_shape,
    )
    forms = next(filter(None, (test(candidates) for test in tests)))
    if len(forms) > 1:
        raise candidates.table.doubt(None, **{form: _MEANINGS[form] for form in forms})
    return forms[0]


def declares_edges(table: Table) -> bool:
    return edgelist.names_its_ends(table) or archives.has_header(table)


def _by_declaration(candidates: Candidates) -> list[str]:
    """A header such as "from,to", an archive's opening comments, or the colons of "a: b c"."""
    if declares_edges(candidates.table):
        return ["edgelist"]
    return ["adjlist"] if adjlist.is_declared(candidates.table) else []


def _by_counts(candidates: Candidates) -> list[str]:
    """A first line with the numbers of nodes and edges, which is DIMACS without its letters."""
    table = candidates.table
    found = Evidence.NONE if candidates.typical_matrix else counts.evidence(table)
    if found is Evidence.DOUBTFUL:
        row = next(row for row in table.rows if is_number(row.fields[0]))
        raise table.doubt(row, edgelist="an edge", dimacs="the numbers of nodes and edges")
    return ["dimacs"] if found is Evidence.CLEAR else []


def _by_suffix(candidates: Candidates) -> list[str]:
    form = _SUFFIXES.get(candidates.table.source.suffix)
    return [form] if form else []


def _by_coordinate_names(candidates: Candidates) -> list[str]:
    """A header such as "name,x,y", unless x and y may name the nodes of a matrix, or the ends of edges."""
    layout = points.layout_by_header(candidates.table)
    if layout is None or layout.header is None:
        return []
    names, square = layout.header.fields, candidates.typical_matrix
    if square and len(names) > 2 and set(square.nodes) >= set(names[1:]):
        return ["matrix"] if square.is_symmetric or square.is_laid_out else ["matrix", "points"]
    has_weights = len(names) == 3 and layout.axes.columns == (0, 1) and WEIGHT.match(plain_names(names)[2])
    return ["edgelist", "points"] if has_weights else ["points"]


def _by_square(candidates: Candidates) -> list[str]:
    """Names along both sides, a triangle, a count, or a matrix's diagonal. Three rows may be edges too."""
    if not candidates.matrices or len((square := candidates.matrices[0]).nodes) < 2:
        return []
    if square.is_laid_out:
        return ["matrix"]
    if not (square.has_count or candidates.typical_matrix):
        return []
    edges = candidates.simple_edges
    edges_fit = edges is not None and (not square.has_count or len(edges.nodes) == len(square.nodes))
    return ["matrix", "edgelist"] if edges_fit else ["matrix"]


def _by_symmetry(candidates: Candidates) -> list[str]:
    """Each line lists the nodes whose lines list it."""
    rows = candidates.table.rows
    has_repeats = len({row.fields[0] for row in rows}) < len(rows) - TOP_ROWS
    lists = None if has_repeats or candidates.simple_edges else _attempt(adjlist.parse, candidates.table)
    if lists is None or not lists.is_evident:
        return []
    return ["adjlist", "edgelist"] if candidates.edges else ["adjlist"]


def _by_shape(candidates: Candidates) -> list[str]:
    """Two or three columns are edges, and a wider square is a matrix, unless the numbers look like points."""
    table, squares = candidates.table, candidates.matrices
    if squares is None and not candidates.simple_edges and _resembles_matrix(candidates):
        are_pairs = len(table.rows) > 2 and all(len(row.fields) == 2 for row in table.rows)
        return ["edgelist", "points"] if are_pairs else ["matrix"]
    if squares and candidates.edges and not candidates.simple_edges and len(squares[0].nodes) > 1:
        usual = ["matrix", "edgelist"]
    elif squares and not candidates.edges and (squares[0].has_count or usual_width(table.rows) not in (2, 3)):
        usual = ["matrix"]
    else:
        usual = ["edgelist"]
    found = points_or_edges.evidence(table)
    if found is Evidence.SLIGHT:
        table.source.warn("these pairs are read as edges; if they are coordinates, use --format points")
    return {Evidence.CLEAR: ["points"], Evidence.DOUBTFUL: [*usual, "points"]}.get(found, usual)


def _resembles_matrix(candidates: Candidates) -> bool:
    """Whether rows that are no sound matrix were meant as one, so that its error is the one to give."""
    table, rows = candidates.table, candidates.table.rows
    numeric = [row.fields for row in rows[:_SAMPLE_ROWS] if any(map(is_entry, row.fields[1::2]))]
    if not numeric:
        return rows[-1].lone_count is not None
    if not candidates.edges and (width := usual_width(rows)) > 3 and 2 * width >= len(rows):
        return points_or_edges.evidence(table) is not Evidence.CLEAR
    values = [[as_number(field) for field in fields] for fields in numeric if is_number(fields[0])]
    only_bits = all(value in (0, 1, None) for row in values for value in row)
    zero_diagonal = all(row[i : i + 1] == [0] for i, row in enumerate(values))
    return len(values) > (1 if candidates.edges else 0) and (only_bits or zero_diagonal)


def _is_simple(edge_list: EdgeList) -> bool:
    """Whether it has no loops, no repeats and no fractions for nodes, of which a matrix would give many."""
    pairs = {frozenset(edge[:2]) for edge in paced(edge_list.edges)}
    has_fractions = any(
        isinstance(node, str) and isinstance(as_number(node), float) for node in edge_list.nodes
    )
    return len(pairs) == len(edge_list.edges) and all(len(pair) == 2 for pair in pairs) and not has_fractions


def _attempt(parse: Callable[[Table], T], table: Table) -> T | None:
    try:
        return parse(table)
    except InputError:
        return None
