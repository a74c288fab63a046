"""The step from search results to an Answer, taken either by quoting or by a language model."""

from collections.abc import Generator, Sequence
from concurrent.futures import Future
from dataclasses import dataclass
from typing import Protocol

from pincite.citations.evidence.passages import LoadedPassage
from pincite.models.answers import Answer, ChatEvent, References
from pincite.models.chunks import Source
from pincite.models.conversations import Turn
from pincite.models.versions import DocumentRecord
from pincite.search.product_focus import ProductFocus
from pincite.toolbox.workspace import Workspace


@dataclass(frozen=True)
class Retrieval:
    """A question, and what was found for it."""

    workspace: Workspace
    question: str
    query: str
    """The question, made to stand alone."""
    history: Sequence[Turn]
    sources: list[Source]
    passages: Future[list[LoadedPassage]]
    """The sources with their pages."""
    documents: Sequence[DocumentRecord]
    """The documents in scope: all of them, unless there are hundreds."""
    references: References
    deadline: float
    products: Sequence[ProductFocus] = ()
    """The product that was chosen, or those that the question names."""
    is_brief: bool = False
    """The answer is also wanted in a few words."""


class Answerer(Protocol):
    @property
    def name(self) -> str: ...

    def answer(self, retrieval: Retrieval) -> Generator[ChatEvent, None, Answer]:
        """Yields provisional text and progress."""
