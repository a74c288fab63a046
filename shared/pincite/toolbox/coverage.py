"""How much of each document some evidence holds. Code works it out, so no model can overstate it."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from pincite.citations.evidence.non_text import Result, ShownImage
from pincite.citations.evidence.passages import LoadedPassage
from pincite.locations.spans import common, joined, left_of
from pincite.models.answers import Coverage
from pincite.models.chunks import Source
from pincite.models.citations import Citation
from pincite.models.tables import DataTable
from pincite.text.sentences import Span
from pincite.toolbox.documents import ScopedDocument
from pincite.toolbox.workspace import Stretch, Workspace

if TYPE_CHECKING:  # a quoted answer loads this file, and never calculates
    from pincite.citations.support.sums import EvidenceItem


@dataclass
class Reading:
    """What was read of one document."""

    document: ScopedDocument
    passages: list[LoadedPassage] = field(default_factory=list)
    views: list[ShownImage] = field(default_factory=list)
    queried: set[str] = field(default_factory=set)
    """The names of the tables whose every row a query took into account."""
    cells: list[Span] = field(default_factory=list)
    """The spans of the cells that a result shows."""

    @property
    def is_whole(self) -> bool:
        """Whether everything of the document that is in scope was read."""
        coverage, document = self.coverage(), self.document
        is_all = coverage.read == coverage.total and not coverage.in_part
        return is_all or self.has(Stretch(document, "", document.spans_of(document.pages)))

    def has(self, stretch: Stretch) -> bool:
        if stretch.compared:
            return stretch.is_given
        document = self.document
        seen = {each.citation.page_number for each in self.views}
        blank = [
            n for n in self._blank_pages() if any(a <= document.span_of(n)[0] <= b for a, b in stretch.spans)
        ]
        lost = {each for each in blank if each in document.pages and each in document.unread_pages}
        return seen.issuperset({*stretch.pictured, *lost}) and not left_of(stretch.spans, self._spans())

    def rows_read(self) -> dict[str, int]:
        """How many rows were read of each table, by its name."""
        starts = {q.start for each in self.passages for q in each.sentences if q.row}
        shown = joined((each.source.start_position, each.source.end_position) for each in self.passages)
        starts |= {start for start, end in self.cells if not common([(start, end)], shown)}
        counts = {each.name: each.row_count for each in self._tables_queried()}
        for table in filter(None, map(self.document.table_at, starts)):
            counts[table.name] = min(counts.get(table.name, 0) + 1, table.row_count)
        return counts

    def whole_tables(self) -> list[str]:
        rows = self.rows_read()
        return [each.name for each in self.document.tables if rows.get(each.name) == each.row_count]

    def coverage(self) -> Coverage:
        document, own = self.document, {"document_id": self.document.id, "filename": self.document.name}
        ends = document.map.page_ends
        if document.is_spreadsheet and (total := sum(each.row_count for each in document.tables)):
            return Coverage(**own, unit="rows", read=sum(self.rows_read().values()), total=total)
        if not document.is_cited_by_page and (
            starts := {each.start_position for each in document.map.sections}
        ):
            ends = sorted(starts - {0} | {ends[-1]})
        spans = joined(self._spans())
        touched = {at for a, b in spans for at in range(bisect_right(ends, a), bisect_right(ends, b - 1) + 1)}
        units = {at: (ends[at - 1] if at else 0, ends[at]) for at in touched}
        partly = {at for at, (start, end) in units.items() if start < end and left_of([(start, end)], spans)}
        if document.is_cited_by_page:
            touched, partly = self._with_pages_that_have_no_text(touched, partly, spans)
        unit = "pages" if document.is_cited_by_page else "sections"
        return Coverage(**own, unit=unit, read=len(touched), in_part=len(partly), total=len(ends))

    def _with_pages_that_have_no_text(
        self, touched: set[int], partly: set[int], spans: Sequence[Span]
    ) -> tuple[set[int], set[int]]:
        """A blank page counts as read if a neighbour was.

        An unreadable page counts only if it was looked at.
        """
        document = self.document
        for page in self._blank_pages():
            at = document.span_of(page)[0]
            is_beside = page in document.pages and any(a - 1 <= at <= b + 1 for a, b in spans)
            (touched.add if is_beside and page not in document.unread_pages else touched.discard)(page - 1)
        paged = [each for each in self.views if each.citation.pages]
        seen, whole = ({v.citation.pages[0] - 1 for v in own} for own in (paged, self._whole_views()))
        return touched | seen, (partly | (seen - touched)) - whole

    def _blank_pages(self) -> list[int]:
        ends = self.document.map.page_ends
        return [n for n, (start, end) in enumerate(zip([0, *ends], ends, strict=False), 1) if start == end]

    def _whole_views(self) -> list[ShownImage]:
        """The sharp pictures of whole pages. Only these count as reading a page's text."""
        boxes = ((each, box) for each in self.views if not each.is_glance for box in each.citation.boxes)
        return [each for each, box in boxes if (box.left, box.top, box.right, box.bottom) == (0, 0, 1, 1)]

    def _tables_queried(self) -> list[DataTable]:
        return [each for each in self.document.tables if each.name in self.queried] if self.queried else []

    def _spans(self) -> list[Span]:
        tables = ((each.start_position, each.end_position) for each in self._tables_queried())
        pages = (self.document.span_of(each.citation.pages[0]) for each in self._whole_views())
        spans = (*(each.reach for each in self.passages), *tables, *pages, *self.cells)
        return [(start, end) for start, end in spans if start < end]


def readings_of(workspace: Workspace, items: Iterable[EvidenceItem]) -> dict[str, Reading]:
    """A Reading for each document, by id, in order of first appearance."""
    readings: dict[str, Reading] = {}

    def of(place: Source | Citation) -> Reading:
        return readings.setdefault(place.document_id, Reading(workspace.holder_of(place)))

    for item in items:
        if isinstance(item, LoadedPassage) and not item.is_earlier:
            of(item.source).passages.append(item)
        elif isinstance(item, ShownImage):
            of(item.citation).views.append(item)
        elif isinstance(item, Result):
            for citation in item.table.citations:
                if not citation.query:
                    of(citation).cells.append((citation.start_position, citation.end_position))
                elif item.is_whole:
                    of(citation).queried.add(citation.query.table)
    return readings


def coverage_of(workspace: Workspace, items: Iterable[EvidenceItem]) -> list[Coverage]:
    return [each.coverage() for each in readings_of(workspace, items).values()]
