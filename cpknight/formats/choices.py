"""What a user may say about a file, in place of what its headers would."""

from dataclasses import dataclass, fields
from typing import Any

from cpknight.core.errors import InputError, quote
from cpknight.core.validation import collection


@dataclass(frozen=True)
class Choices:
    """Each column is given by its header or, in a table without one, by its number from 1."""

    ends: Any = None
    weight: Any = None
    coordinates: Any = None
    names: Any = None
    heaviest: bool = False  # Whether that one counts, of an edge that is listed twice, and not the lightest.

    # Every reader calls the weights that it finds "weight". So that name need not be a column's.
    prefers_weight: bool = False

    def __post_init__(self) -> None:
        if isinstance(self.weight, str) and self.weight == "weight":
            object.__setattr__(self, "weight", None)
            object.__setattr__(self, "prefers_weight", True)
        if self.ends is not None:
            object.__setattr__(self, "ends", tuple(collection(self.ends, "ends")))
            if len(self.ends) != 2:
                raise InputError(f"ends must name two columns, not {quote(self.ends)}")
        if self.coordinates is not None:
            object.__setattr__(self, "coordinates", tuple(collection(self.coordinates, "coordinates")))
            if not self.coordinates:
                raise InputError("coordinates must name some columns, not ()")
        if self.are_of_edges and self.are_of_points:
            raise InputError(f"{' and '.join(self.given)} cannot go together, as a table has edges or points")

    @property
    def given(self) -> list[str]:
        return [
            each.name
            for each in fields(self)
            if each.default is None and getattr(self, each.name) is not None
        ]

    @property
    def are_of_edges(self) -> bool:
        return self.ends is not None or self.weight is not None

    @property
    def are_of_points(self) -> bool:
        return self.coordinates is not None or self.names is not None
