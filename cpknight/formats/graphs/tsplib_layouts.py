"""The layouts of TSPLIB's explicit matrices."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray


class Layout(NamedTuple):
    """Which entries of a matrix are listed, row by row."""

    below: bool
    diagonal: bool
    above: bool

    def entries(self, size: int) -> int:
        return (self.below + self.above) * size * (size - 1) // 2 + self.diagonal * size

    def filled(self, listed: NDArray[Any], size: int) -> NDArray[Any]:
        """The whole matrix, in which a triangle that is not listed mirrors the other."""
        below = np.tri(size, k=-1, dtype=bool)
        places = (below & self.below) | (np.eye(size, dtype=bool) & self.diagonal) | (below.T & self.above)
        matrix = np.zeros((size, size), dtype=listed.dtype)
        matrix[places] = listed
        return np.where(places, matrix, matrix.T)


# One triangle of a symmetric matrix by columns is the other by rows.
LAYOUTS = {
    "FULL_MATRIX": Layout(below=True, diagonal=True, above=True),
    **dict.fromkeys(("UPPER_ROW", "LOWER_COL"), Layout(below=False, diagonal=False, above=True)),
    **dict.fromkeys(("LOWER_ROW", "UPPER_COL"), Layout(below=True, diagonal=False, above=False)),
    **dict.fromkeys(("UPPER_DIAG_ROW", "LOWER_DIAG_COL"), Layout(below=False, diagonal=True, above=True)),
    **dict.fromkeys(("LOWER_DIAG_ROW", "UPPER_DIAG_COL"), Layout(below=True, diagonal=True, above=False)),
}
