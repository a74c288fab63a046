"""What a reader did not read, and the warnings that say so. A damaged part never fails the whole file."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from pincite.errors import DocumentError
from pincite.reading.warnings import HIDDEN, STRUCK
from pincite.text.listing import first_few

_PARTS = "These parts could not be read, and the rest was: {}."
_MOST_PLACES = 30


@dataclass
class Unread:
    """The parts of one file that were not read."""

    place: str = ""
    """Where the reader is now, such as "on slide 3". The reader keeps this up to date."""
    objects: list[tuple[str, str]] = field(default_factory=list)
    """The path and place of each embedded object. These are read as files of their own."""
    _parts: list[str] = field(default_factory=list)

    @contextmanager
    def if_it_fails(self, what: str) -> Iterator[None]:
        """If the `with` block fails, lists `what` as unread and carries on."""
        try:
            yield
        except (DocumentError, MemoryError, ImportError):
            raise
        except Exception:  # each library has its own ways to fail on a damaged part
            self.add(what)

    def add(self, what: str) -> None:
        self._parts.append(f"{what} {self.place}".rstrip())

    def embedded(self, path: str | None) -> None:
        """Records an embedded object. One without a path is a link to another file, and is not read."""
        if not path:
            self.add("a linked object")
        else:  # the place becomes part of a name, so Word's (a quotation) is dropped
            self.objects.append((path, self.place if self.place.startswith("on s") else ""))

    def warnings(self) -> list[str]:
        parts = list(dict.fromkeys(self._parts))
        return [_PARTS.format(first_few(parts, _MOST_PLACES))] if parts else []


@dataclass
class LeftOut:
    """Whether a file, a slide or a worksheet had hidden or struck text."""

    unread: Unread = field(default_factory=Unread)
    hidden: bool = False
    struck: bool = False

    def about_text(self, where: str = "it") -> list[str]:
        return [HIDDEN.format(where)] * self.hidden + [STRUCK.format(where)] * self.struck
