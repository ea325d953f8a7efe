"""The names that people give to columns."""

import re
from typing import NamedTuple

_NODE = "(?:node|vertex|city|point|id|name)"
_SOURCE = re.compile(
    rf"{_NODE}?(?:source|src|from|start|origin|tail|u|von|départ|origen){_NODE}*|{_NODE}[1a]"
)
_TARGET = re.compile(
    rf"{_NODE}?(?:target|dst|to|end|dest|destination|head|v|nach|arrivée|destino){_NODE}*|{_NODE}[2b]"
)
_UNIT = re.compile(r"\(.*\)|\[.*\]")
_COORDINATE = "(?:coord|coordinate|koordinate|pos|position|location|loc|point|geo|gps|stop|city)?"
_AXES = {
    axis: re.compile(f"{_COORDINATE}(?:{names}){_COORDINATE}(?:deg|degrees|dd|[mck]?m)?")
    for axis, names in {
        "x": "x|easting",
        "y": "y|northing",
        "z": "z",
        "latitude": "lat|latitude?|latitudine|breite|breitengrad",
        "longitude": "lon|lng|long|longitude?|longitudine|länge|längengrad",
    }.items()
}
WEIGHT = re.compile("w$|weight|cost|dist|length")


class Axes(NamedTuple):
    columns: tuple[int, ...]
    metric: str


def plain_names(fields: list[str]) -> list[str]:
    """
    >>> plain_names(["From_Node", "Cost ($)"])
    ['fromnode', 'cost']
    """
    return [re.sub(r"[\W_]", "", field.lower()) for field in fields]


def end_columns(fields: list[str]) -> tuple[int, int] | None:
    """Where a header puts the two ends of an edge."""
    names = plain_names(fields)
    source, target = _first(_SOURCE, names), _first(_TARGET, names)
    return None if source is None or target is None else (source, target)


def coordinate_columns(fields: list[str]) -> list[Axes]:
    """Each set of coordinates that a header names.

    >>> coordinate_columns(["city", "Lng", "Lat (deg)"])
    [Axes(columns=(2, 1), metric='haversine')]
    """
    names = plain_names([_UNIT.sub("", field) for field in fields])
    found = {axis: column for axis in _AXES if (column := _first(_AXES[axis], names)) is not None}
    return [
        Axes(tuple(found[axis] for axis in axes if axis in found), metric)
        for axes, metric in ((("latitude", "longitude"), "haversine"), (("x", "y", "z"), "euclidean"))
        if axes[0] in found and axes[1] in found
    ]


def is_header(fields: list[str]) -> bool:
    return end_columns(fields) is not None or bool(coordinate_columns(fields))


def _first(pattern: re.Pattern[str], names: list[str]) -> int | None:
    return next((column for column, name in enumerate(names) if pattern.fullmatch(name)), None)
