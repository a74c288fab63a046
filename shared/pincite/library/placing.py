"""Finds the name that a file already has in the library. Under another it would escape its rule."""

# ruff: noqa: PTH113 - unlike os.path, pathlib raises for a long name
import logging
import os
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path

from pincite.ingest.sources import source_hash
from pincite.ingest.upload_files import file_digest
from pincite.library.arguments import encodable
from pincite.library.input_files import InputFile
from pincite.models.access import Rules, audience, is_more_open
from pincite.models.documents import Document

_logger = logging.getLogger("pincite")


class Placer:
    def __init__(self, documents: Sequence[Document], rules: Rules, source_of: Callable[[str], str | None]):
        """`source_of` gives the path that a name's file was added from, if that is known."""
        self._documents = {unicodedata.normalize("NFC", each.name): each for each in documents}
        hashes = {name: document.source for name, document in self._documents.items()}
        self._rules, self._source_of = rules, cache(lambda name: source_of(name) or hashes.get(name))
        self._in_top_folder: dict[str, list[Document]] = defaultdict(list)
        self._restricted: dict[str | None, list[Document]] = defaultdict(list)
        for name, document in self._documents.items():
            self._in_top_folder[_top_folder(name)].append(document)
            if audience(rules, name) is not None:
                self._restricted[document.sha256].append(document)
        self._was_added = cache(self._is_added_folder)

    def place(self, files: Sequence[InputFile]) -> list[InputFile]:
        """The files under the names that they have, or should get, in the library."""
        names = {file.name for file in files}
        placed = [self._placed(file, names) if os.path.isfile(file.path) else file for file in files]
        # If one call reaches a file under two names, the restricted name wins, and then the longer.
        ranked = sorted(
            placed, key=lambda file: (audience(self._rules, file.name) is not None, len(file.name))
        )
        chosen = {file.source: file for file in ranked}
        return [chosen[file.source] for file in placed]

    def restricted_twin(self, file: InputFile) -> Document | None:
        """A document with the same bytes that fewer people may see than would see this file."""
        if not self._restricted or file.is_from(self._source_of(file.name)):
            return None
        digest, own = file_digest(file.path), self._documents.get(file.name)
        twins = [] if own and own.sha256 == digest else self._restricted.get(digest, [])
        return next((each for each in twins if is_more_open(self._rules, file.name, each.name)), None)

    def _placed(self, file: InputFile, given: Collection[str]) -> InputFile:
        possible = {name: root for source in file.sources for root, name in _possible_names(source)}
        if existing := next((n for n in (file.name, *possible) if file.is_from(self._source_of(n))), None):
            return self._under_existing_name(file, existing)
        for name, root in possible.items():
            if "/" in name and name != file.name and self._was_added(root, _top_folder(name)):
                return replace(file, name=name)
        # If its path ends in a restricted name, use that name, unless that is known to be another file's.
        suspected = [n for n in possible if n not in given and is_more_open(self._rules, file.name, n)]
        if restricted := next((each for each in suspected if not self._lies_elsewhere(each)), None):
            _logger.warning(
                "%s is taken to be %s, which fewer people may see. If not, give --copy.",
                file.path,
                restricted,
            )
        elif suspected:
            _logger.warning(
                "%s is named %s, so the rule that would cover %s does not apply to it.",
                file.path,
                file.name,
                suspected[0],
            )
        return replace(file, name=restricted or file.name)

    def _lies_elsewhere(self, name: str) -> bool:
        """Whether the document of that name, or else its folder, is still where it was added from."""
        neighbours = self._in_top_folder.get(_top_folder(name), []) if "/" in name else []
        names = [name, *(each.name for each in neighbours)]
        return any(os.path.lexists(self._source_of(each) or "") for each in names)

    def _under_existing_name(self, file: InputFile, name: str) -> InputFile:
        if is_more_open(self._rules, name, file.name) and name in self._documents:
            refusal = (
                f"{file.path} is already in the library as {name}, which more people may see than "
                f"{file.name}: remove {name}, then add it again."
            )
            return replace(file, refusal=refusal)
        if is_more_open(self._rules, name, file.name):  # the document under the more open name was pruned
            return file
        if len(name) < len(file.name):
            _logger.warning("%s is already in the library as %s, and keeps that name.", file.path, name)
        # Its sidecars lie beside the place that it was added from, and not beside a link to it.
        is_link = source_hash(file.source) != source_hash(self._source_of(name) or "")
        return replace(file, name=name, path=file.path.resolve() if is_link else file.path)

    def _is_added_folder(self, root: str, top: str) -> bool:
        """Whether the library's folder `top` is the one of that name in `root`."""
        return any(self._is_at(each, root + each.name) for each in self._in_top_folder.get(top, ()))

    def _is_at(self, document: Document, path: str) -> bool:
        """Whether the document was added from that path or, if its file is gone, has the bytes there."""
        source = self._source_of(document.name) or ""
        if (is_there := source_hash(source) == source_hash(path)) or os.path.lexists(source):
            return is_there
        with suppress(OSError):
            return file_digest(Path(path)) == document.sha256
        return False


def _top_folder(name: str) -> str:
    return name[: name.find("/") + 1]


def _possible_names(source: str) -> list[tuple[str, str]]:
    """Each folder above the file, nearest first, with the name that adding it would give the file."""
    path = Path(source)
    return [
        (os.path.join(root, ""), unicodedata.normalize("NFC", encodable(path.relative_to(root).as_posix())))  # noqa: PTH118
        for root in path.parents
    ]
