"""The ways to state a weighted tour without a networkx graph."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Self

from cpknight.core.errors import InputError, quote
from cpknight.core.validation import collection, flag
from cpknight.formats.choices import Choices
from cpknight.formats.source import FilePath, display_name
from cpknight.graphs.tables import as_matrix, as_points, is_table


class Sources:
    """Each takes the class's own keywords too. The networkx graph is only made if `.graph` is read."""

    visits_all: bool

    if TYPE_CHECKING:

        def __init__(self, graph: Any, **keywords: Any) -> None: ...

    @classmethod
    def from_points(
        cls,
        points: Any,
        *,
        metric: str | None = None,
        coordinates: Sequence[Any] | None = None,
        names: Any = None,
        **keywords: Any,
    ) -> Self:
        """The shortest tour of an array or a table of coordinates, or of a mapping from names to them.

        `metric` is "euclidean", "manhattan", or "haversine" for kilometres from latitude and longitude,
        which is the default where a table has those. `coordinates` and `names` choose its columns.

        >>> from cpknight import HamiltonianCycle, solve
        >>> solve(HamiltonianCycle.from_points([(0, 0), (3, 4), (3, 0), (0, 4)])).objective
        14.0
        """
        choices = Choices(coordinates=coordinates, names=names)
        if is_table(points):
            from cpknight.formats.graphs.tables.frames import points_of  # The readers load networkx.

            found = points_of(points, metric, choices)
        elif choices.given:
            raise InputError(
                f"{choices.given[0]} chooses among a table's columns, but {quote(points)} has none"
            )
        else:
            found = as_points(points, "euclidean" if metric is None else metric)
        return cls(found, **{"weight": "weight", **keywords})

    @classmethod
    def from_matrix(cls, distances: Any, **keywords: Any) -> Self:
        """The cheapest tour of nested lists, an array or a labelled table, with a row for each node to leave.

        0 is a free move, and infinity is none.

        >>> from cpknight import HamiltonianPath, solve
        >>> solve(HamiltonianPath.from_matrix([[0, 9, 1], [2, 0, 9], [9, 3, 0]], start=0)).solution.nodes
        (0, 2, 1)
        """
        return cls(as_matrix(distances), **{"weight": "weight", **keywords})

    @classmethod
    def from_file(
        cls,
        path: FilePath,
        format: str | None = None,
        *,
        cheapest: bool = False,
        ends: Sequence[str] | None = None,
        weight: str | None = None,
        coordinates: Sequence[str] | None = None,
        names: str | None = None,
        **keywords: Any,
    ) -> Self:
        """What `cpknight hamilton FILE` solves: the cheapest tour for TSP files, points and distances.

        For other files it is any tour, unless `cheapest` is set or a `weight` is chosen. That and the other
        columns are as for `read_graph`.

        >>> import pathlib, tempfile
        >>> from cpknight import HamiltonianCycle
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     file = pathlib.Path(folder, "roads.csv")
        ...     _ = file.write_text("from,to,km\\nBern,Basel,95\\nBasel,Zurich,87\\nZurich,Bern,125\\n")
        ...     HamiltonianCycle.from_file(file, cheapest=True)
        <HamiltonianCycle: cheapest Hamiltonian cycle of a graph of 3 nodes>
        """
        from cpknight.formats.graphs import read_one  # The readers load networkx.

        flag(cheapest, "cheapest")
        reading = read_one(path, format, Choices(ends, weight, coordinates, names))
        cheapest = cheapest or weight is not None
        keywords = keywords_for(reading.graph, cheapest=cheapest, **keywords)
        try:
            if not cls.visits_all and reading.graph.graph.get("required"):
                raise InputError(f"it has fixed edges, which a {cls.__name__} cannot be given")
            return cls(reading.graph, **keywords)
        except InputError as error:
            raise type(error)(f"{display_name(path)}: {error}") from None


def keywords_for(graph: Any, *, cheapest: bool, **keywords: Any) -> dict[str, Any]:
    """The keywords given, with what the graph's file says: that weights count, and which edges are fixed."""
    weight = "weight" if cheapest or graph.graph.get("cheapest") else None
    required = [*graph.graph.get("required", ()), *collection(keywords.get("required", ()), "required")]
    return {"weight": weight, **keywords, **({"required": required} if required else {})}
