"""Applies the judge's reply.

Code overrules it only if a binding fails, or a claim needs what was not read.
"""

import re
from collections.abc import Sequence
from contextlib import suppress
from textwrap import shorten
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, Field

from pincite.citations.evidence.non_text import Result, ResultRow, ShownImage
from pincite.citations.evidence.passages import SourceSentence
from pincite.citations.evidence.statements import Statement
from pincite.citations.findings import Finding
from pincite.citations.judging.bindings import check_binding, check_name
from pincite.citations.judging.prompt import EVERYTHING, JudgePrompt
from pincite.citations.support.arithmetic import stated_sums
from pincite.citations.support.comparing import signs_differ
from pincite.citations.support.places import Line
from pincite.citations.support.verdicts import Verdict
from pincite.citations.support.workings import UNBOUND, Binding
from pincite.models.answers import WORST_FIRST
from pincite.text.json_objects import objects_in

_MOST_LINES = 12
_LONGEST_REASON = 300


class _Entry(BaseModel):
    """The judgement on one claim. Fields are read leniently, so that a formatting slip does not lose it."""

    claim: int
    verdict: Annotated[
        Literal["supported", "partial", "unsupported", "none"], BeforeValidator(lambda v: str(v).lower())
    ]
    lines: Annotated[list[int], BeforeValidator(lambda v: re.findall(r"\d{1,6}", str(v or "")))] = []
    why: Annotated[str, BeforeValidator(lambda v: str(v or "").encode(errors="replace").decode())] = ""
    figures: Annotated[dict[str, Any], BeforeValidator(lambda v: v if isinstance(v, dict) else {})] = {}
    whole: Annotated[str, BeforeValidator(lambda v: str(v or "").strip())] = ""
    regions: Annotated[dict[str, Any], BeforeValidator(lambda v: v if isinstance(v, dict) else {})] = {}


class _Needs(BaseModel):
    needs: Annotated[list[str], BeforeValidator(lambda v: [v] if isinstance(v, str) else v)]


class _Request(BaseModel):
    claim: int
    query: str = Field(min_length=1)


def queries_asked(prompt: JudgePrompt, reply: str) -> list[tuple[Finding, str]]:
    requests = objects_in(reply, _Request) if prompt.may_query else ()
    return [
        (prompt.claims[each.claim - 1], each.query)
        for each in requests
        if 1 <= each.claim <= len(prompt.claims)
    ]


def needs_more(prompt: JudgePrompt, reply: str) -> bool | None:
    """Whether the answer as a whole needs what was not read. None if the judge did not say."""
    said = list(objects_in(reply, _Needs))
    return any(_why_unread(name, prompt) for name in said[-1].needs) if said else None


def _why_unread(name: str, prompt: JudgePrompt) -> str:
    """A name that is not in the prompt is taken to mean all the documents."""
    return prompt.unread.get(name.strip().upper(), prompt.unread[EVERYTHING])


def apply_judgements(
    prompt: JudgePrompt,
    reply: str,
    queries: Sequence[tuple[Finding, Result]] = (),
    waiting: Sequence[Finding] = (),
) -> list[Finding]:
    """Returns the claims that were judged, except those `waiting` for a query. A later entry wins."""
    entries = {
        each.claim: each for each in objects_in(reply, _Entry) if 1 <= each.claim <= len(prompt.claims)
    }
    judged = ((prompt.claims[number - 1], entry) for number, entry in entries.items())
    judged = ((f, entry) for f, entry in judged if not any(f is each for each in waiting))
    return [
        f for f, entry in judged if _apply(entry, f, prompt, [query for own, query in queries if own is f])
    ]


def _apply(entry: _Entry, finding: Finding, prompt: JudgePrompt, asked: Sequence[Result]) -> bool:
    """Returns False if the judge supports the claim without pointing at anything that exists."""
    verdict, claim = finding.verdict, finding.sentence.claim
    assert verdict
    if entry.verdict == "none":
        # A sentence that has an amount, or that the word check matched, is a claim whatever the judge says.
        if not (claim.amounts or verdict.contradiction or verdict.support == "supported"):
            finding.verdict, finding.quoted, finding.sentence.is_gap = None, [], True
        return True
    lines = [prompt.lines[at - 1] for at in dict.fromkeys(entry.lines) if 1 <= at <= len(prompt.lines)]
    bindings = _bindings(entry, finding, prompt)
    lines = [*lines[:_MOST_LINES], *(place.line for each in bindings.values() for place in each.places)]
    results = _results_behind(lines, finding, asked)
    if entry.verdict == "supported" and not (lines or results or (finding.quoted and not entry.lines)):
        return False
    checks = [*bindings.values(), *_standing_contradiction(verdict, bindings, lines)]
    is_queried = any(each.is_whole and each.table.table_citations for each in results)
    checks += _unread(entry, bindings, prompt) if entry.verdict == "supported" and not is_queried else ()
    support = min((entry.verdict, *(each.support for each in checks)), key=WORST_FIRST.index)
    if (lines or results) and not verdict.support == support == "supported":
        finding.rest_on((_narrowed(each, entry, prompt) for each in dict.fromkeys(lines)), alone=True)
    finding.unquoted += [
        citation for each in results if not (each.rows and lines) for citation in each.citations
    ]
    verdict.support, verdict.is_judged = support, True
    _explain(verdict, entry, bindings, checks)
    return True


