"""The formats that are rows of fields, with no keyword to tell them apart.

The user's word decides what a table is. Failing that its header does, and failing that its content must fit
just one form. Anything that could change the answer is refused, and never guessed.
"""

import re
from collections.abc import Callable, Iterable
from typing import TypeVar

from cpknight.core.errors import InputError, quote
from cpknight.core.garbage import collector_paused
from cpknight.formats.graphs.reading import AnyGraph
from cpknight.formats.graphs.tables import adjlist, counted, doubts, edges, matrix, points
from cpknight.formats.graphs.tables.edges import EdgeList
from cpknight.formats.graphs.tables.headers import Columns, is_named
from cpknight.formats.graphs.tables.matrix import Matrix
from cpknight.formats.graphs.tables.matrix_parts import is_entry
from cpknight.formats.graphs.tables.table import TOP_ROWS, Row, Table, read_table, usual_width
from cpknight.formats.graphs.values import as_count, as_number
from cpknight.formats.source import Source

T = TypeVar("T")
Graphs = Iterable[AnyGraph]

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
_TOTAL = re.compile(r"(grand )?(totals?|sum|summe|average|mean):?", re.IGNORECASE)


def read_as(form: str, source: Source) -> Graphs:
    """The graphs in a table whose form the user has named."""
    with collector_paused():
        table = read_table(source)
        if form in ("matrix", "distances"):
            return [
                each.as_roads() if form == "matrix" else each.as_distances() for each in matrix.read(table)
            ]
        if form == "points":
            return [points.read(points.by_header(table) or _points_by_content(table))]
        directed = form == "arclist" or counted.says_directed(table)
        if form == "adjlist" or (form == "arclist" and adjlist.is_declared(table)):
            return [adjlist.parse(table).graph(directed=directed)]
        return [_edge_list(table).graph(directed=directed)]


def infer(source: Source) -> tuple[str, Graphs]:
    """The form of a table, and its graphs."""
    with collector_paused():
        table = read_table(source)
        return _by_declaration(table) or _by_content(table)


def _by_declaration(table: Table) -> tuple[str, Graphs] | None:
    """The user's columns, a header, an archive's comments, the colons of "a: b c", or a suffix."""
    choices, suffix = table.source.choices, _SUFFIXES.get(table.source.suffix)
    if choices.are_of_points:
        return _as_points(points.by_header(table) or _points_by_content(table))
    if counted.is_archive(table):
        return _as_edges(counted.read_archive(table), is_checked=False)
    if (columns := edges.by_header(table)) or choices.are_of_edges:
        return _as_edges(edges.read(columns or edges.by_content(table)))
    if suffix == "adjlist" or adjlist.is_declared(table):
        return _as_lists(table)
    if suffix == "edgelist":
        return _as_edges(
            counted.read_contest(table, is_edge_list=False) or edges.read(edges.by_content(table))
        )
    if suffix == "matrix":
        return _as_matrices(matrix.read(table))
    columns = points.by_header(table)
    if columns is None or not any(map(columns.holds_numbers, range(len(columns.names)))):
        return None
    # The nodes of a matrix may be called x and y, and so may the ends of an edge.
    squares = _matrices(table)
    if (
        squares
        and squares[0].is_typical
        and len(columns.names) > 2
        and set(squares[0].nodes) >= set(columns.names[1:])
    ):
        return _as_matrices(squares)
    if len(columns.names) == 3 and is_named(columns.names[0], "x") and is_named(columns.names[2], "weight"):
        raise table.doubt(None, points=_MEANINGS["points"], edgelist=_MEANINGS["edgelist"])
    return _as_points(columns)


def _by_content(table: Table) -> tuple[str, Graphs]:
    squares = _matrices(table)
    square = squares[0] if squares else None
    if square and len(square.nodes) == 1 and len(table.rows[-1].fields) > 1:
        squares = square = None  # One edge under a title.
    if squares and square and square.is_laid_out:
        return _as_matrices(squares)
    if not (square and square.is_typical) and (contest := counted.read_contest(table, is_edge_list=False)):
        return _as_edges(contest, is_checked=False)
    found, columns = _attempt(lambda: edges.read(edges.by_content(table))), points.by_content(table)
    is_simple = found is not None and _is_simple(found)
    if squares and square and (square.has_count or square.is_typical):
        is_sure = square.has_count and square.is_typical and found and len(found.nodes) != len(square.nodes)
        if is_simple and not is_sure and "" not in square.texts[0]:
            raise _doubt(table, "matrix", "edgelist")
        return _as_matrices(squares)
    if not is_simple and _are_lists(table):
        if found:
            raise _doubt(table, "adjlist", "edgelist")
        return _as_lists(table)
    if found and doubts.are_nodes(found) and (is_simple or not squares):
        return _as_edges(found)
    return _neither_plain_edges_nor_a_matrix(table, found, columns, bool(squares))


