"""Numbers whose change is no change: those of clauses, of notes, and of pages in a table of contents."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import groupby

from pincite.alignment.fragments import Fragment
from pincite.alignment.tokens import words_of
from pincite.models.pages import StoredPage
from pincite.text.vocabulary import MONTHS, SCALES, UNITS
from pincite.text.words import SUPERSCRIPTS

DIVISIONS = re.compile(
    r"(?:(?:sub)?(?:section|clause|paragraph)|article|chapter|part|item|note|footnote|endnote|schedule|annex"
    r"|appendix|exhibit|step|rule|table|figure|artikel|abschnitt|kapitel|artículo|cláusula|chapitre)s?|§",
    re.IGNORECASE,
)
_DOTTED = r"\d{1,3}(?:\.\d{1,2}){0,4}"
_LEAD = re.compile(
    rf"""(?:
        (?P<division>{DIVISIONS.pattern})\ ?(?:{_DOTTED}[A-Z]?|(?-i:[IVX]{{1,6}}|\b[A-Z]))
            (?:[.:](?!\d)|\ [-–—]|(?=\s+(?-i:[A-Z])))
        | (?:(?:{_DOTTED}\ ?)?\((?:\d{{1,3}}|[a-z]{{1,2}}|[ivx]{{1,6}})\))+
        | (?:{_DOTTED}|[a-z]|[ivx]{{1,6}})[.)]
        | \d{{1,2}}(?:\.\d{{1,2}}){{2,4}}
        | (?P<bare>{_DOTTED})
    )\s+(?=[*_"“‘'(\[]*[^\W\d_])
    | [{SUPERSCRIPTS}⁽⁾]+\s*(?=\S)
    | 第[\d〇一二三四五六七八九十百]{{1,5}}[条章节節]\s*(?=\S)""",
    re.IGNORECASE | re.VERBOSE,
)
_RAISED = str.maketrans("0123456789", SUPERSCRIPTS)
_NEIGHBOURS = 40
"""How many other numbered items may stand between a clause and the next one of its level."""
_LONGEST_STEP = 2
"""Numbering may skip one, since a deleted clause may leave its number unused."""
_FEWEST_WORDS_OF_A_CLAUSE = 6
_FIRST_LETTER = 10_000
"""Added to a letter's code, so that a letter never follows a number in sequence."""
_MOST_LISTED = 6
"""The most tokens between the word "clauses" and the last number of its list."""
_NUMBERED_APART = frozenset(["table", "figure", "exhibit", "schedule", "annex", "appendix", "part", "item"])
"""These have their own numbering: "Table 4" never refers to a clause numbered "4"."""
_PAGE_AT_END = re.compile(r"(?<=[\s.])(\d{1,4})[\s|]*$")
_LONGEST_ENTRY = 250
_FEWEST_ENTRIES, _LEAST_PROVED = 2, 0.3
"""In a table of contents, this many lines must name the right page; in one set as a table, this share."""


def lead_of(text: str) -> str:
    """The opening of a paragraph if it looks like a number, with the space after it."""
    return found[0] if (found := _LEAD.match(text)) else ""


def number_in(lead: str) -> str:
    """The "4.2" in "Section 4.2: "."""
    return "".join(word for word in words_of(lead) if not DIVISIONS.fullmatch(word))


def rank_of(lead: str) -> tuple[str, int]:
    """The kind and depth of a number: equal for "Item 1A." and "Item 2.", and for "4.1" and "4.2"."""
    found = _LEAD.match(f"{lead} a")
    name = (found and found["division"]) or ("" if lead[:1].isdecimal() else "other")
    return name.casefold(), number_in(lead).count(".")


def mark_numbering(fragments: Sequence[Fragment]) -> None:
    """Sets `is_numbered`.

    "2.5" may be a clause or a dose, and "J." an item or an initial. Such a prefix is numbering if it is in
    sequence with another.
    """
    counting: list[tuple[Fragment, tuple[int, ...]]] = []
    for fragment in (each for each in fragments if each.lead):
        lead, number = fragment.lead.strip(), number_in(fragment.lead)
        word, first = fragment.text[len(fragment.lead) :].lstrip("*_\"“‘'(["), "".join(fragment.words[:1])
        if re.fullmatch(rf"\(?{_DOTTED}[.)]?", lead):
            is_bare, is_date = lead[-1].isdecimal(), number.isdecimal() and first in MONTHS
            is_measure = first in UNITS or first in SCALES or word[:1].islower()
            if not (is_bare and (is_measure or is_date)):
                is_sure = number.count(".") > 1 or (not is_bare and (number == "1" or fragment.is_heading))
                fragment.is_numbered = is_sure and not is_date
                counting.append((fragment, tuple(map(int, number.split(".")))))
        elif re.fullmatch(r"[A-HJ-Z]\.", lead):
            counting.append((fragment, (_FIRST_LETTER + ord(lead[0]),)))
            fragment.is_numbered = fragment.is_heading
        elif re.fullmatch(r"\d{3}", number) and not fragment.is_note:  # "Part 250" may be a name
            counting.append((fragment, (int(number),)))
        else:
            fragment.is_numbered = True
    for at, (fragment, parts) in enumerate(counting):
        if fragment.is_numbered or parts[-1] == 1 or not _may_be_an_amount(fragment):
            for later, its_parts in counting[at + 1 : at + 1 + _NEIGHBOURS]:
                if _follows(parts, its_parts, 1 if later.lead.strip().isdecimal() else _LONGEST_STEP):
                    fragment.is_numbered = later.is_numbered = True


def _may_be_an_amount(fragment: Fragment) -> bool:
    """True for "2 Pears" or "4.50 Soup". Such numbers are numbering only in a sequence that starts at 1."""
    lead = fragment.lead.strip()
    is_short = len(fragment.words) < _FEWEST_WORDS_OF_A_CLAUSE and not fragment.is_heading
    return lead.isdecimal() or (lead[-1].isdecimal() and is_short)


class Renumbering:
    """The new number of each clause, so that "see clause 4.2" may become 4.3 without being a change."""

    def __init__(self, pairs: Iterable[tuple[Fragment, Fragment]]) -> None:
        self._numbers: dict[tuple[str, str], set[str]] = defaultdict(set)
        for old, new in pairs:
            if old.is_numbered and new.is_numbered and not old.is_note:
                self._numbers[rank_of(old.lead)[0], number_in(old.lead)].add(number_in(new.lead))

    def explains(self, keys: Sequence[str], at: int, now: str) -> bool:
        """Whether the token at `at` refers to a clause whose number is `now`.

        The token must follow a word like "clause", directly or within a list of numbers.
        """
        for key in reversed(keys[max(at - _MOST_LISTED, 0) : at]):
            if DIVISIONS.fullmatch(key):
                name, number = key.casefold().removesuffix("s"), keys[at].casefold()
                bare = None if name in _NUMBERED_APART else self._numbers.get(("", number))
                return (self._numbers.get((name, number)) or bare) == {now.casefold()}
            if not (key[0].isdecimal() or key in (",", "and", "or", "to", "-")):
                break
        return False


def mark_footnotes(fragments: Sequence[Fragment]) -> None:
    """Collects the footnotes' marks. A raised number without such a footnote may be a power."""
    marks = set()
    for fragment in (each for each in fragments if each.lead):
        if fragment.lead[0] in f"{SUPERSCRIPTS}⁽":
            fragment.is_note = True
            marks.add(fragment.lead.strip())
        elif fragment.is_note:
            marks.add(number_in(fragment.lead).translate(_RAISED))
    marks |= {f"⁽{each}⁾" for each in marks}
    for fragment in fragments:
        fragment.raised_marks = marks


def mark_contents(fragments: Sequence[Fragment], stored_pages: Sequence[StoredPage]) -> None:
    """Marks a table of contents: lines that name a heading and end in its page's number, and lines
    between.
    """
    ends = [page.end_position for page in stored_pages]
    pages: dict[tuple[str, ...], set[str]] = defaultdict(set)
    for each in fragments:
        page = stored_pages[bisect_right(ends, each.start)]
        if page.page_number and not each.row and len(each.text) <= _LONGEST_ENTRY:
            pages[each.words] |= {str(page.page_number), page.page_label or ""}

    def page_named(fragment: Fragment) -> str:
        found = pages and len(fragment.text) <= _LONGEST_ENTRY and _PAGE_AT_END.search(fragment.text)
        return found[1] if found else ""

    for is_listed, group in groupby(fragments, lambda each: bool(page_named(each))):
        lines = list(group) if is_listed else []
        proved = [at for at, each in enumerate(lines) if page_named(each) in pages.get(_entry(each), ())]
        if len(proved) >= _FEWEST_ENTRIES and 2 * len(proved) > proved[-1] - proved[0]:
            is_table = all(each.row for each in lines) and len(proved) >= _LEAST_PROVED * len(lines)
            for each in lines if is_table else lines[proved[0] : proved[-1] + 1]:
                each.is_contents = True
                vars(each).pop("words", None)


def _entry(fragment: Fragment) -> tuple[str, ...]:
    return words_of(fragment.text[len(lead_of(fragment.text)) :])[:-1]


def _follows(one: tuple[int, ...], other: tuple[int, ...], longest_step: int) -> bool:
    """Whether `other` can come next after `one`, as 4.3, 4.2.1, 5 and 5.1 can after 4.2."""
    depth = next((at for at, (a, b) in enumerate(zip(one, other, strict=False)) if a != b), None)
    if depth is None:
        return other == (*one, 1)
    return 0 < other[depth] - one[depth] <= longest_step and set(other[depth + 1 :]) <= {1}
