"""The words of a question that only name a document: its company, its product, its year."""

import re
from collections.abc import Iterable, Sequence
from pathlib import PurePosixPath

from pincite.models.chunks import Passage
from pincite.text.figures import blanked
from pincite.text.sentences import Span
from pincite.text.vocabulary import SMALL_WORDS, VAGUE_TERMS
from pincite.text.words import YEAR, fold, stem, words

_WORD = re.compile(r"(\w+(?:[&.-]\w+)*)(['’]s?\b|['’])?")
_PERIOD = re.compile(
    rf"\b(?:(?:fiscal|financial) (?:year )?|[FC]Y ?)?{YEAR}\b|\b[FC]Y ?\d\d\b", re.IGNORECASE
)
_DANGLING = re.compile(r"\b(?:(?:at|by) the end of|in|for|of|at|during)(?: the)? (?= *(?:[?.,]|$))", re.I)
_MOST_WORDS = 4
_SHORTEST_PREFIX = 3


def titles_of(passage: Passage) -> list[str]:
    return [PurePosixPath(passage.filename).stem, passage.title]


def name_spans(question: str, titles: Iterable[str]) -> list[Span]:
    """Where the question has a name from the titles, spelled as in file names: "Best Buy" in BESTBUY_2023."""
    title_words = [words(title) for title in titles]
    found, spans, at = list(_WORD.finditer(question)), [], 0
    while at < len(found):
        runs = (found[at : at + size] for size in range(_MOST_WORDS, 0, -1))
        run = next((run for run in runs if any(_names(run, title) for title in title_words)), [])
        spans += [(run[0].start(), run[-1].end())] if run else []
        at += len(run) or 1
    return spans


def period_spans(question: str) -> list[Span]:
    return [found.span() for found in _PERIOD.finditer(question)]


def without(question: str, spans: list[Span]) -> str:
    """The question without those spans, or the whole question if nothing would be left."""
    rest = blanked(question, spans) + " "
    while spans and (shorter := _DANGLING.sub(" ", rest)) != rest:
        rest = shorter
    rest = re.sub(r" (?=[?.,])", "", " ".join(rest.split()))
    return question if SMALL_WORDS.issuperset(words(rest)) else rest


def is_vague(question: str) -> bool:
    """Whether the question names nothing: "Tell me about it"."""
    return VAGUE_TERMS.issuperset(map(stem, words(question)))


def _names(run: Sequence[re.Match[str]], title: list[str]) -> bool:
    parts = [part for word in run for part in words(word[1])]
    if not parts or (parts[-1] in SMALL_WORDS and "&" not in run[-1][1]) or fold(run[0][1]) in SMALL_WORDS:
        return False
    spelled = "".join(parts)
    is_proper = run[0][1] != run[0][1].lower() and (run[0].start() > 0 or not run[0][1].istitle())
    if spelled.isdecimal():
        return False
    for at, word in enumerate(title):
        starts = ["".join(title[at : at + size]) for size in range(1, len(parts) + 1)]
        if spelled in starts:
            return (
                is_proper
                or bool(run[-1][2])
                or (at == 0 and (run[0].start() == 0 or run[0].string.islower()))
            )
        initials = "".join(each[0] for each in title[at : at + len(parts)])
        if "&" in run[0][1] and spelled == initials:
            return True
        # "Lockheed" in LOCKHEEDMARTIN.
        if (
            at == 0
            and not _is_inside_a_name(run[0])
            and (is_proper or run[-1][2])
            and len(spelled) >= _SHORTEST_PREFIX
            and word.startswith(spelled)
        ):
            return True
    return False


def _is_inside_a_name(word: re.Match[str]) -> bool:
    """Whether the word continues a name, as "America" does in "North America"."""
    return any(map(str.istitle, word.string[: word.start()].split()[1:][-1:]))
