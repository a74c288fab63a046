"""Keeping a document's product links in step with its versions and its list.

Each function looks at what is stored now and mends the difference, so it may run twice, late or in part.
"""

from collections.abc import Callable
from dataclasses import replace

from pincite.errors import BusyError, ConflictError, InvalidRequestError, NotFoundError, TooLargeError
from pincite.ingest.products.discovery import discover_rows
from pincite.ingest.products.link_sets import (
    DraftLinkSet,
    claim_items,
    commit,
    draft_link_set,
    held_versions,
    store_link_set,
    tidy,
)
from pincite.ingest.products.sidecar import SidecarFiles, is_behind_intake
from pincite.models.documents import document_id
from pincite.models.jobs import Job, LinkJob
from pincite.models.product_state import GivenList, Sidecar
from pincite.models.versions import DocumentRecord, Version
from pincite.ports.services import Services
from pincite.products.rows import ProductRow
from pincite.records.documents import get_record
from pincite.records.products.items import ProductItems, SupersededError
from pincite.search.scope import find_document

_MAX_ROUNDS = 20


def link_version(services: Services, record: DocumentRecord, version: Version) -> None:
    """Links a version that is about to go live."""
    _settle(services, record.id, lambda now: [version] if version.number in held_versions(now) else [])


def relink(services: Services, document_id: str) -> None:
    _settle(services, document_id, _linked_versions)


def take_product_list(services: Services, document_name: str) -> list[Job]:
    """Asks for a relink if the list beside the upload has changed. `publish` links a new document."""
    record = get_record(services.catalog, document_id(document_name))
    if (
        record is None
        or record.deleted
        or SidecarFiles(services, record.name).is_unchanged_since(record.products.sidecar)
    ):
        return []
    return [LinkJob(document_id=record.id)]


def purge_links(services: Services, document_id: str, version: int) -> None:
    record = get_record(services.catalog, document_id)
    if record and record.products.link_set(version):
        _tidy(services, record)


def sweep_products(services: Services, record: DocumentRecord) -> list[Job]:
    _tidy(services, record)
    behind = any(_is_stale(services, record, version) for version in _linked_versions(record))
    untried = record.live and (is_behind_intake(record) or _is_untried(record.products.sidecar, record.live))
    return [LinkJob(document_id=record.id)] if behind or untried else []


def give_list(services: Services, document: str, rows: list[ProductRow]) -> None:
    """Replaces the list, and sets aside the one beside the upload until that changes."""

    def attempt(record: DocumentRecord, version: Version) -> bool:
        return _take_rows(services, record, version, rows, SidecarFiles(services, record.name).state(), False)

    _change_live(services, document, attempt)


def discover_now(services: Services, document: str) -> None:
    """Discovers afresh, and in every later version. A given list that has products stays."""

    def attempt(record: DocumentRecord, version: Version) -> bool:
        if record.products.given and record.products.given.count:
            return True
        link_set = store_link_set(services, record, _draft_discovered(services, record, version), None)
        return commit(services, record, version, {"given": None, "discover": True}, link_set)

    _change_live(services, document, attempt)


def _change_live(
    services: Services, document: str, attempt: Callable[[DocumentRecord, Version], bool]
) -> None:
    for _ in range(_MAX_ROUNDS):
        record = find_document(services, document)
        if record.live is None:
            raise ConflictError(f"{record.name} is not ready, so its products cannot be changed yet.")
        if attempt(record, record.live):
            relink(services, record.id)
            return
    raise BusyError("The product list keeps changing: try again.")


def _settle(services: Services, id: str, versions: Callable[[DocumentRecord], list[Version]]) -> None:
    """Makes one change at a time, reading the record again after each, until none is needed."""
    for _ in range(_MAX_ROUNDS):
        record = get_record(services.catalog, id)
        if record is None:
            return
        try:
            if not _advance(services, record, versions(record)):
                _tidy(services, record)
                return
        except (SupersededError, NotFoundError):
            if get_record(services.catalog, id) == record:
                raise
    raise BusyError("The product list keeps changing: try again.")


