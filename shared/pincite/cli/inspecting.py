"""The commands that show how a document was read and cut."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import typer

from pincite.cli.common import DocumentArgument, JsonFlag, emit, open_library, printable

if TYPE_CHECKING:
    from pincite.models.chunks import Chunk
    from pincite.models.pages import Page


def pages(document: DocumentArgument, as_json: JsonFlag = False) -> None:
    """Show each page's text, region by region."""
    with open_library() as library:
        emit(library.pages(document), as_json, _show_pages)


def chunks(document: DocumentArgument, as_json: JsonFlag = False) -> None:
    """Show the chunks, each with its place."""
    with open_library() as library:
        name = library.show(document).name
        emit(library.chunks(document), as_json, lambda found: _show_chunks(name, found))


def _show_pages(found: Sequence["Page"]) -> None:
    # the file's own pages come before its attachments'
    for page in sorted(found, key=lambda page: page.attachment is not None):
        own = page.attachment_page or page.page_number
        number = own and f"{'Slide' if page.is_slide else 'Page'} {own}"
        line = page.line_number and f"From line {page.line_number}"
        place = ", ".join(filter(None, (number or None, page.detail, page.sheet, line or None))) or "Text"
        printed = f", printed {page.page_label}" if page.page_label not in (None, str(own)) else ""
        typer.secho(printable(f"── {place}{printed} ──"), bold=True)
        for text in page.furniture:
            typer.secho(printable(f"[FURNITURE] {text}"), dim=True)
        if not page.regions:
            typer.echo(printable(page.text))
        for region in page.regions:
            text = page.text[
                region.start_position - page.start_position : region.end_position - page.start_position
            ]
            typer.secho(f"[{region.type}]", dim=True)
            typer.echo(printable(text.rstrip()))


def _show_chunks(name: str, found: Sequence["Chunk"]) -> None:
    from pincite.locations.locate import format_reference

    for chunk in found:
        heading = f"── {chunk.chunk_index} · {format_reference(name, chunk)} · {chunk.length} characters ──"
        typer.secho(printable(heading), bold=True)
        if chunk.context:
            typer.secho(printable(chunk.context), dim=True)
        typer.echo(printable(chunk.content))
