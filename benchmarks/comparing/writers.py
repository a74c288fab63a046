"""A draft as a file, in one of two layouts that differ in every line break, page break and header."""

import csv
import textwrap
from collections.abc import Iterator
from html import escape
from pathlib import Path

import docx
import openpyxl
from reportlab import platypus
from reportlab.lib.pagesizes import A4, LETTER
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfbase.pdfmetrics import stringWidth

from benchmarks.comparing.drafts import Draft, Paragraph, Rows

_PADDING = 12


def printable(draft: Draft) -> Draft:
    """Without the characters that a PDF's standard fonts lack."""

    def kept(text: str) -> str:
        return " ".join(text.encode("cp1252", "ignore").decode("cp1252").split())

    blocks = (
        Paragraph([s for s in map(kept, each.sentences) if s], each.is_heading)
        if isinstance(each, Paragraph)
        else Rows([list(map(kept, row)) for row in each.rows], each.header_rows)
        for each in draft
    )
    return [each for each in blocks if isinstance(each, Rows) or each.sentences]


def _numbered(draft: Draft, has_clauses: bool) -> Iterator[tuple[Paragraph | Rows, str]]:
    """Each block, with its text. Clauses are numbered afresh, so an edit renumbers those after it."""
    part, clause = 1, 0
    for block in draft:
        text = block.text if isinstance(block, Paragraph) else ""
        if isinstance(block, Paragraph) and has_clauses:
            if (block.is_heading and clause) or clause == 99:
                part, clause = part + 1, 0
            if not block.is_heading and text[:2].istitle() and text[:2].isalpha() and text[-1] == ".":
                clause += 1
                text = f"{part}.{clause} {text}"
        yield block, text


def write_pdf(draft: Draft, path: Path, is_new: bool, has_clauses: bool) -> None:
    page, font, size, margin = (A4, "Times-Roman", 11.5, 80) if is_new else (LETTER, "Helvetica", 10, 60)
    body = ParagraphStyle("body", fontName=font, fontSize=size, leading=size * 1.25, spaceAfter=size * 0.8)
    heading = ParagraphStyle("heading", body, fontName="Helvetica-Bold", fontSize=size + 3, leading=size + 6)
    story = []
    for block, text in _numbered(draft, has_clauses):
        if isinstance(block, Rows):
            story += (_pdf_table(block, font, page[0] - 2 * margin), platypus.Spacer(1, size * 1.5))
        else:
            story.append(platypus.Paragraph(escape(text, quote=False), heading if block.is_heading else body))

    def margins(canvas, _) -> None:
        number = canvas.getPageNumber()
        canvas.setFont("Helvetica", 8)
        canvas.drawString(margin, page[1] - 35, "Second edition, for review" if is_new else "Working copy")
        canvas.drawCentredString(page[0] / 2, 30, f"Page {number}" if is_new else str(number))

    sides = {"leftMargin": margin, "rightMargin": margin, "topMargin": 70, "bottomMargin": 70}
    template = platypus.SimpleDocTemplate(str(path), pagesize=page, invariant=True, **sides)
    template.build(story, onFirstPage=margins, onLaterPages=margins)


def _pdf_table(block: Rows, font: str, room: float) -> platypus.Table:
    """Ruled, and in type so small that no word has to be broken."""
    columns = list(zip(*block.rows, strict=True))
    least = [max((stringWidth(w, font, 1) for c in each for w in c.split()), default=0) for each in columns]
    most = [max(stringWidth(cell, font, 1) for cell in each) + 0.1 for each in columns]
    padding = min(_PADDING, room / len(columns) / 3)
    free = room - padding * len(columns)
    size = min(9, 0.9 * free / max(sum(least), 1))
    share = min((free / size - sum(least)) / (sum(most) - sum(least)), 1)
    widths = [size * (a + (b - a) * share) + padding + 0.1 for a, b in zip(least, most, strict=True)]
    style = ParagraphStyle("cell", fontName=font, fontSize=size, leading=size * 1.2)
    cells = [[platypus.Paragraph(escape(cell, quote=False), style) for cell in row] for row in block.rows]
    rules = [("GRID", (0, 0), (-1, -1), 0.5, "black"), ("VALIGN", (0, 0), (-1, -1), "TOP")]
    rules += [(side, (0, 0), (-1, -1), padding / 2) for side in ("LEFTPADDING", "RIGHTPADDING")]
    return platypus.Table(cells, widths, repeatRows=block.header_rows, style=rules)


def write_docx(draft: Draft, path: Path, is_new: bool, has_clauses: bool) -> None:
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = (
        "Second edition, for review" if is_new else "Working copy"
    )
    for block, text in _numbered(draft, has_clauses):
        if isinstance(block, Rows):
            table = document.add_table(len(block.rows), len(block.rows[0]), "Table Grid")
            for row, texts in zip(table.rows, block.rows, strict=True):
                for cell, words in zip(row.cells, texts, strict=True):
                    cell.text = words
            document.add_paragraph()
        else:
            document.add_paragraph(text, "Heading 1" if block.is_heading else None)
    document.save(str(path))


def write_md(draft: Draft, path: Path, is_new: bool, has_clauses: bool) -> None:
    parts = []
    for block, text in _numbered(draft, has_clauses):
        if isinstance(block, Rows):
            rows = [[cell.replace("|", r"\|") for cell in row] for row in block.rows]
            rows.insert(1, ["---"] * len(rows[0]))
            parts.append("\n".join(f"| {' | '.join(row)} |" for row in rows))
        elif block.is_heading:
            parts.append(f"## {text}")
        else:
            parts.append(textwrap.fill(text, 64 if is_new else 96, break_long_words=False))
    path.write_text("\n\n".join(parts) + "\n", encoding="utf-8")


def write_csv(draft: Draft, path: Path, is_new: bool, has_clauses: bool) -> None:
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(draft[0].rows)


def write_xlsx(draft: Draft, path: Path, is_new: bool, has_clauses: bool) -> None:
    """Sorted by its second column."""
    book, (header, *rows) = openpyxl.Workbook(), draft[0].rows
    for row in (header, *sorted(rows, key=lambda each: each[1])):
        book.active.append(row)
    book.save(path)


WRITERS = {"pdf": write_pdf, "docx": write_docx, "md": write_md, "csv": write_csv, "xlsx": write_xlsx}
