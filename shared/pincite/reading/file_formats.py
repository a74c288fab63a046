"""The kinds of file that Pincite reads. Other code asks this table what a kind is like."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pkgutil import resolve_name

from pincite.errors import DocumentError
from pincite.models.packed_files import PackedFile
from pincite.models.pages import DocumentText, FileKind
from pincite.settings.limits import Limits

_OFFICE = "application/vnd.openxmlformats-officedocument"
_BYTES = "application/octet-stream"
"""The media type for files, such as HTML, that a browser would otherwise run as a page of ours."""
_OBJECTS = "formats.objects:embedded_files"
_LOCK_PREFIX = "~$"
_SAVE_AS = {
    ".docx": (".dot", ".dotx", ".pages"),
    ".pptx": (".ppsx",),
    ".xlsx": (".numbers",),
    ".epub": (".mobi", ".azw3"),
    ".zip": (".7z", ".rar", ".tar", ".tgz", ".tar.gz"),
    ".jpg": (".heic", ".webp", ".gif", ".bmp"),
}


@dataclass(frozen=True)
class FileFormat:
    kind: FileKind
    suffixes: tuple[str, ...]
    media_type: str
    reader: str | None = None
    """A function in `reading`, imported on first use. None if it is read page by page, and drawn."""
    version: int = 1
    """Raise it when such a file would now be read or cut differently: stored ones then show as outdated."""
    is_cited_by_page: bool = False
    """It is cited by page or slide."""
    unpacker: str | None = None
    """A function in `reading` that lists the files within it. PDFium lists a PDF's."""

    @property
    def is_plain(self) -> bool:
        return self.media_type == "text/plain"

    @property
    def is_picture(self) -> bool:
        return self.media_type.startswith("image/")

    @property
    def has_pictures(self) -> bool:
        """Whether such a file can hold pictures, so that OCR may change its text."""
        return self.kind not in ("text", "markdown", "csv")

    @property
    def is_office(self) -> bool:
        return self.kind in ("docx", "pptx", "xlsx")

    @property
    def opens_in_browser(self) -> bool:
        return self.kind in ("pdf", "text", "markdown", "png", "jpeg")


FORMATS: dict[FileKind, FileFormat] = {
    each.kind: each
    for each in (
        FileFormat("pdf", (".pdf",), "application/pdf", version=3, is_cited_by_page=True),
        FileFormat("text", (".txt",), "text/plain", "text_files:read_plain_text", version=2),
        FileFormat("markdown", (".md", ".markdown"), "text/plain", "text_files:read_markdown", version=2),
        FileFormat(
            "docx",
            (".docx", ".docm"),
            f"{_OFFICE}.wordprocessingml.document",
            "formats.word.docx:read_word",
            version=2,
            unpacker=_OBJECTS,
        ),
        FileFormat(
            "pptx",
            (".pptx", ".pptm"),
            f"{_OFFICE}.presentationml.presentation",
            "formats.slides.pptx:read_slides",
            version=2,
            is_cited_by_page=True,
            unpacker=_OBJECTS,
        ),
        FileFormat(
            "xlsx",
            (".xlsx", ".xlsm"),
            f"{_OFFICE}.spreadsheetml.sheet",
            "formats.workbooks.xlsx:read_workbook",
            version=2,
            unpacker=_OBJECTS,
        ),
        FileFormat(
            "csv", (".csv", ".tsv"), "text/csv", "formats.workbooks.delimited:read_delimited", version=2
        ),
        FileFormat("html", (".html", ".htm"), _BYTES, "formats.web.pages:read_web_page", version=2),
        FileFormat(
            "eml",
            (".eml",),
            _BYTES,
            "formats.mail.eml:read_mail",
            version=2,
            unpacker="formats.mail.eml:attached_files",
        ),
        FileFormat(
            "zip", (".zip",), "application/zip", "formats.zips:read_zip", unpacker="formats.zips:zipped_files"
        ),
        FileFormat("png", (".png",), "image/png", is_cited_by_page=True),
        FileFormat("jpeg", (".jpg", ".jpeg"), "image/jpeg", is_cited_by_page=True),
        FileFormat("tiff", (".tif", ".tiff"), "image/tiff", is_cited_by_page=True),
    )
}


