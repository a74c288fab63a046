from typing import TypeAlias

from pydantic import BaseModel, Field

from pincite.models.citations import Citation
from pincite.models.tables import RowKind

ResultValue: TypeAlias = int | float | str | None


class QueryResult(BaseModel):
    columns: list[str]
    rows: list[list[ResultValue]]
    citations: list[Citation] = Field(
        description="One of kind `query` for each table that was read, the cells of up to 100 rows, and one "
        "of kind `query` for each of up to 100 groups."
    )
    row_citations: list[list[int]] = Field(
        [], description="For each row, the numbers of those of its own cells or group, if it has any."
    )
    warnings: list[str] = Field([], description="What could not be used, was left out, or is ambiguous.")

    @property
    def table_citations(self) -> list[Citation]:
        """The citations of whole tables, one for each table that was read."""
        of_rows = {number for own in self.row_citations for number in own}
        return [each for each in self.citations if each.query and each.number not in of_rows]

    def citations_of(self, row: int) -> list[Citation]:
        numbers = self.row_citations[row] if row < len(self.row_citations) else []
        return [each for each in self.citations if each.number in numbers]


class ListedRow(BaseModel):
    kind: RowKind
    page_number: int | None = None
    place: str = Field(description='In words: "page 5" or "Orders!A7:F7".')
    texts: list[str] = Field(description="Its cells, as they are printed.")
    values: list[str | None] = Field(
        description="Digits, an ISO date, `true` or `false`, if surely of its column's type and unit."
    )
