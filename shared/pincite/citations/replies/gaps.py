"""Finds refusals, and statements that the passages lack something. Neither is a claim to be checked."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from pincite.text.sentences import Span

_PASSAGES = (
    r"(?:passages?|excerpts?|extracts?|documents?|sources?|context|materials?|pages?"
    r"|(?:provided|given|available|supplied|retrieved) \w+|(?:text|information) (?:provided|given|available))"
)
_TELL = (
    r"(?:give|contain|mention|say|state|show|include|provide|specif|describe|list|report|explain|answer"
    r"|address|identif|indicate|discuss|disclose|name|tell|break|confirm|ha(?:ve|s)|hold|offer|found"
    r"|available|present|appear|define)\w*"
)
_NOT = r"(?:\s?not|n['’]t)"
_CANNOT = rf"(?:can{_NOT}|can['’]t|could{_NOT}|(?:am|['’]m|are|is) (?:unable|not able) to)"
_DO_NOT_TELL = rf"(?:(?:do|does|did){_NOT} (?:\w+ly )?{_TELL}|{_TELL} (?:no|nothing|neither)\b|lacks?\b)"
_FORMS = (
    rf"\b{_PASSAGES} (?:\w+ ){{0,3}}?(?:{_DO_NOT_TELL}|(?:is|are) silent)",
    rf"(?:\bnot|n['’]t|\bno \w+(?: \w+){{0,12}}?) (?:\w+ly )?(?:{_TELL} )?(?:in|from|by) (?:any of )?"
    rf"(?:the|these|your|those) (?:\w+ )?{_PASSAGES}\b",
    rf"\b(?:passages|excerpts|documents|sources) (?:do{_NOT} cover|cover only (?:part|some))",
    rf"\b(?:missing from|none of) the (?:\w+ )?{_PASSAGES}",
    rf"\b{_PASSAGES} (?:only {_TELL}|{_TELL} only)\b(?:\D|\b(?:FY)?\d{{4}}\b)*$",
    rf"\bI ?(?:{_CANNOT}|(?:do|did){_NOT} (?:know|have|find|see)|found no|won['’]t|will not|must decline)",
    rf"\b{_CANNOT} be (?:\w+ly )?(?:calculated|computed|determined|derived|confirmed|answered|assessed)",
    r"\b(?:not enough|insufficient) (?:information|data)|\bthere is no (?:information|mention)",
    r"\bnot possible to (?:calculate|compute|determine|say|tell|answer)",
    r"\b(?:Passagen|Dokumente\w?|Auszüge\w?) (?:\w+ ){0,3}?(?:keine?|nichts?)\b",
    r"\b(?:passages|documents|extraits) (?:\w+ )?(?:ne |n['’])",
    r"\b(?:pasajes|documentos|fragmentos) (?:\w+ )?no\b",
)
_GAP = re.compile("|".join(_FORMS), re.IGNORECASE)
_ABOUT_THE_PASSAGES = re.compile(r"\bthe (?:\w+ )?(?:passages|excerpts|documents|sources)\b", re.IGNORECASE)
_THEY_DO_NOT = re.compile(rf"\b(?:[Tt]hey|and) (?:also )?{_DO_NOT_TELL}")
_IS_ABSENT = re.compile(rf"\b(?:is|are) (?:missing|unavailable)|\b(?:is|are){_NOT} {_TELL}", re.IGNORECASE)
_APOLOGY = re.compile(r"\W*(?:I(?:['’]m| am) (?:sorry|afraid)|sorry|unfortunately|I apologi[sz]e)\W*", re.I)
_JOINT = re.compile(
    r";|,? but\b|, (?P<so>so|therefore|which means)\b|, (?:although|though|however|and the|which|only)\b"
    r"|\b(?:other than|except|apart from)\b| and (?=do(?:es)?\s?n)|\((?=[^()]{20})"
)
_AMOUNT = re.compile(r"(?<![\w,.-])(?!(?:19|20)\d\d\b)(?:[$€£]\d|\d[\d,.]*(?:\d{3}|\s?%| [a-z]))")
_COPIED = 25
"""If a passage has the same phrase with this many characters around it, the reply is only quoting it."""


def gaps_in(sentence: str, earlier: str, passages: Sequence[str]) -> Iterator[Span]:
    """The clauses that say what could not be found, with their causes and what follows from them.

    `earlier` is the text before the sentence.
    """
    joints = list(_JOINT.finditer(sentence))
    starts = [0, *(joint.start() for joint in joints)]
    spans = list(zip(starts, [*starts[1:], len(sentence)], strict=True))
    clauses = [sentence[start:end] for start, end in spans]
    is_gap = [_is_gap(sentence[start:end], earlier + sentence[:start], passages) for start, end in spans]
    for at, clause in enumerate(clauses):
        follows = at > 0 and is_gap[at - 1] and joints[at - 1]["so"] and not _AMOUNT.search(clause)
        explains = any(is_gap) and (_IS_ABSENT.search(clause) or _APOLOGY.fullmatch(clause))
        if is_gap[at] or follows or explains:
            start = spans[at][0]
            yield from ((start + first, start + last) for first, last in _without_facts(clause))


def _without_facts(clause: str) -> Iterator[Span]:
    """Leaves out any part with an amount, so that it is still checked, unless the amount is in doubt."""
    commas = [0, *(found.end() for found in re.finditer(r", |\)", clause)), len(clause)]
    for start, end in pairwise(commas):
        is_in_doubt = _GAP.search(clause, start, end) or re.search(r"\b(?:whether|if)\b", clause[:start])
        if is_in_doubt or not _AMOUNT.search(clause, start, end):
            yield start, end


def _is_gap(clause: str, earlier: str, passages: Sequence[str]) -> bool:
    found = _GAP.search(clause) or (_ABOUT_THE_PASSAGES.search(earlier) and _THEY_DO_NOT.search(clause))
    if not found:
        return False
    around = " ".join(clause[max(found.start() - _COPIED, 0) : found.end() + _COPIED].split()).strip(" ,.;")
    return not any(around in passage for passage in passages)
