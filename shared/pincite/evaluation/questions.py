"""A file of questions with their right pages or answers: one JSON object a line."""

import json
from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel, Field, PositiveInt, ValidationError, field_validator, model_validator

from pincite.errors import InvalidRequestError
from pincite.text.decoding import decode_text

NOT_ANSWERABLE = "Not answerable"


class LabelledQuestion(BaseModel):
    document: str = Field(min_length=1)
    question: str = Field(pattern=r"\S")
    pages: list[PositiveInt] = []
    answer: str = ""
    answerable: bool = True

    @property
    def gold(self) -> str:
        """Empty if only its pages are known."""
        return self.answer if self.answerable else NOT_ANSWERABLE

    @field_validator("answer", mode="before")
    @classmethod
    def _as_text(cls, value: Any) -> str:
        return gold_text(value)

    @field_validator("pages", mode="before")
    @classmethod
    def _one_page_or_none(cls, value: Any) -> Any:
        return [] if value is None else [value] if isinstance(value, int | str) else value

    @model_validator(mode="after")
    def _can_be_measured(self) -> Self:
        if means_no_answer(self.answer):
            self.answerable = False
        if not self.pages and not self.gold:
            raise ValueError('a question needs its "pages", its "answer", or "answerable": false')
        return self


def gold_text(answer: Any) -> str:
    """Any JSON value as the text that an answer is graded against."""
    match answer:
        case None:
            return ""
        case str():
            return answer.strip()
        case bool():
            return "Yes" if answer else "No"
        case list():
            return "; ".join(filter(None, map(gold_text, answer)))
    return json.dumps(answer, ensure_ascii=False)


def means_no_answer(gold: str) -> bool:
    return gold.strip().rstrip(".").casefold() == NOT_ANSWERABLE.casefold()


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
