"""Citing a sentence to a picture, a result or a calculation. What those mean is for a judge to say."""

from collections.abc import Sequence

from pincite.citations.evidence.exhibits import Result, ResultRow, View
from pincite.citations.evidence.statements import Statement
from pincite.citations.findings import Finding
from pincite.citations.support.comparing import could_be
from pincite.citations.support.sums import Exhibit, Sum
from pincite.citations.support.workings import calculated

_MOST_ROWS = 12


def cite_exhibits(finding: Finding, exhibits: Sequence[Exhibit], question: str) -> None:
    claim, verdict = finding.sentence.claim, finding.verdict
    finding.exhibits, figures = list(dict.fromkeys(exhibits)), []
    for exhibit in finding.exhibits:
        if isinstance(exhibit, View):
            finding.rest_on([exhibit])
        elif isinstance(exhibit, Result):
            finding.unquoted += exhibit.citations
            finding.rest_on(_rows_named(claim, exhibit))
            figures += [f for row in exhibit.rows for f in Statement("\t".join(row.texts)).figures]
        else:
            _take_working(finding, exhibit, Statement(question))
            figures += [figure for place in exhibit.places for figure in place.figures]
    if verdict is None or verdict.support == "supported":
        return
    # The passages alone were tried, and the claim does not say that they have it.
    if not (verdict.refutation and verdict.refutation.is_arithmetic):
        verdict.support, verdict.note, verdict.refutation = "unjudged", "", None
    is_seen = any(isinstance(each, View) for each in exhibits)
    lacking = {
        f.text for f in claim.amounts if f not in finding.worked and not any(could_be(f, e) for e in figures)
    }
    verdict.missing = [each for each in verdict.missing if each in lacking and not is_seen]
    verdict.workings = [each.working for each in finding.worked.values() if each.working]


def _take_working(finding: Finding, worked: Sum, question: Statement) -> None:
    finding.rest_on(place.line for place in worked.places)
    for figure in finding.sentence.claim.amounts:
        binding = calculated(figure, worked.formula, worked.places, question)
        is_operand = any(figure.values[0] == f.values[0] for place in worked.places for f in place.figures)
        if binding.support == "supported" and not is_operand:
            finding.worked[figure] = binding


def _rows_named(claim: Statement, result: Result) -> list[ResultRow]:
    """Those whose first cell it has, or the only one."""
    words = set(claim.words)
    named = [row for row in result.rows if set() < set(Statement(row.texts[0]).words) <= words]
    return result.rows if len(result.rows) == 1 else named if len(named) <= _MOST_ROWS else []
