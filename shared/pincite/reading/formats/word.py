"""Word files, which are cited by section, since their pages are not fixed."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from docx.package import Package

from pincite.errors import DocumentError
from pincite.models.pages import DocumentText
from pincite.reading.comments import comment_lead
from pincite.reading.formats.blocks import Block, notes, on_one_line, with_places
from pincite.reading.formats.cells import (
    FileCell,
)
from pincite.reading.formats.drawings import LeftOut, chart_blocks, diagram_blocks
from pincite.reading.formats.packages import Element, attribute, open_package, outermost, parse, tag_of
from pincite.reading.formats.typeset_tables import table_blocks
from pincite.reading.formats.word_runs import DELETED, Paragraph, RunReader
from pincite.reading.formats.word_styles import Numbering, Properties, Styles, is_on, properties_of, value_at
from pincite.reading.formats.writing import Division, DocumentWriter
from pincite.reading.warnings import HIDDEN, STRUCK, about_unread
from pincite.settings.limits import Limits

_TRACKED = "It has tracked changes, and was read as if they had all been accepted."
_ONLY_PICTURES = "Words in its pictures are not read: export it as a PDF, and add that."
_HEADING_STYLE = re.compile(r"heading ([1-9])|title")
_CONTENTS_STYLE = re.compile(r"toc (?:\d|heading)|table of figures")
_CLAUSE = re.compile(r"\d+(?:\.\d+)+(?:\(\w+\))*|\d+(?:\(\w+\))+")
_TYPED_CLAUSE = re.compile(r"(\d{1,2}(?:\.\d{1,2})+)\.? [A-Z“\"(]")
_BODY_LEVEL = 9
_NOTHING = b"<nothing/>"


def read_word(data: bytes, name: str, limits: Limits) -> DocumentText:
    package = Package.open(open_package(data, name, limits))
    root = parse(package.main_document_part.blob)
    if tag_of(root) != "document":
        raise DocumentError(f"{name} is not a Word file: give it its own ending.")
    reader = _Reader(package.main_document_part, root)
    writer = DocumentWriter(name, limits.max_document_characters)
    writer.write(Division(with_places(blocks := reader.body(root))))
    writer.write(Division(reader.margins(root)))
    warnings = [
        *[HIDDEN.format("it")] * reader.left_out.hidden,
        *[STRUCK.format("it")] * reader.left_out.struck,
        *[_TRACKED] * any(True for _ in root.iter("{*}ins", "{*}del", "{*}moveTo")),
        *[_ONLY_PICTURES] * (not blocks and root.find(".//{*}blip") is not None),
        *about_unread("Objects embedded in it", reader.embedded),
    ]
    return writer.finish("docx", "", warnings)


class _Reader:
    def __init__(self, part: Any, root: Element) -> None:
        self.left_out = LeftOut()
        self.embedded: list[str] = []
        self._part = part
        self._styles = Styles(self._related("styles"))
        self._numbering = Numbering(self._related("numbering"))
        self._notes = {
            (kind, attribute(note, "id")): note
            for kind in ("footnote", "endnote", "comment")
            for note in self._related(f"{kind}s")
        }
        has_grounds = any(True for _ in root.iter("{*}background", "{*}anchor", "{*}pict"))
        self._runs = RunReader(self._styles, self.left_out, is_paper_white=not has_grounds)

    def body(self, container: Element) -> list[Block]:
        return [block for own, aside in self._items(container) for block in (*own, *aside)]

    def margins(self, root: Element) -> list[Block]:
        """Headers and footers, once each: a letter's reference may stand nowhere else."""
        found: dict[str, Block] = {}
        main = self._part
        for reference in root.iter("{*}headerReference", "{*}footerReference"):
            self._part = main.related_parts[attribute(reference, "id")]
            text = on_one_line(self.body(parse(self._part.blob)))
            if any(map(str.isalnum, re.sub(r"(?i)\b(?:page|of)\b", "", text))):
                found.setdefault(
                    text, Block("TEXT", text, detail=tag_of(reference).removesuffix("Reference"))
                )
        return list(found.values())

    def _related(self, kind: str) -> Element:
        relations = (each for each in self._part.rels.values() if each.reltype.endswith(f"/{kind}"))
        return parse(next((each.target_part.blob for each in relations if not each.is_external), _NOTHING))

    def _items(self, container: Element) -> Iterator[tuple[list[Block], list[Block]]]:
        """The blocks of each paragraph or table, and of the notes that belong to it."""
        paragraph = Paragraph()
        elements = [
            e for e in outermost(container, ("p", "tbl", "altChunk", *DELETED)) if tag_of(e) not in DELETED
        ]
        for element, following in zip(elements, [*elements[1:], None], strict=False):
            if tag_of(element) == "tbl":
                yield self._table(element)
            elif tag_of(element) == "altChunk":
                self.embedded.append("imported content")
            else:
                own = properties_of(element.find("{*}pPr"))
                properties = self._styles[own.get("pStyle", "")] | own
                self._runs.read(element, properties, paragraph)
                mark = properties | properties_of(element.find("{*}pPr/{*}rPr"))
                is_gone = any(each in mark for each in DELETED)
                # A paragraph whose mark is deleted runs on into the next.
                if is_gone and following is not None and tag_of(following) == "p":
                    continue
                if paragraph.words.text or paragraph.drawings or not (is_gone or is_on(mark, "vanish")):
                    yield self._paragraph(paragraph, properties), list(self._asides(paragraph))
                paragraph = Paragraph()

    def _paragraph(self, paragraph: Paragraph, properties: Properties) -> list[Block]:
        style = properties.get("name", "")
        shown, whole = self._numbering.next(properties)
        blocks = [] if _CONTENTS_STYLE.fullmatch(style) else paragraph.words.blocks(_level(properties), shown)
        if style == "caption":
            blocks = [replace(block, type="CAPTION") for block in blocks]
        elif blocks and blocks[0].type == "TEXT":
            clause = _CLAUSE.fullmatch(whole.rstrip("."))
            typed = _TYPED_CLAUSE.match(blocks[0].text)
            if number := (clause and clause[0]) or (typed and typed[1]):
                blocks = [replace(block, detail=f"clause {number}") for block in blocks]
        return blocks + [block for each in paragraph.drawings for block in self._drawing(each)]

    def _asides(self, paragraph: Paragraph) -> Iterator[Block]:
        for kind, id, number in paragraph.notes:
            if (note := self._notes.pop((kind, id), None)) is not None:
                detail = f"{kind} {number}".strip()
                lead = comment_lead(attribute(note, "author")) if kind == "comment" else detail.capitalize()
                yield from notes(lead, on_one_line(self.body(note)), detail)

    def _drawing(self, drawing: Element) -> Iterator[Block]:
        if attribute(drawing.find(".//{*}docPr"), "hidden") in ("1", "true"):
            self.left_out.hidden |= drawing.find(".//{*}t") is not None
            return
        for element in outermost(drawing, ("txbxContent", "chart", "relIds", "OLEObject")):
            tag = tag_of(element)
            part = self._part.related_parts.get(attribute(element, "dm" if tag == "relIds" else "id"))
            if tag == "txbxContent":
                yield from (replace(each, detail=each.detail or "text box") for each in self.body(element))
            elif part and tag == "relIds":
                yield from diagram_blocks(parse(part.blob), self.left_out)
            elif part and tag == "chart" and (blocks := chart_blocks(parse(part.blob))):
                yield from blocks
            else:
                self.embedded.append(attribute(element, "ProgID") or "a chart")

    def _table(self, table: Element) -> tuple[list[Block], list[Block]]:
        cells: dict[tuple[int, int], FileCell] = {}
        contents: list[list[Block]] = []
        asides: list[Block] = []
        above: dict[int, tuple[int, int]] = {}
        rows = [row for row in outermost(table, ("tr",)) if row.find("{*}trPr/{*}del") is None]
        for at, row in enumerate(rows):
            column = int(value_at(row, "trPr/gridBefore", "0"))
            for element in outermost(row, ("tc",)):
                properties = properties_of(element.find("{*}tcPr"))
                width = int(properties.get("gridSpan", "1"))
                items = list(self._items(element))
                own = [block for blocks, _ in items for block in blocks]
                asides += [block for _, blocks in items for block in blocks]
                if own:
                    contents.append(own)
                    is_bold = all(block.is_bold or block.type == "TITLE" for block in own)
                    cells[at, column] = FileCell(at, column, "", is_bold, columns=width)
                if own or properties.get("vMerge", "restart") == "restart":
                    above[column] = at, column
                elif (start := above.get(column)) and start in cells:
                    cells[start] = cells[start]._replace(rows=at - start[0] + 1)
                column += width
        marked = [is_on(properties_of(row.find("{*}trPr")), "tblHeader") for row in rows]
        header_rows = [*marked, False].index(False) or self._styles.sets_first_row_apart(table)
        return table_blocks(list(zip(cells.values(), contents, strict=True)), header_rows), asides


def _level(properties: Properties) -> int | None:
    if found := _HEADING_STYLE.fullmatch(properties.get("name", "")):
        return int(found[1] or 1)
    level = int(properties.get("outlineLvl", _BODY_LEVEL))
    return level + 1 if level < _BODY_LEVEL else None
