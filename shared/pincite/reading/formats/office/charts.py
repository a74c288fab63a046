"""A chart, as a table of what it plots."""

from pincite.reading.characters import clean_typed
from pincite.reading.formats.blocks import Block, on_one_line
from pincite.reading.formats.cells import FileCell
from pincite.reading.formats.grids import make_grid
from pincite.reading.formats.left_out import LeftOut
from pincite.reading.formats.office.number_formats import shown_number
from pincite.reading.formats.office.packages import Element, attribute
from pincite.reading.formats.office.shape_text import shape_text


def chart_blocks(chart: Element) -> list[Block]:
    """The caption, and any stored values as a table: a row for each category, a column for each series."""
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
    if not body:
        return [caption] if title or along else []
    return [caption, Block("TABLE", grid=make_grid([header, *body], 1))]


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
    """The series' points by index. An outer category carries on until the next one: "2023 Q2"."""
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
