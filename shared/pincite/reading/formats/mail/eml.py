"""Mail, which is cited by sender, date and line."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from email import message_from_bytes, policy
from email.message import EmailMessage
from email.utils import parsedate_to_datetime

from pincite.errors import DocumentError
from pincite.models.packed_files import PackedFile
from pincite.models.pages import DocumentMap, DocumentText, StoredPage
from pincite.reading.characters import UNKNOWN
from pincite.reading.concatenation import concatenated
from pincite.reading.formats.left_out import LeftOut, Unread
from pincite.reading.formats.mail.bodies import HEADERS, formatted_turns, plain_turns
from pincite.reading.formats.mail.quotes import Writer
from pincite.reading.formats.mime_parts import (
    LONGEST_NAME,
    attached,
    attachments_among,
    header,
    is_body,
    leaves_of,
)
from pincite.reading.text_files import too_much_text
from pincite.settings.limits import Limits

_UNDECODED = f"Some characters could not be decoded, and stand as {UNKNOWN}."
_ENCRYPTED = ("multipart/encrypted", "application/pkcs7-mime", "application/x-pkcs7-mime")


def read_mail(data: bytes, name: str, limits: Limits) -> DocumentText:
    message = _parsed(data)
    if not any(each in message for each in (*HEADERS, "Content-Type")):
        raise DocumentError(f"{name} is not a mail: it has no sender, date or subject.")
    if message.get_content_type() in _ENCRYPTED:
        raise DocumentError(
            f"{name} is encrypted or sealed: save it from the mail program once it is opened."
        )
    leaves, left_out = list(leaves_of(message)), LeftOut(Unread("in the message"))
    bodies, most = [part for part in leaves if is_body(part)], limits.max_document_characters
    if any(part.get_content_subtype() == "html" for part in bodies):
        turns, warnings = formatted_turns(message, bodies, leaves, name, most, left_out), list[str]()
    else:
        turns, warnings = plain_turns(message, bodies, name, most, left_out)
    for writer, document in turns:
        for page in document.pages:
            page.detail = _origin(message, writer)
    pages, sections = concatenated(document for _, document in turns)
    pages = [page for page in pages if page.text]
    if pages and pages[-1].end_position > most:
        raise DocumentError(too_much_text(name, most))
    _count_lines(pages)
    warnings += [_UNDECODED] * any(UNKNOWN in page.text for page in pages) + left_out.about_text()
    document_map = DocumentMap(
        kind="eml",
        title=header(message, "Subject")[: 2 * LONGEST_NAME],
        page_ends=[page.end_position for page in pages],
        sections=sections,
    )
    return DocumentText(document_map, pages, [], warnings + left_out.unread.warnings())


def attached_files(data: bytes, name: str, limits: Limits) -> Iterator[PackedFile]:
    return map(attached, attachments_among(list(leaves_of(_parsed(data)))))


def _parsed(data: bytes) -> EmailMessage:
    return message_from_bytes(data.removeprefix(b"\xef\xbb\xbf").lstrip(), policy=policy.default)


def _origin(message: EmailMessage, quoted: Writer | None) -> str:
    """Returns "from Ada Okafor, 2024-03-05", or "from Ben Ito, 2024-03-04, quoted by Ada Okafor"."""
    sender = header(message, "From")
    sender = (sender.partition("<")[0].strip('" ') or sender.strip("<>"))[:LONGEST_NAME]
    if quoted:
        named = f"from {quoted.name or 'an unnamed source'}"
        return ", ".join(filter(None, (named, quoted.sent, f"quoted by {sender}" if sender else "quoted")))
    sent = ""
    with suppress(ValueError, OverflowError):
        sent = parsedate_to_datetime(header(message, "Date")).date().isoformat()
    return ", ".join(filter(None, (sender and f"from {sender}", sent))) or "message"


def _count_lines(pages: Sequence[StoredPage]) -> None:
    """Numbers the lines, starting with the first header."""
    line = 1
    for page in pages:
        page.line_number, line = line, line + page.text.count("\n")
