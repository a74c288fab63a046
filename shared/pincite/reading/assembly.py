"""From every page's spans to the document's text, which every stored position refers to."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import pairwise

from pincite.models.pages import DocumentMap, DocumentText, Part, PdfFacts, StoredPage, UnreadPage
from pincite.models.printed import PrintedSpan
from pincite.reading.extraction import RawPage
from pincite.reading.joining import SpanJoiner
from pincite.reading.labels import choose_labels, find_page_numbers
from pincite.reading.layout.cancelled import standing, without_cancelled
from pincite.reading.layout.continuation import link_sections, link_tables
from pincite.reading.layout.footnotes import comment_blocks, lift_notes
from pincite.reading.layout.kinds import BodyType, body_type, name_kinds, title_levels
from pincite.reading.layout.page import lay_out
from pincite.reading.layout.pieces import PrintedBlock
from pincite.reading.line_numbers import take_line_numbers
from pincite.reading.margins import edges_of
from pincite.reading.parts import find_parts
from pincite.reading.pictures.laying_out import add_picture_texts
from pincite.reading.running_lines import find_running_lines, find_side_tabs
from pincite.reading.scans import has_only_stamp
from pincite.reading.warnings import about_pdf
from pincite.reading.writing import PageWriter
from pincite.text.units import scales_in

_FEWEST_DECLARING, _USUAL_SHARE = 3, 0.7


def assemble(
    facts: PdfFacts,
    raw_pages: Sequence[RawPage],
    *,
    parts: Sequence[Part] = (),
    unpacked: Collection[str] = (),
) -> DocumentText:
    """`raw_pages` are all of the document's, in order. `unpacked` names the files that were found in it."""
    # To save memory, each page's spans are freed once it is written, so only `pages` may hold them.
    pages = [
        replace(page, printed=printed)
        for page, printed in zip(raw_pages, take_line_numbers([p.printed for p in raw_pages]), strict=True)
    ]
    del raw_pages
    unread = [UnreadPage(page_number=page.page_number, reason=page.unread) for page in pages if page.unread]
    warnings = about_pdf(facts, pages, unpacked)
    body = body_type([span for page in pages for span in page.printed.spans])
    running, labels = _running_and_labels(facts, pages, body)
    stored_pages = _write(pages, _blocks(facts, pages, running, body), running, labels)
    given_parts = sorted(
        (part for part in parts if part.first_page <= len(stored_pages)), key=lambda part: part.first_page
    )
    document_map = DocumentMap(
        kind="pdf",
        title=facts.title,
        page_ends=[page.end_position for page in stored_pages],
        labels=labels,
        parts=given_parts or find_parts(facts.bookmarks, labels),
        bookmarks=facts.bookmarks,
        table_scale=_usual_scale(stored_pages),
    )
    warnings[:0] = [
        f'The part "{part.title}" starts on page {part.first_page}, after the last page, and was left out.'
        for part in parts
        if part.first_page > len(stored_pages)
    ]
    return DocumentText(document_map, stored_pages, unread, warnings)


def _running_and_labels(
    facts: PdfFacts, pages: Sequence[RawPage], body: BodyType
) -> tuple[list[list[PrintedSpan]], list[str | None]]:
    edges = [edges_of(page.printed) for page in pages]
    page_numbers = find_page_numbers(edges, body.size)
    running = find_running_lines(edges, page_numbers, [len(page.printed.spans) for page in pages], body.size)
    for at, tabs in enumerate(find_side_tabs([page.printed for page in pages])):
        running[at] = list(dict.fromkeys(running[at] + tabs))
    for at in _only_stamped(pages):
        running[at] = pages[at].printed.spans
    return running, choose_labels(facts.labels, page_numbers)


def _usual_scale(pages: Sequence[StoredPage]) -> int:
    """The scale that most tables declare. A report may print "in millions" over only some of them."""
    tables = (region.table for page in pages for region in page.regions if region.table)
    declared = Counter(scales for table in tables if len(scales := scales_in(table.context)) == 1)
    for scales, count in declared.most_common(1):
        if count >= max(_FEWEST_DECLARING, _USUAL_SHARE * declared.total()):
            return max(scales)
    return 0


def _only_stamped(pages: Sequence[RawPage]) -> list[int]:
    """The unread pages whose only words are a stamp or a watermark, which is left out of the text."""
    nothing_is_read = all(page.unread or not page.printed.spans for page in pages)
    texts = {
        at: tuple(span.text for span in page.printed.spans) for at, page in enumerate(pages) if page.unread
    }
    counts = Counter(texts.values())
    return [
        at
        for at, text in texts.items()
        if counts[text] > 1 or (nothing_is_read and has_only_stamp(pages[at].printed))
    ]


def _blocks(
    facts: PdfFacts, pages: Sequence[RawPage], running: Sequence[list[PrintedSpan]], body: BodyType
) -> list[list[PrintedBlock]]:
    bookmarks: dict[int, list[str]] = defaultdict(list)
    for bookmark in facts.bookmarks:
        bookmarks[bookmark.page_number].append(bookmark.title)
    laid_out = []
    for page, removed in zip(pages, running, strict=True):
        gone = set(map(id, removed))
        printed = page.printed._replace(spans=[span for span in page.printed.spans if id(span) not in gone])
        blocks = lay_out(printed, page.regions, trusted=page.regions_are_supplied)
        if printed.has_struck_text or printed.has_hidden_text:
            blocks = without_cancelled(blocks)
        name_kinds(blocks, body_type(printed.spans) if page.recognized else body, bookmarks[page.page_number])
        laid_out.append(blocks)
    add_picture_texts(laid_out, [page.printed for page in pages], [page.pictured for page in pages])
    for before, after in pairwise([[], *laid_out]):
        link_tables(before, after)
        link_sections(after)
    for page, blocks, following in zip(pages, laid_out, [*laid_out[1:], []], strict=False):
        blocks += comment_blocks(page.printed.comments)
        lift_notes(blocks, following)
    return laid_out


def _write(
    pages: list[RawPage],
    blocks: list[list[PrintedBlock]],
    running: Sequence[list[PrintedSpan]],
    labels: Sequence[str | None],
) -> list[StoredPage]:
    """Empties `pages` and `blocks` as it goes."""
    joiner = SpanJoiner(span for page in pages for span in page.printed.spans)
    levels = iter(title_levels([block for page in blocks for block in page if block.type == "TITLE"]))
    stored_pages, start = [], 0
    for at, page in enumerate(pages):
        writer = PageWriter(page.page_number, page.printed, start, joiner)
        text = writer.write(blocks[at], levels)
        pages[at], blocks[at] = RawPage(page.page_number), []
        stored_pages.append(
            StoredPage.model_construct(  # checking every run again would take as long as making it
                page_number=page.page_number,
                page_label=labels[at],
                start_position=start,
                end_position=start + len(text),
                text=text,
                furniture=[span.text for span in standing(running[at])] + page.printed.watermarks,
                regions=writer.regions,
                runs=writer.runs,
                margin_lines=writer.margin_lines,
            )
        )
        start += len(text)
    return stored_pages
