"""The access rules. They are kept both among the uploads and in the catalog.

Documents come back from either store when the other is lost or restored, so each must hold their rules.
"""

import logging
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from uuid import uuid4

from pydantic import BaseModel, ValidationError

from pincite.models.access import EVERYWHERE, RULES_NAME, Rules, strictest
from pincite.models.format_version import FORMAT_VERSION, require_known_format
from pincite.models.typed import TYPED_SUFFIX
from pincite.ports.services import Services
from pincite.ports.stores import Item, content_of
from pincite.records.embedders import load_state

_logger = logging.getLogger("pincite")
_PARTITION, _KEY = "tenant", "access"
RULES_LOST = (
    "The access rules were lost with the catalog, so only administrators see the documents. "
    "Set the rules again, then lift this one: pincite access '*' --clear"
)


class Rulebook(BaseModel):
    rules: Rules
    lineage: str = ""
    """A random id of this history of rules. Only copies that share it can be ordered by `serial`."""
    serial: int = 0
    were_lost: bool = False
    """True while the rule for `*` stands in for rules that cannot be known."""
    format: int = FORMAT_VERSION


@dataclass(frozen=True)
class _Copies:
    item: Item | None
    content: bytes | None

    @property
    def in_catalog(self) -> Rulebook | None:
        return Rulebook.model_validate(self.item.value) if self.item else None

    @property
    def in_uploads(self) -> Rulebook | None:
        with suppress(ValidationError):
            return Rulebook.model_validate_json(self.content or b"")
        return None


def load_rulebook(services: Services) -> Rulebook:
    """The rules in force. It first mends a copy that is missing, damaged or behind."""
    return _reconciled(services)[0]


def change_rules(services: Services, change: Callable[[Rules], Rules]) -> tuple[Rules, Rules]:
    """Applies `change` again if another writer got in between. Returns the rules before and after."""
    while True:
        book, content = _reconciled(services)
        rules = dict(sorted(change(book.rules).items()))
        if rules == book.rules:
            return rules, rules
        were_lost = book.were_lost and rules.get(EVERYWHERE) == []
        changed = Rulebook(rules=rules, lineage=book.lineage, serial=book.serial + 1, were_lost=were_lost)
        if services.uploads.swap(RULES_NAME, content, changed.model_dump_json().encode()):
            _reconciled(services)
            return book.rules, rules


def _reconciled(services: Services) -> tuple[Rulebook, bytes | None]:
    """Makes both copies agree, and returns the rules with the content of their file."""
    while True:
        # The file is written first and read last, so it is behind only after a loss.
        copies = _Copies(services.catalog.get(_PARTITION, _KEY), content_of(services.uploads, RULES_NAME))
        book = _in_force(services, copies)
        if book != copies.in_uploads:
            services.uploads.swap(RULES_NAME, copies.content, book.model_dump_json().encode())
        elif book != copies.in_catalog:
            revision = copies.item.revision if copies.item else 0
            services.catalog.swap(Item(_PARTITION, _KEY, book.model_dump(), revision))
        else:
            return book, copies.content


def _in_force(services: Services, copies: _Copies) -> Rulebook:
    books = [book for book in (copies.in_catalog, copies.in_uploads) if book]
    for book in books:
        require_known_format(book.format, "The access rules")
    if not books:
        if copies.content is None and not _has_lost_its_catalog(services):
            return Rulebook(rules={}, lineage=uuid4().hex)
        _logger.warning(RULES_LOST)
        return Rulebook(rules={EVERYWHERE: []}, lineage=uuid4().hex, were_lost=True)
    first, second = books[0], books[-1]
    lineage = first.lineage or second.lineage or uuid4().hex
    if first.lineage == second.lineage and (first.serial != second.serial or first == second):
        return max(books, key=lambda book: book.serial).model_copy(update={"lineage": lineage})
    # Nothing says which is the later, as when another library's uploads are copied in.
    rules = strictest(first.rules, second.rules)
    if (rules, lineage) == (second.rules, second.lineage):
        return second
    serial, were_lost = max(first.serial, second.serial) + 1, first.were_lost or second.were_lost
    return Rulebook(rules=rules, lineage=lineage, serial=serial, were_lost=were_lost)


def _has_lost_its_catalog(services: Services) -> bool:
    """True if the other stores show earlier use, though the catalog does not even name an embedder."""
    if load_state(services.catalog):
        return False
    return any(services.files.list("")) or any(
        _was_written_by_pincite(services, each.key) for each in services.uploads.list("")
    )


def _was_written_by_pincite(services: Services, name: str) -> bool:
    """Formats 1 and 2 kept the file's source in its sidecar."""
    is_sidecar = name.endswith(".pincite.json")
    return name.endswith(TYPED_SUFFIX) or (
        is_sidecar and b'"source":' in (content_of(services.uploads, name) or b"")
    )
