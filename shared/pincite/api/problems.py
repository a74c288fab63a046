"""The one place where errors become HTTP statuses and `application/problem+json`."""

import logging
import traceback
from http import HTTPStatus

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import BaseModel, Field
from starlette.exceptions import HTTPException

from pincite import errors

MEDIA_TYPE = "application/problem+json"
logger = logging.getLogger(__name__)


class UnauthorizedError(errors.PinciteError):
    code = "unauthorized"


_STATUSES: dict[type, int] = {
    errors.InvalidRequestError: 400,
    UnauthorizedError: 401,
    errors.ForbiddenError: 403,
    errors.NotFoundError: 404,
    errors.ConflictError: 409,
    errors.EmbedderMismatchError: 409,
    errors.GoneError: 410,
    errors.TooLargeError: 413,
    errors.DocumentError: 422,
    errors.ModelError: 502,
    errors.UnavailableError: 503,
}
_HEADERS = {401: {"WWW-Authenticate": "Bearer"}, 503: {"Retry-After": "5"}}
_ROUTING_PROBLEMS = {
    404: ("not_found", "There is nothing at this address."),
    405: ("method_not_allowed", "This address does not take that method."),
}


class Problem(BaseModel):
    """An error, as RFC 9457 describes it."""

    title: str
    status: int
    code: str = Field(description="Stable, for programs.")
    detail: str = Field(description="One plain sentence for the user.")

    @classmethod
    def of(cls, status: int, code: str, detail: str) -> "Problem":
        # A detail may repeat the caller's text, and JSON can carry half of a surrogate pair.
        detail = detail.encode(errors="replace").decode()
        return cls(title=HTTPStatus(status).phrase, status=status, code=code, detail=detail)

    def response(self) -> JSONResponse:
        return JSONResponse(self.model_dump(), self.status, _HEADERS.get(self.status), MEDIA_TYPE)


def problem_for(error: Exception) -> Problem:
    """The reply for an error. A bug is logged without its message, which could quote a document."""
    if not isinstance(error, errors.PinciteError):
        frames = "".join(traceback.format_tb(error.__traceback__))
        logger.error("A request failed with %s\n%s", type(error).__qualname__, frames)
        return Problem.of(500, "internal_error", "Something went wrong on the server; its log says where.")
    status = next((_STATUSES[kind] for kind in type(error).__mro__ if kind in _STATUSES), 500)
    if status >= 500:
        logger.warning("A request failed with %s", error.code)
    return Problem.of(status, error.code, str(error))


def handle_errors(app: FastAPI) -> None:
    """Turns FastAPI's own refusals into problems. `Guard` handles every other error."""

    @app.exception_handler(RequestValidationError)
    async def invalid(request: Request, error: RequestValidationError) -> JSONResponse:
        first = error.errors()[0]
        if first["type"] == "json_invalid" or tuple(first["loc"]) == ("body",):
            detail = "The body must be JSON of the documented shape, sent as application/json."
        else:
            detail = f"{'.'.join(map(str, first['loc'][1:]))}: {first['msg'].removeprefix('Value error, ')}."
        return Problem.of(400, errors.InvalidRequestError.code, detail).response()

    @app.exception_handler(HTTPException)
    async def refused(request: Request, error: HTTPException) -> JSONResponse:
        if isinstance(error.__cause__, errors.PinciteError):  # raised while the body was being read
            return problem_for(error.__cause__).response()
        unreadable = (errors.InvalidRequestError.code, "The request's body could not be read.")
        response = Problem.of(
            error.status_code, *_ROUTING_PROBLEMS.get(error.status_code, unreadable)
        ).response()
        response.headers.update(error.headers or {})
        return response
