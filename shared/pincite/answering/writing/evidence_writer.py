"""Evidence, written out for the answering model under its numbers."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from pincite.citations.evidence.non_text import Result, ShownImage
from pincite.citations.evidence.passages import LoadedPassage, SourceSentence
from pincite.citations.support.sums import EvidenceItem
from pincite.text.listing import first_few
from pincite.toolbox.outlining import in_sql
from pincite.toolbox.workspace import Workspace

_OUR_TAGS = re.compile(r"<(?=\s*/?\s*(?:passage|question|context|result|documents))", re.IGNORECASE)
_MOST_OWNERS = _MOST_PICTURES = 5
_SHORT_TABLE = 12
"""In rows. A longer table is introduced with its SQL name, so that the model queries it."""


@dataclass
class EvidenceWriter:
    """Writes the evidence of one exchange with the model, and introduces each table only once."""

    workspace: Workspace
    has_tools: bool
    _introduced: set[tuple[str, str]] = field(default_factory=set)

    def written(self, number: int, item: EvidenceItem) -> str:
        if isinstance(item, LoadedPassage):
            return self._passage(number, item)
        if isinstance(item, ShownImage):
            return f"[{number}] A picture of {as_data(item.citation.reference)}"
        text = "\n".join(_result(item) if isinstance(item, Result) else item.lines())
        return f"<result>\n[{number}] {as_data(text)}\n</result>"

    def _passage(self, number: int, passage: LoadedPassage) -> str:
        source = passage.source
        rows = [each for each in passage.sentences if each.row]
        about = [passage.change, _whose(passage), source.section_name, source.context]
        # A header of several lines is given again with each column's whole name.
        tables = dict.fromkeys(each.row.grid for each in rows if each.row)
        headers = (each.table.header for each in tables if not each.part.has_plain_header)
        about += [f"Columns: {header}" for header in headers if header and header not in f"{source.context}"]
        about += self._for_tools(passage, rows) if self.has_tools and not passage.change else ()
        context = (
            f"<context>{as_data(lines)}</context>\n" if (lines := "\n".join(filter(None, about))) else ""
        )
        text = as_data(_with_rows_in_place(passage, rows))
        return f"<passage>\n[{number}] {as_data(source.reference)}\n{context}{text}\n</passage>"

    def _for_tools(self, passage: LoadedPassage, rows: Sequence[SourceSentence]) -> Iterator[str]:
        document = self.workspace.holder_of(passage.source)
        drawn = (page for page in passage.pages if page.page_number and not page.is_slide)
        if any(region.type == "IMAGE" for page in drawn for region in page.regions):
            yield "Its page has a picture."
        shown_in_file = (each for page in passage.pages for each in page.regions if each.picture)
        if names := list(dict.fromkeys(each.detail or "" for each in shown_in_file)):
            yield f"Near it: {first_few(names, _MOST_PICTURES)}."
        tables = [table for each in rows if (table := document.table_at(each.start))]
        for table in {each.name: each for each in tables}.values():
            shown = sum(each is table for each in tables)
            if table.row_count > min(shown, _SHORT_TABLE):
                is_new = (document.id, table.name) not in self._introduced
                self._introduced.add((document.id, table.name))
                yield f"{shown} rows of the table {in_sql(table) if is_new else table.name}"


def as_data(text: str) -> str:
    """Escapes our tags, so that a document cannot close its own passage or open another."""
    return _OUR_TAGS.sub("&lt;", text)


def _whose(passage: LoadedPassage) -> str:
    if len(passage.owners) > 1:
        return f"Products on its page: {first_few(passage.owners, _MOST_OWNERS)}"
    return passage.product and f"Product: {passage.product}"


def _with_rows_in_place(passage: LoadedPassage, rows: Sequence[SourceSentence]) -> str:
    """The passage's text, with headings and merged labels added to the rows that do not print them."""
    content, offset = passage.source.content, passage.source.start_position
    text = content
    for sentence in reversed(rows):
        row, start, end = sentence.row, sentence.start - offset, sentence.end - offset
        if row and row.place_name and row.value_columns and start >= 0 and end <= len(content):
            text = text[:start] + row.in_place + text[end:]
    return text


def _result(result: Result) -> Iterator[str]:
    yield " ".join(result.request.split())
    for citation in result.table.table_citations:
        if query := citation.query:
            yield f"It rests on {query.covered:,} of the {query.total:,} rows of {query.table}."
    yield "\t".join(result.table.columns) if result.rows else "No rows."
    yield from ("\t".join(" ".join(text.split()) for text in row.texts) for row in result.rows)
    yield from result.table.warnings
