"""`save` and `load`, as functions on text."""

import json
from pathlib import Path
from tempfile import TemporaryDirectory

import cpknight as ck


def saved(item, suffix=".json"):
    with TemporaryDirectory() as folder:
        ck.save(item, path := Path(folder, f"item{suffix}"))
        return path.read_text(encoding="utf-8").removesuffix("\n")


def loaded(plain):
    with TemporaryDirectory() as folder:
        (path := Path(folder, "item.json")).write_text(json.dumps(plain), encoding="utf-8")
        return ck.load(path)


def as_plain(item):
    return json.loads(saved(item))


def saved_problem(problem):
    return as_plain(problem)["problem"]


def loaded_problem(plain):
    return loaded({"format": 1, "problem": plain})


def replay_page(result):
    return saved(result, ".html")
