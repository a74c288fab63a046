"""Choosing what to quote: one quote for each thing asked about or, in doubt, the closest few."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from pincite.answering.quoting.abbreviations import spelled_out
from pincite.answering.quoting.extent import Widen, quote_at
from pincite.answering.quoting.leads import Lead
from pincite.answering.quoting.lines import quote_line
from pincite.answering.quoting.parts import QuestionPart, parts_of
from pincite.answering.quoting.question import Glossary, Question
from pincite.answering.quoting.ranking import Ranking, ranked
from pincite.answering.quoting.reading import Reader
from pincite.answering.quoting.signs import Signs, leads_in
from pincite.answering.quoting.subjects import Subjects
from pincite.answering.quoting.values import quoted_value
from pincite.citations.assembly import CitedText, assemble
from pincite.citations.evidence.passages import LoadedPassage, SourceSentence
from pincite.citations.evidence.statements import Statement
from pincite.citations.findings import Finding, Quoted
from pincite.citations.replies.sentence import ReplySentence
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
    sentences: list[SourceSentence]
    whose: str = ""
    is_sure: bool = False


def quote_answer(
    question: str,
    passages: Sequence[LoadedPassage],
    glossary: Glossary,
    reader: Reader,
    subjects: Subjects,
    widen: Widen,
) -> tuple[CitedText, Confidence, str | None] | None:
    """With the first quote in a few words. None if nothing that was retrieved is to the point."""
    parts = leads_by_part(question, passages, glossary, subjects)
    quotes: list[Quote] = []
    is_whole = True
    for part, leads in parts:
        if not leads or not (ranking := ranked(leads, reader)).is_near:
            is_whole = False
        elif len(parts) > 1:
            whose = _whose(part, ranking.best, subjects)
            quotes.append(Quote(ranking.best, quote_at(ranking.best, widen), whose, ranking.is_sure))
        else:
            quotes = _each_owner(ranking, subjects) or best_quotes(ranking, subjects, widen)
    if not quotes:
        return None
    confidence: Confidence = "high" if is_whole and all(each.is_sure for each in quotes) else "low"
    first = quotes[0]
    value = quoted_value(first.lead, first.sentences) if first.is_sure or not first.lead.is_amiss else None
    return _written(OPENINGS[confidence], quotes), confidence, value


def leads_by_part(
    question: str, passages: Sequence[LoadedPassage], glossary: Glossary, subjects: Subjects
) -> list[tuple[QuestionPart, dict[Lead, Signs]]]:
    glossary = {**spelled_out(question, (each.statement.text for each in passages)), **glossary}
    found = []
    for part in parts_of(question, [each.source for each in passages]):
        own = subjects.of(part)
        asked = Question(own.unnamed(part.text), glossary)
        found.append((part, leads_in(asked, own.among(part, passages), own)))
    return found


def best_quotes(ranking: Ranking, subjects: Subjects, widen: Widen) -> list[Quote]:
    """The one that plainly answers. Failing that, the closest few that each say something new."""
    if named := [each for each in ranking.scores if each.is_the_place_asked]:
        is_alone = len({each.sentence.passage.source.document_id for each in named}) == 1
        return [Quote(named[0], quote_at(named[0], widen), is_sure=is_alone)]
    quotes: list[Quote] = []
    least = ranking.scores[ranking.best] - _FAR_BEHIND
    for lead, score in ranking.scores.items():
        taken = {each.key: each.end - each.start for quote in quotes for each in quote.sentences}
        is_full = len(quotes) == (1 if ranking.is_sure else _MOST_IN_DOUBT)
        if is_full or sum(taken.values()) >= _LONGEST_ANSWER or score < least:
            break
        new = [] if _repeats(lead, quotes) else quote_at(lead, widen)
        if new and taken.keys().isdisjoint(each.key for each in new):
            quotes.append(Quote(lead, new, subjects.owner_of(lead.sentence.passage), ranking.is_sure))
    return quotes


def _whose(part: QuestionPart, lead: Lead, subjects: Subjects) -> str:
    """A thing is named only over words that are about it."""
    passage = lead.sentence.passage
    if not part.thing:
        return passage.source.filename
    is_about = Statement(part.thing).term_set <= lead.sentence.terms | passage.statement.term_set
    return subjects.owner_of(passage) or (part.thing if is_about else "")


def _each_owner(ranking: Ranking, subjects: Subjects) -> list[Quote]:
    """For "which valves ...": each product whose pages have as much of the question as the best."""
    question = ranking.best.question
    best: dict[str, Lead] = {}
    for lead in ranking.scores if _WHICH_ONES.search(question.text) else ():
        owner = subjects.owner_of(lead.sentence.passage)
        if owner and question.exacts <= question.found_in(*lead.own):
            best.setdefault(owner, lead)
    least = next((ranking.signs[each].words for each in best.values()), 0)
    owners = [owner for owner, lead in best.items() if ranking.signs[lead].words >= least > 0]
    return [Quote(best[each], quote_at(best[each]), each) for each in owners[:_MOST_OWNERS]]


def _repeats(lead: Lead, quotes: Sequence[Quote]) -> bool:
    words = set(lead.sentence.statement.words)
    return any(
        quote.lead.agrees_with(lead) or any(words <= set(each.statement.words) for each in quote.sentences)
        for quote in quotes
    )


def _written(opening: str, quotes: Sequence[Quote]) -> CitedText:
    text, findings = opening, []
    for line, sentences in (each for quote in quotes for each in _lines(quote)):
        text += f"\n\n{line}"
        sentence = ReplySentence(len(text) - len(line), len(text), Statement(line), is_claim=True)
        findings.append(
            Finding(sentence, Verdict(sentences, 1, "supported"), [Quoted(q, "markers") for q in sentences])
        )
    return assemble(text, findings)


def _lines(quote: Quote) -> Iterator[tuple[str, list[SourceSentence]]]:
    """Sentences that follow each other share a line, and a row has its own."""
    runs: list[list[SourceSentence]] = []
    for sentence in quote.sentences:
        if runs and not sentence.row and not runs[-1][-1].row:
            runs[-1].append(sentence)
        else:
            runs.append([sentence])
    is_a_value = quote.is_sure and quote.lead.question.kind == "figure"
    for at, run in enumerate(runs):
        columns = Lead(run[0], quote.lead.question).columns
        yield quote_line(run, columns, "" if at else quote.whose, is_sure=is_a_value), run
