"""Choosing the few sentences or table rows that best answer."""

import re
from collections.abc import Mapping, Sequence

from pincite.answering.quoting.lines import quote_line
from pincite.answering.quoting.relevance import Question
from pincite.citations.assembly import CitedText, assemble
from pincite.citations.attribution import Finding, Quoted
from pincite.citations.evidence.snippets import Quotable, Snippet
from pincite.citations.evidence.statements import Statement
from pincite.citations.evidence.tables import TableRow
from pincite.citations.replies.reply import Sentence
from pincite.citations.support.verdicts import Verdict

_SURE = "Quoting the documents:"
_IN_DOUBT = "Quoting the documents where they come closest:"
_STEP = re.compile(r"\d\d?[.)]\s")
_REFERS_BACK = ("it", "this", "they", "these", "otherwise")
_USUAL_QUOTES = 3
_MOST_QUOTES = 5
"""For a long question, which may have several parts."""
_LONGEST_QUOTE = 600
_LONGEST_ANSWER = 900
_MOST_ROWS = 6
_EQUAL = 0.93
_NEAR = 0.18
_NEAR_A_GUESS = 0.5
"""Shares of the best score: one that ties with it, and the least that is quoted beside it."""
_FAIR = 0.45
"""A best quote that covers less of the question is a guess, and those far behind it are noise."""


def quote_answer(
    question: str, snippets: Sequence[Snippet], glossary: Mapping[str, Sequence[str]]
) -> CitedText | None:
    """None if nothing that was retrieved is to the point."""
    asked = Question(question, snippets, glossary)
    quotables: dict[tuple[str, int], Quotable] = {}
    for quotable in (quotable for snippet in snippets for quotable in snippet.quotables):
        quotables.setdefault(quotable.key, quotable)
    ranked = sorted(quotables.values(), key=asked.score, reverse=True)
    if not ranked or not asked.is_answered_by(ranked):
        return None
    in_doubt = not asked.is_settled_by(ranked[0])
    text, findings = _IN_DOUBT if in_doubt else _SURE, []
    for quote in _chosen(asked, ranked, in_doubt):
        for part in (
            [[quotable] for quotable in quote] if any(quotable.row for quotable in quote) else [quote]
        ):
            line = quote_line(part, asked.terms)
            text += f"\n\n{line}"
            sentence = Sentence(len(text) - len(line), len(text), Statement(line), is_claim=True)
            findings.append(
                Finding(sentence, Verdict(part, 1), [Quoted(quotable, "markers") for quotable in part])
            )
    return assemble(text, findings)


def _chosen(asked: Question, ranked: list[Quotable], in_doubt: bool) -> list[list[Quotable]]:
    """The best quote; then its equals, those that add to it and, in doubt, the best of other pages."""
    best = ranked[0]
    most = _USUAL_QUOTES if asked.is_short else _MOST_QUOTES
    near = _NEAR if asked.coverage([best]) >= _FAIR else _NEAR_A_GUESS
    quotes = [_with_what_follows(best, asked)]
    for quotable in ranked[1:]:
        taken = [each for quote in quotes for each in quote]
        is_full = len(quotes) == most or sum(each.end - each.start for each in taken) > _LONGEST_ANSWER
        if is_full or asked.score(quotable) < asked.score(best) * near:
            break
        if any(
            quotable.key == each.key or quotable.statement.term_set <= each.statement.term_set
            for each in taken
        ):
            continue
        adds = asked.coverage([*taken, quotable]) - asked.coverage(taken)
        is_equal = asked.score(quotable) >= asked.score(best) * _EQUAL
        is_elsewhere = not any(_are_together(quotable, each) for each in taken)
        is_wanted = (
            (is_equal and (is_elsewhere or not in_doubt)) or adds >= 0.2 or (in_doubt and is_elsewhere)
        )
        if is_wanted and asked.is_touched_by(quotable) and not asked.is_outdone(quotable, best):
            quote = _with_what_follows(quotable, asked)
            is_new = [all(each.key != other.key for other in taken) for each in quote]
            # A heading over words that are already quoted adds nothing.
            if not quotable.is_heading or all(is_new):
                quotes.append(quote if all(is_new) else [quotable])
    return quotes


def _with_what_follows(quotable: Quotable, asked: Question) -> list[Quotable]:
    """A heading, a lead-in or a first step answers nothing without the words after it."""
    quotables = quotable.snippet.quotables
    quote = [first := _first_step(quotable) if asked.wants_steps else quotable]
    for following in quotables[quotables.index(first) + 1 :]:
        room = _LONGEST_QUOTE * (2 if _leads_in(quote[-1]) else 1)
        is_full = following.end > max(first.start + room, quotable.end)
        if (
            is_full
            or sum(bool(each.row) for each in quote) == _MOST_ROWS
            or not _goes_on(quote, following, asked)
        ):
            break
        quote = [following] if following.is_heading else [*quote, following]
    return [each for each in quote if each.row and not _heads_rows(each.row)] or quote


def _first_step(quotable: Quotable) -> Quotable:
    """Step 1, if this is a later step not far from it."""
    if not _STEP.match(quotable.statement.text):
        return quotable
    near = (
        each
        for each in reversed(quotable.snippet.quotables)
        if 0 <= quotable.start - each.start < _LONGEST_QUOTE
    )
    return next((each for each in near if each.statement.text.startswith(("1.", "1)"))), quotable)


def _goes_on(quote: list[Quotable], following: Quotable, asked: Question) -> bool:
    first, last = quote[0], quote[-1]
    if first.row:
        return _heads_rows(first.row) and following.row is not None and not _heads_rows(following.row)
    if following.is_heading:
        return last.is_heading
    if following.row:
        return _leads_in(last) or last.row is not None
    return (
        asked.wants_steps
        or _leads_in(first)
        or _leads_in(last)
        or following.statement.words[0] in _REFERS_BACK
    )


def _leads_in(quotable: Quotable) -> bool:
    return not quotable.row and (
        quotable.is_heading or quotable.statement.text.rstrip("*_").endswith((":", "?", "：", "？"))
    )


def _heads_rows(row: TableRow) -> bool:
    return not any(cell.text for cell in row.cells[1:])


def _are_together(quotable: Quotable, other: Quotable) -> bool:
    """On one page or, without pages, in one passage."""
    if not quotable.location.pages:
        return quotable.snippet is other.snippet
    return quotable.key[0] == other.key[0] and quotable.location.page_number in other.location.pages
