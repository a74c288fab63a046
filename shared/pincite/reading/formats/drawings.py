"""What Office draws in any of its formats: text in shapes, formulas, charts and diagrams."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from pincite.reading.characters import clean_typed
from pincite.reading.formats.blocks import Block, Words, on_one_line
from pincite.reading.formats.cells import (
    FileCell,
)
from pincite.reading.formats.grids import make_grid
from pincite.reading.formats.list_numbers import list_number
from pincite.reading.formats.number_formats import shown_number
from pincite.reading.formats.packages import Element, attribute, tag_of

_LIST_STYLES = {"alphaLc": "a", "alphaUc": "A", "romanLc": "i", "romanUc": "I"}
_SMALLEST_TYPE = 200
"""In hundredths of a point."""


@dataclass
class LeftOut:
    hidden: bool = False
    struck: bool = False


def shape_text(body: Element, left_out: LeftOut, *, is_list: bool = False) -> list[Block]:
    """`is_list`: its paragraphs have bullets unless they say otherwise."""
    blocks: list[Block] = []
    counts: Counter[int] = Counter()
    for paragraph in body.iterfind("{*}p"):
        words = Words()
        for run in paragraph:
            _add_run(words, run, left_out)
        if words.text:
            blocks += words.blocks(lead=_bullet(paragraph, counts, is_list))
    return blocks


def _add_run(words: Words, run: Element, left_out: LeftOut) -> None:
    tag, style, text = tag_of(run), run.find("{*}rPr"), run.findtext("{*}t") or ""
    is_unpainted = style is not None and style.find("{*}noFill") is not None and style.find("{*}ln") is None
    if tag == "br":
        words.add("\n")
    elif tag == "m":
        words.add(formula_text(run))
    elif attribute(style, "strike", "noStrike") != "noStrike":
        left_out.struck |= bool(text.strip())
    elif is_unpainted or int(attribute(style, "sz") or _SMALLEST_TYPE) < _SMALLEST_TYPE:
        left_out.hidden |= bool(text.strip())
    else:
        is_raised = attribute(style, "baseline")[:1] not in ("", "0", "-")
        words.add(text, is_bold=attribute(style, "b") in ("1", "true"), is_raised=is_raised)


def _bullet(paragraph: Element, counts: Counter[int], is_list: bool) -> str:
    level = int(attribute(paragraph.find("{*}pPr"), "lvl", "0"))
    numbering = paragraph.find("{*}pPr/{*}buAutoNum")
    for ended in [each for each in counts if each > level or (each == level and numbering is None)]:
        del counts[ended]
    if numbering is None:
        is_marked = is_list or paragraph.find("{*}pPr/{*}buChar") is not None
        return "•" if is_marked and paragraph.find("{*}pPr/{*}buNone") is None else ""
    scheme = attribute(numbering, "type")
    number = int(attribute(numbering, "startAt", "1")) + counts[level]
    counts[level] += 1
    text = list_number(number, _LIST_STYLES.get(scheme[:7], "1"))
    return f"({text})" if scheme.endswith("Both") else f"{text})" if "Paren" in scheme else f"{text}."


def formula_text(element: Element) -> str:
    """On one line: "(a+b)/2", "x^2"."""
    tag = tag_of(element)
    if tag in ("t", "del"):
        return element.text or ""
    parts = [text for child in element if not tag_of(child).endswith("Pr") and (text := formula_text(child))]
    if tag in ("num", "den", "sup", "sub") and (text := "".join(parts)):
        return {"den": "/", "sup": "^", "sub": "_"}.get(tag, "") + (text if text.isalnum() else f"({text})")
    if tag == "nary":
        return attribute(element.find("{*}naryPr/{*}chr"), "val", "∫") + " ".join(parts)
    return {"d": "({})", "rad": "√({})"}.get(tag, "{}").format("".join(parts))


def diagram_blocks(data: Element, left_out: LeftOut) -> Iterator[Block]:
    """SmartArt, as its text pane lists it."""
    for body in data.iterfind(".//{*}pt/{*}t"):
        yield from shape_text(body, left_out)


def chart_blocks(chart: Element) -> list[Block]:
    """The values that it plots: a row for each category, and a column for each series."""
    title = _title(chart.find("{*}chart/{*}title"))
    across, along = (_title(chart.find(f".//{{*}}{axis}/{{*}}title")) for axis in ("catAx", "valAx"))
    caption = Block("CAPTION", ": ".join(filter(None, ("Chart", title))) + (f" ({along})" if along else ""))
    header = [FileCell(0, 0, across)] if across else []
    rows: dict[tuple[int, str], dict[int, str]] = {}
    for column, series in enumerate(chart.iter("{*}ser"), start=1):
        name = " ".join(each.text or "" for each in series.iterfind("{*}tx//{*}v"))
        header.append(FileCell(0, column, clean_typed(name) or f"Series {column}"))
        labels = _points(series, "cat") or _points(series, "xVal")
        # A figure is read as its label on the chart shows it.
        formats = (
            each.find("{*}dLbls/{*}numFmt[@sourceLinked='0']") for each in (series, series.getparent())
        )
        code = next((attribute(each, "formatCode") for each in formats if each is not None), "")
        for at, value in (_points(series, "val", code) or _points(series, "yVal", code)).items():
            rows.setdefault((at, labels.get(at) or str(at + 1)), {})[column] = value
    body = [
        [FileCell(at, column, text) for column, text in {0: key[1], **rows[key]}.items() if text]
        for at, key in enumerate(sorted(rows), start=1)
    ]
    return [caption, Block("TABLE", grid=make_grid([header, *body], 1))] if body else []


def _title(title: Element) -> str:
    if title is None:
        return ""
    rich = title.find(".//{*}rich")
    return (
        clean_typed(title.findtext(".//{*}v") or "")
        if rich is None
        else on_one_line(shape_text(rich, LeftOut()))
    )


def _points(series: Element, tag: str, shown_as: str = "") -> dict[int, str]:
    """By their index. A category of an outer level holds until the next: "2023 Q2"."""
    if (source := series.find(f"{{*}}{tag}")) is None:
        return {}
    code, points = source.findtext(".//{*}formatCode"), dict[int, str]()
    is_number = source.find("{*}numRef") is not None or source.find("{*}numLit") is not None
    for level in source.findall(".//{*}lvl") or [source]:
        found = {}
        for point in level.iter("{*}pt"):
            text = point.findtext("{*}v") or ""
            if is_number and text.lstrip("-")[:1].isdigit():
                text = shown_number(float(text), shown_as or point.get("formatCode") or code or "")
            found[int(point.get("idx"))] = clean_typed(text)
        outer = ""
        for at in sorted(points):
            outer = found.get(at, outer)
            points[at] = f"{outer} {points[at]}".strip()
        points = points or found
    return points
