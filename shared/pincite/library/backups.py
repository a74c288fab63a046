"""Backing up a local home, and bringing a backup back into an empty one."""

import shutil
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path

from pincite.adapters.embedded.archive import open_archive, require_replaceable, write_archive
from pincite.adapters.embedded.catalog import SqliteCatalog
from pincite.adapters.embedded.disk import nearest_folder
from pincite.adapters.embedded.files import FolderFiles
from pincite.adapters.embedded.home import CATALOG, FILES, UPLOADS, Home
from pincite.adapters.embedded.snapshot import snapshot
from pincite.errors import ConflictError, DamagedError, DocumentError, UnavailableError
from pincite.ingest.damage import unfinished_work
from pincite.models.access import RULES_NAME, strictest
from pincite.models.documents import Backup
from pincite.models.jobs import IntakeJob
from pincite.ports.services import Services
from pincite.records.conversations import USER_PARTITIONS
from pincite.records.documents import all_records
from pincite.records.rules import change_rules, load_rulebook
from pincite.records.votes import all_votes


def back_up(home: Home, path: Path) -> Backup:
    """An empty home is refused: PINCITE_HOME is probably wrong, and a good backup would be replaced."""
    if not _holds_a_library(home.folder):
        raise ConflictError(f"{home.folder} holds no library to back up.")
    require_replaceable(path)
    with snapshot(home) as copy:
        Home(copy).check()
        documents = _count_documents(copy)
        try:
            with home.partial_beside(path) as unfinished:
                write_archive(copy, unfinished)
                unfinished.replace(path)  # an earlier backup stays until this one is whole
        except OSError as error:
            raise UnavailableError(f"{path} could not be written: {error.strerror}.") from error
    return Backup(path=str(path), size=path.stat().st_size, documents=documents)


def restore(services: Services, home: Home, path: Path) -> tuple[Backup, list[str]]:
    """Returns the backup, and the names of the unfinished documents that it has queued."""
    with open_archive(path) as archive:
        _require_empty(services, home)
        if archive.unpacked_bytes > shutil.disk_usage(nearest_folder(home.folder)).free:
            raise UnavailableError(
                f"{path} needs {archive.unpacked_bytes // 10**6:,} MB in {home.folder}: free some space."
            )
        with home.scratch() as unpacked:
            archive.unpack(unpacked)
            try:
                Home(unpacked).check()
            except DamagedError as error:
                raise DocumentError(f"{path} holds a damaged database: use another backup.") from error
            _require_empty(services, home)
            _carry_rules(services, unpacked)
            home.take_over(unpacked)
    uploads = {info.key: info for info in services.uploads.list("")}
    names = unfinished_work(uploads, list(all_records(services.catalog)))
    services.queue.send([IntakeJob(name=name) for name in names])
    return Backup(path=str(path), size=path.stat().st_size, documents=_count_documents(home.folder)), names


def _carry_rules(services: Services, unpacked: Path) -> None:
    """Merges this home's rules into the backup's, so that what is hidden here stays hidden."""
    rules = load_rulebook(services).rules
    with closing(SqliteCatalog(unpacked / CATALOG)) as catalog:
        restored = replace(services, whole_catalog=catalog, uploads=FolderFiles(unpacked / UPLOADS))
        change_rules(replace(restored, files=FolderFiles(unpacked / FILES)), partial(strictest, rules))


def _require_empty(services: Services, home: Home) -> None:
    try:
        has_uploads = any(info.key != RULES_NAME for info in services.uploads.list(""))
        in_use = has_uploads or _holds_a_library(home.folder)
    except DamagedError:
        in_use = True
    if in_use:
        raise ConflictError(
            f"{home.folder} already holds a library: move it aside, or set PINCITE_HOME to a new folder."
        )


def _holds_a_library(folder: Path) -> bool:
    """Any command creates a catalog, so only a document, a conversation or a vote makes it a library."""
    if not (folder / CATALOG).exists():
        return False
    with closing(SqliteCatalog(folder / CATALOG)) as catalog:
        has_documents = any(not record.deleted for record in all_records(catalog))
        return has_documents or catalog.has_partitions(USER_PARTITIONS) or bool(all_votes(catalog))


def _count_documents(folder: Path) -> int:
    with closing(SqliteCatalog(folder / CATALOG)) as catalog:
        return sum(not record.deleted for record in all_records(catalog))
