"""No quote can answer a question about a whole section or table, so the answer says which one to open."""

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
from pincite.citations.evidence.passages import LoadedPassage
from pincite.citations.evidence.statements import Statement
from pincite.citations.findings import Finding
from pincite.citations.replies.sentence import ReplySentence
from pincite.models.citations import Citation
from pincite.models.tables import DataTable
from pincite.text.sentences import Span
from pincite.text.vocabulary import SMALL_WORDS
from pincite.text.words import terms
from pincite.toolbox.documents import ScopedDocument
from pincite.toolbox.workspace import Workspace

_LONG_TABLE = 60
"""A table with this many rows is taken for a list of records, whose totals are not printed."""
_MOST_TABLES = 5
_LONGEST_QUOTE, _LONGEST_OPENING = 2_500, 500
_NEEDS_A_MODEL = "This needs a language model, since quoting cannot {}: give --model or set PINCITE_MODEL."


class Referral(NamedTuple):
    cited: CitedText
    shown: Sequence[LoadedPassage]


class _Place(NamedTuple):
    document: ScopedDocument
    span: Span
    words: str


class _Table(NamedTuple):
    document: ScopedDocument
    table: DataTable

    @property
    def is_of_records(self) -> bool:
        return self.document.is_spreadsheet or self.table.row_count >= _LONG_TABLE

    @property
    def place(self) -> _Place:
        words = f"the table in {self.table.reference}, which has {self.table.row_count:,} rows"
        return _Place(self.document, (self.table.start_position, self.table.end_position), words)


def referral(
    workspace: Workspace,
    question: str,
    passages: Sequence[LoadedPassage],
    quoted: CitedText | None,
    *,
    is_sure: bool,
) -> Referral | None:
    """Returns None if the question is not about a whole, or if the quote may well answer it."""
    is_list = asks_for_a_list_or_summary(question)
    tables = _tables_about(workspace, question, passages) if is_list or asks_over_rows(question) else []
    if is_list:
        is_tabled = tables and tables[0].document.is_spreadsheet
        place = tables[0].place if is_tabled else _section(workspace, question, passages)
        return _written([place], "list or sum up all that a document says")
    if not (tables and _needs_every_row(question, tables[0], quoted, is_sure=is_sure)):
        return None
    # A catalogue gives each product a small table of its own.
    alike = [each for each in tables if each.table.header == tables[0].table.header][:_MOST_TABLES]
    return _written([each.place for each in alike], "sum, count, rank or filter a table's rows")


def _tables_about(workspace: Workspace, question: str, passages: Sequence[LoadedPassage]) -> list[_Table]:
    """Returns the tables that have a word of the question, best first. In a chosen workbook, all count."""
    asked, found = Question(question, {}).known_terms - set(terms(" ".join(SMALL_WORDS))), {}
    for row in (each for passage in passages for each in passage.sentences if each.row):
        document = workspace.holder_of(row.passage.source)
        is_chosen = document.is_spreadsheet and len(workspace.scope.ids or workspace.entries) == 1
        if (is_chosen or asked & row.terms) and (table := document.table_at(row.start)):
            found[document.id, table.name] = _Table(document, table)
    return list(found.values())


def _needs_every_row(question: str, best: _Table, quoted: CitedText | None, *, is_sure: bool) -> bool:
    if FILTERING.search(question) and not is_sure:
        return True
    if not best.is_of_records or quoted is None:
        return best.is_of_records
    first, asked = quoted.citations[0], Statement(question)
    if not best.document.is_spreadsheet and best.document.table_at(first.start_position) is not best.table:
        return False
    if first.quote.startswith(tuple(asked.codes)):  # the question names one row by its code
        return False
    if not set(terms(" ".join(RECKONING.findall(question)))) <= set(terms(f"{first.context} {first.quote}")):
        return True
    figures = Statement(" ".join(each.title for each in best.table.columns if each.type == "number")).wording
    return bool(COUNTING.search(question)) and not is_sure and not figures & asked.wording


def _section(workspace: Workspace, question: str, passages: Sequence[LoadedPassage]) -> _Place:
    """Returns the section whose heading has most of the question's words, or else the whole document."""
    document, asked = workspace.holder_of(passages[0].source), Statement(question).wording
    found = [each.source.start_position for each in passages if each.source.document_id == document.id]
    inside, ranked = set(document.pages), []
    for section, span in zip(document.map.sections, document.section_spans(), strict=True):
        own = Statement(section.name).wording
        if own & asked and document.page_at(span[0]) in inside:
            hits = sum(span[0] <= each < span[1] for each in found)
            ranked.append(
                ((len(own & asked), -len(own - asked), hits, span[1] - span[0]), section.name, span)
            )
    if not ranked:
        first = document.spans_of(document.pages)[0]
        is_whole = len(inside) == document.page_count
        words = document.name if is_whole else f"{document.in_words(inside)} of {document.name}"
        return _Place(document, first, words)
    _, name, span = max(ranked)
    page = f", from {document.in_words([document.page_at(span[0])])}" if document.is_cited_by_page else ""
    return _Place(document, span, f'the section "{name}" of {document.name}{page}')


def _written(places: Sequence[_Place], cannot: str) -> Referral:
    text, findings, shown = _NEEDS_A_MODEL.format(cannot), [], []
    for document, (start, end), words in places:
        longest = _LONGEST_QUOTE if end - start <= _LONGEST_QUOTE else _LONGEST_OPENING
        shown.append(next(document.passages(start, end, longest)))
        text += f"\n\n{(line := f'Open {words}.')}"
        sentence = ReplySentence(len(text) - len(line), len(text), Statement(""), is_claim=False)
        findings.append(Finding(sentence, unquoted=[_citation(shown[-1])]))
    return Referral(assemble(text, findings), shown)


def _citation(passage: LoadedPassage) -> Citation:
    """Cites the passage. A table is cited by its rows, with the header as their context."""
    source, (first, *_), last = passage.source, passage.sentences, passage.sentences[-1]
    rows = [each for each in passage.sentences if each.row]
    if rows and rows[0].row and last.row and rows[0].row.grid.table.start_position <= first.start:
        return span_citation(passage, rows[0].start, last.end, rows[0].row.context)
    return span_citation(passage, source.start_position, source.end_position)
