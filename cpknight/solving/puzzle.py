"""What a built-in puzzle declares about itself, so that the layers beneath it need name none."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping, Sequence
from random import Random
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeVar

from cpknight.core.errors import NotApplicable
from cpknight.core.formulations import Formulation
from cpknight.core.options import Options
from cpknight.core.outcomes import A, GaveUp, Refuted
from cpknight.graphs.adjacency import Ints
from cpknight.graphs.automorphisms import ColouredGraph
from cpknight.solving.policy import Policy
from cpknight.solving.search import Form

if TYPE_CHECKING:
    from cpknight.cpsat.frozen import FrozenModel
    from cpknight.cpsat.space import SearchSpace

P = TypeVar("P")
F = TypeVar("F", bound=Form)


class ProblemGraph(NamedTuple):
    """A problem as a coloured graph, which shows all that an automorphism must keep."""

    graph: ColouredGraph
    # A solution as a subgraph: a row of two node numbers for each move, and a loop for a node by itself.
    arcs_of: Callable[[Any], Ints]
    directed: bool = False


class Draws(NamedTuple, Generic[A]):
    """A request for `number` random answers to a task that is known to have the answer `example`."""

    number: int
    exact: bool
    rng: Random
    options: Options
    example: A
    # What `auto` finds from a random seed.
    fresh: Callable[[], A]
    # Uniform draws from a list of them all. Raises `GaveUp` past so many answers, or so many seconds.
    by_listing: Callable[[int, float], list[A]]
    must_be_fair: bool = True  # A sample must be, but any varied answer will do to make a puzzle from.


def not_exactly(description: str) -> NotApplicable:
    return NotApplicable(
        f"the solutions of the {description} are too hard to count, so they cannot be sampled exactly; "
        "without exact=True they are well mixed"
    )


class Puzzle(ABC, Generic[P, F, A]):
    """Its problems `P` compile to forms `F`, to which its engines give answers `A`."""

    noun: str  # What messages call a solution.
    policies: Mapping[str, Policy]  # By the strategy's name.
    formulations: Mapping[str, Formulation]  # By name. The first that applies is the default.
    view: Callable[[P], Any]  # Makes a problem's `drawing.View`.
    # The kinds of certificate that point at the keyword rules which clash.
    rule_certificates: Collection[str] = ()

    @abstractmethod
    def compile(self, problem: P, model: FrozenModel[A] | None) -> F:
        """The problem, with the rules and the objective that a user has put on its model, if any."""

    def search_space(self, model: FrozenModel[A]) -> SearchSpace[A]:
        """For large neighbourhood search."""
        raise GaveUp

    def decode(self, problem: P, answer: A) -> Any:
        """The solution that users get."""
        return answer

    def decode_partial(self, problem: P, answer: A) -> Any:
        return self.decode(problem, answer)

    def encode(self, problem: P, solution: Any) -> A:
        """The way back, also for a solution that is unfinished."""
        answer: A = solution
        return answer

    def worded(self, problem: P, form: F, refuted: Refuted) -> Refuted:
        """With a reason and a certificate in place of its obstacle."""
        return refuted

    def keywords(self, problem: P) -> list[str]:
        """The names of the rules that the problem has as keywords."""
        return []

    def keeping(self, problem: P, is_kept: Sequence[bool]) -> P:
        """The problem with only those of its `keywords` that are kept, and no objective."""
        return problem

    @abstractmethod
    def explain(self, problem: P, options: Options) -> Refuted:
        """A short certificate that there is no solution. Raises `GaveUp` unless one is soon found."""

    def refute(self, problem: P, options: Options) -> Refuted:
        """A certificate of any length. Raises `TooLarge` if it would pass the limits."""
        return self.explain(problem, options)

    @abstractmethod
    def coloured_graph(self, problem: P) -> ProblemGraph: ...

    def sample(self, problem: P, form: F, draws: Draws[A]) -> list[A]:
        """Raises `GaveUp` if random answers can only be had by listing them all."""
        raise GaveUp

    def add_clues(self, problem: P, draws: Draws[A]) -> tuple[P, A]:
        """The problem with clues that leave one answer, and that answer; `GaveUp` if it takes none."""
        raise GaveUp
