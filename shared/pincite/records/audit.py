"""What the last comparison of every record with the index found, so that a question need not repeat it."""

from dataclasses import dataclass
from uuid import uuid4

from pincite.ports.stores import Catalog, Item

_PARTITION, _CHANGE, _FINDING = "tenant", "last_change", "audit"
_KEPT_SECONDS = 3600
"""A finding expires, since a writer may be killed before it notes its change."""
_MOST_IDS = 10_000
"""This many ids fit in a catalog item."""


@dataclass(frozen=True)
class Audit:
    """A finding holds while no version has begun or been removed, and the index has as many chunks."""

    catalog: Catalog
    state: str

    @classmethod
    def of(cls, catalog: Catalog, embedder: str, indexed_chunks: int) -> "Audit":
        """Call it before reading the records."""
        change = catalog.get(_PARTITION, _CHANGE)
        return cls(catalog, f"{embedder}/{indexed_chunks}/{change.value['token'] if change else ''}")

    def unsearched(self) -> list[str] | None:
        """The ids of the documents that a search could not see, or None if that is not known."""
        item = self.catalog.get(_PARTITION, _FINDING)
        return list(item.value["unsearched"]) if item and item.value["state"] == self.state else None

    def save(self, unsearched: list[str], now: float) -> None:
        if len(unsearched) <= _MOST_IDS:
            value = {"state": self.state, "unsearched": unsearched}
            self.catalog.put_many([Item(_PARTITION, _FINDING, value, expires_at=now + _KEPT_SECONDS)])


def note_change(catalog: Catalog) -> None:
    catalog.put_many([Item(_PARTITION, _CHANGE, {"token": uuid4().hex})])
