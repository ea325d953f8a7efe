"""The outline of a TSPLIB file: "KEY: value" settings, then sections of numbers, then perhaps EOF."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field

from cpknight.core.clock import paced
from cpknight.core.errors import quote
from cpknight.formats.source import Line, Source, has_words

Record = tuple[int, list[str]]  # A line's number and its fields.

_SETTINGS = (
    "NAME",
    "TYPE",
    "COMMENT",
    "DIMENSION",
    "EDGE_WEIGHT_TYPE",
    "EDGE_WEIGHT_FORMAT",
    "EDGE_DATA_FORMAT",
    "NODE_COORD_TYPE",
    "DISPLAY_DATA_TYPE",
)
_SECTIONS = (
    "NODE_COORD_SECTION",
    "EDGE_WEIGHT_SECTION",
    "EDGE_DATA_SECTION",
    "FIXED_EDGES_SECTION",
    "DISPLAY_DATA_SECTION",
    "TOUR_SECTION",
    "DEMAND_SECTION",
    "DEPOT_SECTION",
)
# As found in published files.
_MISSPELLINGS = {
    "DIMENTION": "DIMENSION",
    "EDGE_DATA_SELECTION": "EDGE_DATA_SECTION",
    "FIXED_EDGES": "FIXED_EDGES_SECTION",
}
_KEYWORD = "|".join((*_SETTINGS, *_SECTIONS, *_MISSPELLINGS, "EOF"))
_KEYWORD_LINE = re.compile(rf"({_KEYWORD})\b[\s:=,;]*(.*)", re.IGNORECASE)
_OTHER_SETTING = re.compile(r"[A-Za-z_ ]+:.*")
_FIELD = re.compile(r"[^\s,;]+")


@dataclass
class Section:
    name: str
    line: int
    lines: list[Line] = field(default_factory=list)
    is_closed: bool = False  # A keyword follows it, so the file was not cut short here.

    @property
    def records(self) -> Iterator[Record]:
        return ((line, _FIELD.findall(text)) for line, text in paced(self.lines))


@dataclass
class Instance:
    source: Source
    settings: dict[str, Line] = field(default_factory=dict)
    sections: dict[str, Section] = field(default_factory=dict)

    def setting(self, key: str) -> Line:
        if key not in self.settings:
            raise self.source.error(f"the file has no {key} line")
        return self.settings[key]

    def choice(self, key: str, choices: Collection[str], default: str | None = None) -> str:
        """The first word of a setting, as some have a remark after it."""
        if default is not None and key not in self.settings:
            return default
        line, text = self.setting(key)
        word = re.split(r"\W", text.upper())[0]
        if word not in choices:
            raise self.source.error(f"{key} is {quote(text)}, but must be one of {', '.join(choices)}", line)
        return word

    def section(self, name: str) -> Section:
        if name not in self.sections:
            raise self.source.error(f"the file has no {name}")
        return self.sections[name]


def instances(source: Source) -> Iterator[Instance]:
    instance, section = Instance(source), None
    after_eof = False
    for line in paced(_lines(source)):
        keyword = _KEYWORD_LINE.fullmatch(line.text)
        if keyword is None:
            if section is not None:
                section.lines.append(line)
            elif after_eof or not _is_remark(line.text, instance):
                problem = "comes after EOF" if after_eof else "is no TSPLIB keyword, and is in no section"
                raise source.error(f"{quote(line.text)} {problem}", line.number)
            continue
        if section is not None:
            section.is_closed = True
        key = _MISSPELLINGS.get(keyword[1].upper(), keyword[1].upper())
        section, after_eof = _begin(instance, key, Line(line.number, keyword[2])), key == "EOF"
        if after_eof and (instance.settings or instance.sections):
            yield instance
            instance = Instance(source)
    if not after_eof:
        yield instance


def _lines(source: Source) -> list[Line]:
    lines = [line for line in source.lines() if not line.text.startswith("#") and _FIELD.search(line.text)]
    if len(lines) != 1:
        return lines
    parts = re.split(rf"\s(?=(?:{_KEYWORD})\b)", lines[0].text)
    return [Line(lines[0].number, part.strip()) for part in parts]


def _is_remark(text: str, instance: Instance) -> bool:
    """A title above the settings, or a setting such as "OPTIMUM: 7542" that other programs add."""
    return _OTHER_SETTING.fullmatch(text) is not None or (not instance.settings and has_words(text))


def _begin(instance: Instance, key: str, value: Line) -> Section | None:
    """Note a keyword, and give the section that it opens, if any."""
    earlier = instance.settings.get(key)
    if key in instance.sections or (
        earlier and key not in ("NAME", "COMMENT") and earlier.text != value.text
    ):
        raise instance.source.error(f"{key} is given twice", value.number)
    if key == "EOF" and value.text:
        raise instance.source.error(f"{quote(value.text)} comes after EOF", value.number)
    if key in _SETTINGS:
        instance.settings[key] = value
    if key not in _SECTIONS:
        return None
    section = instance.sections[key] = Section(key, value.number)
    if _FIELD.search(value.text):
        section.lines.append(value)
    return section
