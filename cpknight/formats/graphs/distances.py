"""TSPLIB's distances: its functions of coordinates, and the layouts of its explicit matrices."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]


class Metric(NamedTuple):
    dimensions: int
    distances: Callable[[Floats, Floats], Floats]  # From one point to each of several; whole numbers.


class Layout(NamedTuple):
    """Which entries of a matrix are listed, row by row."""

    below: bool
    diagonal: bool
    above: bool

    def entries(self, size: int) -> int:
        return (self.below + self.above) * size * (size - 1) // 2 + self.diagonal * size

    def columns(self, row: int, size: int) -> range:
        first = 0 if self.below else row + (not self.diagonal)
        return range(first, size if self.above else row + self.diagonal)


def _nearest(values: Floats) -> Floats:
    """TSPLIB rounds a half up, where Python rounds it to even."""
    return np.floor(values + 0.5)


def _squared(point: Floats, others: Floats) -> Floats:
    squares: Floats = np.square(others - point).sum(axis=1)
    return squares


def _euclidean(point: Floats, others: Floats) -> Floats:
    return _nearest(np.sqrt(_squared(point, others)))


def _ceiling(point: Floats, others: Floats) -> Floats:
    return np.ceil(np.sqrt(_squared(point, others)))


def _pseudo_euclidean(point: Floats, others: Floats) -> Floats:
    return np.ceil(np.sqrt(_squared(point, others) / 10))


def _manhattan(point: Floats, others: Floats) -> Floats:
    return _nearest(np.abs(others - point).sum(axis=1))


def _maximum(point: Floats, others: Floats) -> Floats:
    return _nearest(np.abs(others - point).max(axis=1))


def _radians(coordinates: Floats) -> Floats:
    """From DDD.MM, degrees and minutes. The published optima depend on this short pi."""
    degrees = np.trunc(coordinates)
    return 3.141592 * (degrees + 5 * (coordinates - degrees) / 3) / 180


def _geographical(point: Floats, others: Floats) -> Floats:
    earth_radius = 6378.388
    (latitude, longitude), (latitudes, longitudes) = _radians(point), _radians(others).T
    across = np.cos(longitude - longitudes)
    cosine = ((1 + across) * np.cos(latitude - latitudes) - (1 - across) * np.cos(latitude + latitudes)) / 2
    kilometres: Floats = np.floor(earth_radius * np.arccos(np.clip(cosine, -1, 1)) + 1)
    return kilometres


METRICS = {
    "EUC_2D": Metric(2, _euclidean),
    "EUC_3D": Metric(3, _euclidean),
    "CEIL_2D": Metric(2, _ceiling),
    "MAN_2D": Metric(2, _manhattan),
    "MAN_3D": Metric(3, _manhattan),
    "MAX_2D": Metric(2, _maximum),
    "MAX_3D": Metric(3, _maximum),
    "ATT": Metric(2, _pseudo_euclidean),
    "GEO": Metric(2, _geographical),
}

# One triangle of a symmetric matrix by columns is the other by rows.
LAYOUTS = {
    "FULL_MATRIX": Layout(below=True, diagonal=True, above=True),
    **dict.fromkeys(("UPPER_ROW", "LOWER_COL"), Layout(below=False, diagonal=False, above=True)),
    **dict.fromkeys(("LOWER_ROW", "UPPER_COL"), Layout(below=True, diagonal=False, above=False)),
    **dict.fromkeys(("UPPER_DIAG_ROW", "LOWER_DIAG_COL"), Layout(below=False, diagonal=True, above=True)),
    **dict.fromkeys(("LOWER_DIAG_ROW", "UPPER_DIAG_COL"), Layout(below=True, diagonal=True, above=False)),
}
