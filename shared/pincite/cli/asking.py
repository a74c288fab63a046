"""The commands that ask: `ask`, `search` and `check`."""

import os
import sys
from collections.abc import Callable, Iterable
from contextlib import ExitStack, closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from pincite.cli.common import (
    DocumentsOption,
    JsonFlag,
    ModelOption,
    WhereOption,
    console,
    emit,
    open_library,
    printable,
)
from pincite.cli.documents import PasswordOption
from pincite.cli.ingesting import exit_if_failed, progress_bar, report_problems
from pincite.errors import InvalidRequestError, ModelError

if TYPE_CHECKING:
    from pincite.models.answers import Answer, ChatEvent

ProductOption = Annotated[str | None, typer.Option(metavar="NAME", help="Only this product's chunks.")]
PagesOption = Annotated[str | None, typer.Option(metavar="24-29", help="Only these physical pages.")]
OutOption = Annotated[Path | None, typer.Option(metavar="FILE", help="Also write .md, .txt or .html.")]


def ask(
    question: Annotated[str, typer.Argument(metavar="QUESTION")],
    paths: Annotated[
        list[Path] | None, typer.Argument(metavar="[PATH]...", help="Files to add first, and to ask.")
    ] = None,
    documents: DocumentsOption = None,
    where: WhereOption = None,
    product: ProductOption = None,
    pages: PagesOption = None,
    references: Annotated[
        Literal["cited", "top", "all"] | None, typer.Option(help="Which pages to list. Default: cited.")
    ] = None,
    model: ModelOption = None,
    replace: Annotated[
        bool, typer.Option("--replace", help="Replace a different file of that name.")
    ] = False,
    password: PasswordOption = None,
    out: OutOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Answer a question, with the pages and words that the answer used."""
    from pincite.cli.answers import show_answer

    if not question.strip():
        raise InvalidRequestError("The question is empty.")
    save = _saving(out)
    with open_library() as library:
        with progress_bar() as on_progress:
            added = (
                library.add(paths, replace=replace, password=password, on_progress=on_progress)
                if paths
                else []
            )
        report_problems(added)
        scope = [*(documents or ()), *(document.id for document in added if not document.failure)]
        if not scope:
            exit_if_failed(added)
        events = library.stream(
            question,
            documents=scope,
            where=where,
            product=product,
            pages=pages,
            references=references,
            model=model,
        )
        with closing(events):
            answer = _follow(events, live=not as_json)
    emit(answer, as_json, show_answer)
    save(answer, question, library.page_url)
    exit_if_failed(added)


def search(
    query: Annotated[str, typer.Argument(metavar="QUERY")],
    k: Annotated[int, typer.Option("-k", help="How many passages.")] = 8,
    documents: DocumentsOption = None,
    where: WhereOption = None,
    product: ProductOption = None,
    pages: PagesOption = None,
    also: Annotated[
        list[str] | None, typer.Option(metavar="QUERY", help="A further search. Repeatable.")
    ] = None,
    model: Annotated[
        str | None, typer.Option(help="Who plans further searches: openai:NAME or bedrock:ID.")
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """List the passages that best match a query."""
    from pincite.cli.answers import show_sources

    with open_library() as library:
        sources = library.search(
            query,
            k,
            documents=documents or (),
            where=where,
            product=product,
            pages=pages,
            queries=also or (),
            model=model,
        )
    emit(sources, as_json, show_sources)


def check(
    text: Annotated[str, typer.Argument(metavar="TEXT", help="The text itself, or - for standard input.")],
    documents: DocumentsOption = None,
    where: WhereOption = None,
    model: Annotated[
        str | None, typer.Option(help="Who judges meaning: openai:NAME, bedrock:ID or off.")
    ] = None,
    out: OutOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Find pages for each claim of a text, and say whether they support it."""
    from pincite.cli.answers import show_check

    save = _saving(out)
    with open_library() as library:
        answer = library.check(_text_to_check(text), documents=documents or (), where=where, model=model)
    emit(answer, as_json, show_check)
    save(answer, None, library.page_url)


def _text_to_check(argument: str) -> str:
    """Refuses a file's name and a file that is not plain text, which would be judged as claims."""
    if argument != "-":
        if os.path.isfile(argument):  # noqa: PTH113 - unlike os.path, pathlib raises for a long name
            raise InvalidRequestError(
                f"{argument} is a file: to check its text, run `pincite check - < FILE`."
            )
        return argument
    from pincite.reading.formats.office.archives import COMPOUND_FILE, ZIP_FILE
    from pincite.text.decoding import decode_text

    if (data := sys.stdin.buffer.read()).startswith((b"%PDF-", ZIP_FILE, COMPOUND_FILE, b"{\\rtf")):
        raise InvalidRequestError("Only plain text and Markdown can be checked: save the file as text first.")
    return decode_text(data)


def _saving(out: Path | None) -> Callable[["Answer", str | None, str | None], None]:
    """Returns the function that saves the answer. A wrong name is refused before it is paid for."""
    if out is None:
        return lambda *_: None
    from pincite.reports.files import ANSWER_SUFFIXES, checked_target, save_answer

    path = checked_target(out, ANSWER_SUFFIXES)
    return lambda answer, question, page_url: save_answer(answer, path, question, page_url)


def _follow(events: Iterable["ChatEvent"], *, live: bool) -> "Answer":
    """On a terminal, shows each step, and the provisional text until a step or the Answer replaces it."""
    from rich.live import Live
    from rich.text import Text

    from pincite.models.answers import Answer, Delta, Step

    terminal = console(stderr=True)
    draft, is_watched = Text(style="dim"), live and terminal.is_terminal
    with ExitStack() as shown:
        for event in events:
            if isinstance(event, Answer):
                if event.steps and is_watched:
                    terminal.line()
                return event
            if isinstance(event, Step) and is_watched:
                shown.close()
                draft = Text(style="dim")
                terminal.print(f"· {printable(event.summary)}", style="dim")
            if isinstance(event, Delta) and event.text and is_watched:
                if not draft:  # only now, since a model's download may use the terminal before
                    shown.enter_context(Live(draft, console=terminal, transient=True))
                draft.append(printable(event.text))
    raise ModelError("The reply ended before the answer was complete.")
