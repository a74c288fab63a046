"""Reprocessing a library as queued work: the request only places orders, and `intake` begins each version."""

from collections.abc import Sequence

from pincite.ingest import lifecycle
from pincite.ingest.recipes import refreshed
from pincite.ingest.strays import retire_strays
from pincite.models.documents import document_id
from pincite.models.jobs import IntakeJob, Job
from pincite.models.versions import DocumentRecord
from pincite.ports.services import Services
from pincite.ports.vision import MEND_AND_REPROCESS
from pincite.records.documents import get_record, update_record
from pincite.records.reprocess_orders import Order, all_orders, orders_for, place_orders


def queue_reprocessing(services: Services, records: Sequence[DocumentRecord], embedder: str) -> list[str]:
    """Returns the names of those that were queued: the ones that still have an upload."""
    uploads = {info.key for info in services.uploads.list("")}
    queued, now = [record for record in records if record.name in uploads], services.clock()
    orders = {r.id: Order(counter=r.counter, embedder=embedder, placed_at=now) for r in queued}
    place_orders(services.catalog, orders)
    services.queue.send([IntakeJob(name=record.name, reprocess=True) for record in queued])
    return sorted(record.name for record in queued)


def begin_ordered(services: Services, name: str) -> None:
    id = document_id(name)
    order, record = orders_for(services.catalog, [id]).get(id), get_record(services.catalog, id)
    if order and record and order.is_open(record) and services.uploads.stat(name):
        retire_strays(services, id)
        update_record(services.catalog, id, lambda r: _begin_version(services, r, order, services.clock()))


def lost_orders(services: Services, records: Sequence[DocumentRecord]) -> list[Job]:
    """The jobs of orders that are still open though the queues are empty, as after a killed request."""
    orders = all_orders(services.catalog)
    waiting = (record for record in records if record.id in orders and orders[record.id].is_open(record))
    return [IntakeJob(name=record.name, reprocess=True) for record in waiting]


def with_ordered(services: Services, records: Sequence[DocumentRecord]) -> list[DocumentRecord]:
    """The records as they will be, so that whoever waits for a queued document sees it as processing."""
    orders, shown = orders_for(services.catalog, [record.id for record in records]), list(records)
    for at, record in enumerate(records):
        if (order := orders.get(record.id)) and order.is_open(record):
            shown[at] = record.model_copy(deep=True)
            _begin_version(services, shown[at], order, order.placed_at)
    return shown


def was_refused_ocr(record: DocumentRecord) -> bool:
    version = record.processing or record.live
    return version is not None and any(MEND_AND_REPROCESS in reason for reason in version.unread_pages)


def _begin_version(services: Services, record: DocumentRecord, order: Order, now: float) -> None:
    if newest := record.pending or record.live:
        recipe = refreshed(services, record.name, newest.recipe, order.embedder)
        lifecycle.begin(record, newest.digest, recipe, now)
