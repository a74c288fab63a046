"""What the tools work on: the documents of one scope, and the evidence that they have given so far."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from pincite.citations.evidence.passages import LoadedPassage
from pincite.errors import GoneError, InvalidRequestError, NotFoundError
from pincite.locations.locate import format_reference
from pincite.models.chunks import Source
from pincite.models.citations import Citation
from pincite.ports.models import Picture
from pincite.records.documents import get_records
from pincite.records.summaries import DocumentSummary, read_summaries
from pincite.records.version_files import VersionFiles
from pincite.search.owners import owners_of
from pincite.search.scope import Scope
from pincite.text.listing import first_few
from pincite.text.sentences import Span
from pincite.toolbox.documents import ScopedDocument
from pincite.toolbox.loading import with_owners

if TYPE_CHECKING:  # a quoted answer loads this file, and never calculates
    from pincite.citations.support.sums import EvidenceItem

_MOST_SUGGESTED = 5


class ToolBudget(NamedTuple):
    """How much one tool's output may take."""

    tokens: int
    pictures: int
    picture_bytes: int


class Stretch(NamedTuple):
    """A part of a document that a model asked for whole, and may have been given only some of."""

    document: ScopedDocument
    words: str
    spans: Sequence[Span] = ()
    pictured: Sequence[int] = ()
    """The pages that were asked for as pictures."""
    is_named: bool = False
    """The model asked for a section by its heading, and not for pages."""
    compared: frozenset[str] = frozenset()
    """For a comparison, the ids of the documents compared."""
    is_given: bool = True
    """False while some of those changes have yet to be shown."""


@dataclass(frozen=True)
class Output:
    summary: str
    """A line of progress for the user."""
    notes: Sequence[str] = ()
    """Text for the model that is not evidence, such as an outline or what is left to read."""
    items: Sequence[EvidenceItem] = ()
    pictures: Sequence[Picture] = ()
    """One image for each ShownImage in `items`, in order."""
    stretch: Stretch | None = None


