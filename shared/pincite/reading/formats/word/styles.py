"""The formatting and numbering of Word paragraphs and runs, from their properties and styles."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from pincite.reading.formats.list_numbers import list_number
from pincite.reading.formats.office.packages import ON, Element, attribute, tag_of
from pincite.reading.symbol_fonts import bullet_in_font

Properties = dict[str, str]
"""Each property's value by its tag. One that is simply switched on has "1"."""

_LIST_STYLES = {
    "lowerLetter": "a",
    "upperLetter": "A",
    "lowerRoman": "i",
    "upperRoman": "I",
    "decimalZero": "01",
}
_LEVEL_MARK = re.compile(r"%([1-9])")


def value_at(element: Element, path: str, default: str = "") -> str:
    found = None if element is None else element.find("/".join(f"{{*}}{tag}" for tag in path.split("/")))
    return attribute(found, "val", default)


def properties_of(element: Element) -> Properties:
    """The properties in a `pPr` or `rPr` element, which may be None."""
    found: Properties = {}
    for child in () if element is None else element:
        if (tag := tag_of(child)) == "numPr":
            found |= properties_of(child)
        elif tag == "rFonts":
            # Each range of characters has its own font. A theme's font takes precedence.
            for name in ("ascii", "hAnsi"):
                if font := attribute(child, f"{name}Theme") or attribute(child, name):
                    found[name] = font
        else:
            found[tag] = attribute(child, "fill" if tag == "shd" else "val", "1")
    return found


def is_on(properties: Properties, name: str) -> bool:
    return properties.get(name, "0") not in ("0", "false", "off")


class Styles:
    def __init__(self, root: Element) -> None:
        self._elements = {attribute(each, "styleId"): each for each in root.iterfind("{*}style")}
        self._resolved: dict[str, Properties] = {"": {}}

    def sets_first_row_apart(self, table: Element) -> bool:
        """Whether the table's style shows a header, and the table has that switched on."""
        style, look = self._elements.get(value_at(table, "tblPr/tblStyle")), table.find("{*}tblPr/{*}tblLook")
        parts = () if style is None else style.iterfind("{*}tblStylePr")
        return attribute(look, "firstRow") in ON and any(attribute(p, "type") == "firstRow" for p in parts)

    def __getitem__(self, style_id: str) -> Properties:
        """A style's properties, including those of the styles that it is based on."""
        if style_id not in self._resolved:
            self._resolved[style_id] = {}  # styles may be based on each other in a circle
            if (style := self._elements.get(style_id)) is not None:
                own = properties_of(style.find("{*}pPr")) | properties_of(style.find("{*}rPr"))
                inherited = self[value_at(style, "basedOn")]
                self._resolved[style_id] = inherited | own | {"name": value_at(style, "name").lower()}
        return self._resolved[style_id]


class _Level(NamedTuple):
    start: int
    format: str
    pattern: str
    style_id: str
    is_legal: bool
    """Legal numbering: the levels above this one are written in digits too."""
    restarts: bool
    font: str


@dataclass
class _List:
    levels: dict[int, _Level]
    counts: dict[int, int]
    """The current number at each level. Lists with the same definition share it."""
    fresh_starts: dict[int, int] = field(default_factory=dict)


class Numbering:
    """Word stores no list numbers, so they are counted paragraph by paragraph."""

    def __init__(self, root: Element) -> None:
        definitions = {attribute(each, "abstractNumId"): each for each in root.iterfind("{*}abstractNum")}
        by_style = {value_at(each, "styleLink"): id for id, each in definitions.items()}
        counts: dict[str, dict[int, int]] = {}
        self._lists: dict[str, _List] = {}
        for each in root.iterfind("{*}num"):
            id = value_at(each, "abstractNumId")
            if link := value_at(definitions.get(id), "numStyleLink"):
                id = by_style.get(link, id)
            levels = dict(_levels(definitions.get(id))) | dict(_levels(each))
            starts = {
                int(attribute(override, "ilvl")): int(start)
                for override in each.iterfind("{*}lvlOverride")
                if (start := value_at(override, "startOverride"))
            }
            self._lists[attribute(each, "numId")] = _List(levels, counts.setdefault(id, {}), starts)

    def next(self, properties: Properties) -> tuple[str, str]:
        """The paragraph's number as it is shown, "(a)", and in full, "4.2(a)"."""
        if not (found := self._lists.get(properties.get("numId", ""))):
            return "", ""
        by_style = (at for at, each in found.levels.items() if each.style_id == properties.get("pStyle"))
        depth = int(properties.get("ilvl") or next(by_style, 0))
        if not (level := found.levels.get(depth)):
            return "", ""
        for at, each in found.levels.items():
            if at < depth:
                found.counts.setdefault(at, each.start)
            elif at > depth and each.restarts:
                found.counts.pop(at, None)
        found.counts[depth] = found.fresh_starts.pop(depth, found.counts.get(depth, level.start - 1) + 1)
        if level.format == "bullet":
            return bullet_in_font(level.pattern, level.font), ""
        shown = whole = _label(found, depth)
        while (
            depth - 1 in found.levels and f"%{depth}" not in found.levels[depth].pattern and whole[:1] == "("
        ):
            depth -= 1
            whole = _label(found, depth).rstrip(".") + whole
        return shown, whole


def _levels(definition: Element) -> Iterator[tuple[int, _Level]]:
    for each in () if definition is None else definition.iter("{*}lvl"):
        yield (
            int(attribute(each, "ilvl", "0")),
            _Level(
                int(value_at(each, "start", "0")),
                value_at(each, "numFmt", "decimal"),
                value_at(each, "lvlText"),
                value_at(each, "pStyle"),
                is_on(properties_of(each), "isLgl"),
                value_at(each, "lvlRestart") != "0",
                attribute(each.find("{*}rPr/{*}rFonts"), "ascii"),
            ),
        )


def _label(found: _List, depth: int) -> str:
    def number(mark: re.Match[str]) -> str:
        at = int(mark[1]) - 1
        level = found.levels.get(at)
        if level is None or level.format in ("none", "bullet"):
            return ""
        style = _LIST_STYLES.get(level.format, "1")
        is_figure = found.levels[depth].is_legal and style != "01"
        return list_number(found.counts.get(at, level.start), "1" if is_figure else style)

    return _LEVEL_MARK.sub(number, found.levels[depth].pattern).strip()
