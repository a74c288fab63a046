"""Evidence that is no slice of a document's text: a picture, or what a query or a count came to."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property

from pincite.models.citations import Citation
from pincite.models.queries import QueryResult

_FEW_ROWS = 3
"""A result that rests on no more rows cites them too."""
_MOST_CITED_FOR_A_ROW = 12


@dataclass(frozen=True, eq=False)
class View:
    """A page, or a region of one, that a model was shown as a picture."""

    citation: Citation
    is_glance: bool = False
    """It was shown small, beside other pages."""

    def narrowed(self, region: Sequence[float]) -> "View":
        """`region` is left, top, right and bottom, in fractions of this view."""
        box = self.citation.boxes[0]
        width, height = box.right - box.left, box.bottom - box.top
        left, right = (round(box.left + width * each, 4) for each in region[::2])
        top, bottom = (round(box.top + height * each, 4) for each in region[1::2])
        box = box.model_copy(update={"left": left, "top": top, "right": right, "bottom": bottom})
        return replace(self, citation=self.citation.model_copy(update={"boxes": [box]}))


@dataclass(frozen=True, eq=False)
class Result:
    """Of a query, or of counting where some words stand."""

    request: str
    """The SQL, or the same in words."""
    table: QueryResult
    is_whole: bool = True
    """It takes every row or page into account, and all of it is here."""

    @cached_property
    def rows(self) -> list["ResultRow"]:
        return [ResultRow(self, at) for at in range(len(self.table.rows))]

    @property
    def citations(self) -> list[Citation]:
        """Of it as a whole."""
        tables = [each for each in self.table.citations if each.query]
        is_short = len(self.table.citations) - len(tables) <= _FEW_ROWS
        return self.table.citations if is_short and len(self.rows) < 2 else tables


@dataclass(frozen=True, eq=False)
class ResultRow:
    result: Result
    at: int

    @property
    def texts(self) -> list[str]:
        values = self.result.table.rows[self.at]
        return [
            f"{Decimal(str(v)):f}" if isinstance(v, float) else "" if v is None else str(v) for v in values
        ]

    @property
    def citations(self) -> list[Citation]:
        """Its result's, and those of its own cells unless they are many."""
        table, whole = self.result.table, self.result.citations
        own = [table.citations[number - 1] for number in table.row_citations[self.at]]
        return whole + (own[:_MOST_CITED_FOR_A_ROW] if len(own) <= _FEW_ROWS or not whole else [])
