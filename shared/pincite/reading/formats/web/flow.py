"""The elements of a page as paragraphs, headings and tables."""

import re
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from pincite.reading.characters import clean_typed
from pincite.reading.formats.blocks import Block, Words, on_one_line, pictures_among, without_pictures
from pincite.reading.formats.cells import FileCell
from pincite.reading.formats.links import Links
from pincite.reading.formats.list_numbers import list_number
from pincite.reading.formats.typeset_tables import table_blocks
from pincite.reading.formats.web.html_cells import placed_rows, whole_number
from pincite.reading.formats.web.mathml import mathml_text
from pincite.reading.formats.web.pictures import Files, html_picture
from pincite.reading.formats.web.prices import is_link, join_cents, may_be_cents, note_marks
from pincite.reading.formats.web.styles import TextStyle
from pincite.reading.symbol_fonts import in_font

_BLOCKS = frozenset(
    "address article aside blockquote body caption center dd details dialog div dl dt fieldset figcaption "  # noqa: SIM905
    "figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li main nav ol p section summary ul".split()
)
_BOLD_TAGS = ("b", "strong", "th")
_BOLD_STYLE = re.compile(r"font(?:-weight)?\s*:[^;]*(?:bold|\b[6-9]00\b)", re.IGNORECASE)
_LIST_STYLE = re.compile(r"list-style(?:-type)?\s*:\s*(lower|upper)-(alpha|latin|roman)")
_LONGEST_ICON_NAME = 20
_SPACES = re.compile(r"\s+")
_UNBROKEN = ("table", "ol", "ul", "dl", "figcaption", "h1", "h2", "h3", "h4", "h5", "h6")
"""Notes on links inside these elements come after the whole element."""
_INDENT_STYLE = re.compile(r"40px;\s*border:\s*none")
"""Gmail indents a writer's own words with a `blockquote`."""
_LONGEST_MARK = 40
_PLAIN = TextStyle()


@dataclass
class _Page:
    looks: dict[int, TextStyle]
    note_marks: set[str]
    files: Files | None
    links: Links = field(default_factory=Links)


class _Inherited(NamedTuple):
    """What an element passes on to its children."""

    is_bold: bool = False
    font: str = ""
    takes_notes: bool = True


def page_blocks(content: LexborNode, looks: dict[int, TextStyle], files: Files | None) -> list[Block]:
    return _blocks_in(content, _Page(looks, note_marks(content), files), _Inherited())


def _blocks_in(node: LexborNode, page: _Page, inherited: _Inherited) -> list[Block]:
    flow = _Flow(page, inherited.takes_notes)
    flow.read_children(
        node, inherited._replace(font=page.looks.get(node.mem_id, _PLAIN).font or inherited.font)
    )
    flow.end_paragraph()
    return flow.blocks


