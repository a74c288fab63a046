"""Which document a file is, however it is reached. Under a second name, it would escape its access rule."""

# ruff: noqa: PTH113 - unlike os.path, pathlib raises for a long name
import logging
import os
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path

from pincite.ingest.upload_files import file_digest
from pincite.library.selection import InputFile, encodable
from pincite.models.access import Rules, audience, is_more_open
from pincite.models.documents import Document

_logger = logging.getLogger("pincite")


class Placer:
    def __init__(self, documents: Sequence[Document], rules: Rules, source_of: Callable[[str], str | None]):
        """`source_of` says where a name's file was added from, if that is known."""
        self._rules, self._source_of = rules, cache(source_of)
        self._documents = {unicodedata.normalize("NFC", each.name): each for each in documents}
        self._in_top_folder: dict[str, list[Document]] = defaultdict(list)
        self._restricted: dict[str | None, list[Document]] = defaultdict(list)
        for name, document in self._documents.items():
            self._in_top_folder[_top_folder(name)].append(document)
            if audience(rules, name) is not None:
                self._restricted[document.sha256].append(document)
        self._ruled_folders = set(map(_top_folder, rules))
        self._was_added = cache(self._is_added_folder)

    def place(self, files: Sequence[InputFile]) -> list[InputFile]:
        """Under the names that they have, or should get, in the library."""
        placed = [self._placed(file) if os.path.isfile(file.path) else file for file in files]
        # One call may reach a file in two ways.
        ranked = sorted(
            placed, key=lambda file: (audience(self._rules, file.name) is not None, len(file.name))
        )
        chosen = {file.source: file for file in ranked}
        return [chosen[file.source] for file in placed]

    def restricted_twin(self, file: InputFile) -> Document | None:
        """A document with the same bytes that fewer people may see than would see this file."""
        if not self._restricted or self._source_of(file.name) in file.sources:
            return None
        digest, own = file_digest(file.path), self._documents.get(file.name)
        twins = [] if own and own.sha256 == digest else self._restricted.get(digest, [])
        return next((each for each in twins if is_more_open(self._rules, file.name, each.name)), None)

    def _placed(self, file: InputFile) -> InputFile:
        endings = {name: root for source in file.sources for root, name in _splits(source)}
        if held := next((n for n in (file.name, *endings) if self._source_of(n) in file.sources), None):
            return self._held(file, held)
        in_folders = {name: root for name, root in endings.items() if "/" in name and name != file.name}
        for name, root in in_folders.items():
            if self._was_added(root, _top_folder(name)):
                return replace(file, name=name)
        # A changed file, from a place that the library cannot vouch for, then needs `replace`.
        closed = (n for n in in_folders if n in self._documents and is_more_open(self._rules, file.name, n))
        return file if file.name in self._documents else replace(file, name=next(closed, file.name))

    def _held(self, file: InputFile, name: str) -> InputFile:
        if is_more_open(self._rules, name, file.name) and name in self._documents:
            refusal = (
                f"{file.path} is already in the library as {name}, which more people may see than "
                f"{file.name}: remove {name}, then add it again."
            )
            return replace(file, refusal=refusal)
        if is_more_open(self._rules, name, file.name):  # it was pruned
            return file
        if len(name) < len(file.name):
            _logger.warning("%s is already in the library as %s, and keeps that name.", file.path, name)
        return replace(file, name=name)

    def _is_added_folder(self, root: str, top: str) -> bool:
        """Whether the library's folder `top` is the one of that name in `root`."""
        witnesses = self._in_top_folder.get(top) or (
            self._documents.values() if top in self._ruled_folders else ()
        )
        return any(self._is_at(document, root + document.name) for document in witnesses)

    def _is_at(self, document: Document, path: str) -> bool:
        if (source := self._source_of(document.name)) and (source == path or os.path.lexists(source)):
            return source == path
        with suppress(OSError):
            return file_digest(Path(path)) == document.sha256
        return False


def _top_folder(name: str) -> str:
    return name[: name.find("/") + 1]


def _splits(source: str) -> list[tuple[str, str]]:
    """Each folder above the file, nearest first, with the name that adding it would give the file."""
    path = Path(source)
    return [
        (os.path.join(root, ""), unicodedata.normalize("NFC", encodable(path.relative_to(root).as_posix())))  # noqa: PTH118
        for root in path.parents
    ]
