"""A user's `Problem`, and a model, go wherever a built-in problem does."""

import pickle
from dataclasses import dataclass

import networkx as nx
import pytest

import cpknight as ck


@dataclass(frozen=True)
class Cover(ck.Problem):
    """The fewest nodes of a ring that touch every edge. Its fields have names that a base could want."""

    size: int
    name: str = "ring"

    def model(self):
        model = ck.Model()
        chosen = [model.cp.new_bool_var(f"node {node}") for node in range(self.size)]
        for u, v in nx.cycle_graph(self.size).edges:
            model.cp.add_bool_or(chosen[u], chosen[v])
        model.cp.minimize(sum(chosen))
        model.track("nodes", chosen)
        return model


@dataclass(frozen=True)
class CoverWithoutTheFirst(Cover):
    def check(self, solution):
        return not solution["nodes"][0]


@dataclass(frozen=True)
class CornerToCorner(ck.Problem):
    side: int

    def model(self):
        model = ck.KnightTour(self.side, start="a1").model()
        model.cp.add(model.position((0, self.side - 1)) == self.side**2 - 1)
        return model


def claiming(solution, status="feasible", **fields):
    return lambda problem, options: ck.Result(status=status, solution=solution, **fields)


def test_a_problem_is_solved_listed_and_counted():
    result = ck.solve(Cover(5))
    assert (result.status, result.objective, result.problem) == ("optimal", 3, Cover(5))
    assert sum(result.solution["nodes"]) == 3
    assert ck.count(Cover(5)) == len({tuple(each["nodes"]) for each in ck.solutions(Cover(5), "cpsat")}) == 5
    assert str(result).splitlines()[0] == "optimal: Cover(size=5, name='ring')"
    assert ck.strategy_names(Cover(5)) == ["auto", "cpsat"]


def test_a_problem_on_a_builder_has_the_builders_solutions():
    result = ck.solve(CornerToCorner(5))
    assert (result.solution.nodes[-1], result.customised) == ((0, 4), False)
    assert "25" in str(result)
    assert ck.count(CornerToCorner(5)) == ck.count(ck.KnightTour(5, start="a1", end="e5"))


def test_a_subclass_of_a_built_in_problem_may_restate_it():
    class NoCorner(ck.Queens):
        def model(self):
            model = super().model()
            model.cp.add(model.queen("a1") == 0)
            return model

    assert ck.count(NoCorner(8)) == 88


def test_a_users_answer_is_checked_by_the_model_which_gives_its_objective():
    result = ck.solve(Cover(4), claiming({"nodes": [1, 1, 1, 0]}))
    assert (result.status, result.objective, result.values) == ("feasible", 3, {"nodes": [1, 1, 1, 0]})
    for wrong in ({"nodes": [1, 1, 0, 0]}, {"nodes": [1, 0, 1]}, {"nodes": [2, 0, 1, 0]}, {}, [1, 0, 1, 0]):
        with pytest.raises(ck.InvalidSolution):
            ck.solve(Cover(4), claiming(wrong))
    with pytest.raises(ck.InvalidSolution, match="said to be 1"):
        ck.solve(Cover(4), claiming({"nodes": [1, 0, 1, 0]}, objective=1))


def test_a_problems_own_check_has_its_say():
    CoverWithoutTheFirst(4).verify({"nodes": [0, 1, 0, 1]})
    with pytest.raises(ck.InvalidSolution, match="check refuses"):
        ck.solve(CoverWithoutTheFirst(4), claiming({"nodes": [1, 0, 1, 0]}))


def test_a_users_tour_must_keep_the_models_rules():
    model = ck.KnightTour(ck.Board.rectangle(3, 4)).model()
    model.cp.add(model.edge("a1", "b3") == 0)
    kept = {frozenset(map(frozenset, tour.moves())) for tour in ck.solutions(model)}
    tours = list(ck.solutions(model.problem))
    assert 0 < len(kept) < len(tours)
    for tour in tours:
        if frozenset(map(frozenset, tour.moves())) in kept:
            assert ck.solve(model, claiming(tour)).status == "feasible"
        else:
            with pytest.raises(ck.InvalidSolution, match="breaks the model"):
                ck.solve(model, claiming(tour))


def test_a_baseline_takes_a_model_only_without_rules():
    model = ck.KnightTour(5, start="a1").model()
    assert ck.solve(model, "warnsdorff").status == "feasible"
    model.cp.add(model.edge("c3", "d5") == 0)
    with pytest.raises(ck.NotApplicable, match="rules"):
        ck.solve(model, "warnsdorff")


@pytest.mark.parametrize("problem", [Cover(5), CornerToCorner(5)])
def test_a_saved_result_keeps_the_answer_and_the_description(problem, tmp_path):
    """The tracked name "nodes" is also a field of a saved tour."""
    result = ck.solve(problem)
    ck.save(result, tmp_path / "result.json")
    loaded = ck.load(tmp_path / "result.json")
    assert (loaded.solution, loaded.objective) == (result.solution, result.objective)
    assert loaded.problem.description == repr(problem)


