"""What a reader did not read, and the warnings that say so. One odd part never loses a file."""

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
    """Of a whole file."""

    place: str = ""
    """Where the reader is, which it keeps up to date: "on slide 3"."""
    objects: list[tuple[str, str]] = field(default_factory=list)
    """Embedded ones, which are read as files of their own: each one's path in the file, and its place."""
    _parts: list[str] = field(default_factory=list)

    @contextmanager
    def if_it_fails(self, what: str) -> Iterator[None]:
        """Lists the part that the block was reading, and goes on after the block."""
        try:
            yield
        except (DocumentError, MemoryError, ImportError):
            raise
        except Exception:  # each library has its own ways to fail on a damaged part
            self.part(what)

    def part(self, what: str) -> None:
        self._parts.append(f"{what} {self.place}".rstrip())

    def embedded(self, path: str | None) -> None:
        """One without a path is a link to another file."""
        if not path:
            self.part("a linked object")
        else:  # in Word the place is a quotation, which would make a poor name
            self.objects.append((path, self.place if self.place.startswith("on s") else ""))

    def warnings(self) -> list[str]:
        parts = list(dict.fromkeys(self._parts))
        return [_PARTS.format(first_few(parts, _MOST_PLACES))] if parts else []


@dataclass
class LeftOut:
    """Of a file, or of one of its slides or sheets."""

    unread: Unread = field(default_factory=Unread)
    hidden: bool = False
    struck: bool = False

    def about_text(self, where: str = "it") -> list[str]:
        return [HIDDEN.format(where)] * self.hidden + [STRUCK.format(where)] * self.struck
