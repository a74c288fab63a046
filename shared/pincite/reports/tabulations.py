"""A tabulation as a spreadsheet or as Markdown, each value with its evidence beside it."""

from collections.abc import Iterator
from io import BytesIO
from typing import NamedTuple

from pincite.models.answers import Answer
from pincite.models.citations import Citation
from pincite.models.tabulations import TabulatedCell, Tabulation
from pincite.reports import wording
from pincite.reports.markdown import escaped, link, table
from pincite.reports.results import NO_ROWS, results_of
from pincite.reports.spreadsheets import csv_bytes, write_text
from pincite.settings.chat import EXTRACTIVE

_WIDTHS = {"value": 28, "verdict": 17, "source": 36, "quote": 60, "notes": 36, "link": 24}
_DOUBT_FILL, _UNJUDGED_FILL = "FFF2CC", "EDEDED"


class Evidence(NamedTuple):
    value: str
    verdict: str
    source: str
    quote: str
    notes: str
    link: str


def citations_of(cell: TabulatedCell) -> list[Citation]:
    """The citations behind the value, best first. In a quoted answer only the first gave the value."""
    answer = cell.answer
    if answer is None or cell.value is None:
        return []
    return answer.citations[:1] if answer.model == EXTRACTIVE else answer.citations


def marked_value(cell: TabulatedCell) -> str:
    """The value, marked if its verdict is not good or it comes from a picture.

    Empty if there is no answer.
    """
    answer, marks = cell.answer, [cell.verdict] * (cell.verdict not in (*wording.SOUND, wording.NO_ANSWER))
    if answer and any(wording.rests_on_a_picture(each, answer) for each in answer.claims):
        marks.append(wording.PICTURED)
    return f"{cell.value or ''} [{'; '.join(marks)}]".lstrip() if marks else cell.value or ""


def evidence(cell: TabulatedCell, page_url: str | None) -> Evidence:
    cited, answer = citations_of(cell), cell.answer
    notes = [cell.error or "", *(_notes(answer, cell.verdict) if answer else ())]
    quotes = [*map(wording.quote_on_one_line, cited), *(_result_lines(answer) if answer else ())]
    return Evidence(
        cell.value or "",
        cell.verdict,
        "\n".join(each.reference for each in cited),
        "\n".join(quotes),
        "\n".join(dict.fromkeys(filter(None, notes))),
        "".join(wording.link_to(each, page_url) or "" for each in cited[:1]),
    )


def _notes(answer: Answer, verdict: str) -> Iterator[str]:
    for claim in answer.claims:
        yield from wording.reasons_for(claim)
        yield from (wording.working(each)[0] for each in claim.calculations)
    yield from wording.warnings_of(answer)
    yield from (each for result in results_of(answer) for each in result.warnings)
    if verdict == wording.VERDICTS["unjudged"]:
        yield wording.method_of(answer)
    if verdict not in wording.SOUND:  # what was left unread may be why
        yield wording.coverage_line(answer)


def _result_lines(answer: Answer) -> Iterator[str]:
    for result in results_of(answer):
        yield "Query result:" if result.rows else f"Query result: {NO_ROWS}"
        yield from (f"{wording.with_headers(result.columns, row.cells)} ({row.place})" for row in result.rows)


def tabulation_markdown(tabulation: Tabulation, page_url: str | None) -> bytes:
    overview = [
        [escaped(row.name), *(escaped(marked_value(c)) for c in row.cells)] for row in tabulation.rows
    ]
    parts = [table(["Name", *map(escaped, tabulation.questions)], overview)]
    for at, question in enumerate(tabulation.questions):
        rows = []
        for row in tabulation.rows:
            own = evidence(cell := row.cells[at], page_url)
            sources = "; ".join(link(c.reference, wording.link_to(c, page_url)) for c in citations_of(cell))
            texts = map(escaped, (row.name, own.value, own.verdict))
            rows.append([*texts, sources, escaped(own.quote), escaped(own.notes)])
        parts += [
            f"## {escaped(question)}",
            table(["Name", "Value", "Verdict", "Source", "Quote", "Notes"], rows),
        ]
    return ("\n\n".join(parts) + "\n").encode(errors="replace")


def tabulation_csv(tabulation: Tabulation, page_url: str | None) -> bytes:
    return csv_bytes(_grid(tabulation, page_url))


def tabulation_xlsx(tabulation: Tabulation, page_url: str | None) -> bytes:
    from openpyxl import Workbook
    from openpyxl.styles import Alignment, Font, PatternFill

    book, fields = Workbook(), ["value", *_fields(page_url) * len(tabulation.questions)]
    sheet = book.active
    sheet.title, sheet.freeze_panes = "Answers", "B2"
    for number, row in enumerate(_grid(tabulation, page_url), start=1):
        for at, (text, field) in enumerate(zip(row, fields, strict=True)):
            write_text(cell := sheet.cell(number, at + 1), text)
            cell.alignment = Alignment(wrap_text=field != "link", vertical="top")
            if number == 1:
                cell.font, sheet.column_dimensions[cell.column_letter].width = Font(bold=True), _WIDTHS[field]
            elif field == "link" and text:
                cell.hyperlink, cell.font = text, Font(underline="single")
            elif field == "verdict" and text not in (*wording.SOUND, wording.NO_ANSWER):
                fill = _UNJUDGED_FILL if text == wording.VERDICTS["unjudged"] else _DOUBT_FILL
                for each in (sheet.cell(number, at), cell):
                    each.fill, each.font = PatternFill("solid", fill), Font(italic=True)
    sheet.auto_filter.ref = sheet.dimensions
    book.save(content := BytesIO())
    return content.getvalue()


WRITERS = {".xlsx": tabulation_xlsx, ".csv": tabulation_csv, ".md": tabulation_markdown}


def _fields(page_url: str | None) -> list[str]:
    return [each for each in Evidence._fields if page_url or each != "link"]


def _grid(tabulation: Tabulation, page_url: str | None) -> list[list[str]]:
    fields, header = _fields(page_url), ["Name"]
    for number, question in enumerate(tabulation.questions, start=1):
        header += [question, *(f"{field.capitalize()} {number}" for field in fields[1:])]
    rows = (
        [row.name, *(text for cell in row.cells for text in evidence(cell, page_url)[: len(fields)])]
        for row in tabulation.rows
    )
    return [header, *rows]
