"""A document's tables, typed once: each cell's value, each column's type, and each row's kind and label."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import reduce
from itertools import accumulate, chain, compress, groupby, pairwise

from pincite.locations.locate import locate
from pincite.models.pages import DocumentMap, StoredPage
from pincite.models.tables import (
    AMBIGUOUS_NUMBER,
    NUMBER,
    Column,
    ColumnType,
    DataTable,
    RowKind,
    StoredCells,
    TablePart,
    Tables,
    measure_in_words,
)
from pincite.tables import measures
from pincite.tables.found import FoundRow
from pincite.tables.joining import TablePiece, tables_in
from pincite.tables.labels import heading_rows, row_headings, row_labels
from pincite.tables.measures import Declared
from pincite.tables.totals import Totals
from pincite.tables.values import ColumnReader, Conventions, Value, column_type
from pincite.text.cell_values import is_amount
from pincite.text.listing import first_few
from pincite.text.values import MONEY
from pincite.text.words import YEAR

_NUMBERS = (NUMBER, AMBIGUOUS_NUMBER)
_COLUMNS_SUMMED = 8
"""Summing this many columns is enough to recognise a total."""
_MOST_NAMED = 3
_YEARS = re.compile(r"\b(?:year|fy|jahr|année|año|anno|jaar)$|^年度?$", re.IGNORECASE)
_A_YEAR = re.compile(YEAR)
Measure = tuple[str, int]


def build_tables(document_map: DocumentMap, pages: Sequence[StoredPage]) -> Tables:
    """The typed tables on `pages`, which must be consecutive."""
    built = Tables([], [])
    scales = {each.name: each.table_scale for each in document_map.attachments}
    for attachment, group in groupby(pages, lambda page: page.attachment):
        builders, conventions = [_Builder(pieces) for pieces in tables_in(list(group))], Conventions()
        for builder in builders:
            conventions.count(builder.conventions)
        builders.reverse()
        scale = scales.get(attachment or "", document_map.table_scale)
        while builders:  # popped, so that each one's memory is freed once it is built
            table, parts = builders.pop().build(len(built.tables), document_map, pages, conventions, scale)
            built.tables.append(table)
            built.parts.extend(parts)
    return built


class _Builder:
    def __init__(self, pieces: Sequence[TablePiece]) -> None:
        self._pieces, self._first = pieces, pieces[0].found
        width = max(len(self._first.columns), *(len(row.texts) for each in pieces for row in each.found.rows))
        self._titles = self._first.columns + [""] * (width - len(self._first.columns))
        self._rows = [row for piece in pieces for row in _aligned(piece.found.rows, width)]
        self._texts = list(zip(*(row.texts for row in self._rows), strict=True))
        own = list(zip(*(row.values for row in self._rows), strict=True)) or [()] * width
        # We write a workbook's text ourselves, always with a decimal point.
        is_workbook = pieces[0].page.sheet is not None
        self._readers = [
            ColumnReader(*each, has_points=is_workbook) for each in zip(self._texts, own, strict=True)
        ]
        self.conventions = Conventions()
        # In a column of words, "1,2" is a list and says nothing about the decimal mark.
        for reader in (each for each in self._readers if not each.is_mostly_text):
            self.conventions.count(reader.conventions)

    def build(
        self,
        number: int,
        document_map: DocumentMap,
        pages: Sequence[StoredPage],
        around: Conventions,
        scale: int,
    ) -> tuple[DataTable, list[TablePart]]:
        rows, is_spreadsheet = self._rows, self._first.is_spreadsheet
        values = [reader.values(around) for reader in self._readers]
        types = [column_type(*each) for each in zip(values, self._texts, strict=True)]
        # The first column names the row, even with a year or a number.
        years = {at for at, kind in enumerate(types) if kind == "number" and self._holds_years(at)}
        numbers = [at for at, kind in enumerate(types) if kind == "number" and at not in years]
        summed = [at for at in numbers if at] or numbers
        columns = (
            [float(v.written) if v.holds in _NUMBERS else 0 for v in values[at]]
            for at in summed[:_COLUMNS_SUMMED]
        )
        figures: list[Sequence[float]] = [*zip(*columns, strict=True)] or [()] * len(rows)
        worded = [at for at, kind in enumerate(types) if kind != "number" or not at]
        totals = Totals(rows, figures, worded, is_spreadsheet=is_spreadsheet)
        heads = heading_rows(rows, totals, is_spreadsheet=is_spreadsheet)
        self._labels = row_labels(rows, heads, totals)
        self._headings = list(row_headings(rows, self._labels, heads, figures, totals))
        self._kinds = self._row_kinds(heads, totals.rows)
        types = self._types_of_body(values, types)
        paths = [_path(title, self._first.header_lines) for title in self._titles]
        declared = self._declared(values, scale)
        measured = self._measures(values, paths, declared)
        measured = [dict.fromkeys(own, ("", 0)) if at in years else own for at, own in enumerate(measured)]
        usual = [Counter(each.values()).most_common(1)[0][0] if each else ("", 0) for each in measured]
        table = DataTable(
            **vars(locate(self._first.start, rows[-1].end, document_map, pages)),
            title=self._first.caption,
            unit=declared.unit,
            scale=declared.scale or 0,
            columns=[
                Column(
                    name=name,
                    title=self._titles[at],
                    path=paths[at],
                    type=types[at],
                    unit=usual[at][0],
                    scale=usual[at][1],
                )
                for at, name in enumerate(_names(self._titles))
            ],
            row_count=len(rows),
        )
        table.warnings = self._warnings(table, totals.doubted)
        exceptions = [
            {at: m for at, m in each.items() if m != own} for each, own in zip(measured, usual, strict=True)
        ]
        return table, list(self._parts(number, values, exceptions))

    def _holds_years(self, at: int) -> bool:
        return bool(_YEARS.search(self._titles[at])) and all(
            _A_YEAR.fullmatch(text) for text in self._texts[at] if any(map(str.isdecimal, text))
        )

    def _row_kinds(self, heads: Sequence[bool], totals: Collection[int]) -> list[RowKind]:
        """A row that repeats the header, as in files that were pasted together, counts as a heading."""
        header = self._titles if sum(map(bool, self._titles)) > 1 else None
        return [
            "heading" if is_heading or row.texts == header else "total" if at in totals else "body"
            for at, (row, is_heading) in enumerate(zip(self._rows, heads, strict=True))
        ]

    def _types_of_body(
        self, values: Sequence[Sequence[Value]], types: Sequence[ColumnType]
    ) -> list[ColumnType]:
        """Types the columns again without totals and headings, whose words could make one text."""
        body = [kind == "body" for kind in self._kinds]
        return [
            column_type(list(compress(own, body)), list(compress(texts, body)))
            if at and kind == "text" and not all(body)
            else kind
            for at, (kind, own, texts) in enumerate(zip(types, values, self._texts, strict=True))
        ]

    def _merged_figures(self, table: DataTable) -> Iterator[str]:
        """The names of the columns in which a figure is merged over several rows or columns."""
        numbers = [at for at, column in enumerate(table.columns) if column.type == "number"]
        rows = [row for row, kind in zip(self._rows, self._kinds, strict=True) if kind == "body"]
        for before, at in pairwise([None, *numbers]):
            if at and any(
                (row.spans[at][0] < row.start or (before and row.spans[before] == row.spans[at]))
                and is_amount(row.texts[at])
                for row in rows
            ):
                yield f'"{table.columns[at].name}"'

    def _declared(self, values: Sequence[Sequence[Value]], usual_scale: int) -> Declared:
        """The table's unit and scale.

        They come from its title, else a note in its header, else a note on its page, else the scale of most
        other tables in the document.
        """
        own = measures.in_title(f"{self._first.caption} {self._titles[0]}")
        # In print, a note over all columns ends up in one column's header, and applies to the whole table. In
        # a spreadsheet or plain text, a header's note applies to its own column only.
        is_typed = self._first.is_spreadsheet or self._pieces[0].page.is_plain
        has_own_headers = is_typed and len(self._first.header_lines) == 1 and all(self._titles[1:])
        header, page = (
            " ".join(self._titles),
            "" if self._first.is_spreadsheet else self._pieces[0].page.text,
        )
        if has_own_headers:
            named = [title for title in self._titles[1:] if measures.names_figures(title)]
            header = " ".join(title for title in self._titles if title not in named)
            page = reduce(lambda text, title: text.replace(title, ""), named, page)
        nearest_first = chain([own], map(measures.in_notes, (header, page)))
        found = next((each for each in nearest_first if each.scale), own)
        has_money = own.unit or any(value.unit in MONEY for column in values for value in column[:100])
        scale = found.scale or (usual_scale if has_money else 0)
        self._assumes_scale = bool(scale and not found.scale)
        return replace(found, unit=own.unit or found.unit, scale=scale)

    def _measures(
        self, values: Sequence[Sequence[Value]], paths: Sequence[list[str]], table: Declared
    ) -> list[dict[int, Measure]]:
        """The unit and scale of each number, by column and row."""
        labels = {
            text: measures.in_label(text)
            for text in {*self._labels, *(h for each in set(self._headings) for h in each)}
        }
        rows = [
            ((labels[label], *(labels[each] for each in headings[::-1])), measures.counts_shares(label))
            for label, headings in zip(self._labels, self._headings, strict=True)
        ]
        kinds = {kind: at for at, kind in enumerate(dict.fromkeys(rows))}
        kind_of, measured = [kinds[each] for each in rows], []
        for at, (column, path) in enumerate(zip(values, paths, strict=True)):
            header, of_shares = measures.in_header(path), measures.counts_shares(" ".join(path))
            # A table prints its currency sign on a few rows only.
            signs = {value.unit for value in column} - {"", "%"}
            # The same goes for a per cent sign, but only the first figure's counts: a last row of margins
            # does not make percentages of the rest.
            signs = signs or {next((v.unit for v in column if v.holds in _NUMBERS), "")} - {""}
            printed = Declared(signs.pop() if len(signs) == 1 else "")
            around = (printed, table) if at else (printed,)
            by_kind = [
                _nearest_measure((header, *own, *around), shares or of_shares) for own, shares in kinds
            ]
            measured.append(
                {
                    row: _with_own(value, by_kind[kind_of[row]])
                    if value.unit or value.is_whole
                    else by_kind[kind_of[row]]
                    for row, value in enumerate(column)
                    if value.holds in _NUMBERS
                }
            )
        return measured

    def _warnings(self, table: DataTable, doubted: Sequence[int]) -> list[str]:
        doubts: dict[str, tuple[str, list[str]]] = {}
        for column, reader in zip(table.columns, self._readers, strict=True):
            for kind, doubt in reader.doubts.items():
                doubts.setdefault(kind, (doubt, []))[1].append(f'"{column.name}"')
        warnings = [f"In {first_few(names, _MOST_NAMED)}, {doubt}." for doubt, names in doubts.values()]
        if self._assumes_scale and any(each.scale == table.scale for each in table.columns):
            scale = measure_in_words("", table.scale)
            warnings.append(f"It declares no scale: {scale} is that of the document's other tables.")
        if merged := list(self._merged_figures(table)):
            named = first_few(merged, _MOST_NAMED)
            warnings.append(f"In {named}, a figure is merged over several cells, and counts in each.")
        if labels := [f'"{self._labels[at]}"' for at in doubted]:
            named = first_few(labels, _MOST_NAMED)
            warnings.append(
                f"Named like a total, but no sum of the rows above, so counted as a row: {named}."
            )
        return warnings

    def _parts(
        self, number: int, values: Sequence[Sequence[Value]], exceptions: Sequence[dict[int, Measure]]
    ) -> Iterator[TablePart]:
        edges = pairwise(accumulate((len(piece.found.rows) for piece in self._pieces), initial=0))
        for (found, _), (first, stop) in zip(self._pieces, edges, strict=True):
            rows, numbers = self._rows[first:stop], range(first, stop)
            columns = []
            for at, spans in enumerate(zip(*(row.spans for row in rows), strict=True)):
                own = values[at][first:stop]
                columns.append(
                    StoredCells.model_construct(
                        texts=list(self._texts[at][first:stop]),
                        starts=[span[0] - row.start for span, row in zip(spans, rows, strict=True)],
                        lengths=[end - start for start, end in spans],
                        holds="".join([value.holds for value in own]),
                        values=[value.written for value in own],
                        measures={n - first: exceptions[at][n] for n in numbers if n in exceptions[at]}
                        if exceptions[at]
                        else {},
                    )
                )
            yield TablePart.model_construct(
                table=number,
                start=found.start,
                has_plain_header=len(found.header_lines) == 1,
                starts=[row.start for row in rows],
                ends=[row.end for row in rows],
                kinds=self._kinds[first:stop],
                headings={n - first: self._headings[n] for n in numbers if self._headings[n]},
                labels={n - first: self._labels[n] for n in numbers if self._labels[n] != self._texts[0][n]},
                ragged=[at for at, row in enumerate(rows) if row.is_ragged],
                columns=columns,
            )


def _aligned(rows: Sequence[FoundRow], width: int) -> Iterator[FoundRow]:
    """Pads each row to `width` cells, and measures its indent from the table's left edge."""
    margin = min((row.indent for row in rows if row.indent), default=0)
    for row in rows:
        row = row.with_width(width)
        yield row._replace(indent=max(row.indent - margin, 0)) if margin else row


