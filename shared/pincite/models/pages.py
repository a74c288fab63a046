"""Pages and what lies on them.

Positions count code points in the document's text, from 0, end exclusive.
"""

from bisect import bisect_right
from collections.abc import Sequence
from operator import attrgetter
from typing import Any, Literal, NamedTuple

from pydantic import AliasChoices, BaseModel, ConfigDict, Field, field_validator
from pydantic.json_schema import SkipJsonSchema

from pincite.models.pictures import PictureSource, StoredPicture

RegionType = Literal["TEXT", "TITLE", "TABLE", "IMAGE", "CAPTION", "FORMULA", "COMMENT"]
FileKind = Literal[
    "pdf", "text", "markdown", "docx", "pptx", "xlsx", "csv", "html", "eml", "zip", "png", "jpeg", "tiff"
]
Direction = Literal["right", "left", "down", "up"]


class Box(BaseModel):
    """Fractions of the page as displayed, from its top left."""

    page_number: int
    left: float
    top: float
    right: float
    bottom: float


class MergedCell(BaseModel):
    """A cell that reaches over others, which are left empty. Rows count the region's lines from 0."""

    row: int
    column: int
    last_row: int
    last_column: int


class Table(BaseModel):
    """How to read a TABLE region, whose text has one row a line and one tab-separated field a column."""

    columns: list[str] = Field(description="Each column's whole header, or '' where it has none.")
    header_rows: int = Field(0, description="How many of the region's first lines are its header.")
    caption: str = Field("", description="The title and units that stand with the table.")
    merged: list[MergedCell] = Field([], description="Below the header, where rules show them.")
    groups: list[int] = Field([], description="The lines that sum up, and so head, those below them.")
    values: SkipJsonSchema[list[list[Any]]] = Field([], exclude=True)
    """A workbook's own value of each cell. This and `bold_lines` are stored only in the typed table."""
    bold_lines: SkipJsonSchema[list[int]] = Field([], exclude=True)

    @property
    def context(self) -> str:
        """What a reader needs beside one row to understand it."""
        header = "\t".join(self.columns).rstrip("\t")
        return "\n".join(part for part in (self.caption, header) if part)


class Region(BaseModel):
    type: RegionType
    box: Box | None = Field(description="Null where the file has no page images.")
    start_position: int
    end_position: int
    level: int | None = Field(None, description="A TITLE's rank: 1 is the highest.")
    table: Table | None = None
    detail: str | None = Field(None, description='What a citation calls it: "footnote 2".')
    rows: list[int] = Field([], description="In a spreadsheet, the row of each line.")
    columns: list[int] = Field([], description="In a spreadsheet, the column of each field, from 1.")
    picture: StoredPicture | None = Field(
        None, description="Where the file has no page images: what an IMAGE shows, or the text was read in."
    )
    source: SkipJsonSchema[PictureSource | None] = Field(None, exclude=True)
    """The picture's bytes, which are held only until it is stored."""


class Page(BaseModel):
    page_number: int | None = Field(description="Physical, from 1. Null in a file without pages or slides.")
    page_label: str | None = None
    line_number: int | None = Field(None, description="In a file cited by line, the first held here.")
    is_slide: bool = False
    sheet: str | None = Field(None, description="In a workbook, the name of the worksheet.")
    detail: str | None = Field(None, description="In a mail, its sender and date, or the attachment.")
    attachment: str | None = Field(None, description="The name of the attachment that holds it.")
    attachment_page: int | None = Field(None, description="Its page or slide within that, from 1.")
    start_position: int
    end_position: int
    text: str
    furniture: list[str] = Field([], description="Running headers, footers and page numbers.")
    regions: list[Region] = []


class Run(NamedTuple):
    """Characters that follow each other on one printed line, and their place on the page or picture."""

    start: int
    end: int
    left: float
    top: float
    right: float
    bottom: float
    direction: Direction = "right"
    edges: str = ""
    """Where each word starts and ends along its direction, from `pack_edges`. Empty: evenly spread."""


