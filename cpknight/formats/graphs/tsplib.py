"""TSPLIB files of the types HCP, TSP and ATSP."""

import re
from collections.abc import Iterator

import networkx as nx
import numpy as np

from cpknight.core.errors import quote
from cpknight.core.words import plural
from cpknight.formats.graphs.building import build_graph, check_size
from cpknight.formats.graphs.distances import LAYOUTS, METRICS, Floats, Metric
from cpknight.formats.graphs.tsplib_sections import Instance, Record, Section, instances
from cpknight.formats.graphs.values import Number, as_count, number, numbered_node
from cpknight.formats.source import Source

SIGNATURE = re.compile(
    r"^[ \t]*+(?:DIMEN[ST]ION[ \t]*+:|TYPE[ \t]*+:[ \t]*+(?:A?TSP|HCP|TOUR)\b)"
    r"|\b(?:NODE_COORD|EDGE_WEIGHT|EDGE_DATA|TOUR)_SE(?:LE)?CTION\b",
    re.IGNORECASE | re.MULTILINE,
)

WeightedEdge = tuple[int, int, Number]

_LARGEST_COORDINATE = 1e15


def read(source: Source) -> Iterator[nx.Graph]:
    return map(_graph, instances(source))


def _graph(instance: Instance) -> nx.Graph:
    kind = _kind(instance)
    nodes = _nodes(instance)
    if kind == "HCP":
        graph = build_graph(nodes, [(u, v, None) for u, v in _listed_edges(instance, nodes)])
    else:
        graph = _weighted_graph(instance, nodes, directed=kind == "ATSP")
        graph.graph["cheapest"] = True
    if fixed := instance.sections.get("FIXED_EDGES_SECTION"):
        graph.graph["required"] = []
        for line, u, v in _edge_list(instance.source, fixed, nodes):
            if not graph.has_edge(u, v):
                raise instance.source.error(f'the fixed edge "{u} {v}" is not an edge of the graph', line)
            graph.graph["required"].append((u, v))
    if (name := instance.settings.get("NAME")) and name.text:
        graph.name = name.text
    return graph


def _kind(instance: Instance) -> str:
    declared = instance.settings.get("TYPE")
    is_tour = declared.text.upper().startswith("TOUR") if declared else "TOUR_SECTION" in instance.sections
    if is_tour:
        raise instance.source.error(
            "this is a TSPLIB tour, not a graph; give the .hcp or .tsp file that it solves"
        )
    default = "TSP" if "EDGE_WEIGHT_TYPE" in instance.settings else "HCP"
    kind = instance.choice("TYPE", ("HCP", "TSP", "ATSP"), default)
    for name in ("DEMAND_SECTION", "DEPOT_SECTION"):
        if section := instance.sections.get(name):
            raise instance.source.error(f"{name} belongs to vehicle routing, not to {kind}", section.line)
    return kind


def _nodes(instance: Instance) -> range:
    line, text = instance.setting("DIMENSION")
    size = as_count(text.rstrip(",; "))
    if not size:
        raise instance.source.error(f"DIMENSION must be a whole number from 1 up, not {quote(text)}", line)
    check_size(instance.source, size, line=line)
    return range(1, size + 1)


def _listed_edges(instance: Instance, nodes: range) -> list[tuple[int, int]]:
    section = instance.section("EDGE_DATA_SECTION")
    form = instance.choice("EDGE_DATA_FORMAT", ("EDGE_LIST", "ADJ_LIST"), "EDGE_LIST")
    edges = (_edge_list if form == "EDGE_LIST" else _adjacency_lists)(instance.source, section, nodes)
    pairs = [(u, v) for _, u, v in edges]
    check_size(instance.source, edges=len(pairs))
    return pairs


def _edge_list(source: Source, section: Section, nodes: range) -> Iterator[tuple[int, int, int]]:
    """Each edge, after the number of its line."""
    records = [(line, list(fields)) for line, fields in section.records]
    if records and records[-1][1][-1] == "-1":
        while records and records[-1][1][-1:] == ["-1"]:
            records[-1][1].pop()
    elif not section.is_closed:
        raise source.error(
            f"{section.name} ends without -1 or EOF, so the file seems cut short", section.line
        )
    for line, (u, v) in _groups(source, records, 2, "an edge is two nodes"):
        yield line, numbered_node(source, u, line, nodes), numbered_node(source, v, line, nodes)


