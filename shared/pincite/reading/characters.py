"""Characters as they should be stored, and text layers that are not text at all."""

import re
import unicodedata

RIGHT_TO_LEFT = re.compile("[\u0590-\u065f\u066e-\u06ef\u06fa-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
UNKNOWN = "\ufffd"

_CONTROLS = "\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f"
_INVISIBLE = "\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff\ufffe\uffff\U000e0000-\U000e007f"
_PRIVATE = "\ue000-\uf8ff\U000f0000-\U0010ffff"
# Ligatures, radicals that stand for the same Han character, and the shaped forms of Hebrew and Arabic.
_SHAPED = "\u2f00-\u2fd5\ufb00-\ufdff\ufe70-\ufefc"
_COMBINING = "\u0300-\u036f\u3099\u309a"
_LOOSE_ACCENTS = {"¨": "\u0308", "´": "\u0301", "ˆ": "\u0302", "˜": "\u0303", "ˇ": "\u030c"}
# Symbol and Wingdings, which word processors use for bullets and tick boxes, have no Unicode map.
_SYMBOLS = str.maketrans(
    dict.fromkeys("\uf0b7\uf0a7\uf06c\uf06e\uf076\uf0d8\uf09f\uf0a1\uf075", "•")
    | dict.fromkeys("\uf0a8\uf06f\uf071", "☐")
    | dict.fromkeys("\uf0fe\uf0fd\uf078", "☒")
    | {
        "\uf0fc": "✓",
        "\uf0b0": "°",
        "\uf0b1": "±",
        "\uf0a3": "≤",
        "\uf0b3": "≥",
        "\uf0b4": "×",
        "\uf02d": "−",
    }
    | {"\uf0fb": "✗"}
    | {"\uf06d": "µ", "\uf0d2": "®", "\uf0e2": "®", "\uf0d4": "™", "\uf0e4": "™", "\uf020": ""}
)

_ACCENTS = "".join(_LOOSE_ACCENTS)
UNCLEAN = re.compile(f"[{_CONTROLS}{_INVISIBLE}{_PRIVATE}{_SHAPED}{_COMBINING}{_ACCENTS}\ud800-\udfff]")
_DROPPED = re.compile(f"[{_INVISIBLE}]")
_UNMAPPED = re.compile(f"[{_CONTROLS}{_PRIVATE}\ud800-\udfff]")
UNMAPPED_SIGN = re.compile(f"[\x00-\x1f\x7f-\x9f\ue000-\uf8ff{UNKNOWN}](?<![\r\n])(?= ?[\\d$€£.])")
"""A glyph without a meaning, before a figure."""
_SHAPES = re.compile(f"[{_SHAPED}]+")
_ACCENT_FIRST = re.compile(f"([{_ACCENTS}])([aeiouyncszrAEIOUYNCSZR])")
_GLYPH_NAMES = re.compile(r"\(cid:\d{1,5}\)|(?:/[A-Za-z]{1,3}[0-9A-F]{1,4}\b){3,}")
_RAISED = str.maketrans("0123456789+-−–()abcdefghijklmnop", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁽⁾ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖ")
_NUMBERS = re.compile(r"[-+−–]?\d+\)?(?:,\d+\)?)*")
_MARKS = re.compile(r"(?:[-+−–*†‡,;()]*(?:\d|[a-p](?![a-z])))+[*†‡,;)]*")
_ORDINAL_ENDINGS = ("e", "o")
# A subset font without a map numbers its glyphs from "!" on.
_FIRST_CODES = "!\"#$%&'*+;<>?@"


def clean(word: str) -> str:
    """Ligatures spelled out and invisible characters gone. A glyph that means nothing becomes UNKNOWN."""
    if not UNCLEAN.search(word):
        return word
    word = word.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")
    word = _UNMAPPED.sub(UNKNOWN, _DROPPED.sub("", word).translate(_SYMBOLS))
    word = _SHAPES.sub(lambda found: unicodedata.normalize("NFKC", found[0]).replace(" ", ""), word)
    word = _ACCENT_FIRST.sub(lambda found: found[2] + _LOOSE_ACCENTS[found[1]], word)
    return unicodedata.normalize("NFC", word)


def as_raised(text: str, after_figure: bool) -> str:
    """Small raised characters as superscripts, so that 10³ is not 103, nor 48¹⁾ 481."""
    is_mark = (_MARKS if after_figure else _NUMBERS).fullmatch(text) and text not in _ORDINAL_ENDINGS
    return text.translate(_RAISED) if is_mark else text


def dingbat(sign: str) -> str:
    """A dingbat that opens a line: a tick, a box or a trend, or else some kind of bullet."""
    if sign < "\u0100":  # an unknown font, which may be laid out like Wingdings
        sign = chr(0xF000 + ord(sign)).translate(_SYMBOLS)
    return sign if sign in "☐☒✓✗↑↓" else "•"


def clean_line(text: str) -> str:
    return " ".join(clean(text.replace("\0", "")).split())


def clean_typed(text: str) -> str:
    """Cleans text that was typed rather than printed, and puts it on one line. Icons are dropped."""
    if UNCLEAN.search(text):
        text = unicodedata.normalize("NFC", _UNMAPPED.sub("", _DROPPED.sub("", text).translate(_SYMBOLS)))
    return " ".join(text.split())


def is_garbled(text: str) -> bool:
    """Whether a page's text is mostly the numbers of its glyphs rather than what they show."""
    visible = len(text) - text.count(" ")
    unknown = text.count(UNKNOWN)
    if "(cid:" in text or text.count("/") > visible / 12:
        unknown += sum(map(len, _GLYPH_NAMES.findall(text)))
    if unknown >= 4 and (
        unknown > 0.25 * visible or (unknown > 0.1 * visible and unknown > 2 * text.count(" "))
    ):
        return True  # in the second case, the unknown glyph is the space
    opening = text[:2000]
    signs = [opening.count(sign) for sign in _FIRST_CODES]
    return sum(map(bool, signs)) >= 9 and sum(signs) > 0.3 * len(opening)


def reads_backwards(text: str) -> bool:
    """Whether most letters are of a right-to-left script."""
    return not text.isascii() and 2 * len(RIGHT_TO_LEFT.findall(text)) > sum(map(str.isalpha, text))
