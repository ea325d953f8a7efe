"""Reading and writing the plain data of a certificate."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np

from cpknight.boards.network import BoardNetwork
from cpknight.core.errors import InvalidSolution, quote
from cpknight.core.problem import PuzzleProblem
from cpknight.core.result import Result, Status
from cpknight.graphs.adjacency import Ints
from cpknight.graphs.network import Network

Certificate: TypeAlias = Mapping[str, Any]


def to_plain(node: Any) -> Any:
    """A node as JSON would give it back: a list in place of each tuple."""
    if isinstance(node, tuple):
        return [to_plain(part) for part in node]
    return node.item() if isinstance(node, np.number | np.bool_) else node


def from_plain(node: Any) -> Any:
    return tuple(map(from_plain, node)) if isinstance(node, list) else node


def entry(certificate: Certificate, key: str) -> Sequence[Any]:
    value = certificate.get(key)
    if not isinstance(value, list | tuple):
        raise InvalidSolution(f"the certificate's {quote(key)} must be a list, not {quote(value)}")
    return value


def numbered_nodes(network: Network, nodes: Any) -> Ints:
    """The numbers of a certificate's list of distinct nodes."""
    if not isinstance(nodes, list | tuple):
        raise InvalidSolution(f"the certificate has {quote(nodes)} in place of a list of nodes")
    is_board = isinstance(network, BoardNetwork)  # It takes lists as they are, which is much faster.
    numbers = network.indices(nodes if is_board else [from_plain(node) for node in nodes])
    if len(numbers) and np.bincount(numbers).max() > 1:
        raise InvalidSolution("the certificate lists a node twice")
    return numbers


def check_by_kind(
    checks: Mapping[str, Callable[[Any, Certificate], None]], problem: Any, claim: Certificate
) -> None:
    kind = claim.get("kind")
    if not isinstance(kind, str) or kind not in checks:
        raise InvalidSolution(
            f"{quote(kind)} is not a kind of certificate for this problem: {', '.join(checks)}"
        )
    checks[kind](problem, claim)


def impossible(reason: str, kind: str, **evidence: Any) -> Result:
    return Result(status=Status.INFEASIBLE, reason=reason, certificate={"kind": kind, **evidence})


def first_that_holds(problem: PuzzleProblem, claims: Iterable[Result]) -> Result | None:
    return next((claim for claim in claims if problem.accepts(claim.certificate)), None)
