"""Putting a user's files among the uploads."""

import filecmp
import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from pincite.errors import ConflictError, NotFoundError
from pincite.ingest.intake import announce
from pincite.ingest.names import OPTIONS_SUFFIX, PRODUCT_SUFFIXES, check_name, document_name
from pincite.ingest.options import source_of, split_merged_sidecar
from pincite.ingest.sources import source_hash
from pincite.ingest.spellings import stored_name
from pincite.ingest.steps import read_with_password
from pincite.ingest.updating import note_addition
from pincite.ingest.upload_files import check_length, file_digest
from pincite.library.adding import ConfirmPrune, Destination, OnProgress, Submission
from pincite.library.input_files import InputFile
from pincite.library.pruning import departed
from pincite.models.documents import Addition, Document, DocumentOptions, document_id
from pincite.models.jobs import IntakeJob
from pincite.ports.services import Services
from pincite.records.documents import get_record


def store_upload(services: Services, name: str, content: bytes | Path) -> None:
    check_name(name)
    services.viewer.require_place(document_name(name))
    check_length(name, content, services.settings.max_document_characters)
    name = stored_name(services.catalog, name)
    if name.endswith(OPTIONS_SUFFIX):
        split_merged_sidecar(services, document_name(name))
    services.uploads.write(name, content)
    services.queue.send([IntakeJob(name=name, retry=True)])


@dataclass
class LocalDestination(Destination):
    services: Services
    password: str | None
    outcomes: Callable[[Sequence[str], bool, OnProgress | None], list[Document]]
    """Takes names and whether to wait for their jobs, and returns those documents."""
    remove: Callable[[Sequence[str]], list[Document]]

    def has_ocr(self) -> bool:
        return self.services.ocr is not None

    def submit(self, file: InputFile, options: DocumentOptions, replace: bool) -> Submission:
        services = self.services
        services.viewer.require_place(file.name)
        file = InputFile(stored_name(services.catalog, file.name), file.path)
        _store(services, file, options, replace)
        if self.password:
            read_with_password(services, file.name, self.password)
        else:
            services.queue.send([IntakeJob(name=file.name, retry=True)])
        return Submission(file.name)

    def finish(
        self, submissions: Sequence[Submission], options: DocumentOptions, on_progress: OnProgress | None
    ) -> list[Document]:
        return self.outcomes([each.name for each in submissions], True, on_progress)

    def source_of(self, name: str) -> str | None:
        return source_of(self.services, name)

    def departed(
        self, folders: Sequence[Path], found: Sequence[InputFile], confirm: ConfirmPrune | None
    ) -> list[str]:
        return departed(self.services, folders, found, confirm)

    def prune(self, names: Sequence[str]) -> list[Document]:
        removed = self.remove(names) if names else []
        return [
            each.model_copy(update={"status": "removed", "error": None, "pending": None}) for each in removed
        ]


def _store(services: Services, file: InputFile, options: DocumentOptions, replace: bool) -> None:
    name, known = file.name, source_of(services, file.name)
    is_changed, is_from_here = not _is_uploaded(services, name, file.path), file.is_from(known)
    if is_changed and not replace and not is_from_here and _in_use(services, name):
        origin = f", added from {known}" if known and known != source_hash(known) else ""
        raise ConflictError(f"{name} is already the name of a different file{origin}: use --replace.")
    split_merged_sidecar(services, name, file.options())
    sidecars = file.sidecars()
    if sidecars.keys() & PRODUCT_SUFFIXES:  # a document has one product list, so the other kind goes
        services.uploads.delete([name + suffix for suffix in PRODUCT_SUFFIXES if suffix not in sidecars])
    for suffix, path in sidecars.items():
        if not _is_uploaded(services, name + suffix, path):
            services.uploads.write(name + suffix, path)
    source, digest = known if known in file.sources else file.source, file_digest(file.path)
    addition = Addition(
        name=name, options=options, source=source, sidecars=[*sidecars], sha256=digest, is_changed=is_changed
    )
    note_addition(services, addition, has_moved=replace or not os.path.lexists(known or ""))
    if is_changed:
        services.uploads.write(name, file.path)
        announce(services, name, file.path)


def _is_uploaded(services: Services, name: str, path: Path) -> bool:
    try:
        with services.uploads.fetch(name) as (uploaded, _):
            return filecmp.cmp(uploaded, path, shallow=False)
    except NotFoundError:
        return False


def _in_use(services: Services, name: str) -> bool:
    """A name that only a failed file has held is free."""
    record = get_record(services.catalog, document_id(name))
    only_failed = record is not None and record.pending and not record.live and not record.processing
    return not only_failed and services.uploads.stat(name) is not None
