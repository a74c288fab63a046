"""Text and Markdown files, which are cited by line and section."""

import re
from collections.abc import Iterator
from itertools import accumulate, pairwise

from pincite.errors import DocumentError
from pincite.models.pages import DocumentMap, DocumentText, Section, Sheet
from pincite.text.decoding import decode_text

_SHEET_CHARACTERS = 20_000
_CONTROLS = re.compile("[\x00-\x08\x0e-\x1a\x1c-\x1f\ufffd]")
_FRONT_MATTER = re.compile(r"---\n[\w-]+:.*?\n---\n", re.DOTALL)
_HEADING_LENGTH = 200


def read_markdown(data: bytes, name: str, max_characters: int) -> DocumentText:
    document = read_plain_text(data, name, max_characters)
    sections = list(_sections("".join(sheet.text for sheet in document.sheets)))
    title = sections[0].name if sections and sections[0].level == 1 else ""
    return document._replace(
        map=DocumentMap(kind="markdown", title=title, sheet_ends=document.map.sheet_ends, sections=sections)
    )


def read_plain_text(data: bytes, name: str, max_characters: int) -> DocumentText:
    text = decode_text(data)
    if len(text) > max_characters:
        raise DocumentError(f"{name} has more text than the limit of {max_characters:,} characters.")
    sample = text[:10_000]
    if len(_CONTROLS.findall(sample)) > max(2, len(sample) / 50) or text.startswith("%PDF-"):
        raise DocumentError(f"{name} is not a text file: it holds binary data.")
    text = text.replace("\x00", "")
    text += "" if text.endswith("\n") else "\n"
    sheets = list(_sheets(text))
    document_map = DocumentMap(kind="text", sheet_ends=[sheet.end_position for sheet in sheets])
    damaged = text.count("\ufffd")
    warnings = [f"{damaged} characters could not be decoded: save the file as UTF-8."] if damaged else []
    return DocumentText(document_map, sheets, unread=[], warnings=warnings)


def _sheets(text: str) -> Iterator[Sheet]:
    start, line = 0, 1
    while start < len(text):
        limit = min(start + _SHEET_CHARACTERS, len(text))
        end = text.rfind("\n", start, limit) + 1 or limit
        yield Sheet(
            page_number=None, line_number=line, start_position=start, end_position=end, text=text[start:end]
        )
        start, line = end, line + text.count("\n", start, end)


def _sections(text: str) -> Iterator[Section]:
    from markdown_it import MarkdownIt

    line_starts = [0, *accumulate(len(line) + 1 for line in text.split("\n"))]
    if front_matter := _FRONT_MATTER.match(text):
        text = "\n" * front_matter[0].count("\n") + text[front_matter.end() :]
    inline = MarkdownIt()
    tokens = MarkdownIt().disable("inline").parse(text)
    for opening, content in pairwise(tokens):
        if opening.type == "heading_open" and opening.map and opening.level == 0:
            pieces = inline.parseInline(content.content[: _HEADING_LENGTH * 5])[0].children or []
            name = "".join(
                " " if p.type == "softbreak" else p.content for p in pieces if p.type != "html_inline"
            )
            if name := name.strip()[:_HEADING_LENGTH]:
                yield Section(
                    name=name, level=int(opening.tag[1]), start_position=line_starts[opening.map[0]]
                )
