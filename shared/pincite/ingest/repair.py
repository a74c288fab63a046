"""Rebuilding what the stores have lost, from the originals."""

from typing import NamedTuple

from pydantic_core import to_json

from pincite.errors import DocumentError
from pincite.ingest import lifecycle
from pincite.ingest.damage import has_original, unfinished_work, with_broken_files
from pincite.ingest.names import OPTIONS_SUFFIX
from pincite.ingest.options import read_in_force
from pincite.ingest.recipes import ingest_embedder, make_recipe
from pincite.ingest.reprocessing import read_again, require_password
from pincite.ingest.strays import retire_all_strays
from pincite.models.documents import DocumentOptions
from pincite.models.jobs import IntakeJob
from pincite.models.versions import DocumentRecord, Version
from pincite.ports.services import Services
from pincite.records.documents import all_records, get_record, update_record
from pincite.records.indexed import missing_from_index
from pincite.records.version_files import VersionFiles


class Repairs(NamedTuple):
    started: list[str]
    """The names of the documents that are being rebuilt."""
    impossible: dict[str, str]
    """For each document that cannot be rebuilt, the reason."""


def repair(services: Services, *, is_local: bool, password: str | None = None) -> Repairs:
    """With `is_local` it also checks for damaged files and for PDFs that need a password."""
    embedder = ingest_embedder(services)
    records = [record for record in all_records(services.catalog) if not record.deleted]
    uploads = {info.key: info for info in services.uploads.list("")}
    broken = with_broken_files(services, records, read=is_local)
    unindexed = missing_from_index(services, embedder, records)
    # Failed versions are read again too, since the damage may be why they failed.
    failed = [record for record in records if record.pending and record.pending.error]
    to_read = {record.id for record in (*broken, *unindexed, *failed) if not record.processing}
    retire_all_strays(services)

    started, impossible = set(unfinished_work(uploads, records)), {}
    for record in records:
        try:
            if record.name not in uploads:
                _restore_upload(services, record, has_options=record.name + OPTIONS_SUFFIX in uploads)
                started.add(record.name)
            if record.id in to_read:
                if is_local:
                    require_password(services, record, password)
                read_again(services, record, embedder, password)
                started.add(record.name)
        except DocumentError as error:
            impossible[record.name] = str(error)
    names = sorted(started - impossible.keys())
    services.queue.send([IntakeJob(name=name) for name in names])
    return Repairs(names, impossible)


def _restore_upload(services: Services, record: DocumentRecord, *, has_options: bool) -> None:
    """Writes a lost upload again, from the copy that the newest version was read from."""
    update_record(services.catalog, record.id, lifecycle.lose_upload)
    versions = (version for version in (record.processing, record.live) if version)
    version = next((each for each in versions if has_original(services.files, record.id, each)), None)
    if version is None:
        raise DocumentError(f"No whole copy of {record.name} is left: add it again, or remove it.")
    if not has_options:
        _restore_options(services, record, version)
    with services.files.fetch(VersionFiles(services.files, record.id, version.number).original) as (path, _):
        now = get_record(services.catalog, record.id)
        # A repair is slow, and someone may have added or removed the document meanwhile.
        if now and now.upload_lost and services.uploads.stat(record.name) is None:
            services.uploads.write(record.name, path)


def _restore_options(services: Services, record: DocumentRecord, version: Version) -> None:
    """Writes a sidecar with the options and metadata that only the record still has."""
    recipe, left = version.recipe, read_in_force(services, record.name)
    if (
        make_recipe(services, record.name, left.options, recipe.embedder).options_digest
        != recipe.options_digest
    ):
        raise DocumentError(f"The parts or regions given for {record.name} are lost: add it again with them.")
    lost = DocumentOptions(
        strategy=recipe.strategy if recipe.own_strategy and not left.options.strategy else None,
        discover_products=version.discover_products and not left.options.discover_products,
        metadata={key: value for key, value in record.metadata.items() if key not in left.metadata},
    )
    if content := lost.model_dump(exclude_defaults=True):
        services.uploads.write(record.name + OPTIONS_SUFFIX, to_json(content))
