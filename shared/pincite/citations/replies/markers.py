"""Markers that point at a numbered passage: `[1]`, `[Source 1, 3]`, `[2–4]`, `【2†source】`."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from typing import NamedTuple

from pincite.locations.mentions import find_mentions
from pincite.text.sentences import Span

OPENERS = "[［【〔(（"
LONGEST_MARKER = 120
BETWEEN_MARKERS = re.compile(r"\s(?:and|&)\s|[-–]|[ ,;、，]{0,3}")
_WRAPPERS = (("(", ")"), ("（", "）"), ("[", "]"), ("<sup>", "</sup>"), ("**", "**"), ("^", "^"))
_HIGHEST = 999
_HIGHEST_LIKELY = 20
"""A number above this that names no passage may come from the document's own list of references."""
"""Above this, a number in brackets is a year or a value."""

_LABEL = (
    r"(?:sources?|src\.?|passages?|excerpts?|documents?|docs?\.?|ref(?:erence)?s?\.?|cit(?:e|ation)|context"
    r"|chunk|sumber|kaynak|quellen?|fuentes?|font[ei]s?|bron(?:nen)?|källa"
    r"|źródło|источник|来源|來源|资料|段落|出典|資料|출처)"
)
_NUMBER = rf"(?:{_LABEL}[\s:：#_]{{0,2}}|[\^#S])?\d{{1,9}}"
_DASH = r"\s?(?:[-‐‑‒–—−~～〜－]|to)\s?"
_ITEM = re.compile(rf"(\d+)(?:{_DASH}\D{{0,12}}?(\d+))?")
_LIST = re.compile(
    rf"\s?{_NUMBER}(?:(?:{_DASH}|\s?[,;，、；&]\s?(?:and\s)?|\s(?:and|und|et|y|e)\s|\s){_NUMBER})*\s?",
    re.IGNORECASE,
)
_INTERVAL = re.compile(r"0, ?\d+")
_LABELLED = re.compile(rf"\s?{_LABEL}", re.IGNORECASE)
_PLACEHOLDER = re.compile(rf"{_LABEL}(?:\s(?:[a-z?]|needed))?|\?|-\d", re.IGNORECASE)
_DETAIL = re.compile(r"(?::\d+)?†|[,:;]?\s?(?:lines?\s\d|[^\s,;]+\.(?:pdf|txt|md)\b)", re.IGNORECASE)
_BRACKET = re.compile(
    rf"(?:\[\[|[\[［【〔])(?P<square>[^\[\]［］【】〔〕\n]{{1,{LONGEST_MARKER}}})"
    r"(?:(?<=\d)\]\](?<=\[\[\d\]\])|[\]］】〕])"
    rf"(?:\((?:#|https?:)[^()\s]{{0,{LONGEST_MARKER}}}\))?"
    r"|(?:(?<=[.,;:!?)])|(?<=[a-z]{4}))<sup>(?P<raised>[\d, –-]{1,20})</sup>"
    rf"|[(（](?P<round>{_LABEL}[^()（）\[\]\n]{{1,{LONGEST_MARKER}}})[)）]",
    re.IGNORECASE,
)
_CUT_MARKER = re.compile(rf"[\[［【](?:{_LABEL}\s?)?[\d,;\s–-]*\Z", re.IGNORECASE)
_CODE = re.compile(r"^[ \t]*(```|~~~).*?(?:^[ \t]*\1|\Z)|`[^`\n]*(?:`|$)", re.DOTALL | re.MULTILINE)
_WORD_BEFORE = re.compile(r"[A-Za-z0-9_]+$")
_CODE_AFTER = re.compile(r"\s?(?:[-+*/]?=|[\w(]|\.\w)")
_SPACED_MARKER = re.compile(r"\w \[\d\d?\][.,\[]")


class FoundMarker(NamedTuple):
    start: int
    end: int
    numbers: list[int]
    """The numbers as written, so some may name no passage. 0 stands for a placeholder such as "[source]"."""


def find_markers(text: str, passages: Sequence[str], start: int = 0) -> list[FoundMarker]:
    """The markers from `start` on.

    `passages`, with single spaces, are used to recognise brackets that the reply copied from a document.
    """
    found: list[FoundMarker] = []
    code: list[Span] | None = None
    literal_end = -1
    for bracket in _BRACKET.finditer(text, start):
        numbers = _numbers(bracket["square"] or bracket["round"] or bracket["raised"])
        if not numbers or (bracket["round"] and numbers == [0]):  # "(Ref 4471)" is ordinary text
            continue
        code = code_spans(text) if code is None else code
        if (
            is_within(bracket.start(), code)
            or bracket.start() == literal_end
            or _is_subscript(text, bracket, numbers, passages)
        ):
            literal_end = bracket.end()
        elif not _is_quoted(text, bracket, numbers, passages):
            found.append(FoundMarker(bracket.start(), bracket.end(), numbers))
    return _joined(found, text)


