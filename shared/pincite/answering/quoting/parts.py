"""Splits a question that compares several things or documents into one part for each."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from pincite.answering.naming import name_spans, titles_of, without
from pincite.citations.evidence.statements import Statement
from pincite.models.chunks import Passage
from pincite.ports.index import VersionKey
from pincite.search.candidates import version_of
from pincite.search.merging import MOST_SEARCHES
from pincite.text.sentences import Span
from pincite.text.vocabulary import FUNCTION_WORDS
from pincite.text.words import YEAR

_COMPARING = re.compile(
    r"\b(?:compar(?:e[sd]?|ison)(?: (?:of|with|to))?|differences? between|versus|vs\b\.?|both"
    r"|which(?: one)?(?=.* or )|(?<=\w )than)(?!\w)",
    re.IGNORECASE,
)
_CODE = r"(?![FCQ]Y?\d)(?=[\w/-]*\d)[A-Z][\w/-]*"
_NAME = rf"(?<=[\w,] )(?:{_CODE}|(?!I\b)[A-Z][^\W\d]*\b(?: [A-Z][^\W\d]*\b)*)|\b{_CODE}"
_WORD = rf"(?!(?:{'|'.join(sorted(FUNCTION_WORDS))}|compare|versus|vs)\b)[^\W\d][\w-]*\b"
_PHRASE = rf"\b{_WORD}(?: {_WORD})*"
_LISTING = re.compile(r",? (?:and|or) (?:the |an? )?")
_AND = re.compile(r",? (?:and|or|versus|vs\.?|with|to|than) (?:the |an? )?")
_AGAINST = re.compile(rf"(?:(?: \w+){{1,2}}(?= than )| compared?)?{_AND.pattern}")
_COMMA = re.compile(r", (?:the |an? )?")
_LONGEST_COMPARISON = 200
"""Lists further into a question than this are usually instructions, not things to compare."""


@dataclass(frozen=True)
class QuestionPart:
    text: str
    """The question without the names of documents and of the other things."""
    thing: str = ""
    """What this part is about, if the question compares things within the same documents."""
    versions: frozenset[VersionKey] = frozenset()
    """The documents that this part names, if any."""


def parts_of(question: str, passages: Sequence[Passage]) -> list[QuestionPart]:
    """`passages` stand for the documents that the question may name."""
    titles = {version_of(each): titles_of(each) for each in passages}
    spans = {version: name_spans(question, own) for version, own in titles.items()}
    names = name_spans(question, [title for own in titles.values() for title in own])
    named = [{key for key, own in spans.items() if span in own} for span in names]
    years = Statement(question).years

    def recent_enough(versions: set[VersionKey]) -> frozenset[VersionKey]:
        """Drops the reports that are older than the year that was asked for, unless all are."""
        dated = {key: re.findall(rf"(?<!\d){YEAR}(?!\d)", titles[key][0]) for key in versions}
        early = {key for key, own in dated.items() if own and years and int(max(own)) < min(years)}
        return frozenset(versions - early or versions)

    is_listed = all(_AND.search(question, *gap) or _COMMA.fullmatch(question, *gap) for gap in _gaps(names))
    if len(named) > 1 and not set.intersection(*named) and is_listed:
        text = without(question, [*names, *_joints(question, names), *_comparing(question)])
        return [QuestionPart(text, versions=recent_enough(each)) for each in named[:MOST_SEARCHES]]
    text = without(question, names)
    versions = recent_enough(set.intersection(*named) or set.union(*named)) if named else frozenset()
    things = _things(text)
    framing = [*_joints(text, things), *_comparing(text)]
    return [
        QuestionPart(without(text, [*framing, *(set(things) - {span})]), text[slice(*span)], versions)
        for span in things[:MOST_SEARCHES]
    ] or [QuestionPart(text, versions=versions)]


def _things(question: str) -> list[Span]:
    """Finds the things that the question lists. Only codes count, unless it says that it compares."""
    is_comparison = bool(_comparing(question))
    for kind in (_NAME, _PHRASE) if is_comparison else (rf"\b{_CODE}",):
        found = [each.span() for each in re.finditer(kind, question[:_LONGEST_COMPARISON])]
        gaps = [question[slice(*gap)] for gap in _gaps(found)]
        for last in reversed(range(len(gaps))):
            if (_AGAINST if is_comparison else _LISTING).fullmatch(gaps[last]):
                first = last
                # Only names and codes go on over commas: "heavier" in "Which is heavier, ..." is not listed.
                while first and kind != _PHRASE and _COMMA.fullmatch(gaps[first - 1]):
                    first -= 1
                return found[first : last + 2]
    return []


def _comparing(question: str) -> list[Span]:
    return [found.span() for found in _COMPARING.finditer(question)]


def _gaps(spans: Sequence[Span]) -> list[Span]:
    return [(one[1], other[0]) for one, other in pairwise(spans)]


def _joints(question: str, spans: Sequence[Span]) -> list[Span]:
    joints = (_AND.search(question, *gap) or _COMMA.search(question, *gap) for gap in _gaps(spans))
    return [joint.span() for joint in joints if joint]
