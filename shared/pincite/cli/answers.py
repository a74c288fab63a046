"""Answers and sources, laid out for a terminal."""

import re
from collections.abc import Sequence
from itertools import zip_longest

from rich.cells import cell_len
from rich.console import Console
from rich.padding import Padding
from rich.table import Column, Table
from rich.text import Text

from pincite.cli.common import console, printable
from pincite.cli.ingesting import name_pages
from pincite.models.answers import Answer, Claim
from pincite.models.chunks import Source
from pincite.models.citations import Citation
from pincite.reports import wording
from pincite.reports.results import NO_ROWS, PLACE, ResultTable, results_of
from pincite.settings.chat import EXTRACTIVE

_EXCERPT_LENGTH = 300
_WORD = re.compile(r"[^\W\d]{3}|![A-Z]")
"""Tells a cell with a name or an address, which is aligned left, from one with a figure."""
_COLOURS = {"supported": "green", "unjudged": "cyan", "partial": "yellow", "unsupported": "red"}


def show_answer(answer: Answer) -> None:
    out = console()
    text = Text(printable(answer.answer).replace("\t", " | "))
    if answer.model == EXTRACTIVE and answer.confidence == "low" and answer.citations:
        text.stylize("yellow", 0, text.plain.find("\n"))
    out.print(text)
    _show_warnings(out, answer)
    for result in results_of(answer):
        _show_result(out, result)
    noted = wording.noted_claims(answer)
    if noted:
        out.print()
    for claim in noted:
        _show_claim(out, claim)
    _show_citations(out, answer)
    if coverage := wording.coverage_line(answer):
        out.print(f"\n{printable(coverage)}", style="dim")
    if answer.model != EXTRACTIVE:
        _show_method(out, answer)


def show_check(answer: Answer) -> None:
    out = console()
    if not answer.claims:
        out.print(wording.NO_CLAIMS)
    for claim in answer.claims:
        _show_claim(out, claim)
    _show_warnings(out, answer)
    _show_citations(out, answer)
    _show_method(out, answer)


def show_sources(sources: Sequence[Source]) -> None:
    out = console()
    if not sources:
        out.print("Nothing was found.")
    for rank, source in enumerate(sources, start=1):
        heading = Text(f"{rank}. {printable(source.reference)}", style="bold")
        out.print(Text.assemble(heading, f" · Relevance {source.relevance:.1%}"), soft_wrap=True)
        excerpt = " ".join(printable(source.content).split())
        _indented(out, excerpt[:_EXCERPT_LENGTH] + "…" * (len(excerpt) > _EXCERPT_LENGTH))


def _show_warnings(out: Console, answer: Answer) -> None:
    for warning in wording.warnings_of(answer):
        out.print(f"\n{printable(warning)}", style="yellow")


def _show_result(out: Console, result: ResultTable) -> None:
    out.print(f"\n{result.title}", style="bold")
    lines = [[*result.columns, PLACE], *([*row.cells, row.place] for row in result.rows)]
    header, *rows = (list(map(printable, line)) for line in lines)
    if rows:
        _show_rows(out, [header], rows, first=f"{header[0]}: ")
    else:
        _indented(out, NO_ROWS)
    for warning in result.warnings:
        _indented(out, printable(warning), "yellow")


def _show_claim(out: Console, claim: Claim) -> None:
    colour = _COLOURS[claim.support]
    out.print(Text.assemble((f"{wording.VERDICTS[claim.support]}: ", colour), printable(claim.text)))
    for reason in wording.reasons_for(claim):
        _indented(out, printable(reason), "cyan" if claim.support == "supported" else colour)
    for formula, operands in map(wording.working, claim.calculations):
        _indented(out, printable(formula))
        _indented(out, printable(operands), "dim")


def _show_method(out: Console, answer: Answer) -> None:
    if method := wording.method_of(answer):
        out.print(f"\n{method}", style="dim")


def _show_citations(out: Console, answer: Answer) -> None:
    shows_quote = True
    for citation in answer.citations:
        gap = "\n" if shows_quote else ""  # a blank line follows the previous citation's quote
        out.print(f"{gap}[{citation.number}] {printable(citation.reference)}", style="bold", soft_wrap=True)
        # The quote is left out if the answer itself has shown those words.
        shows_quote = f"“{' '.join(wording.quoted_words(citation).split())}”" not in " ".join(
            answer.answer.split()
        )
        if shows_quote:
            _show_quote(out, citation)
    cited = {(c.document_id, page) for c in answer.citations for page in c.pages}
    listed = {(each.document_id, page) for each in answer.cited_pages for page in each.pages}
    if listed != cited:
        pages = "; ".join(
            f"{'/'.join(filter(None, (each.filename, each.attachment)))} "
            f"({name_pages([page - each.pages_before for page in each.pages])})"
            for each in answer.cited_pages
            if each.pages
        )
        out.print(f"\nPages: {printable(pages)}")


def _show_quote(out: Console, citation: Citation) -> None:
    quote, context = printable(citation.quote), printable(citation.context)
    above, header, rows = wording.quotation(citation.model_copy(update={"quote": quote, "context": context}))
    for line in above:
        _indented(out, printable(line), "dim")
    if rows:
        _show_rows(out, [header] if header else [], rows)
    elif citation.kind != "text":
        _indented(out, printable(wording.quoted_words(citation)))
    else:
        _indented(out, f'"{" ".join(quote.split())}"')


def _show_rows(out: Console, headers: list[list[str]], rows: list[list[str]], first: str = "") -> None:
    """Prints a table if it fits, and else one cell a line, since a wrapped or cropped figure misleads.

    In that case `first` is put before each row's first cell.
    """
    widths = [max(map(cell_len, column)) for column in zip_longest(*headers, *rows, fillvalue="")]
    if sum(widths) + 2 * len(widths) + 2 > out.width:
        for label, *cells in rows:
            _indented(out, first + label)
            for name, cell in zip_longest(headers[0][1:] if headers else (), cells, fillvalue=""):
                if cell:
                    _indented(out, f"  {name}: {cell}" if name else f"  {cell}")
        return
    are_words = [all(map(_WORD.search, filter(None, column))) for column in zip_longest(*rows, fillvalue="")]
    columns = (Column(justify="left" if is_words else "right") for is_words in are_words[1:])
    table = Table.grid(Column(), *columns, padding=(0, 2))
    for at, row in enumerate(headers + rows):
        table.add_row(*row, style="dim" if at < len(headers) else None)
    out.print(Padding.indent(table, 4))


def _indented(out: Console, text: str, style: str = "") -> None:
    for line in Text(text, style=style).wrap(out, out.width - 4):
        line.rstrip()
        out.print(Text("    ") + line)
