"""Finding the files within a document's file, to any depth, and storing each beside it."""

import time
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

from pincite.errors import DocumentError, PasswordError
from pincite.ingest.upload_files import file_digest
from pincite.models.packed_files import UnpackedFile
from pincite.models.pages import PdfFacts
from pincite.models.unpacking import StoredAttachment, Unpacking
from pincite.ports.services import Services
from pincite.reading.characters import clean_line
from pincite.reading.file_formats import require_format
from pincite.reading.warnings import about_unread, not_read
from pincite.records.version_files import VersionFiles

_LONGEST_NAME = 160


def unpack_all(
    services: Services,
    files: VersionFiles,
    path: Path,
    name: str,
    password: str | None,
    facts: PdfFacts | None,
) -> Unpacking:
    """A file past a limit is left out with a warning. A ZIP file that cannot be unpacked is refused."""
    walk = _FileWalk(
        services, files, password, services.settings.max_pages - (facts.page_count if facts else 0)
    )
    walk.enter(path, name, facts, ())
    return walk.found


@dataclass
class _FileWalk:
    services: Services
    files: VersionFiles
    password: str | None
    pages_left: int
    found: Unpacking = field(default_factory=Unpacking)
    _bytes: int = 0
    _digests: dict[str, str] = field(default_factory=dict)
    """The digest of each stored attachment, by its name."""
    _started: float = field(default_factory=time.monotonic)

    def enter(self, path: Path, name: str, facts: PdfFacts | None, within: tuple[str, ...]) -> None:
        """`within` names the attachments that lead down to this file, itself included."""
        limits, file_format = self.services.settings, require_format(name)
        if not (facts.has_files if facts else file_format.unpacker):
            return
        noun = {"zip": "file", "eml": "attachment", "pdf": "attachment"}.get(
            file_format.kind, "embedded file"
        )
        with TemporaryDirectory(prefix="pincite-") as folder:
            room = limits.max_unpacked_bytes - self._bytes
            try:
                inner = self.services.unpack(path, name, self.password, limits, Path(folder), room)
            except DocumentError as error:
                if file_format.kind == "zip" and not within:
                    raise
                self.found.warnings.append(f"Any files within {name} were not read. {error}")
                return
            self._bytes += sum(each.size or 0 for each in inner)
            self.found.names += [each.name for each in inner if file_format.kind == "pdf"]
            left: dict[str, list[str]] = {}
            for number, each in enumerate(inner):
                shown = "/".join((*within[-1:], clean_line(each.name)[-_LONGEST_NAME:]))
                if each.size is None and not each.problem:
                    left.setdefault("of other kinds", []).append(shown)
                elif limit := self._limit_reached(len(within)):
                    left.setdefault(f"past the limit of {limit}", []).append(shown)
                else:
                    self._take(each, Path(folder, str(number)), shown, noun, within)
        for reason, names in left.items():
            self.found.warnings += about_unread(f"{noun.capitalize()}s {reason}", names, remedy="")

    def _limit_reached(self, depth: int) -> str | None:
        limits = self.services.settings
        if depth >= limits.max_attachment_depth:
            return f"{limits.max_attachment_depth} files within each other"
        if len(self.found.attachments) >= limits.max_attachments:
            return f"{limits.max_attachments:,} in one document"
        if time.monotonic() - self._started > limits.max_file_seconds:
            return f"{limits.max_file_seconds:g} seconds for unpacking"
        return None

    def _take(self, file: UnpackedFile, path: Path, shown: str, noun: str, within: tuple[str, ...]) -> None:
        name = shown.rpartition("/")[2]
        try:
            if file.problem:
                raise DocumentError(file.problem)
            if not (unique := self._unique(shown, file_digest(path))):
                return
            facts = None if require_format(name).reader else self._facts(path, name)
        except DocumentError as error:
            self.found.warnings.append(not_read(noun, shown, error))
            return
        number = len(self.found.attachments) + 1
        self.found.attachments.append(StoredAttachment(number=number, name=unique, noun=noun, facts=facts))
        self.services.files.write(self.files.attachment(number), path)
        self.enter(path, name, facts, (*within, unique))

    def _unique(self, name: str, digest: str) -> str | None:
        """A name that no other has, or None if this very file is there already under it."""
        stem, _, suffix = name.rpartition(".")
        for copy in range(1, len(self._digests) + 2):
            unique = name if copy == 1 else f"{stem} ({copy}).{suffix}"
            if unique not in self._digests:
                self._digests[unique] = digest
                return unique
            if self._digests[unique] == digest:
                break
        return None

    def _facts(self, path: Path, name: str) -> PdfFacts:
        def opened(password: str | None) -> PdfFacts:
            with self.services.open_pdf(path, name, password, self.services.settings) as pdf:
                return pdf.facts()

        try:
            facts = opened(None)
        except PasswordError:
            if not self.password:
                raise DocumentError(f"{name} needs a password: give it to `reprocess --password`.") from None
            facts, self.found.used_password = opened(self.password), True
        if facts.page_count > self.pages_left:
            raise DocumentError(f"It passes the limit of {self.services.settings.max_pages:,} pages in all.")
        self.pages_left -= facts.page_count
        return facts
