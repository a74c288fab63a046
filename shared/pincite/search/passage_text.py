"""What of a passage is searched. Its own `content` stays an exact slice of the document."""

import re

from pincite.models.chunks import Passage
from pincite.text.words import YEAR

_TELLING_CELL = re.compile(rf"[^\W\d_]|^{YEAR}$")


def searched_text(passage: Passage) -> str:
    """The content under its attachment's name, its heading and its table header."""
    above = (
        passage.attachment and passage.attachment.replace("_", " "),
        passage.section_name,
        passage.context,
    )
    return "\n".join([*(part for part in above if part and part not in passage.content), passage.content])


def embedding_text(passage: Passage) -> str:
    """The searched text without a table's figures: keywords find them better, and they use up tokens."""
    text = searched_text(passage)
    if "\t" not in text:
        return text
    lines = (
        "\t".join(filter(_TELLING_CELL.search, line.split("\t"))) if "\t" in line else line
        for line in text.split("\n")
    )
    return "\n".join(lines).strip() or text
