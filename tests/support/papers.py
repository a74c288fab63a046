"""Retrieved passages with their pages, made without a PDF or an index."""

from datetime import UTC, datetime

from pincite.answering.quoting.choice import quote_answer
from pincite.answering.quoting.scorer import Scorer
from pincite.answering.quoting.subjects import Subjects
from pincite.citations.assembly import assemble
from pincite.citations.attribution import attribute
from pincite.citations.evidence.passages import LoadedPassage
from pincite.citations.replies.reply import read_reply
from pincite.locations.locate import format_reference, locate
from pincite.models.chunks import Source
from pincite.models.pages import Box, DocumentMap, Region, StoredPage, Table
from pincite.tables.building import build_tables


def cite(text, passages, *, match=True):
    """Cites a model's reply to these passages, with no judge."""
    reply = read_reply(text, [passage.source for passage in passages])
    return assemble(reply.text, *attribute(reply, passages, match=match))


class Paper:
    """A document. A page is a text, or a (caption, "header\\nrow\\nrow") table with tabs between cells."""

    def __init__(self, *pages, name="guide.pdf", labels=()):
        self.name, self.pages, self.text = name, [], ""
        is_pdf = name.endswith(".pdf")
        for number, page in enumerate(pages, start=1):
            start = len(self.text)
            text, regions = (f"{page}\n", []) if isinstance(page, str) else _table(*page, number, start)
            self.pages.append(
                StoredPage(
                    page_number=number if is_pdf else None,
                    page_label=labels[number - 1] if labels else None,
                    line_number=None if is_pdf else self.text.count("\n") + 1,
                    start_position=start,
                    end_position=start + len(text),
                    text=text,
                    regions=regions,
                )
            )
            self.text += text
        ends = [stored.end_position for stored in self.pages]
        self.map = DocumentMap(kind="pdf" if is_pdf else "text", page_ends=ends)

    def passage(self, first=1, last=None, relevance=0.5):
        """The passage that holds those pages."""
        pages = self.pages[first - 1 : last or first]
        start, end = pages[0].start_position, pages[-1].end_position - 1
        location = locate(start, end, self.map, pages)
        source = Source(
            **dict(location),
            id=f"{self.name}-{start}-{end}",
            chunk_index=first - 1,
            content=self.text[start:end],
            length=end - start,
            chunk_strategy="hybrid",
            created_at=datetime(2026, 1, 1, tzinfo=UTC),
            document_id=self.name,
            version=1,
            filename=self.name,
            reference=format_reference(self.name, location),
            relevance=relevance,
        )
        return LoadedPassage(source, self.map, pages, build_tables(self.map, self.pages))

    def passages(self):
        """One for each page."""
        return [self.passage(number) for number in range(1, len(self.pages) + 1)]


def _table(caption, rows, number, start):
    text = f"{caption}\n\n{rows}\n" if caption else f"{rows}\n"
    region = Region(
        type="TABLE",
        box=Box(page_number=number, left=0, top=0, right=1, bottom=1),
        start_position=start + len(text) - len(rows) - 1,
        end_position=start + len(text) - 1,
        table=Table(columns=rows.partition("\n")[0].split("\t"), header_rows=1, caption=caption),
    )
    return text, [region]


def quoted(question, passages, glossary=None):
    """The cited text that quoting by words gives, or None."""
    found = quote_answer(question, passages, glossary or {}, Scorer(None), Subjects(), lambda each, _: each)
    return found and found[0]
