"""TSPLIB files of the types HCP, TSP and ATSP."""

import re
from collections.abc import Iterable, Iterator
from itertools import combinations, permutations
from typing import Any

import networkx as nx
import numpy as np
from numpy.typing import NDArray

from cpknight.core.clock import paced
from cpknight.core.errors import quote
from cpknight.core.words import plural
from cpknight.formats.graphs.building import build_graph, check_size
from cpknight.formats.graphs.tsplib_layouts import LAYOUTS
from cpknight.formats.graphs.tsplib_sections import Instance, Record, Section, instances
from cpknight.formats.graphs.values import Number, as_count, number, numbered_node
from cpknight.formats.source import Line, Source
from cpknight.graphs.distances import MAX_EXACT_WHOLE, Distances
from cpknight.graphs.matrix import Matrix
from cpknight.graphs.metrics import TSPLIB_METRICS, Floats
from cpknight.graphs.points import MAX_COORDINATE, Points

SIGNATURE = re.compile(
    r"^[ \t]*+(?:DIMEN[ST]ION[ \t]*+:|TYPE[ \t]*+:[ \t]*+(?:A?TSP|HCP|TOUR)\b)"
    r"|\b(?:NODE_COORD|EDGE_WEIGHT|EDGE_DATA|TOUR)_SE(?:LE)?CTION\b",
    re.IGNORECASE | re.MULTILINE,
)


_DIGITS = re.compile(r"[0-9 \t]*")


def read_compactly(source: Source) -> Iterator[nx.Graph | Distances]:
    """A complete graph stays in arrays."""
    return map(_graph, instances(source))


def _graph(instance: Instance) -> nx.Graph | Distances:
    _assume_what_is_left_out(instance)
    kind = _kind(instance)
    nodes = _nodes(instance)
    if kind == "HCP":
        graph = build_graph(instance.source, nodes, [(u, v, None) for u, v in _listed_edges(instance, nodes)])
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
        graph.graph["name"] = name.text
    return graph


def _assume_what_is_left_out(instance: Instance) -> None:
    """Coordinates are often passed on with only a part of their header."""
    section = instance.sections.get("NODE_COORD_SECTION")
    if section is None or instance.sections.keys() & {"EDGE_DATA_SECTION", "EDGE_WEIGHT_SECTION"}:
        return
    instance.settings.setdefault("DIMENSION", Line(section.line, str(len(section.lines))))
    if "EDGE_WEIGHT_TYPE" not in instance.settings:
        raise instance.source.error(
            'the coordinates have no metric; add the line "EDGE_WEIGHT_TYPE : EUC_2D", or GEO for degrees',
            section.line,
        )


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


def _fields(records: Iterable[Record]) -> Iterator[tuple[int, str]]:
    return ((line, text) for line, fields in records for text in fields)


def _groups(source: Source, records: Iterable[Record], size: int, rule: str) -> Iterator[Record]:
    """The fields, `size` at a time. Groups may share a line, but one that spans two has lost a field."""
    for line, fields in records:
        if len(fields) % size:
            raise source.error(
                f"{quote(' '.join(fields))} has {plural(len(fields), 'field')}, but {rule}", line
            )
        for start in range(0, len(fields), size):
            yield line, fields[start : start + size]


