from pincite.ingest import lifecycle
from pincite.ingest.names import with_sidecars
from pincite.ingest.options import change_typed, split_merged_sidecar
from pincite.models.documents import document_id
from pincite.models.jobs import IntakeJob
from pincite.models.typed import TYPED_SUFFIX
from pincite.ports.services import Services
from pincite.records.documents import update_record


def remove_document(services: Services, name: str, *, may_return: bool = False) -> None:
    """Deletes the upload, and hides the document now rather than when that event arrives.

    With `may_return`, as when pruning, the options and metadata that were typed for it are kept.
    """
    keys = with_sidecars(name)
    if may_return:
        split_merged_sidecar(services, name)
        change_typed(services, name, lambda typed: typed)  # restores the file if only the record has a copy
        keys.remove(name + TYPED_SUFFIX)
    services.uploads.delete(keys)
    update_record(
        services.catalog, document_id(name), lambda record: lifecycle.delete(record, services.clock())
    )
    # Someone may have uploaded it again in between.
    services.queue.send([IntakeJob(name=name)])