def without_cut_marker(text: str) -> str:
    """A reply that was cut short may end in the middle of a marker."""
    cut = _CUT_MARKER.search(text, max(len(text) - 30, 0))
    return text[: cut.start()] if cut else text


def code_spans(text: str) -> list[Span]:
    return [found.span() for found in _CODE.finditer(text)]


def is_within(position: int, spans: Sequence[Span]) -> bool:
    index = bisect_right(spans, position, key=lambda span: span[0])
    return index > 0 and position < spans[index - 1][1]


def is_copied(text: str, start: int, end: int, passages: Sequence[str], lead_words: int = 2) -> bool:
    """Whether a passage has these same characters after the same words."""
    before = re.split('["“„«]', text[max(start - 60, 0) : start])[-1]
    lead = " ".join(before.split()[-lead_words:])
    lead = lead if " " in lead else lead[-12:]
    copied = " ".join(f"{lead}{' ' * before[-1:].isspace()}{text[start:end]}".lower().split())
    return len(lead) > 2 and any(copied in passage.lower() for passage in passages)


def _joined(markers: list[FoundMarker], text: str) -> list[FoundMarker]:
    """Joins "[1], [3]" or "([1]-[3])" into one marker, so that removing it leaves no punctuation behind."""
    joined: list[FoundMarker] = []
    for marker in markers:
        if joined and (between := BETWEEN_MARKERS.fullmatch(text, joined[-1].end, marker.start)):
            last = joined.pop()
            spanned = range(last.numbers[-1], marker.numbers[0]) if between[0] in ("-", "–") else ()
            marker = FoundMarker(
                last.start, marker.end, list(dict.fromkeys([*last.numbers, *spanned, *marker.numbers]))
            )
        joined.append(marker)
    for at, (start, end, numbers) in enumerate(joined):
        for opening, closing in _WRAPPERS:
            if text.endswith(opening, 0, start) and text.startswith(closing, end):
                joined[at] = FoundMarker(start - len(opening), end + len(closing), numbers)
    return joined


def _numbers(inside: str) -> list[int]:
    if _PLACEHOLDER.fullmatch(inside):
        return [0]
    if not (listed := _LIST.match(inside)):
        return []
    rest = inside[listed.end() :]
    if rest and not _DETAIL.match(rest) and not any(found.start <= 3 for found in find_mentions(rest)):
        return []
    if _INTERVAL.fullmatch(inside):
        return []
    numbers: list[int] = []
    for first, last in _ITEM.findall(listed[0]):
        low, high = int(first), int(last or first)
        if max(low, high) > _HIGHEST:
            return [0] if _LABELLED.match(inside) or low < 100 else []
        numbers += range(low, high + 1) if low <= high <= low + 50 else (low, high)
    return list(dict.fromkeys(numbers))


def _is_subscript(text: str, bracket: re.Match[str], numbers: list[int], passages: Sequence[str]) -> bool:
    """Tells `slots[2]` from "ride free[2]". A model may leave out the space, but code never has one."""
    name = _WORD_BEFORE.search(text[max(bracket.start() - 40, 0) : bracket.start()])
    if not name or bracket[0][0] != "[" or not bracket["square"][0].isdigit() or name[0][0].isdigit():
        return False
    if "_" in name[0].strip("_") or len(name[0]) == 1 or any(f"{name[0]}[" in each for each in passages):
        return True
    if _SPACED_MARKER.search(text, max(bracket.start() - 1000, 0), bracket.end() + 1000):
        return True  # this reply puts a space before its real markers
    is_its_word = 0 < numbers[0] <= len(passages) and name[0].lower() in passages[numbers[0] - 1].lower()
    return not is_its_word and bool(_CODE_AFTER.match(text, bracket.end()))


def _is_quoted(text: str, bracket: re.Match[str], numbers: list[int], passages: Sequence[str]) -> bool:
    start = bracket.start()
    if max(numbers) > max(len(passages), _HIGHEST_LIKELY) and is_copied(text, start, start + 1, passages):
        return True  # the document's own list, perhaps miscopied
    holders = [passage for passage in passages if bracket[0] in passage]
    in_quotes = text.endswith(('"', "“"), 0, start) and text.startswith(('"', "”"), bracket.end())
    return bool(holders) and (in_quotes or is_copied(text, *bracket.span(), holders))
