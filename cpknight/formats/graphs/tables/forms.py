"""Decide what a table is. This is the one place that does, and it goes by evidence for each form.

A header, a mark or a suffix declares the form. Failing that, the content must speak for just one.
"""

from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from cpknight.core.errors import InputError
from cpknight.formats.graphs import dimacs
from cpknight.formats.graphs.reading import AnyGraph
from cpknight.formats.graphs.tables import (
    adjlist,
    archives,
    counts,
    edgelist,
    matrix,
    points,
    points_or_edges,
)
from cpknight.formats.graphs.tables.adjlist import AdjacencyLists
from cpknight.formats.graphs.tables.doubts import check_beyond_doubt, check_no_totals
from cpknight.formats.graphs.tables.edgelist import EdgeList
from cpknight.formats.graphs.tables.headers import WEIGHT, plain_names
from cpknight.formats.graphs.tables.matrix import Matrix
from cpknight.formats.graphs.tables.matrix_parts import is_entry
from cpknight.formats.graphs.tables.splitting import split_table
from cpknight.formats.graphs.tables.table import Evidence, Table, usual_width
from cpknight.formats.graphs.values import as_number, is_number
from cpknight.formats.source import Source

T = TypeVar("T")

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


def read_as(form: str, source: Source) -> Iterable[AnyGraph]:
    """The graphs in a table whose form the user has named."""
    table = split_table(source)
    match form:
        case "matrix":
            return (each.as_roads() for each in matrix.parse(table))
        case "distances":
            return (each.as_distances() for each in matrix.parse(table, zero_is_free=True))
        case "points":
            return [points.read(table)]
    directed = form == "arclist" or archives.says_directed(table)
    is_networkx = adjlist.NETWORKX_HEADER.match(source.text)
    if form == "adjlist" or (form == "arclist" and (is_networkx or adjlist.has_marks(table))):
        return [adjlist.parse(table).graph(directed=directed)]
    if not _declares_edges(table) and counts.evidence(table) is Evidence.CLEAR:
        return dimacs.read(source, directed=directed)
    return [archives.parse(table, directed=directed).graph()]


def infer(source: Source) -> tuple[str, Iterable[AnyGraph]]:
    """The form of a table, and its graphs."""
    table = split_table(source)
    trial = _Trial(table)
    form = _declared_form(table, trial) or _form_by_content(table, trial)
    if form in ("matrix", "points"):
        check_no_totals(table, form)
    match form:
        case "matrix":
            return form, map(_inferred_roads, trial.outcome(matrix.parse))
        case "points":
            return form, [points.read(table)]
        case "adjlist":
            return form, [_inferred_lists(trial.outcome(adjlist.parse))]
        case "dimacs":
            return form, dimacs.read(source, directed=archives.says_directed(table))
    edges = trial.outcome(archives.parse)
    if not archives.has_header(table):
        check_beyond_doubt(table, edges)
    return "arclist" if edges.directed else "edgelist", [edges.graph()]


class _Trial:
    """Parses a table in several ways, each at most once, and passes on the warnings of the one chosen."""

    def __init__(self, table: Table) -> None:
        self._table = table
        self._outcomes: dict[object, tuple[Any, tuple[str, ...]]] = {}

    def attempt(self, parse: Callable[[Table], T]) -> T | None:
        if parse not in self._outcomes:
            source = self._table.source
            earlier = source.take_warnings()
            try:
                found: T | InputError = parse(self._table)
            except InputError as error:
                found = error
            self._outcomes[parse] = found, source.take_warnings()
            source.warnings.extend(earlier)
        outcome: T | InputError = self._outcomes[parse][0]
        return None if isinstance(outcome, InputError) else outcome

    def outcome(self, parse: Callable[[Table], T]) -> T:
        found = self.attempt(parse)
        failure, warnings = self._outcomes[parse]
        if found is None:
            raise failure
        self._table.source.warnings.extend(warnings)
        return found


def _declares_edges(table: Table) -> bool:
    return edgelist.names_its_ends(table) or archives.has_header(table)


