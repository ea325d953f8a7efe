"""Distances between points: the everyday ones, and TSPLIB's, which are whole numbers."""

from collections.abc import Callable
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]

MEAN_EARTH_RADIUS = 6371.0088  # In kilometres.
_TSPLIB_EARTH_RADIUS = 6378.388


class Metric(NamedTuple):
    """`between` takes two arrays of points, which broadcast, with the coordinates along their last axis.

    Its distances rise with the Minkowski distance of order `norm` between the points' images under `embed`,
    so a k-d tree of the images finds each point's nearest neighbours.
    """

    between: Callable[[Floats, Floats], Floats]
    dimensions: int | None = None  # None allows any number.
    is_whole: bool = False
    norm: float = 2
    embed: Callable[[Floats], Floats] = np.asarray


def _gaps(these: Floats, those: Floats) -> list[Floats]:
    """An array for each axis, as NumPy is slow to sum along a short one."""
    return [np.abs(these[..., axis] - those[..., axis]) for axis in range(these.shape[-1])]


def _squared(these: Floats, those: Floats) -> Floats:
    return np.asarray(sum(gap * gap for gap in _gaps(these, those)))


def _euclidean(these: Floats, those: Floats) -> Floats:
    return np.sqrt(_squared(these, those))


def _manhattan(these: Floats, those: Floats) -> Floats:
    return np.asarray(sum(_gaps(these, those)))


def _maximum(these: Floats, those: Floats) -> Floats:
    return np.asarray(np.maximum.reduce(_gaps(these, those)))


def _haversine(these: Floats, those: Floats) -> Floats:
    north, east = (np.square(np.sin(np.radians(gap) / 2)) for gap in _gaps(these, those))
    narrowing = np.cos(np.radians(these[..., 0])) * np.cos(np.radians(those[..., 0]))
    return np.asarray(2 * MEAN_EARTH_RADIUS * np.arcsin(np.sqrt(np.clip(north + narrowing * east, 0, 1))))


def _on_sphere(radians: Floats) -> Floats:
    latitudes, longitudes = radians.T
    ring = np.cos(latitudes)
    return np.column_stack([ring * np.cos(longitudes), ring * np.sin(longitudes), np.sin(latitudes)])


def _rounded(between: Callable[[Floats, Floats], Floats]) -> Callable[[Floats, Floats], Floats]:
    """TSPLIB rounds a half up, where Python rounds it to even."""
    return lambda these, those: np.floor(between(these, those) + 0.5)


def _ceiling(these: Floats, those: Floats) -> Floats:
    return np.ceil(_euclidean(these, those))


def _pseudo_euclidean(these: Floats, those: Floats) -> Floats:
    return np.ceil(np.sqrt(_squared(these, those) / 10))


def _tsplib_radians(coordinates: Floats) -> Floats:
    """From DDD.MM, degrees and minutes. The published optima depend on this short pi."""
    degrees = np.trunc(coordinates)
    return 3.141592 * (degrees + 5 * (coordinates - degrees) / 3) / 180


def _geographical(these: Floats, those: Floats) -> Floats:
    these, those = _tsplib_radians(these), _tsplib_radians(those)
    north, east = _gaps(these, those)
    across = np.cos(east)
    cosine = ((1 + across) * np.cos(north) - (1 - across) * np.cos(these[..., 0] + those[..., 0])) / 2
    return np.asarray(np.floor(_TSPLIB_EARTH_RADIUS * np.arccos(np.clip(cosine, -1, 1)) + 1))


EVERYDAY_METRICS = {
    "euclidean": Metric(_euclidean),
    "manhattan": Metric(_manhattan, norm=1),
    "haversine": Metric(_haversine, 2, embed=lambda points: _on_sphere(np.radians(points))),
}
TSPLIB_METRICS = {
    "EUC_2D": Metric(_rounded(_euclidean), 2, is_whole=True),
    "EUC_3D": Metric(_rounded(_euclidean), 3, is_whole=True),
    "CEIL_2D": Metric(_ceiling, 2, is_whole=True),
    "MAN_2D": Metric(_rounded(_manhattan), 2, is_whole=True, norm=1),
    "MAN_3D": Metric(_rounded(_manhattan), 3, is_whole=True, norm=1),
    "MAX_2D": Metric(_rounded(_maximum), 2, is_whole=True, norm=np.inf),
    "MAX_3D": Metric(_rounded(_maximum), 3, is_whole=True, norm=np.inf),
    "ATT": Metric(_pseudo_euclidean, 2, is_whole=True),
    "GEO": Metric(_geographical, 2, is_whole=True, embed=lambda points: _on_sphere(_tsplib_radians(points))),
}
METRICS = EVERYDAY_METRICS | TSPLIB_METRICS
