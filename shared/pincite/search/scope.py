"""Which version of which documents a request reads. Every name that a caller gives is resolved here."""

from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from copy import copy
from dataclasses import replace
from functools import cache

from pincite.errors import ConflictError, InvalidRequestError, NotFoundError, TooLargeError
from pincite.locations.page_ranges import parse_page_ranges
from pincite.models.conversations import ChosenProduct, ChosenScope
from pincite.models.documents import ID_PATTERN
from pincite.models.versions import DocumentRecord
from pincite.ports.index import Filter, Places, VersionKey
from pincite.ports.services import Services
from pincite.records.documents import get_records, possible_ids
from pincite.records.embedders import search_embedder
from pincite.records.summaries import DocumentSummary, read_all_summaries
from pincite.search.product_focus import ProductFocus, focus_on, products_named_in
from pincite.search.selection import Selection

_NAMES_AT_ONCE = 500
_PINNED_AT_ONCE = 200


class Scope:
    """One request's view of the library: each document is read at one version, however often it searches."""

    def __init__(
        self,
        services: Services,
        *,
        documents: Sequence[str] = (),
        product: str | None = None,
        pages: str | None = None,
        where: Sequence[str] = (),
    ) -> None:
        """`documents` are names, ids and folders (which end in a slash). Empty means the whole library.

        The caller's rights are `services.viewer`: a document that is hidden from them is never in scope.
        """
        places = [Places(parse_page_ranges(pages))] if pages is not None else []
        with ThreadPoolExecutor(1) as pool:
            finding = pool.submit(_records_named, services, documents)
            self.embedder = search_embedder(services)
        self.services, self.where, self._product, self._pages = services, list(where), product, pages
        self.viewer = services.viewer
        self._named, self._folders = finding.result(), _folders_among(documents)
        self._selection = Selection(services, self._folders, [r.id for r in self._named], where)
        self._version_numbers: dict[str, int | None] = {}
        """By id, the version that this request reads. None for a document that it does not read."""
        self.pinned: dict[str, DocumentRecord] = {}
        """Each document's record as this request first saw it, by id."""
        self.ids: list[str] | None = None
        """The ids of the documents in scope, or None for the whole library."""
        self._records: list[DocumentRecord] | None = None
        self.filter = replace(self._narrowed(), places=tuple(places))
        among = None if self.ids is None else frozenset(self.ids)
        self._named_products = cache(lambda question: products_named_in(services, question, among))
        self.product = self._focus_on(product, among) if product is not None else None
        if self.product:
            places.append(Places(self.product.page_ranges, sorted(self.product.mentioning)))
            self.filter = Filter(frozenset({self.product.version_key}), places=tuple(places))
            self.ids, self._records = [self.product.document_id], None

    def _focus_on(self, product: str, among: frozenset[str] | None) -> ProductFocus:
        """Finds the product. If the request's own filter leaves it out, the error says so."""
        try:
            return focus_on(self.services, product, among)
        except NotFoundError as unknown:
            if not self._selection.narrows:
                raise
            try:
                chosen = Scope(self.services, product=product).as_chosen().product
            except (NotFoundError, InvalidRequestError):
                raise unknown from None
        assert chosen
        record = find_document(self.services, chosen.document_id)
        is_among = Selection(self.services, self._folders, [r.id for r in self._named]).admits(record)
        reason = (
            f"does not have {' and '.join(self.where)}" if is_among else "is not among the documents chosen"
        )
        raise NotFoundError(f"{chosen.name} is in {record.name}, which {reason}.")

    def _narrowed(self) -> Filter:
        """Sets `ids`. A few documents are pinned now. For many, the filter is made from their summaries."""
        if self._named and not self._folders:
            self._records = list(filter(self._selection.admits, self._named))
        elif self._selection.narrows or self.viewer.closed:
            entries = self._selection.entries()
            self.ids = [each.id for each in entries]
            if len(entries) > _PINNED_AT_ONCE:
                return _filter_for(entries, self.services)
            self._records = list(filter(self._selection.admits, self.records(len(entries))))
        else:
            return Filter()
        self.ids = [record.id for record in self._records]
        return Filter(self._pin(self._records))

    def within(self, versions: frozenset[VersionKey]) -> "Scope":
        """This scope, narrowed to those versions. If none of them is in it, it is unchanged."""
        inside = versions - self.stale(versions)
        if self.filter.versions is not None:
            inside &= self.filter.versions
        narrower = copy(self)
        narrower.filter = replace(self.filter, versions=inside)
        narrower.ids, narrower._records = sorted(id for id, _ in inside), None
        return narrower if inside else self

    def has_page(self, number: int | None) -> bool:
        """Whether the page is in scope. None, for a file without pages, is out if any pages were chosen."""
        return all(
            number and any(first <= number <= last for first, last in each.page_ranges)
            for each in self.filter.places
        )

    def version_of(self, record: DocumentRecord) -> int | None:
        """The version of the document that this request reads, if it reads any."""
        return next((number for _, number in self._pin([record])), None)

    @property
    def is_chosen(self) -> bool:
        """Whether the caller chose documents, conditions or a product."""
        return self._selection.narrows or self.product is not None

    def records(self, most: int | None) -> list[DocumentRecord]:
        """The records of the first `most` documents in `ids`, or of all."""
        if self._records is not None:
            return self._records[:most]
        return list(get_records(self.services.catalog, (self.ids or [])[:most]).values())

    def as_chosen(self) -> ChosenScope:
        """The scope as a person would name it: its folders, and the documents outside them."""
        if self.product and self._product:
            name, document_id = self.product.names[0], self.product.document_id
            product = ChosenProduct(id=self._product, name=name, document_id=document_id)
            return ChosenScope(product=product, where=self.where, pages=self._pages)
        folders = tuple(self._folders)
        names = [record.name for record in self._named if not record.name.startswith(folders)]
        return ChosenScope(documents=[*folders, *names], where=self.where, pages=self._pages)

    def products_for(self, question: str) -> list[ProductFocus]:
        """The product that the caller chose, or else those that the question names."""
        return [self.product] if self.product else self._named_products(question)

    def stale(self, keys: Iterable[VersionKey]) -> frozenset[VersionKey]:
        """The versions that this request does not read. A document is looked up when it first appears."""
        keys = set(keys)
        if unseen := {id for id, _ in keys} - self._version_numbers.keys():
            self._pin(get_records(self.services.catalog, sorted(unseen)).values())
        return frozenset(key for key in keys if self._version_numbers.setdefault(key[0], None) != key[1])

    def _pin(self, records: Iterable[DocumentRecord]) -> frozenset[VersionKey]:
        """Fixes which version of each document this request reads, and returns those versions."""
        pinned = set()
        for record in records:
            version = record.searchable(self.embedder.name) if self._selection.admits(record) else None
            if number := self._version_numbers.setdefault(record.id, version.number if version else None):
                pinned.add((record.id, number))
                self.pinned.setdefault(record.id, record)
        return frozenset(pinned)