def _adjacency_lists(source: Source, section: Section, nodes: range) -> Iterator[tuple[int, int, int]]:
    """Each list is a node, its neighbours and -1. A further -1 ends the section."""
    node, is_closed = None, section.is_closed
    for line, text in _fields(section.records):
        if text == "-1":
            node, is_closed = None, is_closed or node is None
        elif node is None:
            node = numbered_node(source, text, line, nodes)
        else:
            yield line, node, numbered_node(source, text, line, nodes)
    if node is not None or not is_closed:
        raise source.error(f"{section.name} lacks a closing -1, so the file seems cut short", section.line)


def _fields(records: list[Record]) -> Iterator[tuple[int, str]]:
    return ((line, text) for line, fields in records for text in fields)


def _groups(source: Source, records: list[Record], size: int, rule: str) -> Iterator[Record]:
    """The fields, `size` at a time. Groups may share a line, but one that spans two has lost a field."""
    for line, fields in records:
        if len(fields) % size:
            raise source.error(
                f"{quote(' '.join(fields))} has {plural(len(fields), 'field')}, but {rule}", line
            )
        for start in range(0, len(fields), size):
            yield line, fields[start : start + size]


def _weighted_graph(instance: Instance, nodes: range, *, directed: bool) -> nx.Graph:
    pairs = len(nodes) * (len(nodes) - 1) // (1 if directed else 2)
    line = instance.setting("DIMENSION").number
    check_size(instance.source, edges=pairs, line=line, subject=f"the complete graph on {len(nodes):,} nodes")
    weight_type = instance.choice("EDGE_WEIGHT_TYPE", ("EXPLICIT", *METRICS))
    if weight_type == "EXPLICIT":
        edges = _explicit_edges(instance, nodes, directed=directed)
    else:
        edges = _measured_edges(instance, nodes, METRICS[weight_type], directed=directed)
    if "EDGE_DATA_SECTION" in instance.sections:
        listed = set(_listed_edges(instance, nodes))
        edges = (edge for edge in edges if edge[:2] in listed or (not directed and edge[1::-1] in listed))
    graph = build_graph(nodes, (), directed=directed)
    graph.add_weighted_edges_from(edges)
    return graph


def _explicit_edges(instance: Instance, nodes: range, *, directed: bool) -> Iterator[WeightedEdge]:
    source, section = instance.source, instance.section("EDGE_WEIGHT_SECTION")
    layout_name = instance.choice("EDGE_WEIGHT_FORMAT", ["FULL_MATRIX"] if directed else LAYOUTS)
    layout, size = LAYOUTS[layout_name], len(nodes)
    weights = [number(source, text, line, "a weight") for line, text in _fields(section.records)]
    if len(weights) != layout.entries(size):
        needed = f"{layout_name} of DIMENSION {size} has {layout.entries(size):,}"
        raise source.error(f"{section.name} has {plural(len(weights), 'weight')}, but {needed}", section.line)
    places = ((row, column) for row in range(size) for column in layout.columns(row, size))
    is_mirrored = layout.below and layout.above and not directed
    for (row, column), weight in zip(places, weights, strict=True):
        if is_mirrored and column < row:
            if weight != (back := weights[column * size + row]):
                raise source.error(
                    f"the weight from {row + 1} to {column + 1} is {weight}, but {back} the other way; "
                    "that needs TYPE: ATSP",
                    section.line,
                )
        elif row != column:
            yield row + 1, column + 1, weight


def _measured_edges(
    instance: Instance, nodes: range, metric: Metric, *, directed: bool
) -> Iterator[WeightedEdge]:
    points = _points(instance, nodes, metric.dimensions)
    for u in nodes:
        distances = metric.distances(points[u - 1], points[u:]).astype(np.int64).tolist()
        for v, distance in zip(nodes[u:], distances, strict=True):
            yield u, v, distance
            if directed:
                yield v, u, distance


def _points(instance: Instance, nodes: range, dimensions: int) -> Floats:
    source, section = instance.source, instance.section("NODE_COORD_SECTION")
    rule = f"a node is its number and {dimensions} coordinates"
    points: dict[int, list[Number]] = {}
    for line, (name, *coordinates) in _groups(source, section.records, dimensions + 1, rule):
        node = numbered_node(source, name, line, nodes)
        if node in points:
            raise source.error(f"node {node} is given twice", line)
        points[node] = [number(source, text, line, "a coordinate") for text in coordinates]
        if (largest := max(points[node], key=abs)) and abs(largest) > _LARGEST_COORDINATE:
            raise source.error(f"the coordinate {quote(largest)} is too large for exact distances", line)
    if len(points) != len(nodes):
        found = f"{section.name} has {plural(len(points), 'node')}"
        raise source.error(f"{found}, but DIMENSION is {len(nodes)}", section.line)
    return np.array([points[node] for node in nodes], dtype=np.float64)
