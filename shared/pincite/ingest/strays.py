"""Versions that the other stores hold and the catalog has never heard of, as after it is restored."""

from pincite.ingest import lifecycle
from pincite.ports.services import Services
from pincite.records.documents import update_record
from pincite.records.embedders import load_state
from pincite.records.version_files import stored_versions


def retire_strays(services: Services, document_id: str) -> None:
    """Call it before a version begins: with a stray's number, it would serve the stray's text."""
    # Listed before the record is read: a number is counted before anything is stored under it.
    stored = stored_versions(services.files, document_id)
    if not stored:
        return
    state = load_state(services.catalog)
    embedder, now = state.target if state else None, services.clock()
    update_record(
        services.catalog, document_id, lambda record: lifecycle.retire_strays(record, stored, embedder, now)
    )
