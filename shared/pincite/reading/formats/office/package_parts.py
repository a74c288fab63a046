"""The parts of an Office file. Each is read on demand, so a damaged one does not affect the others."""

import posixpath
from dataclasses import dataclass
from functools import cached_property
from typing import IO, NamedTuple
from urllib.parse import unquote
from zipfile import ZipFile

from pincite.reading.formats.left_out import Unread
from pincite.reading.formats.office.packages import Element, parse
from pincite.reading.formats.pictures import Content


class _Relation(NamedTuple):
    kind: str
    target: str
    is_external: bool


class Package:
    def __init__(self, archive: ZipFile, unread: Unread) -> None:
        self.archive, self.unread = archive, unread
        self.members = {_key(each.filename): each for each in self.archive.infolist()}
        self._parts: dict[str, PackagePart] = {}

    def main_part(self, usual_path: str) -> "PackagePart":
        return self.part("").shared("officeDocument", usual_path)[0]

    def part(self, path: str) -> "PackagePart":
        return self._parts.setdefault(_key(path), PackagePart(self, _key(path)))


@dataclass(eq=False)
class PackagePart:
    """A part may be missing or damaged. Reading it then raises."""

    package: Package
    path: str

    def open(self) -> IO[bytes]:
        return self.package.archive.open(self.package.members[self.path])

    def read(self, most: int = -1) -> bytes:
        with self.open() as source:
            return source.read(most)

    def xml(self) -> Element:
        return parse(self.read())

    def related(self, *kinds: str) -> list["PackagePart"]:
        return [
            self[id] for id, each in self._relations.items() if each.kind in kinds and not each.is_external
        ]

    def shared(self, kind: str, usual_path: str) -> list["PackagePart"]:
        """A part that the whole file needs. It is found at its usual path even if nothing links to it."""
        usual = self.package.part(usual_path)
        return self.related(kind) or [usual] * (usual.path in self.package.members)

    def __getitem__(self, id: str) -> "PackagePart":
        target = self._relations[id].target.replace("\\", "/")
        return self.package.part(posixpath.join(posixpath.dirname(self.path), target))

    def address(self, id: str) -> str:
        """The target of a link that leads out of the file, or ""."""
        return found.target if (found := self._relations.get(id)) and found.is_external else ""

    def path_of(self, id: str) -> str | None:
        """A linked part's path as the archive spells it. None for a link that leads out of the file."""
        is_inside = id in self._relations and not self._relations[id].is_external
        return self.package.members[self[id].path].filename if is_inside else None

    def content_of(self, id: str) -> Content:
        """A function that reads a linked picture. Empty bytes for a link that leads out of the file."""
        return self[id].read if id in self._relations and not self._relations[id].is_external else b""

    @cached_property
    def _relations(self) -> dict[str, _Relation]:
        folder, name = posixpath.split(self.path)
        listing = self.package.part(posixpath.join(folder, "_rels", f"{name}.rels"))
        with self.package.unread.if_it_fails("the list of linked parts"):
            return {
                each.get("Id"): _Relation(
                    each.get("Type", "").rpartition("/")[2],
                    each.get("Target", ""),
                    each.get("TargetMode") == "External",
                )
                for each in (listing.xml() if listing.path in self.package.members else ())
            }
        return {}


def _key(path: str) -> str:
    """Names are compared without case, and some writers escape them or use Windows' slashes."""
    return posixpath.normpath("/" + unquote(path).replace("\\", "/").lstrip("/")).lstrip("/").lower()
