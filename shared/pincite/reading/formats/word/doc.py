"""Word's .doc files.

office-oxide gives the text, with its comments, headers and text boxes. It miscounts lists, so their numbers
come from anydoc, as do the places of pictures.
"""

from base64 import b64decode
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import anydoc
from office_oxide import Document
from rapidfuzz import fuzz
from rapidfuzz.distance import Levenshtein

from pincite.models.pages import DocumentText
from pincite.reading.comments import comment_prefix
from pincite.reading.formats.blocks import Block, Words, are_bold, notes, on_one_line, picture_block
from pincite.reading.formats.cells import FileCell
from pincite.reading.formats.left_out import LeftOut
from pincite.reading.formats.list_numbers import list_number
from pincite.reading.formats.office.converted import item_labels
from pincite.reading.formats.typeset_tables import table_blocks
from pincite.reading.formats.word.doc_text import as_shown
from pincite.reading.formats.word.prose import write_prose
from pincite.reading.warnings import TRACKED
from pincite.settings.limits import Limits

Node = dict[str, Any]

_CUT_SHORT = "Some of its text is damaged, and was not read: open it, and save a new copy."
_EMBEDDED = "Embedded "
_LEAST_LIKENESS = 60
"""How alike the two libraries' readings of one paragraph must be, in per cent."""
_REACH = 50
"""How many blocks further on a paragraph is looked for."""


class _Paragraph(NamedTuple):
    """A paragraph as anydoc reads it."""

    label: str
    """Its bullet or number. A heading has its number in `text` instead."""
    text: str
    pictures: list[bytes]


def read_old_word(data: bytes, name: str, limits: Limits) -> DocumentText:
    shown = as_shown(data, name)
    document = Document.from_bytes(shown.data, "doc").to_ir()
    sections, paragraphs = document["sections"], list[_Paragraph]()
    body = [node for section in sections for node in section["elements"]]
    with suppress(anydoc.ConvertError):  # without anydoc, lists get bullets and pictures come at the end
        converted = anydoc.to_document(shown.data, "doc")
        paragraphs = list(_numbered(converted.blocks, [each.data for each in converted.assets]))
    numbered = [(each.label, each.text) for each in paragraphs if _letters(each.text)]
    _give_numbers([each for each in _paragraphs(body) if _letters(_text(each))], numbered)
    reader = _DocReader(shown.left_out, shown.stand_ins)
    blocks = reader.read(body)
    # An embedded object comes with a preview, which is always a vector picture.
    pictures = [data for data, kind in reader.pictures if not (reader.has_objects and kind in ("emf", "wmf"))]
    blocks = _with_pictures(blocks, paragraphs, pictures)
    margins = [
        (place, on_one_line(reader.read(margin["content"])))
        for section in sections
        for key, margin in section.items()
        if (place := key.rpartition("_")[2]) in ("header", "footer")
    ]
    warnings = [
        *shown.left_out.about_text(),
        *[TRACKED] * shown.is_tracked,
        *[_CUT_SHORT] * bool(document["metadata"].get("text_truncated")),
    ]
    return write_prose(name, limits, blocks, warnings, margins)


def _numbered(
    parts: Sequence[anydoc.Block], assets: Sequence[bytes], label: str = ""
) -> Iterator[_Paragraph]:
    for at, part in enumerate(parts):
        if items := part.list:
            yield from (
                each for own, item in item_labels(items) for each in _numbered(item.blocks, assets, own)
            )
        elif table := part.table:
            cells = (slot.cell for row in table.grid for slot in row)
            yield from (each for cell in cells if cell for each in _numbered(cell.blocks, assets))
        elif part.content:
            runs = [each for run in part.content for each in run.content or [run]]
            pictures = [assets[id] for run in runs if run.source and (id := run.source.asset_id) is not None]
            yield _Paragraph("" if at else label, "".join(run.text or "" for run in runs), pictures)
        else:
            yield from _numbered(part.blocks or [], assets)


def _with_pictures(
    blocks: list[Block], paragraphs: Sequence[_Paragraph], pictures: list[bytes]
) -> list[Block]:
    """Puts each picture after the text that it follows in anydoc's `paragraphs`, or else at the end."""
    texts, following = [_letters(on_one_line([each])) for each in blocks], defaultdict[int, list[Block]](list)
    left, at = dict.fromkeys(pictures, True), -1
    for paragraph in paragraphs if pictures else ():
        if words := _letters(paragraph.text):
            at = next((n for n in range(max(at, 0), len(texts))[:_REACH] if words in texts[n]), at)
        for data in (each for each in paragraph.pictures if each in left):
            following[at] += picture_block(data, None)
            left[data] = False
    placed = [each for n, block in enumerate(blocks) for each in (block, *following[n])]
    return [
        *following[-1],
        *placed,
        *(each for data in left if left[data] for each in picture_block(data, None)),
    ]


