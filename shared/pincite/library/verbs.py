"""The verbs that take one request and give one reply.

Each is a request model, a function that does the work, and a `Verb` that joins the two. A local library calls
the function, a remote one posts the request, and the HTTP app makes a route of each entry in `VERBS`.
The functions' docstrings and the fields' descriptions appear in openapi.json.

The code behind a verb is slow to load, so each function imports its own.
"""

from collections.abc import Callable, Generator
from dataclasses import dataclass
from functools import partial
from typing import Any, Generic, TypeVar
from urllib.parse import quote

from pydantic import BaseModel, ConfigDict, Field

from pincite.library.arguments import RequestT
from pincite.models.answers import Answer, ChatEvent, References
from pincite.models.chunks import Source
from pincite.models.comparisons import Comparison
from pincite.models.queries import QueryResult
from pincite.models.tools import PassagePlace, ToolName, ToolReply
from pincite.ports.services import Services
from pincite.search.scope import Scope
from pincite.settings import Settings
from pincite.settings.chat import OFF

ReplyT = TypeVar("ReplyT", bound=BaseModel)

WHERE = "Conditions on metadata, all of which must hold: `year>=2022`, `company=Acme|Zenith`."
_MOST_COMPARISON_BYTES = 3_000_000
"""A longer comparison comes in pages, because Lambda cuts a response at 6 MB."""


@dataclass(frozen=True)
class Verb(Generic[RequestT, ReplyT]):
    path: str
    """Its route is POST /v1/PATH, which takes the right to read."""
    request: type[RequestT]
    reply: type[ReplyT]
    run: Callable[[Services, RequestT], ReplyT]
    readers_models: Callable[[Settings], tuple[str, ...]] = lambda settings: ()
    """What any caller may give as the request's `model`. Any other takes the right to write."""
    tag: str = "answers"
    """Its section in openapi.json."""


class RequestBody(BaseModel):
    # A misspelt `documents` must not widen a question in silence. Any length rule, even this empty one,
    # makes pydantic refuse half of a surrogate pair, which JSON allows and nothing here could store.
    model_config = ConfigDict(extra="forbid", str_min_length=0)


class ScopedRequest(RequestBody):
    documents: list[str] | None = Field(None, description="Names, ids or folders (`acme/`). Default: all.")
    where: list[str] | None = Field(None, description=WHERE)

    def scope(self, services: Services, product: str | None = None, pages: str | None = None) -> Scope:
        documents, where = self.documents or (), self.where or ()
        return Scope(services, documents=documents, where=where, product=product, pages=pages)


class SearchRequest(ScopedRequest):
    query: str
    k: int = 8
    product: str | None = None
    pages: str | None = Field(None, examples=["24-29, 31"])
    queries: list[str] | None = Field(None, description="Further searches, merged with the query's.")
    model: str | None = Field(None, description="Who plans further searches, if `queries` gives none.")


class Sources(BaseModel):
    sources: list[Source]


def _search(services: Services, request: SearchRequest) -> Sources:
    """The passages that best match a query, best first."""
    from pincite.search.merging import search_all
    from pincite.search.readiness import readiness_of

    scope = request.scope(services, request.product, request.pages)
    planner = request.model or services.settings.rewrite_model
    if planner and not request.queries:
        from pincite.answering.planning.searching import planned_search

        sources = planned_search(scope, request.query, request.k, planner)
    else:
        sources = search_all(scope, [request.query, *(request.queries or ())], request.k)
    if not sources:
        readiness_of(scope, whole=True).require_index()
    return Sources(sources=sources)


class CheckRequest(ScopedRequest):
    text: str
    model: str | None = Field(
        None, description="Who judges meaning, or `off`. Another takes the right to write."
    )


def _check(services: Services, request: CheckRequest) -> Answer:
    """Finds pages for each claim of a text written elsewhere, and says whether they support it."""
    from pincite.answering.checking import check_text

    return check_text(request.scope(services), request.text, request.model)


class QueryRequest(ScopedRequest):
    sql: str = Field(examples=['SELECT sum("Amount") FROM orders_xlsx'])


def _query(services: Services, request: QueryRequest) -> QueryResult:
    """Runs one SELECT over the documents' tables, and cites the rows that it covered."""
    from pincite.querying.running import run_query

    return run_query(request.scope(services), request.sql)


class CompareRequest(RequestBody):
    old: str = Field(description="A name or an id, with `@3` for a version.", examples=["policy.pdf"])
    new: str | None = Field(None, description="Without it, `old` is compared with its previous version.")
    section: str | None = Field(None, description="Only the changes under this heading.")
    figures: bool = Field(False, description="Only the changes of figures and dates.")
    cursor: str | None = Field(None, description="The `next_cursor` of the page before.")


def _compare(services: Services, request: CompareRequest) -> Comparison:
    """What was added, removed, changed or moved, with a citation on each side."""
    from pincite.comparing.running import compare

    old, new, section = request.old, request.new, request.section
    return compare(services, old, new, section, request.figures, request.cursor, _MOST_COMPARISON_BYTES)


SEARCH = Verb("search", SearchRequest, Sources, _search, lambda s: (OFF, s.rewrite_model or s.model))
CHECK = Verb("check", CheckRequest, Answer, _check, lambda s: (OFF, s.judge_model or s.model))
QUERY = Verb("query", QueryRequest, QueryResult, _query)
COMPARE = Verb("compare", CompareRequest, Comparison, _compare, tag="documents")

VERBS: list[Verb[Any, Any]] = [SEARCH, CHECK, QUERY, COMPARE]


# These two have routes of their own in api/answers.py: a tool is named in the path, and an answer streams.


class ToolRequest(ScopedRequest):
    arguments: dict[str, Any] = Field({}, examples=[{"document": "report.pdf", "pages": "3-5"}])
    evidence: dict[int, PassagePlace] = Field(
        {}, description="The passages that `calculate` names by number."
    )


def _use_tool(name: ToolName, services: Services, request: ToolRequest) -> ToolReply:
    from pincite.toolbox.serving import use_tool

    return use_tool(request.scope(services), name, request.arguments, request.evidence)


def tool_verb(name: ToolName) -> Verb[ToolRequest, ToolReply]:
    return Verb(f"tools/{quote(name, safe='')}", ToolRequest, ToolReply, partial(_use_tool, name))


class ChatRequest(ScopedRequest):
    question: str
    product: str | None = Field(None, description="A product's name or id.")
    pages: str | None = Field(None, examples=["24-29, 31"])
    references: References | None = Field(None, description="Default: the caller's preference.")
    conversation_id: str | None = Field(None, description="Default: start a conversation.")
    model: str | None = Field(None, description="Another model than the configured one. Writers only.")
    brief: bool = Field(False, description="Also give the answer in a few words, as `value`.")
    keep: bool = Field(True, description="False leaves it out of the caller's conversations.")


def chat_events(
    services: Services, request: ChatRequest, user: str | None
) -> Generator[ChatEvent, None, None]:
    from pincite.answering.asking import ask

    yield from ask(
        request.scope(services, request.product, request.pages),
        request.question,
        references=request.references,
        model=request.model,
        conversation_id=request.conversation_id,
        user=user,
        brief=request.brief,
        keep=request.keep,
    )
