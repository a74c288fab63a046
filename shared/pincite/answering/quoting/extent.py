"""Extends a candidate to the sentences or rows that make it a whole quote."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import takewhile

from pincite.answering.quoting.candidates import Candidate
from pincite.citations.evidence.passages import LoadedPassage, SourceSentence
from pincite.text.vocabulary import WHOLE_TERMS

Widen = Callable[[LoadedPassage, int], LoadedPassage]
"""Returns the passage with up to that many more characters on each side."""

_REFERS_BACK = ("it", "its", "this", "they", "these", "he", "she", "otherwise", "however")
_FULL_STOP = re.compile(r"[.!。！؟][\W_⁰¹²³⁴-⁹]*$")
_INTRODUCING = re.compile(r"[:?：？][*_]*$")
_LABELLED = re.compile(r"[^:]{1,40}: \S")
_LONGEST_QUOTE = 500
_SHORTEST_FRAGMENT = 120
"""A line that is not a sentence, such as a name under a signature, is extended to this length."""
_LONGEST_SECTION = 1_300
_MOST_ROWS = 6


def quote_at(candidate: Candidate, widen: Widen = lambda passage, _: passage) -> list[SourceSentence]:
    sentence = candidate.sentence
    if candidate.is_the_asked_place:
        return _place_at(sentence, widen(sentence.passage, _LONGEST_SECTION))
    if sentence.row:
        return _rows_with(candidate)
    if candidate.question.kind == "steps":
        return _section_at(sentence, widen(sentence.passage, _LONGEST_SECTION))
    return _statement_at(sentence)


def _statement_at(anchor: SourceSentence) -> list[SourceSentence]:
    """Adds the sentence that a pronoun refers to, and the text that a heading or a colon introduces."""
    if anchor.is_note or (_LABELLED.match(anchor.statement.text) and not _introduces(anchor)):
        return [anchor]
    before, after = (
        list(takewhile(lambda each: not each.is_note, side))
        for side in _neighbours(anchor, anchor.passage.sentences)
    )
    quote = [anchor]
    if (
        before
        and not before[0].row
        and not before[0].is_heading
        and anchor.statement.words[0] in _REFERS_BACK
    ):
        quote.insert(0, before.pop(0))
    for following in takewhile(lambda each: not each.is_heading or quote[-1].is_heading, after):
        is_needed = _introduces(quote[-1]) or following.statement.words[0] in _REFERS_BACK
        is_wanted = _introduces(anchor) or (_is_short(quote) and not _has_full_stop(quote[-1]))
        if not (is_needed or (is_wanted and following.end - quote[0].start <= _LONGEST_QUOTE)):
            break
        quote.append(following)
    while (
        before
        and not anchor.is_heading
        and not before[0].row
        and _is_short(quote)
        and not _has_full_stop(anchor)
    ):
        quote.insert(0, before.pop(0))
    return _trimmed(quote)


def _section_at(anchor: SourceSentence, wide: LoadedPassage) -> list[SourceSentence]:
    """Returns the steps around the sentence, from heading to heading, also across passages and pages."""
    anchor = next((each for each in wide.sentences if each.start <= anchor.start < each.end), anchor)
    before, after = _neighbours(anchor, anchor.passage.sentences)
    quote = [anchor]
    for earlier in before:
        if _opens_section(quote[0]) or earlier.row or anchor.start - earlier.start > _LONGEST_SECTION / 2:
            break
        quote.insert(0, earlier)
    for following in takewhile(lambda each: not _opens_section(each) or quote[-1].is_heading, after):
        if following.end - quote[0].start > _LONGEST_SECTION and not _introduces(quote[-1]):
            break
        quote.append(following)
    return _trimmed(quote)


def _place_at(anchor: SourceSentence, wide: LoadedPassage) -> list[SourceSentence]:
    """Returns the whole slide or clause that holds the sentence."""
    own = anchor.location
    within = [
        each
        for each in wide.sentences
        if each.location.page_number == own.page_number
        and (each.location.detail or "").startswith(own.detail or "")
    ]
    quote = [each for each in within if each.end - within[0].start <= _LONGEST_SECTION]
    return _trimmed(quote) if any(each.key == anchor.key for each in quote) else [anchor]


def _neighbours(
    anchor: SourceSentence, sentences: Sequence[SourceSentence]
) -> tuple[list[SourceSentence], list[SourceSentence]]:
    """Returns the sentences before the anchor and those after it, nearest first."""
    at = sentences.index(anchor)
    return list(sentences[:at])[::-1], list(sentences[at + 1 :])


def _rows_with(candidate: Candidate) -> list[SourceSentence]:
    """Returns the rows under a heading row, or else the rows that match the question equally well."""
    own, question = candidate.sentence, candidate.question
    assert own.row
    rows = {each: each.row for each in own.passage.sentences if each.row and each.row.grid is own.row.grid}
    if _heads_rows(own):
        below = takewhile(lambda each: not _heads_rows(each), _neighbours(own, list(rows))[1])
        return list(below)[:_MOST_ROWS] or [own]
    if not own.row.value_columns:  # as in a troubleshooting table, where a fault has a row for each cause
        label = own.row.cells[0].text
        same = [each for each, row in rows.items() if label and row.cells[0].text == label]
        return same[:_MOST_ROWS] or [own]
    if own.row.title.term_set & WHOLE_TERMS or not question.found_in(*map(own.row.header, candidate.columns)):
        return [own]
    named = question.found_in(own.statement, own.row.group)
    alike = [each for each, row in rows.items() if question.found_in(each.statement, row.group) == named]
    alike = [
        each for each in alike if replace(candidate, sentence=each).is_off_topic == candidate.is_off_topic
    ]
    return alike if len(alike) <= _MOST_ROWS else [own]


def _heads_rows(sentence: SourceSentence) -> bool:
    return sentence.row is not None and not any(cell.text for cell in sentence.row.cells[1:])


def _introduces(sentence: SourceSentence) -> bool:
    return _heads_rows(sentence) or sentence.is_heading or bool(_INTRODUCING.search(sentence.statement.text))


def _opens_section(sentence: SourceSentence) -> bool:
    """A heading with a full stop is only a sentence's last word in bold, and opens no section."""
    return sentence.is_heading and not _has_full_stop(sentence)


def _is_short(quote: Sequence[SourceSentence]) -> bool:
    return quote[-1].end - quote[0].start < _SHORTEST_FRAGMENT


def _has_full_stop(sentence: SourceSentence) -> bool:
    return bool(_FULL_STOP.search(sentence.statement.text))


def _trimmed(quote: list[SourceSentence]) -> list[SourceSentence]:
    """Keeps only the last of several opening headings, and only a few rows."""
    while quote[1:] and quote[0].is_heading and quote[1].is_heading:
        del quote[0]
    rows = [each for each in quote if each.row]
    return quote[: quote.index(rows[_MOST_ROWS])] if len(rows) > _MOST_ROWS else quote
