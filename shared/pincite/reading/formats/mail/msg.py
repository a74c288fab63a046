"""Outlook's .msg files, which are put together as an ordinary mail and read as one."""

from collections.abc import Iterator
from dataclasses import replace
from email.message import EmailMessage
from email.parser import BytesParser
from email.utils import format_datetime
from io import BytesIO

from olefile import OleFileIO
from oxmsg import Message
from oxmsg.attachment import Attachment
from oxmsg.properties import Properties
from oxmsg.recipient import Recipient
from oxmsg.storage import Storage, Stream

from pincite.errors import DocumentError
from pincite.models.packed_files import PackedFile
from pincite.models.pages import DocumentText
from pincite.reading.formats.mail.eml import attached_files, read_mail
from pincite.reading.formats.office.archives import COMPOUND_FILE, damaged
from pincite.settings.limits import Limits
from pincite.text.decoding import decode_text

# The numbers of MAPI's properties.
_SENDER_NAME, _SENDER_ADDRESSES, _RECIPIENT_TYPE, _DELIVERED = 0x0C1A, (0x5D01, 0x0C1F), 0x0C15, 0x0E06
_BODY, _HTML, _RTF, _NARROW_TEXT = 0x1000, 0x1013, 0x1009, 0x1E
_FILE_NAMES, _CONTENT_ID = (0x3707, 0x3704, 0x3001), 0x3712
_RECIPIENTS = {"To": 1, "Cc": 2}
_PROPERTIES, _ATTACHED_MAIL = "__properties_version1.0", "__substg1.0_3701000D"
_PICTURES = (".png", ".jpg", ".jpeg", ".gif")


def read_outlook_mail(data: bytes, name: str, limits: Limits) -> DocumentText:
    return read_mail(_converted(data, name, limits), name, limits)


def outlook_attachments(data: bytes, name: str, limits: Limits) -> Iterator[PackedFile]:
    return attached_files(_converted(data, name, limits), name, limits)


def _converted(data: bytes, name: str, limits: Limits) -> bytes:
    if not data.startswith(COMPOUND_FILE):  # other programs save ordinary mail as .msg too
        return data
    file = OleFileIO(BytesIO(data))
    if not file.exists(_PROPERTIES):
        raise damaged(name)
    # Streams may share sectors and so be far larger than the file, and the library loads them all.
    if sum(file.get_size(each) for each in file.listdir()) > limits.max_unpacked_bytes:
        raise DocumentError(f"{name} unpacks to more than the limit of {limits.max_unpacked_bytes:,} bytes.")
    storage = Storage.from_ole(file)
    if any((each.file_name or "").endswith(".rpmsg") for each in Message(storage).attachments):
        raise DocumentError(f"{name} is protected by rights management: ask its sender for an open copy.")
    return _as_mail(storage, name, limits)


def _as_mail(storage: Storage, name: str, limits: Limits) -> bytes:
    source = Message(storage)
    # The headers are written as text, since addresses are often too malformed for the `email` package.
    headers = "".join(f"{key}: {' '.join(value.split())}\n" for key, value in _headers(source) if value)
    if ".smime" in source.message_class.lower() and source.attachment_count == 1:
        return headers.encode(errors="replace") + _signed_or_sealed(source.attachments[0].file_bytes or b"")
    mail, html = EmailMessage(), _html_body(source).strip()
    mail.set_content(html or _plain_body(storage, name, limits), "html" if html else "plain", cte="base64")
    for each in storage.iter_attachment_storages():
        _attach(mail, each, name, limits)
    return headers.encode(errors="replace") + mail.as_bytes()


def _signed_or_sealed(content: bytes) -> bytes:
    """Outlook stores the whole body of a signed or encrypted mail, with headers, as its only attachment."""
    is_signed = BytesParser().parsebytes(content, headersonly=True).get_content_maintype() == "multipart"
    return content if is_signed else b"Content-Type: application/pkcs7-mime\n\n"


def _headers(source: Message) -> Iterator[tuple[str, str]]:
    """Prefers the headers that the mail was sent with, whose date is in the sender's time zone."""
    sent = {key.lower(): str(value) for key, value in source.message_headers.items()}
    properties = source.properties
    sender = _address(_first(properties, _SENDER_NAME), _first(properties, *_SENDER_ADDRESSES))
    yield "From", sent.get("from") or sender or source.sender or ""
    for header, kind in _RECIPIENTS.items():
        people = [
            _address(each.name, each.email_address) for each in source.recipients if _kind(each) == kind
        ]
        yield header, ", ".join(people) or sent.get(header.lower(), "")
    moment = source.sent_date or properties.date_prop_value(_DELIVERED)
    yield "Date", sent.get("date") or (format_datetime(moment) if moment else "")
    yield "Subject", source.subject.rstrip("\0")


def _kind(recipient: Recipient) -> int:
    return (recipient.properties.int_prop_value(_RECIPIENT_TYPE) or 1) & 3  # the other bits are flags


def _first(properties: Properties, *numbers: int) -> str:
    return next(filter(None, map(properties.str_prop_value, numbers)), "").rstrip("\0")


def _address(name: str, address: str) -> str:
    """Within a company the address is an Exchange path, which means nothing to a person and is dropped."""
    name, address = name.rstrip("\0"), address.rstrip("\0") if "@" in address else ""
    return f"{name} <{address}>" if name and address and name != address else name or address


def _html_body(source: Message) -> str:
    try:
        return source.html_body or ""
    except UnicodeDecodeError:  # the declared code page is sometimes wrong
        return decode_text(source.properties.binary_prop_value(_HTML) or b"")


def _plain_body(storage: Storage, name: str, limits: Limits) -> str:
    properties = Message(storage).properties
    try:
        text = _first(properties, _BODY)
    except UnicodeDecodeError:
        text = decode_text(storage.property_stream_bytes(_BODY, _NARROW_TEXT).rstrip(b"\0"))
    if text.strip() or not (rtf := properties.binary_prop_value(_RTF)):
        return text
    from compressed_rtf import decompress

    from pincite.reading.formats.word.rtf import read_rich_text

    return "".join(page.text for page in read_rich_text(decompress(rtf), name, limits).pages)


def _attach(mail: EmailMessage, storage: Storage, name: str, limits: Limits) -> None:
    """An attachment without content, such as a link or an OLE object, is added empty and shows as unread."""
    attachment = Attachment(storage)
    filename = _first(attachment.properties, *_FILE_NAMES)
    content = attachment.file_bytes or b""
    for inner in storage.storages:
        if inner.name == _ATTACHED_MAIL and any(each.name == _PROPERTIES for each in inner.streams):
            content = _as_mail(whole := _as_whole_mail(inner), name, limits)
            filename = f"{Message(whole).subject.strip(chr(0)) or 'forwarded'}.eml"
    id = "".join(_first(attachment.properties, _CONTENT_ID).split()).strip("<>")
    is_picture = (attachment.mime_type or "").startswith("image/") or filename.lower().endswith(_PICTURES)
    mail.add_attachment(
        content,
        maintype="image" if is_picture else "application",
        subtype="octet-stream",
        filename=" ".join(filename.split()) or "unnamed",
        cid=f"<{id}>" if id and is_picture else None,
    )


def _as_whole_mail(inner: Storage) -> Storage:
    """Pads an attached mail's shorter property header, so that the library reads it as a whole mail."""
    streams = tuple(
        Stream(each.path, each.bytes_[:24] + bytes(8) + each.bytes_[24:])
        if each.name == _PROPERTIES
        else each
        for each in inner.streams
    )
    return replace(inner, streams=streams)
