"""One call to a model that judges the meaning of all of an answer's claims."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, field

from pincite.answering.waiting import seconds_until, stream_in_time
from pincite.citations.attribution import Finding
from pincite.citations.evidence.snippets import Snippet
from pincite.citations.judging.brief import INSTRUCTION, write_brief
from pincite.citations.judging.rulings import apply_rulings
from pincite.errors import PinciteError, UnavailableError
from pincite.models.answers import Usage
from pincite.ports.models import Finish, LanguageModel, Message, Prompt
from pincite.ports.services import Services
from pincite.settings.chat import EXTRACTIVE, OFF

_TOKENS_PER_CLAIM = 80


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
        brief, settings = write_brief(findings, snippets, question), self.services.settings
        seconds = min(settings.judge_seconds, seconds_until(self.deadline))
        tokens = settings.max_answer_tokens + _TOKENS_PER_CLAIM * count
        reply, finish, fault = "", Finish(complete=False), "its reply could not be used."
        try:
            prompt = Prompt(INSTRUCTION, [Message("user", brief.text)], tokens, seconds)
            with closing(stream_in_time(self.model, prompt, seconds)) as pieces:
                for piece in pieces:
                    if isinstance(piece, Finish):
                        finish = piece
                    else:
                        reply += piece
            fault = fault if finish.complete else "its reply was cut short."
        except UnavailableError:
            fault = "it was not available in time."
        except PinciteError as error:
            fault = f"it failed. {error}"
        if (ruled := apply_rulings(brief, reply)) == count:
            return Review(finish.usage)
        self.services.count("JudgeFailures", 1)
        if ruled == len(brief.claims):
            fault = "the text is too long for one call."
        which = f"{count - ruled} of {count} claims" if ruled else "the claims"
        return Review(
            finish.usage, [f"{self.model.name} did not judge {which}, so only words were compared: {fault}"]
        )


def judge_named(services: Services, name: str | None, deadline: float) -> Judge | None:
    """None for the names that stand for no model."""
    if not name or name in (OFF, EXTRACTIVE):
        return None
    return Judge(services, services.language_model(name), deadline)
