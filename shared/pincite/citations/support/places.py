"""What a model can point at: a line of a document or of a result, a cell, some words, or a picture."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date
from typing import NamedTuple

from pincite.citations.evidence.non_text import ResultRow, ShownImage
from pincite.citations.evidence.passages import SourceSentence
from pincite.citations.evidence.statements import Statement
from pincite.citations.support.verdicts import FoundOperand
from pincite.text.figures import Figure
from pincite.text.units import scales_in
from pincite.text.values import MONEY

REFERENCE = re.compile(r"\[(?P<line>\d{1,5}) ?(?P<column>[a-zA-Z]{0,3})(?:: ?(?P<words>[^\[\]]+))?\]")
_WORDS_AROUND = 6
Line = SourceSentence | ResultRow | ShownImage


class Place(NamedTuple):
    line: Line
    operand: FoundOperand
    figures: Sequence[Figure]
    scale: int = 0
    """The scale that the cell's table declares."""
    scales: frozenset[int] = frozenset()
    """Every scale that the figure may be in. Empty if nothing nearby declares one."""
    is_single: bool = False
    """The place has one figure, and `figures` starts with its readings."""
    currency: str = ""
    """The currency that the cell's table declares."""

    @property
    def may_be_aside(self) -> bool:
        """In a sentence, brackets are as often an aside as a minus: "a similar share (42%)"."""
        is_prose = isinstance(self.line, SourceSentence) and not self.line.row
        is_bracketed = self.operand.text.startswith("(") and self.operand.text.endswith(")")
        return is_prose and self.is_single and is_bracketed

    def as_aside(self) -> "Place":
        text, source, start, end = self.operand
        inner = FoundOperand(text[1:-1], source, start + 1, end - 1)
        return self._replace(operand=inner, figures=[replace(self.figures[0], sign="")])

    @property
    def day(self) -> date | None:
        """The date at this place, if the place is exactly one full date."""
        if isinstance(self.line, SourceSentence) and self.line.row:
            cells = self.line.row.typed.cells
            return next(
                (c.value for c in cells if c.start == self.operand.start and isinstance(c.value, date)), None
            )
        statement = Statement(self.operand.text)
        with suppress(ValueError, TypeError):
            ((month, day),), (year,) = (
                frozenset().union(*(d.readings for d in statement.days)),
                statement.years,
            )
            return None if statement.amounts else date(year, month, day)  # type: ignore[arg-type]
        return None


def place_named(reference: re.Match[str], lines: Sequence[Line]) -> Place | None:
    """None if there is no such line, column or words."""
    number, words = int(reference["line"]), (reference["words"] or "").strip()
    column = (
        sum((ord(letter) - ord("`")) * 26**at for at, letter in enumerate(reference["column"].lower()[::-1]))
        - 1
    )
    if not 1 <= number <= len(lines):
        return None
    return _place_in(lines[number - 1], column, words)


def figure_places(line: SourceSentence | ResultRow) -> Iterator[tuple[Place, str]]:
    """Yields the place of each figure in the line, with its row and column or else the words around it."""
    if isinstance(line, ResultRow):
        label = " ".join(each for each in line.texts if not Statement(each).amounts)
        names, texts = [f"{label} › {each}".lstrip(" ›") for each in line.result.table.columns], line.texts
    elif row := line.row:
        names, texts = [f"{row.name} › {row.header(at).text}" for at in range(len(row.texts))], row.texts
    else:
        text = line.statement.text
        for each in line.statement.figures:
            around = [*text[: each.start].split()[-_WORDS_AROUND:], each.text]
            around += text[each.end :].split()[:_WORDS_AROUND]
            yield _in_span(line, each.start, each.end), " ".join(around)
        return
    for at, (name, text) in enumerate(zip(names, texts, strict=True)):
        figures = Statement(text).figures
        places = (_place_in(line, at, each.text if len(figures) > 1 else "") for each in figures)
        yield from ((each, name) for each in places if each)


def seen_in(view: ShownImage, words: str) -> Place:
    source, figures = view.citation, Statement(words).figures
    operand = FoundOperand(words, source, source.start_position, source.end_position)
    return Place(view, operand, figures, is_single=len(figures) == 1)


