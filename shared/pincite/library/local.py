"""The library on its own adapters: a local home, or those of the tenant that it serves.

The code of ingest and of answering is slow to load, so each verb imports the part that it needs.
"""

import builtins
from collections.abc import Generator, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pincite.answering.conversations import Conversations
from pincite.answering.feedback import FeedbackBook
from pincite.errors import InvalidRequestError
from pincite.ingest import status
from pincite.ingest.recipes import ingest_embedder
from pincite.library.doctor import check_services
from pincite.library.protocol import Documents, Library, OnProgress, Submission, final_answer
from pincite.library.selection import InputFile, Paths, as_list
from pincite.library.stored_version import StoredVersion
from pincite.models.answers import Answer, ChatEvent, References
from pincite.models.chunks import Chunk, Source
from pincite.models.documents import Check, Document, DocumentOptions, Listing
from pincite.models.pages import Page
from pincite.ports.services import Services
from pincite.search.coverage import coverage_of
from pincite.search.merging import search_all
from pincite.search.scope import Scope, find_document
from pincite.settings import load_settings

if TYPE_CHECKING:
    from pincite.adapters.embedded.workers import Workers
    from pincite.library.products import Products


class Pincite(Library):
    """A library of documents. `document` is always a name or an id.

    Keyword arguments are settings, which override the environment's. With `services`, it uses those
    adapters in place of a local home, and leaves queued jobs to whoever works that queue.
    """

    def __init__(self, home: str | Path | None = None, *, services: Services | None = None, **settings: Any):
        self.workers: Workers | None = None
        if services is None:
            from pincite.wiring.local import local_services, local_workers  # Lambda lacks their packages

            services = local_services(load_settings(**settings, **({"home": home} if home else {})))
            self.workers = local_workers(services)
        self.services, self.settings = services, services.settings
        self.conversations = Conversations(services)

    @cached_property
    def products(self) -> "Products":
        from pincite.library.products import Products

        return Products(self.services)

    @cached_property
    def feedback(self) -> FeedbackBook:
        return FeedbackBook(self.services)

    def close(self) -> None:
        if self.workers:
            self.workers.stop()

    def upload(self, name: str, content: bytes | Path) -> None:
        from pincite.library.submitting import store_upload

        store_upload(self.services, name, content)

    def remove(self, document: str) -> Document:
        from pincite.ingest.removal import remove_document

        removed = self.show(document)
        remove_document(self.services, removed.name)
        if self.workers:
            self.workers.tidy()
        return removed

    def reprocess(
        self,
        document: str | None = None,
        *,
        embedder: str | None = None,
        password: str | None = None,
        wait: bool = True,
        on_progress: OnProgress | None = None,
    ) -> builtins.list[Document]:
        from pincite.ingest.reprocessing import reprocess

        record = None if document is None else find_document(self.services, document)
        names = reprocess(self.services, record, embedder=embedder, password=password)
        if not wait:
            return status.describe_named(self.services, names)
        return self._finish([Submission(name) for name in names], on_progress)

    def sweep(self, *, now: bool = False) -> None:
        """Resumes stalled work and purges retired versions. `now` does not wait for running requests."""
        from pincite.ingest.sweep import sweep

        failures = sweep(self.services, now=now).failures
        if self.workers:
            self.workers.drain()
        if failures:
            raise failures[0]

    def list(self) -> builtins.list[Document]:
        return sorted(status.list_documents(self.services).items, key=lambda document: document.name)

    def page(self, cursor: str | None = None, limit: int = 100) -> Listing[Document]:
        return status.list_documents(self.services, cursor, limit)

    def show(self, document: str) -> Document:
        return status.describe(self.services, [find_document(self.services, document)])[0]

    def open(self, document: str, version: int | None = None) -> StoredVersion:
        """One version's pages, chunks and original. Raises GoneError if it is no longer kept."""
        return StoredVersion.find(self.services, document, version)

    def pages(self, document: str, version: int | None = None) -> builtins.list[Page]:
        return self.open(document, version).pages().items

    def chunks(self, document: str, version: int | None = None) -> builtins.list[Chunk]:
        return self.open(document, version).chunks().items

    def search(
        self,
        query: str,
        k: int = 8,
        *,
        documents: Documents = (),
        product: str | None = None,
        pages: str | None = None,
        queries: Sequence[str] = (),
        model: str | None = None,
    ) -> builtins.list[Source]:
        scope = Scope(self.services, documents=as_list(documents), product=product, pages=pages)
        planner = model or self.settings.rewrite_model
        if planner and not queries:
            from pincite.answering.planning.searching import planned_search

            sources = planned_search(scope, query, k, planner)
        else:
            sources = search_all(scope, [query, *as_list(queries)], k)
        if not sources:
            coverage_of(scope, whole=True).require_index()
        return sources

    def ask(
        self,
        question: str,
        paths: Paths = (),
        *,
        documents: Documents = (),
        product: str | None = None,
        references: References | None = None,
        model: str | None = None,
        conversation_id: str | None = None,
        user: str | None = None,
    ) -> Answer:
        """The answer. `paths` are added first, and the question is asked of them."""
        events = self.stream(
            question,
            documents=self._with_added(documents, paths),
            product=product,
            references=references,
            model=model,
            conversation_id=conversation_id,
            user=user,
        )
        return final_answer(events)

    def stream(
        self,
        question: str,
        *,
        documents: Documents = (),
        product: str | None = None,
        references: References | None = None,
        model: str | None = None,
        conversation_id: str | None = None,
        user: str | None = None,
    ) -> Generator[ChatEvent, None, None]:
        """With a `user`, their preferences apply and the turn is kept in a conversation of theirs."""
        from pincite.answering.asking import ask

        if conversation_id and user is None:
            raise InvalidRequestError("A conversation belongs to a user: pass `user` with `conversation_id`.")

        def events() -> Generator[ChatEvent, None, None]:
            scope = Scope(self.services, documents=as_list(documents), product=product)
            yield from ask(
                scope,
                question,
                references=references,
                model=model,
                conversation_id=conversation_id,
                user=user,
            )

        return events()

    def check(self, text: str, *, documents: Documents = (), model: str | None = None) -> Answer:
        from pincite.answering.checking import check_text

        return check_text(Scope(self.services, documents=as_list(documents)), text, model)

    def diagnose(self) -> builtins.list[Check]:
        return check_services(self.services)

    def _prepare_to_add(self, password: str | None) -> None:
        ingest_embedder(self.services)

    def _submit(
        self, file: InputFile, options: DocumentOptions, replace: bool, password: str | None
    ) -> Submission:
        from pincite.library.submitting import submit_file

        submit_file(self.services, file, options, replace, password)
        return Submission(file.name)

    def _finish(
        self, submissions: Sequence[Submission], on_progress: OnProgress | None
    ) -> builtins.list[Document]:
        names = [each.name for each in submissions]

        def report() -> None:
            if on_progress:
                on_progress(status.describe_named(self.services, names))

        if self.workers:
            self.workers.finish(names, report)
        return status.describe_named(self.services, names)
