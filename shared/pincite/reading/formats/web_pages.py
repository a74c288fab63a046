"""Web pages, which are cited by section."""

import re
from dataclasses import dataclass, field, replace

from selectolax.lexbor import LexborHTMLParser, LexborNode

from pincite.models.pages import DocumentText
from pincite.reading.characters import clean_typed
from pincite.reading.formats.blocks import Block, Words, on_one_line, with_places
from pincite.reading.formats.cells import (
    FileCell,
)
from pincite.reading.formats.drawings import LeftOut
from pincite.reading.formats.html_cells import placed_rows, whole_number
from pincite.reading.formats.list_numbers import list_number
from pincite.reading.formats.typeset_tables import table_blocks
from pincite.reading.formats.web_content import readable_content
from pincite.reading.formats.writing import Division, DocumentWriter
from pincite.reading.text_files import decoded
from pincite.reading.warnings import HIDDEN, STRUCK
from pincite.settings.limits import Limits

_BLOCKS = frozenset(
    "address article aside blockquote body caption center dd details div dl dt fieldset figcaption figure "  # noqa: SIM905
    "footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li main nav ol p section summary ul".split()
)
_BOLD_TAGS = ("b", "strong", "th")
_BOLD_STYLE = re.compile(r"font(?:-weight)?\s*:[^;]*(?:bold|\b[6-9]00\b)", re.IGNORECASE)
_RAISED_STYLE = re.compile(r"vertical-align\s*:\s*super", re.IGNORECASE)
_LIST_STYLE = re.compile(r"list-style(?:-type)?\s*:\s*(lower|upper)-(alpha|latin|roman)")
_LONGEST_ICON_NAME = 20
_SPACES = re.compile(r"\s+")
_ONLY_SCRIPTS = "Its text may be drawn by scripts, which are not run: print the page as a PDF, and add that."


def read_web_page(data: bytes, name: str, limits: Limits) -> DocumentText:
    html, warnings = decoded(data, name, limits.max_document_characters)
    page = LexborHTMLParser(html, scripting=True)
    title, has_scripts = page.css_first("head > title"), bool(page.css_first("script"))
    blocks, left_out = _page_blocks(page, has_menus=True)
    writer = DocumentWriter(name, limits.max_document_characters)
    writer.write(Division(with_places(blocks)))
    warnings += left_out + [_ONLY_SCRIPTS] * (has_scripts and not blocks)
    return writer.finish("html", clean_typed(title.text()) if title else "", warnings)


def mail_blocks(html: str) -> tuple[list[Block], list[str]]:
    return _page_blocks(LexborHTMLParser(html), has_menus=False)


def _page_blocks(page: LexborHTMLParser, *, has_menus: bool) -> tuple[list[Block], list[str]]:
    """With the warnings about what was left out."""
    left_out = LeftOut()
    content = readable_content(page, left_out, has_menus=has_menus)
    blocks = _blocks_in(content, is_bold=False) if content else []
    return blocks, [HIDDEN.format("it")] * left_out.hidden + [STRUCK.format("it")] * left_out.struck


def _blocks_in(node: LexborNode, is_bold: bool) -> list[Block]:
    flow = _Flow()
    flow.read_children(node, is_bold)
    flow.end_paragraph()
    return flow.blocks


@dataclass
class _Flow:
    blocks: list[Block] = field(default_factory=list)
    words: Words = field(default_factory=Words)
    lead: str = ""
    """The bullet or number of the next paragraph."""

    def end_paragraph(self, level: int | None = None) -> None:
        if blocks := self.words.blocks(level, self.lead):
            self.blocks += blocks
            self.lead = ""
        self.words = Words()

    def read_children(self, node: LexborNode, is_bold: bool) -> None:
        step = -1 if node.tag == "ol" and "reversed" in node.attrs else 1
        number = (
            whole_number(node, "start", 1 if step > 0 else sum(each.tag == "li" for each in node.iter()))
            - step
        )
        for child in node.iter(include_text=True):
            if child.is_text_node:
                self.words.add(_SPACES.sub(" ", child.text_content or ""), is_bold=is_bold)
            elif child.tag == "li":
                self.end_paragraph()
                number = whole_number(child, "value", number + step)
                self.lead = f"{list_number(number, _list_style(node))}." if node.tag == "ol" else "•"
                self._read(child, is_bold)
                self.lead = ""
            elif child.is_element_node:
                self._read(child, is_bold)

    def _read(self, node: LexborNode, is_bold: bool) -> None:
        tag, style = node.tag or "", node.attrs.sget("style")
        is_bold = is_bold or tag in _BOLD_TAGS or bool(_BOLD_STYLE.search(style))
        if tag == "sup" or _RAISED_STYLE.search(style):
            self.words.add(_SPACES.sub(" ", node.text()), is_bold=True, is_raised=True)
        elif tag in ("br", "input", "select", "noscript"):
            self.words.add(_shown_by(node))
        elif tag in ("table", "pre") or tag in _BLOCKS:
            self.end_paragraph()
            self._read_block(node, tag, is_bold)
        else:
            self.read_children(node, is_bold)

    def _read_block(self, node: LexborNode, tag: str, is_bold: bool) -> None:
        if tag == "table":
            self.blocks += _table(node)
        elif tag == "pre":
            self.blocks += _preformatted(node)
        elif tag == "figcaption":
            self.blocks += [
                replace(each, type="CAPTION") for each in _blocks_in(node, is_bold) if not each.grid
            ]
        elif tag == "blockquote":
            # In a mail they are someone else's words.
            quoted = _blocks_in(node, is_bold)
            self.blocks += [
                each
                if each.type != "TEXT"
                else replace(each, text=f"> {each.text}", is_bold=False, detail="quoted")
                for each in quoted
            ]
        elif tag[0] == "h" and tag[1:].isdecimal():
            self.words.add(on_one_line(_blocks_in(node, is_bold)))
            self.end_paragraph(int(tag[1]))
        else:
            self.read_children(node, is_bold)
            self.end_paragraph()


def _list_style(node: LexborNode) -> str:
    found = _LIST_STYLE.search(node.attrs.sget("style"))
    letter = found and ("i" if found[2] == "roman" else "a")
    return (
        (letter.upper() if found[1] == "upper" else letter) if found and letter else node.attrs.sget("type")
    )


def _pictured(cell: LexborNode) -> list[Block]:
    """A tick or a cross is often a picture."""
    words = clean_typed(" ".join(each.attrs.sget("alt") for each in cell.css("img")))
    return [Block("TEXT", words)] if 0 < len(words) <= _LONGEST_ICON_NAME else []


def _shown_by(node: LexborNode) -> str:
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


def _table(table: LexborNode) -> list[Block]:
    captions = [on_one_line(_blocks_in(part, False)) for part in table.iter() if part.tag == "caption"]
    rows, contents = list(placed_rows(table)), []
    for at, row in enumerate(rows):
        for node, column, down, across in row.cells:
            if blocks := _blocks_in(node, is_bold=False) or _pictured(node):
                is_bold = all(block.is_bold for block in blocks) or node.tag == "th"
                contents.append((FileCell(at, column, "", is_bold, down, across), blocks))
    blocks = table_blocks(contents, [*(row.is_header for row in rows), False].index(False))
    return [*(Block("CAPTION", text) for text in captions if text), *blocks]
