from typing import Literal, TypeGuard

from pydantic import BaseModel, Field

EXTRACTIVE = "extractive"
"""The value of `model` for no language model: answers are quotations."""
OFF = "off"


def names_a_model(name: str | None) -> TypeGuard[str]:
    return bool(name) and name not in (OFF, EXTRACTIVE)


class ChatSettings(BaseModel):
    model: str = Field(EXTRACTIVE, description="Who answers: `extractive`, `openai:NAME` or `bedrock:ID`.")
    passages: int = Field(8, ge=1, description="How many passages are retrieved for an answer.")
    citation_style: Literal["markers", "references"] = Field(
        "markers", description="What the prompt asks for: `[1]` markers, or a closing list of pages."
    )
    match_sentences: bool = Field(
        True, description="Cite a sentence that points nowhere to the passage that clearly supports it."
    )
    judge_model: str | None = Field(
        None,
        description="Who judges whether claims mean what their quotes do, or `off`. Default: who answers.",
    )
    judge_seconds: float = Field(
        30, gt=0, description="How long the judge may take for each 20 claims. For a local server: 600."
    )
    top_pages: int = Field(3, ge=1, description="How many pages `references=top` gives.")
    max_answer_tokens: int = Field(
        4_000,
        ge=1,
        description="A model's answer, its reasoning included. A plan, a judgement and product discovery "
        "get what their text needs, and a share of this to think.",
    )
    max_prompt_tokens: int | None = Field(
        None,
        ge=500,
        description="The most that a model is given to read at once. Default: 24,000, or 3,400 for Ollama.",
    )
    whole_scope_tokens: int = Field(
        8_000, ge=0, description="A model is shown all of a scope that is no larger than this."
    )
    max_steps: int = Field(
        20, ge=0, description="How many times the answering model may use a tool. 0: it is offered none."
    )
    max_reading_tokens: int = Field(
        100_000,
        ge=500,
        description="How long tools may make its prompt. `max_prompt_tokens` bounds this too, if it is set.",
    )
    first_word_seconds: float = Field(
        25,
        gt=0,
        description="How long a model's server may take to open its reply. For a local server: 600.",
    )
    answer_seconds: float = Field(
        180,
        gt=0,
        description="How long a whole answer or check may take. Tools get the first half. "
        "For a local server: 1,200.",
    )
    history_turns: int = Field(4, ge=0, description="How many earlier turns a model is shown.")
    conversation_days: float = Field(
        30, gt=0, description="How long a conversation is kept after its last turn."
    )
