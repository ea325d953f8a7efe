"""Write tours and their problems in TSPLIB's formats, which know nodes only as the numbers from 1."""

import math
from collections.abc import Iterable, Sequence

import numpy as np

from cpknight.core.errors import InputError
from cpknight.core.limits import MAX_EDGES, check_limit
from cpknight.core.result import Result
from cpknight.core.words import one_line
from cpknight.graphs.adjacency import Ints
from cpknight.graphs.metrics import TSPLIB_METRICS, Floats
from cpknight.graphs.points import Points
from cpknight.tours.base import TourProblem
from cpknight.tours.solution import Tour

# TSPLIB's weights are whole numbers. Others are scaled up until the largest has this many digits.
DIGITS = 6
MAX_WEIGHT = 2**31 - 1  # LKH and Concorde read a weight into 32 bits.
_ROUNDED_METRICS = {"euclidean": "EUC", "manhattan": "MAN"}


def tour_text(result: Result, name: str) -> str:
    """A TSPLIB tour file. Where the nodes had to be numbered for it, its comments say how.

    >>> import networkx as nx
    >>> from cpknight import HamiltonianCycle
    >>> problem = HamiltonianCycle(nx.cycle_graph([1, 2, 3]))
    >>> result = Result(status="feasible", problem=problem, solution=Tour([1, 3, 2], closed=True))
    >>> tour_text(result, "triangle").splitlines()
    ['NAME : triangle', 'TYPE : TOUR', 'DIMENSION : 3', 'TOUR_SECTION', '1', '3', '2', '-1', 'EOF']
    """
    problem, tour = result.problem, result.solution
    if not isinstance(problem, TourProblem) or not isinstance(tour, Tour):
        raise InputError(f"this {result.status} result has no tour for a .tour file; .json keeps any result")
    numbers, comments = _numbering(problem)
    if not tour.closed:
        comments.insert(0, "An open tour, which does not return to its start")
    if result.objective is not None:
        comments.insert(0, f"Length = {result.objective}")
    order = numbers[problem.network.indices(tour.nodes)].tolist()
    return _file(name, comments, "TOUR", len(order), ["TOUR_SECTION", *map(str, order), "-1"])


def hcp_text(problem: TourProblem, name: str) -> str:
    _check_is_a_plain_cycle(problem, ".hcp")
    if problem.directed or problem.weight is not None:
        what = "one-way moves" if problem.directed else "weights"
        raise InputError(f"a .hcp file cannot hold {what}; save the {problem.description} as .tsp or .json")
    numbers, comments = _numbering(problem)
    lines = ["EDGE_DATA_FORMAT : EDGE_LIST", *_edges(problem, numbers), *_fixed_edges(problem, numbers)]
    return _file(name, [problem.description, *comments], "HCP", problem.size, lines)


def tsp_text(problem: TourProblem, name: str) -> str:
    """Coordinates, where TSPLIB has their metric; otherwise the whole matrix of weights."""
    _check_is_a_plain_cycle(problem, ".tsp")
    (numbers, comments), points = _numbering(problem), problem.distances
    if isinstance(points, Points) and not problem.forbidden and (metric := _tsplib_metric(points)):
        lines, notes = _coordinates(points, metric, numbers)
    else:
        lines, notes = _matrix(problem, numbers)
    lines += _fixed_edges(problem, numbers)
    kind = "ATSP" if problem.directed else "TSP"
    return _file(name, [problem.description, *notes, *comments], kind, problem.size, lines)


def _check_is_a_plain_cycle(problem: TourProblem, suffix: str) -> None:
    if not problem.closed or not problem.visits_all or problem.has_global_rules or problem.has_own_model:
        raise InputError(
            f"a {suffix} file asks for a closed tour of every node, with no rule but required and forbidden "
            f"moves; save the {problem.description} as .json, or its model as .pb.txt"
        )


def _file(name: str, comments: list[str], kind: str, size: int, lines: list[str]) -> str:
    settings = [f"NAME : {name}", *(f"COMMENT : {comment}" for comment in comments)]
    head = [" ".join(one_line(setting).split()) for setting in settings]
    return "\n".join([*head, f"TYPE : {kind}", f"DIMENSION : {size}", *lines, "EOF"]) + "\n"


def _numbering(problem: TourProblem) -> tuple[Ints, list[str]]:
    """Each node's number in the file, and comments that lead back from the numbers."""
    positions = np.arange(problem.size)
    if problem.board is not None:
        order = "in reading order" if problem.board.has_frame else "in their own order"
        return positions + 1, [f"The cells of the {problem.board.description}, numbered from 1 {order}"]
    labels = problem.network.labels(positions)
    if set(labels) == set(range(1, len(labels) + 1)):
        return np.array(labels, dtype=np.int64), []
    if set(labels) == set(range(len(labels))):
        return np.array(labels, dtype=np.int64) + 1, ["Each number is one more than the graph's own"]
    return positions + 1, [f"Node {number} is {node}" for number, node in enumerate(labels, 1)]


