"""Evidence that is not a document's text: a picture, or the result of a query or a count."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property

from pincite.citations.evidence.statements import Statement
from pincite.models.citations import Citation
from pincite.models.queries import QueryResult

_FEW_ROWS = 3
"""A result that comes from at most this many rows cites those rows too."""


@dataclass(frozen=True, eq=False)
class ShownImage:
    """A page, a picture in a file, or a region of either, that a model was shown."""

    citation: Citation
    is_glance: bool = False
    """The picture was shown small, among several."""

    def narrowed(self, region: Sequence[float]) -> "ShownImage":
        """`region` is left, top, right and bottom, in fractions of this view."""
        box = self.citation.region
        width, height = box.right - box.left, box.bottom - box.top
        left, right = (round(box.left + width * each, 4) for each in region[::2])
        top, bottom = (round(box.top + height * each, 4) for each in region[1::2])
        box = box.model_copy(update={"left": left, "top": top, "right": right, "bottom": bottom})
        field = "boxes" if self.citation.boxes else "picture_boxes"
        return replace(self, citation=self.citation.model_copy(update={field: [box]}))


@dataclass(frozen=True, eq=False)
class Result:
    """The result of a `query`, or the counts of a `find`."""

    request: str
    """The SQL, or a description of the `find`."""
    table: QueryResult
    is_whole: bool = True
    """Every row or page was taken into account, and the result was not cut."""
    is_cut: bool = False
    """The result has more rows than are held here."""

    @cached_property
    def rows(self) -> list["ResultRow"]:
        return [ResultRow(self, at) for at in range(len(self.table.rows))]

    @cached_property
    def citations(self) -> list[Citation]:
        """The citations of the result as a whole."""
        tables = self.table.table_citations
        is_short = len(self.table.citations) - len(tables) <= _FEW_ROWS
        return self.table.citations if is_short and len(self.rows) < 2 else tables


@dataclass(frozen=True, eq=False)
class ResultRow:
    result: Result
    at: int

    @cached_property
    def statement(self) -> Statement:
        return Statement("\t".join(self.texts))

    @cached_property
    def texts(self) -> list[str]:
        values = self.result.table.rows[self.at]
        return [
            f"{Decimal(str(v)):f}" if isinstance(v, float) else "" if v is None else str(v) for v in values
        ]

    @property
    def citations(self) -> list[Citation]:
        """A grouped row cites its group. Any other row cites the whole result and its own cells."""
        own = self.result.table.citations_of(self.at)
        return own if any(each.query for each in own) else self.result.citations + own