def _paragraphs(nodes: Sequence[Node]) -> Iterator[Node]:
    """The body's paragraphs, without those of notes and text boxes."""
    for node in nodes:
        if node.get("type") in ("paragraph", "heading"):
            yield node
        elif node.get("type") in ("list", "table", None):
            inner = [each for key in ("items", "rows", "cells", "content") for each in node.get(key, ())]
            yield from _paragraphs([*inner, *filter(None, [node.get("nested")])])


def _text(paragraph: Node) -> str:
    return "".join(run.get("text", "") for run in paragraph["content"])


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text))


def _give_numbers(paragraphs: Sequence[Node], numbered: Sequence[tuple[str, str]]) -> None:
    """Sets each paragraph's `label` to the bullet or number that anydoc gives it."""
    ours, theirs = [_letters(_text(each)) for each in paragraphs], [_letters(text) for _, text in numbered]
    for step in Levenshtein.opcodes(ours, theirs):
        for at, other in zip(range(step.src_start, step.src_end), range(step.dest_start, step.dest_end)):  # noqa: B905
            (label, text), own = numbered[other], _text(paragraphs[at]).strip()
            if paragraphs[at]["type"] == "heading" and theirs[other].endswith(ours[at]):
                label = label or text.partition(own[:20])[0].strip() * (own[:20] in text)
            elif fuzz.ratio(ours[at], theirs[other]) < _LEAST_LIKENESS:
                continue
            paragraphs[at]["label"] = label


@dataclass
class _DocReader:
    left_out: LeftOut
    stand_ins: dict[int, str]
    has_objects: bool = False
    pictures: list[tuple[bytes, str]] = field(default_factory=list)
    """Each picture with its format. The library gives neither its place nor its size."""
    _counts: Counter[str] = field(default_factory=Counter)

    def read(self, nodes: Sequence[Node], bullet: str = "") -> list[Block]:
        return [block for node in nodes for block in self._node(node, bullet)]

    def _node(self, node: Node, bullet: str) -> list[Block]:
        match node.get("type", "list"):
            case "paragraph" | "heading":
                return self._words(node["content"]).blocks(node.get("level"), node.get("label") or bullet)
            case "list":
                inner = (each for item in node["items"] for each in (*item["content"], item.get("nested")))
                return self.read([each for each in inner if each], "•")
            case "table":
                return self._table(node["rows"])
            case "footnote" | "endnote":
                return list(self._note(node))
            case "text_box":
                return [replace(each, detail="text box") for each in self.read(node["content"])]
            case "image" if (node.get("alt_text") or "").startswith(_EMBEDDED):
                self.has_objects = True
            case "image":
                self.pictures.append((b64decode(node.get("data") or ""), node.get("format", "")))
        return []

    def _words(self, runs: Sequence[Node]) -> Words:
        words = Words()
        # Entries of a table of contents link to such bookmarks.
        for run in (each for each in runs if not (each.get("hyperlink") or "").startswith("#_Toc")):
            text = "\n" if run["type"] == "line_break" else run.get("text", "").translate(self.stand_ins)
            if run.get("strikethrough"):
                self.left_out.struck |= bool(text.strip())
            else:
                is_raised = run.get("vertical_align") == "superscript"
                words.add(text, is_bold=bool(run.get("bold")), is_raised=is_raised)
        return words

    def _note(self, node: Node) -> Iterator[Block]:
        text, kind = on_one_line(self.read(node["content"])), node["type"]
        if node.get("marker") == "comment":
            return notes(comment_prefix(node.get("author")), text, "comment")
        self._counts[kind] += 1
        detail = f"{kind} {list_number(self._counts[kind], 'i' if kind == 'endnote' else '1')}"
        return notes(detail.capitalize(), text, detail)

    def _table(self, rows: Sequence[Node]) -> list[Block]:
        contents, free_from = [], dict[int, int]()
        for at, row in enumerate(rows):
            column = 0
            for cell in row["cells"]:
                while free_from.get(column, 0) > at:
                    column += 1
                down, across = cell["row_span"], cell["col_span"]
                free_from |= dict.fromkeys(range(column, column + across), at + down)
                if own := self.read(cell["content"]):
                    contents.append((FileCell(at, column, "", are_bold(own), down, across), own))
                column += across
        return table_blocks(contents, [*(bool(row.get("is_header")) for row in rows), False].index(False))
