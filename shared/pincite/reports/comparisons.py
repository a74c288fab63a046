"""A comparison as a web page, as Markdown, or as a workbook with a row for each change."""

from collections.abc import Iterator
from html import escape
from io import BytesIO

from pincite.models.citations import Citation
from pincite.models.comparisons import Change, Comparison
from pincite.reports.changes import (
    by_column,
    by_section,
    counted,
    in_short,
    kind_of,
    marked,
    place_of,
    title_of,
)
from pincite.reports.markdown import escaped, link
from pincite.reports.spreadsheets import write_text
from pincite.reports.wording import link_to

_STYLE = """
body { font: 15px/1.5 system-ui, sans-serif; max-width: 75rem; margin: 2rem auto; padding: 0 1rem }
table { border-collapse: collapse; width: 100%; table-layout: fixed }
th, td { border-top: 1px solid #ccc; padding: .5rem; text-align: start; vertical-align: top }
td { overflow-wrap: anywhere }
thead th:first-child { width: 6rem }
th[colspan] { background: #eee }
small { display: block; color: #555 }
del { background: #ffd7d5 }
ins { background: #c9f2d0 }
"""
_COLUMNS = {
    "Section": 28,
    "Kind": 10,
    "Figure": 8,
    "What differs": 36,
    "Before": 60,
    "Place before": 20,
    "After": 60,
    "Place after": 20,
}
"""The workbook's columns, with their widths."""


def comparison_html(comparison: Comparison, page_url: str | None) -> bytes:
    def cell(change: Change, citation: Citation | None, tag: str) -> str:
        if citation is None:
            return "<td></td>"
        pieces = ((escape(text), differs) for text, differs in marked(change, citation))
        words = "".join(f"<{tag}>{text}</{tag}>" if differs else text for text, differs in pieces)
        place, url = escape(place_of(citation)), link_to(citation, page_url)
        where = f'<a href="{escape(url)}">{place or "Open"}</a>' if url else place
        columns = "".join(f"<small>{escape(each)}</small>" for each in by_column(change) if tag == "ins")
        return f'<td dir="auto"><small>{where}</small>{words}{columns}</td>'

    def rows() -> Iterator[str]:
        for section, changes in by_section(comparison.changes):
            yield f'<tr><th colspan="3">{escape(section)}</th></tr>'
            for each in changes:
                sides = cell(each, each.before, "del") + cell(each, each.after, "ins")
                yield f"<tr><td>{kind_of(each).capitalize()}</td>{sides}</tr>"

    title, names = escape(title_of(comparison)), (escape(e.name) for e in (comparison.old, comparison.new))
    header = "<thead><tr><th>Kind</th><th>{}</th><th>{}</th></tr></thead>".format(*names)
    lines = [
        '<!doctype html>\n<meta charset="utf-8">\n<meta name="viewport" content="width=device-width">',
        f"<title>{title}</title>\n<style>{_STYLE}</style>\n<h1>{title}</h1>",
        f"<p>{counted(comparison.counts)}.</p>",
        *(f"<p><b>Warning:</b> {escape(each)}</p>" for each in comparison.warnings),
        *(["<table>", header, *rows(), "</table>"] if comparison.changes else []),
    ]
    return "\n".join([*lines, ""]).encode(errors="replace")


def comparison_markdown(comparison: Comparison, page_url: str | None) -> bytes:
    def side(change: Change, citation: Citation, name: str, mark: str) -> str:
        words = "".join(
            f"{mark}{escaped(text)}{mark}" if differs else _escaped_with_spaces(text)
            for text, differs in marked(change, citation)
        )
        place = ", ".join(filter(None, (name, place_of(citation))))
        return f"  - {link(place, link_to(citation, page_url))}: {words.strip()}"

    def item(change: Change) -> Iterator[str]:
        columns = "; ".join(map(escaped, by_column(change)))
        yield f"- **{kind_of(change).capitalize()}** {columns}".rstrip()
        for citation, name, mark in ((change.before, "Before", "~~"), (change.after, "After", "**")):
            if citation:
                yield side(change, citation, name, mark)

    parts = [
        f"# {escaped(title_of(comparison))}",
        f"{counted(comparison.counts)}.",
        *(f"**Warning:** {escaped(each)}" for each in comparison.warnings),
    ]
    for section, changes in by_section(comparison.changes):
        parts += (f"## {escaped(section)}", "\n".join(line for each in changes for line in item(each)))
    return ("\n\n".join(parts) + "\n").encode(errors="replace")


def comparison_xlsx(comparison: Comparison, page_url: str | None) -> bytes:
    from openpyxl import Workbook
    from openpyxl.styles import Alignment, Font
    from openpyxl.utils import get_column_letter

    book, bold, wrapped = Workbook(), Font(bold=True), Alignment(wrap_text=True, vertical="top")
    sheet, about = book.active, book.create_sheet("About")
    sheet.title, sheet.freeze_panes = "Changes", "A2"
    for at, (name, width) in enumerate(_COLUMNS.items(), 1):
        sheet.cell(1, at, name).font = bold
        sheet.column_dimensions[get_column_letter(at)].width = width
    for row, change in enumerate(comparison.changes, 2):
        for column, (text, citation) in enumerate(_cells(change), 1):
            write_text(cell := sheet.cell(row, column), text)
            cell.alignment = wrapped
            if url := citation and link_to(citation, page_url):
                cell.hyperlink = url
    sheet.auto_filter.ref = sheet.dimensions
    for row, text in enumerate((title_of(comparison), counted(comparison.counts), *comparison.warnings), 1):
        write_text(about.cell(row, 1), text)
    book.save(content := BytesIO())
    return content.getvalue()


WRITERS = {".html": comparison_html, ".md": comparison_markdown, ".xlsx": comparison_xlsx}


def _cells(change: Change) -> Iterator[tuple[str, Citation | None]]:
    """Yields each cell's text with the citation that it links to."""
    texts = change.section, kind_of(change), "yes" * change.is_figure, "\n".join(map(in_short, change.words))
    yield from ((text, None) for text in texts)
    for citation in (change.before, change.after):
        yield "".join(text for text, _ in marked(change, citation)) if citation else "", None
        yield citation.reference if citation else "", citation


def _escaped_with_spaces(text: str) -> str:
    return " " * text[0].isspace() + escaped(text) + " " * (text[-1].isspace() and not text.isspace())
