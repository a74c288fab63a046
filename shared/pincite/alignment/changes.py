"""From two documents to the list of what was added, removed, changed or moved."""

from typing import NamedTuple

from pincite.alignment import equal, similar
from pincite.alignment.cutting import cut
from pincite.alignment.differences import Difference, Lister
from pincite.alignment.fragments import Side
from pincite.alignment.margins import margins_of
from pincite.alignment.pairing import Pairing
from pincite.alignment.rows import pair_rows
from pincite.alignment.sections import SectionIndex


class Alignment(NamedTuple):
    changes: list[Difference]
    """In the new document's order, with what was removed where it would have been."""
    headings: tuple[SectionIndex, SectionIndex]
    running: tuple[list[str], list[str]]
    """The headers and footers that most pages of only one document have."""


def find_changes(old: Side, new: Side) -> Alignment:
    """Each pass pairs what those before it left, from the surest kind of match to the least sure."""
    texts = ["".join(sheet.text for sheet in side.sheets) for side in (old, new)]
    first, second = margins_of(old.sheets, texts[0]), margins_of(new.sheets, texts[1])
    known = first.running.keys() | second.running.keys()
    olds, news = cut(old, texts[0], first, known), cut(new, texts[1], second, known)
    pairing = Pairing([None] * len(olds), [None] * len(news))
    equal.pair_in_order(olds, news, pairing)
    tables = pair_rows(olds, news, pairing)
    equal.pair_in_place(olds, news, pairing)
    equal.pair_anywhere(olds, news, pairing, short=False)
    equal.pair_recut(olds, news, pairing)
    similar.pair_similar(olds, news, pairing)
    similar.widen(olds, news, pairing)
    equal.pair_anywhere(olds, news, pairing, short=True)
    similar.pair_alone(olds, news, pairing)
    only_old, only_new = (
        [own.running[key] for key in sorted(own.usual - other.running.keys())]
        for own, other in ((first, second), (second, first))
    )
    headings = SectionIndex(old, olds), SectionIndex(new, news)
    return Alignment(
        Lister(olds, news, pairing, tables, headings).differences(), headings, (only_old, only_new)
    )