@dataclass
class _Flow:
    page: _Page
    takes_notes: bool
    blocks: list[Block] = field(default_factory=list)
    words: Words = field(default_factory=Words)
    prefix: str = ""
    """The bullet or number of the next paragraph."""
    maybe_cents: dict[int, str] = field(default_factory=dict)
    """Digits that may be a price's cents, by their index among the paragraph's pieces."""
    pictures: list[Block] = field(default_factory=list)
    """Pictures in the current paragraph, which are written after it."""

    def end_paragraph(self, level: int | None = None) -> None:
        join_cents(self.words.pieces, self.maybe_cents)
        if blocks := self.words.blocks(level, self.prefix):
            self.blocks += blocks
            self.prefix = ""
        self.blocks += [*self.pictures, *(self.page.links.notes() if self.takes_notes else ())]
        self.words, self.maybe_cents, self.pictures = Words(), {}, []

    def read_children(self, node: LexborNode, inherited: _Inherited) -> None:
        step = -1 if node.tag == "ol" and "reversed" in node.attrs else 1
        number = (
            whole_number(node, "start", 1 if step > 0 else sum(each.tag == "li" for each in node.iter()))
            - step
        )
        for child in node.iter(include_text=True):
            if child.is_text_node:
                text = in_font(_SPACES.sub(" ", child.text_content or ""), inherited.font)
                self.words.add(text, is_bold=inherited.is_bold)
            elif child.tag == "li":
                self.end_paragraph()
                number = whole_number(child, "value", number + step)
                self.prefix = f"{list_number(number, _list_style(node))}." if node.tag == "ol" else "•"
                self._read(child, inherited)
                self.prefix = ""
            elif child.is_element_node:
                self._read(child, inherited)

    def _read(self, node: LexborNode, inherited: _Inherited) -> None:
        tag, look = node.tag or "", self.page.looks.get(node.mem_id, _PLAIN)
        is_bold = inherited.is_bold or tag in _BOLD_TAGS or bool(_BOLD_STYLE.search(node.attrs.sget("style")))
        inherited = inherited._replace(is_bold=is_bold, font=look.font or inherited.font)
        if tag in ("br", "input", "select", "noscript"):
            self.words.add(_control_text(node))
        elif tag == "img":
            self.pictures += html_picture(node, self.page.files)
        elif tag == "math":
            self.words.add_equation(mathml_text(node))
        elif tag in ("table", "pre") or tag in _BLOCKS:
            self.end_paragraph()
            outer = self.takes_notes
            self.takes_notes = outer and tag not in _UNBROKEN
            self._read_block(node, tag, inherited._replace(takes_notes=self.takes_notes))
            self.takes_notes = outer
            self.end_paragraph()
        elif tag == "sup" or (look.is_raised and len(node.text()) <= _LONGEST_MARK):
            self._read_raised(node, inherited)
        else:
            words, start = self.words, len(self.words.pieces)
            self.read_children(node, inherited)
            if len(added := self.words.pieces[start:]) == 1 and may_be_cents(node, added[0], look):
                self.maybe_cents[start] = added[0]
            if tag == "a":
                label = (
                    "".join(self.words.pieces[start:]) if self.words is words else node.text(separator=" ")
                )
                self.page.links.add(label, node.attrs.sget("href"))

    def _read_raised(self, node: LexborNode, inherited: _Inherited) -> None:
        text = _SPACES.sub(" ", node.text())
        if words := self._line_within(node, inherited):
            text = " " * text.startswith(" ") + words + " " * text.endswith(" ")
            if not is_link(node) and words not in self.page.note_marks:
                self.maybe_cents[len(self.words.pieces)] = text
        self.words.add(text, is_bold=True, is_raised=True)

    def _within(self, node: LexborNode, inherited: _Inherited) -> list[Block]:
        return _blocks_in(node, self.page, inherited._replace(takes_notes=False))

    def _line_within(self, node: LexborNode, inherited: _Inherited) -> str:
        blocks = self._within(node, inherited)
        self.pictures += pictures_among(blocks)
        return on_one_line(blocks)

    def _read_block(self, node: LexborNode, tag: str, inherited: _Inherited) -> None:
        if tag == "table":
            self.blocks += self._table(node, inherited._replace(is_bold=False))
        elif tag == "pre":
            self.blocks += _preformatted(node)
        elif tag == "figcaption":
            self.blocks += [
                each if each.grid or each.picture else replace(each, type="CAPTION")
                for each in self._within(node, inherited)
            ]
        elif tag == "blockquote" and not _INDENT_STYLE.search(node.attrs.sget("style")):
            self.blocks += map(_as_quoted, _blocks_in(node, self.page, inherited))
        elif tag[0] == "h" and tag[1:].isdecimal():
            self.words.add(self._line_within(node, inherited))
            self.end_paragraph(int(tag[1]))
        else:
            self.read_children(node, inherited)
            self.end_paragraph()

    def _table(self, table: LexborNode, inherited: _Inherited) -> list[Block]:
        captions = [self._line_within(part, inherited) for part in table.iter() if part.tag == "caption"]
        rows, contents = list(placed_rows(table)), []
        for at, row in enumerate(rows):
            for node, column, down, across in row.cells:
                blocks = self._within(node, inherited)
                if blocks := blocks if without_pictures(blocks) else _alt_text(node) + blocks:
                    is_bold = all(block.is_bold for block in blocks) or node.tag == "th"
                    contents.append((FileCell(at, column, "", is_bold, down, across), blocks))
        blocks = table_blocks(contents, [*(row.is_header for row in rows), False].index(False))
        return [*(Block("CAPTION", text) for text in captions if text), *blocks]


def _as_quoted(block: Block) -> Block:
    """Marks the block as quoted, since in a mail it is someone else's words."""
    block = replace(block, quote_depth=block.quote_depth + 1)
    if block.type == "TEXT":
        return replace(block, text=f"> {block.text}", is_bold=False, detail="quoted")
    return replace(block, detail="quoted") if block.grid else block


def _list_style(node: LexborNode) -> str:
    found = _LIST_STYLE.search(node.attrs.sget("style"))
    letter = found and ("i" if found[2] == "roman" else "a")
    return (
        (letter.upper() if found[1] == "upper" else letter) if found and letter else node.attrs.sget("type")
    )


def _alt_text(cell: LexborNode) -> list[Block]:
    """The alt text of a cell that has only pictures, since a tick or a cross is often one."""
    words = clean_typed(" ".join(each.attrs.sget("alt") for each in cell.css("img")))
    return [Block("TEXT", words)] if 0 < len(words) <= _LONGEST_ICON_NAME else []


def _control_text(node: LexborNode) -> str:
    """A line break, or the state of a form's field."""
    if node.tag == "select":
        chosen = node.css_first("option[selected]")
        return f" {_SPACES.sub(' ', chosen.text())} " if chosen else " "
    kind = node.attrs.sget("type", "text").lower()
    if kind in ("checkbox", "radio"):
        return " ☒ " if "checked" in node.attrs else " ☐ "
    return "\n" if node.tag == "br" else f" {node.attrs.sget('value') if kind == 'text' else ''} "


def _preformatted(node: LexborNode) -> list[Block]:
    for line_break in node.css("br"):
        line_break.replace_with("\n")
    lines = (" " * (len(line) - len(line.lstrip())) + clean_typed(line) for line in node.text().split("\n"))
    return [Block("TEXT", text) for each in re.split(r"\n\s*\n", "\n".join(lines)) if (text := each.strip())]
