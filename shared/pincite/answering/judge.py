"""A model judges the meaning of an answer's claims in one call, and in a second if it asks for queries."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache

from pincite.answering.prompt_size import reply_tokens
from pincite.answering.waiting import seconds_until, whole_reply, why_not
from pincite.citations.attribution import Finding
from pincite.citations.evidence.snippets import Quotable, Snippet
from pincite.citations.judging.brief import Brief, write_brief
from pincite.citations.judging.lines import Query
from pincite.citations.judging.rulings import apply_rulings, queries_asked
from pincite.errors import PinciteError
from pincite.models.answers import Usage
from pincite.models.tables import DataTable
from pincite.ports.models import LanguageModel, Message, Prompt
from pincite.ports.services import Services
from pincite.querying.stored_tables import stored_tables
from pincite.records.version_files import VersionFiles
from pincite.search.scope import Scope
from pincite.settings.chat import names_a_model
from pincite.settings.patience import patience_for

_TOKENS_PER_CLAIM, _TOKENS_PER_FIGURE = 100, 30
_THINKING_SHARE = 0.75
_MOST_QUERIES = 12


@dataclass(frozen=True)
class Review:
    usage: Usage = field(default_factory=Usage)
    warnings: Sequence[str] = ()


@dataclass(frozen=True)
class Judge:
    services: Services
    model: LanguageModel
    deadline: float
    """The whole answer's."""

    def review(self, findings: Sequence[Finding], snippets: Sequence[Snippet], question: str = "") -> Review:
        """Changes the findings. Where the model fails, what code could prove stands."""
        count = sum(finding.verdict is not None for finding in findings)
        if not count or not snippets:
            return Review()
        most_tokens, table_of = (
            patience_for(self.services.settings, self.model.name).prompt_tokens,
            self._tables(),
        )
        brief = write_brief(findings, snippets, question, most_tokens, table_of)
        reply, usage, fault = self._ask(brief)
        asked = queries_asked(brief, reply)
        waiting = [each for each in brief.claims if any(each is own for own, _ in asked)]
        ruled = {id(each) for each in apply_rulings(brief, reply, waiting=waiting)}
        if asked:
            run = {
                sql: self._run(sql, snippets)
                for sql in list(dict.fromkeys(sql for _, sql in asked))[:_MOST_QUERIES]
            }
            brief = write_brief(waiting, snippets, question, most_tokens, table_of, list(run.values()))
            reply, more, fault = self._ask(brief)
            queries = [(finding, run[sql]) for finding, sql in asked if sql in run]
            ruled, usage = ruled | set(map(id, apply_rulings(brief, reply, queries))), usage + more
        if len(ruled) == count:
            return Review(usage)
        self.services.count("JudgeFailures", 1)
        which = f"{count - len(ruled)} of {count} claims" if ruled else "the claims"
        is_left_out = not fault and len(ruled) >= len(brief.claims) and not asked
        fault = fault or (
            "the text is too long for one call." if is_left_out else "its reply could not be used."
        )
        return Review(
            usage, [f"{self.model.name} did not judge {which}, so only words were compared: {fault}"]
        )

    def _ask(self, brief: Brief) -> tuple[str, Usage, str]:
        """Its reply, and what went wrong."""
        if not brief.claims:
            return "", Usage(), ""
        settings = self.services.settings
        seconds = min(patience_for(settings, self.model.name).judge_seconds, seconds_until(self.deadline))
        wanted = sum(
            _TOKENS_PER_CLAIM + _TOKENS_PER_FIGURE * len(f.sentence.claim.amounts) for f in brief.claims
        )
        tokens = reply_tokens(settings, wanted, _THINKING_SHARE)
        try:
            reply, finish = whole_reply(
                self.model, Prompt(brief.instruction, [Message("user", brief.text)], tokens, seconds)
            )
        except PinciteError as error:
            return "", Usage(), why_not(error)
        return reply, finish.usage, "" if finish.complete else "its reply was cut short."

    def _run(self, sql: str, snippets: Sequence[Snippet]) -> Query:
        from pincite.querying.running import run_query

        documents = list(dict.fromkeys(each.source.document_id for each in snippets))
        try:
            if not seconds_until(self.deadline) > 1:
                return Query(sql, None, "There was no time left.")
            return Query(sql, run_query(Scope(self.services, documents=documents), sql))
        except PinciteError as error:
            return Query(sql, None, str(error))

    def _tables(self) -> Callable[[Quotable], DataTable]:
        @cache
        def listed(name: str, document_id: str, version: int) -> list[DataTable]:
            return [
                each.table
                for each in stored_tables(name, VersionFiles(self.services.files, document_id, version), None)
            ]

        def table_of(line: Quotable) -> DataTable:
            assert line.row
            source = line.snippet.source
            tables = listed(source.filename, source.document_id, source.version)
            return next((t for t in reversed(tables) if t.start_position <= line.start), line.row.grid.table)

        return table_of


def judge_named(services: Services, name: str | None, deadline: float) -> Judge | None:
    return Judge(services, services.language_model(name), deadline) if names_a_model(name) else None
