"""Word files, which are cited by section, since their pages are not fixed."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import TypeVar

from pincite.errors import DocumentError
from pincite.models.pages import DocumentText
from pincite.reading.characters import clean_typed
from pincite.reading.comments import comment_prefix
from pincite.reading.formats.blocks import (
    Block,
    are_bold,
    has_more_than_page_numbers,
    notes,
    on_one_line,
    pictures_among,
    with_cited_places,
)
from pincite.reading.formats.cells import FileCell
from pincite.reading.formats.left_out import LeftOut, Unread
from pincite.reading.formats.office.archives import open_archive
from pincite.reading.formats.office.drawings import GRAPHICS, graphic_blocks
from pincite.reading.formats.office.package_parts import Package, PackagePart
from pincite.reading.formats.office.packages import ON, Element, attribute, outermost, parse, tag_of
from pincite.reading.formats.typeset_tables import table_blocks
from pincite.reading.formats.word.prose import with_typed_clause
from pincite.reading.formats.word.runs import DELETED, Paragraph, RunReader
from pincite.reading.formats.word.styles import Numbering, Properties, Styles, is_on, properties_of, value_at
from pincite.reading.formats.writing import Division, DocumentWriter
from pincite.reading.warnings import TRACKED
from pincite.settings.limits import Limits

T = TypeVar("T")
_NOUNS = {"p": "a paragraph", "tbl": "a table", "altChunk": "imported content"}
_HEADING_STYLE = re.compile(r"heading ([1-9])|title")
_CONTENTS_STYLE = re.compile(r"toc (?:\d|heading)|table of figures")
_CLAUSE = re.compile(r"\d+(?:\.\d+)+(?:\(\w+\))*|\d+(?:\(\w+\))+")
_BODY_LEVEL = 9
_PLACE_LENGTH = 40
_DEEPEST_IMPORT = 2
_NOTHING = b"<nothing/>"


def read_word(data: bytes, name: str, limits: Limits) -> DocumentText:
    left_out = LeftOut(Unread("at the start"))
    reader = _DocxReader(data, name, limits, left_out)
    writer = DocumentWriter(name, limits.max_document_characters)
    writer.write(Division(with_cited_places(reader.body(reader.root))))
    writer.write(Division(reader.margins()))
    is_tracked = any(True for _ in reader.root.iter("{*}ins", "{*}del", "{*}moveTo"))
    return writer.finish(
        "docx", "", left_out.about_text() + [TRACKED] * is_tracked + left_out.unread.warnings()
    )._replace(objects=left_out.unread.objects)


class _DocxReader:
    def __init__(self, data: bytes, name: str, limits: Limits, left_out: LeftOut, depth: int = 0) -> None:
        self._name, self._limits, self._left_out, self._depth = name, limits, left_out, depth
        self._unread = left_out.unread
        place, self._unread.place = self._unread.place, ""
        self._main = Package(open_archive(data, name, limits), self._unread).main_part("word/document.xml")
        self.root = self._main.xml()
        if tag_of(self.root) != "document":
            raise DocumentError(f"{name} is not a Word file: give it its own ending.")
        self._styles = self._related("styles", Styles)
        self._numbering = self._related("numbering", Numbering)
        self._notes = {
            (kind, attribute(note, "id")): note
            for kind in ("footnote", "endnote", "comment")
            for note in self._related(f"{kind}s", list)
        }
        self._unread.place = place
        has_backgrounds = any(True for _ in self.root.iter("{*}background", "{*}anchor", "{*}pict"))
        self._runs = RunReader(self._main, self._styles, left_out, is_paper_white=not has_backgrounds)

    def body(self, container: Element) -> list[Block]:
        return [block for own, aside in self._items(container) for block in (*own, *aside)]

    def margins(self) -> list[Block]:
        """Headers and footers, once each. They are read because a letter's reference may stand only there."""
        found: dict[str, Block] = {}
        for reference in self.root.iter("{*}headerReference", "{*}footerReference"):
            kind, self._unread.place = tag_of(reference).removesuffix("Reference"), ""
            with self._unread.if_it_fails(f"a {kind}"):
                part = self._main[attribute(reference, "id")]
                root, self._unread.place = part.xml(), f"in a {kind}"
                text = on_one_line(self._body_of(part, root))
                if has_more_than_page_numbers(text):
                    found.setdefault(text, Block("TEXT", text, detail=kind))
        return list(found.values())

    def _body_of(self, part: PackagePart, container: Element) -> list[Block]:
        outer, self._runs.part = self._runs.part, part
        try:
            return self.body(container)
        finally:
            self._runs.part = outer

    def _parts(self, kind: str) -> list[PackagePart]:
        return self._main.shared(kind, f"word/{kind}.xml")

    def _related(self, kind: str, read: Callable[[Element], T]) -> T:
        for part in self._parts(kind):
            with self._unread.if_it_fails(f"the {kind}"):
                return read(part.xml())
        return read(parse(_NOTHING))

    def _items(self, container: Element) -> Iterator[tuple[list[Block], list[Block]]]:
        """The blocks of each paragraph or table, and of the notes that belong to it."""
        paragraph = Paragraph()
        elements = [e for e in outermost(container, (*_NOUNS, *DELETED)) if tag_of(e) not in DELETED]
        for element, following in zip(elements, [*elements[1:], None], strict=False):
            item: tuple[list[Block], list[Block]] = [], []
            with self._unread.if_it_fails(_NOUNS[tag_of(element)]):
                if tag_of(element) == "tbl":
                    item = self._table(element)
                elif tag_of(element) == "altChunk":
                    item = self._imported(self._runs.part[attribute(element, "id")]), []
                else:
                    own = properties_of(element.find("{*}pPr"))
                    properties = self._styles[own.get("pStyle", "")] | own
                    self._runs.read_paragraph(element, properties, paragraph)
                    mark = properties | properties_of(element.find("{*}pPr/{*}rPr"))
                    is_gone = any(each in mark for each in DELETED)
                    # A paragraph whose mark is deleted runs on into the next.
                    if is_gone and following is not None and tag_of(following) == "p":
                        continue
                    if paragraph.words.text or paragraph.drawings or not (is_gone or is_on(mark, "vanish")):
                        links = list(self._runs.links.notes())
                        self._note_place(paragraph.words.text, element)
                        item = self._paragraph(paragraph, properties), [*self._asides(paragraph), *links]
            paragraph = Paragraph()
            yield item

    def _note_place(self, text: str, paragraph: Element) -> None:
        """A Word file has no pages, so warnings name a place by words that can be searched for."""
        if text and paragraph.getroottree().getroot() is self.root:
            words = " ".join(text.split())
            self._unread.place = (
                f'after "{words[:_PLACE_LENGTH].rstrip()}{"…" * (len(words) > _PLACE_LENGTH)}"'
            )

    def _imported(self, part: PackagePart) -> list[Block]:
        """Reads an imported file, which Word shows as part of the text."""
        from pincite.reading.formats.word.imports import imported_blocks

        if not (data := part.read()).startswith(b"PK"):
            return imported_blocks(data, part.path, self._left_out)
        if self._depth == _DEEPEST_IMPORT:
            raise ValueError("imports within imports")
        try:
            inner = _DocxReader(data, self._name, self._limits, self._left_out, self._depth + 1)
        except DocumentError as error:  # a bad import must not fail the file around it
            raise ValueError(error) from error
        return inner.body(inner.root)

    def _paragraph(self, paragraph: Paragraph, properties: Properties) -> list[Block]:
        style = properties.get("name", "")
        shown, whole = self._numbering.next(properties)
        blocks = [] if _CONTENTS_STYLE.fullmatch(style) else paragraph.words.blocks(_level(properties), shown)
        if style == "caption":
            blocks = [replace(block, type="CAPTION") for block in blocks]
        elif blocks and blocks[0].type == "TEXT":
            clause = _CLAUSE.fullmatch(whole.rstrip("."))
            if detail := f"clause {clause[0]}" if clause else with_typed_clause(blocks[0]).detail:
                blocks = [replace(block, detail=detail) for block in blocks]
        return blocks + [block for each in paragraph.drawings for block in self._drawing(each)]

    def _asides(self, paragraph: Paragraph) -> Iterator[Block]:
        for kind, id, number in paragraph.notes:
            if (note := self._notes.pop((kind, id), None)) is not None:
                detail = f"{kind} {number}".strip()
                prefix = (
                    comment_prefix(attribute(note, "author")) if kind == "comment" else detail.capitalize()
                )
                blocks = self._body_of(self._parts(f"{kind}s")[0], note)
                yield from notes(prefix, on_one_line(blocks), detail)
                yield from pictures_among(blocks)

    def _drawing(self, drawing: Element) -> Iterator[Block]:
        if attribute(drawing.find(".//{*}docPr"), "hidden") in ON:
            self._left_out.hidden |= drawing.find(".//{*}t") is not None
            return
        found = list(outermost(drawing, ("txbxContent", "textpath", *GRAPHICS)))
        if tag_of(drawing) in GRAPHICS:
            found = [drawing]
        is_object = any(tag_of(each) in ("OLEObject", "control") for each in found)
        is_in_margin = tag_of(drawing.getroottree().getroot()) in ("hdr", "ftr")
        for element in found:
            tag = tag_of(element)
            if tag == "txbxContent":
                yield from (replace(each, detail=each.detail or "text box") for each in self.body(element))
            elif tag == "textpath":
                text = clean_typed(attribute(element, "string"))
                yield from [Block("TEXT", text, detail="text box")] if text else []
            # Skips an object's preview, and a picture in a header or footer, which is on every page.
            elif tag not in ("blip", "imagedata") or not (is_object or is_in_margin):
                yield from graphic_blocks(element, self._runs.part, self._left_out)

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
                    cells[at, column] = FileCell(at, column, "", are_bold(own), columns=width)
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
