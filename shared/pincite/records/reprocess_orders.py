"""Documents whose new version `reprocess` has asked for. Unlike records, orders are written in batches."""

from collections.abc import Iterable, Mapping

from pydantic import BaseModel

from pincite.models.versions import DocumentRecord
from pincite.ports.stores import Catalog, Item

_PARTITION = "reprocessing"
_KEPT_SECONDS = 4 * 86_400
"""An order is kept for as long as SQS keeps its job."""


class Order(BaseModel):
    """An order is never deleted: a reader with a slightly old record would then think the work done."""

    counter: int
    """The record's counter when the order was placed. A later version, or a removal, closes the order."""
    embedder: str
    placed_at: float

    def is_open(self, record: DocumentRecord) -> bool:
        return record.counter == self.counter and not record.upload_lost


def place_orders(catalog: Catalog, orders: Mapping[str, Order]) -> None:
    catalog.put_many(
        Item(_PARTITION, id, order.model_dump(), expires_at=order.placed_at + _KEPT_SECONDS)
        for id, order in orders.items()
    )


def orders_for(catalog: Catalog, document_ids: Iterable[str]) -> dict[str, Order]:
    return _by_document(catalog.get_many(_PARTITION, document_ids))


def all_orders(catalog: Catalog) -> dict[str, Order]:
    return _by_document(catalog.query(_PARTITION))


def _by_document(items: Iterable[Item]) -> dict[str, Order]:
    return {item.key: Order.model_validate(item.value) for item in items}
