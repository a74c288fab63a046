"""The HTTP app, the same under `pincite serve` and behind API Gateway."""

from typing import Any

from fastapi import FastAPI
from fastapi.middleware.cors import CORSMiddleware

from pincite.api import access, answers, documents, page, personal, products, reports, service, transfers
from pincite.api.callers import Served, check_tokens
from pincite.api.departures import Departures
from pincite.api.guard import Guard
from pincite.api.problems import MEDIA_TYPE, Problem, handle_errors
from pincite.api.tickets import Tickets
from pincite.library.local import Pincite

_PROBLEM = {
    "description": "An error",
    "content": {MEDIA_TYPE: {"schema": {"$ref": "#/components/schemas/Problem"}}},
}


class _App(FastAPI):
    def openapi(self) -> dict[str, Any]:
        description = super().openapi()
        description["components"]["schemas"]["Problem"] = Problem.model_json_schema()
        return description


def create_app(library: Pincite) -> FastAPI:
    """The app runs no ingest jobs: whoever starts it also has the queue worked."""
    services, settings = library.services, library.settings
    check_tokens(settings)
    app = _App(
        title="Pincite",
        summary="Answers about long documents that cite the exact page and the quoted words",
        version="1",
        openapi_url=None,
        redirect_slashes=False,
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.served = Served(settings, services.presigner, Tickets(services.clock), library.seen_by)
    for routes in (access, answers, documents, transfers, products, personal, reports, service):
        app.include_router(routes.router, prefix="/v1", responses={"default": _PROBLEM})
    app.include_router(page.router)
    handle_errors(app)
    app.add_middleware(Departures)
    app.add_middleware(Guard, settings=settings)
    # CORS is outermost, so that a widget on another site can read our errors too.
    app.add_middleware(
        CORSMiddleware,
        allow_origins=settings.cors_origins,
        allow_methods=["GET", "POST", "PUT", "PATCH", "DELETE"],
        allow_headers=["Authorization", "X-Pincite-Password", "X-Pincite-Visitor"],
        max_age=7200,
    )
    return app