@dataclass(eq=False)
class Workspace:
    scope: Scope
    evidence: dict[int, EvidenceItem | None] = field(default_factory=dict)
    """The evidence by the number that the model cites. None for an item that it could not be shown."""
    opened: dict[str, ScopedDocument] = field(default_factory=dict)
    """The documents opened so far, by id."""
    consulted: set[str] = field(default_factory=set)
    """The names of the documents whose contents the model may have been told anything about."""
    earlier: dict[tuple[str, int], ScopedDocument] = field(default_factory=dict)
    """By id and number, the replaced versions that were compared."""
    changes_given: dict[str, set[int]] = field(default_factory=dict)
    """For each comparison, in words, which of its changes were shown."""
    caveats: list[str] = field(default_factory=list)
    """Warnings about the unread parts of those replaced versions."""

    @cached_property
    def entries(self) -> list[DocumentSummary]:
        """The documents in scope. Those that the caller may not see are not among them."""
        ids = None if self.scope.ids is None else set(self.scope.ids)
        entries = read_summaries(self.scope.services)
        return sorted((each for each in entries if ids is None or each.id in ids), key=lambda each: each.name)

    def document(self, name: str | None) -> ScopedDocument:
        """The name may be left out if only one document is in scope."""
        if not name and len(self.entries) != 1:
            raise InvalidRequestError("Name the document. outline, with no arguments, lists them.")
        try:
            entry = self._entry(name) if name else self.entries[0]
        except NotFoundError:
            if attached := self._attachment(name or ""):
                return attached
            raise
        if found := self.open([entry]):
            self.consulted.add(entry.name)
            return found[0]
        raise NotFoundError(f"{entry.name} is not ready to be read.")

    def open(self, entries: Sequence[DocumentSummary]) -> list[ScopedDocument]:
        """Opens those of the documents that are ready. No text is loaded yet."""
        unknown = [each.id for each in entries if each.id not in self.opened]
        for record in get_records(self.scope.services.catalog, unknown).values():
            if version := self.scope.version_of(record):
                self.keep(record.id, record.name, version)
        return [self.opened[each.id] for each in entries if each.id in self.opened]

    def keep(self, id: str, name: str, version: int) -> ScopedDocument:
        """Opens a version that the scope has already chosen."""
        files = VersionFiles(self.scope.services.files, id, version)
        return self.opened.setdefault(id, ScopedDocument(self.scope, name, files))

    def holder_of(self, place: Source | Citation) -> ScopedDocument:
        self.consulted.add(place.filename)
        earlier = self.earlier.get((place.document_id, place.version))
        return earlier or self.keep(place.document_id, place.filename, place.version)

    def version(self, name: str, number: int) -> ScopedDocument:
        """A version of a document in scope: the current one, or an earlier one that is still kept."""
        document = self.document(name)
        if document.files.version == number:
            return document
        if number not in self.scope.pinned[document.id].kept:
            raise GoneError(f"Version {number} of {document.name} is not kept: read it again.")
        other = replace(document, files=replace(document.files, version=number))
        return self.earlier.setdefault((document.id, number), other)

    def passage_of(self, document: ScopedDocument, start: int, end: int) -> LoadedPassage:
        """A passage of a replaced version has the version in its reference."""
        passage = document.passage(start, end)
        passage.is_earlier = (document.id, document.files.version) in self.earlier
        passage.source.reference = format_reference(passage.name, passage.source)
        return passage

    def narrowed(self, names: Sequence[str]) -> Scope:
        """The scope, kept to those documents if any are named."""
        return self.scope.within(frozenset((d.id, d.files.version) for d in map(self.document, names)))

    def with_owners(self, passages: Sequence[LoadedPassage]) -> list[LoadedPassage]:
        """Adds to each passage the products that are listed on its page."""
        owners = owners_of(self.scope.services.catalog, [each.source for each in passages])
        return [with_owners(each, owners[each.source.id]) for each in passages]

    def counted_or_named(self, names: Sequence[str]) -> str:
        """Describes documents that are not ready. A reader of the whole library learns only how many."""
        may_name = self.scope.is_chosen or self.scope.viewer.is_writer
        return first_few(names, _MOST_SUGGESTED) if may_name else f"{len(names):,} of the documents"

    def _attachment(self, name: str) -> ScopedDocument | None:
        """Finds an attachment by "DOCUMENT/NAME", or by its own name if its document is already open."""
        wanted = name.strip().casefold()
        holders = [each for each in self.entries if wanted.startswith(f"{each.name.casefold()}/")]
        candidates = (
            self.entries if len(self.entries) == 1 else [e for e in self.entries if e.id in self.opened]
        )
        found = [
            replace(document, attachment=each)
            for document in self.open(holders or candidates)
            for each in document.map.attachments
            if wanted.removeprefix(f"{document.name.casefold()}/") in _spellings(each.name.casefold())
        ]
        exact = [
            each for each in found if each.attachment and wanted.endswith(each.attachment.name.casefold())
        ]
        if len(found := exact or found) != 1:
            return None
        self.consulted.add(found[0].name)
        return found[0]

    def _entry(self, name: str) -> DocumentSummary:
        """Finds a document by name. A model may leave out the folder or the extension, or change the case."""
        wanted = name.strip().casefold()
        for found in (
            [each for each in self.entries if name in (each.name, each.id)],
            [each for each in self.entries if wanted in _spellings(each.name.casefold())],
        ):
            if len(found) == 1:
                return found[0]
        names = [each.name for each in found] or get_close_matches(
            name[:200], [each.name for each in self.entries], _MOST_SUGGESTED, cutoff=0
        )
        hint = f" The nearest: {first_few(names, _MOST_SUGGESTED)}." if names else ""
        raise NotFoundError(f"There is no document called {name[:200]} here.{hint}")


def _spellings(name: str) -> set[str]:
    return {each for own in (name, name.rpartition("/")[2]) for each in (own, own.rpartition(".")[0])}
