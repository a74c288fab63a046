"""Changing a document's options and metadata. Metadata changes at once, without a job."""

from contextlib import suppress

from pincite.errors import REPAIR, ConflictError, DocumentError, InvalidRequestError, NotFoundError
from pincite.ingest.names import OPTIONS_SUFFIX, USERS_SUFFIXES, document_name
from pincite.ingest.options import change_typed, in_force, read_in_force, split_merged_sidecar
from pincite.ingest.sidecars import flattened, read_sidecars
from pincite.ingest.sources import source_hash
from pincite.ingest.upload_tokens import joined, parts_of, stat_uploads
from pincite.models.documents import Addition, DocumentOptions, document_id
from pincite.models.jobs import IntakeJob
from pincite.models.metadata import require_iso_dates
from pincite.models.typed import TYPED_SUFFIX, Typed
from pincite.models.versions import DocumentRecord
from pincite.ports.services import Services
from pincite.records.documents import get_record, update_record


def update_metadata(services: Services, name: str, changes: DocumentOptions) -> None:
    if services.uploads.stat(name) is None:
        raise ConflictError(f"The uploaded file of {name} is missing: add it again, or {REPAIR}.")
    split_merged_sidecar(services, name)
    change_typed(services, name, lambda typed: _with_options(services, name, typed, changes))
    _copy_to_record(services, name, spares_intake=True)


def note_addition(services: Services, addition: Addition, *, has_moved: bool = False) -> None:
    """Records what `add` was given. Unchanged bytes from a new path keep their source, unless it moved."""
    name, beside = addition.name, set(addition.sidecars) & set(USERS_SUFFIXES)
    record = get_record(services.catalog, document_id(name))
    has_failed = bool(record and record.pending and record.pending.error)

    def change(typed: Typed) -> Typed:
        is_from_there = typed.source and source_hash(typed.source) == source_hash(addition.source)
        is_absent = services.uploads.stat(name) is None and not (record and record.live)
        if is_from_there:
            services.uploads.delete([name + suffix for suffix in typed.sidecars if suffix not in beside])
            typed.sidecars = []
        elif typed.source and is_absent and typed.sha256 != addition.sha256:
            typed = Typed()  # those values were kept for a different file, which was pruned
        # Keep a known path when the addition gives only its hash.
        if not typed.source or (has_moved if is_from_there else has_moved or addition.is_changed):
            typed.source = addition.source
        typed.sha256 = addition.sha256
        typed.sidecars = sorted({*typed.sidecars, *beside})
        # parts and regions describe the old file, or may be why it failed
        if addition.is_changed or has_failed:
            typed = typed.for_any_file()
        return _with_options(services, name, typed, addition.options)

    split_merged_sidecar(services, name)
    change_typed(services, name, change)
    _copy_to_record(services, name)


def remove_sidecar(services: Services, name: str) -> None:
    if not name.endswith(USERS_SUFFIXES) or services.uploads.stat(name) is None:
        raise NotFoundError(f"There is no sidecar called {name}.")
    owner = document_name(name)
    if name.endswith(OPTIONS_SUFFIX):
        split_merged_sidecar(services, owner)
    services.uploads.delete([name])
    services.queue.send([IntakeJob(name=owner, retry=True)])
    with suppress(DocumentError):  # another sidecar is broken, which intake will report
        _copy_to_record(services, owner)


def _with_options(services: Services, name: str, typed: Typed, options: DocumentOptions) -> Typed:
    require_iso_dates(options.metadata)
    sidecars = read_sidecars(services.uploads, name)
    typed = typed.standing(sidecars)
    typed.set(flattened(options), sidecars)
    try:
        in_force(name, sidecars, typed)
    except DocumentError as error:
        raise InvalidRequestError(str(error)) from error
    return typed


def _copy_to_record(services: Services, name: str, *, spares_intake: bool = False) -> None:
    """Copies the metadata to the record, and again if the uploads changed meanwhile, so none is lost."""

    def change(record: DocumentRecord) -> None:
        if record.deleted:
            return
        _, record.metadata, record.typed = read_in_force(services, name)
        if spares_intake and record.upload_token and (file := seen.get(name + TYPED_SUFFIX)):
            record.upload_token = joined(parts_of(record.upload_token) | {TYPED_SUFFIX: file.token})

    seen = stat_uploads(services.uploads, name)
    while True:
        update_record(services.catalog, document_id(name), change)
        if seen == (seen := stat_uploads(services.uploads, name)):
            return
