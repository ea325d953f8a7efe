"""Graphviz DOT, parsed by pydot. networkx's conversion is not used, as it drops what subgraphs hold."""

import re
import warnings
from collections.abc import Iterator, Mapping
from functools import cache
from itertools import accumulate, product
from typing import Any

import networkx as nx

from cpknight.core.clock import check_time
from cpknight.core.errors import TimeLimitExceeded, quote
from cpknight.formats.extras import library
from cpknight.formats.graphs.building import Edge, build_graph, check_size, complaint
from cpknight.formats.graphs.values import Number, as_number, labels, number
from cpknight.formats.source import Source

_QUOTED = r'"(?:[^"\\]|\\.)*+"'
SIGNATURE = re.compile(
    rf"(?:^|(?<=\*/))[ \t]*+(?:strict\s++)?(?:di)?graph\b\s*+(?:{_QUOTED}|[\w.]*+)\s*+\{{",
    re.IGNORECASE | re.MULTILINE,
)

_NOT_CODE = re.compile(rf"{_QUOTED}|/\*.*?(?:\*/|\Z)|(?://|#)[^\n]*+|<[^<>]*+>", re.DOTALL)
_NAME_AND_PORT = re.compile(rf"{_QUOTED}|<.*>|[^:]*", re.DOTALL)
# pydot's time doubles with each level.
_DEEPEST_NESTING = 8

Attributes = dict[str, str]


def read(source: Source) -> Iterator[nx.Graph]:
    found = SIGNATURE.search(source.text)
    if found is None:
        raise source.error('the file has no "graph {" or "digraph {", with which DOT begins')
    parser = _parser(library("pydot.dot_parser", f"{source.name}: reading DOT").GraphParser)
    text = "\n" * (source.line_at(found.start()) - 1) + source.text[found.start() :]
    _check(source, _NOT_CODE.sub(lambda part: "\n" * part[0].count("\n"), text))
    try:
        with warnings.catch_warnings(action="ignore"):
            graphs = list(parser.parse_string(text, parse_all=True))
    except TimeLimitExceeded:
        raise
    except Exception as error:  # pydot lets errors of every kind through.
        line = getattr(error, "lineno", None)
        fault = f"near {quote(error.line.strip())}" if hasattr(error, "line") else complaint(error)
        raise source.error(f"this is not valid DOT: {fault}", line) from None
    for graph in graphs:
        yield _graph(source, graph.obj_dict)


@cache
def _parser(grammar: Any) -> Any:
    """pydot takes about a millisecond for each statement, so it is made to look at the clock after each."""
    for statement in (grammar.edge_stmt, grammar.node_stmt):
        statement.add_parse_action(lambda *_: check_time())
    return grammar.parser


def _check(source: Source, code: str) -> None:
    """pydot takes either kind of edge in either kind of graph, which Graphviz does not."""
    depths = accumulate(1 if brace == "{" else -1 for brace in re.findall("[{}]", code))
    if max(depths, default=0) > _DEEPEST_NESTING:
        raise source.error(f"subgraphs are nested more than {_DEEPEST_NESTING} deep")
    kinds = {"digraph" if "digraph" in opening.lower() else "graph" for opening in SIGNATURE.findall(code)}
    for kind, wrong in (("graph", "->"), ("digraph", "--")):
        if kinds == {kind} and wrong in code:
            line = code.count("\n", 0, code.index(wrong)) + 1
            raise source.error(f'"{wrong}" cannot join the nodes of a {kind}', line)


def _graph(source: Source, parsed: Mapping[str, Any]) -> nx.Graph:
    links: list[tuple[str, str, Attributes]] = []
    node_of = labels(_gather(source, parsed, {}, links))
    default = "forward" if parsed["type"] == "digraph" else "none"
    arrows = [attributes.get("dir", default) for *_, attributes in links]
    directed = "forward" in arrows or "back" in arrows
    if "back" in arrows:
        source.warn("an edge with dir=back is read as its arrow is drawn, from the second node to the first")
    edges: list[Edge] = []
    for (u, v, _), arrow, weight in zip(links, arrows, _weights(source, links), strict=True):
        if arrow != "back":
            edges.append((node_of[u], node_of[v], weight))
        if directed and arrow != "forward":
            edges.append((node_of[v], node_of[u], weight))
    graph = build_graph(node_of.values(), edges, directed=directed)
    if name := _unquoted(parsed["name"]):
        graph.name = name
    return graph


def _gather(
    source: Source, parsed: Mapping[str, Any], defaults: Attributes, links: list[tuple[str, str, Attributes]]
) -> list[str]:
    """The nodes of a graph or subgraph. Its edges are added to `links`."""
    statements = [
        item for kind in ("nodes", "edges", "subgraphs") for same in parsed[kind].values() for item in same
    ]
    nodes: list[str] = []
    for statement in sorted(statements, key=lambda item: item["sequence"]):
        check_time()
        given = {key: _unquoted(str(value)) for key, value in statement["attributes"].items()}
        if "points" in statement:
            tails, heads = (
                [_node(end)] if isinstance(end, str) else _gather(source, end, defaults, links)
                for end in statement["points"]
            )
            check_size(source, edges=len(links) + len(tails) * len(heads))
            links += [(u, v, defaults | given) for u, v in product(tails, heads)]
            nodes += tails + heads
        elif "edges" in statement:
            nodes += _gather(source, statement, defaults, links)
        elif statement["name"].lower() == "edge":
            defaults = defaults | given
        elif statement["name"].lower() not in ("node", "graph"):
            nodes.append(_node(statement["name"]))
    return list(dict.fromkeys(nodes))


def _weights(source: Source, links: list[tuple[str, str, Attributes]]) -> list[Number | None]:
    """People often write a distance as the edge's label, so that it shows in the picture."""
    given = [attributes for *_, attributes in links]
    for key in ("weight", "len"):
        if any(key in attributes for attributes in given):
            return [
                number(
                    source,
                    attributes[key].strip(),
                    None,
                    f"a weight, on the edge from {quote(u)} to {quote(v)}",
                )
                if key in attributes
                else None
                for u, v, attributes in links
            ]
    weights = [as_number(attributes.get("label", "").strip()) for attributes in given]
    return [None] * len(weights) if None in weights else weights


def _node(name: str) -> str:
    """Without the port of "a:east", which only says where an edge is drawn."""
    found = _NAME_AND_PORT.match(name)
    return _unquoted(found[0] if found else name)


def _unquoted(text: str) -> str:
    return text[1:-1].replace('\\"', '"') if len(text) > 1 and text[0] == text[-1] == '"' else text
