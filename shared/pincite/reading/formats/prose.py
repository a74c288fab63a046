"""The blocks of a word processor's file, written out so that they are cited as a Word file's are."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from pincite.models.pages import DocumentText
from pincite.reading.formats.blocks import Block, with_places
from pincite.reading.formats.drawings import LeftOut
from pincite.reading.formats.writing import Division, DocumentWriter
from pincite.reading.warnings import HIDDEN, STRUCK
from pincite.settings.limits import Limits

TRACKED = "It has tracked changes, and was read as if they had all been accepted."
ONLY_PICTURES = "Words in its pictures are not read: export it as a PDF, and add that."
_CLAUSE = re.compile(r"(\d{1,2}(?:\.\d{1,2})+)\.? [A-Z“\"(]")
_PAGE_WORDS = re.compile(r"\b(?:page|of)\b", re.IGNORECASE)


def write_prose(
    name: str,
    limits: Limits,
    blocks: Sequence[Block],
    warnings: list[str],
    margins: Iterable[tuple[str, str]] = (),
) -> DocumentText:
    """`margins`: "header" or "footer", and its text."""
    writer = DocumentWriter(name, limits.max_document_characters)
    writer.write(Division(with_places([_with_clause(block) for block in blocks])))
    worded = {text: place for place, text in margins if any(map(str.isalpha, _PAGE_WORDS.sub("", text)))}
    writer.write(Division([Block("TEXT", text, detail=place) for text, place in worded.items()]))
    return writer.finish("docx", "", warnings)


def about_left_out(left_out: LeftOut) -> list[str]:
    return [HIDDEN.format("it")] * left_out.hidden + [STRUCK.format("it")] * left_out.struck


def _with_clause(block: Block) -> Block:
    found = block.type == "TEXT" and not block.detail and _CLAUSE.match(block.text)
    return replace(block, detail=f"clause {found[1]}") if found else block
