"""The judge's reply, applied. Code overrules it only where a binding fails, or a whole was not read."""

from collections.abc import Sequence
from textwrap import shorten
from typing import Literal

from pydantic import BaseModel

from pincite.citations.attribution import Finding
from pincite.citations.evidence.snippets import Quotable
from pincite.citations.evidence.statements import Statement
from pincite.citations.judging.bindings import Binding, check_binding
from pincite.citations.judging.brief import Brief
from pincite.citations.judging.lines import Line, Query, ResultRow
from pincite.citations.support.arithmetic import stated_sums
from pincite.citations.support.comparing import signs_differ
from pincite.citations.support.verdicts import Verdict
from pincite.models.answers import Support
from pincite.text.json_objects import objects_in

_MOST_LINES = 12
_LONGEST_REASON = 300
_WORST_FIRST: tuple[Support, ...] = ("unsupported", "partial", "supported")


class _Entry(BaseModel):
    claim: int
    verdict: Literal["supported", "partial", "unsupported", "none"]
    lines: list[int] | None = None
    why: str | None = None
    figures: dict[str, str | None] | None = None
    whole: str | None = None


class _Request(BaseModel):
    claim: int
    query: str


def queries_asked(brief: Brief, reply: str) -> list[tuple[Finding, str]]:
    requests = objects_in(reply, _Request) if brief.may_query else ()
    return [
        (brief.claims[each.claim - 1], each.query)
        for each in requests
        if 1 <= each.claim <= len(brief.claims)
    ]


def apply_rulings(
    brief: Brief, reply: str, queries: Sequence[tuple[Finding, Query]] = (), waiting: Sequence[Finding] = ()
) -> list[Finding]:
    """Returns the claims that it ruled on, but for those `waiting` for a query. A later ruling wins."""
    entries = {each.claim: each for each in objects_in(reply, _Entry) if 1 <= each.claim <= len(brief.claims)}
    ruled = ((brief.claims[number - 1], entry) for number, entry in entries.items())
    ruled = ((f, entry) for f, entry in ruled if not any(f is each for each in waiting))
    return [f for f, entry in ruled if _apply(entry, f, brief, [query for own, query in queries if own is f])]


def _apply(entry: _Entry, finding: Finding, brief: Brief, asked: Sequence[Query]) -> bool:
    verdict, claim = finding.verdict, finding.sentence.claim
    assert verdict
    if entry.verdict == "none":
        # What has a figure, or was found in the documents, does claim something.
        if not (claim.amounts or verdict.refutation or verdict.support == "supported"):
            finding.verdict, finding.quoted, finding.sentence.is_gap = None, [], True
        return True
    lines = [brief.lines[at - 1] for at in dict.fromkeys(entry.lines or ()) if 1 <= at <= len(brief.lines)]
    bindings = _bindings(entry, finding, brief)
    lines = [*lines[:_MOST_LINES], *(place.line for each in bindings.values() for place in each.places)]
    # A query that found no rows has no line to point at.
    queries = [each.query for each in lines if isinstance(each, ResultRow)] or [q for q in asked if q.result]
    if entry.verdict == "supported" and not (lines or queries or finding.quoted):
        return False
    is_proved, own = (
        verdict.support == "supported",
        shorten(entry.why or "", _LONGEST_REASON, placeholder="…"),
    )
    objections = [*bindings.values(), *_unlifted(verdict, bindings), *_unread(entry, brief, queries)]
    support = min((entry.verdict, *(each.support for each in objections)), key=_WORST_FIRST.index)
    notes = [own] * (entry.verdict != "supported") + [each.note for each in objections]
    verdict.support, verdict.is_judged = support, True
    verdict.note = " ".join(dict.fromkeys(filter(None, notes)))
    # Where the judge itself finds fault, its reason says more than a list of what it did not bind.
    unbound = [text for text, each in bindings.items() if each.support != "supported" and not each.working]
    verdict.missing = (
        unbound if entry.verdict == "supported" else [each for each in verdict.missing if each in unbound]
    )
    verdict.workings = list(
        {each.working.expression: each.working for each in bindings.values() if each.working}.values()
    )
    _cite(finding, lines, queries, alone=not (is_proved and support == "supported"))
    return True


def _bindings(entry: _Entry, finding: Finding, brief: Brief) -> dict[str, Binding]:
    """By the figure's text. What code has proved needs none."""
    assert finding.verdict
    claim, given, bindings = finding.sentence.claim, entry.figures or {}, {}
    figures, right = (
        {each.text: each for each in claim.figures},
        {r.text for r, note in stated_sums(claim) if not note},
    )
    for text in brief.figures_of(finding) if finding.verdict.support != "supported" else ():
        said = given.get(text) or next(
            (v for key, v in given.items() if _digits(key) == _digits(text) != ""), None
        )
        if (
            text not in figures or figures[text].is_year
        ):  # a date or a code, which may be there in other words
            bindings[text] = Binding("supported" if said else "partial")
            continue
        binding = check_binding(figures[text], said or "", brief.lines, Statement(brief.question))
        # The answer's own working may go on from figures that it has rounded.
        bindings[text] = (
            binding._replace(support="supported", note="") if binding.is_near and text in right else binding
        )
    return bindings


def _unlifted(verdict: Verdict, bindings: dict[str, Binding]) -> list[Binding]:
    """Code's refutation stands unless the figure is bound to another place, or worked out."""
    proof = verdict.refutation
    if not (proof and proof.wrong):
        return []
    binding, wrong = bindings.get(proof.wrong.text), proof.wrong
    if binding and binding.support == "supported":
        refuting = {each.key for each in proof.quotables}
        is_same_place = any(
            isinstance(place.line, Quotable)
            and place.line.key in refuting
            and signs_differ(wrong, place.figures[0])
            for place in binding.places
            if place.figures
        )
        if binding.working or (binding.places and not is_same_place and not proof.is_arithmetic):
            return []
    return [] if binding and binding.note else [Binding("unsupported", proof.note)]


def _unread(entry: _Entry, brief: Brief, queries: Sequence[Query]) -> list[Binding]:
    if not entry.whole or queries or entry.verdict != "supported":
        return []
    unread = brief.unread.get(entry.whole.strip(), next(filter(None, brief.unread.values()), ""))
    return [Binding("partial", unread)] if unread else []


def _cite(finding: Finding, lines: Sequence[Line], queries: Sequence[Query], *, alone: bool) -> None:
    finding.queried = [citation for query in dict.fromkeys(queries) for citation in query.citations]
    if alone and (lines or finding.queried):
        finding.quote([each for each in lines if isinstance(each, Quotable)], alone=True)


def _digits(text: str) -> str:
    return "".join(filter(str.isdecimal, text))
