"""From anydoc's model of a document to our blocks."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

import anydoc

from pincite.errors import DocumentError
from pincite.reading.comments import comment_prefix
from pincite.reading.formats.blocks import Block, Words, are_bold, notes, on_one_line, pictures_among
from pincite.reading.formats.cells import FileCell
from pincite.reading.formats.list_numbers import list_number
from pincite.reading.formats.office.archives import encrypted
from pincite.reading.formats.typeset_tables import table_blocks

COMMENT = "comment:"
"""anydoc has no comments, so one is passed as a note with the id "comment:NUMBER:AUTHOR"."""
_LIST_STYLES = {"lower_alpha": "a", "upper_alpha": "A", "lower_roman": "i", "upper_roman": "I"}


def convert(data: bytes, name: str, file_format: anydoc.Format) -> anydoc.Document:
    # Only anydoc's `to_markdown` functions can send a file to its maker's service. This one cannot.
    try:
        return anydoc.to_document(data, file_format)
    except anydoc.EncryptedError as error:
        raise encrypted(name) from error
    except anydoc.ResourceLimitError as error:
        raise DocumentError(f"{name} is too large or too complex to be read: split it.") from error


def item_labels(items: anydoc.List) -> Iterator[tuple[str, anydoc.ListItem]]:
    for number, item in enumerate(items.items, start=items.start):
        counted = f"{list_number(number, _LIST_STYLES.get(items.marker, '1'))}."
        yield "•" if items.marker == "bullet" else item.marker_label or counted, item


@dataclass
class BlockReader:
    document: anydoc.Document
    picture: Callable[[anydoc.Asset], list[Block]]
    """Gives a picture's blocks, at the size and crop that the file shows."""
    italic_is_raised: bool = False
    has_struck_text: bool = False
    _counts: Counter[str] = field(default_factory=Counter)
    _asides: list[Block] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._notes = {note.id: note for note in self.document.notes}
        self._assets = self.document.assets

    def read(self, parts: Sequence[anydoc.Block], prefix: str = "") -> list[Block]:
        """A note or a picture follows its paragraph or table. `prefix` is a bullet or number."""
        blocks: list[Block] = []
        for part in parts:
            blocks += [*self._own(part, "" if blocks else prefix), *self._asides]
            self._asides = []
        return blocks

    def _own(self, part: anydoc.Block, prefix: str) -> list[Block]:
        if items := part.list:
            return [block for label, item in item_labels(items) for block in self.read(item.blocks, label)]
        if table := part.table:
            return self._table(table)
        if quoted := part.blocks:
            return self.read(quoted, prefix)
        words = Words()
        words.add(part.text or "")
        self._add(words, part.content or [])
        return words.blocks(part.level, prefix)

    def _add(self, words: Words, runs: Sequence[anydoc.Inline]) -> None:
        for run in runs:
            style, text = run.style, run.text or ""
            if style and style.strike:
                self.has_struck_text |= bool(text.strip())
            elif style:
                words.add(text, is_bold=style.bold, is_raised=style.italic and self.italic_is_raised)
            elif note := self._notes.pop(run.note_id or "", None):
                words.add(self._keep(note), is_bold=True, is_raised=True)
            elif run.source and run.source.asset_id is not None:
                self._asides += self.picture(self._assets[run.source.asset_id])
            elif run.kind == "checkbox":
                words.add("☒ " if run.checked else "☐ ")
            else:
                words.add("\n" if run.kind == "line_break" else text)
                self._add(words, run.content or [])

    def _keep(self, note: anydoc.Note) -> str:
        """Queues the note's blocks, and returns its mark for the text."""
        earlier, self._asides = self._asides, []
        text = on_one_line(blocks := self.read(note.blocks))
        if note.id.startswith(COMMENT):
            self._asides = [*earlier, *notes(comment_prefix(note.id.split(":", 2)[2]), text, "comment")]
            return ""
        self._counts[note.kind] += 1
        number = list_number(self._counts[note.kind], "i" if note.kind == "endnote" else "1")
        self._asides = [*earlier, *notes(f"{note.kind.capitalize()} {number}", text, f"{note.kind} {number}")]
        self._asides += pictures_among(blocks)
        return number if number.isdecimal() else f"({number})"

    def _table(self, table: anydoc.Table) -> list[Block]:
        contents, asides = [], []
        for at, row in enumerate(table.grid):
            for column, cell in ((column, slot.cell) for column, slot in enumerate(row)):
                blocks = self.read(cell.blocks) if cell else []
                asides += [block for block in blocks if block.type == "COMMENT"]
                if cell and (own := [block for block in blocks if block.type != "COMMENT"]):
                    contents.append(
                        (FileCell(at, column, "", are_bold(own), cell.row_span, cell.col_span), own)
                    )
        return table_blocks(contents, table.header_rows) + asides
