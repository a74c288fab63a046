"""The routes of library/verbs.py: one for each entry in `VERBS`, and those of chat and the tools."""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import aclosing
from functools import partial
from typing import Any

from fastapi import APIRouter, Request, Response
from fastapi.responses import StreamingResponse
from pydantic import BaseModel
from starlette.requests import ClientDisconnect

from pincite.api.answer_stream import Events, relay
from pincite.api.callers import MAY_READ, Caller, ReadingCaller, ServedLibrary
from pincite.api.problems import problem_for
from pincite.errors import ForbiddenError
from pincite.library.verbs import VERBS, ChatRequest, ToolRequest, Verb, chat_events, tool_verb
from pincite.models.answers import Answer, ChatEvent, Delta, StatusEvent, Step
from pincite.models.tools import ToolName, ToolReply
from pincite.ports.services import Services

router = APIRouter(dependencies=[MAY_READ])
_EVENT_STREAM = "text/event-stream"
_EVENT_NAMES = {StatusEvent: "status", Step: "step", Delta: "delta", Answer: "done"}
# JSON leaves these raw, and some clients (Python's `splitlines`) would break a line at them.
_LINE_BREAKS = {code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}


@router.post(
    "/chat",
    tags=["answers"],
    response_model=Answer,
    responses={200: {"content": {_EVENT_STREAM: {"schema": {"type": "string"}}}}},
)
async def chat(
    body: ChatRequest, request: Request, library: ServedLibrary, caller: ReadingCaller
) -> Answer | Response:
    """Answers a question.

    With `Accept: text/event-stream`: `status`, `step` and `delta`, then `done` (the Answer) or `error`.
    """
    _require_choice(caller, body.model, library.services.settings.model)
    events = relay(partial(chat_events, library.services, body, caller.user))
    if _EVENT_STREAM not in request.headers.get("accept", ""):
        return await _whole_answer(events, request)
    # The status cannot change once the body starts, so wait here for a wrong request to fail.
    first = await anext(events)
    return StreamingResponse(
        _server_events(first, events, library.services),
        media_type=_EVENT_STREAM,
        headers={"X-Accel-Buffering": "no"},
    )


def _add_route(verb: Verb[Any, Any]) -> None:
    # FastAPI learns the body's shape from its annotation, which here is known only at run time.
    def route(body: verb.request, library: ServedLibrary, caller: ReadingCaller) -> Any:  # type: ignore[name-defined]
        _require_choice(caller, getattr(body, "model", None), *verb.readers_models(library.settings))
        return verb.run(library.services, body)

    router.post(
        f"/{verb.path}",
        name=verb.path,
        description=verb.run.__doc__,
        tags=[verb.tag],
        response_model=verb.reply,
    )(route)


for _verb in VERBS:
    _add_route(_verb)


@router.post("/tools/{name}", tags=["answers"])
def use_tool(name: ToolName, body: ToolRequest, library: ServedLibrary) -> ToolReply:
    """Uses one of the answering model's tools."""
    return tool_verb(name).run(library.services, body)


def _require_choice(caller: Caller, model: str | None, *allowed: str) -> None:
    if model and model not in allowed and "write" not in caller.rights:
        raise ForbiddenError("Only a writer may choose the model.")


async def _whole_answer(events: Events, request: Request) -> Answer:
    """Waits for the answer or for the client to leave, whichever comes first."""

    async def last_event() -> Answer:
        async with aclosing(events):
            return await anext(event async for event in events if isinstance(event, Answer))

    answer, departure = asyncio.create_task(last_event()), asyncio.ensure_future(request.receive())
    try:
        await asyncio.wait((answer, departure), return_when=asyncio.FIRST_COMPLETED)
        if not answer.done():
            raise ClientDisconnect
        return answer.result()
    finally:
        answer.cancel()
        departure.cancel()


async def _server_events(
    first: ChatEvent | None, rest: Events, services: Services
) -> AsyncGenerator[str, None]:
    async with aclosing(rest):
        try:
            yield _encode(first)
            async for event in rest:
                yield _encode(event)
        except Exception as error:
            problem = problem_for(error)
            if problem.status >= 500:  # the gateway saw a 200, so nothing else would count it
                services.count("RequestErrors", 1)
            yield _frame("error", problem)


def _encode(event: ChatEvent | None) -> str:
    return ": still working\n\n" if event is None else _frame(_EVENT_NAMES[type(event)], event)


def _frame(name: str, data: BaseModel) -> str:
    return f"event: {name}\ndata: {data.model_dump_json().translate(_LINE_BREAKS)}\n\n"
