"""Which engines answer a tour, in which order, and with what share."""

from dataclasses import replace

from cpknight.cpsat import SMALL_MODEL
from cpknight.solving.baseline import no_objective
from cpknight.solving.model_engines import (
    WHOLE_MODEL,
    BriefModel,
    Improvement,
    RacingModel,
    SmallModel,
    WholeModel,
)
from cpknight.solving.policy import Favoured, InTurn, Policy, Race, Repaired, When
from cpknight.tours import counting
from cpknight.tours.base import TourProblem
from cpknight.tours.baselines.backtracking import Backtracking
from cpknight.tours.baselines.greedy import Accessibility, FirstMove, Lookahead, Warnsdorff
from cpknight.tours.circuit import Circuit, UsersObjective
from cpknight.tours.engines.annealing import Annealing
from cpknight.tours.engines.base import is_hamiltonian
from cpknight.tours.engines.cheapest import EdgeProof, Greedy, HeldKarp, LinKernighan, RepeatableChoice
from cpknight.tours.engines.cuts import RuledCuts
from cpknight.tours.engines.descent import RuledDescent, has_few_rules
from cpknight.tours.engines.hard_graphs import (
    BareCircuit,
    ByPieces,
    CheapElimination,
    CostlyElimination,
    Gadgets,
    KernelCircuit,
    KernelCuts,
    PlainCuts,
    PlainElimination,
    Rotations,
)
from cpknight.tours.engines.inspection import Inspection
from cpknight.tours.engines.longest import AllButSpare, DeepSearch, EdgeCuts
from cpknight.tours.engines.numbering import Numbering
from cpknight.tours.engines.patching import Patching
from cpknight.tours.engines.quick import AnyTour
from cpknight.tours.engines.quotient import QuotientSearch
from cpknight.tours.engines.reduced_costs import ReducedCosts, is_dense
from cpknight.tours.engines.relaxed import FEWEST_TO_PROVE, Relaxed, RelaxedProof
from cpknight.tours.engines.round_trip import TripEngine, is_cheapest, is_longest
from cpknight.tours.engines.routing import Routing
from cpknight.tours.engines.tiny import Bitset, OneOrTwoNodes, ShortestPath
from cpknight.tours.rules import MOVE_RULES, Cardinality, Opaque


def _is_for_a_small_model(circuit: Circuit) -> bool:
    """Whether to try CP-SAT first: there are few moves, and a rule or objective that others overlook."""
    is_overlooked = circuit.has(Cardinality, Opaque) or circuit.objective is not None
    return (
        is_overlooked
        and circuit.move_count <= SMALL_MODEL
        and not (is_cheapest(circuit) or is_longest(circuit))
    )


def _is_just_weights(circuit: Circuit) -> bool:
    """Whether a user's objective says no more than `weight=` could."""
    is_users = isinstance(circuit.objective, UsersObjective)
    return is_users and circuit.weights is not None and circuit.has_only(*TripEngine.handles)


def _is_cheapest_with_rules(circuit: Circuit) -> bool:
    """With many rules the cheapest tour without them is no guide, except to the moves of a dense graph."""
    is_ruled = circuit.weights is not None and is_hamiltonian(circuit) and not circuit.has_only(*MOVE_RULES)
    return is_ruled and (has_few_rules(circuit) or is_dense(circuit))


def _has_many_steps(circuit: Circuit) -> bool:
    return _is_cheapest_with_rules(circuit) and bool(circuit.step_rules) and circuit.size >= FEWEST_TO_PROVE


def _relaxes_well(circuit: Circuit) -> bool:
    """A linear relaxation knows next to nothing of rules on steps, or of times of arrival."""
    return not circuit.step_rules and len(circuit.rules_of(Opaque)) < 5 * circuit.size


