"""Reasons to refuse an edge list whose format was not named. Each could give a wrong answer."""

import unicodedata
from collections import Counter

import networkx as nx

from cpknight.core.errors import InputError, quote
from cpknight.formats.graphs.tables.edges import EdgeList
from cpknight.formats.graphs.values import Label, Number, is_number
from cpknight.formats.source import has_words


def are_nodes(found: EdgeList) -> bool:
    """Whether the first two columns, without a header, are nodes and not coordinates or values.

    The names of nodes recur and lead on to each other. Coordinates have gaps, and make loops.
    """
    pairs, nodes = [edge[:2] for edge in found.edges], found.nodes
    firsts, seconds = ({pair[end] for pair in pairs} for end in (0, 1))
    if any(found.is_one_way) or len(pairs) < 3:
        return True
    if not all(is_number(str(node)) for node in seconds):
        return not (len(firsts) == len(pairs) and len(seconds) > 1 and firsts.isdisjoint(seconds))
    if not all(is_number(str(node)) for node in firsts):
        return not firsts.isdisjoint(seconds) or 2 * len(firsts) <= len(pairs) + 1
    has_weights = found.edges[0][2] is not None
    if any(u == v for u, v in pairs) and (not has_weights or len(firsts) == len(pairs)):
        return False
    whole = [node for node in nodes if isinstance(node, int)]
    if len(whole) == len(nodes) and min(whole) >= 0 and max(whole) - min(whole) + 1 == len(whole):
        return not (len(firsts) == len(pairs) and len(seconds) > 1 and firsts.isdisjoint(seconds))
    if firsts.isdisjoint(seconds):
        return (
            has_weights
            and len(firsts) < len(pairs)
            and len(whole) == len(nodes)
            and nx.is_connected(nx.Graph(pairs))
        )
    if len(whole) == len(nodes) and len(pairs) >= 2 * len(nodes):
        return True
    return min(Counter(node for pair in pairs for node in pair).values()) > 1 or bool(
        nx.is_connected(nx.Graph(pairs))
    )


def check(found: EdgeList, *, directed: bool) -> None:
    """Refuse a line that may well mean something else."""
    columns, uses = found.columns, Counter(node for edge in found.edges for node in edge[:2])
    table, first = columns.table, columns.body[0]
    counts = [row for row in columns.above if row.lone_count is not None]
    is_numbered = all(isinstance(node, int) and 0 <= node <= len(found.edges) for node in found.nodes)
    if len(counts) == 1 and is_numbered and counts[0].lone_count != len(found.nodes):
        raise table.doubt(counts[0], edgelist="the number of edges", dimacs="the number of nodes")
    names = [node for node in found.nodes if isinstance(node, str) and not is_number(node)]
    if len(names) == 1 and uses[names[0]] == 1 and len(found.nodes) > 3:
        raise _doubt(found, names[0], "is the only node that is not a number; put # before a title")
    stands_apart = all(node in names and uses[node] == 1 for node in found.edges[0][:2]) and len(
        uses
    ) < 2 * len(found.edges)
    if stands_apart and columns.header is None and len(first.fields) == 2:
        raise table.source.error(
            f"{quote(first.text)} could be a heading or an edge; put # before it, or use --format edgelist",
            first.line,
        )
    # One "BERN" among several "Bern" would be a dead end, and so a false proof that there is no tour.
    usual: dict[str, str] = {}
    for name in sorted(filter(has_words, names), key=uses.__getitem__, reverse=True):
        twin = usual.setdefault(unicodedata.normalize("NFKC", name).casefold().rstrip("."), name)
        if twin != name and uses[name] == 1:
            raise _doubt(found, name, f"could be a slip for {quote(twin)}; spell them alike")
    if not directed and not any(found.is_one_way):
        _check_same_both_ways(found)


def _doubt(found: EdgeList, node: Label, words: str) -> InputError:
    row = next(row for row, edge in zip(found.columns.body, found.edges, strict=True) if node in edge[:2])
    return found.columns.table.source.error(f"{quote(node)} {words}, or use --format edgelist", row.line)


def _check_same_both_ways(found: EdgeList) -> None:
    lightest: dict[tuple[Label, Label], Number] = {}
    for u, v, weight in found.edges:
        if weight is not None and weight < lightest.get((u, v), weight + 1):
            lightest[u, v] = weight
    for row, (u, v, _) in zip(reversed(found.columns.body), reversed(found.edges), strict=True):
        if (back := lightest.get((v, u))) is not None and lightest.get((u, v), back) != back:
            raise found.columns.table.doubt(
                row, arclist="one-way, as the way back differs", edgelist="a parallel edge"
            )