def find_document(services: Services, name_or_id: str) -> DocumentRecord:
    """The record of one document. Raises NotFoundError, also for one that is removed or hidden."""
    return _find_each(services, [name_or_id])[0]


def documents_among(services: Services, names: Sequence[str]) -> list[DocumentRecord]:
    """The records for names, ids and folders, each once. Raises NotFoundError for any that has none."""
    found = _find_each(services, [name for name in names if not name.endswith("/")])
    if folders := _folders_among(names):
        below = [each.id for each in Selection(services, folders).entries()]
        found += [record for record in get_records(services.catalog, below).values() if not record.deleted]
    return list({record.id: record for record in found}.values())


def _folders_among(names: Sequence[str]) -> list[str]:
    return [name for name in names if name.endswith("/")]


def _filter_for(entries: Sequence[DocumentSummary], services: Services) -> Filter:
    """A filter that lists these documents, or excludes all the others if that list is shorter."""
    inside = {each.id for each in entries}
    others = [each for each in read_all_summaries(services) if each.id not in inside]
    keys = frozenset((each.id, n) for each in min(entries, others, key=len) for n in each.versions)
    return Filter(keys) if len(entries) <= len(others) else Filter(without=keys)


def _find_each(services: Services, names: Sequence[str]) -> list[DocumentRecord]:
    """Looks names up a batch at a time, so that a long list of made-up names fails early."""
    unique, found = list(dict.fromkeys(names)), []
    for batch in (unique[at : at + _NAMES_AT_ONCE] for at in range(0, len(unique), _NAMES_AT_ONCE)):
        stored = get_records(services.catalog, {id for name in batch for id in possible_ids(name)})
        for name in batch:
            records = [stored[id] for id in possible_ids(name) if id in stored and not stored[id].deleted]
            if not records:
                raise NotFoundError(f"There is no document called {name}.")
            found.append(records[0])
    return found


def _records_named(services: Services, documents: Sequence[str]) -> list[DocumentRecord]:
    limit = services.settings.max_scope_documents
    # Ids do not count, since `ask` names every file of a folder that it has just added by its id.
    if sum(not ID_PATTERN.fullmatch(name) for name in documents) > limit:
        raise TooLargeError(f"A request may name at most {limit} documents or folders.")
    found = _find_each(services, [name for name in documents if not name.endswith("/")])
    if found and not _folders_among(documents) and not any(record.live for record in found):
        # An empty result would read as "it is not in there".
        name, error = found[0].name, found[0].pending and found[0].pending.error
        raise ConflictError(error or f"{name} is still being processed.")
    return list({record.id: record for record in found}.values())