def _advance(services: Services, record: DocumentRecord, versions: list[Version]) -> bool:
    if not versions:
        return False
    files, seen = SidecarFiles(services, record.name), record.products.sidecar
    if not files.is_unchanged_since(seen) or _is_untried(seen, versions[0]):
        _take_sidecar(services, record, versions[0], files)
        return True
    stale = next((version for version in versions if _is_stale(services, record, version)), None)
    if stale:
        _link_again(services, record, stale)
    return stale is not None


def _take_sidecar(services: Services, record: DocumentRecord, version: Version, files: SidecarFiles) -> None:
    given, seen, found = record.products.given, record.products.sidecar, files.state()
    if found is None:
        kept = None if given and given.from_sidecar else given
        commit(services, record, version, {"sidecar": None, "given": kept})
    elif seen and seen.digest == found.digest and not _is_untried(seen, version):
        commit(services, record, version, {"sidecar": seen.model_copy(update={"token": found.token})})
    else:
        try:
            _take_rows(services, record, version, files.rows(), found, True)
        except InvalidRequestError as error:
            found.problem, found.version = f"{files.name} was not used. {error}", version.number
            commit(services, record, version, {"sidecar": found})


def _take_rows(
    services: Services,
    record: DocumentRecord,
    version: Version,
    rows: list[ProductRow],
    sidecar: Sidecar | None,
    from_sidecar: bool,
) -> bool:
    draft = draft_link_set(services, record, version, rows, new=True)
    items = claim_items(services, record.id)
    items.save_rows(rows)
    given = GivenList(number=items.number, count=len(rows), from_sidecar=from_sidecar)
    link_set = store_link_set(services, record, draft, given.number)
    return commit(services, record, version, {"given": given, "sidecar": sidecar}, link_set)


def _link_again(services: Services, record: DocumentRecord, version: Version) -> None:
    state = record.products
    try:
        if state.given:
            rows = ProductItems(services.catalog, record.id, state.given.number).rows()
            draft = draft_link_set(services, record, version, rows, new=False)
        else:
            draft = _draft_discovered(services, record, version)
    except TooLargeError as error:
        draft = DraftLinkSet(version, warning=f"The products are not linked. {error}")
    link_set = store_link_set(services, record, draft, state.given.number if state.given else None)
    commit(services, record, version, {}, link_set)


def _draft_discovered(services: Services, record: DocumentRecord, version: Version) -> DraftLinkSet:
    rows, warning = discover_rows(services, record.id, version.number)
    return replace(draft_link_set(services, record, version, rows, new=True), warning=warning)


def _linked_versions(record: DocumentRecord) -> list[Version]:
    """The versions that should have links, the live one first. A pending one counts once it has some."""
    pending = record.pending and record.products.link_set(record.pending.number) and record.pending
    held = held_versions(record)
    return [
        version for version in (record.live, record.standby, pending) if version and version.number in held
    ]


def _wants_discovery(services: Services, record: DocumentRecord, version: Version) -> bool:
    return record.products.discover or version.discover_products or services.settings.discover_products


def _is_stale(services: Services, record: DocumentRecord, version: Version) -> bool:
    given, link_set = record.products.given, record.products.link_set(version.number)
    if link_set is None:
        return given is not None or _wants_discovery(services, record, version)
    return link_set.given != (given.number if given else None)


def _is_untried(sidecar: Sidecar | None, version: Version) -> bool:
    """True for a list that an earlier version refused, since it may have been written for this one."""
    return sidecar is not None and sidecar.problem is not None and sidecar.version < version.number


def _tidy(services: Services, record: DocumentRecord) -> None:
    stalled = services.clock() - services.settings.stall_seconds

    def drop(now: DocumentRecord) -> None:
        state, held = now.products, held_versions(now)
        state.writing = {number: since for number, since in state.writing.items() if since > stalled}
        # Old link sets stay until the live version is linked, which needs to know where names were found.
        if not (now.live and _is_stale(services, now, now.live)):
            state.link_sets = [link_set for link_set in state.link_sets if link_set.version in held]

    if record.products.counter:
        tidy(services.catalog, record.id, drop)
