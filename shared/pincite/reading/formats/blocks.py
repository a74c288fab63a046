"""What every structured format is read into: headings, paragraphs, tables and notes, in order."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from pincite.models.pages import RegionType
from pincite.models.pictures import UNCROPPED, Crop, Size
from pincite.reading.characters import as_raised, clean_typed
from pincite.reading.comments import with_prefix
from pincite.reading.formats.grids import Grid
from pincite.reading.formats.pictures import Content, ShownPicture
from pincite.reading.pictures.sizes import is_icon

_LONGEST_HEADING = 200
_LONGEST_UNMARKED_HEADING = 100
_MOST_WORDS_BEFORE_A_STOP = 10
"""A longer text that ends in a full stop is a sentence, even in a heading's style: clauses often use one."""
_LOWEST_LEVEL = 6
_BLANK_LINE = re.compile(r"\n{2,}")
_BRACKETED = re.compile(r"\[(\w{1,3})\]")


@dataclass(frozen=True)
class Block:
    type: RegionType
    text: str = ""
    """For a table: its title, unless the blocks above it give one."""
    level: int | None = None
    grid: Grid | None = None
    is_bold: bool = False
    detail: str | None = None
    """What a citation calls it: "footnote 2"."""
    cell: tuple[int, int] | None = None
    """Its row and column in a worksheet."""
    quote_depth: int = 0
    """How many quotations it stands within."""
    picture: ShownPicture | None = None


@dataclass
class Words:
    """A paragraph that is being built from its runs of text."""

    pieces: list[str] = field(default_factory=list)
    is_bold: bool = True

    def add(self, text: str, *, is_bold: bool = False, is_raised: bool = False) -> None:
        if is_raised and (mark := text.strip()):
            if bracketed := _BRACKETED.fullmatch(mark):
                mark = f"({bracketed[1]})"
            follows_figure = bool(self.pieces) and self.pieces[-1][-1:].isdigit()
            text = text.replace(text.strip(), as_raised(mark, follows_figure or mark[0] == "("))
        self.is_bold &= is_bold or not any(map(str.isalnum, text))
        self.pieces += [text] if text else []

    def add_equation(self, text: str) -> None:
        """Adds a space after a digit, so that 2 and 1/2 do not become 21/2."""
        follows_figure = bool(self.pieces) and self.pieces[-1][-1:].isdigit()
        self.add(" " * (follows_figure and text[:1].isdigit()) + text)

    @property
    def text(self) -> str:
        """The text, with any line breaks that were typed."""
        return "\n".join(clean_typed(line) for line in "".join(self.pieces).split("\n")).strip()

    def blocks(self, level: int | None = None, prefix: str = "") -> list[Block]:
        """A heading if it has a level and is short, or else paragraphs. `prefix` is a bullet or number."""
        if not (text := self.text):
            return []
        text = f"{prefix} {text}".lstrip()
        line = " ".join(text.split())
        is_sentence = line[-1] in ".;" and line.count(" ") >= _MOST_WORDS_BEFORE_A_STOP
        if level and len(line) <= _LONGEST_HEADING and not is_sentence:
            return [Block("TITLE", line, level=min(level, _LOWEST_LEVEL))]
        return [Block("TEXT", each, is_bold=self.is_bold) for each in _BLANK_LINE.split(text)]


def notes(prefix: str, text: str, detail: str, cell: tuple[int, int] | None = None) -> Iterator[Block]:
    """A note's blocks. Each opens with `prefix`, such as "Footnote 2", so that a quote shows what it is."""
    return (
        Block("COMMENT", each, detail=detail, cell=cell) for each in with_prefix(prefix, clean_typed(text))
    )


def picture_block(content: Content, size: Size | None, crop: Crop = UNCROPPED) -> list[Block]:
    """Empty for an icon. The block counts as bold, so that a bold cell with a picture stays bold."""
    return [] if is_icon(size) else [Block("IMAGE", is_bold=True, picture=ShownPicture(content, size, crop))]


def pictures_among(blocks: Iterable[Block]) -> list[Block]:
    return [block for block in blocks if block.picture]


def without_pictures(blocks: Iterable[Block]) -> list[Block]:
    return [block for block in blocks if not block.picture]


def are_bold(blocks: Iterable[Block]) -> bool:
    return all(block.is_bold or block.type == "TITLE" for block in blocks)


def on_one_line(blocks: Sequence[Block]) -> str:
    """The blocks' text on one line, as a table's cell holds it."""
    texts = (
        "; ".join(", ".join(filter(None, row)) for row in block.grid.rows) if block.grid else block.text
        for block in blocks
    )
    return " ".join(" ".join(texts).split())


def has_more_than_page_numbers(margin: str) -> bool:
    """Whether a header or footer, whose numbers were removed, says more than "Page of"."""
    return any(map(str.isalnum, re.sub(r"(?i)\b(?:page|of)\b", "", margin)))


def with_cited_places(blocks: Sequence[Block]) -> list[Block]:
    """Numbers the blocks above the first heading ("paragraph 2"), so that each can be cited."""
    placed, counts = list(blocks), {"paragraph": 0, "table": 0}
    # Many authors use no heading styles, and only set their headings in bold or capitals.
    if sum(block.type == "TITLE" for block in blocks) <= 1:
        placed = [
            replace(block, type="TITLE", text=on_one_line([block]), level=2)
            if _looks_like_heading(block)
            else block
            for block in blocks
        ]
    for at, block in enumerate(placed):
        if block.type == "TITLE":
            break
        if not (block.detail or block.picture):
            counts[noun := "table" if block.grid else "paragraph"] += 1
            placed[at] = replace(block, detail=f"{noun} {counts[noun]}")
    return placed


def _looks_like_heading(block: Block) -> bool:
    text = block.text
    if block.type != "TEXT" or len(text) > _LONGEST_UNMARKED_HEADING or not text[0].isalnum():
        return False
    is_worded = 2 * sum(map(str.isalpha, text)) > len(text)
    return (block.is_bold or text.isupper()) and is_worded and text[-1] not in ".,;!"
