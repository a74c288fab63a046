"""An answer, or a checked text, with all that a reader needs to trust or doubt it."""

from collections.abc import Iterator

from pincite.models.answers import Answer, Claim
from pincite.models.citations import Citation
from pincite.reports import wording
from pincite.reports.markdown import escaped, link, made_safe, table
from pincite.reports.results import NO_ROWS, PLACE, ResultTable, results_of
from pincite.settings.chat import EXTRACTIVE

_CHECKED = "Checked text"
_HEADING_LEVEL = 2


def answer_markdown(answer: Answer, question: str | None = None, page_url: str | None = None) -> str:
    """Without a `question`, it is the result of a check. With `page_url`, citations link to that server."""
    is_check = question is None
    noted = answer.claims if is_check else wording.noted_claims(answer)
    text = made_safe(_with_marks(answer), _HEADING_LEVEL)
    method = wording.method_of(answer) if is_check or answer.model != EXTRACTIVE else ""
    warnings, coverage = wording.warnings_of(answer), wording.coverage_line(answer)
    # The "Incomplete" warning comes first, so that nobody takes a partial list for a whole one.
    incomplete = [each for each in warnings if answer.partial and each.startswith(f"{wording.PARTIAL}.")]
    parts = [
        f"{'#' * _HEADING_LEVEL} {escaped(question or _CHECKED)}",
        *(f"**Warning:** {escaped(each)}" for each in incomplete),
        f"**{wording.NO_ANSWER}.**\n{text}" if answer.status == "no_answer" and not is_check else text,
        *(f"**Warning:** {escaped(each)}" for each in warnings if each not in incomplete),
        escaped(coverage),
        *(part for result in results_of(answer) for part in _result(result, page_url)),
        "\n".join(map(_claim, noted)) or (wording.NO_CLAIMS if is_check else ""),
        method and f"*{method}*",
        *(part for citation in answer.citations for part in _citation(citation, page_url)),
    ]
    return "\n\n".join(filter(None, parts)) + "\n"


def _with_marks(answer: Answer) -> str:
    """The verdict stands in the sentence too, so that it goes wherever the sentence is pasted."""
    text = answer.answer
    for claim in sorted(answer.claims, key=lambda each: -each.answer_end):
        marks = [wording.VERDICTS[claim.support]] * (claim.support != "supported")
        marks += [wording.PICTURED] * wording.rests_on_a_picture(claim, answer)
        if marks:
            end = len(text[: claim.answer_end].rstrip("|.!?。 \t\n"))
            text = f"{text[:end]} (**{'; '.join(marks)}**){text[end:]}"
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


def _result(result: ResultTable, page_url: str | None) -> Iterator[str]:
    yield f"**{result.title}**"
    rows = [
        [
            *map(escaped, cells),
            "; ".join(link(name, wording.link_to(each, page_url)) for name, each in places),
        ]
        for cells, places in result.rows
    ]
    yield table([*map(escaped, result.columns), PLACE], rows) if rows else NO_ROWS
    yield from map(escaped, result.warnings)


def _citation(citation: Citation, page_url: str | None) -> Iterator[str]:
    above, header, rows = wording.quotation(citation)
    yield f"**[{citation.number}]** {link(citation.reference, wording.link_to(citation, page_url))}"
    words = f"“{citation.quote}”" if citation.kind == "text" else wording.quoted_words(citation)
    lines = above if rows else [*above, words]
    grid = (
        [table([escaped(name) for name in header], [list(map(escaped, row)) for row in rows])] if rows else []
    )
    quoted = "\n\n".join([*map(escaped, lines), *grid])
    yield "\n".join(f"> {line}".rstrip() for line in quoted.split("\n"))
