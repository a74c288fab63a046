"""An answer, or a checked text, with all that a reader needs to trust or doubt it."""

from collections.abc import Iterator

from pincite.models.answers import Answer, Claim
from pincite.models.citations import Citation
from pincite.reports import wording
from pincite.reports.markdown import escaped, link, made_safe, table
from pincite.settings.chat import EXTRACTIVE

_CHECKED = "Checked text"
_HEADING_LEVEL = 2


def answer_markdown(answer: Answer, question: str | None = None, page_url: str | None = None) -> str:
    """Without a `question`, it is the result of a check. With `page_url`, citations link to that server."""
    is_check = question is None
    noted = [each for each in answer.claims if is_check or each.support != "supported" or each.calculations]
    text = made_safe(_with_doubts(answer), _HEADING_LEVEL)
    method = wording.method_of(answer) if is_check or answer.model != EXTRACTIVE else ""
    parts = [
        f"{'#' * _HEADING_LEVEL} {escaped(question or _CHECKED)}",
        f"**{wording.NO_ANSWER}.**\n{text}" if answer.status == "no_answer" and not is_check else text,
        *(f"**Warning:** {escaped(each)}" for each in wording.warnings_of(answer)),
        "\n".join(map(_claim, noted)) or (wording.NO_CLAIMS if is_check else ""),
        method and f"*{method}*",
        *(part for citation in answer.citations for part in _citation(citation, page_url)),
    ]
    return "\n\n".join(filter(None, parts)) + "\n"


def _with_doubts(answer: Answer) -> str:
    """The verdict stands in the sentence too, so that it goes wherever the sentence is pasted."""
    text = answer.answer
    for claim in sorted(answer.claims, key=lambda each: -each.answer_end):
        if claim.support != "supported":
            end = len(text[: claim.answer_end].rstrip("|.!?。 \t\n"))
            text = f"{text[:end]} (**{wording.VERDICTS[claim.support]}**){text[end:]}"
    return text


def _claim(claim: Claim) -> str:
    text = " ".join(claim.text.split())
    if text.startswith("|"):  # a table's row
        text = " — ".join(cell.strip() for cell in text.strip("|").split("|"))
    lines = [
        *wording.reasons_for(claim),
        *(line for each in claim.calculations for line in wording.working(each)),
    ]
    words = made_safe(f"**{wording.VERDICTS[claim.support]}:** {text}", _HEADING_LEVEL)
    return "\n".join([f"- {words}", *(f"  - {escaped(line)}" for line in lines)])


def _citation(citation: Citation, page_url: str | None) -> Iterator[str]:
    above, header, rows = wording.quotation(citation)
    yield f"**[{citation.number}]** {link(citation.reference, wording.link_to(citation, page_url))}"
    lines = (
        above
        if rows
        else [*above, wording.quoted_words(citation) if citation.query else f"“{citation.quote}”"]
    )
    grid = (
        [table([escaped(name) for name in header], [list(map(escaped, row)) for row in rows])] if rows else []
    )
    quoted = "\n\n".join([*map(escaped, lines), *grid])
    yield "\n".join(f"> {line}".rstrip() for line in quoted.split("\n"))
