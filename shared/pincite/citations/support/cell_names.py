"""Finds the cell that a claim names. Every word must come from the cell's row, column or table."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from pincite.citations.evidence.passages import SourceSentence
from pincite.citations.evidence.statements import Statement, Token
from pincite.citations.evidence.tables import TableRow
from pincite.citations.support.comparing import units_differ
from pincite.text.figures import Day, Figure
from pincite.text.vocabulary import LINKING_TERMS, MEASURES, REPORTING_WORDS, UNITS
from pincite.text.words import stem

Keys = frozenset[str]
LINKING = LINKING_TERMS | frozenset(map(stem, REPORTING_WORDS))
_MEASURES = [
    frozenset(stem(word) for word in (noun, *others) if not word.endswith("er"))
    for noun, others in MEASURES.items()
]
"""Each noun with its verbs and adjectives: "weighs" names the column "Weight". Comparatives do not."""
_ASIDE = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")


class Fit(NamedTuple):
    """How well a claim names a cell. Fields are compared in order."""

    words: int
    has_header: bool
    has_headings: bool
    has_asides: bool
    """The claim also has the bracketed words of the row's label."""
    has_unit: bool


class NamedCell(NamedTuple):
    row: TableRow
    column: int
    fit: Fit

    @property
    def header(self) -> str:
        return self.row.header(self.column).text

    @property
    def place(self) -> str:
        return f'the row "{self.row.name}"' + (f', column "{self.header}"' if self.header else "")


def in_order(tokens: Sequence[Token]) -> list[str]:
    return [_key(each.key) for each in tokens]


def keys_of(tokens: Sequence[Token]) -> Keys:
    return frozenset(in_order(tokens))


@lru_cache(maxsize=8192)
def keys_in(text: str) -> Keys:
    """The keys of a text. A date also gets the key of its month alone."""
    keys = keys_of(Statement(text).tokens)
    return keys | {key.partition("/")[0] + "/" for key in keys if re.fullmatch(r"\d+/\d+", key)}


def cells_named(words: Sequence[str], sentence: SourceSentence, value: Figure | None) -> list[NamedCell]:
    """The best named cells of the sentence's table, among those that account for every word."""
    assert sentence.row
    said, header = frozenset(words), keys_in(sentence.row.grid.table.header)
    measures = frozenset().union(*(each for each in _MEASURES if each & said and each & header))
    needed, said, cells = said - around(sentence) - (measures - header), said | measures, []
    for row, naming in _rows_named(words, sentence):
        own = keys_in(row.group.text).union(
            *(keys_in(f"{row.texts[at]}\t{row.header(at).text}") for at in naming)
        )
        for at in (at for at in range(len(row.texts)) if at not in naming):
            title = row.header(at).text
            names, figures = own | keys_in(title), row.figures(at) if at in row.value_columns else []
            # A column that the claim does not name must hold figures, in the claim's unit.
            may_hold = (
                value is None
                or said & keys_in(title) - own
                or any(not units_differ(value, f) for f in figures)
            )
            if needed <= names and may_hold:
                fit = Fit(
                    len(said & names - LINKING),
                    _is_named(title, said),
                    _required(row.group.text) <= said,
                    keys_in(row.texts[naming[0]]) - LINKING <= said,
                    value is not None and any(each.unit == value.unit != "" for each in figures),
                )
                cells.append(NamedCell(row, at, fit))
    best = max((each.fit for each in cells), default=None)
    return [each for each in cells if each.fit == best]


def around(sentence: SourceSentence) -> Keys:
    """Words that a claim may add to a cell's name: those of the caption, heading and document.

    A word that is in a column's header is excluded, since it must name that column.
    """
    assert sentence.row
    grid = sentence.row.grid
    texts = _ASIDE.sub(" ", grid.caption.text), sentence.heading.text, sentence.passage.document.text
    return LINKING | frozenset().union(*map(keys_in, texts)) - keys_in(grid.table.header.partition("\t")[2])


def _rows_named(words: Sequence[str], sentence: SourceSentence) -> Iterator[tuple[TableRow, list[int]]]:
    """Yields each row that the words name, with the columns whose cells name it."""
    assert sentence.row
    said = frozenset(words)
    for row in (each for each in sentence.row.grid.rows if not each.terms.isdisjoint(said)):
        if not any(_is_named(text, said) for text in row.texts):
            continue
        texts = [
            at for at, text in enumerate(row.texts) if at not in row.value_columns and _is_named(text, said)
        ]
        if row.typed.is_ragged or not _keep_roles(row, texts, words):
            continue
        if any(_singles_out(row, at) for at in texts):
            # A figure names a row only where rows share their label, as a rope's diameter does.
            key = row.grid.key_columns.get(row)
            yield row, texts + ([key] if key and _is_named(row.texts[key], said) else [])


def _keep_roles(row: TableRow, columns: Sequence[int], words: Sequence[str]) -> bool:
    """Keeps "from Leith to Wick" from matching the row from Wick to Leith.

    Each value must be next to its header in the claim. Without headers, values that could be swapped must be
    in the columns' order.
    """

    def places(text: str) -> list[int]:
        return [at for at, word in enumerate(words) if word in _required(text)]

    headed = [at for at in columns if _is_named(row.header(at).text, frozenset(words))]
    if len(headed) > 1:
        pairs = (product(places(row.header(at).text), places(row.texts[at])) for at in headed)
        return all(any(abs(one - other) == 1 for one, other in each) for each in pairs)
    values = (
        [text for at in columns for text in set(row.grid.part.columns[at].texts) - {""}]
        if columns[1:]
        else []
    )
    firsts = [places(row.texts[at])[0] for at in columns]
    return len(set(values)) == len(values) or firsts == sorted(firsts)


def _singles_out(row: TableRow, at: int) -> bool:
    """Whether the cell identifies the row. In part of a worksheet, only a column with no repeats can."""
    grid = row.grid
    texts = [text for text in grid.part.columns[at].texts if text]
    return grid.table.row_count == len(grid.rows) or grid.table.cells is None or len(set(texts)) == len(texts)


def _is_named(text: str, said: Keys) -> bool:
    return bool(_required(text)) and _required(text) <= said


@lru_cache(maxsize=8192)
def _required(text: str) -> Keys:
    """The words that a claim must have to use this name. Bracketed words and "total" are optional."""
    whole = keys_of(Statement(text).tokens)
    return keys_of(Statement(_ASIDE.sub(" ", text)).tokens) - LINKING - {"total"} or whole


def _key(key: str | Figure | Day) -> str:
    if isinstance(key, Day):
        (month, day), *others = key.readings
        if any(each != month for each, _ in others):
            return key.text
        return f"{month}/{'' if others else day or ''}"  # Mar-24 names a month
    return UNITS.get(key, key) if isinstance(key, str) else f"{key.signed.normalize():f}"
