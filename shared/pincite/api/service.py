"""The service itself: whether it runs, how to sign in, and its description."""

from typing import Any

from fastapi import APIRouter, Request

from pincite.api.callers import MAY_READ_OR_WRITE, MAY_WRITE, ServedLibrary, ThisServer
from pincite.api.shapes import CognitoClient, Health, SignIn
from pincite.models.documents import Check, Document, Listing

router = APIRouter(tags=["service"])


@router.get("/health")
async def health() -> Health:
    """Touches no store, so a monitor never wakes a sleeping index."""
    return Health()


@router.get("/sign-in")
async def sign_in(server: ThisServer) -> SignIn:
    """What the web page needs to sign someone in."""
    domain, client_id = server.settings.cognito_domain, server.settings.cognito_client_id
    return SignIn(cognito=CognitoClient(domain=domain, client_id=client_id) if domain and client_id else None)


@router.get("/doctor", dependencies=[MAY_WRITE])
def doctor(library: ServedLibrary) -> Listing[Check]:
    """Checks every document against the index and the files, and tries each model."""
    return Listing(items=library.diagnose())


@router.post("/doctor/repair", dependencies=[MAY_WRITE])
def repair(library: ServedLibrary) -> Listing[Document]:
    """Starts to rebuild what the stores have lost. A document that cannot be rebuilt has an `error`."""
    return Listing(items=library.repair(wait=False))


@router.get("/openapi.json", dependencies=[MAY_READ_OR_WRITE])
def openapi(request: Request) -> dict[str, Any]:
    description: dict[str, Any] = request.app.openapi()
    return description
