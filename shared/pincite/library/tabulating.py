"""The same questions, asked of each document or product."""

from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from functools import partial
from typing import Literal, NamedTuple

from pincite.errors import ConfigurationError, InvalidRequestError, NotFoundError
from pincite.models.answers import Answer
from pincite.models.documents import Document
from pincite.models.products import Product
from pincite.models.tabulations import TabulatedCell, TabulatedRow, Tabulation
from pincite.reports.wording import FAILED, NO_ANSWER, verdict_on
from pincite.search.retrieval import checked_text
from pincite.settings.chat import EXTRACTIVE
from pincite.settings.limits import Limits

_USUAL_AT_ONCE, _MOST_AT_ONCE = 4, 32


class _Subject(NamedTuple):
    name: str
    document: Document
    product_id: str | None = None
    is_named: bool = False
    """True for a product that shares all of its pages, so that a question has to name it."""


def tabulate(
    questions: Sequence[str],
    documents: Sequence[Document],
    by: Literal["document", "product"],
    *,
    ask: Callable[..., Answer],
    list_products: Callable[[str | None], list[Product]],
    limits: Limits,
    concurrency: int | None,
    on_progress: Callable[[int, int], None],
) -> Tabulation:
    """`ask` is the library's, with the model and the other options already given."""
    asked = [checked_text(each, "A question", limits.max_question_characters) for each in questions]
    if not asked:
        raise InvalidRequestError("A table takes at least one question.")
    if by not in ("document", "product"):
        raise InvalidRequestError("A table's rows are by document or by product.")
    if concurrency is not None and not 1 <= concurrency <= _MOST_AT_ONCE:
        raise InvalidRequestError(f"Between 1 and {_MOST_AT_ONCE} questions can be asked at once.")
    subjects = (
        _products(list_products, documents) if by == "product" else [_Subject(d.name, d) for d in documents]
    )
    if not subjects:
        raise NotFoundError(f"There is no {by} to ask about.")
    tasks = [partial(_cell, ask, each, question) for each in subjects for question in asked]
    ready = (at * len(asked) for at, each in enumerate(subjects) if each.document.status == "ready")
    cells = iter(_run(tasks, next(ready, 0), concurrency, on_progress))
    rows = [
        TabulatedRow(name=s.name, document_id=s.document.id, cells=[next(cells) for _ in asked])
        for s in subjects
    ]
    return Tabulation(questions=asked, rows=rows)


def _run(
    tasks: Sequence[Callable[[], TabulatedCell]],
    first: int,
    concurrency: int | None,
    on_progress: Callable[[int, int], None],
) -> list[TabulatedCell]:
    """One cell runs first, alone: a wrong API key would fail them all, and it shows who answers."""
    on_progress(0, len(tasks))
    cells = {first: _outcome(tasks[first], fatal=ConfigurationError)}
    on_progress(1, len(tasks))
    # Quoting uses every core for one question, and would do without its cross-encoder for a second.
    is_quoting = (answer := cells[first].answer) and answer.model == EXTRACTIVE
    pool = ThreadPoolExecutor(concurrency or (1 if is_quoting else _USUAL_AT_ONCE))
    try:
        futures = {pool.submit(_outcome, task): at for at, task in enumerate(tasks) if at != first}
        for future in as_completed(futures):
            cells[futures[future]] = future.result()
            on_progress(len(cells), len(tasks))
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
    return [cells[at] for at in range(len(tasks))]


def _outcome(
    task: Callable[[], TabulatedCell], fatal: type[BaseException] = KeyboardInterrupt
) -> TabulatedCell:
    try:
        return task()
    except fatal:
        raise
    except Exception as error:  # even a fault of ours must not lose the cells that are paid for
        return TabulatedCell(verdict=FAILED, error=str(error) or type(error).__name__)


def _products(
    list_products: Callable[[str | None], list[Product]], documents: Sequence[Document]
) -> list[_Subject]:
    by_id = {each.id: each for each in documents}
    listed = list_products(documents[0].id if len(documents) == 1 else None)
    owners = Counter((each.document_id, page) for each in listed for page in each.pages)
    return [
        _Subject(p.name, by_id[p.document_id], p.id, all(owners[p.document_id, page] > 1 for page in p.pages))
        for p in listed
        if p.document_id in by_id
    ]


def _cell(ask: Callable[..., Answer], subject: _Subject, question: str) -> TabulatedCell:
    document = subject.document
    if document.status != "ready":
        return TabulatedCell(
            verdict=FAILED, error=document.failure or f"{document.name} is still being processed."
        )
    question = f"{subject.name}: {question}" if subject.is_named else question
    answer = ask(question, documents=document.id, product=subject.product_id)
    return TabulatedCell(
        value=answer.value, verdict=verdict_on(answer) if answer.value else NO_ANSWER, answer=answer
    )
