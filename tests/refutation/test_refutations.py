"""Refutations: every true "no" gets one, and no false "no" can."""

import random
from itertools import combinations, permutations

import networkx as nx
import pytest

import cpknight as ck
from cpknight import Options
from cpknight.core.clock import Clock
from cpknight.queens.refuting import refute_placement
from cpknight.refutation import search
from cpknight.tours.certificates.refuting import refute_tour

PETERSEN = ck.HamiltonianCycle(nx.petersen_graph())
TUTTE = ck.HamiltonianCycle(nx.tutte_graph())


def refutation(problem):
    return ck.solve(problem, proof=True).certificate


@pytest.mark.parametrize(
    "problem",
    [
        PETERSEN,
        TUTTE,
        ck.HamiltonianCycle(nx.petersen_graph().to_directed()),
        ck.KnightTour(ck.Board.rectangle(3, 8), closed=True),
        ck.KnightTour(5, clues={"a1": 1, "b3": 2, "c2": 12}),
        ck.LongestCycle(nx.path_graph(4)),
        ck.Queens(3),
        ck.Queens(6, placed=["a1"]),
    ],
    ids=lambda problem: problem.description,
)
def test_the_classic_cases_get_a_refutation_that_survives_a_file(problem, tmp_path):
    result = ck.solve(problem, proof=True)
    assert (result.status, result.certificate["kind"]) == ("infeasible", "refutation")
    ck.save(result, tmp_path / "no.json")
    loaded = ck.load(tmp_path / "no.json")
    loaded.problem.verify(loaded.certificate)


def test_a_short_certificate_comes_first_whatever_the_strategy():
    assert (
        ck.solve(ck.KnightTour(3, closed=True), "backtracking", proof=True).certificate["kind"]
        != "refutation"
    )


def random_tour_problem(rng):
    def some(items, most):
        return rng.sample(list(items), min(len(items), rng.choice([0, *range(most + 1)])))

    if rng.random() < 0.25:
        board, piece = ck.Board.rectangle(*rng.choice([(2, 2), (2, 3), (1, 4)])), ck.KING
        graph, kind = board.graph(piece), ck.KnightTour
        turns = ["half-turn", "quarter-turn"][: 1 + (board.shape == (2, 2))]
        place, keywords = board, {"piece": piece, "closed": rng.random() < 0.5}
        keywords["symmetry"] = rng.choice(turns)
    else:
        size, directed = rng.randint(1, 6), rng.random() < 0.4
        place = graph = nx.gnp_random_graph(size, rng.uniform(0.4, 1), rng, directed)
        kind = rng.choice([ck.HamiltonianCycle, ck.HamiltonianPath] * 2 + [ck.SimpleCycle, ck.SimplePath])
        keywords = {}
    if kind is not ck.SimpleCycle:
        ends = ["start"] if kind is ck.HamiltonianCycle else rng.sample(["start", "end"], 2)
        keywords |= zip(ends, some(graph, 2), strict=False)
    if kind in (ck.SimpleCycle, ck.SimplePath):
        return kind(place, through=some(graph, 4), **keywords)
    keywords |= {"required": some(graph.edges, 2), "forbidden": some(graph.edges, 1)}
    if "start" in keywords or not (kind is ck.HamiltonianCycle or keywords.get("closed")):
        keywords["clues"] = {node: rng.randint(1, len(graph)) for node in some(graph, 2)}
        keywords["order"] = some(graph, 3)
    return kind(place, **keywords)


def random_queens_problem(rng):
    board = rng.choice([ck.Board.rectangle(3, 4), ck.Board.torus(3, 4), ck.Board.mobius(2, 5)])
    cells = rng.sample(list(board), 5)
    return ck.Queens(
        board.without(cells[:1]),
        number=rng.randint(2, 5),
        placed=cells[1 : rng.randint(1, 3)],
        blocked=cells[3:],
        piece=rng.choice([ck.QUEEN, ck.ROOK, ck.BISHOP, ck.KING, ck.KNIGHT]),
    )


def assert_refuted_just_if_impossible(refute, problem, candidates):
    if any(map(problem.accepts, candidates)):
        with pytest.raises(RuntimeError, match="was said to be impossible"):
            refute(problem, Options())
    else:
        problem.verify(refute(problem, Options()).certificate)


@pytest.mark.parametrize("seed", range(100))
def test_a_tour_is_refuted_just_if_brute_force_finds_none(seed):
    problem = random_tour_problem(random.Random(seed))
    lengths = [problem.size] if problem.visits_all else range(1, problem.size + 1)
    orders = (order for length in lengths for order in permutations(problem.place, length))
    assert_refuted_just_if_impossible(
        refute_tour, problem, (ck.Tour(order, problem.closed) for order in orders)
    )


@pytest.mark.parametrize("seed", range(25))
def test_a_placement_is_refuted_just_if_brute_force_finds_none(seed):
    problem = random_queens_problem(random.Random(seed))
    free = set(problem.board) - {*problem.placed, *problem.blocked}
    others = combinations(free, problem.number - len(problem.placed))
    placements = (ck.Placement([*problem.placed, *cells]) for cells in others)
    assert_refuted_just_if_impossible(refute_placement, problem, placements)


@pytest.mark.parametrize(("piece", "number"), [(ck.KNIGHT, 33), (ck.KING, 17), (ck.BISHOP, 15)], ids=str)
def test_one_piece_too_many_is_refuted_without_counting(piece, number):
    problem = ck.Queens(8, number=number, piece=piece)
    certificate = refute_placement(problem, Options()).certificate
    problem.verify(certificate)
    assert len(certificate["lemmas"]) < 10
    assert not ck.Queens(8, number=number - 1, piece=piece).accepts(certificate)


