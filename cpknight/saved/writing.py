"""Save a result, a problem, a model or a board. The suffix picks the format."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from cpknight.boards import Board
from cpknight.core.errors import InputError, quote
from cpknight.core.problem import AnyModel, Problem
from cpknight.core.result import Result
from cpknight.drawing import draw
from cpknight.drawing.pictures import own_picture
from cpknight.drawing.replay import replay_page
from cpknight.drawing.sheets import answer_page
from cpknight.drawing.text import result_text
from cpknight.formats.saving import MODEL_SUFFIX, check_output_path, name_of, write_atomically
from cpknight.formats.source import FilePath
from cpknight.saved.refutations import cnf_text, drat_text
from cpknight.saved.results import problem_to_json, result_to_json
from cpknight.saved.sheets import sheets
from cpknight.tours.base import TourProblem
from cpknight.tours.files import hcp_text, tour_text, tsp_text

PROOF_SUFFIXES = (".cnf", ".drat")
RESULT_SUFFIXES = (".json", ".txt", ".svg", ".html", ".tour", *PROOF_SUFFIXES)


def save(item: Any, path: FilePath) -> None:
    """Write a result, an unsolved problem, a model or a board, in the form that the suffix picks."""
    writers = _writers(item, Path(name_of(path)).stem)
    text = writers[check_output_path(path, writers)]()
    write_atomically(path, text.removesuffix("\n") + "\n")


def _writers(item: Any, name: str) -> dict[str, Callable[[], str]]:
    """For each suffix that the item can be saved under, what makes the file's text."""
    picture = {".svg": lambda: str(draw(item))}
    if isinstance(item, Board):
        return picture
    if isinstance(item, list | tuple):
        return {".html": partial(sheets, item)}
    if isinstance(item, Result):
        return {suffix: partial(_result_text, item, suffix, name) for suffix in RESULT_SUFFIXES} | picture
    if isinstance(item, Problem):
        own: dict[str, Callable[[Any, str], str]] = (
            {".hcp": hcp_text, ".tsp": tsp_text} if isinstance(item, TourProblem) else {}
        )
        return {
            ".json": partial(problem_to_json, item),
            **picture,
            ".html": partial(sheets, [item]),
            **{suffix: partial(write, item, name) for suffix, write in own.items()},
            **_model_writers(item.model),
        }
    if isinstance(item, AnyModel):
        return _model_writers(lambda: item)
    raise InputError(
        f"{quote(item)} cannot be saved; give a result, a problem, a model or a board, or a list of puzzles"
    )


def _result_text(result: Result, suffix: str, name: str) -> str:
    if suffix == ".json":
        return result_to_json(result)
    if suffix == ".txt":
        return result_text(result, full=True)
    if suffix == ".html":
        picture = None if result.stats.get("search") else own_picture(result)
        return replay_page(result) if picture is None else answer_page(result, picture)
    if suffix in PROOF_SUFFIXES:
        return cnf_text(result) if suffix == ".cnf" else drat_text(result)
    return tour_text(result, name)


def _model_writers(model: Callable[[], Any]) -> dict[str, Callable[[], str]]:
    return {suffix: partial(_model_text, model, suffix) for suffix in (MODEL_SUFFIX, ".lp", ".mps", ".cnf")}


def _model_text(model: Callable[[], Any], suffix: str) -> str:
    if suffix == MODEL_SUFFIX:  # CP-SAT's own format: a CpModelProto as text.
        return f"# proto-message: operations_research.sat.CpModelProto\n{model().cp.proto}"
    from cpknight.solvers.client import exported  # It loads CP-SAT.

    return exported(model().freeze(), suffix)
