"""No quote answers a question about all of a section or table, so it gets the place to open."""

from collections.abc import Sequence
from typing import NamedTuple

from pincite.answering.quoting.question import Question
from pincite.answering.wholes import (
    COUNTING,
    FILTERING,
    RECKONING,
    asks_for_a_list_or_summary,
    asks_over_rows,
)
from pincite.citations.assembly import CitedText, assemble, span_citation
from pincite.citations.evidence.snippets import Snippet
from pincite.citations.evidence.statements import Statement
from pincite.citations.findings import Finding
from pincite.citations.replies.reply import Sentence
from pincite.models.tables import DataTable
from pincite.text.sentences import Span
from pincite.text.vocabulary import SMALL_WORDS
from pincite.text.words import terms
from pincite.toolbox.desk import Desk
from pincite.toolbox.documents import OpenDocument
from pincite.toolbox.reading import section_spans

_SHEETS = ("xlsx", "csv")
_LONG_TABLE = 60
"""Rows. A longer one is a list of records, and no statement whose totals are printed."""
_LONGEST_QUOTE = 2_500
_NEEDS_A_MODEL = (
    "This needs a language model, since quoting cannot {}: give --model or set PINCITE_MODEL.\n\nOpen {}."
)


class _Place(NamedTuple):
    document: OpenDocument
    span: Span
    words: str


def referral(
    desk: Desk, question: str, snippets: Sequence[Snippet], quoted: CitedText | None, *, is_sure: bool
) -> CitedText | None:
    """None if the question is of another kind, or what was quoted may well answer it."""
    is_list = asks_for_a_list_or_summary(question)
    tables = [
        (desk.holder_of(each.source), table)
        for each in (snippets if is_list or asks_over_rows(question) else ())
        if (table := _table_about(question, each, desk))
    ]
    if is_list:
        is_tabled = tables and tables[0][0].map.kind in _SHEETS
        place = _table(*tables[0]) if is_tabled else _section(desk, question, snippets)
        return _written(place, "list or sum up all that a document says")
    if tables and _takes_every_row(question, *tables[0], quoted, is_sure=is_sure):
        return _written(_table(*tables[0]), "sum, count, rank or filter a table's rows")
    return None


def _table_about(question: str, snippet: Snippet, desk: Desk) -> DataTable | None:
    """The first in the passage that has a word of the question. Of a sheet that was chosen, any will do."""
    asked = Question(question, {}).spoken - Statement(" ".join(SMALL_WORDS)).term_set
    is_chosen = snippet.map.kind in _SHEETS and len(desk.scope.ids or desk.entries) == 1
    rows = (each for each in snippet.quotables if each.row and (is_chosen or asked & each.terms))
    return next((desk.holder_of(snippet.source).table_at(each.start) for each in rows), None)


def _takes_every_row(
    question: str, document: OpenDocument, table: DataTable, quoted: CitedText | None, *, is_sure: bool
) -> bool:
    if FILTERING.search(question) and not is_sure:
        return True
    if document.map.kind not in _SHEETS and table.row_count < _LONG_TABLE:
        return False
    if quoted is None:
        return True
    if Statement(question).codes and quoted.citations[0].quote.startswith(tuple(Statement(question).codes)):
        return False  # it names one row
    first = quoted.citations[0]
    printed = set(terms(f"{first.context}\n{first.quote}"))
    if not set(terms(" ".join(RECKONING.findall(question)))) <= printed:
        return True
    figures = Statement(" ".join(each.title for each in table.columns if each.type == "number")).wording
    return bool(COUNTING.search(question)) and not is_sure and not figures & Statement(question).wording


def _table(document: OpenDocument, table: DataTable) -> _Place:
    words = f"the table in {table.reference}, which has {table.row_count:,} rows"
    return _Place(document, (table.start_position, table.end_position), words)


def _section(desk: Desk, question: str, snippets: Sequence[Snippet]) -> _Place:
    """The one whose heading has most of the question's words, or else the whole document."""
    document, asked = desk.holder_of(snippets[0].source), Statement(question).wording
    found = [each.source.start_position for each in snippets if each.source.document_id == document.id]
    inside, ranked = set(document.pages), []
    for section, span in zip(document.map.sections, section_spans(document), strict=True):
        own = Statement(section.name).wording
        if own & asked and document.page_at(span[0]) in inside:
            hits = sum(span[0] <= each < span[1] for each in found)
            ranked.append(
                ((len(own & asked), -len(own - asked), hits, span[1] - span[0]), section.name, span)
            )
    if not ranked:
        first = document.spans_of(document.pages)[0]
        return _Place(document, first, document.name)
    _, name, span = max(ranked)
    page = f", from {document.in_words([document.page_at(span[0])])}" if document.has_pages else ""
    return _Place(document, span, f'the section "{name}" of {document.name}{page}')


def _written(place: _Place, cannot: str) -> CitedText:
    """Its citation quotes the place, or the start of a long one."""
    text = _NEEDS_A_MODEL.format(cannot, place.words)
    start, end = place.span
    longest = _LONGEST_QUOTE if end - start <= _LONGEST_QUOTE else _LONGEST_QUOTE // 5
    opening = next(place.document.passages(start, end, longest))
    citation = span_citation(opening, opening.source.start_position, opening.source.end_position)
    sentence = Sentence(text.index("Open "), len(text), Statement(""), is_claim=False)
    return assemble(text, [Finding(sentence, unquoted=[citation])])
