"""Problems as plain data: a kind, a board or a graph, and the other arguments by name."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from cpknight.boards import Board, Piece
from cpknight.core import limits
from cpknight.core.errors import InputError, quote
from cpknight.core.problem import Described, Problem, description_of
from cpknight.formats.plain import Encoder, Fields, label_from_plain, limited_depth
from cpknight.graphs.distances import Distances
from cpknight.graphs.points import Points
from cpknight.graphs.positions import as_positions, node_positions
from cpknight.graphs.tables import as_points
from cpknight.meeting.problem import Meeting
from cpknight.queens.problem import Queens
from cpknight.saved.boards import board_from_plain, board_to_plain, piece_from_plain, piece_to_plain
from cpknight.solving.built_in import PuzzleProblem
from cpknight.tours.problem import HamiltonianCycle, HamiltonianPath, KnightTour
from cpknight.tours.simple import LongestCycle, LongestPath, SimpleCycle, SimplePath
from cpknight.tours.sources import Sources

if TYPE_CHECKING:
    import networkx as nx

_KINDS: dict[str, Any] = {
    kind.__name__: kind
    for kind in (
        Meeting,
        Queens,
        KnightTour,
        HamiltonianCycle,
        HamiltonianPath,
        LongestPath,
        LongestCycle,
        SimplePath,
        SimpleCycle,
    )
}
# The kind under which a problem of the user's own is saved, as a description.
DESCRIBED = "Problem"
RULES = {"required", "forbidden", "clues", "order", "symmetry"}
# A file may leave out these arguments, which are then not in use.
_MAY_BE_ABSENT = {"end", "weight", *RULES}


def problem_to_plain(problem: Any, encoder: Encoder | None = None) -> dict[str, Any]:
    """The whole problem as JSON-ready data, which is the same in every process.

    >>> from cpknight import KnightTour
    >>> plain = problem_to_plain(KnightTour(8, start="a1"))
    >>> plain["kind"], plain["board"]["shape"], plain["start"], plain["piece"]
    ('KnightTour', [8, 8], [7, 0], 'knight')
    """
    encoder = encoder or Encoder()
    if is_users_own(problem):
        return {"kind": DESCRIBED, "description": description_of(problem)}
    kind = _kind(problem)
    plain: dict[str, Any] = {"kind": kind.__name__}
    (_, place), *others = problem.arguments().items()
    arguments = dict(others)
    piece: Any = arguments.get("piece")
    if isinstance(place, Board):
        plain["board"] = board_to_plain(place, piece if isinstance(piece, tuple) else [piece])
    elif isinstance(place, Points):
        plain["points"] = _points_to_plain(place, encoder)
    else:
        plain["graph"] = _graph_to_plain(place, arguments.get("weight"), encoder)
    for name, value in arguments.items():
        if name == "piece":
            plain[name] = _pieces_to_plain(value)
        else:
            plain[name] = encoder.plain(list(value.items()) if isinstance(value, Mapping) else value)
    return plain


def problem_from_plain(data: Any) -> Problem:
    """The problem that `problem_to_plain` described. Damaged data raises `InputError`.

    >>> from cpknight import Queens
    >>> problem = Queens(8, placed=["a1"])
    >>> problem_from_plain(problem_to_plain(problem)) == problem
    True
    """
    fields = Fields(data, "the problem")
    if data.get("kind") == DESCRIBED:
        fields.allow_only("kind", "description")
        return Described(fields.get("description", str))
    kind = _KINDS[fields.choice("kind", _KINDS)]
    place_name, *names = _argument_names(kind)
    has_graph = place_name == "graph" or (kind is not KnightTour and "graph" in fields)
    has_points = issubclass(kind, Sources) and "points" in fields
    fields.allow_only("kind", "points" if has_points else "graph" if has_graph else "board", *names)
    optional = _MAY_BE_ABSENT | ({"start"} if kind is SimpleCycle else set())
    names = [name for name in names if name in fields or name not in optional]
    with limited_depth():
        arguments = {
            name: (_pieces_from_plain if name == "piece" else label_from_plain)(fields.get(name))
            for name in names
        }
        place: Any
        if has_points:
            place = _points_from_plain(fields.get("points"))
        elif has_graph:
            weight = fields.get("weight", str, type(None)) if "weight" in names else None
            place = _graph_from_plain(fields.get("graph"), weight)
        else:
            place = board_from_plain(fields.get("board"))
        problem: PuzzleProblem = kind(place, **arguments)
    return problem


def _argument_names(kind: Any) -> list[str]:
    """The first is the board or the graph."""
    return [field.name for field in dataclasses.fields(kind)]


def is_users_own(problem: Any) -> bool:
    return not isinstance(problem, PuzzleProblem) or problem.has_own_model


def _kind(problem: PuzzleProblem) -> type[PuzzleProblem]:
    if _argument_names(problem) != _argument_names(problem.built_in_class):
        raise InputError(f"{quote(problem)} cannot be saved, as it is none of {', '.join(_KINDS)}")
    return problem.built_in_class


def _pieces_to_plain(piece: Piece | tuple[Piece, ...]) -> Any:
    return list(map(piece_to_plain, piece)) if isinstance(piece, tuple) else piece_to_plain(piece)


def _pieces_from_plain(data: Any) -> Any:
    return list(map(piece_from_plain, data)) if isinstance(data, list) else piece_from_plain(data)


def _points_to_plain(points: Points, encoder: Encoder) -> dict[str, Any]:
    nodes = encoder.plain(list(points))
    return {"metric": points.metric, "nodes": nodes, "coordinates": points.coordinates.tolist()}


def _points_from_plain(data: Any) -> Points:
    fields = Fields(data, "the points")
    fields.allow_only("metric", "nodes", "coordinates")
    points = as_points(fields.get("coordinates", list), fields.get("metric", str))
    return Points(points.coordinates, points.metric, label_from_plain(fields.get("nodes", list)))


def _graph_to_plain(graph: nx.Graph | Distances, weight: str | None, encoder: Encoder) -> dict[str, Any]:
    nodes = encoder.plain(list(graph))
    numbers = {node: number for number, node in enumerate(graph)}
    # In the order of the nodes, so that the order in which the edges were added leaves no trace.
    edges: Iterable[tuple[Any, Any, Any]]
    if isinstance(graph, Distances):
        edges = graph.edges()
    else:
        edges = sorted(graph.edges(data=weight or ""), key=lambda edge: (numbers[edge[0]], numbers[edge[1]]))
    width = 2 if weight is None else 3
    plain = {
        "directed": graph.is_directed(),
        "nodes": nodes,
        "edges": [[nodes[numbers[u]], nodes[numbers[v]], cost][:width] for u, v, cost in edges],
    }
    if not isinstance(graph, Distances) and (positions := node_positions(graph)) is not None:
        plain["pos"] = positions.tolist()
    return plain


def _graph_from_plain(data: Any, weight: str | None) -> nx.Graph:
    import networkx as nx

    fields = Fields(data, "the graph")
    fields.allow_only("directed", "nodes", "edges", "pos")
    nodes, edges = fields.get("nodes", list), fields.get("edges", list)
    limits.check_limit(len(nodes), limits.MAX_NODES, "nodes", "the graph")
    limits.check_limit(len(edges), limits.MAX_EDGES, "edges", "the graph")
    graph = nx.DiGraph() if fields.get("directed", bool) else nx.Graph()
    for node in label_from_plain(nodes):
        if node is None or node in graph:
            raise InputError(f"the graph's node {quote(node)} is null, or is listed twice")
        graph.add_node(node)
    if "pos" in fields:
        positions = as_positions(fields.get("pos", list))
        if positions is None or len(positions) != len(graph):
            raise fields.error("pos", "a pair of finite numbers for each node")
        nx.set_node_attributes(graph, dict(zip(graph, map(tuple, positions.tolist()), strict=True)), "pos")
    attributes = [] if weight is None else [weight]
    for edge in label_from_plain(edges):
        if not isinstance(edge, tuple) or len(edge) != 2 + len(attributes):
            raise InputError(
                f"the edge {quote(edge)} must be two nodes{' and a weight' if attributes else ''}"
            )
        u, v, *cost = edge
        if u not in graph or v not in graph:
            raise InputError(f"the edge {quote(edge)} leads to no node of the graph")
        if graph.has_edge(u, v):
            raise InputError(f"the edge {quote(edge)} is listed twice")
        graph.add_edge(u, v)
        graph[u][v].update(zip(attributes, cost, strict=True))
    return graph
