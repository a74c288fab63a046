"""A model judges the meaning of an answer's claims in one call, and in a second if it asks for queries."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from pincite.answering.prompt_size import MOST_PICTURES, reply_tokens
from pincite.answering.waiting import seconds_until, whole_reply, why_not
from pincite.citations.evidence.non_text import Result, ShownImage
from pincite.citations.evidence.passages import LoadedPassage, SourceSentence
from pincite.citations.findings import Finding
from pincite.citations.judging.judgements import apply_judgements, needs_more, queries_asked
from pincite.citations.judging.prompt import JudgeInput, JudgePrompt, WhatWasRead, write_prompt
from pincite.citations.support.sums import EvidenceItem, Sum
from pincite.errors import PinciteError
from pincite.models.answers import Usage
from pincite.models.queries import QueryResult
from pincite.models.tables import DataTable
from pincite.ports.models import LanguageModel, Message, NoVisionError, Part, Prompt
from pincite.settings.budget import budget_for
from pincite.settings.chat import names_a_model
from pincite.toolbox.calculating import run
from pincite.toolbox.looking import picture_for
from pincite.toolbox.rendering import GLANCE_SIDE, SHARP_SIDE
from pincite.toolbox.workspace import Workspace

_TOKENS_PER_CLAIM, _TOKENS_PER_FIGURE = 100, 30
_THINKING_SHARE = 0.75
_MOST_QUERIES, _TOKENS_PER_QUERY = 12, 1_500
_CLAIMS_IN_ITS_TIME = 20
_MOST_SHARP = 6
"""More pictures than this are shown small."""


@dataclass(frozen=True)
class Review:
    usage: Usage = field(default_factory=Usage)
    warnings: Sequence[str] = ()
    results: Sequence[Result] = ()
    """The results of the judge's own queries."""
    is_partial: bool | None = None
    """The answer as a whole needs what was not read. None if the judge did not say."""


class _Reply(NamedTuple):
    text: str = ""
    usage: Usage = Usage()
    fault: str = ""


