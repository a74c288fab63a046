"""What a page's own style sheets do to its text: hide it, strike it, raise it or set it in a font."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

import tinycss2
from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError

from pincite.reading.markup import HIDING_STYLE, STRIKING_STYLE

_SHOWING_STYLE = re.compile(r"display\s*:(?!\s*none)|visibility\s*:\s*visible", re.IGNORECASE)
# Opacity 0 in a style sheet does not count, since that is how text waits to fade in.
_SWITCHED_OFF = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_OFF_SCREEN = re.compile(r"(?<![\w-])(?:left|top|text-indent)\s*:\s*-\d{4,}|clip\s*:\s*rect\(\s*[01]", re.I)
_SELECTOR = re.compile(r"(?:[^,()]|\([^()]*\))+")
_IMPORTANT = re.compile(r"(?:display|visibility)\s*:[^;]*!\s*important", re.IGNORECASE)
_BOXES = re.compile(r"display\s*:\s*(?:inline-)?(?:flex|grid)", re.IGNORECASE)
_WHITE_TEXT = re.compile(r"(?<![\w-])color\s*:\s*(?:white|#fff(?:fff)?)\b", re.IGNORECASE)
_GROUND = re.compile(
    r"(?:background(?:-color|-image)?\s*[:=]|bgcolor\s*=)(?![\s\"']*(?:white|#fff(?:fff)?)\b)", re.I
)
_LOOK = re.compile(r"(?<![\w-])(font(?:-family|-size)?|vertical-align|position|top|bottom)\s*:([^;!]*)", re.I)
_FAMILY_IN_FONT = re.compile(r"\d(?:p[tx]|r?em|%)(?:\s*/\s*\S+)?\s+(.+)")
_LIFT = re.compile(r"(?:[3-9]|[1-9]\d)(?:\.\d+)?(?:p[xt]|%)|(?:0?\.[2-9]\d*|1(?:\.\d+)?)(?:r?em|ex)")
"""The offsets that count as raised. A smaller one only aligns the text."""
_SMALLER = re.compile(r"[1-7]\d%|0?\.[1-7]\d*em|smaller")
_STATE = re.compile(
    r":(?:checked|target|hover|focus(?:-within)?)|\[open\]"
    r"|(?<=[\w\]])\.(?:is-)?(?:open(?:ed)?|active|expanded|show)(?![\w-])"
)

Rule = tuple[str, str]


class TextStyle(NamedTuple):
    font: str = ""
    is_raised: bool = False
    is_at_top: bool = False
    """It is aligned with the top of its line, which raises it only if its neighbours are larger."""


def style_rules(page: LexborHTMLParser) -> Iterator[Rule]:
    """Each selector with its declarations. Rules for print or for certain screens are left out."""
    for sheet in page.css("style:not([media]), style[media=all], style[media=screen]"):
        for rule in tinycss2.parse_stylesheet(sheet.text(), skip_comments=True, skip_whitespace=True):
            if rule.type == "qualified-rule":
                yield tinycss2.serialize(rule.prelude), tinycss2.serialize(rule.content)
            elif rule.type == "at-rule" and rule.lower_at_keyword == "media" and rule.content:
                # Text that is visible on any size of screen is kept.
                for inner in tinycss2.parse_rule_list(rule.content, skip_comments=True, skip_whitespace=True):
                    if inner.type == "qualified-rule" and _SHOWING_STYLE.search(
                        tinycss2.serialize(inner.content)
                    ):
                        yield tinycss2.serialize(inner.prelude), "display: block"


def hidden_and_struck(
    page: LexborHTMLParser, rules: list[Rule], is_paper_white: bool, opens: Callable[[LexborNode], bool]
) -> tuple[list[LexborNode], list[LexborNode]]:
    """The hidden elements, and the struck ones. Also puts a space between the children of a flex box."""
    hidden = {node.mem_id: node for node in page.css("[hidden]:not([hidden=until-found])") if not opens(node)}
    struck = page.css("del, s, strike")
    styled = _in_cascade_order(page, rules, _affects_visibility)
    styled.sort(key=lambda rule: bool(_IMPORTANT.search(rule[1])))
    for nodes, style, is_inline in styled:
        is_white = is_paper_white and _WHITE_TEXT.search(style)
        is_faint = is_inline and HIDING_STYLE.search(style) and not _sizes_its_text(nodes[0])
        if _SWITCHED_OFF.search(style):
            hidden |= {node.mem_id: node for node in nodes if not opens(node)}
        elif is_white or is_faint or _OFF_SCREEN.search(style):
            hidden |= {node.mem_id: node for node in nodes}
        elif _SHOWING_STYLE.search(style):
            for node in (each for each in nodes if "hidden" not in each.attrs):
                hidden.pop(node.mem_id, None)
        for child in (child for node in nodes for child in list(node.iter())) if _BOXES.search(style) else ():
            child.insert_after(" ")
        struck += nodes if STRIKING_STYLE.search(style) else []
    return list(hidden.values()), struck


def looks_of(page: LexborHTMLParser, rules: list[Rule]) -> dict[int, TextStyle]:
    """The font and raising of each styled element, by `mem_id`."""
    declared: dict[int, dict[str, str]] = {
        node.mem_id: {"font-family": node.attrs.sget("face")} for node in page.css("font[face]")
    }
    for nodes, style, _ in _in_cascade_order(page, rules, _LOOK.search):
        own = {name.lower(): value.lower().strip() for name, value in _LOOK.findall(style)}
        if family := _FAMILY_IN_FONT.search(own.pop("font", "")):
            own.setdefault("font-family", family[1])
        for node in nodes if own else ():
            declared.setdefault(node.mem_id, {}).update(own)
    return {id: _look(own) for id, own in declared.items()}


def _look(style: dict[str, str]) -> TextStyle:
    alignment, size = style.get("vertical-align", ""), style.get("font-size", "")
    lifts = [alignment]
    if style.get("position") == "relative":
        lifts += [style.get("bottom", ""), style.get("top", "").partition("-")[2]]
    is_at_top = alignment in ("top", "text-top")
    is_raised = (size and any(map(_LIFT.match, lifts))) or (is_at_top and _SMALLER.match(size))
    font = style.get("font-family", "").partition(",")[0].strip()
    return TextStyle(font, alignment == "super" or bool(is_raised), is_at_top)


def shown_on_request(page: LexborHTMLParser, rules: list[Rule]) -> Iterator[LexborNode]:
    """The elements that a rule reveals once something is ticked, hovered over or opened."""
    for selectors, style in rules:
        for one in _SELECTOR.findall(selectors) if _SHOWING_STYLE.search(style) else ():
            if _STATE.search(one):
                yield from matching(page, _STATE.sub("", one))


def has_backgrounds(page: LexborHTMLParser) -> bool:
    """Whether the page may have a background against which white text shows."""
    return bool(_GROUND.search(page.html or "") or page.css_first("link[rel=stylesheet]"))


def _in_cascade_order(
    page: LexborHTMLParser, rules: list[Rule], matters: Callable[[str], object]
) -> list[tuple[list[LexborNode], str, bool]]:
    """Each rule's elements, its declarations, and whether it is inline. A later rule wins."""
    each_rule = [
        (one, style) for selectors, style in rules if matters(style) for one in _SELECTOR.findall(selectors)
    ]
    each_rule.sort(key=lambda rule: _specificity(rule[0]))
    styled = [(matching(page, one), style, False) for one, style in each_rule]
    return styled + [([node], node.attrs.sget("style"), True) for node in page.css("[style]")]


def _specificity(selector: str) -> tuple[int, ...]:
    return (
        selector.count("#"),
        sum(map(selector.count, ".[:")),
        len(re.findall(r"(?:^|[\s>+~])[a-z]", selector)),
    )


def _sizes_its_text(node: LexborNode) -> bool:
    """Whether a font size of 0 only closes the gaps between children that set their own size."""
    is_sized = "font-size" in node.attrs.sget("style")
    return is_sized and any(each.mem_id != node.mem_id for each in node.css("[style*=font-size]"))


def _affects_visibility(style: str) -> bool:
    return any(
        each.search(style)
        for each in (_SWITCHED_OFF, _SHOWING_STYLE, _OFF_SCREEN, _WHITE_TEXT, STRIKING_STYLE)
    )


def matching(page: LexborHTMLParser, selector: str) -> list[LexborNode]:
    try:
        return page.css(selector)
    except SelectolaxError:  # a browser ignores such a rule too
        return []
