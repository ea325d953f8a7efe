"""Lines of a table that may well mean something else. Naming the format puts them beyond doubt."""

import re
import unicodedata
from collections import Counter

from cpknight.core.errors import quote
from cpknight.formats.graphs.tables.edgelist import EdgeList
from cpknight.formats.graphs.tables.table import Table
from cpknight.formats.graphs.values import Label, Number, is_number
from cpknight.formats.source import Source, has_words

_TOTAL = re.compile(r"(grand )?(totals?|sum|summe|average|mean):?", re.IGNORECASE)


def check_no_totals(table: Table, form: str) -> None:
    """A spreadsheet's last row of sums has the shape of the others, and would become a node."""
    *others, last = table.rows
    if _TOTAL.fullmatch(last.fields[0]) and not any(last.fields[0] in row.fields for row in others):
        raise table.source.error(
            f"{quote(last.fields[0])} could be a row of totals; put # before it, or use --format {form}",
            last.line,
        )


def check_beyond_doubt(table: Table, edge_list: EdgeList) -> None:
    """Refuse an edge list with a line that may well mean something else."""
    nodes, edges, rows = edge_list.nodes, edge_list.edges, edge_list.rows
    uses = Counter(node for edge in edges for node in edge[:2])
    source, counts = table.source, edge_list.count_rows
    is_numbered = all(isinstance(node, int) and 0 <= node <= len(edges) for node in nodes)
    if len(counts) == 1 and is_numbered and counts[0].lone_count != len(nodes):
        raise table.doubt(counts[0], edgelist="the number of edges", dimacs="the number of nodes")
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
    _check_nodes_recur(source, edge_list)
    _check_spellings(source, edge_list, {name: uses[name] for name in names if has_words(name)})
    if not edge_list.directed:
        _check_same_both_ways(table, edge_list)


def _check_nodes_recur(source: Source, edge_list: EdgeList) -> None:
    """Any table of names and their values has two columns too, but no line in it leads on to another."""
    firsts, seconds = ({edge[end] for edge in edge_list.edges} for end in (0, 1))
    is_lookup = len(firsts) == len(edge_list.edges) > 2 and len(seconds) > 1 and firsts.isdisjoint(seconds)
    if not is_lookup or edge_list.has_header or edge_list.directed:
        return
    doubt = "no node stands in both columns, so these may be no edges; if they are, use --format edgelist"
    if not any(is_number(str(node)) for node in firsts) and all(is_number(str(node)) for node in seconds):
        raise source.error(doubt)
    source.warn(doubt)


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


def _check_same_both_ways(table: Table, edge_list: EdgeList) -> None:
    lightest: dict[tuple[Label, Label], Number] = {}
    for u, v, weight in edge_list.edges:
        if weight is not None:
            lightest[u, v] = min(weight, lightest.get((u, v), weight))
    for row, (u, v, _) in zip(reversed(edge_list.rows), reversed(edge_list.edges), strict=True):
        if (u, v) in lightest and lightest.get((v, u), lightest[u, v]) != lightest[u, v]:
            raise table.doubt(row, arclist="one-way, as the way back differs", edgelist="a parallel edge")
