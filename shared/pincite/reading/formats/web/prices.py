"""Prices with raised cents, which must be told from footnote marks: $32⁵⁰ is $32.50."""

import re

from selectolax.lexbor import LexborNode

from pincite.reading.formats.web.collapsed import name_words
from pincite.reading.formats.web.styles import TextStyle

_CURRENCY = r"(?:[$€£¥₹]|\b(?:USD|EUR|GBP|CHF|kr|zł|Kč)\b)"
_WHOLE = r"(?<![\d.,])(?P<whole>\d{1,3}(?:[ ,.'’]\d{3})+|\d+)(?P<point>[.,]?)"
_WITH_CURRENCY = re.compile(rf"{_CURRENCY} *{_WHOLE}$")
_WITHOUT_CURRENCY = re.compile(rf"{_WHOLE}$")
_CURRENCY_AFTER = re.compile(rf" *{_CURRENCY}(?! ?\d)")
_CENTS = re.compile(r"\d\d ?")
_CENTS_WORDS = {"cent", "cents", "fraction", "decimal", "decimals", "pence"}
_NEAR = 6


def join_cents(pieces: list[str], candidates: dict[int, str]) -> None:
    """Rewrites cents among a paragraph's `pieces`. `candidates` has the original text of each, by index."""
    for at, digits in candidates.items():
        before, after = "".join(pieces[max(at - _NEAR, 0) : at]), "".join(pieces[at + 1 : at + _NEAR])
        pattern = _WITHOUT_CURRENCY if _CURRENCY_AFTER.match(after) else _WITH_CURRENCY
        if _CENTS.fullmatch(digits) and (price := pattern.search(before[-40:])):
            pieces[at] = ("" if price["point"] else "," if "." in price["whole"] else ".") + digits


def may_be_cents(node: LexborNode, text: str, look: TextStyle) -> bool:
    """Two digits that are not visibly raised may be cents too: an external style sheet may raise them."""
    return bool(_CENTS.fullmatch(text)) and (look.is_at_top or not _CENTS_WORDS.isdisjoint(name_words(node)))


def note_marks(content: LexborNode) -> set[str]:
    """The raised numbers that open a paragraph, which are the marks of the page's footnotes."""
    return {
        each.text().strip()
        for each in content.css(":is(p, div, li, td, small) > sup:first-child")
        if not (each.prev and each.prev.text().strip())
    }


def is_link(node: LexborNode) -> bool:
    """A footnote's mark is often a link, and cents never are."""
    outer = node.parent
    return bool(node.css_first("a[href]") or (outer and outer.tag == "a" and outer.text() == node.text()))