def _edges(problem: TourProblem, numbers: Ints) -> list[str]:
    moves = problem.network.adjacency
    pairs = np.column_stack([moves.tails, moves.heads]) if problem.directed else moves.edges()
    return ["EDGE_DATA_SECTION", *_rows(numbers[pairs].tolist()), "-1"]


def _fixed_edges(problem: TourProblem, numbers: Ints) -> list[str]:
    pairs = problem.numbered(problem.required)
    if problem.start is not None and problem.end is not None:
        pairs = np.vstack([pairs, problem.numbered([(problem.end, problem.start)])])
    if not len(pairs):
        return []
    if not problem.network.adjacency.has_arcs(*pairs.T).all():
        raise InputError(
            f"TSPLIB cannot fix an edge that is no move; save the {problem.description} as .json"
        )
    return ["FIXED_EDGES_SECTION", *_rows(numbers[pairs].tolist()), "-1"]


def _tsplib_metric(points: Points) -> str | None:
    name = f"{_ROUNDED_METRICS.get(points.metric)}_{points.coordinates.shape[1]}D"
    return next((metric for metric in (points.metric, name) if metric in TSPLIB_METRICS), None)


def _coordinates(points: Points, metric: str, numbers: Ints) -> tuple[list[str], list[str]]:
    scale = 1 if points.is_whole else _scale(np.ptp(points.coordinates, axis=0))
    rows = sorted(zip(numbers.tolist(), *(points.coordinates * scale).T.tolist(), strict=True))
    lines = [f"EDGE_WEIGHT_TYPE : {metric}", "NODE_COORD_SECTION", *_rows(rows)]
    return lines, [] if points.is_whole else [_rounding_note(scale)]


def _matrix(problem: TourProblem, numbers: Ints) -> tuple[list[str], list[str]]:
    size = problem.size
    check_limit(size * size, MAX_EDGES, "weights", "the matrix in a .tsp file")
    moves, weights, notes = problem.network.adjacency, _weights(problem), []
    is_complete = len(weights) == size * (size - 1)
    if not all(weight == int(weight) for weight in weights):
        scale = _scale(np.array(weights, dtype=float))
        while scale > 1 and not is_complete and _for_no_move(size, weights) * scale + size > MAX_WEIGHT:
            scale //= 10
        weights, notes = [weight * scale for weight in weights], [_rounding_note(scale)]
    whole = [round(weight) for weight in weights]
    missing = round(_for_no_move(size, whole)) + 1
    if (largest := max(map(abs, whole if is_complete else [missing]), default=0)) > MAX_WEIGHT:
        raise InputError(
            f"a .tsp file would need the weight {largest:,}{' for a missing move' * (not is_complete)}, "
            f"and its readers stop at {MAX_WEIGHT:,}; use a larger unit, or save the problem as .json"
        )
    matrix = np.full((size, size), missing, dtype=object)
    matrix[numbers[moves.tails] - 1, numbers[moves.heads] - 1] = whole
    np.fill_diagonal(matrix, 0)
    lines = ["EDGE_WEIGHT_TYPE : EXPLICIT", "EDGE_WEIGHT_FORMAT : FULL_MATRIX"]
    section = ["EDGE_WEIGHT_SECTION", *_rows(matrix.tolist())]
    if is_complete:
        return lines + section, notes
    notes.append(f"The weight {missing} stands for no move")
    return [*lines, "EDGE_DATA_FORMAT : EDGE_LIST", *section, *_edges(problem, numbers)], notes


def _for_no_move(size: int, weights: Sequence[float]) -> float:
    """Many solvers ignore the list of edges. Past this, any tour along edges is cheaper than any other."""
    return size * (max([0, *weights]) - min([0, *weights]))


def _weights(problem: TourProblem) -> list[float]:
    """The weight of each move in the network's order; 1, if the problem has no weights."""
    network = problem.network
    tails, heads = network.adjacency.tails, network.adjacency.heads
    if problem.weight is None:
        return [1] * len(heads)
    return problem.weights(zip(network.labels(tails), network.labels(heads), strict=True))


def _scale(lengths: Floats) -> int:
    largest = float(np.abs(lengths).max())
    return int(10 ** min(300, max(0, DIGITS - 1 - math.floor(math.log10(largest))))) if largest else 1


def _rounding_note(scale: int) -> str:
    return f"Distances are {f'multiplied by {scale} and ' * (scale > 1)}rounded to whole numbers"


def _rows(rows: Iterable[Iterable[float]]) -> list[str]:
    return [" ".join(map(str, row)) for row in rows]
