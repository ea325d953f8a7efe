"""The shape of the source, where the linters cannot see it."""

import ast
from pathlib import Path

import networkx as nx

ROOT = Path(__file__).parent.parent


def imports():
    """Which of the package's files imports which, be it in a function or under `TYPE_CHECKING`."""
    files = {
        ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
        for path in (ROOT / "cpknight").rglob("*.py")
    }
    graph = nx.DiGraph()
    for module, path in files.items():
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                graph.add_edges_from((module, alias.name) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                assert not node.level, f"{module} has a relative import"
                inner = (f"{node.module}.{alias.name}" for alias in node.names)
                graph.add_edges_from((module, name if name in files else node.module) for name in inner)
    return graph.subgraph(files)


def test_no_files_import_each_other_in_a_circle():
    graph = imports()
    assert graph.has_edge("cpknight.tours.puzzle", "cpknight.tours.space.space")  # An import in a function.
    assert [sorted(part) for part in nx.strongly_connected_components(graph) if len(part) > 1] == []