def _place_in(line: Line, column: int, words: str) -> Place | None:
    if isinstance(line, ResultRow):
        return _in_result(line, column, words)
    if isinstance(line, ShownImage):
        return seen_in(line, words)
    if line.row and (column >= 0 or words):
        return _in_row(line, column, words)
    return _in_text(line, words)


def _in_result(line: ResultRow, column: int, words: str) -> Place | None:
    texts = line.texts[column : column + 1] if column >= 0 else line.texts
    if not (line.citations and any(words in each for each in texts)):
        return None
    # If the cell is one figure, all of it is taken: the model's words may leave out the sign.
    holder = next(each for each in texts if words in each)
    is_one = len(Statement(holder).figures) == 1
    source, text = line.citations[0], (holder if is_one else words) if words else "\t".join(texts)
    # SQLite writes a decimal point.
    figures = [replace(each, values=each.values[:1]) for each in Statement(text).figures]
    operand = FoundOperand(text, source, source.start_position, source.end_position)
    return Place(line, operand, figures, scales=scales_in(source.context), is_single=len(figures) == 1)


def _in_row(line: SourceSentence, column: int, words: str) -> Place | None:
    row = line.row
    assert row
    columns = [at for at, text in enumerate(row.texts) if column in (at, -1) and _found(words, text)]
    if not columns:
        return _in_text(line, "") if words and _found(words, f"{row.name} {row.grid.context.text}") else None
    cell, statement, figures = row.typed.cells[columns[0]], row.cells[columns[0]], row.figures(columns[0])
    is_part = bool(words) and len(statement.figures) > 1
    figures = Statement(words).figures if is_part else figures
    # A currency or per cent sign that the cell does not print was inferred, so the claim may differ.
    printed = {each.unit for each in statement.figures}
    figures = [replace(f, unit="") if f.unit in (MONEY | {"%"}) - printed else f for f in figures]
    span = (cell.start, cell.end) if line.start <= cell.start < cell.end else (line.start, line.end)
    others = " ".join(row.header(at).text for at in range(1, len(row.texts)) if at != columns[0])
    scales = (scales_in(line.passage.text) - scales_in(others)) | ({cell.scale} - {0})
    is_single = len(figures if is_part else statement.figures) == 1
    return Place(
        line,
        FoundOperand(words if is_part else statement.text, line, *span),
        figures,
        cell.scale,
        scales,
        is_single,
        cell.unit if cell.unit in MONEY else "",
    )


def _in_text(line: SourceSentence, words: str) -> Place | None:
    statement, scales = line.statement, scales_in(line.passage.text) | (set() if line.row else {0})
    if not words:
        figures = [figure for each in (statement, *line.context) for figure in each.figures]
        own = statement.amounts if not line.row else []
        if len(own) != 1:
            scales |= {cell.scale for cell in line.row.typed.cells} - {0} if line.row else set()
            return Place(
                line, FoundOperand(statement.text, line, line.start, line.end), figures, scales=scales
            )
        operand = FoundOperand(own[0].text, line, line.start + own[0].start, line.start + own[0].end)
        return Place(line, operand, [own[0], *figures], scales=scales, is_single=True)
    found = _found(words, statement.text)
    return _in_span(line, *found.span()) if found else None


def _in_span(line: SourceSentence, start: int, end: int) -> Place:
    statement, scales = line.statement, scales_in(line.passage.text) | (set() if line.row else {0})
    figures = [each for each in statement.figures if each.start < end and start < each.end]
    figures = [each for each in figures if not each.is_year] or figures
    is_amount = len(figures) == 1 and not figures[0].is_year
    start, end = (figures[0].start, figures[0].end) if is_amount else (start, end)
    operand = FoundOperand(statement.text[start:end], line, line.start + start, line.start + end)
    return Place(line, operand, figures, scales=scales, is_single=len(figures) == 1)


def _found(words: str, text: str) -> re.Match[str] | None:
    """Finds the words whatever their spacing, but not within a longer number."""
    pattern = r"\s*".join(map(re.escape, words.split()))
    return re.search(rf"(?<!\d)(?<!\d[.,]){pattern}(?![.,]?\d)" if words else "", text, re.IGNORECASE)
