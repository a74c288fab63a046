"""Text and Markdown files, which are cited by line and section."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import accumulate, pairwise
from typing import TYPE_CHECKING

from pincite.errors import DocumentError
from pincite.models.pages import DocumentMap, DocumentText, Section, StoredPage
from pincite.reading import markup
from pincite.reading.warnings import HIDDEN, STRUCK, about_places
from pincite.settings.limits import Limits
from pincite.text.decoding import Decoded, decode
from pincite.text.sentences import Span

if TYPE_CHECKING:
    from markdown_it.token import Token

PAGE_CHARACTERS = 20_000
_CONTROLS = re.compile("[\x00-\x08\x0e-\x1a\x1c-\x1f\ufffd]")
# YAML or TOML, whose first key may follow comments. Without a key, the dashes are rules.
_FRONT_MATTER = re.compile(
    r"\s*(---|\+\+\+)[ \t]*\n(?:[ \t]*(?:#[^\n]*)?\n)*(?:[\w\"'$@][^\n:=]{0,60}[:=]\s|\[[\w.]+\])"
    r".*?^(?:\1|\.\.\.)[ \t]*\n",
    re.DOTALL | re.MULTILINE,
)
_HEADING_LENGTH = 200


def read_markdown(data: bytes, name: str, limits: Limits) -> DocumentText:
    text, warnings = decoded(data, name, limits.max_document_characters)
    blocks = _blocks(text)
    omissions = [*markup.in_characters(text), *markup.in_markdown(text, _outside_code(text, blocks))]
    if omissions:
        text, left_out = _without(text, omissions)
        blocks, warnings = _blocks(text), warnings + left_out
    pages, sections = list(pages_of(text)), list(_sections(text, blocks))
    document_map = DocumentMap(
        kind="markdown",
        title=sections[0].name if sections and sections[0].level == 1 else "",
        page_ends=[page.end_position for page in pages],
        sections=sections,
    )
    return DocumentText(document_map, pages, unread=[], warnings=warnings)


def read_plain_text(data: bytes, name: str, limits: Limits) -> DocumentText:
    text, warnings = decoded(data, name, limits.max_document_characters)
    text, left_out = visible(text)
    pages = list(pages_of(text))
    document_map = DocumentMap(kind="text", page_ends=[page.end_position for page in pages])
    return DocumentText(document_map, pages, unread=[], warnings=warnings + left_out)


def too_much_text(name: str, max_characters: int) -> str:
    return f"{name} has more text than the limit of {max_characters:,} characters."


def decoded(data: bytes, name: str, max_characters: int) -> tuple[str, list[str]]:
    return checked(decode(data), name, max_characters)


def checked(found: Decoded, name: str, max_characters: int) -> tuple[str, list[str]]:
    """The text, and any warning about its encoding. Raises if it is binary or too long."""
    text, encoding, is_declared = found
    if len(text) > max_characters:
        raise DocumentError(too_much_text(name, max_characters))
    sample = text[:10_000]
    if len(_CONTROLS.findall(sample)) > max(2, len(sample) / 50) or text.startswith("%PDF-"):
        raise DocumentError(f"{name} is not a text file: it holds binary data.")
    warnings = []
    if damaged := text.count("\ufffd"):
        warnings = [f"{damaged} characters could not be decoded: save the file as UTF-8."]
    elif not (text.isascii() or is_declared or encoding.lower().startswith("utf")):
        warnings = [f"The encoding was taken to be {encoding}. If letters look wrong, save it as UTF-8."]
    return text.replace("\x00", " ") + ("" if text.endswith("\n") else "\n"), warnings


def visible(text: str) -> tuple[str, list[str]]:
    return _without(text, markup.in_characters(text))


def _without(text: str, omissions: Iterable[markup.Omission]) -> tuple[str, list[str]]:
    """The text that is left, and the warnings that name the lines of the rest."""
    if not (ordered := sorted(omissions)):
        return text, []
    starts = _line_starts(text)
    lines: dict[str, list[int]] = {HIDDEN: [], STRUCK: []}
    for start, end, is_struck in ordered:
        touched = range(bisect_right(starts, start), bisect_right(starts, end - 1) + 1)
        lines[STRUCK if is_struck else HIDDEN] += touched
    warnings = [each for message, numbers in lines.items() for each in about_places(message, "line", numbers)]
    return markup.without(text, ordered), warnings


def _line_starts(text: str) -> list[int]:
    return [0, *accumulate(len(line) + 1 for line in text.split("\n"))]


def pages_of(text: str) -> Iterator[StoredPage]:
    start, line = 0, 1
    while start < len(text):
        limit = min(start + PAGE_CHARACTERS, len(text))
        end = text.rfind("\n", start, limit) + 1 or limit
        yield StoredPage(
            page_number=None, line_number=line, start_position=start, end_position=end, text=text[start:end]
        )
        start, line = end, line + text.count("\n", start, end)


def _blocks(text: str) -> list["Token"]:
    from markdown_it import MarkdownIt

    if front_matter := _FRONT_MATTER.match(text):
        text = "\n" * front_matter[0].count("\n") + text[front_matter.end() :]
    return MarkdownIt().disable("inline").parse(text)


def _outside_code(text: str, blocks: list["Token"]) -> list[Span]:
    starts = _line_starts(text)
    code = [
        starts[line] for each in blocks if each.type in ("fence", "code_block") for line in each.map or ()
    ]
    return list(zip([0, *code[1::2]], [*code[::2], len(text)], strict=True))


def _sections(text: str, blocks: list["Token"]) -> Iterator[Section]:
    from markdown_it import MarkdownIt

    line_starts, inline = _line_starts(text), MarkdownIt()
    for opening, content in pairwise(blocks):
        if opening.type == "heading_open" and opening.map and opening.level == 0:
            pieces = inline.parseInline(content.content[: _HEADING_LENGTH * 5])[0].children or []
            name = "".join(
                " " if p.type == "softbreak" else p.content for p in pieces if p.type != "html_inline"
            )
            if name := name.strip()[:_HEADING_LENGTH]:
                yield Section(
                    name=name, level=int(opening.tag[1]), start_position=line_starts[opening.map[0]]
                )
