"""Turns the paths that a user gives into files with their names in the library."""

# ruff: noqa: PTH111, PTH112, PTH113 - unlike os.path, pathlib raises for "~draft.pdf" or a long name
import filecmp
import logging
import os
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from pincite.errors import ConflictError, DocumentError, InvalidRequestError
from pincite.ingest.names import OPTIONS_SUFFIX, USERS_SUFFIXES, check_name, document_name
from pincite.ingest.sidecars import PARSERS, parse_options
from pincite.ingest.sources import source_hash
from pincite.ingest.upload_files import check_length, check_size
from pincite.library.arguments import Paths, as_list, encodable
from pincite.library.product_lists import content_or_rows
from pincite.models.documents import Document, DocumentOptions
from pincite.reading.file_formats import READABLE, format_of, require_format, why_unread
from pincite.settings.limits import Limits
from pincite.text.listing import first_few

_logger = logging.getLogger("pincite")
_MOST_NAMED = 50


@dataclass(frozen=True)
class InputFile:
    name: str
    path: Path
    namesake: Path | None = None
    """The first file of the same call that has this name."""
    refusal: str | None = None
    """Why it must not be added."""

    @property
    def source(self) -> str:
        """The file's absolute path. A link is not followed, since pruning asks if the link has left."""
        return encodable(self.path.parent.resolve() / self.path.name)

    @property
    def sources(self) -> tuple[str, str]:
        """The file's own path, and the path that it leads to if it is a link."""
        return self.source, encodable(os.path.realpath(self.path))

    def is_from(self, source: str | None) -> bool:
        return source is not None and source_hash(source) in map(source_hash, self.sources)

    def check(self, limits: Limits) -> None:
        """Raises for each fault that can be found before the file is stored."""
        if self.refusal:
            raise ConflictError(self.refusal)
        if not self.path.exists():
            raise DocumentError(f"{self.path} does not exist.")
        if self.path.is_dir():
            raise DocumentError(f"{self.path} holds no {READABLE} file.")
        check_name(self.name)
        if (owner := document_name(self.name)) != self.name:
            raise DocumentError(
                f"{self.name} is named as a file that describes {owner}: add that, or rename it."
            )
        require_format(self.name)
        check_size(self.name, self.path.stat().st_size, limits.max_file_bytes)
        check_length(self.name, self.path, limits.max_document_characters)
        for suffix, path in self.sidecars().items():
            if suffix in PARSERS:
                PARSERS[suffix](path.name, path.read_bytes())
        if (
            self.namesake
            and self.namesake != self.path
            and not filecmp.cmp(self.namesake, self.path, shallow=False)
        ):
            raise ConflictError(
                f"{self.path} and {self.namesake} would both be called {self.name}: add a folder above both."
            )

    def options(self) -> DocumentOptions:
        """The options in the sidecar beside the file."""
        beside = self.sidecars().get(OPTIONS_SUFFIX)
        return parse_options(beside.name, beside.read_bytes()) if beside else DocumentOptions()

    def sidecars(self) -> dict[str, Path]:
        """The sidecars beside the file, by their suffix."""
        beside = {suffix: self.path.with_name(self.path.name + suffix) for suffix in USERS_SUFFIXES}
        return {suffix: path for suffix, path in beside.items() if os.path.isfile(path)}

    def refused(self, error: Exception) -> Document:
        reason = f"{self.path} could not be added: {error.strerror}." if isinstance(error, OSError) else error
        name, sentence = encodable(self.name), encodable(reason)
        return Document.refused(name, sentence)


def choose_files(
    paths: Paths, *, products: str | Path | None, options: DocumentOptions, has_ocr: bool
) -> list[InputFile]:
    """A file is named by its base name, and a folder's documents by their paths below it."""
    chosen: list[InputFile] = []
    given = as_list(paths)
    for path in (Path(os.path.expanduser(each)) for each in given):
        if os.path.isdir(path):
            below = [
                each for each in _below(path, has_ocr) if not (products and _is_same(each.path, products))
            ]
            chosen += below or [InputFile(path.name or str(path), path)]
        elif (owner := document_name(str(path))) == str(path) or Path(owner) not in map(Path, given):
            chosen.append(InputFile(_composed(path.name), path))
    if len(chosen) != 1 and (products or options.parts or options.regions):
        raise InvalidRequestError(
            f"A list of products, parts or regions describes one document, but {len(chosen)} were given."
        )
    if products:
        content_or_rows(products, 0)  # a list that cannot be read stops the document too
    return chosen


def with_namesakes(files: Sequence[InputFile]) -> list[InputFile]:
    """Drops repeats, and tells each file which one of the call came first with its name."""
    first = {file.name: file.path for file in reversed(files)}
    return [replace(file, namesake=first[file.name]) for file in dict.fromkeys(files)]


def folders_among(paths: Sequence[str]) -> list[Path]:
    return [Path(path) for path in map(os.path.expanduser, paths) if os.path.isdir(path)]


def usable_ids(documents: Sequence[Document]) -> list[str]:
    """The ids of files just added. Raises if one failed: its older version must not answer in its place."""
    if failure := next((document.failure for document in documents if document.failure), None):
        raise DocumentError(failure)
    return [document.id for document in documents]


def _is_same(path: Path, other: str | Path) -> bool:
    return os.path.realpath(path) == os.path.realpath(os.path.expanduser(other))


def _below(folder: Path, has_ocr: bool) -> list[InputFile]:
    """The folder's documents. What it passes over is logged, by reason."""
    found: list[Path] = []
    passed: dict[str, list[str]] = defaultdict(list)

    def pass_over(reason: str, path: Path, end: str = "") -> None:
        passed[reason].append(encodable(path.relative_to(folder).as_posix()) + end)

    def unreadable(error: OSError) -> None:
        pass_over("cannot be opened", Path(error.filename), "/")

    for parent, subfolders, names in os.walk(folder, onerror=unreadable):
        for path in (Path(parent, name) for name in list(subfolders)):
            if path.name.startswith(".") or path.is_symlink():
                subfolders.remove(path.name)
                pass_over("hidden" if path.name.startswith(".") else "linked", path, "/")
        documents = {name for name in names if format_of(name) and document_name(name) == name}
        for path in (Path(parent, name) for name in names):
            if path.name.startswith("."):
                pass_over("hidden", path)
            elif path.name in documents and not has_ocr and require_format(path.name).is_picture:
                pass_over("a picture, which takes OCR: install the ocr extra", path)
            elif path.name in documents:
                found.append(path)
            elif (owner := document_name(path.name)) not in documents:
                pass_over(why_unread(owner) if owner == path.name else "without its document", path)
    for reason, names in sorted(passed.items()):
        shown = first_few(sorted(names), _MOST_NAMED)
        _logger.warning("Passed over %s in %s (%s): %s", f"{len(names):,}", folder, reason, shown)
    return [InputFile(_composed(path.relative_to(folder).as_posix()), path) for path in sorted(found)]


def _composed(name: str) -> str:
    """The name as a person types it: macOS may list "ü" as two characters."""
    return unicodedata.normalize("NFC", name)
