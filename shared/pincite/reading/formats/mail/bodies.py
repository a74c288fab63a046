"""A mail's headers and body as text, divided into turns. A turn is one writer's unbroken text."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from email.message import EmailMessage
from itertools import groupby
from operator import itemgetter

from pincite.errors import DocumentError
from pincite.models.pages import DocumentMap, DocumentText
from pincite.reading.formats.blocks import Block
from pincite.reading.formats.left_out import LeftOut
from pincite.reading.formats.mail.quotes import MailLine, Writer, writers_of
from pincite.reading.formats.mime_parts import body_blocks, header, unflowed
from pincite.reading.formats.writing import Division, DocumentWriter
from pincite.reading.text_files import pages_of, too_much_text, visible

HEADERS = ("From", "To", "Cc", "Date", "Subject")

Turn = tuple[Writer | None, DocumentText]


def plain_turns(
    message: EmailMessage, bodies: Sequence[EmailMessage], name: str, max_characters: int, left_out: LeftOut
) -> tuple[list[Turn], list[str]]:
    """The turns of a plain-text mail, and the warnings about its text."""
    texts = ["\n".join(headers := _headers(message))]
    for part in bodies:
        with left_out.unread.if_it_fails("some text"):
            texts.append(unflowed(part))
    if sum(map(len, texts)) > max_characters:
        raise DocumentError(too_much_text(name, max_characters))
    text, warnings = visible("\n\n".join(texts).replace("\0", " ").removesuffix("\n"))
    lines = text.split("\n")
    writers = writers_of([MailLine(each if at >= len(headers) else "") for at, each in enumerate(lines)])
    turns: list[Turn] = []
    for writer, own in groupby(zip(writers, lines, strict=True), itemgetter(0)):
        pages = list(pages_of("".join(f"{line}\n" for _, line in own)))
        document_map = DocumentMap(kind="eml", page_ends=[page.end_position for page in pages])
        turns.append((writer, DocumentText(document_map, pages, [], [])))
    return turns, warnings


def formatted_turns(
    message: EmailMessage,
    bodies: Sequence[EmailMessage],
    leaves: Sequence[EmailMessage],
    name: str,
    max_characters: int,
    left_out: LeftOut,
) -> list[Turn]:
    blocks: list[Block] = []
    for part in bodies:
        with left_out.unread.if_it_fails("some text"):
            blocks += body_blocks(part, leaves, left_out)
    written = [*((None, Block("TEXT", each)) for each in _headers(message)), *_with_writers(blocks)]
    turns: list[Turn] = []
    for writer, own in groupby(written, itemgetter(0)):
        document = DocumentWriter(name, max_characters)
        document.write(Division([block for _, block in own]))
        turns.append((writer, document.finish("eml", "", [])))
    return turns


def _headers(message: EmailMessage) -> list[str]:
    return [f"{each}: {value}" for each in HEADERS if (value := header(message, each))]


def _with_writers(blocks: Sequence[Block]) -> Iterator[tuple[Writer | None, Block]]:
    """Splits a paragraph where its writer changes. A table may be the header of an earlier message."""
    texts = [[" ".join(row) for row in b.grid.rows] if b.grid else b.text.split("\n") for b in blocks]
    lines = [
        MailLine(
            "" if block.detail == "link" else text, block.quote_depth
        )  # a link's note belongs to the writer of the text before it
        for block, own in zip(blocks, texts, strict=True)
        for text in own
    ]
    writers = iter(writers_of(lines))
    for block, own in zip(blocks, texts, strict=True):
        # the page's detail already says who is quoted
        block = replace(block, detail=None) if block.detail == "quoted" else block
        written = [(next(writers), text) for text in own]
        if block.grid:
            yield written[-1][0], block
        else:
            for writer, part in groupby(written, itemgetter(0)):
                yield writer, replace(block, text="\n".join(text for _, text in part))