def _like(kind: FileKind, suffixes: tuple[str, ...], reader: str, revision: int = 0) -> FileFormat:
    """A format that is cited as `kind` is, and shares its version. Raise `revision` if its reader changes."""
    usual = FORMATS[kind]
    return replace(
        usual, suffixes=suffixes, media_type=_BYTES, reader=reader, version=usual.version + revision
    )


_ALIKE = (
    _like("docx", (".doc",), "formats.word.doc:read_old_word"),
    _like("docx", (".rtf",), "formats.word.rtf:read_rich_text"),
    _like("docx", (".odt",), "formats.word.odt:read_open_text"),
    _like("pptx", (".ppt", ".pps"), "formats.slides.ppt:read_old_slides"),
    _like("pptx", (".odp",), "formats.slides.odp:read_open_slides"),
    _like("xlsx", (".xls",), "formats.workbooks.xls:read_old_workbook"),
    _like("xlsx", (".xlsb",), "formats.workbooks.xlsb:read_binary_workbook"),
    _like("xlsx", (".ods",), "formats.workbooks.ods:read_open_workbook"),
    _like("html", (".epub",), "formats.web.epub:read_book"),
    replace(
        _like("eml", (".msg",), "formats.mail.msg:read_outlook_mail"),
        unpacker="formats.mail.msg:outlook_attachments",
    ),
)
*_OTHERS, _LAST = (each.suffixes[0] for each in (*FORMATS.values(), *_ALIKE))
READABLE = f"{', '.join(_OTHERS)} or {_LAST}"


def format_of(name: str) -> FileFormat | None:
    formats = (*FORMATS.values(), *_ALIKE)
    found = next((each for each in formats if name.lower().endswith(each.suffixes)), None)
    return None if found and found.is_office and _is_lock(name) else found


def require_format(name: str) -> FileFormat:
    if found := format_of(name):
        return found
    raise DocumentError(f"{name} is {why_unread(name)}.")


def why_unread(name: str) -> str:
    """What a file without a format is, and what to do."""
    if _is_lock(name):
        return "the lock of a file that is open in Office: add the file itself"
    if suffix := next((new for new, old in _SAVE_AS.items() if name.lower().endswith(old)), None):
        return f"not a type that Pincite reads: save it as {suffix}"
    return f"not a type that Pincite reads: use {READABLE}"


def read_whole(data: bytes, name: str, limits: Limits) -> DocumentText:
    """For a format that has a reader."""
    file_format = require_format(name)
    with failing_clearly(name):
        if file_format.is_office:
            real_format = resolve_name("pincite.reading.formats.misnamed:real_format")
            suffix, data = real_format(data, name, file_format.kind, limits)
            file_format = require_format(suffix)
        read = resolve_name(f"pincite.reading.{file_format.reader}")
        document: DocumentText = read(data, name, limits)
    return document


def files_within(data: bytes, name: str, limits: Limits) -> list[PackedFile]:
    """For a format that has an unpacker."""
    with failing_clearly(name):
        return list(resolve_name(f"pincite.reading.{require_format(name).unpacker}")(data, name, limits))


@contextmanager
def failing_clearly(name: str) -> Iterator[None]:
    try:
        yield
    except (DocumentError, MemoryError, ImportError):
        raise
    except RecursionError as error:
        raise DocumentError(f"{name} is nested too deeply to be read: save it as a PDF.") from error
    except Exception as error:  # each library has its own ways to fail on a damaged file
        raise DocumentError(
            f"{name} is damaged or too complex to be read: open it, and save a new copy."
        ) from error


def _is_lock(name: str) -> bool:
    return name.rpartition("/")[2].startswith(_LOCK_PREFIX)
