"""Reading and writing the plain data of a certificate."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np

from cpknight.boards.network import BoardNetwork
from cpknight.core.errors import InvalidSolution, quote
from cpknight.core.outcomes import Refuted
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


def kind_of(certificate: Certificate, kinds: Collection[str]) -> str:
    kind = certificate.get("kind")
    if not isinstance(kind, str) or kind not in kinds:
        raise InvalidSolution(
            f"{quote(kind)} is not a kind of certificate for this problem: {', '.join(kinds)}"
        )
    return kind


def impossible(reason: str, kind: str, **evidence: Any) -> Refuted:
    return Refuted(reason, {"kind": kind, **evidence})
