"""The first step: reconciles a document's record with what the uploads hold now, and keeps the bytes."""

from dataclasses import dataclass
from pathlib import Path

from pincite.errors import BusyError, ConfigurationError, DocumentError, NewerFormatError, NotFoundError
from pincite.ingest import lifecycle
from pincite.ingest.names import ATTRIBUTES_SUFFIX, document_name
from pincite.ingest.options import InForce, forget_superseded, read_in_force
from pincite.ingest.products.linking import take_product_list
from pincite.ingest.progress import remaining_jobs
from pincite.ingest.recipes import ingest_embedder, make_recipe
from pincite.ingest.spellings import other_spelling
from pincite.ingest.strays import retire_strays
from pincite.ingest.upload_files import check_length, check_size, file_digest
from pincite.ingest.upload_tokens import Uploads, stat_uploads, upload_token
from pincite.ingest.version_state import working_on
from pincite.models.documents import DocumentOptions, document_id
from pincite.models.jobs import IntakeJob, Job, VersionJob
from pincite.models.versions import DocumentRecord, Recipe, Version
from pincite.ports.services import Services
from pincite.ports.stores import FileInfo
from pincite.reading.file_formats import require_format
from pincite.records import upload_store
from pincite.records.documents import get_record, update_record
from pincite.records.rules import load_rulebook
from pincite.records.version_files import VersionFiles

_ROUNDS = 5
_NOT_SEEN = ""
"""An upload token that matches no upload. It is not None, which stands for a lost upload."""


@dataclass(frozen=True)
class _SeenUpload:
    name: str
    token: str
    digest: str
    recipe: Recipe
    in_force: InForce


def intake(services: Services, job: IntakeJob, password: str | None = None) -> list[Job]:
    if not (name := document_name(job.name)):
        load_rulebook(services)  # the rules' own file has changed, so mend their copies
        return []
    forget_superseded(services, name)
    uploads = stat_uploads(services.uploads, name)
    for _ in range(_ROUNDS):
        acted_on, jobs = _reconcile(services, name, uploads, job.retry, password)
        # Another intake may have seen a newer upload first; whoever writes last must look again.
        uploads = stat_uploads(services.uploads, name)
        if acted_on == upload_token(name, uploads):
            return jobs + take_product_list(services, name)
    raise BusyError("The upload keeps changing.")


def announce(services: Services, name: str, path: Path) -> None:
    """Makes a file that was just uploaded show as processing. The caller then sends its intake job."""
    in_force = read_in_force(services, name)
    recipe = make_recipe(services, name, in_force.options, ingest_embedder(services))
    seen = _SeenUpload(name, _NOT_SEEN, file_digest(path), recipe, in_force)
    retire_strays(services, document_id(name))
    update_record(
        services.catalog, document_id(name), lambda r: _note_upload(r, seen, retry=True, now=services.clock())
    )


def refuse_upload(services: Services, name: str, reason: str, uploads: Uploads | None = None) -> None:
    """Records a failed version for an upload that could not even be stored and opened."""
    token = upload_token(name, stat_uploads(services.uploads, name) if uploads is None else uploads)
    recipe = make_recipe(services, name, DocumentOptions(), embedder="")

    def change(record: DocumentRecord) -> bool:
        if record.upload_token == token and record.pending and record.pending.error == reason:
            return False
        record.name, record.upload_token = name, token
        version = lifecycle.begin(record, None, recipe, services.clock())
        return lifecycle.fail(record, version.number, reason, services.clock())

    if token is None:
        return
    retire_strays(services, document_id(name))
    if update_record(services.catalog, document_id(name), change):
        services.count("DocumentsFailed", 1)


def _reconcile(
    services: Services, name: str, uploads: Uploads, retry: bool, password: str | None
) -> tuple[str | None, list[Job]]:
    """Returns the state of the uploads that it acted on, and the jobs that follow."""
    try:
        if name in uploads:
            return _take_upload(services, name, uploads, retry, password)
    except NewerFormatError:
        raise
    except (DocumentError, ConfigurationError) as error:
        refuse_upload(services, name, str(error), uploads)
        return upload_token(name, uploads), []
    except NotFoundError:
        pass
    _note_missing(services, name)
    return None, []


def _note_missing(services: Services, name: str) -> None:
    """The upload is gone. That removes the document, unless the whole upload store was replaced."""
    replaced = upload_store.is_replaced(services)

    def change(record: DocumentRecord) -> None:
        if replaced:
            lifecycle.lose_upload(record)
        elif not record.upload_lost:
            lifecycle.delete(record, services.clock())

    update_record(services.catalog, document_id(name), change)


