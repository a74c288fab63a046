"""The library that works directly on its stores: a local home's, or a tenant's inside Lambda.

The code of ingest is slow to load, so each method imports the part that it needs.
"""

import builtins
import dataclasses
from collections.abc import Collection, Generator, Mapping, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pincite.answering.conversations import Conversations
from pincite.answering.feedback import FeedbackBook
from pincite.errors import InvalidRequestError
from pincite.ingest.names import document_name
from pincite.ingest.recipes import ingest_embedder
from pincite.ingest.status import describe, describe_named, follow, list_documents
from pincite.library.access import change_access, describe_access, seen_rules
from pincite.library.adding import Destination, OnProgress
from pincite.library.arguments import RequestT, Where, as_list, given_options
from pincite.library.protocol import Library
from pincite.library.stored_version import StoredVersion
from pincite.library.verbs import ChatRequest, ReplyT, Verb, chat_events
from pincite.models.access import ADMINISTRATOR, ADMINS, AccessReport, Rules, Viewer
from pincite.models.answers import ChatEvent
from pincite.models.chunks import Chunk
from pincite.models.documents import Backup, Check, Document, Listing, Status
from pincite.models.metadata import Value
from pincite.models.pages import Page
from pincite.models.queries import ListedRow
from pincite.models.tables import DataTable
from pincite.models.views import Outline
from pincite.ports.services import Services
from pincite.records.rules import load_rulebook
from pincite.search.scope import documents_among, find_document
from pincite.search.selection import Selection
from pincite.settings import load_settings

if TYPE_CHECKING:
    from pincite.adapters.embedded.home import Home
    from pincite.adapters.embedded.workers import Workers
    from pincite.library.products import Products


