from pydantic import BaseModel, Field

from pincite.models.answers import Answer


class TabulatedCell(BaseModel):
    value: str | None = Field(None, description="Null where there is no answer.")
    verdict: str = Field(description="Quoted, Supported, Doubtful, Partly supported, Not supported...")
    answer: Answer | None = Field(None, description="Null only with an `error`.")
    error: str | None = None


class TabulatedRow(BaseModel):
    name: str
    document_id: str
    cells: list[TabulatedCell] = Field(description="One for each question.")


class Tabulation(BaseModel):
    questions: list[str]
    rows: list[TabulatedRow]

    @property
    def errors(self) -> list[str]:
        return [cell.error for row in self.rows for cell in row.cells if cell.error]