class StoredPage(Page):
    """A file that has no pages of its own is stored in blocks of whole lines, which count as its pages."""

    runs: list[Run] = []
    margin_lines: list[tuple[int, int]] = []
    """Where each line that is numbered in the margin starts, and its number. 0: text beside no number."""

    @property
    def is_plain(self) -> bool:
        """True for plain lines of text, which have no regions to mark their headings and tables."""
        return self.page_number is None and not self.regions

    def to_page(self) -> Page:
        return Page.model_construct(**{name: getattr(self, name) for name in Page.model_fields})


class UnreadPage(BaseModel):
    page_number: int
    reason: str


class Part(BaseModel):
    """One of the documents that a merged PDF was made from."""

    model_config = ConfigDict(extra="forbid")

    title: str
    first_page: int = Field(ge=1)

    @field_validator("title")
    @classmethod
    def _on_one_line(cls, title: str) -> str:
        return " ".join(title.replace("\x00", "").split())


class Bookmark(BaseModel):
    title: str
    level: int
    page_number: int


class PdfFacts(BaseModel):
    """What a PDF declares about itself."""

    page_count: int
    title: str = ""
    labels: list[str | None] = []
    """Each page's label as the PDF declares it. Empty if it declares none."""
    bookmarks: list[Bookmark] = []
    has_xfa_form: bool = False
    has_files: bool = False
    """True if files may be attached to the PDF or to one of its pages."""


class Section(BaseModel):
    """A heading or a worksheet, which runs until the next one. A nameless one only ends the one before."""

    name: str
    level: int
    start_position: int


class SuppliedRegion(BaseModel):
    """A region found by some other tool."""

    type: RegionType
    box: Box

    @field_validator("box")
    @classmethod
    def _in_fractions(cls, box: Box) -> Box:
        if not (0 <= box.left < box.right <= 1 and 0 <= box.top < box.bottom <= 1):
            raise ValueError("a box is fractions of the page from its top left, each from 0 to 1")
        return box


class Attachment(BaseModel):
    """A file within the document's file: attached to it, packed in it or embedded in it."""

    number: int = Field(description="By which its original is fetched.")
    name: str = Field(description='With the attachments and folders that it lies in: "q1.zip/costs.pdf".')
    kind: FileKind
    first_page: int = Field(description="Among the document's pages, or blocks of lines.")
    page_count: int
    table_scale: int = Field(0, description="The power of ten that most of its tables declare for money.")

    @property
    def pages(self) -> range:
        return range(self.first_page, self.first_page + self.page_count)


class DocumentMap(BaseModel):
    """What holds for a whole version: enough to locate any position without loading other pages."""

    kind: FileKind
    title: str = ""
    page_ends: list[int] = Field(validation_alias=AliasChoices("page_ends", "sheet_ends"))
    """The end position of each page. Formats 1 and 2 store it as `sheet_ends`."""
    labels: list[str | None] = Field([], description="Each page's printed number.")
    parts: list[Part] = []
    bookmarks: list[Bookmark] = []
    sections: list[Section] = []
    table_scale: int = Field(0, description="The power of ten that most of its tables declare for money.")
    table_count: int | None = Field(None, description="Null in formats 1 and 2, which stored no tables.")
    unread_pages: list[UnreadPage] | None = Field(None, description="Null in formats 1 and 2.")
    warnings: list[str] = Field([], description="Kept here too, since a replaced version has no record.")
    attachments: list[Attachment] = []
    """In page order. Files that are cited by page come first, so that page 5 is the fifth one stored."""

    def attachment_at(self, page: int) -> Attachment | None:
        """The attachment that holds that page, counted from 1."""
        after = bisect_right(self.attachments, page, key=attrgetter("first_page"))
        return self.attachments[after - 1] if after and page in self.attachments[after - 1].pages else None

    def kind_at(self, page: int) -> FileKind:
        return (self.attachment_at(page) or self).kind


class DocumentText(NamedTuple):
    """A whole document's text, as reading gives it."""

    map: DocumentMap
    pages: list[StoredPage]
    unread: list[UnreadPage]
    warnings: list[str]
    objects: Sequence[tuple[str, str]] = ()
    """The embedded objects that an Office file shows: each one's path in the file, and its place."""
