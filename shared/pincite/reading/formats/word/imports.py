"""Web pages and text that a program put into a Word file for Word to convert on opening."""

import re
from email import message_from_bytes, policy

from pincite.reading.formats.blocks import Block
from pincite.reading.formats.left_out import LeftOut
from pincite.reading.formats.mime_parts import body_blocks, is_body, leaves_of, paragraphs
from pincite.reading.formats.web.pages import fragment_blocks
from pincite.text.decoding import decode, decode_web_page

_WEB_ARCHIVE = re.compile(rb"(?:.+\n)*?MIME-Version:", re.IGNORECASE)


def imported_blocks(data: bytes, path: str, left_out: LeftOut) -> list[Block]:
    """Raises for a kind that is not read."""
    if _WEB_ARCHIVE.match(data[:2_000].lstrip()):
        leaves = list(leaves_of(message_from_bytes(data.lstrip(), policy=policy.default)))
        return body_blocks(next(filter(is_body, leaves)), leaves, left_out)
    if path.endswith(".txt"):
        return paragraphs(decode(data).text.replace("\n", "\n\n"))
    text = decode_web_page(data).text
    if not (path.endswith(("htm", "html")) or text.lstrip().startswith("<")):
        raise ValueError("neither text nor a web page")
    return fragment_blocks(text, left_out)
