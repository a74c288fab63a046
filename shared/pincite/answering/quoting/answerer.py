"""The answerer that needs no language model."""

from collections.abc import Generator
from dataclasses import replace
from functools import partial

from pincite.answering.answerer import Retrieval
from pincite.answering.quoting.choice import quote_answer
from pincite.answering.quoting.referrals import referral
from pincite.answering.quoting.scorer import Scorer
from pincite.answering.quoting.subjects import subjects_of
from pincite.answering.results import answered, declined
from pincite.answering.waiting import result_by
from pincite.citations.assembly import unmarked
from pincite.citations.evidence.passages import LoadedPassage
from pincite.models.answers import Answer, ChatEvent, Delta
from pincite.models.chunks import Source
from pincite.ports.services import Services
from pincite.settings.chat import EXTRACTIVE
from pincite.toolbox.coverage import coverage_of
from pincite.toolbox.workspace import Workspace

PASSAGES_READ = 24
"""Nine times in ten, the answer is in the best 24 passages."""
_NEEDS_A_MODEL = "Needs a language model"


class QuotingAnswerer:
    name = EXTRACTIVE

    def __init__(self, services: Services) -> None:
        self._services = services

    def answer(self, retrieval: Retrieval) -> Generator[ChatEvent, None, Answer]:
        services, settings = self._services, self._services.settings
        subjects = subjects_of(services.catalog, retrieval.products, retrieval.sources)
        passages, scorer = result_by(retrieval.deadline, retrieval.passages), Scorer(services.cross_encoder())
        widen = partial(_widened, retrieval.workspace)
        quoted = quote_answer(retrieval.query, passages, settings.glossary, scorer, subjects, widen)
        cited, confidence, value = quoted or (None, "low", None)
        referred = referral(
            retrieval.workspace, retrieval.query, passages, cited, is_sure=confidence == "high"
        )
        if referred:
            cited, passages = referred.cited, list(referred.shown)
        if cited:
            sources = _best(retrieval.sources, cited.cited_sources, settings.passages)
            answer = answered(cited, sources, self.name, retrieval.references, settings.top_pages)
            if referred:
                answer.partial, confidence, value = True, "low", _NEEDS_A_MODEL
            answer.confidence, answer.value = confidence, value if retrieval.is_brief else None
            yield Delta(text=unmarked(answer.answer, answer.markers))
        else:
            answer = declined(retrieval.sources[: settings.passages], self.name)
        listed = {each.document_id for part in (answer.sources, answer.citations) for each in part}
        answer.coverage = coverage_of(
            retrieval.workspace, (s for s in passages if s.source.document_id in listed)
        )
        answer.warnings += scorer.warnings
        return answer


def _widened(workspace: Workspace, passage: LoadedPassage, reach: int) -> LoadedPassage:
    """Extends a passage on both sides, within the pages in scope and within its slide or worksheet."""
    source, document = passage.source, workspace.holder_of(passage.source)
    own = document.pages_of([(source.start_position, source.end_position)])
    spans = document.spans_of(own if source.is_slide or document.is_spreadsheet else {*own, *document.pages})
    first, last = next(each for each in spans if each[0] <= source.start_position < each[1])
    start, end = max(source.start_position - reach, first), min(source.end_position + reach, last)
    source = source.model_copy(update={"start_position": start, "end_position": end})
    return replace(document.passage(start, end), source=source)


def _best(sources: list[Source], cited: set[str], count: int) -> list[Source]:
    """Keeps the quoted sources, and fills up to `count` with the best others, in their order."""
    others = [each.id for each in sources if each.id not in cited][: max(count - len(cited), 0)]
    return [each for each in sources if each.id in cited or each.id in others]
