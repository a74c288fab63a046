"""From the sentence or row that matches to the quote that answers."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import takewhile

from pincite.answering.quoting.leads import Lead
from pincite.citations.evidence.passages import LoadedPassage, SourceSentence
from pincite.text.vocabulary import WHOLE_TERMS

Widen = Callable[[LoadedPassage, int], LoadedPassage]
"""Gives a passage with up to that many more characters on each side."""

_REFERS_BACK = ("it", "its", "this", "they", "these", "he", "she", "otherwise", "however")
_ENDS = re.compile(r"[.!。！؟][\W_⁰¹²³⁴-⁹]*$")
_LEADS_IN = re.compile(r"[:?：？][*_]*$")
_LABELLED = re.compile(r"[^:]{1,40}: \S")
_LONGEST_QUOTE = 500
_SHORTEST_FRAGMENT = 120
"""A line that is no sentence, such as a name under a signature, needs this much around it."""
_LONGEST_SECTION = 1_300
_MOST_ROWS = 6


def quote_at(lead: Lead, widen: Widen = lambda passage, _: passage) -> list[SourceSentence]:
    sentence = lead.sentence
    if lead.is_the_place_asked:
        return _place_at(sentence, widen(sentence.passage, _LONGEST_SECTION))
    if sentence.row:
        return _rows_with(lead)
    if lead.question.kind == "steps":
        return _section_at(sentence, widen(sentence.passage, _LONGEST_SECTION))
    return _statement_at(sentence)


def _statement_at(lead: SourceSentence) -> list[SourceSentence]:
    """A sentence with what it needs to be read alone. A lead-in brings what follows."""
    if lead.is_note or (_LABELLED.match(lead.statement.text) and not _leads_in(lead)):
        return [lead]
    before, after = (
        list(takewhile(lambda each: not each.is_note, side)) for side in _around(lead, lead.passage.sentences)
    )
    quote = [lead]
    if before and not before[0].row and not before[0].is_heading and lead.statement.words[0] in _REFERS_BACK:
        quote.insert(0, before.pop(0))
    for following in takewhile(lambda each: not each.is_heading or quote[-1].is_heading, after):
        is_due = _leads_in(quote[-1]) or following.statement.words[0] in _REFERS_BACK
        is_wanted = _leads_in(lead) or (_is_short(quote) and not _ends(quote[-1]))
        if not (is_due or (is_wanted and following.end - quote[0].start <= _LONGEST_QUOTE)):
            break
        quote.append(following)
    while before and not lead.is_heading and not before[0].row and _is_short(quote) and not _ends(lead):
        quote.insert(0, before.pop(0))
    return _tidied(quote)


def _section_at(lead: SourceSentence, wide: LoadedPassage) -> list[SourceSentence]:
    """The steps that it is among, from heading to heading, also where a passage or page ends between them."""
    lead = next((each for each in wide.sentences if each.start <= lead.start < each.end), lead)
    before, after = _around(lead, lead.passage.sentences)
    quote = [lead]
    for earlier in before:
        if _opens(quote[0]) or earlier.row or lead.start - earlier.start > _LONGEST_SECTION / 2:
            break
        quote.insert(0, earlier)
    for following in takewhile(lambda each: not _opens(each) or quote[-1].is_heading, after):
        if following.end - quote[0].start > _LONGEST_SECTION and not _leads_in(quote[-1]):
            break
        quote.append(following)
    return _tidied(quote)


def _place_at(lead: SourceSentence, wide: LoadedPassage) -> list[SourceSentence]:
    """The whole slide or clause, for a question that asks no more than what it says."""
    own = lead.location
    within = [
        each
        for each in wide.sentences
        if each.location.page_number == own.page_number
        and (each.location.detail or "").startswith(own.detail or "")
    ]
    quote = [each for each in within if each.end - within[0].start <= _LONGEST_SECTION]
    return _tidied(quote) if any(each.key == lead.key for each in quote) else [lead]


def _around(
    lead: SourceSentence, sentences: Sequence[SourceSentence]
) -> tuple[list[SourceSentence], list[SourceSentence]]:
    """Those before it and those after it, nearest first."""
    at = sentences.index(lead)
    return list(sentences[:at])[::-1], list(sentences[at + 1 :])


def _rows_with(lead: Lead) -> list[SourceSentence]:
    """The rows that it heads, or those that the question does not tell from it."""
    own, question = lead.sentence, lead.question
    assert own.row
    rows = {each: each.row for each in own.passage.sentences if each.row and each.row.grid is own.row.grid}
    if _heads_rows(own):
        below = takewhile(lambda each: not _heads_rows(each), _around(own, list(rows))[1])
        return list(below)[:_MOST_ROWS] or [own]
    if not own.row.value_columns:  # further causes of one fault
        label = own.row.cells[0].text
        return [each for each, row in rows.items() if label and row.cells[0].text == label][:_MOST_ROWS] or [
            own
        ]
    if own.row.title.term_set & WHOLE_TERMS or not question.found_in(*map(own.row.header, lead.columns)):
        return [own]
    named = question.found_in(own.statement, own.row.group)
    alike = [each for each, row in rows.items() if question.found_in(each.statement, row.group) == named]
    alike = [each for each in alike if replace(lead, sentence=each).is_elsewhere == lead.is_elsewhere]
    return alike if len(alike) <= _MOST_ROWS else [own]


def _heads_rows(sentence: SourceSentence) -> bool:
    return sentence.row is not None and not any(cell.text for cell in sentence.row.cells[1:])


def _leads_in(sentence: SourceSentence) -> bool:
    return _heads_rows(sentence) or sentence.is_heading or bool(_LEADS_IN.search(sentence.statement.text))


def _opens(sentence: SourceSentence) -> bool:
    """A sentence's last word in bold looks like a heading, but for its full stop."""
    return sentence.is_heading and not _ends(sentence)


def _is_short(quote: Sequence[SourceSentence]) -> bool:
    return quote[-1].end - quote[0].start < _SHORTEST_FRAGMENT


def _ends(sentence: SourceSentence) -> bool:
    return bool(_ENDS.search(sentence.statement.text))


def _tidied(quote: list[SourceSentence]) -> list[SourceSentence]:
    """Of headings in a row only the last, and a few rows at most."""
    while quote[1:] and quote[0].is_heading and quote[1].is_heading:
        del quote[0]
    rows = [each for each in quote if each.row]
    return quote[: quote.index(rows[_MOST_ROWS])] if len(rows) > _MOST_ROWS else quote
