"""The examples in the README and the manual run, their links lead somewhere, and nothing is left out."""

import re
import runpy
from pathlib import Path

import pytest

import cpknight as ck
from cpknight.cli import main

ROOT = Path(__file__).parent.parent
PAGES = [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/*.md")), ROOT / "models/README.md"]


def examples(page):
    return re.findall(r"^```python\n(.*?)^```", page.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize("page", list(filter(examples, PAGES)), ids=lambda page: page.name)
@pytest.mark.usefixtures("warm_workers")
def test_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MPLBACKEND", "agg")
    namespace = {"__name__": "__main__"}
    for number, example in enumerate(examples(page), 1):
        exec(compile(example, f"{page.name}, example {number}", "exec"), namespace)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_to_files(page):
    prose = re.sub(r"```.*?```|`.*?`", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_to_headings(page):
    def anchors(target):
        headings = re.findall(r"^#+ (.*)", (page.parent / target).read_text(encoding="utf-8"), re.MULTILINE)
        return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}

    links = re.findall(r"\]\((?!https?:)([^)#]*)#([^)]+)\)", page.read_text(encoding="utf-8"))
    assert [(target, anchor) for target, anchor in links if anchor not in anchors(target or page.name)] == []


@pytest.fixture(scope="module")
def make_api():
    return runpy.run_path(str(ROOT / "docs/make_api.py"))


def test_the_api_reference_is_current(make_api):
    assert make_api["PAGE"].read_text(encoding="utf-8") == make_api["page"](), "run python docs/make_api.py"


def test_the_api_reference_has_every_public_name(make_api):
    listed = [name for names in make_api["SECTIONS"].values() for name in names]
    assert sorted([*listed, *make_api["PIECES"]]) == sorted(ck.__all__)


def test_no_docstring_needs_pytest():
    sources = ROOT.glob("cpknight/**/*.py")
    assert [source.name for source in sources if "getfixture" in source.read_text(encoding="utf-8")] == []


def test_the_command_line_page_has_every_flag(capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "1000")  # So that no flag is broken across lines.
    for command in ("tour", "hamilton", "queens", "meet", "puzzle tour", "compare tour", "verify"):
        main([*command.split(), "--help"])
    flags = set(re.findall(r"--[a-z][a-z-]+", capsys.readouterr().out))
    page = (ROOT / "docs/command-line.md").read_text(encoding="utf-8")
    assert "--time-limit" in flags
    assert flags - set(re.findall(r"--[a-z][a-z-]+", page)) == set()