def _take_upload(
    services: Services, name: str, uploads: Uploads, retry: bool, password: str | None
) -> tuple[str | None, list[Job]]:
    require_format(name)
    check_size(name, uploads[name].size, services.settings.max_file_bytes)
    in_force = read_in_force(services, name)
    recipe = make_recipe(services, name, in_force.options, ingest_embedder(services))
    record = get_record(services.catalog, document_id(name))
    token = upload_token(name, uploads)
    if record and record.upload_token == token and _needs_no_work(record, recipe, retry):
        return token, remaining_jobs(services.catalog, record)
    if name + ATTRIBUTES_SUFFIX in uploads:
        _forget_mistaken_sidecar(services, name)
    if record and not retry and _only_sidecars_changed(record, uploads, recipe):
        # A change of metadata does not read the document again, even if it is outdated.
        recipe = record.live.recipe if record.live else recipe
    if not (record and record.live) and other_spelling(services.catalog, name):
        raise DocumentError(f"{name} is uploaded twice, with its accents encoded in two ways: delete one.")
    retire_strays(services, document_id(name))
    with services.uploads.fetch(name) as (path, info):
        check_length(name, path, services.settings.max_document_characters)
        token = upload_token(name, {**uploads, name: info})
        seen = _SeenUpload(name, token or "", file_digest(path), recipe, in_force)
        if record and record.live and record.live.digest != seen.digest:
            _check_not_damaged_in_place(services, record, record.live, info)
        record = update_record(
            services.catalog, document_id(name), lambda r: _note_upload(r, seen, retry, services.clock())
        )
        version = record.processing
        if version is None or version.extract_parts is not None:
            return token, remaining_jobs(services.catalog, record)
        return token, _start_reading(services, record, version, path, in_force.options, password)


def _forget_mistaken_sidecar(services: Services, name: str) -> None:
    """Releases with stored format 1 ingested `NAME.metadata.json` as a document: removes its record."""
    mistaken = document_id(name + ATTRIBUTES_SUFFIX)
    update_record(services.catalog, mistaken, lambda record: lifecycle.delete(record, services.clock()))


def _only_sidecars_changed(record: DocumentRecord, uploads: Uploads, recipe: Recipe) -> bool:
    """True if the file is the same, and no changed option affects how it is read or cut."""
    if not record.live or record.processing or not record.upload_token:
        return False
    new_options, live_options = (
        (each.own_strategy and each.strategy, each.options_digest) for each in (recipe, record.live.recipe)
    )
    is_same_file = record.upload_token.startswith(f"{uploads[record.name].token}|")
    return (
        is_same_file and new_options == live_options and (not record.pending or record.pending.digest is None)
    )


def _check_not_damaged_in_place(
    services: Services, record: DocumentRecord, live: Version, upload: FileInfo
) -> None:
    """On a disk an upload and its stored original are one file, so damage to it would look like an edit."""
    files = VersionFiles(services.files, record.id, live.number)
    if any(
        (each.key, each.token) == (files.original, upload.token)
        for each in services.files.list(files.key(""))
    ):
        raise DocumentError(f"The stored copy of {record.name} is damaged: add the file again.")


def _needs_no_work(record: DocumentRecord, recipe: Recipe, retry: bool) -> bool:
    """True if these uploads, already seen, need no new version, and their original is stored."""
    newest = record.pending or record.live
    if newest is None or newest.recipe != recipe:
        return False
    return not retry if newest.error else newest.extract_parts is not None


def _note_upload(record: DocumentRecord, seen: _SeenUpload, retry: bool, now: float) -> DocumentRecord:
    def unchanged(version: Version | None) -> bool:
        return version is not None and (version.digest, version.recipe) == (seen.digest, seen.recipe)

    record.name, record.upload_token = seen.name, seen.token
    record.metadata, record.typed = seen.in_force.metadata, seen.in_force.typed
    if not unchanged(record.pending) or (retry and not record.processing):
        if unchanged(record.live):
            lifecycle.abandon_pending(record, now)
        else:
            lifecycle.begin(record, seen.digest, seen.recipe, now)
    if newest := record.pending or record.live:
        newest.discover_products = seen.in_force.options.discover_products
    return record


def _start_reading(
    services: Services,
    record: DocumentRecord,
    version: Version,
    path: Path,
    options: DocumentOptions,
    password: str | None,
) -> list[Job]:
    from pincite.ingest.extract import store_original

    job = VersionJob(document_id=record.id, version=version.number)
    with working_on(services, job):
        return store_original(services, job, record.name, path, options, password)
    return []  # `working_on` swallowed an error: the version has failed, or is no longer wanted
