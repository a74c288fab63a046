"""ActualText: the text that a PDF declares for glyphs, as it must for scripts that reorder letters."""

import re
from collections import defaultdict

from pincite.adapters.pdfium.objects import PageObjects, actual_text_size
from pincite.adapters.pdfium.text_page import JOINER, TextPage
from pincite.adapters.pdfium.view import VisibleArea
from pincite.reading.geometry import around, shared_height, shared_width

_COMBINING = re.compile("[\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0900-\u109f\u1780-\u17ff]")
_SYLLABIC = f"[\u0900-\u109f\u1780-\u17ff{JOINER}]"
_SPACE_IN_SCRIPT = re.compile(f"(?<={_SYLLABIC}) (?={_SYLLABIC})")
_NARROWEST_SPACE = 0.15
"""In ems."""
_LONGEST_LIGATURE = 3


def long_actual_texts(page: TextPage, objects: PageObjects) -> list[int]:
    """The marks whose ActualText is longer than a ligature, and so may differ from what is printed."""
    long = {
        mark: own for mark, own in objects.actual_texts.items() if actual_text_size(mark) > _LONGEST_LIGATURE
    }
    if not long:
        return []
    claimed: dict[int | None, str] = defaultdict(str)
    for owner, character in zip(page.owners, page.text, strict=True):
        claimed[owner] += character
    texts = {mark: claimed[objects.addresses[own[0]]].strip() for mark, own in long.items()}
    return [mark for mark, text in texts.items() if len(text) > _LONGEST_LIGATURE and text.isascii()]


def mend_clusters(page: TextPage, objects: PageObjects, view: VisibleArea) -> None:
    """PDFium gives a cluster's text for each of its pieces, and takes the room of later ones for a space."""
    if page.text.isascii() or not _COMBINING.search(page.text):
        return
    clusters = {objects.addresses[text]: texts for texts in objects.actual_texts.values() for text in texts}
    repeats = {objects.addresses[text] for texts in objects.actual_texts.values() for text in texts[1:]}
    page.overwrite([index for index, owner in enumerate(page.owners) if owner in repeats], JOINER)
    for index in [found.start() for found in _SPACE_IN_SCRIPT.finditer(page.text)]:
        if page.is_guessed(index) and (pieces := clusters.get(page.owners[index - 1] or 0, []))[1:]:
            drawn = around([view.display(*objects.bounds(text)) for text in pieces])
            following, (turn, size, *_) = page.line_box(index + 1), page.setting(index - 1)
            if (
                -min(shared_width(drawn, following), shared_height(drawn, following))
                < _NARROWEST_SPACE * size
            ):
                page.join(index - 1, index + 1, turn)
