"""Sending files to a tenant, and waiting until it has taken them in."""

import time
from collections.abc import Sequence
from contextlib import suppress

from pincite.errors import ConflictError, NotFoundError, UnavailableError
from pincite.ingest.sources import source_hash
from pincite.ingest.upload_files import file_digest
from pincite.library.adding import Destination, OnProgress, Submission
from pincite.library.input_files import InputFile
from pincite.library.remote.http import HttpClient
from pincite.models.documents import Addition, Document, DocumentOptions, document_id
from pincite.records.documents import spellings

_FIRST_PAUSE, _LONGEST_PAUSE = 0.1, 3.0
_STALLED_SECONDS = 1800
_WORTH_A_LISTING = 20
_NEED_NO_READING = {"discover_products", "metadata"}


class RemoteDestination(Destination):
    def __init__(self, http: HttpClient) -> None:
        self._http = http

    def submit(self, file: InputFile, options: DocumentOptions, replace: bool) -> Submission:
        http = self._http
        digest, before = file_digest(file.path), _current(http, file.name)
        name, newest = before.name if before else file.name, before and (before.pending or before)
        same = newest is not None and newest.sha256 == digest
        is_meant = same or replace or (before and (before.sha256 == digest or file.is_from(before.source)))
        if before and before.status != "failed" and not is_meant:
            raise ConflictError(f"{name} is already the name of a different file: use --replace.")
        for suffix, path in (sidecars := file.sidecars()).items():
            http.upload(name + suffix, path)
        source = source_hash(file.source)
        addition = Addition(
            name=name,
            options=options,
            source=source,
            sidecars=[*sidecars],
            sha256=digest,
            is_changed=not same,
        )
        http.json("POST", "/additions", json=addition.model_dump(mode="json", exclude_unset=True))
        if not same:
            http.upload(name, file.path)
        elif before and (before.failure or options.model_fields_set - _NEED_NO_READING):
            http.json("POST", f"/documents/{before.id}/reprocess")
        return Submission(name, digest, newest.version if newest else 0)

    def finish(
        self, submissions: Sequence[Submission], options: DocumentOptions, on_progress: OnProgress | None
    ) -> list[Document]:
        documents = wait_for(self._http, submissions, on_progress)
        for document in documents:
            if options.discover_products and not document.failure:
                self._http.json("POST", f"/documents/{document.id}/products/discover")
        return documents


def wait_for(
    http: HttpClient, submissions: Sequence[Submission], on_progress: OnProgress | None
) -> list[Document]:
    documents = [_state(each, None) for each in submissions]
    pause, changed_at = _FIRST_PAUSE, time.monotonic()
    while busy := [at for at, document in enumerate(documents) if document.progress is not None]:
        if time.monotonic() - changed_at > _STALLED_SECONDS:
            raise UnavailableError(
                f"{documents[busy[0]].name} is making no progress: `pincite list` shows its state."
            )
        time.sleep(pause)
        pause = min(pause * 1.5, _LONGEST_PAUSE)
        listed = (
            {d.name: d for d in http.every(Document, "/documents")} if len(busy) > _WORTH_A_LISTING else {}
        )
        for at in busy:
            name = submissions[at].name
            now = _state(submissions[at], listed.get(name) if listed else _current(http, name))
            if now != documents[at]:
                documents[at], changed_at = now, time.monotonic()
        if on_progress:
            on_progress(documents)
    return documents


def _state(submission: Submission, document: Document | None) -> Document:
    """The document, or a placeholder while the tenant still describes the file before this upload."""
    if document:
        newest = document.pending or document
        refused = newest.sha256 is None and newest.version > submission.after_version
        if submission.sha256 in (None, newest.sha256) or refused:
            return document
    return Document.awaited(submission.name)


def _current(http: HttpClient, name: str) -> Document | None:
    for spelling in spellings(name):
        with suppress(NotFoundError):
            return http.one(Document, "GET", f"/documents/{document_id(spelling)}")
    return None