def _weighted_graph(instance: Instance, nodes: range, *, directed: bool) -> nx.Graph | Distances:
    weight_type = instance.choice("EDGE_WEIGHT_TYPE", ("EXPLICIT", *TSPLIB_METRICS))
    if weight_type != "EXPLICIT" and not directed and "EDGE_DATA_SECTION" not in instance.sections:
        return Points(_points(instance, nodes, weight_type), weight_type, nodes)

    pairs = len(nodes) * (len(nodes) - 1) // (1 if directed else 2)
    line = instance.setting("DIMENSION").number
    check_size(instance.source, edges=pairs, line=line, subject=f"the complete graph on {len(nodes):,} nodes")
    if weight_type == "EXPLICIT":
        weights = _explicit_weights(instance, len(nodes), directed=directed)
    else:
        points, numbers = Points(_points(instance, nodes, weight_type), weight_type), np.arange(len(nodes))
        weights = np.nan_to_num(points.between(numbers[:, None], numbers), posinf=0).astype(np.int64)

    if "EDGE_DATA_SECTION" in instance.sections:
        listed = {edge if directed else (min(edge), max(edge)) for edge in _listed_edges(instance, nodes)}
        edges: Iterable[tuple[int, int]] = sorted((u, v) for u, v in listed if u != v)
    elif weights.dtype != object:
        return Matrix(weights, nodes, directed=directed, as_floats=weights.dtype.kind == "f")
    else:
        edges = (permutations if directed else combinations)(nodes, 2)
    return build_graph(
        instance.source, nodes, ((u, v, weights.item(u - 1, v - 1)) for u, v in edges), directed=directed
    )


def _explicit_weights(instance: Instance, size: int, *, directed: bool) -> NDArray[Any]:
    """The full matrix: of ints, of floats, or of Python's numbers if neither kind holds them as written."""
    source, section = instance.source, instance.section("EDGE_WEIGHT_SECTION")
    layout_name = instance.choice("EDGE_WEIGHT_FORMAT", ["FULL_MATRIX"] if directed else LAYOUTS)
    layout = LAYOUTS[layout_name]
    listed = _listed_weights(source, section)
    if len(listed) != layout.entries(size):
        needed = f"{layout_name} of DIMENSION {size} has {layout.entries(size):,}"
        raise source.error(f"{section.name} has {plural(len(listed), 'weight')}, but {needed}", section.line)
    weights = layout.filled(listed, size)
    if not directed:
        for row, column in np.argwhere(np.tril(weights != weights.T))[:1]:
            raise source.error(
                f"the weight from {row + 1} to {column + 1} is {weights[row, column]}, "
                f"but {weights[column, row]} the other way; that needs TYPE: ATSP",
                section.line,
            )
    if weights.dtype != object:
        return weights
    np.fill_diagonal(weights, weights[0, -1])  # Files put anything there, often a huge number.
    kinds, largest = set(map(type, weights.flat)), np.abs(weights).max()
    return weights.astype(kinds.pop()) if len(kinds) == 1 and largest <= MAX_EXACT_WHOLE else weights


def _listed_weights(source: Source, section: Section) -> NDArray[Any]:
    """Plain whole numbers, as in nearly every file, are read without a Python object for each."""
    if section.lines and all(_DIGITS.fullmatch(line.text) for line in paced(section.lines)):
        listed = np.concatenate(
            [np.fromstring(line.text, np.int64, sep=" ") for line in paced(section.lines)]
        )
        if listed.max() < MAX_EXACT_WHOLE:
            return listed
    weights = [number(source, text, line, "a weight") for line, text in paced(_fields(section.records))]
    return np.array(weights, dtype=object)


def _points(instance: Instance, nodes: range, metric: str) -> Floats:
    dimensions = TSPLIB_METRICS[metric].dimensions or 2
    source, section = instance.source, instance.section("NODE_COORD_SECTION")
    rule = f"a node is its number and {dimensions} coordinates"
    points: dict[int, list[Number]] = {}
    for line, (name, *coordinates) in _groups(source, section.records, dimensions + 1, rule):
        node = numbered_node(source, name, line, nodes)
        if node in points:
            raise source.error(f"node {node} is given twice", line)
        points[node] = [number(source, text, line, "a coordinate") for text in coordinates]
        if (largest := max(points[node], key=abs)) and abs(largest) > MAX_COORDINATE:
            raise source.error(f"the coordinate {quote(largest)} is too large for exact distances", line)
    if len(points) != len(nodes):
        found = f"{section.name} has {plural(len(points), 'node')}"
        raise source.error(f"{found}, but DIMENSION is {len(nodes)}", section.line)
    return np.array([points[node] for node in nodes], dtype=np.float64)