def _path(title: str, header_lines: Sequence[Sequence[str]]) -> list[str]:
    """Splits a column's full header at the header's lines: "2023 Q1" becomes ["2023", "Q1"]."""
    path = []
    for line in header_lines[:-1]:
        names = (name.rstrip(",") for name in line if name)
        if name := max((n for n in names if title.startswith((f"{n} ", f"{n}, "))), key=len, default=""):
            path.append(name)
            title = title.removeprefix(name).lstrip(", ")
    return [*path, title] if title else path


def _names(titles: Sequence[str]) -> Iterator[str]:
    """A name for each column that is unique regardless of case, as SQL requires."""
    taken = {"rowid"}
    counts: Counter[str] = Counter()
    for at, title in enumerate(titles, start=1):
        name = title = title or f"column {at}"
        while name.lower() in taken:
            counts[title] += 1
            name = f"{title} {counts[title] + 1}"
        taken.add(name.lower())
        yield name


def _nearest_measure(declared: Sequence[Declared], counts_shares: bool) -> Measure:
    scales = (each.scale_of(counts_shares=counts_shares) for each in declared)
    unit = next((each.unit for each in declared if each.unit), "")
    unit = "" if counts_shares and unit in MONEY and not declared[0].unit else unit
    return unit, 0 if unit == "%" else next((scale for scale in scales if scale is not None), 0)


def _with_own(value: Value, declared: Measure) -> Measure:
    return value.unit or declared[0], 0 if value.is_whole or value.unit == "%" else declared[1]
