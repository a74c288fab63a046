"""Names that look alike: "ü" is one character as it is typed, and two as macOS may list it."""

import unicodedata

from pincite.ingest.names import document_name
from pincite.models.documents import document_id
from pincite.ports.stores import Catalog
from pincite.records.documents import get_record, spellings


def stored_name(catalog: Catalog, name: str) -> str:
    """The name of an upload or sidecar, spelt as its document already is, or else with composed accents."""
    if len(spellings(name)) == 1:
        return name
    owner = document_name(name)
    known = _first_in_use(catalog, spellings(owner))
    return (known or unicodedata.normalize("NFC", owner)) + name.removeprefix(owner)


def other_spelling(catalog: Catalog, name: str) -> str | None:
    return _first_in_use(catalog, spellings(name)[1:])


def _first_in_use(catalog: Catalog, names: list[str]) -> str | None:
    records = (get_record(catalog, document_id(name)) for name in names)
    return next((record.name for record in records if record and (record.live or record.processing)), None)
