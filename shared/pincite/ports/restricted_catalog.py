"""The catalog as it is for someone whom the access rules restrict."""

from collections.abc import Iterable
from dataclasses import dataclass

from pincite.errors import NotFoundError
from pincite.models.access import Viewer
from pincite.models.versions import RECORDS_PARTITION
from pincite.ports.stores import Catalog, Item


@dataclass(frozen=True)
class RestrictedCatalog:
    """A catalog without the records of the documents that the viewer may not see.

    A document is reached only through its record, so for this viewer a hidden one does not exist.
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
        while True:  # fill the page, since the caller takes a short one for the last
            items = self.whole.query(partition, prefix, after=after, limit=limit)
            seen += filter(self._is_seen, items)
            if not limit or len(items) < limit or len(seen) >= limit:
                return seen[:limit]
            after = items[-1].key

    def swap(self, item: Item) -> bool:
        if item.partition == RECORDS_PARTITION and self.get(RECORDS_PARTITION, item.key) is None:
            raise NotFoundError(f"There is no document called {item.key}.")
        return self.whole.swap(item)

    def put_many(self, items: Iterable[Item]) -> None:
        self.whole.put_many(items)

    def delete_many(self, partition: str, keys: Iterable[str]) -> None:
        self.whole.delete_many(partition, keys)

    def add_to_set(self, partition: str, key: str, member: int) -> set[int]:
        return self.whole.add_to_set(partition, key, member)

    def _is_seen(self, item: Item) -> bool:
        """A removed document's record has no name to check, so it is hidden too."""
        name = item.value["name"] if item.partition == RECORDS_PARTITION else None
        return name is None or (name != "" and self.viewer.may_see(name))
