"""Numbers whose change is no change: those of clauses, of notes, and of pages in a table of contents."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import groupby

from pincite.alignment.sentences import ComparedSentence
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
_PREFIX = re.compile(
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


def prefix_of(text: str) -> str:
    """The opening of a paragraph if it looks like a number, with the space after it."""
    return found[0] if (found := _PREFIX.match(text)) else ""


def number_in(prefix: str) -> str:
    """The "4.2" in "Section 4.2: "."""
    return "".join(word for word in words_of(prefix) if not DIVISIONS.fullmatch(word))


def rank_of(prefix: str) -> tuple[str, int]:
    """The kind and depth of a number: equal for "Item 1A." and "Item 2.", and for "4.1" and "4.2"."""
    found = _PREFIX.match(f"{prefix} a")
    name = (found and found["division"]) or ("" if prefix[:1].isdecimal() else "other")
    return name.casefold(), number_in(prefix).count(".")


def mark_numbering(sentences: Sequence[ComparedSentence]) -> None:
    """Sets `is_numbered`.

    "2.5" may be a clause or a dose, and "J." an item or an initial. Such a prefix is numbering if it is in
    sequence with another.
    """
    counting: list[tuple[ComparedSentence, tuple[int, ...]]] = []
    for sentence in (each for each in sentences if each.prefix):
        prefix, number = sentence.prefix.strip(), number_in(sentence.prefix)
        word, first = sentence.text[len(sentence.prefix) :].lstrip("*_\"“‘'(["), "".join(sentence.words[:1])
        if re.fullmatch(rf"\(?{_DOTTED}[.)]?", prefix):
            is_bare, is_date = prefix[-1].isdecimal(), number.isdecimal() and first in MONTHS
            is_measure = first in UNITS or first in SCALES or word[:1].islower()
            if not (is_bare and (is_measure or is_date)):
                is_sure = number.count(".") > 1 or (not is_bare and (number == "1" or sentence.is_heading))
                sentence.is_numbered = is_sure and not is_date
                counting.append((sentence, tuple(map(int, number.split(".")))))
        elif re.fullmatch(r"[A-HJ-Z]\.", prefix):
            counting.append((sentence, (_FIRST_LETTER + ord(prefix[0]),)))
            sentence.is_numbered = sentence.is_heading
        elif re.fullmatch(r"\d{3}", number) and not sentence.is_note:  # "Part 250" may be a name
            counting.append((sentence, (int(number),)))
        else:
            sentence.is_numbered = True
    for at, (sentence, parts) in enumerate(counting):
        if sentence.is_numbered or parts[-1] == 1 or not _may_be_an_amount(sentence):
            for later, its_parts in counting[at + 1 : at + 1 + _NEIGHBOURS]:
                if _follows(parts, its_parts, 1 if later.prefix.strip().isdecimal() else _LONGEST_STEP):
                    sentence.is_numbered = later.is_numbered = True


def _may_be_an_amount(sentence: ComparedSentence) -> bool:
    """True for "2 Pears" or "4.50 Soup". Such numbers are numbering only in a sequence that starts at 1."""
    prefix = sentence.prefix.strip()
    is_short = len(sentence.words) < _FEWEST_WORDS_OF_A_CLAUSE and not sentence.is_heading
    return prefix.isdecimal() or (prefix[-1].isdecimal() and is_short)


class Renumbering:
    """The new number of each clause, so that "see clause 4.2" may become 4.3 without being a change."""

    def __init__(self, pairs: Iterable[tuple[ComparedSentence, ComparedSentence]]) -> None:
        self._numbers: dict[tuple[str, str], set[str]] = defaultdict(set)
        for old, new in pairs:
            if old.is_numbered and new.is_numbered and not old.is_note:
                self._numbers[rank_of(old.prefix)[0], number_in(old.prefix)].add(number_in(new.prefix))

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


def mark_footnotes(sentences: Sequence[ComparedSentence]) -> None:
    """Collects the footnotes' marks. A raised number without such a footnote may be a power."""
    marks = set()
    for sentence in (each for each in sentences if each.prefix):
        if sentence.prefix[0] in f"{SUPERSCRIPTS}⁽":
            sentence.is_note = True
            marks.add(sentence.prefix.strip())
        elif sentence.is_note:
            marks.add(number_in(sentence.prefix).translate(_RAISED))
    marks |= {f"⁽{each}⁾" for each in marks}
    for sentence in sentences:
        sentence.raised_marks = marks


def mark_contents(sentences: Sequence[ComparedSentence], pages: Sequence[StoredPage]) -> None:
    """Marks a table of contents: lines that end in their heading's page number, and those between."""
    ends = [page.end_position for page in pages]
    page_numbers: dict[tuple[str, ...], set[str]] = defaultdict(set)
    for each in sentences:
        page = pages[bisect_right(ends, each.start)]
        if page.page_number and not each.row and len(each.text) <= _LONGEST_ENTRY:
            page_numbers[each.words] |= {str(page.page_number), page.page_label or ""}

    def page_named(sentence: ComparedSentence) -> str:
        found = page_numbers and len(sentence.text) <= _LONGEST_ENTRY and _PAGE_AT_END.search(sentence.text)
        return found[1] if found else ""

    for is_listed, group in groupby(sentences, lambda each: bool(page_named(each))):
        lines = list(group) if is_listed else []
        proved = [
            at for at, each in enumerate(lines) if page_named(each) in page_numbers.get(_entry(each), ())
        ]
        if len(proved) >= _FEWEST_ENTRIES and 2 * len(proved) > proved[-1] - proved[0]:
            is_table = all(each.row for each in lines) and len(proved) >= _LEAST_PROVED * len(lines)
            for each in lines if is_table else lines[proved[0] : proved[-1] + 1]:
                each.is_contents = True
                vars(each).pop("words", None)


def _entry(sentence: ComparedSentence) -> tuple[str, ...]:
    return words_of(sentence.text[len(prefix_of(sentence.text)) :])[:-1]


def _follows(one: tuple[int, ...], other: tuple[int, ...], longest_step: int) -> bool:
    """Whether `other` can come next after `one`, as 4.3, 4.2.1, 5 and 5.1 can after 4.2."""
    depth = next((at for at, (a, b) in enumerate(zip(one, other, strict=False)) if a != b), None)
    if depth is None:
        return other == (*one, 1)
    return 0 < other[depth] - one[depth] <= longest_step and set(other[depth + 1 :]) <= {1}
