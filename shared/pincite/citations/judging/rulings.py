"""The judge's reply, applied. It decides on meaning, and cannot pass a figure that code found wrong."""

from textwrap import shorten
from typing import Literal

from pydantic import BaseModel

from pincite.citations.attribution import Finding
from pincite.citations.evidence.snippets import Quotable
from pincite.citations.judging.brief import Brief
from pincite.citations.support.calculations import Calculator, Checked
from pincite.citations.support.mentions import check_mentions
from pincite.citations.support.verdicts import Ruling
from pincite.text.json_objects import objects_in

_MOST_LINES = 8
_LONGEST_REASON = 300


class _Entry(BaseModel):
    claim: int
    verdict: Literal["supported", "partial", "unsupported", "none"]
    lines: list[int] | None = None
    why: str | None = None
    working: dict[str, str] | None = None


def apply_rulings(brief: Brief, reply: str) -> int:
    """Returns how many claims it ruled on. One that is ruled on twice gets the later ruling."""
    entries = {
        entry.claim: entry for entry in objects_in(reply, _Entry) if 1 <= entry.claim <= len(brief.claims)
    }
    ruled = 0
    for number, entry in entries.items():
        known = [line for line in dict.fromkeys(entry.lines or ()) if 1 <= line <= len(brief.lines)]
        ruled += _apply(entry, brief.claims[number - 1], [brief.lines[at - 1] for at in known[:_MOST_LINES]])
    return ruled


def _apply(entry: _Entry, finding: Finding, lines: list[Quotable]) -> bool:
    verdict, matcher = finding.verdict, finding.matcher
    if not (verdict and matcher):
        return False
    if entry.verdict == "none":
        # What has a figure or a code, or was found in the documents, does claim something.
        is_claim = matcher.parsed.amounts or verdict.missing_facts or verdict.support == "supported"
        if not is_claim:
            finding.verdict, finding.quoted, finding.sentence.is_gap = None, [], True
        return True
    if entry.verdict == "supported" and not (lines or finding.quoted):
        return False
    was_supported = verdict.support == "supported"
    verdict.quotables = list(dict.fromkeys([*verdict.quotables, *lines]))
    matcher.look_again(verdict)
    Calculator([Checked(matcher.parsed, verdict)]).try_workings(entry.working or {}, lines)
    check_mentions(matcher.parsed, verdict)
    verdict.ruling = Ruling(entry.verdict, shorten(entry.why or "", _LONGEST_REASON, placeholder="…"))
    if lines and not (was_supported and entry.verdict == "supported"):
        holdings = [*verdict.found.values(), *(h for working in verdict.workings for h in working.operands)]
        finding.quote([*lines, *(holding.quotable for holding in holdings)], alone=True)
    return True
