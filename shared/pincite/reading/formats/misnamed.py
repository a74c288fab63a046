"""An Office file's real format. Exporters often write HTML or CSV, and give it an Office suffix."""

import re
from email import message_from_bytes, policy

from pincite.errors import DocumentError
from pincite.models.pages import FileKind
from pincite.reading.formats.office.archives import COMPOUND_FILE, ZIP_FILE, damaged
from pincite.reading.formats.office.contents import office_suffix
from pincite.settings.limits import Limits
from pincite.text.decoding import decode_text

_KINDS: dict[FileKind, tuple[str, tuple[str, ...]]] = {
    "docx": ("a Word file", (".docx", ".doc", ".odt", ".rtf", ".html", ".txt")),
    "pptx": ("a presentation", (".pptx", ".ppt", ".odp")),
    "xlsx": ("a workbook", (".xlsx", ".xls", ".xlsb", ".ods", ".html", ".csv")),
}
_EXPORTED_AS = (".doc", ".rtf", ".xls")
"""Office opens a web page or plain text that has one of these suffixes."""
_BARE_WORKBOOK = re.compile(rb"\x09[\x00\x02\x04\x08][\x04\x06\x08\x10]\x00")
"""Files of Excel 2 to 4 have no container, and start with this record."""
_WEB_PAGE = re.compile(r"<(?:!doctype html|html|head|body|meta|style|table|div|p|h\d)\b", re.IGNORECASE)
_OFFICE_XML = re.compile(r"<(?:\w+:)?(?:Workbook|wordDocument|package)\s[^>]*xmlns")
_WEB_ARCHIVE = re.compile(r"(?:[\w-]+:.*\n(?:[ \t].*\n)*)*?content-type:\s*multipart/related", re.IGNORECASE)
_SAMPLE_BYTES = 4096


def real_format(data: bytes, name: str, kind: FileKind, limits: Limits) -> tuple[str, bytes]:
    """The suffix that the file should have, and the bytes for that format's reader."""
    if found := office_suffix(data, name, limits):
        suffix = found
    elif data.startswith(ZIP_FILE):
        suffix = f".{kind}"
    elif data.startswith(COMPOUND_FILE):
        raise damaged(name)
    elif (text := data.removeprefix(b"\xef\xbb\xbf").lstrip()).startswith(b"{\\rtf"):
        suffix, data = ".rtf", text
    elif _BARE_WORKBOOK.match(data):
        suffix = ".xls"
    elif data.startswith(b"%PDF-"):
        raise DocumentError(f"{name} is a PDF: give it the ending .pdf.")
    elif name.lower().endswith(_EXPORTED_AS):
        suffix, data = _as_text(data, name, kind)
    else:
        raise damaged(name)
    noun, suffixes = _KINDS[kind]
    if suffix not in suffixes:
        raise DocumentError(f"{name} is not {noun}: give it the ending {suffix}.")
    return suffix, data


def _as_text(data: bytes, name: str, kind: FileKind) -> tuple[str, bytes]:
    opening = decode_text(data[:_SAMPLE_BYTES]).lstrip()
    if _WEB_ARCHIVE.match(opening):
        from pincite.reading.formats.mime_parts import text_of

        parts = message_from_bytes(data.lstrip(), policy=policy.default).walk()
        pages = [text_of(part) for part in parts if part.get_content_type() == "text/html"]
        return ".html", "".join(pages).encode("utf-8-sig", "replace")
    is_markup = opening.startswith("<")
    if is_markup and (_OFFICE_XML.search(opening) or not _WEB_PAGE.search(opening)):
        raise DocumentError(f"{name} is XML despite its name: open it, and save it as .{kind}.")
    return ".html" if is_markup else ".csv" if kind == "xlsx" else ".txt", data
