"""Which store of uploads the document records were last compared with."""

from pincite.ports.services import Services
from pincite.ports.stores import Item

_PARTITION, _KEY = "tenant", "uploads"


def is_replaced(services: Services) -> bool:
    """True if the uploads are now in another folder or bucket, where a missing file was never deleted."""
    item = services.catalog.get(_PARTITION, _KEY)
    return item is not None and item.value["identity"] != services.uploads.identity()


def accept_store(services: Services) -> None:
    item, value = services.catalog.get(_PARTITION, _KEY), {"identity": services.uploads.identity()}
    if item is None or item.value != value:
        services.catalog.put_many([Item(_PARTITION, _KEY, value)])
