"""Warnings about rows that a query could not use, and about results that could be misread."""

from collections.abc import Collection, Iterator

from pincite.locations.locate import place_in_words
from pincite.models.tables import DATE, NOTHING, measure_in_words
from pincite.querying.loading import HOLDS
from pincite.querying.reading_log import TableRead
from pincite.text.cell_values import is_not_given
from pincite.text.listing import first_few

_MOST_NAMED = 5
_LONGEST_TEXT = 40
_STRAY = 0.1
"""Up to this share, figures in a column of text are taken as names, like the novel 1984."""
_TYPES = {"number": "figure", "date": "date", "boolean": "true or false"}


def warnings_for(read: TableRead, *, is_named: bool) -> list[str]:
    table, opening = read.stored.table, f"{read.stored.table.name}: " * is_named
    own = [*_about_rows(read), *(each for at in sorted(read.columns) for each in _about_column(read, at))]
    return [opening + each for each in (*own, *table.warnings)]


def _about_rows(read: TableRead) -> Iterator[str]:
    stored = read.stored
    if totals := [rowid for rowid in read.left_out if stored.kinds[rowid - 1] == "total"]:
        yield f"Totals were left out, so that nothing counts twice: {_rows(read, totals)}."
    if headings := read.left_out.difference(totals):
        yield f"Headings were left out: {_rows(read, headings)}."
    if read.counted_totals:
        yield f"Totals were read beside the rows that they may add up: {_rows(read, read.counted_totals)}."
    if read.unasked_totals:
        yield f"Totals are among the rows that were chosen: {_rows(read, read.unasked_totals)}."
    ragged = {first + at for first, part in stored.numbered_parts() for at in part.ragged}
    if ragged := ragged if read.conditions else ragged & read.covered:
        yield f"Cells are missing, so the others may be in the wrong columns: {_rows(read, ragged)}."


def _about_column(read: TableRead, at: int) -> Iterator[str]:
    column, stored = read.stored.table.columns[at], read.stored
    if not (holds := HOLDS.get(column.type)):
        yield from _about_text(read, at) if at in read.used_as_figures else ()
        return
    unusable, measures = [], set()
    for first, part in stored.numbered_parts():
        cells = part.columns[at]
        if cells.holds.strip(holds):
            unusable += [
                first + n
                for n, each in enumerate(cells.holds)
                if each not in holds and (each != NOTHING or is_not_given(cells.texts[n]))
            ]
        if column.type == "number":
            own = (n for n, each in enumerate(cells.holds) if each in holds and first + n in read.covered)
            measures |= {cells.measures.get(n, (column.unit, column.scale)) for n in own}
    # A row whose cell could not be tested by a condition might have matched it.
    lost = [
        n for n in unusable if n in read.covered or (at in read.conditions and stored.kinds[n - 1] == "body")
    ]
    if lost and at not in read.only_shown:
        rows = f"{len(lost):,} row{'s' * (len(lost) > 1)} with no {_TYPES[column.type]}"
        yield f'"{column.name}" could not be used in {rows}: {_rows(read, lost, at)}.'
    words = sorted(measure_in_words(*each) or "no unit" for each in measures)
    if len(measures) > 1 and (read.compared or any(scale for _, scale in measures)):
        yield f'"{column.name}" mixes figures in {first_few(words, _MOST_NAMED)}. They were not converted.'
    elif any(scale for _, scale in measures):
        yield f'"{column.name}" counts in {words[0]}.'


def _about_text(read: TableRead, at: int) -> Iterator[str]:
    """Warns if figures or dates were compared as text, where 9 comes after 100."""
    name = read.stored.table.columns[at].name
    opening = f'"{name}" is a column of text, so '
    holds = "".join(part.columns[at].holds for part in read.stored.parts).replace(NOTHING, "")
    if sum(map(holds.count, HOLDS["number"])) > _STRAY * len(holds):
        yield f"{opening}its figures were taken as text. figure(rowid, '{name}') gives their values."
    elif holds.count(DATE) > _STRAY * len(holds):
        yield f"{opening}its dates were taken as text."


def _rows(read: TableRead, rowids: Collection[int], column: int | None = None) -> str:
    """Names each row by its label, or by its cell in `column`, with its place."""
    named = []
    for rowid in sorted(rowids)[:_MOST_NAMED]:
        part, at = read.stored.find(rowid)
        text = part.label(at) if column is None else part.columns[column].texts[at]
        place = place_in_words(read.stored.locate(part.starts[at], part.ends[at])) or f"rowid {rowid}"
        named.append(f'"{text[:_LONGEST_TEXT]}" ({place})' if text else place)
    return first_few(named, _MOST_NAMED, len(rowids))
