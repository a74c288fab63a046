"""A link's address, as a note that can be quoted. The sentence that holds the link stays as it is shown."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from textwrap import shorten

from pincite.reading.characters import clean_typed
from pincite.reading.formats.blocks import Block

_ADDRESS = re.compile(r"(?:(?:https?|ftp|file)://|mailto:|tel:|(?=\\\\))(.+?)/?", re.IGNORECASE)
_LONGEST_LABEL = 120


@dataclass
class Links:
    """Collects links until the reader reaches a place where notes can stand."""

    _waiting: list[tuple[str, str]] = field(default_factory=list)
    _seen: set[tuple[str, str]] = field(default_factory=set)

    def add(self, label: str, address: str) -> None:
        """Skips links within the file or the site, and links whose words are their address."""
        label, address = clean_typed(label), clean_typed(address)
        found = _ADDRESS.fullmatch(address)
        if label and found and found[1] not in label and (label, address) not in self._seen:
            self._seen.add((label, address))
            self._waiting.append((label, address))

    def notes(self, cell: tuple[int, int] | None = None) -> Iterator[Block]:
        waiting, self._waiting = self._waiting, []
        for label, address in waiting:
            text = f'Link "{shorten(label, _LONGEST_LABEL, placeholder="…")}": {address}'
            yield Block("COMMENT", text, detail="link", cell=cell)
