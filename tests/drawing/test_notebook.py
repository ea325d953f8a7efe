"""The manual's notebook, run cell by cell."""

import ast
import json
from pathlib import Path

import pytest

NOTEBOOK = json.loads((Path(__file__).parents[2] / "docs" / "notebook.ipynb").read_text(encoding="utf-8"))
CELLS = [cell for cell in NOTEBOOK["cells"] if cell["cell_type"] == "code"]


def shown(source, names):
    """What a notebook would show for a cell: the richest form of its last expression."""
    *statements, last = ast.parse(source).body
    exec(compile(ast.Module(statements, []), "<cell>", "exec"), names)
    value = eval(ast.unparse(last), names)
    forms = (getattr(value, form, lambda: None)() for form in ("_repr_html_", "_repr_svg_"))
    return next(filter(None, forms), None)


def test_it_is_stored_without_outputs():
    assert all(cell["outputs"] == [] and cell["execution_count"] is None for cell in CELLS)


@pytest.mark.usefixtures("warm_workers")
def test_it_runs_from_a_board_to_a_replay(capsys):
    names = {}
    board, tour, _, ruled, no, comparison, replay = (shown("".join(cell["source"]), names) for cell in CELLS)
    assert "6x6 board" in board
    assert "feasible: closed" in tour
    assert "circuit" in capsys.readouterr().out
    assert "<title>feasible: closed" in ruled
    assert "There is no closed tour" in no
    assert "<table" in comparison
    assert replay.startswith("<iframe")