def test_a_problem_without_a_model_is_refused():
    class Nothing(ck.Problem):
        pass

    class NotAModel(ck.Problem):
        def model(self):
            return 7

    with pytest.raises(ck.InputError, match="needs a method model"):
        ck.solve(Nothing())
    with pytest.raises(ck.InputError, match="must return a Model"):
        ck.solve(NotAModel())


def test_a_model_pickles_with_its_rules_and_variables():
    model = ck.KnightTour(ck.Board.rectangle(5, 6), closed=True, start="a1").model()
    with model.rule("first move"):
        model.cp.add(model.arc("a1", "b3") == 1)
    model.track("steps", {"c2": model.position("c2") + 1, "not": ~model.edge("a1", "b3")})
    copy = pickle.loads(pickle.dumps(model))
    assert (str(copy), copy.count()) == (str(model), 8)
    assert copy.solve().values == {"steps": {"c2": 30, "not": 0}}
    copy.cp.add(copy.edge("a1", "b3") == 0)
    assert (copy.count(), model.count()) == (0, 8)


def test_problems_and_models_are_compared(warm_workers, tmp_path):
    def every_node(problem, options):
        if not isinstance(problem, Cover):
            raise ck.NotApplicable("it covers rings")
        return ck.Result(status="feasible", solution={"nodes": [1] * problem.size})

    def runs(edge):
        model = ck.KnightTour(6).model()
        model.cp.add(model.edge(*edge) == 1)
        strategies = ["auto", "warnsdorff", ck.strategy(every_node, workers=2)]
        return ck.compare(
            {"ring": Cover(6), "tour": model}, strategies, runs=tmp_path / "runs.jsonl"
        ).to_frame()

    frame = runs(["a1", "b3"])
    assert frame["status"].tolist() == ["optimal", "skipped", "feasible", "feasible", "skipped", "skipped"]
    assert (frame["objective"][2], frame["size"].tolist(), frame["workers"][2]) == (6, [6] * 3 + [36] * 3, 2)
    assert runs(["a1", "b3"])["seconds"].tolist() == frame["seconds"].tolist()
    assert runs(["a1", "c2"])["seconds"][3] != frame["seconds"][3]


def test_a_model_prints_in_the_puzzles_words():
    model = ck.KnightTour(30, closed=True).model()
    with model.rule("no centre move"):
        model.cp.add(model.edge("d4", "e6") == 0)
    for u, v in list(model.problem.graph.edges)[:500]:
        model.cp.add_implication(model.edge(u, v), model.cp.new_bool_var(f"used {u} {v}"))
    text = str(model)
    assert all(
        words in text for words in ("closed knight's tour", "1 circuit", "a30>c29", "no centre move", "500 ")
    )
    assert len(text.splitlines()) < 20
    assert "3 all-different" in str(ck.Queens(8).model())
    assert "minimise node 0 + node 1" in str(Cover(5).model())


def test_on_solution_hears_of_each_better_solution():
    for solve in (lambda **keywords: ck.solve(Cover(31), **keywords), Cover(31).model().solve):
        heard = []
        result = solve(on_solution=heard.append, workers=1)
        objectives = [each.objective for each in heard]
        assert objectives == sorted(set(objectives), reverse=True)
        assert objectives[-1] == result.objective == 16


class EndsOn(ck.KnightTour):
    def __init__(self, square):
        super().__init__(5, start="a1")
        object.__setattr__(self, "square", square)

    def model(self):
        model = super().model()
        model.cp.add(model.position(self.square) == 24)
        return model


def test_a_subclass_verifies_by_its_own_model():
    tour = ck.solve(EndsOn("c3")).solution
    EndsOn("c3").verify(tour)
    with pytest.raises(ck.InvalidSolution, match="breaks the model"):
        EndsOn("e5").verify(tour)


def test_a_subclass_keeps_its_own_attributes():
    assert EndsOn("c3") != EndsOn("e5")
    assert pickle.loads(pickle.dumps(EndsOn("c3"))) == EndsOn("c3")


@pytest.mark.parametrize("ask", [ck.solve, ck.count])
def test_a_check_alone_is_asked_too(ask):
    class Fussy(ck.Queens):
        def check(self, solution):
            return False

    with pytest.raises(ck.InvalidSolution, match=r"Fussy\.check refuses"):
        ask(Fussy(6))


@pytest.mark.parametrize("name", ["kind", "geometry", "circuit", "invariant"])
@pytest.mark.parametrize("base", [ck.Queens, ck.KnightTour])
def test_a_subclass_of_a_built_in_problem_may_use_everyday_names(base, name, tmp_path):
    result = ck.solve(type("Mine", (base,), {name: "easy"})(6))
    ck.save(result, tmp_path / "mine.json")
    base(6).verify(ck.load(tmp_path / "mine.json").solution)


def test_a_problem_of_your_own_checks_the_certificate_that_it_gets():
    class Odd(ck.Problem):
        def __init__(self, side):
            self.side = side

        def model(self):
            model = ck.KnightTour(self.side, closed=True).model()
            model.cp.add(model.edge("a1", "b3") == 1)
            return model

    certificate = ck.solve(Odd(5)).certificate
    Odd(5).verify(certificate)
    with pytest.raises(ck.InvalidSolution):
        Odd(6).verify(certificate)
