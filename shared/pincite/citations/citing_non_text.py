"""Cites a sentence to a picture, a result or a calculation. Only a judge can say whether they support it."""

from collections.abc import Sequence

from pincite.citations.evidence.non_text import Result, ResultRow, ShownImage
from pincite.citations.evidence.statements import Statement
from pincite.citations.findings import Finding
from pincite.citations.support.comparing import could_be
from pincite.citations.support.sums import EvidenceItem, NonText, Sum
from pincite.citations.support.workings import TERM, UNBOUND, Binding, calculated
from pincite.text.figures import Figure

_MOST_ROWS = 12


def cite_non_text(finding: Finding, non_text: Sequence[NonText], question: str) -> None:
    claim, verdict = finding.sentence.claim, finding.verdict
    finding.non_text, figures = list(dict.fromkeys(non_text)), []
    for item in finding.non_text:
        if isinstance(item, ShownImage):
            finding.rest_on([item])
        elif isinstance(item, Result):
            finding.rest_on(rows := _rows_named(claim, item))
            finding.unquoted += () if rows else item.citations
            figures += _figures_in(item)
        else:
            finding.rest_on(place.line for place in item.places)
            finding.worked |= _worked_out(claim, item, question)
            figures += [figure for place in item.places for figure in place.figures]
    if verdict is None or verdict.support == "supported":
        return
    is_seen = any(isinstance(each, ShownImage) for each in non_text)
    found = {
        f.text
        for f in claim.amounts
        if is_seen or f in finding.worked or any(could_be(f, e) for e in figures)
    }
    # The word check saw only passages. Its contradiction is dropped if other evidence may hold the figure.
    exact = verdict.contradiction
    if not (exact and (exact.is_arithmetic or (exact.wrong and exact.wrong.text not in found))):
        verdict.support, verdict.contradiction = "unjudged", None
        verdict.note = " ".join(each.note for each in finding.worked.values()).strip()
    verdict.missing = [each for each in verdict.missing if each in {f.text for f in claim.amounts} - found]
    verdict.workings = [each.working for each in finding.worked.values() if each.working]


def holders_of(finding: Finding, evidence: Sequence[EvidenceItem | None], question: str) -> list[NonText]:
    """For a claim with no marker: the latest result or calculation that has a figure which passages lack."""
    claim, missing = finding.sentence.claim, finding.verdict.missing if finding.verdict else ()
    for item in reversed(evidence):
        if isinstance(item, Sum) and _worked_out(claim, item, question):
            return [item]
        lacking = (each for each in claim.amounts if each.text in missing)
        if isinstance(item, Result) and any(could_be(f, each) for f in lacking for each in _figures_in(item)):
            return [item]
    return []


def _figures_in(result: Result) -> list[Figure]:
    return [figure for row in result.rows for figure in row.statement.figures]


def _worked_out(claim: Statement, worked: Sum, question: str) -> dict[Figure, Binding]:
    """The claim's figures that equal the calculation's result.

    One that uses an unsourced number is partial.
    """
    constants = " ; ".join(found["constant"] or "" for found in TERM.finditer(worked.formula))
    operands = {figure.values[0] for place in worked.places for figure in place.figures}
    bindings = {}
    for figure in (each for each in claim.amounts if each.values[0] not in operands):
        binding = calculated(figure, worked.formula, worked.places, Statement(question))
        if binding is UNBOUND:
            binding = calculated(figure, worked.formula, worked.places, Statement(constants))
            if binding.support == "supported" and worked.places:
                note = "Its working has a number that is from no document."
                bindings[figure] = binding._replace(support="partial", note=note)
        elif binding.support == "supported" and worked.places:
            bindings[figure] = binding
    return bindings


def _rows_named(claim: Statement, result: Result) -> list[ResultRow]:
    """The rows whose first cell the claim names, or the result's only row."""
    words = set(claim.words)
    named = [row for row in result.rows if set() < set(Statement(row.texts[0]).words) <= words]
    return result.rows if len(result.rows) == 1 else named if len(named) <= _MOST_ROWS else []
