"""A file of questions with their right pages: one JSON object a line."""

from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel, Field, PositiveInt, ValidationError, field_validator, model_validator

from pincite.errors import InvalidRequestError
from pincite.text.decoding import decode_text


class LabelledQuestion(BaseModel):
    document: str = Field(min_length=1)
    question: str = Field(pattern=r"\S")
    pages: list[PositiveInt] = []
    answerable: bool = True

    @field_validator("pages", mode="before")
    @classmethod
    def _one_page_or_none(cls, value: Any) -> Any:
        return [] if value is None else [value] if isinstance(value, int | str) else value

    @model_validator(mode="after")
    def _answer_has_a_page(self) -> Self:
        if self.answerable and not self.pages:
            raise ValueError('a question needs its "pages", or "answerable": false')
        return self


def read_questions(path: Path) -> list[LabelledQuestion]:
    try:
        text = decode_text(path.read_bytes())
    except OSError as error:
        raise InvalidRequestError(f"{path} cannot be read: {error.strerror}.") from error
    # Not splitlines(), which also cuts at separators that JSON allows inside a string.
    lines = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
    questions = [_parse(line, f"{path.name}, line {at}") for at, line in enumerate(lines, 1) if line.strip()]
    if not questions:
        raise InvalidRequestError(f"{path.name} holds no questions.")
    return questions


def _parse(line: str, place: str) -> LabelledQuestion:
    try:
        return LabelledQuestion.model_validate_json(line)
    except ValidationError as error:
        problem = error.errors()[0]
        if problem["type"] in ("json_invalid", "model_type"):
            raise InvalidRequestError(f"{place} is not one whole JSON object.") from error
        field = f'"{problem["loc"][0]}": ' if problem["loc"] else ""
        reason = problem["msg"].removeprefix("Value error, ")
        if problem["type"] == "string_pattern_mismatch":
            reason = "it is empty"
        raise InvalidRequestError(f"{place}: {field}{reason[0].lower()}{reason[1:]}.") from error
