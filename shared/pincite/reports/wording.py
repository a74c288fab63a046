"""What is said about an answer, wherever it is shown or saved."""

import re
from typing import NamedTuple
from urllib.parse import urlencode, urlsplit

from pincite.models.answers import Answer, Calculation, Claim, Support, weakest_support
from pincite.models.chunks import Source
from pincite.models.citations import Citation
from pincite.models.pages import Box
from pincite.models.pictures import PictureBox
from pincite.settings.chat import EXTRACTIVE
from pincite.text.listing import first_few

VERDICTS: dict[Support, str] = {
    "supported": "Supported",
    "unjudged": "Not judged",
    "partial": "Partly supported",
    "unsupported": "Not supported",
}
QUOTED, DOUBTFUL, PARTIAL, NO_ANSWER, FAILED = "Quoted", "Doubtful", "Incomplete", "No answer", "Failed"
SOUND = (QUOTED, VERDICTS["supported"])
PICTURED = "Read from a picture"
NO_CLAIMS = "The text makes no claim that could be checked."
_TO_JUDGE = "Read the quote of a claim that is not judged, or give --model or PINCITE_JUDGE_MODEL."
_LONGEST_CAPTION = 120
_MOST_DOCUMENTS = 6
_BAR = re.compile(r"(?<!\\)\|")


def verdict_on(answer: Answer) -> str:
    """The answer's verdict in a word or two. It is never better than that of its weakest claim."""
    if answer.status == "no_answer":
        return NO_ANSWER
    support = weakest_support(answer.claims)
    if answer.partial and support != "unsupported":
        return PARTIAL
    if support and support != "supported":
        return VERDICTS[support]
    if answer.confidence == "low" or answer.status == "incomplete":
        return DOUBTFUL
    return QUOTED if answer.model == EXTRACTIVE else VERDICTS["supported"]


def warnings_of(answer: Answer) -> list[str]:
    own = {
        "Cut short. The answer ended before it was complete.": answer.status == "incomplete",
        "Unconfirmed pages. These were searched, but nothing ties the answer to them.": (
            answer.citation_method == "retrieved"
        ),
    }
    return [*(text for text, holds in own.items() if holds), *answer.warnings]


def coverage_in_words(answer: Answer) -> str:
    """Says how much was read of the cited documents or, if none is cited, of all that were drawn on."""
    cited = {each.document_id for each in answer.citations}
    parts = [
        f"{each.read:,} of the {each.total:,} {each.unit} of {each.filename}"
        + f" ({each.in_part:,} in part)" * bool(each.in_part)
        if each.read < each.total or each.in_part
        else f"all of {each.filename}"
        for each in answer.coverage
        if each.document_id in cited or not cited
    ]
    return f"Read: {first_few(parts, _MOST_DOCUMENTS)}." if parts else ""


def coverage_line(answer: Answer) -> str:
    """The coverage in words, unless a warning already includes it."""
    words = coverage_in_words(answer)
    return "" if any(words in each for each in answer.warnings) else words


def rests_on_a_picture(claim: Claim, answer: Answer) -> bool:
    """False for a claim that the word check supported from text, even if it cites a picture too."""
    is_proved = claim.support == "supported" and claim.checked_by == "words"
    return not is_proved and any(
        c.kind == "picture" and c.number in claim.citations for c in answer.citations
    )


def noted_claims(answer: Answer) -> list[Claim]:
    """The claims that need a note: those that are not supported, are calculated, or rest on a picture."""
    return [
        each
        for each in answer.claims
        if each.support != "supported" or each.calculations or rests_on_a_picture(each, answer)
    ]


def reasons_for(claim: Claim) -> list[str]:
    missing = f"Not found: {', '.join(claim.missing)}." if claim.missing else ""
    return list(filter(None, (missing, claim.note)))


