"""What `add`, `ask` and `reprocess` show while documents go in, and afterwards."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING

from pincite.cli.common import AlreadyReportedError, complain, console, printable
from pincite.locations.page_ranges import format_page_ranges

if TYPE_CHECKING:
    from rich.progress import Progress

    from pincite.models.documents import Document


@contextmanager
def progress_bar() -> Iterator[Callable[[Sequence["Document"]], None]]:
    """A bar on standard error, which appears only once a document really is being processed."""
    bars: list[Progress] = []
    with ExitStack() as stack:

        def update(documents: Sequence["Document"]) -> None:
            if not bars and any(d.progress is not None and d.version for d in documents):
                bars.append(stack.enter_context(_bar(documents)))
            for bar in bars:
                done = sum(1 if d.progress is None else d.progress for d in documents)
                bar.update(bar.task_ids[0], completed=done, refresh=True)

        try:
            yield update
        except KeyboardInterrupt:
            stack.close()
            complain("Interrupted. Nothing is lost: run this again, or `pincite sweep`, to finish.")
            raise


def report_problems(documents: Sequence["Document"]) -> None:
    """Prints failures and warnings on standard error, so that they are seen beside `--json` too."""
    for document in documents:
        if document.failure:
            complain(document.failure)
            continue
        for line in [*document.warnings, *unread_lines(document)]:
            complain(f"{document.name}: {line}")


def exit_if_failed(documents: Sequence["Document"]) -> None:
    if failure := next((document.failure for document in documents if document.failure), None):
        raise AlreadyReportedError(failure)


def unread_lines(document: "Document") -> list[str]:
    by_reason: dict[str, list[int]] = {}
    for page in document.unread_pages:
        by_reason.setdefault(page.reason, []).append(page.page_number)
    return [f"{name_pages(pages)} not read: {reason}" for reason, pages in by_reason.items()]


def name_pages(pages: Sequence[int]) -> str:
    """ "page 4", or "pages 1-3, 7"."""
    return f"page{'s' * (len(pages) > 1)} {format_page_ranges(pages)}"


def _bar(documents: Sequence["Document"]) -> "Progress":
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

    label = printable(documents[0].name) if len(documents) == 1 else f"{len(documents)} documents"
    columns = (
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TaskProgressColumn(),
        TimeElapsedColumn(),
    )
    bar = Progress(*columns, console=console(stderr=True), redirect_stdout=False)
    bar.add_task(f"Reading {label}", total=len(documents))
    return bar
