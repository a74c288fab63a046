"""Each shard of the summaries has a stamp, which changes whenever one of its documents does."""

from collections.abc import Iterable
from uuid import uuid4

from pincite.ports.stores import Catalog, Item

PARTITION, _STAMP = "directory", "mark/"  # the stored names of the summaries and of a stamp


def shard_of(document_id: str) -> str:
    return document_id[:2]


def renew_stamps(catalog: Catalog, shards: Iterable[str]) -> None:
    """Call it after writing the records."""
    catalog.put_many([Item(PARTITION, _STAMP + shard, {"token": uuid4().hex}) for shard in shards])


def read_stamps(catalog: Catalog) -> dict[str, str]:
    return {item.key.removeprefix(_STAMP): item.value["token"] for item in catalog.query(PARTITION, _STAMP)}
