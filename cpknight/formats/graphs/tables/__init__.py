"""The formats that are rows of fields, with no keyword to tell them apart.

`splitting` turns the text into a `Table`, `forms` decides what the table is, and a module for each form
reads it.
"""

from collections.abc import Iterable

from cpknight.formats.graphs import dimacs
from cpknight.formats.graphs.reading import AnyGraph
from cpknight.formats.graphs.tables import adjlist, archives, counts, doubts, forms, matrix, points
from cpknight.formats.graphs.tables.splitting import split_table
from cpknight.formats.graphs.tables.table import Evidence
from cpknight.formats.source import Source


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
    if form == "adjlist" or (form == "arclist" and adjlist.is_declared(table)):
        return [adjlist.parse(table).graph(directed=directed)]
    if not forms.declares_edges(table) and counts.evidence(table) is Evidence.CLEAR:
        return dimacs.read(source, directed=directed)
    return [archives.parse(table, directed=directed).graph()]


def infer(source: Source) -> tuple[str, Iterable[AnyGraph]]:
    """The form of a table, and its graphs. A candidate that failed is parsed again, to raise its error."""
    table = split_table(source)
    candidates = forms.Candidates(table)
    form, directed = forms.decide(candidates), archives.says_directed(table)
    match form:
        case "matrix":
            doubts.check_no_totals(table, form)
            matrices = candidates.matrices or matrix.parse(table)
            matrices[0].warn_of_other_meanings()
            return form, (each.as_roads() for each in matrices)
        case "points":
            doubts.check_no_totals(table, form)
            return form, [points.read(table)]
        case "dimacs":
            return form, dimacs.read(source, directed=directed)
        case "adjlist":
            lists = adjlist.parse(table)
            if lists.lists_edges_once and lists.mark and not directed:
                raise table.doubt(None, adjlist="two-way edges, each listed once", arclist="one-way edges")
            return form, [lists.graph(directed=directed)]
    edges = candidates.edges or archives.parse(table)
    if not archives.has_header(table):
        doubts.check_beyond_doubt(table, edges)
    return "arclist" if edges.directed else "edgelist", [edges.graph()]
