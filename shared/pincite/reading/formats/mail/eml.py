"""Mail, which is cited by sender, date and line. Its attachments follow it, each in its own terms."""

from collections.abc import Sequence
from contextlib import suppress
from email import message_from_bytes, policy
from email.message import EmailMessage
from email.utils import parsedate_to_datetime

from pincite.errors import DocumentError
from pincite.models.pages import DocumentMap, DocumentText, Region, Section, Sheet
from pincite.reading.characters import UNKNOWN
from pincite.reading.file_formats import format_of, read_whole
from pincite.reading.formats.left_out import LeftOut, Unread
from pincite.reading.formats.mail.bodies import HEADERS, formatted_turns, plain_turns
from pincite.reading.formats.mail.quotes import Writer
from pincite.reading.formats.mime_parts import (
    LONGEST_NAME,
    attached,
    header,
    is_body,
    is_decoration,
    leaves_of,
    text_of,
)
from pincite.reading.text_files import too_much_text
from pincite.reading.warnings import about_unread
from pincite.settings.limits import Limits

_UNDECODED = f"Some characters could not be decoded, and stand as {UNKNOWN}."
_MOST_ATTACHMENTS = 100
_ENCRYPTED = ("multipart/encrypted", "application/pkcs7-mime", "application/x-pkcs7-mime")


def read_mail(data: bytes, name: str, limits: Limits) -> DocumentText:
    message = message_from_bytes(data.removeprefix(b"\xef\xbb\xbf").lstrip(), policy=policy.default)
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
    parts = [(_origin(message, writer), document) for writer, document in turns]
    own = [sheet for _, document in parts for sheet in document.sheets]
    _count_lines(own)
    warnings += [_UNDECODED] * any(UNKNOWN in sheet.text for sheet in own) + left_out.about_text()
    shown, unread = "".join(map(text_of, bodies)), list[str]()
    for part in (each for each in leaves if each not in bodies and not is_decoration(each, shown)):
        with left_out.unread.if_it_fails("an attachment"):
            filename, content = attached(part)
            file_format = format_of(filename)
            if not (file_format and file_format.reader) or len(parts) - len(turns) >= _MOST_ATTACHMENTS:
                unread.append(filename)
                continue
            try:
                document = read_whole(content, filename, limits)
            except DocumentError as error:
                warnings.append(f"An attachment was not read. {error}")
                continue
            parts.append((f'attachment "{filename}"', document))
            warnings += [f'Attachment "{filename}": {each}' for each in document.warnings]
            warnings += [
                f'Attachment "{filename}", slide {each.page_number}: {each.reason}'
                for each in document.unread
            ]
        if sum(each.map.sheet_ends[-1] for _, each in parts if each.sheets) > most:
            raise DocumentError(too_much_text(name, most))
    if sum(len(sheet.text) for sheet in own) > most:
        raise DocumentError(too_much_text(name, most))
    warnings += left_out.unread.warnings()
    sheets, sections = _joined(parts)
    document_map = DocumentMap(
        kind="eml",
        title=header(message, "Subject")[: 2 * LONGEST_NAME],
        sheet_ends=[sheet.end_position for sheet in sheets],
        sections=sections,
    )
    return DocumentText(
        document_map, sheets, [], warnings + about_unread("Files attached to the mail", unread)
    )


def _origin(message: EmailMessage, quoted: Writer | None) -> str:
    """ "from Ada Okafor, 2024-03-05", or "from Ben Ito, 2024-03-04, quoted by Ada Okafor"."""
    sender = header(message, "From")
    sender = (sender.partition("<")[0].strip('" ') or sender.strip("<>"))[:LONGEST_NAME]
    if quoted:
        named = f"from {quoted.name or 'an unnamed source'}"
        return ", ".join(filter(None, (named, quoted.sent, f"quoted by {sender}" if sender else "quoted")))
    sent = ""
    with suppress(ValueError, OverflowError):
        sent = parsedate_to_datetime(header(message, "Date")).date().isoformat()
    return ", ".join(filter(None, (sender and f"from {sender}", sent))) or "message"


def _count_lines(sheets: Sequence[Sheet]) -> None:
    """From the first header."""
    line = 1
    for sheet in sheets:
        sheet.line_number, line = line, line + sheet.text.count("\n")


def _joined(parts: Sequence[tuple[str, DocumentText]]) -> tuple[list[Sheet], list[Section]]:
    sheets: list[Sheet] = []
    sections: list[Section] = []
    for origin, document in parts:
        shift = sheets[-1].end_position if sheets else 0
        sections += [Section(name="", level=1, start_position=shift)] if sections else []
        for section in document.map.sections:
            section.start_position += shift
        for sheet in document.sheets:
            spans: list[Sheet | Region] = [sheet, *sheet.regions]
            for each in spans:
                each.start_position += shift
                each.end_position += shift
            # The mail has no pages, so an attachment's slide is only named.
            slide = f"slide {sheet.page_number}" if sheet.page_number else None
            sheet.detail = ", ".join(filter(None, (origin, sheet.detail, slide)))
            sheet.page_number, sheet.is_slide = None, False
        sections += document.map.sections
        sheets += [sheet for sheet in document.sheets if sheet.text]
    return sheets, sections