class Pincite(Library):
    """A library of documents. `document` is always a name or an id.

    Keyword arguments are settings, which override the environment's. With `services`, it uses those
    adapters in place of a local home, and leaves queued jobs to whoever works that queue.
    """

    def __init__(self, home: str | Path | None = None, *, services: Services | None = None, **settings: Any):
        self.workers: Workers | None = None
        self._home: Home | None = None
        if services is None:
            from pincite.wiring.local import local_home, local_services, local_workers  # not on Lambda

            services = local_services(
                load_settings(**settings, **({"home": home} if home else {})), ADMINISTRATOR
            )
            self.workers, self._home = local_workers(services), local_home(services)
        self.services, self.settings = services, services.settings
        self.conversations = Conversations(services)

    @cached_property
    def products(self) -> "Products":
        from pincite.library.products import Products

        return Products(self.services)

    @cached_property
    def feedback(self) -> FeedbackBook:
        return FeedbackBook(self.services)

    def seen_by(self, groups: Collection[str]) -> "Pincite":
        """The library as a member of those groups sees it under today's rules. It shares the workers."""
        self.services.viewer.require_whole_view()  # otherwise a restricted library could widen itself
        viewer = ADMINISTRATOR if ADMINS in groups else Viewer.of(load_rulebook(self.services).rules, groups)
        if viewer == self.services.viewer:
            return self
        seen = Pincite(services=dataclasses.replace(self.services, viewer=viewer))
        seen.workers, seen._home = self.workers, self._home
        return seen

    def access(self) -> Rules:
        return seen_rules(self.services)

    def describe_access(self) -> AccessReport:
        return describe_access(self.services)

    def set_access(self, rules: Mapping[str, Sequence[str]]) -> Rules:
        changed = change_access(self.services, rules, keeps_others=False)
        return {rule.place: rule.groups for rule in changed.rules}

    def update_access(
        self, changes: Mapping[str, Sequence[str] | None], *, dry_run: bool = False
    ) -> AccessReport:
        return change_access(self.services, changes, keeps_others=True, dry_run=dry_run)

    def update(self, document: str, *, metadata: Mapping[str, Value | None]) -> Document:
        from pincite.ingest.updating import update_metadata

        record = find_document(self.services, document)
        update_metadata(self.services, record.name, given_options(metadata=metadata))
        return self.show(record.id)

    def close(self) -> None:
        if self.workers:
            self.workers.stop()

    def upload(self, name: str, content: bytes | Path) -> None:
        from pincite.library.submitting import store_upload

        store_upload(self.services, name, content)

    def remove_many(self, documents: Sequence[str]) -> builtins.list[Document]:
        return self._remove(as_list(documents), may_return=False)

    def remove_sidecar(self, name: str) -> Document:
        from pincite.ingest.updating import remove_sidecar

        owner = document_name(name)
        record = find_document(self.services, owner)
        remove_sidecar(self.services, record.name + name.removeprefix(owner))
        if self.workers:
            self.workers.finish_removing([record.name])
        return self.show(record.id)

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

        if embedder:
            self.services.viewer.require_whole_view()
        record = None if document is None else find_document(self.services, document)
        names, locked = reprocess(
            self.services, record, embedder=embedder, password=password, is_local=bool(self._home)
        )
        left = describe_named(self.services, locked)
        for each in left:
            each.warnings.append("It was left as it is: reading it again takes its password.")
        return self._outcomes(names, wait, on_progress) + left

    def repair(
        self, *, password: str | None = None, wait: bool = True, on_progress: OnProgress | None = None
    ) -> builtins.list[Document]:
        from pincite.ingest.repair import repair

        self.services.viewer.require_whole_view()
        if self._home:
            self._home.check(discard=True)
        started, impossible = repair(self.services, is_local=bool(self._home), password=password)
        refused = [Document.refused(name, reason) for name, reason in sorted(impossible.items())]
        return self._outcomes(started, wait, on_progress) + refused

    def sweep(self, *, now: bool = False) -> None:
        """Resumes stalled work and purges retired versions. `now` does not wait for running requests."""
        from pincite.ingest.sweep import sweep

        self.services.viewer.require_whole_view()
        failures = sweep(self.services, now=now).failures
        if self.workers:
            self.workers.drain()
        if failures:
            raise failures[0]

    def backup(self, path: str | Path) -> Backup:
        """Writes a consistent copy of the home, which may be in use. It replaces only an earlier backup."""
        home = self._local_home()
        from pincite.library.backups import back_up

        return back_up(home, Path(path).expanduser())

    def restore(self, path: str | Path, *, on_progress: OnProgress | None = None) -> Backup:
        """Brings a backup into this home, which must be empty, and finishes what was under way in it."""
        home = self._local_home()
        from pincite.library.backups import restore

        restored, unfinished = restore(self.services, home, Path(path).expanduser())
        self._outcomes(unfinished, True, on_progress)
        return restored

    def list(
        self, *, status: Status | None = None, folder: str | None = None, where: Where = ()
    ) -> builtins.list[Document]:
        documents = list_documents(self.services, None, None, status, self._selection(folder, where)).items
        return sorted(documents, key=lambda document: document.name)

    def page(
        self,
        cursor: str | None = None,
        limit: int = 100,
        *,
        status: Status | None = None,
        folder: str | None = None,
        where: Where = (),
    ) -> Listing[Document]:
        return list_documents(self.services, cursor, limit, status, self._selection(folder, where))

    def show(self, document: str) -> Document:
        return describe(self.services, [find_document(self.services, document)])[0]

    def open(self, document: str, version: int | None = None) -> StoredVersion:
        """One version's pages, chunks and original. Raises GoneError if it is no longer kept."""
        return StoredVersion.find(self.services, document, version)

    def pages(self, document: str, version: int | None = None) -> builtins.list[Page]:
        return self.open(document, version).pages().items

    def outline(self, document: str, version: int | None = None) -> Outline:
        return self.open(document, version).outline()

    def read_page(self, document: str, number: int, version: int | None = None) -> Page:
        return self.open(document, version).page(number)

    def chunks(self, document: str, version: int | None = None) -> builtins.list[Chunk]:
        return self.open(document, version).chunks().items

    def tables(self, document: str, version: int | None = None) -> builtins.list[DataTable]:
        return self.open(document, version).tables().items

    def table_rows(self, document: str, table: str, version: int | None = None) -> builtins.list[ListedRow]:
        return self.open(document, version).table_rows(table).items

    def diagnose(self) -> builtins.list[Check]:
        from pincite.library.doctor import check_services

        self.services.viewer.require_whole_view()
        return check_services(self.services, self._home)

    def _selection(self, folder: str | None, where: Where) -> Selection:
        folders = [folder.removesuffix("/") + "/"] if folder else []
        return Selection(self.services, folders, where=as_list(where))

    def _local_home(self) -> "Home":
        self.services.viewer.require_whole_view()
        if self._home is None:
            raise InvalidRequestError("Only a local home is backed up and restored this way.")
        return self._home

    def _run(self, verb: Verb[RequestT, ReplyT], request: RequestT) -> ReplyT:
        return verb.run(self.services, request)

    def _stream(self, request: ChatRequest, user: str | None) -> Generator[ChatEvent, None, None]:
        if request.conversation_id and user is None:
            raise InvalidRequestError("A conversation belongs to a user: pass `user` with `conversation_id`.")
        return chat_events(self.services, request, user)

    def _destination(self, password: str | None, prune: bool) -> Destination:
        from pincite.library.submitting import LocalDestination

        ingest_embedder(self.services)  # raises now if the embedder is wrong, and not once for each file
        return LocalDestination(
            self.services, password, self._outcomes, partial(self._remove, may_return=True)
        )

    def _remove(self, documents: Sequence[str], *, may_return: bool) -> builtins.list[Document]:
        from pincite.ingest.removal import remove_document

        records = documents_among(self.services, documents)
        removed = describe(self.services, sorted(records, key=lambda record: record.name))
        for document in removed:
            remove_document(self.services, document.name, may_return=may_return)
        if self.workers:
            self.workers.finish_removing([document.name for document in removed])
        return removed

    def _outcomes(
        self, names: Sequence[str], wait: bool, on_progress: OnProgress | None
    ) -> builtins.list[Document]:
        if wait and self.workers:
            snapshots = follow(self.services, names)
            self.workers.finish(names, lambda: on_progress(next(snapshots)) if on_progress else None)
        documents = describe_named(self.services, names)
        if wait and on_progress:
            on_progress(documents)
        return documents