def test_a_proof_does_not_carry_over_to_a_problem_with_a_solution():
    certificate = refutation(PETERSEN)
    for edge in nx.non_edges(PETERSEN.graph):  # Any one more edge gives it a cycle.
        graph = nx.petersen_graph()
        graph.add_edge(*edge)
        assert not ck.HamiltonianCycle(graph).accepts(certificate)
    assert not ck.HamiltonianPath(nx.petersen_graph()).accepts(certificate)
    assert not ck.Queens(3, number=2).accepts(refutation(ck.Queens(3)))


def test_a_dropped_lemma_is_missed():
    certificate = refutation(TUTTE)
    lemmas = certificate["lemmas"]
    forever = [len(lemmas)] * (len(lemmas) - 1)
    rejected = [
        not TUTTE.accepts({**certificate, "lemmas": lemmas[:step] + lemmas[step + 1 :], "lifetimes": forever})
        for step in range(len(lemmas))
    ]
    assert rejected[-1]
    assert sum(rejected) > len(lemmas) / 2  # The others may happen to make up for one.


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"cuts": []}, "does not follow"),
        ({"cuts": [[0, 1, 2]]}, "does not follow"),
        ({"cuts": [list(range(10))]}, "on each side"),
        ({"cuts": [[]]}, "on each side"),
        ({"cuts": [[0, 0]]}, "twice"),
        ({"cuts": [[77]]}, "77"),
        ({"cuts": [3]}, "list of nodes"),
        ({"lemmas": [], "lifetimes": []}, "contradiction"),
        ({"lemmas": [[]], "lifetimes": [0]}, "does not follow"),
        ({"lemmas": [[2, -2]], "lifetimes": [0]}, "contradiction"),
        ({"lemmas": [[0]]}, "not a clause"),
        ({"lemmas": [[17]]}, "not a clause"),
        ({"lemmas": [[True]]}, "not a clause"),
        ({"lemmas": [5]}, "not a clause"),
        ({"lemmas": None}, "must be a list"),
        ({"lifetimes": []}, "for each lemma"),
    ],
)
def test_a_damaged_refutation_is_rejected(changes, message):
    with pytest.raises(ck.InvalidSolution, match=message):
        PETERSEN.verify({**refutation(PETERSEN), **changes})


@pytest.mark.parametrize(
    ("problem", "evidence"),
    [
        (ck.HamiltonianCycle(nx.cycle_graph(5)), {"cuts": [list(range(5))]}),
        (
            ck.SimpleCycle(nx.disjoint_union(nx.cycle_graph(3), nx.cycle_graph(3)), through=[0]),
            {"cuts": [[3, 4, 5]]},
        ),
        (
            ck.SimpleCycle(nx.disjoint_union(nx.cycle_graph(3), nx.cycle_graph(3)), through=[0]),
            {"cuts": [[0, 1, 2]]},
        ),
        (ck.Queens(4), {"partitions": [[[list(cell) for cell in ck.Board.rectangle(4)]]]}),
        (ck.Queens(4), {"partitions": [[[[0, 0]]]]}),
    ],
)
def test_a_false_cut_or_clique_is_rejected_though_a_contradiction_would_follow(problem, evidence):
    with pytest.raises(ck.InvalidSolution, match="must"):
        problem.verify({"kind": "refutation", "lemmas": [], "lifetimes": [], **evidence})


def test_a_proof_past_the_limit_leaves_the_problem_unknown(monkeypatch):
    monkeypatch.setattr(search, "MAX_LEMMAS", 3)
    result = ck.solve(TUTTE, proof=True)
    assert (result.status, result.certificate) == ("unknown", None)
    assert "limit of 3 lemmas" in result.reason


def test_the_search_for_a_proof_watches_the_clock():
    with Clock(0).in_force(), pytest.raises(ck.TimeLimitExceeded):
        refute_tour(TUTTE, Options())


@pytest.mark.parametrize(
    "problem",
    [
        ck.Queens(nx.petersen_graph(), number=5),
        ck.Queens(nx.cycle_graph("abcde", nx.DiGraph), number=3),
        ck.Queens(ck.Board.cube(2), number=6),
        ck.KnightTour(4, piece=ck.Piece.from_offsets([(0, 1), (1, 0), (-1, -1)]), closed=True),
    ],
)
def test_graphs_tiles_and_one_way_pieces_are_refuted_too(problem):
    refute = refute_placement if isinstance(problem, ck.Queens) else refute_tour
    problem.verify(refute(problem, Options()).certificate)


def test_a_move_both_required_and_forbidden_gets_a_certificate():
    problem = ck.KnightTour(6, closed=True, required=[("c3", "d5")], forbidden=[("c3", "d5")])
    problem.verify(refutation(problem))
    assert not problem.accepts({"kind": "prices", "nodes": [], "leaving": [], "entering": []})


@pytest.mark.parametrize("joined", [False, True])
def test_a_loop_across_a_bottleneck_is_refuted_by_its_few_cuts(joined):
    left, right = (nx.grid_2d_graph(range(top, top + 8), range(top, top + 8)) for top in (0, 8 - joined))
    problem = ck.SimpleCycle(nx.compose(left, right), through=[(2, 2), (12, 12)])
    certificate = refute_tour(problem, Options()).certificate
    problem.verify(certificate)
    assert len(certificate["cuts"]) <= 4
