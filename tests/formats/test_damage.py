"""However a file is damaged, a reader gives an answer or a one-line InputError."""

import json
import re
from contextlib import suppress
from functools import partial

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from cpknight import InputError, InvalidSolution, load, read_graphs
from cpknight.core import limits
from cpknight.formats.graphs import GRAPH_FORMATS
from tests.formats.samples import FILES, GRAPHS
from tests.formats.test_results import FORMAT_1

seeded = settings(
    max_examples=40,
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)

SCRAPS = st.binary(max_size=3) | st.sampled_from(
    [
        scrap.encode()
        for scrap in [
            *'\n\t ,;:|"#[](){}<>~?.-\u00b2\u0663\u2028',
            *[
                "",
                "0",
                "1",
                "-1",
                "2.5",
                "1,5",
                "1e999",
                "nan",
                "9" * 12,
                "9" * 5000,
                "->",
                "word",
                "EOF",
                "\n\n3\n",
            ],
        ]
    ]
)
JSON_VALUES = st.sampled_from(
    [
        *[
            None,
            True,
            0,
            -1,
            3,
            10**9,
            10**40,
            0.5,
            "",
            "a1",
            "max",
            "hexagon",
            "torus",
            "Queens",
            "Meeting",
        ],
        *[[], [0], [0, 0], [[0, 0]], [[]], [None, None], [10**30, 1], [10**7] * 2, [[0.5, "a"]]],
        *[{}, {"a": 1}, {"$set": [[1]]}, {"$pairs": [[1, 2]]}, {"$float": "nan"}, {"$object": "x"}],
    ]
)


@st.composite
def damaged_bytes(draw, text):
    """The text with a few of its words and separators replaced, repeated, removed, or cut off."""
    parts = re.findall(rb"\w+|\W", text.encode())
    for _ in range(draw(st.integers(1, 4))):
        start = draw(st.integers(0, len(parts)))
        end = start + draw(st.sampled_from([0, 1, 1, 2, 8, len(parts)]))
        parts[start:end] = draw(st.just(parts[start:end] * 2) | st.lists(SCRAPS, max_size=2))
    return b"".join(parts)


def slots(data):
    """Every place in the data, as its container and its key."""
    if isinstance(data, dict | list):
        for key in data if isinstance(data, dict) else range(min(len(data), 2)):
            yield data, key
            yield from slots(data[key])


def attempt(read, path):
    """What the reader gives, or None if it refuses in a line that names the file."""
    try:
        return read(path)
    except InputError as error:
        message = str(error)
    assert message.startswith(str(path))
    assert len(message.splitlines()) == 1
    assert len(message) < len(str(path)) + 400
    return None


@pytest.fixture(autouse=True)
def low_limits(monkeypatch):
    """Damage may ask for a million nodes, which is allowed but slow."""
    monkeypatch.setattr(limits, "MAX_NODES", 1000)


@pytest.mark.parametrize("name", FILES)
@seeded
@given(data=st.data())
def test_a_damaged_input_file(name, write, data):
    read, text = FILES[name]
    path = write(data.draw(damaged_bytes(text)))
    attempt(read if name in ("board", "meetings") else read_graphs, path)
    for format in {GRAPHS.get(name, ["tsplib"])[0], data.draw(st.sampled_from(GRAPH_FORMATS))}:
        attempt(partial(read_graphs, format=format), path)


@pytest.mark.parametrize("file", sorted(FORMAT_1.iterdir()), ids=lambda file: file.stem)
@seeded
@given(data=st.data())
def test_a_damaged_result(file, write, data):
    attempt(load, write(data.draw(damaged_bytes(file.read_text()))))
    plain = json.loads(file.read_text())
    container, key = data.draw(st.sampled_from(list(slots(plain))))
    if data.draw(st.booleans()):
        del container[key]
    else:
        container[key] = data.draw(JSON_VALUES)
    result = attempt(load, write(json.dumps(plain)))
    if result is not None and result.problem is not None:
        with suppress(InvalidSolution):
            result.problem.verify(result.solution or result.certificate)