def _declared_form(table: Table, trial: _Trial) -> str | None:
    if _declares_edges(table):
        return "edgelist"
    if adjlist.NETWORKX_HEADER.match(table.source.text) or adjlist.has_marks(table):
        return "adjlist"
    matrices = trial.attempt(matrix.parse)
    is_matrix = matrices is not None and matrices[0].is_typical
    if not is_matrix and (found := counts.evidence(table)) is not Evidence.NONE:
        if found is Evidence.CLEAR:
            return "dimacs"
        row = next(row for row in table.rows if is_number(row.fields[0]))
        raise table.doubt(row, edgelist="an edge", dimacs="the numbers of nodes and edges")
    if table.source.suffix in _SUFFIXES:
        return _SUFFIXES[table.source.suffix]
    layout = points.layout_by_header(table)
    if layout is None or layout.header is None:
        return None
    # x, y and z may be the names of a matrix's nodes, and x and y the ends of edges with weights.
    if (
        matrices
        and is_matrix
        and layout.width > 2
        and set(matrices[0].nodes) >= set(layout.header.fields[1:])
    ):
        return (
            "matrix"
            if matrices[0].is_symmetric or matrices[0].is_laid_out
            else _one_of(table, ["matrix", "points"])
        )
    has_weights = (
        layout.width == 3
        and layout.axes.columns == (0, 1)
        and WEIGHT.match(plain_names(layout.header.fields)[2])
    )
    return _one_of(table, ["edgelist", "points"]) if has_weights else "points"


def _form_by_content(table: Table, trial: _Trial) -> str:
    matrices = trial.attempt(matrix.parse)
    first = matrices[0] if matrices else None
    if first and first.is_laid_out and len(first.nodes) > 1:
        return "matrix"
    edges = trial.attempt(archives.parse)
    is_simple = edges is not None and _is_simple(edges)
    if first and (first.is_typical or (first.has_count and len(first.nodes) > 1)):
        rivals = (
            edges is not None and is_simple and not (first.has_count and len(edges.nodes) != len(first.nodes))
        )
        return _one_of(table, ["matrix", "edgelist"]) if rivals else "matrix"
    if not is_simple and (lists := trial.attempt(adjlist.parse)) and lists.is_evident:
        if edges is None:
            return "adjlist"
        if usual_width(table.rows) > 2:
            return _one_of(table, ["adjlist", "edgelist"])
    if first is None and not is_simple and _resembles_matrix(table, edges):
        return "matrix"
    # Where nothing speaks for another form, two or three columns are edges, and more are a matrix.
    is_narrow = usual_width(table.rows) in (2, 3)
    if first and edges and not is_simple and len(first.nodes) > 1:
        usual = ["matrix", "edgelist"]
    else:
        usual = ["matrix"] if first and edges is None and not is_narrow else ["edgelist"]
    return _one_of(table, _beside_points(table, usual))


def _beside_points(table: Table, usual: list[str]) -> list[str]:
    found = points_or_edges.evidence(table)
    if found is Evidence.SLIGHT:
        table.source.warn("these pairs are read as edges; if they are coordinates, use --format points")
    return {Evidence.CLEAR: ["points"], Evidence.DOUBTFUL: [*usual, "points"]}.get(found, usual)


def _one_of(table: Table, forms: list[str]) -> str:
    if len(forms) > 1:
        raise table.doubt(None, **{form: _MEANINGS[form] for form in forms})
    return forms[0]


def _is_simple(edge_list: EdgeList) -> bool:
    """Whether it has no loops, no repeats and no fractions for nodes, of which a matrix would give many."""
    pairs = {frozenset(edge[:2]) for edge in edge_list.edges}
    has_fractions = any(
        isinstance(node, str) and isinstance(as_number(node), float) for node in edge_list.nodes
    )
    return len(pairs) == len(edge_list.edges) and all(len(pair) == 2 for pair in pairs) and not has_fractions


def _resembles_matrix(table: Table, edges: EdgeList | None) -> bool:
    """Whether rows that are no sound matrix were meant as one, so that its error is the one to give."""
    rows = table.rows
    numeric = [row.fields for row in rows if len(row.fields) > 1 and any(map(is_entry, row.fields[1::2]))]
    if not numeric:
        return rows[-1].lone_count is not None
    if (
        edges is None
        and 3 < usual_width(rows) >= len(rows) / 2
        and points_or_edges.evidence(table) is not Evidence.CLEAR
    ):
        return True
    values = [[as_number(field) for field in fields] for fields in numeric if is_number(fields[0])]
    only_bits = all(value in (0, 1, None) for row in values for value in row)
    zero_diagonal = all(row[i : i + 1] == [0] for i, row in enumerate(values))
    return len(values) > (edges is not None) and (only_bits or zero_diagonal)


def _inferred_roads(found: Matrix) -> AnyGraph:
    found.warn_of_other_meanings()
    return found.as_roads()


def _inferred_lists(lists: AdjacencyLists) -> AnyGraph:
    table = lists.table
    directed = archives.says_directed(table)
    if lists.lists_edges_once and lists.mark and not directed:
        raise table.doubt(None, adjlist="two-way edges, each listed once", arclist="one-way edges")
    return lists.graph(directed=directed)
