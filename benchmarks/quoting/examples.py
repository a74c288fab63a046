"""Questions with their candidates, and which candidates are right."""

import random
import sqlite3
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from benchmarks.citations.bench import Bench
from benchmarks.quoting.questions import Asked, answer_to, for_fitting, with_libraries
from benchmarks.quoting.scores import Outcome
from pincite import Pincite
from pincite.adapters.local_models.cross_encoder import CrossEncoder
from pincite.answering.planning.finding import find_passages
from pincite.answering.quoting.answerer import PASSAGES_READ
from pincite.answering.quoting.candidates import Candidate
from pincite.answering.quoting.choice import best_quotes, candidates_by_part
from pincite.answering.quoting.extent import quote_at
from pincite.answering.quoting.features import Features
from pincite.answering.quoting.planner import WordPlanner
from pincite.answering.quoting.ranking import Ranking
from pincite.answering.quoting.subjects import Subjects, subjects_of
from pincite.citations.evidence.passages import SourceSentence
from pincite.search.scope import Scope
from pincite.settings.search import CROSS_ENCODER
from pincite.toolbox.loading import load_passages

_UNRELATED_COUNT = 60
_SECONDS = 600


@dataclass(frozen=True)
class Example:
    """Quotes here end with their passage, though in a real answer steps may go on past it."""

    asked: Asked
    candidates: dict[Candidate, Features]
    right: frozenset[Candidate]

    def outcome(self, ranking: Ranking) -> Outcome:
        quotes = best_quotes(ranking, Subjects(), lambda passage, _: passage) if ranking.is_near else []
        are_right = [each.candidate in self.right for each in quotes]
        is_high = any(each.is_sure for each in quotes)
        return Outcome(self.asked, any(are_right[:1]), any(are_right), is_high, is_declined=not quotes)


class RememberedReranker:
    """The cross-encoder, with its scores cached on disk."""

    def __init__(self, path: Path) -> None:
        self._model, self._stored = CrossEncoder(CROSS_ENCODER), sqlite3.connect(path)
        self._stored.execute(
            "CREATE TABLE IF NOT EXISTS scores (query, text, score, PRIMARY KEY (query, text))"
        )

    def rerank(self, query: str, texts: Sequence[str]) -> list[float]:
        scores = dict(self._stored.execute("SELECT text, score FROM scores WHERE query = ?", [query]))
        if new := [each for each in dict.fromkeys(texts) if each not in scores]:
            scores.update(zip(new, self._model.rerank(query, new), strict=True))
            with self._stored:
                self._stored.executemany(
                    "INSERT INTO scores VALUES (?, ?, ?)", [(query, t, scores[t]) for t in new]
                )
        return [scores[each] for each in texts]


def examples_from(bench: Bench) -> list[Example]:
    questions = for_fitting(bench)
    questions += _unrelated(questions, random.Random(bench.seed))
    return [each for pair in with_libraries(bench, questions) if (each := example_for(*pair)).candidates]


def example_for(asked: Asked, library: Pincite) -> Example:
    query = answer_to(asked, library).searches[0] if asked.turns[1:] else asked.turns[0]
    scope = Scope(library.services, documents=[asked.document])
    finding = find_passages(scope, query, [], WordPlanner(scope), PASSAGES_READ, time.monotonic() + _SECONDS)
    try:
        while True:
            next(finding)
    except StopIteration as end:
        sources = end.value.sources
    passages = load_passages(library.services.files, sources)
    subjects = subjects_of(library.services.catalog, scope.products_for(query), sources)
    (_, candidates), *_ = candidates_by_part(query, passages, {}, subjects)
    holding = {each for each in passages if asked.is_answered_by(each.text)}
    near = (each for each in candidates if each.sentence.passage in holding)
    return Example(asked, candidates, frozenset(e for e in near if asked.is_answered_by(_text(quote_at(e)))))


def _unrelated(questions: Sequence[Asked], chance: random.Random) -> list[Asked]:
    """Questions on filings put to other documents, and the reverse, to learn when to decline."""
    written = [each for each in questions if each.source in ("fitting", "everyday")]
    found = []
    for asked in chance.sample(written, _UNRELATED_COUNT):
        is_filing = asked.folder == "financebench"
        other = chance.choice([each for each in written if (each.folder == "financebench") != is_filing])
        found.append(other._replace(source="unrelated", turns=asked.turns[:1], expect=()))
    return found


def _text(quote: Sequence[SourceSentence]) -> str:
    """Returns the quote's first line. Each row is a line."""
    line = quote[:1] if quote[0].row else quote
    return " ".join(each.passage.slice(each.start, each.end) for each in line)
