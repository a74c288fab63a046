"""The catalog as it is for someone whom the access rules restrict."""

from collections.abc import Iterable
from dataclasses import dataclass

from pincite.errors import NotFoundError
from pincite.models.access import EVERYONE, Viewer
from pincite.ports.stores import Catalog, Item
from pincite.records.documents import PARTITION as DOCUMENTS


@dataclass(frozen=True)
class RestrictedCatalog:
    """It has no record of a document that the viewer may not see.

    A document is reached only through its record, so for this viewer there is none.
    """

    whole: Catalog
    viewer: Viewer

    def get(self, partition: str, key: str) -> Item | None:
        item = self.whole.get(partition, key)
        return item if item and self._is_seen(item) else None

    def get_many(self, partition: str, keys: Iterable[str]) -> list[Item]:
        return list(filter(self._is_seen, self.whole.get_many(partition, keys)))

    def query(
        self, partition: str, prefix: str = "", *, after: str | None = None, limit: int | None = None
    ) -> list[Item]:
        seen: list[Item] = []
        while True:  # a short page would be taken for the last
            items = self.whole.query(partition, prefix, after=after, limit=limit)
            seen += filter(self._is_seen, items)
            if not limit or len(items) < limit or len(seen) >= limit:
                return seen[:limit]
            after = items[-1].key

    def swap(self, item: Item) -> bool:
        if self.viewer.closed and item.partition == DOCUMENTS and self.get(DOCUMENTS, item.key) is None:
            raise NotFoundError(f"There is no document called {item.key}.")
        return self.whole.swap(item)

    def put_many(self, items: Iterable[Item]) -> None:
        self.whole.put_many(items)

    def delete_many(self, partition: str, keys: Iterable[str]) -> None:
        self.whole.delete_many(partition, keys)

    def add_to_set(self, partition: str, key: str, member: int) -> set[int]:
        return self.whole.add_to_set(partition, key, member)

    def _is_seen(self, item: Item) -> bool:
        """A tombstone has no name, so it may have been anyone's."""
        name = item.value["name"] if self.viewer.closed and item.partition == DOCUMENTS else None
        return name is None or (name != "" and self.viewer.may_see(name))


def viewer_of(catalog: Catalog) -> Viewer:
    return catalog.viewer if isinstance(catalog, RestrictedCatalog) else EVERYONE


def unrestricted(catalog: Catalog) -> Catalog:
    return catalog.whole if isinstance(catalog, RestrictedCatalog) else catalog