def _neither_plain_edges_nor_a_matrix(
    table: Table, found: EdgeList | None, columns: Columns | None, is_square: bool
) -> tuple[str, Graphs]:
    """Points, if they can be nothing else. Otherwise a refusal, in the terms of the likeliest form."""
    if columns and len(columns.body) > 2 and columns.header is None and _are_points(columns):
        return _as_points(columns)
    if not found and not is_square and _is_meant_as_matrix(table, columns.header if columns else None):
        matrix.read(table)
    if not found and columns and columns.header:
        points.read(columns)
    if not found and not is_square:
        edges.read(edges.by_content(table))
    forms = [form for form, fits in (("matrix", is_square), ("edgelist", found), ("points", columns)) if fits]
    if forms == ["edgelist"]:
        raise table.source.error(
            "no node stands in both columns, so these may be no edges; if they are, use --format edgelist, "
            "and for points give x and y a column each"
        )
    raise _doubt(table, *forms)


def _is_meant_as_matrix(table: Table, header: Row | None) -> bool:
    rows, width = table.rows, usual_width(table.rows)
    names_rows = header is None or any(row.fields[0] in header.fields[1:] for row in rows[-TOP_ROWS:])
    is_wide = width > 3 and 2 * width >= len(rows) and names_rows
    has_count = any((row.lone_count or width + 2) <= width + 1 for row in rows[:2]) and is_entry(
        rows[-1].fields[0]
    )
    has_only_bits = all(set(row.fields) <= {"0", "1"} for row in rows[len(rows) // 2 :])
    return (is_wide or has_count or has_only_bits) and any(map(is_entry, rows[-1].fields))


def _are_points(columns: Columns) -> bool:
    """Two numbers beside a name that never recurs, or fractions where nodes would be."""
    first, second = columns.texts(0), columns.texts(1)
    for column in (0, len(columns.names) - 1):
        if not columns.holds_numbers(column) and len(set(names := columns.texts(column))) == len(names):
            return all(re.search(r"\w", name) and name[0] != "{" for name in names)
    is_pointed = all(
        "." in y and "." not in x for x, y in zip(first, second, strict=True)
    )  # As in "1 565.0 575.0".
    return is_pointed or any(isinstance(as_number(text), float) for text in {*first, *second})


def _are_lists(table: Table) -> bool:
    """Whether each line lists the nodes whose lines list it."""
    has_repeats = len({row.fields[0] for row in table.rows}) < len(table.rows) - TOP_ROWS
    lists = None if has_repeats else _attempt(lambda: adjlist.parse(table))
    return lists is not None and lists.is_evident


def _is_simple(found: EdgeList) -> bool:
    """Whether it has no loops and no repeats, of which a matrix would give many. A long list is no matrix."""
    pairs = [frozenset(edge[:2]) for edge in found.edges[: 4 * TOP_ROWS]]
    return len(set(pairs)) == len(pairs) and all(len(pair) == 2 for pair in pairs)


def _matrices(table: Table) -> list[Matrix] | None:
    rows = table.rows
    # Only a count lets a matrix have more lines than a line has entries.
    is_tall = len(rows) > TOP_ROWS + max(max(row.cells, len(row.fields[0])) for row in rows) + 1
    has_count = any(as_count(row.fields[0]) and len(set(row.fields)) == 1 for row in rows[:TOP_ROWS])
    return None if is_tall and not has_count else _attempt(lambda: matrix.read(table))


def _edge_list(table: Table) -> EdgeList:
    if counted.is_archive(table):
        return counted.read_archive(table)
    if columns := edges.by_header(table):
        return edges.read(columns)
    return counted.read_contest(table, is_edge_list=True) or edges.read(edges.by_content(table))


def _points_by_content(table: Table) -> Columns:
    if (columns := points.by_content(table)) is None:
        row = table.rows[-1]
        raise table.source.error(
            f"{quote(row.text)} is not a point such as Bern,3,4; give x and y a column each", row.line
        )
    return columns


def _as_edges(found: EdgeList, *, is_checked: bool = True) -> tuple[str, Graphs]:
    directed = counted.says_directed(found.columns.table)
    if is_checked:
        doubts.check(found, directed=directed)
    return "arclist" if directed or all(found.is_one_way) else "edgelist", [found.graph(directed=directed)]


def _as_lists(table: Table) -> tuple[str, Graphs]:
    lists, directed = adjlist.parse(table), counted.says_directed(table)
    if lists.lists_edges_once and lists.mark and not directed:
        raise table.doubt(None, adjlist="two-way edges, each listed once", arclist="one-way edges")
    return "adjlist", [lists.graph(directed=directed)]


def _as_matrices(squares: list[Matrix]) -> tuple[str, Graphs]:
    _refuse_totals(squares[0].table, "matrix")
    graphs = [each.as_roads() for each in squares]
    for each in squares:
        each.check_beyond_doubt()
    return "matrix", graphs


def _as_points(columns: Columns) -> tuple[str, Graphs]:
    _refuse_totals(columns.table, "points")
    return "points", [points.read(columns)]


def _refuse_totals(table: Table, form: str) -> None:
    """A spreadsheet's last row of sums has the shape of the others, and would become a node."""
    *others, last = table.rows
    if _TOTAL.fullmatch(name := last.fields[0]) and (
        form == "matrix" or not any(name in row.fields for row in others)
    ):
        raise table.source.error(
            f"{quote(name)} could be a row of totals; delete it, or use --format {form}", last.line
        )


def _doubt(table: Table, *forms: str) -> InputError:
    return table.doubt(None, **{form: _MEANINGS[form] for form in forms})


def _attempt(read: Callable[[], T]) -> T | None:
    try:
        return read()
    except InputError:
        return None
