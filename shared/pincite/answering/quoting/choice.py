"""Choosing what to quote: one quote for each thing asked about or, in doubt, the closest few."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from pincite.answering.quoting.abbreviations import spelled_out
from pincite.answering.quoting.candidates import Candidate
from pincite.answering.quoting.extent import Widen, quote_at
from pincite.answering.quoting.features import Features, candidates_in
from pincite.answering.quoting.lines import quote_line
from pincite.answering.quoting.parts import QuestionPart, parts_of
from pincite.answering.quoting.question import Glossary, Question
from pincite.answering.quoting.ranking import Ranking, ranked
from pincite.answering.quoting.scorer import Scorer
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
_MOST_QUOTES = 5
_MOST_OWNERS = 8
_LONGEST_ANSWER = 1_100
_FAR_BEHIND = 6
"""A candidate whose log odds are this far below the best is not quoted."""


@dataclass(frozen=True)
class Quote:
    candidate: Candidate
    sentences: list[SourceSentence]
    owner: str = ""
    """The product or document that the quote is about, shown before it."""
    is_sure: bool = False


def quote_answer(
    question: str,
    passages: Sequence[LoadedPassage],
    glossary: Glossary,
    scorer: Scorer,
    subjects: Subjects,
    widen: Widen,
) -> tuple[CitedText, Confidence, str | None] | None:
    """Returns the text, its confidence and the short value, or None if no passage is relevant."""
    parts = candidates_by_part(question, passages, glossary, subjects)
    quotes: list[Quote] = []
    answers_every_part = True
    for part, candidates in parts:
        if not candidates or not (ranking := ranked(candidates, scorer)).is_near:
            answers_every_part = False
        elif len(parts) > 1:
            owner = _owner_label(part, ranking.best, subjects)
            quotes.append(Quote(ranking.best, quote_at(ranking.best, widen), owner, ranking.is_sure))
        else:
            quotes = _quotes_by_product(ranking, subjects) or best_quotes(ranking, subjects, widen)
    if not quotes:
        return None
    confidence: Confidence = "high" if answers_every_part and all(each.is_sure for each in quotes) else "low"
    first = quotes[0]
    value = (
        quoted_value(first.candidate, first.sentences)
        if first.is_sure or not first.candidate.is_ruled_out
        else None
    )
    return _written(OPENINGS[confidence], quotes), confidence, value


def candidates_by_part(
    question: str, passages: Sequence[LoadedPassage], glossary: Glossary, subjects: Subjects
) -> list[tuple[QuestionPart, dict[Candidate, Features]]]:
    glossary = {**spelled_out(question, (each.statement.text for each in passages)), **glossary}
    found = []
    for part in parts_of(question, [each.source for each in passages]):
        own = subjects.of(part)
        asked = Question(own.without_names(part.text), glossary)
        found.append((part, candidates_in(asked, own.passages_for(part, passages), own)))
    return found


def best_quotes(ranking: Ranking, subjects: Subjects, widen: Widen) -> list[Quote]:
    """Returns the one quote that surely answers, or else the closest few that do not repeat each other."""
    if named := [each for each in ranking.scores if each.is_the_asked_place]:
        is_alone = len({each.sentence.passage.source.document_id for each in named}) == 1
        return [Quote(named[0], quote_at(named[0], widen), is_sure=is_alone)]
    quotes: list[Quote] = []
    least = ranking.scores[ranking.best] - _FAR_BEHIND
    for candidate, score in ranking.scores.items():
        taken = {each.key: each.end - each.start for quote in quotes for each in quote.sentences}
        is_full = len(quotes) == (1 if ranking.is_sure else _MOST_QUOTES)
        if is_full or sum(taken.values()) >= _LONGEST_ANSWER or score < least:
            break
        new = [] if _repeats(candidate, quotes) else quote_at(candidate, widen)
        if new and taken.keys().isdisjoint(each.key for each in new):
            quotes.append(
                Quote(candidate, new, subjects.owner_of(candidate.sentence.passage), ranking.is_sure)
            )
    return quotes


def _owner_label(part: QuestionPart, candidate: Candidate, subjects: Subjects) -> str:
    """Names what a quote in a comparison is about, unless the quote may be about something else."""
    passage = candidate.sentence.passage
    if not part.thing:
        return passage.source.filename
    is_about = Statement(part.thing).term_set <= candidate.sentence.terms | passage.statement.term_set
    return subjects.owner_of(passage) or (part.thing if is_about else "")


def _quotes_by_product(ranking: Ranking, subjects: Subjects) -> list[Quote]:
    """For "which valves ...", quotes each product that matches the question as well as the best does."""
    question = ranking.best.question
    best: dict[str, Candidate] = {}
    for candidate in ranking.scores if _WHICH_ONES.search(question.text) else ():
        owner = subjects.owner_of(candidate.sentence.passage)
        if owner and question.exact_terms <= question.found_in(*candidate.own):
            best.setdefault(owner, candidate)
    least = next((ranking.features[each].words for each in best.values()), 0)
    owners = [owner for owner, candidate in best.items() if ranking.features[candidate].words >= least > 0]
    return [Quote(best[each], quote_at(best[each]), each) for each in owners[:_MOST_OWNERS]]


def _repeats(candidate: Candidate, quotes: Sequence[Quote]) -> bool:
    words = set(candidate.sentence.statement.words)
    return any(
        quote.candidate.agrees_with(candidate)
        or any(words <= set(each.statement.words) for each in quote.sentences)
        for quote in quotes
    )


def _written(opening: str, quotes: Sequence[Quote]) -> CitedText:
    text, findings = opening, []
    for line, sentences in (each for quote in quotes for each in _lines(quote)):
        text += f"\n\n{line}"
        sentence = ReplySentence(len(text) - len(line), len(text), Statement(line), is_claim=True)
        findings.append(
            Finding(
                sentence,
                Verdict(sentences, coverage=1, support="supported"),
                [Quoted(q, "markers") for q in sentences],
            )
        )
    return assemble(text, findings)


def _lines(quote: Quote) -> Iterator[tuple[str, list[SourceSentence]]]:
    """Adjacent sentences share a line of the answer. Each row has its own line."""
    runs: list[list[SourceSentence]] = []
    for sentence in quote.sentences:
        if runs and not sentence.row and not runs[-1][-1].row:
            runs[-1].append(sentence)
        else:
            runs.append([sentence])
    is_a_value = quote.is_sure and quote.candidate.question.kind == "figure"
    for at, run in enumerate(runs):
        columns = Candidate(run[0], quote.candidate.question).columns
        yield quote_line(run, columns, "" if at else quote.owner, is_sure=is_a_value), run