def _results_behind(lines: Sequence[Line], finding: Finding, asked: Sequence[Result]) -> list[Result]:
    """The results that the judge points at, or else those that the claim cites or that it asked for.

    A query that found no rows has no line to point at, and a judge may also forget to point.
    """
    pointed = [each.result for each in lines if isinstance(each, ResultRow)]
    usable = [e for e in (*asked, *finding.non_text) if isinstance(e, Result) and (e.is_whole or e.rows)]
    return pointed or [each for each in usable if not (each.rows and lines)]


def _explain(
    verdict: Verdict, entry: _Entry, bindings: dict[str, Binding], checks: Sequence[Binding]
) -> None:
    """Sets the verdict's note, missing figures and workings."""
    is_accepted = entry.verdict == "supported"
    reason = "" if is_accepted else shorten(entry.why, _LONGEST_REASON, placeholder="…")
    verdict.note = " ".join(dict.fromkeys(filter(None, [reason, *(each.note for each in checks)])))
    # If the judge rejects the claim, its reason is enough: unbound figures are not added as missing.
    unbound = [text for text, each in bindings.items() if each.support != "supported" and not each.working]
    verdict.missing = unbound if is_accepted else [each for each in verdict.missing if each in unbound]
    workings = (each.working for each in bindings.values() if each.working)
    verdict.workings = list({each.expression: each for each in workings}.values())


def _bindings(entry: _Entry, finding: Finding, prompt: JudgePrompt) -> dict[str, Binding]:
    """Checks each figure's binding, by its name in the prompt. A claim that code supported needs none."""
    assert finding.verdict
    right = {result for result, note in stated_sums(finding.sentence.claim) if not note}
    bindings = {figure.text: binding for figure, binding in finding.worked.items()}
    for name, figure in prompt.figures_of(finding).items() if finding.verdict.support != "supported" else ():
        own = figure.text if figure else name
        alike = (said for key, said in entry.figures.items() if _digits(key) == _digits(own) != "")
        said = str(entry.figures.get(name) or entry.figures.get(own) or next(alike, ""))
        if figure is None:
            bindings[name] = check_name(Statement(name), said, prompt.lines)
            continue
        bindings[name] = binding = check_binding(figure, said, prompt.lines, Statement(prompt.given.question))
        # The answer's own sum is right, and is slightly off only because it uses rounded figures.
        if binding.is_near and figure in right:
            bindings[name] = binding._replace(support="supported", note="")
    return bindings


def _standing_contradiction(
    verdict: Verdict, bindings: dict[str, Binding], lines: Sequence[Line]
) -> list[Binding]:
    """A contradiction that code found stands, unless the judge points elsewhere or calculates the figure."""
    if not (exact := verdict.contradiction):
        return []
    contradicting, standing = {each.key for each in exact.sentences}, [Binding("unsupported", exact.note)]

    def is_contradicting(line: Line) -> bool:
        return isinstance(line, SourceSentence) and line.key in contradicting

    if not (wrong := exact.wrong):
        return standing if all(map(is_contradicting, lines)) else []
    binding = bindings.get(wrong.text, UNBOUND)
    if binding.support != "supported":
        return [] if binding.support == "unsupported" else standing
    is_elsewhere = (
        not is_contradicting(each.line) or (each.is_single and not signs_differ(wrong, each.figures[0]))
        for each in binding.places
    )
    return [] if binding.working or (any(is_elsewhere) and not exact.is_arithmetic) else standing


def _unread(entry: _Entry, bindings: dict[str, Binding], prompt: JudgePrompt) -> list[Binding]:
    """Makes a claim partial if it needs rows that were not read. A count of rows needs the whole table."""
    counted = (
        prompt.tables.get(place.line, "")
        for each in bindings.values()
        if each.is_count
        for place in each.places
    )
    notes = [prompt.unread.get(name, "") for name in counted]
    if entry.whole:
        notes.append(_why_unread(entry.whole, prompt))
    return [Binding("partial", note) for note in notes if note]


def _narrowed(line: Line, entry: _Entry, prompt: JudgePrompt) -> Line:
    """Narrows a picture to the region that the judge names, if that region is valid."""
    if isinstance(line, ShownImage):
        with suppress(TypeError, ValueError):
            left, top, right, bottom = map(float, entry.regions.get(str(prompt.lines.index(line) + 1), ()))
            if 0 <= left < right <= 1 and 0 <= top < bottom <= 1:
                return line.narrowed((left, top, right, bottom))
    return line


def _digits(text: str) -> str:
    return "".join(filter(str.isdecimal, text))
