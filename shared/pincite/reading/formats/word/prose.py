"""Writing a .doc, RTF or OpenDocument file's blocks out, so that it is cited like a .docx file."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from pincite.models.pages import DocumentText
from pincite.reading.formats.blocks import Block, has_more_than_page_numbers, with_cited_places
from pincite.reading.formats.writing import Division, DocumentWriter
from pincite.settings.limits import Limits

_PAGE_NUMBER = re.compile(r"(?<!\w)\d{1,3}(?!\w)")
"""These formats store the page number that a header or footer last showed."""
_CLAUSE = re.compile(r"(\d{1,2}(?:\.\d{1,2})+)\.? [A-Z“\"(]")


def write_prose(
    name: str,
    limits: Limits,
    blocks: Sequence[Block],
    warnings: list[str],
    margins: Iterable[tuple[str, str]] = (),
) -> DocumentText:
    """Each of `margins` is "header" or "footer", and its text."""
    writer = DocumentWriter(name, limits.max_document_characters)
    writer.write(Division(with_cited_places([with_typed_clause(block) for block in blocks])))
    worded = {
        text: place for place, text in margins if has_more_than_page_numbers(_PAGE_NUMBER.sub("", text))
    }
    writer.write(Division([Block("TEXT", text, detail=place) for text, place in worded.items()]))
    return writer.finish("docx", "", warnings)


def with_typed_clause(block: Block) -> Block:
    found = block.type == "TEXT" and not block.detail and _CLAUSE.match(block.text)
    return replace(block, detail=f"clause {found[1]}") if found else block