@dataclass(frozen=True)
class Judge:
    workspace: Workspace
    model: LanguageModel
    deadline: float
    """The deadline of the whole answer."""

    def review(
        self,
        findings: Sequence[Finding],
        evidence: Sequence[EvidenceItem],
        question: str = "",
        was_read: WhatWasRead | None = None,
    ) -> Review:
        """Updates the findings in place. If the model fails, the word check's verdicts stand."""
        claims = [each for each in findings if each.verdict]
        if not claims or not evidence:
            return Review()
        passages = [each for each in evidence if isinstance(each, LoadedPassage)]
        results = [each for each in evidence if isinstance(each, Result)]
        given = JudgeInput(
            passages, self._table_of, question, results, _views_for(claims, evidence), was_read
        )
        try:
            return self._review(claims, given, "the text is too long for one call.")
        except NoVisionError:
            return self._review(claims, replace(given, views=()), "it cannot see pictures.")

    def _review(self, claims: Sequence[Finding], given: JudgeInput, why_left_out: str) -> Review:
        services = self.workspace.scope.services
        most_tokens = budget_for(services.settings, self.model.name).prompt_tokens
        shown = [each for each in claims if all(view in given.views for view in _views_of(each))]
        prompt = first = write_prompt(shown, given, most_tokens)
        reply = self._ask(prompt)
        asked, is_partial = queries_asked(prompt, reply.text), needs_more(prompt, reply.text)
        usage = reply.usage
        waiting = [each for each in prompt.claims if any(each is own for own, _ in asked)]
        judged = {id(each) for each in apply_judgements(prompt, reply.text, waiting=waiting)}
        results = {
            sql: self._run(sql) for sql in list(dict.fromkeys(sql for _, sql in asked))[:_MOST_QUERIES]
        }
        if asked:
            given = replace(given, results=[*given.results, *results.values()], may_query=False)
            prompt = write_prompt(waiting, given, most_tokens)
            reply = self._ask(prompt)
            own = [(finding, results[sql]) for finding, sql in asked if sql in results]
            judged, usage = (
                judged | set(map(id, apply_judgements(prompt, reply.text, own))),
                usage + reply.usage,
            )
            if len(waiting) == len(claims) and all(each.unquoted for each in claims):
                is_partial = False  # the judge's own queries covered every claim
        review = Review(usage, (), list(results.values()), is_partial)
        if len(judged) == len(claims):
            return review
        services.count("JudgeFailures", 1)
        which = f"{len(claims) - len(judged)} of {len(claims)} claims" if judged else "the claims"
        fault = reply.fault or (
            why_left_out if len(judged) >= len(first.claims) else "its reply could not be used."
        )
        warning = f"{self.model.name} did not judge {which}, so only words were compared: {fault}"
        return replace(review, warnings=[warning])

    def _ask(self, prompt: JudgePrompt) -> _Reply:
        if not prompt.claims:
            return _Reply()
        settings = self.workspace.scope.services.settings
        seconds = budget_for(settings, self.model.name).judge_seconds
        seconds *= math.ceil(len(prompt.claims) / _CLAIMS_IN_ITS_TIME)
        wanted = sum(
            _TOKENS_PER_CLAIM + _TOKENS_PER_FIGURE * len(f.sentence.claim.amounts) for f in prompt.claims
        )
        tokens = reply_tokens(settings, wanted, _THINKING_SHARE)
        try:
            message = Message("user", *self._pictures(prompt), prompt.text)
            request = Prompt(
                prompt.instruction, [message], tokens, min(seconds, seconds_until(self.deadline))
            )
            reply, finish = whole_reply(self.model, request)
        except PinciteError as error:
            if isinstance(error, NoVisionError) and prompt.given.views:
                raise
            return _Reply(fault=why_not(error))
        return _Reply(reply, finish.usage, "" if finish.complete else "its reply was cut short.")

    def _pictures(self, prompt: JudgePrompt) -> list[Part]:
        side, parts = SHARP_SIDE if len(prompt.given.views) <= _MOST_SHARP else GLANCE_SIDE, list[Part]()
        for view in prompt.given.views:
            label = (
                f"{prompt.lines.index(view) + 1}: a picture of {' '.join(view.citation.reference.split())}"
            )
            parts += (label, picture_for(self.workspace, view, side))
        return parts

    def _run(self, sql: str) -> Result:
        try:
            if seconds_until(self.deadline) > 1:
                opened = frozenset((each.id, each.files.version) for each in self.workspace.opened.values())
                return run(self.workspace.scope.within(opened), sql, _TOKENS_PER_QUERY)[0]
            fault = "There was no time left."
        except PinciteError as error:
            fault = str(error)
        return Result(sql, QueryResult(columns=[], rows=[], citations=[], warnings=[fault]), is_whole=False)

    def _table_of(self, line: SourceSentence) -> DataTable:
        assert line.row
        return self.workspace.holder_of(line.passage.source).table_at(line.start) or line.row.grid.table


def _views_for(claims: Sequence[Finding], evidence: Sequence[EvidenceItem]) -> list[ShownImage]:
    """The cited pictures and, if some claim has no citation, a few of the others."""
    views = [view for each in claims for view in _views_of(each)]
    if not all(each.quoted or each.unquoted for each in claims):
        views += [each for each in evidence if isinstance(each, ShownImage) and not each.is_glance][
            :_MOST_SHARP
        ]
    return list(dict.fromkeys(views))[:MOST_PICTURES]


def _views_of(finding: Finding) -> list[ShownImage]:
    operands = (place.line for each in finding.non_text if isinstance(each, Sum) for place in each.places)
    return [each for each in (*finding.non_text, *operands) if isinstance(each, ShownImage)]


def judge_named(workspace: Workspace, name: str | None, deadline: float) -> Judge | None:
    return (
        Judge(workspace, workspace.scope.services.language_model(name), deadline)
        if names_a_model(name)
        else None
    )
