"""Comparing all the uploads with all the records, to find the changes that no event told of."""

import logging
from collections.abc import Sequence

from pincite.errors import REPAIR
from pincite.ingest import lifecycle
from pincite.ingest.names import document_name
from pincite.ingest.upload_tokens import upload_token
from pincite.models.jobs import IntakeJob, Job
from pincite.models.versions import DocumentRecord
from pincite.ports.services import Services
from pincite.records import upload_store
from pincite.records.documents import update_record

_logger = logging.getLogger("pincite")
# Events are seldom lost. When this many, and this share, of the uploads go without one, it is an accident.
_WHOLESALE_COUNT = 3
_WHOLESALE_SHARE = 1 / 3


def missed_events(services: Services, records: Sequence[DocumentRecord]) -> list[Job]:
    uploads = {info.key: info for info in services.uploads.list("") if not info.key.endswith("/")}
    expected = [record for record in records if record.upload_token is not None]
    missing = [record for record in expected if record.name not in uploads]
    seen = {record.name: record.upload_token for record in expected}
    wholesale = len(missing) >= _WHOLESALE_COUNT and len(missing) > _WHOLESALE_SHARE * len(expected)
    if missing and (wholesale or upload_store.is_replaced(services)):
        _keep_without_uploads(services, missing)
        seen = {name: token for name, token in seen.items() if name in uploads}
    upload_store.accept_store(services)
    names = sorted({document_name(key) for key in uploads} | set(seen))
    return [IntakeJob(name=name) for name in names if name and upload_token(name, uploads) != seen.get(name)]


def _keep_without_uploads(services: Services, records: Sequence[DocumentRecord]) -> None:
    for record in records:
        update_record(services.catalog, record.id, lifecycle.lose_upload)
    services.count("UploadsLost", len(records))
    _logger.warning(
        "The uploads have lost the files of %d of the documents, which are kept: %s.",
        len(records),
        REPAIR,
    )