def working(calculation: Calculation) -> tuple[str, str]:
    operands = "; ".join(f"{each.text} [{each.citation}]" for each in calculation.operands)
    return f"Working: {calculation.expression} = {calculation.result}", f"From: {operands}"


def method_of(answer: Answer) -> str:
    """Says that only words were compared. Empty if a model judged every claim."""
    count = sum(claim.checked_by == "words" for claim in answer.claims)
    which = "" if count == len(answer.claims) else f" for {count} of {len(answer.claims)} claims"
    is_open = any(claim.support == "unjudged" for claim in answer.claims)
    method = f"Only words and figures were compared{which}: no model judged the meaning."
    return f"{method} {_TO_JUDGE}" if is_open else method if count else ""


class Quotation(NamedTuple):
    above: list[str]
    """A table's caption, and the headings that the row stands under."""
    header: list[str]
    rows: list[list[str]]
    """Empty if the quote is prose."""


def quotation(citation: Citation) -> Quotation:
    if citation.query:
        return Quotation([" ".join(citation.query.sql.split())], [], [])
    context, lines = citation.context.splitlines(), citation.quote.splitlines()
    header = context.pop().split("\t") if context and "\t" in context[-1] else []
    if "\t" in citation.quote:
        return Quotation(context, header, [line.split("\t") for line in lines])
    rows = [[cell.strip() for cell in _BAR.split(line.strip().strip("|"))] for line in lines]
    if header and all(len(row) == len(header) for row in rows):  # a row of a Markdown table
        return Quotation(context, header, rows)
    return Quotation([*context, *filter(None, [" | ".join(header)])], [], [])


def with_headers(header: list[str], row: list[str]) -> str:
    """ "Model: Corner sofa; Weight (kg): 118"."""
    names = header + [""] * len(row)
    return "; ".join(
        f"{name}: {cell}" if name else cell for name, cell in zip(names, row, strict=False) if cell
    )


def quote_on_one_line(citation: Citation) -> str:
    above, header, rows = quotation(citation)
    body = [with_headers(header, row) for row in rows] or [quoted_words(citation)]
    # A caption's last words are those next to the table.
    above = [each if len(each) <= _LONGEST_CAPTION else f"…{each[-_LONGEST_CAPTION:]}" for each in above]
    return " ".join(" — ".join([*above, *body]).split())


def link_to(place: Citation | Source, page_url: str | None) -> str | None:
    """A link that opens the page with the words highlighted, or the region framed."""
    if not page_url:
        return None
    parts = urlsplit(page_url)
    fields = {"document": place.document_id, "version": place.version, **_within_document(place)}
    address = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path.rstrip('/')}"
    return f"{address}/#{urlencode(fields, safe=',')}"


def _within_document(place: Citation | Source) -> dict[str, int | str]:
    start = place.start_position
    if isinstance(place, Citation) and place.kind == "picture":
        box = place.region
        region = ",".join(f"{each:g}" for each in _sides(box))
        if isinstance(box, Box):
            return {"page": box.page_number, "region": region}
        page: dict[str, int | str] = {"page": place.page_number} if place.page_number else {"start": start}
        return page | {"picture": box.picture, "region": region}
    # a query's span includes rows that it did not cover
    is_query = isinstance(place, Citation) and place.query
    return {"start": start, "end": start + 1 if is_query else place.end_position}


def _sides(box: Box | PictureBox) -> tuple[float, float, float, float]:
    return box.left, box.top, box.right, box.bottom


def quoted_words(citation: Citation) -> str:
    """The quote. A query or a picture has none, and is described instead."""
    if citation.kind == "picture":
        if citation.picture_boxes:
            return f"{PICTURED} in the file."
        is_whole = _sides(citation.region) == (0, 0, 1, 1)
        return f"{PICTURED} of {'the whole page' if is_whole else 'part of the page'}."
    query = citation.query
    return f"{query.covered:,} of the {query.total:,} rows of {query.table}" if query else citation.quote
