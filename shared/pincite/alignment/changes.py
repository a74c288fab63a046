"""From two documents to the list of what was added, removed, changed or moved."""

from typing import NamedTuple

from pincite.alignment import equal, similar
from pincite.alignment.cutting import cut
from pincite.alignment.differences import Difference, DifferenceLister
from pincite.alignment.margins import margins_of
from pincite.alignment.matches import Matching
from pincite.alignment.numbering import mark_footnotes
from pincite.alignment.repeats import mark_repeats
from pincite.alignment.sections import SectionIndex
from pincite.alignment.sentences import Side
from pincite.alignment.tables import pair_tables
from pincite.text.sentences import Span


class Alignment(NamedTuple):
    changes: list[Difference]
    """In the new document's order. A removal stands where its text would have been."""
    headings: tuple[SectionIndex, SectionIndex]
    running: tuple[list[str], list[str]]
    """For each document, the headers and footers that most of its pages have and the other lacks."""


def find_changes(old: Side, new: Side) -> Alignment:
    """Each pass matches sentences that earlier passes left, from the surest kind of match to the least."""
    texts = ["".join(page.text for page in side.pages) for side in (old, new)]
    first, second = margins_of(old.pages, texts[0]), margins_of(new.pages, texts[1])
    known = first.running.keys() | second.running.keys()
    first.certain.extend(_links(old, new))
    second.certain.extend(_links(new, old))
    olds, news = cut(old, texts[0], first, known), cut(new, texts[1], second, known)
    mark_footnotes([*olds, *news])
    mark_repeats((olds, news), (old.map.page_ends, new.map.page_ends), known)
    matching = Matching([None] * len(olds), [None] * len(news))
    equal.pair_in_order(olds, news, matching)
    tables = pair_tables(olds, news, matching)
    equal.pair_in_place(olds, news, matching)
    equal.pair_anywhere(olds, news, matching, short=False)
    equal.pair_recut(olds, news, matching)
    similar.pair_similar(olds, news, matching)
    similar.widen(olds, news, matching)
    equal.pair_anywhere(olds, news, matching, short=True)
    similar.pair_alone(olds, news, matching)
    only_old, only_new = (
        [own.running[key] for key in sorted(own.usual - other.running.keys())]
        for own, other in ((first, second), (second, first))
    )
    headings = SectionIndex(old, olds), SectionIndex(new, news)
    return Alignment(
        DifferenceLister(olds, news, matching, tables, headings).differences(), headings, (only_old, only_new)
    )


def _links(side: Side, other: Side) -> list[Span]:
    """The notes that give a side's link addresses, to be skipped if the other side is a PDF or a scan.

    Links are not read from printed pages, so each note would show as a change.
    """
    if not all(page.page_number and not page.is_slide for page in other.pages):
        return []
    regions = (each for page in side.pages for each in page.regions)
    return [(each.start_position, each.end_position) for each in regions if each.detail == "link"]
