import io
import json
from typing import NamedTuple

import pytest

from cpknight.cli import main


class Outcome(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def objects(self):
        return [json.loads(line) for line in self.out.splitlines()]


FILES = {
    "towns.txt": "4\n0 1 0 1\n1 0 1 0\n0 1 0 1\n1 0 1 0\n",
    "roads.csv": "Bern,Zug,9\nZug,Zürich,8\nZürich,Chur,1\nChur,Bern,2\nBern,Zürich,1\nZug,Chur,1\n",
    "graphs.g6": "Bw\nBg\nCl\n",  # A triangle, a path and a square.
    "cases.txt": "2\nc3 c3 c3\na1 b3 c5\n",
    "ring.txt": "...\n.#.\n...\n",
}


@pytest.fixture
def cpknight(capsys, monkeypatch, tmp_path):
    """Runs a command line in a folder that holds `FILES`."""
    monkeypatch.chdir(tmp_path)
    for name, text in FILES.items():
        (tmp_path / name).write_text(text, encoding="utf-8")

    def run(line, stdin=""):
        monkeypatch.setattr("sys.stdin", io.StringIO(stdin))
        return Outcome(main(line.split()), *capsys.readouterr())

    return run