# An engine is passed over if it does not fit the circuit, or is not needed beside the incumbent.
FIRST_TOUR = InTurn(
    # For a cheapest tour. It needs no list of the edges, of which 10,000 points have 50 million.
    Greedy(),
    Inspection(),  # A short reason why there is no tour.
    When(is_longest, InTurn(AllButSpare(), DeepSearch(), EdgeCuts(), WholeModel())),
    OneOrTwoNodes(),
    ShortestPath(),
    # Most tours end here. If one of these breaks a rule that they overlook, it is kept as the near miss.
    Bitset(),
    Patching(),
    # Hard graphs, with no rules but required and forbidden moves.
    ByPieces(
        CheapElimination(),
        Rotations(work=0.5),
        CheapElimination(shrunk=True),
        Race(Rotations(), KernelCuts(), Gadgets(), CostlyElimination(), KernelCircuit()),
        BareCircuit(),
    ),
)
# Time may run out at any moment, so a cheapest tour and its bound share it evenly.
CHEAPER = Race(LinKernighan(), HeldKarp())
PROOF = InTurn(EdgeProof(), RepeatableChoice())

RULES = Race(
    Numbering(),  # Many clues.
    Repaired(QuotientSearch()),  # A symmetry.
    Repaired(Routing()),  # An order.
    Repaired(Annealing()),  # Any rules on steps.
    Repaired(RuledCuts()),  # Counts of moves, Boolean rules, and nodes left out.
    Repaired(AnyTour()),  # The near miss. If that breaks few rules, its repair is the quickest.
)

AUTO = InTurn(
    When(_is_for_a_small_model, InTurn(Inspection(), SmallModel())),
    When(_is_just_weights, Relaxed(FIRST_TOUR, CHEAPER, PROOF)),
    When(lambda circuit: not _is_cheapest_with_rules(circuit), InTurn(FIRST_TOUR, CHEAPER, PROOF)),
    When(_is_cheapest_with_rules, InTurn(Relaxed(Greedy()), Inspection())),
    # Every other rule and objective. The whole model takes turns with all the rest.
    Race(
        InTurn(
            When(
                _is_cheapest_with_rules,
                Favoured(
                    InTurn(
                        Relaxed(FIRST_TOUR),
                        Race(Relaxed(CHEAPER), RuledDescent(patience=0.003)),
                        RelaxedProof(PROOF),
                    ),
                    share=4,
                    work=10,
                ),
            ),
            Favoured(RULES, share=2, work=30),
            When(_relaxes_well, Favoured(ReducedCosts(), share=40, work=20)),
            # On many nodes with rules on steps, only exchanges can gain.
            When(_has_many_steps, Favoured(RuledDescent(patience=0.05), share=8, work=20)),
            When(lambda circuit: not _relaxes_well(circuit), ReducedCosts()),
            Improvement(),
        ),
        RacingModel(),
    ),
)


def _all_nodes(problem: TourProblem) -> str | None:
    return None if problem.visits_all else "cannot leave nodes out"


def _any_whole_tour(problem: TourProblem) -> str | None:
    return no_objective(problem) or _all_nodes(problem)


def _a_bare_graph(problem: TourProblem) -> str | None:
    return _any_whole_tour(problem) or (
        "cannot keep clues, an order or a symmetry" if problem.has_global_rules else None
    )


POLICIES = {
    "auto": Policy(
        AUTO,
        listers=(Numbering(), Bitset(), WholeModel()),
        counter=counting.count_fixed,
        takes_any_rule=True,
        takes_hints=True,
        finds_conflicts=True,
        lists_by_solving=True,
    ),
    "cpsat": WHOLE_MODEL,
    "cpsat-position": replace(WHOLE_MODEL, formulation="position", refusal=_all_nodes, takes_any_rule=False),
    **{
        baseline.name: baseline.policy(_any_whole_tour)
        for baseline in (Backtracking(), FirstMove(), Accessibility(), Warnsdorff(), Lookahead())
    },
    # The last window is the whole problem, which makes patching complete.
    "patch": Policy(
        InTurn(Inspection(), OneOrTwoNodes(), Patching(thorough=True), BriefModel(), WholeModel()),
        refusal=_a_bare_graph,
    ),
    "cuts": Policy(InTurn(OneOrTwoNodes(), PlainCuts()), refusal=_a_bare_graph),
    "elimination": Policy(
        InTurn(OneOrTwoNodes(), PlainElimination()),
        counter=counting.count_by_elimination,
        refusal=_a_bare_graph,
    ),
}
