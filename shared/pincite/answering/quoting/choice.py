"""Choosing what to quote: one quote for each thing asked about or, in doubt, the closest few."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from pincite.answering.quoting.abbreviations import spelled_out
from pincite.answering.quoting.certainty import agree, is_near, is_sure, rivals
from pincite.answering.quoting.extent import place_at, section_at, statement_at
from pincite.answering.quoting.leads import Lead, ranked_leads
from pincite.answering.quoting.lines import quote_line
from pincite.answering.quoting.parts import Part, parts_of
from pincite.answering.quoting.question import Glossary, Question
from pincite.answering.quoting.reading import Reader
from pincite.answering.quoting.subjects import Subjects
from pincite.answering.quoting.values import quoted_value
from pincite.citations.assembly import CitedText, assemble
from pincite.citations.evidence.snippets import Quotable, Snippet
from pincite.citations.evidence.statements import Statement
from pincite.citations.findings import Finding, Quoted
from pincite.citations.replies.reply import Sentence
from pincite.citations.support.verdicts import Verdict
from pincite.models.answers import Confidence

OPENINGS: dict[Confidence, str] = {
    "high": "Quoting the documents:",
    "low": "These are the closest passages. They may not answer the question:",
}
_WHICH_ONES = re.compile(r"\b(?:which|what) (?:\w+ ){1,3}(?:are|have|can|do|come)\b|\bwhich \w+s\b", re.I)
_MOST_IN_DOUBT = 5
_MOST_OWNERS = 8
_LONGEST_ANSWER = 1_100
_FAR_BEHIND = 6
"""In log odds. A lead that the best is this far ahead of is filler."""


@dataclass(frozen=True)
class Quote:
    lead: Lead
    quotables: list[Quotable]
    whose: str = ""
    is_sure: bool = False


def quote_answer(
    question: str, snippets: Sequence[Snippet], glossary: Glossary, reader: Reader, subjects: Subjects
) -> tuple[CitedText, Confidence, str | None] | None:
    """With the first quote in a few words. None if nothing that was retrieved is to the point."""
    glossary = {**spelled_out(question, (each.passage.text for each in snippets)), **glossary}
    parts = parts_of(question, [each.source for each in snippets])
    quotes: list[Quote] = []
    is_whole = True
    for part in parts:
        about = subjects.about(part, snippets)
        leads = ranked_leads(Question(part.text, glossary), about, reader) if about else []
        if not leads or not (is_near(leads) or (part.versions and leads[0].question.is_long)):
            is_whole = False
        elif len(parts) > 1:
            quotes.append(_quote(leads[0], _whose(part, leads[0], subjects), is_sure=is_sure(leads)))
        else:
            quotes = _each_owner(leads, subjects) or _best(leads, subjects)
    if not quotes:
        return None
    confidence: Confidence = "high" if is_whole and all(each.is_sure for each in quotes) else "low"
    first = quotes[0]
    # In doubt, what stands off the product's pages is not put down as its value.
    is_elsewhere = (
        subjects.asked and first.lead.quotable.location.pages and not first.lead.quotable.snippet.product
    )
    value = (
        None
        if is_elsewhere and not first.is_sure
        else quoted_value(first.lead, first.quotables, is_sure=first.is_sure)
    )
    return _written(OPENINGS[confidence], quotes), confidence, value


def _quote(lead: Lead, whose: str = "", *, is_sure: bool = False) -> Quote:
    extent = section_at if lead.question.kind == "steps" else statement_at
    return Quote(lead, extent(lead.quotable), whose, is_sure)


def _whose(part: Part, lead: Lead, subjects: Subjects) -> str:
    """A thing is named only over words that are about it."""
    snippet = lead.quotable.snippet
    if not part.thing:
        return snippet.source.filename
    is_about = Statement(part.thing).term_set <= lead.quotable.terms | snippet.passage.term_set
    return subjects.owner_of(snippet) or (part.thing if is_about else "")


def _each_owner(leads: Sequence[Lead], subjects: Subjects) -> list[Quote]:
    """For "which valves ...": each product whose pages have as much of the question as the best."""
    question = leads[0].question
    if not _WHICH_ONES.search(question.text):
        return []
    best: dict[str, Lead] = {}
    for lead in leads:
        owner = subjects.owner_of(lead.quotable.snippet)
        if owner and question.exacts <= question.found_in(*lead.own):
            best.setdefault(owner, lead)
    least = next((each.signs.words for each in best.values()), 0)
    return [_quote(lead, owner) for owner, lead in best.items() if lead.signs.words >= least > 0][
        :_MOST_OWNERS
    ]


def _best(leads: Sequence[Lead], subjects: Subjects) -> list[Quote]:
    """The one that plainly answers. Failing that, the closest few that each say something new."""

    def quote(lead: Lead, *, is_sure: bool = False) -> Quote:
        return _quote(lead, subjects.owner_of(lead.quotable.snippet), is_sure=is_sure)

    if named := next((each for each in leads if each.is_the_place_asked), None):
        is_alone = all(e.quotable.key[0] == named.quotable.key[0] for e in leads if e.is_the_place_asked)
        return [Quote(named, place_at(named.quotable), is_sure=is_alone)]
    if is_sure(leads):
        return [quote(leads[0], is_sure=True)]
    quotes = [quote(leads[0])]
    for lead in _next_best(leads):
        taken = [each for earlier in quotes for each in earlier.quotables]
        if len(quotes) == _MOST_IN_DOUBT or _length(taken) >= _LONGEST_ANSWER:
            break
        if not _repeats(lead, quotes):
            new = quote(lead)
            quotes += [new] if {each.key for each in taken}.isdisjoint(q.key for q in new.quotables) else []
    return quotes


def _next_best(leads: Sequence[Lead]) -> list[Lead]:
    best, others = leads[0], rivals(leads)
    if best.question.is_long:  # search judges it better than a quote's words do
        firsts = {each.quotable.snippet: each for each in reversed(others)}
        firsts.pop(best.quotable.snippet, None)
        return sorted(firsts.values(), key=lambda each: -each.signs.rank)
    others = [each for each in others if each.score >= best.score - _FAR_BEHIND]
    # Of prose, the words have had their say and left it in doubt.
    return (
        others
        if best.question.kind == "figure"
        else sorted(others, key=lambda each: -(each.passage_odds or 0))
    )


def _length(quotables: Sequence[Quotable]) -> int:
    return sum(each.end - each.start for each in quotables)


def _repeats(lead: Lead, quotes: Sequence[Quote]) -> bool:
    words = set(lead.quotable.statement.words)
    return any(
        agree(quote.lead, lead) or any(words <= set(each.statement.words) for each in quote.quotables)
        for quote in quotes
    )


def _written(opening: str, quotes: Sequence[Quote]) -> CitedText:
    text, findings = opening, []
    for line, quotables in (each for quote in quotes for each in _lines(quote)):
        text += f"\n\n{line}"
        sentence = Sentence(len(text) - len(line), len(text), Statement(line), is_claim=True)
        findings.append(
            Finding(sentence, Verdict(quotables, 1, "supported"), [Quoted(q, "markers") for q in quotables])
        )
    return assemble(text, findings)


def _lines(quote: Quote) -> Iterator[tuple[str, list[Quotable]]]:
    """Sentences that follow each other share a line, and a row has its own."""
    runs: list[list[Quotable]] = []
    for quotable in quote.quotables:
        if runs and not quotable.row and not runs[-1][-1].row:
            runs[-1].append(quotable)
        else:
            runs.append([quotable])
    is_one_value = quote.is_sure and quote.lead.question.kind == "figure" and len(runs) == 1
    for at, run in enumerate(runs):
        columns = Lead(run[0], quote.lead.question).columns
        yield quote_line(run, columns, "" if at else quote.whose, is_sure=is_one_value), run
