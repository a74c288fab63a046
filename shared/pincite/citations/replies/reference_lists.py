"""A list of references under its own heading: "**References:** Page 1, Page 3"."""

import re
from functools import cache
from typing import NamedTuple

from pincite.citations.replies.markers import code_spans, find_markers, is_within
from pincite.locations.mentions import find_mentions
from pincite.text.vocabulary import REFERENCE_HEADINGS

_DECORATION = r"(?:[^\w\n]|_){0,12}?"
_STARTS = r"(?:^|(?<=[.!?\]][ ])|(?<=[。！？]))"
_RULE = r"(?:^[ \t]*[-*_]{3,40}[ \t]*\n\s{0,4})?"
_HEADING = re.compile(
    rf"{_RULE}{_STARTS}{_DECORATION}(?P<name>{'|'.join(map(re.escape, REFERENCE_HEADINGS))})"
    r"[*_】\]]{0,3}(?:[^\S\n]?[:：][*_]{0,3}|\s[-–—]\s|(?<=】)|[ \t#]{0,8}\r?$(?:\n[-=]{3,40}$)?)",
    re.IGNORECASE | re.MULTILINE,
)
_LAST_START = re.compile(
    rf"{_RULE}{_STARTS}{_DECORATION}(?P<words>\w[^\n.。]{{0,30}})?\s{{0,4}}\Z", re.MULTILINE
)
_BULLET = re.compile(r"\s*(?:[-*+•・|]|\d{1,3}[.)]\s|\[\^?\d)")
_FILE = re.compile(r"\w\.(?:pdf|txt|md|markdown)\b", re.IGNORECASE)
_BARE = re.compile(r"(?:[\d\s,;.*_&–-]|and)*|\W*(?:none|n/a)\W*", re.IGNORECASE)
_LINE = re.compile(r"[^\n]*\n?")


class ReferenceList(NamedTuple):
    start: int
    end: int
    entries: list[str]


def find_reference_lists(text: str, start: int = 0) -> list[ReferenceList]:
    lists: list[ReferenceList] = []
    code = cache(lambda: code_spans(text))
    while heading := _HEADING.search(text, start):
        entries, end = _entries(text, heading)
        if entries and not is_within(heading.start("name"), code()):
            lists.append(ReferenceList(heading.start(), end, entries))
        start = max(end, heading.end())
    return lists


def undecided_from(text: str, start: int) -> int:
    """Where a reply that is still arriving may have begun a list that is not finished."""
    while heading := _HEADING.search(text, start):
        start = max(_entries(text, heading)[1], heading.end())
        rest = text[start:].lstrip()
        if "\n" not in rest or all(line.startswith("|") for line in rest.splitlines()):
            return heading.start()
    for last in _LAST_START.finditer(text, max(start, len(text) - 100)):
        words = (last["words"] or "").lower().strip("*_】] \t")
        if any(name.startswith(words) for name in REFERENCE_HEADINGS):
            return last.start()
    return len(text)


def _entries(text: str, heading: re.Match[str]) -> tuple[list[str], int]:
    entries: list[str] = []
    end, after_gap = heading.end(), False
    for line in _LINE.finditer(text, heading.end()):
        entry = line[0].strip()
        if not entry.strip("*_"):
            after_gap = bool(entries)
            continue
        if not entries and _BARE.fullmatch(entry):
            entry = _spelled_out(entry, heading["name"])
        elif not _is_entry(entry, after_gap) and not (entry[0] == "|" or (entries and _BULLET.match(entry))):
            break
        entries.append(entry)
        end, after_gap = line.start() + len(line[0].rstrip()), False
    if not any(_has_pointer(entry) or not entry for entry in entries):
        return [], heading.end()
    return entries, end


def _spelled_out(entry: str, heading: str) -> str:
    """Bare numbers are pages under a heading that says so, and otherwise passages."""
    numbers = entry.strip("*_.- ")
    if not numbers[:1].isdigit():
        return ""
    return f"pages {numbers}" if "page" in heading.lower() else f"[{numbers}]"


def _is_entry(entry: str, after_gap: bool) -> bool:
    """Whether the line belongs to the list. A sentence that merely has a pointer is part of the answer."""
    if not _has_pointer(entry):
        return False
    # "Bicycles cost 4 euros [1]." is a claim; "The fares table, page 4." is a reference.
    leads = [found.start - 30 for found in find_mentions(entry)]
    leads += [found.start - 12 for found in find_markers(entry, ())]
    is_prose = min(leads, default=0) > 0 and not _FILE.search(entry) and entry.endswith((".", "。"))
    return bool(_BULLET.match(entry) and not is_prose) or not (is_prose or (after_gap and len(entry) > 60))


def _has_pointer(entry: str) -> bool:
    return bool(
        find_mentions(entry)
        or find_markers(f"[{entry[:40].strip('-*•. ')}] {entry}", ())
        or _FILE.search(entry)
    )
