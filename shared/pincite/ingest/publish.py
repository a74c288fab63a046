"""The last step: makes a version live once all of it can be found."""

from pincite.errors import BusyError
from pincite.ingest import lifecycle
from pincite.ingest.products.linking import link_version, relink
from pincite.models.jobs import Job, PublishJob
from pincite.models.versions import DocumentRecord, Version
from pincite.ports.services import Services
from pincite.records.documents import update_record
from pincite.records.embedders import load_state


def publish(services: Services, job: PublishJob, record: DocumentRecord, version: Version) -> list[Job]:
    visible = services.index(version.recipe.embedder).count(record.id, version.number)
    if visible < (version.chunk_count or 0):
        raise BusyError(f"The index shows {visible} of {version.chunk_count} chunks so far.")
    link_version(services, record, version)
    state = load_state(services.catalog)
    searched = state.active if state else version.recipe.embedder
    if update_record(
        services.catalog, record.id, lambda r: lifecycle.go_live(r, job.version, searched, services.clock())
    ):
        services.count("DocumentsReady", 1)
        # The product list may have changed while it was being linked.
        relink(services, record.id)
    return []
