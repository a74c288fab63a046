"""One call to a model that judges the meaning of all of an answer's claims."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from pincite.answering.prompt_size import reply_tokens
from pincite.answering.waiting import seconds_until, whole_reply, why_not
from pincite.citations.attribution import Finding
from pincite.citations.evidence.snippets import Snippet
from pincite.citations.judging.brief import INSTRUCTION, write_brief
from pincite.citations.judging.rulings import apply_rulings
from pincite.errors import PinciteError
from pincite.models.answers import Usage
from pincite.ports.models import Finish, LanguageModel, Message, Prompt
from pincite.ports.services import Services
from pincite.settings.chat import names_a_model
from pincite.settings.patience import patience_for

_TOKENS_PER_CLAIM = 80
_THINKING_SHARE = 0.75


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
        """Changes the findings. Where the model fails, the word check's verdicts stand."""
        count = sum(finding.verdict is not None for finding in findings)
        if not count or not snippets:
            return Review()
        settings = self.services.settings
        patience = patience_for(settings, self.model.name)
        brief = write_brief(findings, snippets, question, patience.prompt_tokens)
        seconds = min(patience.judge_seconds, seconds_until(self.deadline))
        tokens = reply_tokens(settings, _TOKENS_PER_CLAIM * len(brief.claims), _THINKING_SHARE)
        prompt = Prompt(INSTRUCTION, [Message("user", brief.text)], tokens, seconds)
        reply, finish, fault = "", Finish(complete=False), "the text is too long for one call."
        try:
            if brief.claims:
                reply, finish = whole_reply(self.model, prompt)
        except PinciteError as error:
            fault = why_not(error)
        ruled = apply_rulings(brief, reply)
        if ruled == count:
            return Review(finish.usage)
        self.services.count("JudgeFailures", 1)
        if reply and ruled < len(brief.claims):
            fault = "its reply could not be used." if finish.complete else "its reply was cut short."
        which = f"{count - ruled} of {count} claims" if ruled else "the claims"
        warning = f"{self.model.name} did not judge {which}, so only words were compared: {fault}"
        return Review(finish.usage, [warning])


def judge_named(services: Services, name: str | None, deadline: float) -> Judge | None:
    return Judge(services, services.language_model(name), deadline) if names_a_model(name) else None
