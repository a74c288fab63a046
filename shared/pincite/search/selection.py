"""The documents that a request means by its names, folders and conditions."""

from collections.abc import Collection, Sequence
from functools import cached_property

from pincite.errors import NotFoundError
from pincite.models.metadata import conditions_of
from pincite.models.versions import DocumentRecord
from pincite.ports.services import Services
from pincite.records.documents import spellings
from pincite.records.summaries import DocumentSummary, read_summaries


class Selection:
    """The documents in `folders` or `ids` (all, if both are empty) that meet every condition in `where`."""

    def __init__(
        self,
        services: Services,
        folders: Sequence[str] = (),
        ids: Collection[str] = (),
        where: Sequence[str] = (),
    ) -> None:
        self._services, self._folders, self._ids = services, folders, frozenset(ids)
        self._prefixes = tuple(spelling for folder in folders for spelling in spellings(folder))
        self._conditions = conditions_of(where, [each.metadata for each in self._summaries]) if where else []
        self.narrows = bool(folders or ids or where)

    def admits(self, document: DocumentRecord | DocumentSummary) -> bool:
        is_named = document.name.startswith(self._prefixes) or document.id in self._ids
        return (is_named or not (self._folders or self._ids)) and all(
            condition.holds(document.metadata) for condition in self._conditions
        )

    def entries(self) -> list[DocumentSummary]:
        """Raises NotFoundError for a folder with no documents."""
        for folder in self._folders:
            prefixes = tuple(spellings(folder))
            if not any(each.name.startswith(prefixes) for each in self._summaries):
                raise NotFoundError(f"There is no document in the folder {folder}.")
        return list(filter(self.admits, self._summaries)) if self.narrows else self._summaries

    @cached_property
    def _summaries(self) -> list[DocumentSummary]:
        return read_summaries(self._services)
