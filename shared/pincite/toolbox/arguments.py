"""What each tool takes. A class's docstring is all that a model is told of its tool."""

from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from pincite.models.comparisons import ChangeKind


def _as_list(value: Any) -> Any:
    return [value] if isinstance(value, str) else value


Texts = Annotated[list[str], BeforeValidator(_as_list)]


class Arguments(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True, str_max_length=4_000)

    @model_validator(mode="before")
    @classmethod
    def _without_blanks(cls, given: Any) -> Any:
        """Some models fill in every argument."""
        return (
            {k: v for k, v in given.items() if v not in (None, "", [])} if isinstance(given, dict) else given
        )


class OfPages(Arguments):
    document: str | None = None
    page: int | None = None
    pages: str | None = Field(None, description='"3-5, 9"')

    @property
    def named(self) -> str | None:
        return ",".join(str(each) for each in (self.page, self.pages) if each is not None) or None


class SearchArguments(Arguments):
    """More passages. Give a query for each fact, in the words that its page would use."""

    queries: Texts = Field(min_length=1, max_length=9)
    documents: Texts = []
    k: int = Field(8, ge=1, le=30)


class OutlineArguments(OfPages):
    """A document's sections, products, tables and pictures, with their pages. Alone: the documents."""


class ReadArguments(OfPages):
    """The whole text of pages, of a section, or of the document, as far as fits. It says what is left."""

    section: str | None = Field(None, description="Its heading.")
    start: int = Field(0, ge=0, description="Where to go on from, as the last read said.")


class FindArguments(Arguments):
    """Every place where a word or phrase stands, with counts. For "all", "how many times" and "none"."""

    words: Texts = Field(min_length=1, max_length=20, description="Each matches from the start of a word.")
    documents: Texts = []
    pages: str | None = None


class LookArguments(OfPages):
    """Pages as pictures: for charts, drawings, photographs, scans, colours, layout, or a garbled table. \
More than 4 pages are shown small, for a survey. Of a file that is no PDF, the pictures in it."""

    picture: int | None = Field(None, description='3 for "picture 3", in a file that is no PDF.')
    region: list[Annotated[float, Field(ge=0, le=1)]] | None = Field(
        None, min_length=4, max_length=4, description="To zoom in: left, top, right, bottom, from 0 to 1."
    )


class QueryArguments(Arguments):
    """One SQLite SELECT over whole tables, to sum, count, rank or filter their rows. Column names take \
double quotes, and dates are ISO text. Sums and rankings leave out rows that are totals. Text in a column of \
numbers is NULL: printed(rowid, 'Column') gives a cell as printed, and figure(rowid, 'Column') the number in \
a text."""

    sql: str
    documents: Texts = []


class CalculateArguments(Arguments):
    """Exact arithmetic: + - * / ^, brackets, abs() and sum(). Name each figure by its evidence, as printed, \
with a cell's row and column: "([3: 90 | Sales, 2023] / [3: 80 | Sales, 2022] - 1) * 100". \
A figure in brackets is negative, and 12% is 12. "[7]" is an earlier calculation."""

    expression: str


class CompareArguments(Arguments):
    """What was changed, added, removed or moved between two documents or versions, with each side as \
evidence. For "what changed" and "what is new"."""

    old: str | None = Field(None, description="Alone: against its previous version. NAME@3 is a version.")
    new: str | None = None
    section: str | None = Field(None, description="Its heading.")
    kind: ChangeKind | None = None
    figures: bool = Field(False, description="Only changes of figures and dates.")
    start: int = Field(0, ge=0, description="Where to go on from, as the last call said.")
