"""Cutting a web page down to what a person reads on it."""

import re

from selectolax.lexbor import LexborHTMLParser, LexborNode

from pincite.reading.formats.left_out import LeftOut
from pincite.reading.formats.web.collapsed import CollapsedParts, collapsed_parts, name_words
from pincite.reading.formats.web.styles import Rule, has_backgrounds, hidden_and_struck

_NEVER_TEXT = (
    "script, style, template, svg, canvas, iframe, object, embed, audio, video, map, datalist, rt, rp, "
    "annotation, annotation-xml, title, noframes"
)
_DIALOGS = "dialog:not([open]), [role=dialog], [role=alertdialog]"
_MENUS = (
    "nav, menu, search, [role=navigation], [role=menu], [role=menubar], [role=search], [role=toolbar], "
    "[role=contentinfo], body > footer, main ~ footer"
)
_MENU_WORD = re.compile(
    r"(?:top|main|side|sub|mega|site)?(?:nav(?:bar|box|igation|links?)?|menu(?:bar|item)?s?)|sidebar|toc|skip"
    r"|breadcrumbs?|header|footer|aside|share|social|related|pagination|banner|edit(?:section|link)?"
    r"|catlinks|headerlink"
)
_CONSENT_NAME = re.compile(
    r"cookie[-_]?(?:banner|bar|notice|consent|popup)|consent[-_]?(?:banner|popup)", re.I
)
_AMOUNT = re.compile(r"[$€£¥] ?\d|\d ?[%€]")
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_TABLE_PARTS = ("thead", "tbody", "tfoot", "tr", "th", "td")
_MENU_LINK_SHARE = 0.6
_LEAST_MAIN_SHARE = 0.25
"""A `main` with less than this share of the page's text is misplaced, and is ignored."""


def readable_content(
    page: LexborHTMLParser, rules: list[Rule], left_out: LeftOut, *, is_on_the_web: bool
) -> LexborNode | None:
    """Changes the page in place. Menus and collapsed parts are looked for only on the web, not in a mail."""
    if (body := page.body) is None:
        return None
    is_paper_white = not has_backgrounds(page)
    collapsed = collapsed_parts(page, rules) if is_on_the_web else CollapsedParts()
    _remove(body.css(_NEVER_TEXT))
    if is_on_the_web:
        _remove([node for node in body.css(_DIALOGS) if node.mem_id not in collapsed.named])
        _remove(body.css(_MENUS))
        _remove(
            [node for node in body.css("header, footer, aside, [class], [id]") if _is_menu(node, collapsed)]
        )
        mains = [each for each in body.css("main, [role=main]") if "hidden" not in each.attrs]
        if mains and _length(mains[0]) >= _LEAST_MAIN_SHARE * _length(body):
            body = mains[0]
    else:
        _remove(body.css("dialog:not([open])"))
    hidden, struck = hidden_and_struck(page, rules, is_paper_white, collapsed.opens)
    within = {node.mem_id for node in body.traverse()} - {body.mem_id}
    left_out.hidden |= _empty([node for node in hidden if node.mem_id in within])
    left_out.struck |= _empty([node for node in struck if node.mem_id in within])
    return body


def _length(node: LexborNode) -> int:
    return len("".join(node.text().split()))


def _is_menu(node: LexborNode, collapsed: CollapsedParts) -> bool:
    """A menu has a class or id that says so, is mostly links, and holds no data."""
    is_consent = bool(_CONSENT_NAME.search(f"{node.attrs.sget('class')} {node.attrs.sget('id')}"))
    if not (is_consent or any(map(_MENU_WORD.fullmatch, name_words(node)))):
        return False
    if node.tag in ("body", "main", "article", *_HEADINGS) or node.css_first("h1, main"):
        return False
    # A button that expands an answer holds the question, so it is content.
    links = [each for each in node.css("a[href], button") if each.mem_id not in collapsed.controls]
    is_linked = 0 < _MENU_LINK_SHARE * _length(node) <= sum(map(_length, links))
    return is_consent or (is_linked and not _holds_data(node, links))


def _holds_data(node: LexborNode, links: list[LexborNode]) -> bool:
    """Whether it is in or holds a table with a header, or has amounts outside its links."""
    table = node
    while table.tag in _TABLE_PARTS and table.parent:
        table = table.parent
    amounts = len(_AMOUNT.findall(node.text())) - sum(len(_AMOUNT.findall(each.text())) for each in links)
    return amounts > 0 or table.css_first("th + th") is not None


def _remove(nodes: list[LexborNode]) -> None:
    for node in nodes:
        node.decompose(recursive=False)


def _empty(nodes: list[LexborNode]) -> bool:
    """Removes the nodes, and says whether any had words. A cell is only emptied, to keep the columns."""
    had_words = any(any(map(str.isalnum, node.text())) for node in nodes)
    for node in nodes:
        _remove(list(node.iter(include_text=True)) if node.tag in ("td", "th") else [node])
    return had_words
