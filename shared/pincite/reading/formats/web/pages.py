"""Web pages, which are cited by section, and the HTML within other files."""

from collections.abc import Mapping

from selectolax.lexbor import LexborHTMLParser

from pincite.models.pages import DocumentText
from pincite.reading.characters import clean_typed
from pincite.reading.formats.blocks import Block, with_cited_places, without_pictures
from pincite.reading.formats.left_out import LeftOut
from pincite.reading.formats.web.content import readable_content
from pincite.reading.formats.web.flow import page_blocks
from pincite.reading.formats.web.pictures import Files
from pincite.reading.formats.web.styles import looks_of, style_rules
from pincite.reading.formats.writing import Division, DocumentWriter
from pincite.reading.text_files import checked
from pincite.settings.limits import Limits
from pincite.text.decoding import decode_web_page
from pincite.text.nesting import is_nested_too_deeply

_ONLY_SCRIPTS = "Its text may be drawn by scripts, which are not run: print the page as a PDF, and add that."


def parsed(html: str, *, scripting: bool = False) -> LexborHTMLParser:
    if is_nested_too_deeply(html):
        raise RecursionError  # parsing would end the same way, much later
    return LexborHTMLParser(html, scripting=scripting)


def read_web_page(data: bytes, name: str, limits: Limits, files: Files | None = None) -> DocumentText:
    html, warnings = checked(decode_web_page(data), name, limits.max_document_characters)
    page, left_out = parsed(html, scripting=True), LeftOut()
    title, has_scripts = page.css_first("head > title"), bool(page.css_first("script"))
    rules = list(style_rules(page))
    looks = looks_of(page, rules)
    content = readable_content(page, rules, left_out, is_on_the_web=True)
    blocks = page_blocks(content, looks, files) if content else []
    writer = DocumentWriter(name, limits.max_document_characters)
    writer.write(Division(with_cited_places(blocks)))
    warnings += left_out.about_text() + [_ONLY_SCRIPTS] * (has_scripts and not without_pictures(blocks))
    return writer.finish("html", clean_typed(title.text()) if title else "", warnings)


def fragment_blocks(html: str, left_out: LeftOut, files: Mapping[str, bytes] | None = None) -> list[Block]:
    """Reads a mail's body or a Word file's imported part. `files` holds its pictures by address."""
    page = parsed(html)
    rules = list(style_rules(page))
    looks = looks_of(page, rules)
    if not (content := readable_content(page, rules, left_out, is_on_the_web=False)):
        return []
    return page_blocks(content, looks, (files or {}).get)
