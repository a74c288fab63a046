"""What a few words look like: a figure, a date, a list marker, a caption."""

import re
from functools import lru_cache

from pincite.text.words import YEAR

FIGURES_IN_A_ROW = re.compile(r"[-−(]?\d+\.\d\S{0,12}(?: [-−]?\d+\.\d\S{0,12})+")
CURRENCY = frozenset(["$", "€", "£", "¥", "₹", "₩", "US$", "A$", "C$", "R$", "S$", "HK$", "($", "$("])
CLOSER = re.compile(r"\) ?%?|% ?\)?")
NOTE_MARK = re.compile(r"(?:\([a-z\d]{1,2}\),? ?){1,4}|[*†‡®™⁰¹²³⁴⁵⁶⁷⁸⁹]{1,3}")
_BULLETS = "•◦▪▫■□●○◆◇►▶➢➤‣⁃·∙✓✔☐☒\ufffd"
BULLET = re.compile(f"[{_BULLETS}o*–—-]")
_NUMBERING = r"\(?(?:\d{1,3}|[a-zA-Z]|[ivxIVX]{1,5})[.)]|\[[\w+⁺]{0,8}\d[a-z]?\]|[⁰¹²³⁴⁵⁶⁷⁸⁹]{1,3}|[*†‡]{1,3}"
ENUMERATOR = re.compile(
    rf"{_NUMBERING}|[A-Z]?\d{{0,2}}(?:\.\d{{1,2}}){{1,4}}\.?|\d{{1,2}}|[A-Za-z§]{{1,9}} \d{{1,2}}[A-Z]?[.:]"
)
ITEM_START = re.compile(rf"[{_BULLETS}]|(?:[*–-]|{_NUMBERING}) |[（(]?[一二三四五六七八九十\d]{{1,2}}[、）]")
SENTENCE_END = re.compile(r"[.!?:;。！？：；؟][\"'”’)）」]?[⁰¹²³⁴⁵⁶⁷⁸⁹]{0,3}$")
CAPTION = re.compile(
    r"(?:fig(?:ure|ura)?|tab(?:le|la|elle|leau|ella|ela)?|abb(?:ildung)?|chart|exhibit|plate|listing|[图圖図表])"
    r"\.? ?(?:[A-Z]{0,2}[-–.]?\d{1,3}(?:[-–.]\d{1,3}){0,2}[a-z]?|[IVX]{1,5}\b)"
    r"(?:[.:：](?!\d)| ?[-–—|](?!\d)| (?-i:[^a-z])|$)",
    re.IGNORECASE,
)
SCALE_NOTE = re.compile(
    r"\b(?:in|en|of) (?:\S{1,12} )?(?:thousands|millions|billions|percent|mill?ones|miles|tausend|mio)\b"
    r"|\((?:\S{1,8} )?(?:thousands|millions?|billions?|['’]?000s?)\b|[单単單]位[:：]",
    re.IGNORECASE,
)
CONTINUED = re.compile(r"\bcont(?:inued|['’]d|inuación|\.)|\bfortsetzung|\(suite\)|续表|続き", re.IGNORECASE)

_MATHEMATICS = re.compile("[=+|^α-ωΓ-Ω←-⇿∀-⋿⟨⟩\U0001d400-\U0001d7ff]")
_RELATION = re.compile("[=≈≠≡∈⊂⊆∑∏∫→⇒⇔]")
_LONG_WORD = re.compile(r"[A-Za-zÀ-ÿ]{4,}|[\u0400-\u06ff\u2e80-\ud7ff]+")
_NOTE = r"(?: ?(?:\((?:\w{1,2}|±?\d{0,3}\.\d{1,3}|[-−])\)|± ?\d{0,3}\.?\d{1,3}|[*†‡⁰¹²³⁴⁵⁶⁷⁸⁹]))"
_FIGURE = re.compile(
    r"[-+−–±<>≤≥~($€£¥₹₩ ]{0,5}(?:[A-Z]{1,2}\$ ?)?[.,]?[\d¼½¾][\d¼½¾.,/:'’ –-]{0,24}"
    rf"(?:[)%\"”°€ ]{{0,4}}|[a-zA-Z]{{1,3}}\)?){_NOTE}{{0,3}}"
    r"|[$€£¥]? ?[-–—−]{1,3} ?%?|(?i:n/?[am]|n\.[am]\.|nil)"
)
_PERIOD = re.compile(
    rf"(?:{YEAR}(?: ?[-–/] ?(?:{YEAR}|\d\d)?)?[A-Z]?"
    rf"|\d\d?[./]\d\d?[./](?:{YEAR}|\d\d)|[1-4][QH]\d\d|\d[-–]\d\d?){_NOTE}{{0,3}}"
)


@lru_cache(maxsize=4096)
def is_figure(text: str) -> bool:
    """A number as a table holds it, or the dash that stands for none."""
    return len(text) < 40 and _FIGURE.fullmatch(text) is not None


def is_period(text: str) -> bool:
    return _PERIOD.fullmatch(text) is not None


@lru_cache(maxsize=4096)
def is_amount(text: str) -> bool:
    """A figure that would not head a column, as a year or a date would."""
    return is_figure(text) and not is_period(text) and text[-1] != ","


def has_relation(text: str) -> bool:
    return "=" in text or (not text.isascii() and _RELATION.search(text) is not None)


def is_formula(text: str) -> bool:
    """Mathematical signs, and few words among them."""
    if not has_relation(text):
        return False
    signs = len(_MATHEMATICS.findall(text))
    visible = len(text) - text.count(" ")
    return signs >= 0.04 * visible and sum(map(len, _LONG_WORD.findall(text))) < 0.35 * visible
