"""The parts of a mail: which are its body, and what each holds."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from email import policy
from email.errors import HeaderParseError
from email.header import decode_header
from email.message import EmailMessage, Message
from functools import partial
from itertools import groupby
from typing import cast
from urllib.parse import unquote

from pincite.models.packed_files import PackedFile
from pincite.reading.characters import clean_typed
from pincite.reading.file_formats import FORMATS, format_of
from pincite.reading.formats.blocks import Block, without_pictures
from pincite.reading.formats.left_out import LeftOut
from pincite.text.decoding import decode_labelled

LONGEST_NAME = 120
_ENCODED_WORDS = re.compile(r"((?:=\?[^?\s]+\?[bq]\?[ ->@-~]*\?=(?: (?==\?))?)+)", re.IGNORECASE)
_PART_ADDRESS = re.compile(r"""(?<=[="'(])cid:[^\s"'<>)]+""")
_SIGNATURES = ("application/pkcs7-signature", "application/x-pkcs7-signature", "application/pgp-signature")


def header(message: EmailMessage, name: str) -> str:
    """A header's decoded text. Addresses are not parsed, since they are often malformed."""
    return _header_words(_raw_header(message, name))


def _raw_header(message: EmailMessage, name: str) -> str:
    raw = next((value for key, value in message.raw_items() if key.lower() == name.lower()), "")
    return " ".join(str(raw).split())


def _header_words(raw: str) -> str:
    """Decodes encoded words. The `email` package knows fewer charset names than mail programs use."""
    words = []
    for at, piece in enumerate(_ENCODED_WORDS.split(raw)):
        # Only Japanese mail has raw escape characters in a header.
        pieces = [(piece.encode(errors="surrogateescape"), "iso-2022-jp" if "\x1b" in piece else "utf-8")]
        if at % 2:
            with suppress(HeaderParseError):
                pieces = [(data, (label or "").partition("*")[0]) for data, label in decode_header(piece)]
        words += [decode_labelled(data, label) for data, label in pieces]
    return clean_typed("".join(words))


def _filename(part: EmailMessage) -> str:
    bare = Message()
    for name in ("Content-Disposition", "Content-Type"):
        # Latin-1 lets the bytes pass through unchanged.
        bare[name] = _raw_header(part, name).encode(errors="surrogateescape").decode("latin-1")
    found = bare.get_param("filename", header="Content-Disposition") or bare.get_param("name") or ""
    if isinstance(found, tuple):
        return clean_typed(decode_labelled(found[2].strip('"').encode("latin-1"), found[0]))
    return _header_words(found.encode("latin-1").decode("ascii", "surrogateescape"))


def leaves_of(part: EmailMessage) -> Iterator[EmailMessage]:
    """The parts that hold content. Of alternative bodies, it keeps the one that a mail program shows."""
    if part.get_content_maintype() != "multipart" or not part.is_multipart():
        yield part
        return
    children = [list(leaves_of(cast(EmailMessage, child))) for child in part.iter_parts()]
    if part.get_content_subtype() == "alternative":
        shown = [each for each in children if any(is_body(leaf) and _has_words(leaf) for leaf in each)]
        yield from (leaf for each in children for leaf in each if not is_body(leaf) or each in shown[-1:])
    else:
        yield from (leaf for each in children for leaf in each)


def is_body(part: EmailMessage) -> bool:
    is_text = (
        part.get_content_type() in ("text/plain", "text/html") or part.get_content_maintype() == "multipart"
    )
    return is_text and not part.is_attachment() and not part.get_filename()


def attachments_among(leaves: Sequence[EmailMessage]) -> Iterator[EmailMessage]:
    """Leaves out signatures, and pictures that an HTML body shows in place."""
    pages = (text_of(each) for each in leaves if is_body(each) and each.get_content_subtype() == "html")
    shown = {unquote(address) for page in pages for address in _PART_ADDRESS.findall(page)}
    for part in leaves:
        is_shown = part.get_content_maintype() == "image" and _address(part) in shown
        if not (is_body(part) or is_shown or part.get_content_type() in _SIGNATURES):
            yield part


def _address(part: EmailMessage) -> str:
    return f"cid:{header(part, 'Content-ID').strip('<>')}"


def _content(part: EmailMessage) -> bytes:
    return cast(bytes, part.get_payload(decode=True) or b"")


def text_of(part: EmailMessage) -> str:
    return decode_labelled(_content(part), part.get_content_charset())


def _has_words(part: EmailMessage) -> bool:
    left_out = LeftOut()
    with left_out.unread.if_it_fails("an alternative, for which another serves"):
        return bool(without_pictures(body_blocks(part, [], left_out)))
    return False


def body_blocks(part: EmailMessage, leaves: Sequence[EmailMessage], left_out: LeftOut) -> list[Block]:
    """`leaves` are searched for the pictures that the body shows."""
    if part.get_content_subtype() != "html":
        return paragraphs(unflowed(part))
    from pincite.reading.formats.web.pages import fragment_blocks

    pictures = {
        address: _content(each)
        for each in leaves
        if each.get_content_maintype() == "image"
        for address in (_address(each), header(each, "Content-Location"))
    }
    return fragment_blocks(text_of(part), left_out, pictures)


def paragraphs(text: str) -> list[Block]:
    lines = map(clean_typed, text.split("\n"))
    return [Block("TEXT", "\n".join(own)) for is_filled, own in groupby(lines, bool) if is_filled]


def attached(part: EmailMessage) -> PackedFile:
    name, kind = _filename(part)[-LONGEST_NAME:].replace("/", "-"), part.get_content_type()
    if kind == "message/rfc822" and part.is_multipart():
        inner = cast(EmailMessage, part.get_payload(0))
        name = name or header(inner, "Subject")[:LONGEST_NAME].replace("/", "-") or "forwarded"
        return PackedFile(f"{name.removesuffix('.eml')}.eml", partial(inner.as_bytes, policy=policy.compat32))
    if not format_of(name):  # the name may be missing, or have no suffix
        ending = next((each.suffixes[0] for each in FORMATS.values() if each.media_type == kind), "")
        is_telling = kind not in ("text/plain", "application/octet-stream")
        name = f"{name or 'unnamed'}{ending}" if ending and is_telling else name or kind
    if part.get_content_maintype() == "text" and part.get_content_charset():
        return PackedFile(name, lambda: text_of(part).encode("utf-8-sig"))
    return PackedFile(name, partial(_content, part))


def unflowed(part: EmailMessage) -> str:
    """In flowed text, a space at the end of a line says that the paragraph goes on."""
    if str(part.get_param("format", "")).lower() != "flowed":
        return text_of(part)
    joint = "" if str(part.get_param("delsp", "")).lower() == "yes" else " "
    lines: list[str] = []
    for line in text_of(part).split("\n"):
        before, words = lines[-1] if lines else "", line.lstrip(">").removeprefix(" ")
        if (
            words
            and before.endswith(" ")
            and before.strip("> ") not in ("", "--")
            and _depth(before) == _depth(line)
        ):
            lines[-1] = before[:-1] + joint + words
        else:
            lines.append(line)
    return "\n".join(lines)


def _depth(line: str) -> int:
    return len(line) - len(line.lstrip(">"))
