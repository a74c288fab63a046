"""Who is calling, and what they may do."""

import json
import re
import secrets
from collections.abc import Awaitable, Callable, Collection
from dataclasses import dataclass
from typing import Annotated, Any, Literal
from urllib.parse import quote

from fastapi import Depends, Header, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from pydantic import BaseModel, Field, SecretStr

from pincite.api.problems import UnauthorizedError
from pincite.api.tickets import Tickets
from pincite.errors import ConfigurationError, ForbiddenError
from pincite.library.local import Pincite
from pincite.models.access import ADMINS, GROUP, READERS, WRITERS
from pincite.ports.stores import Presigner
from pincite.settings import Settings

Right = Literal["read", "write"]
LOCAL_USER = "local"
_GROUP_RIGHTS: dict[str, list[Right]] = {
    ADMINS: ["read", "write"],
    WRITERS: ["read", "write"],
    READERS: ["read"],
}
_SCOPE_RIGHTS: dict[str, Right] = {"pincite/read": "read", "pincite/write": "write"}
_BEARER = HTTPBearer(
    auto_error=False,
    scheme_name="token",
    description="On AWS, a Cognito access token. With `pincite serve`, PINCITE_TOKEN or a user's.",
)


class Caller(BaseModel):
    user: str = Field(description="Whose conversations and preferences these are.")
    rights: list[Right]
    groups: list[str] = Field([], description="What access rules go by. `admins` see all, and change rules.")

    @classmethod
    def of_groups(cls, user: str, groups: list[str]) -> "Caller":
        rights = next((rights for group, rights in _GROUP_RIGHTS.items() if group in groups), [])
        return cls(user=user, rights=rights, groups=groups)


@dataclass(frozen=True)
class Served:
    """All that the app keeps. It holds no library, so a route gets one only by saying for whose groups."""

    settings: Settings
    presigner: Presigner | None
    tickets: Tickets
    seen_by: Callable[[Collection[str]], Pincite]


async def _served(request: Request) -> Served:
    served: Served = request.app.state.served
    return served


ThisServer = Annotated[Served, Depends(_served)]


async def _identify(
    request: Request,
    server: ThisServer,
    credentials: Annotated[HTTPAuthorizationCredentials | None, Depends(_BEARER)],
    x_pincite_visitor: Annotated[
        str | None,
        Header(
            pattern=r"^[A-Za-z0-9_-]{16,64}$",
            description="Keeps apart the conversations of people who share a token. Make it unguessable.",
        ),
    ] = None,
) -> Caller:
    settings = server.settings
    if settings.auth == "gateway":
        caller = _from_claims(_claims(request), settings)
    else:
        caller = _from_token(credentials.credentials if credentials else "", settings)
    if x_pincite_visitor:
        caller.user += f"/{x_pincite_visitor}"
    return caller


SignedIn = Annotated[Caller, Depends(_identify)]


def _seen_library(server: ThisServer, caller: SignedIn) -> Pincite:
    return server.seen_by(caller.groups)


ServedLibrary = Annotated[Pincite, Depends(_seen_library)]
"""The library without the documents that the caller may not see."""


def check_tokens(settings: Settings) -> None:
    """Refuses tokens that would not limit the callers they are meant to."""
    if settings.read_token and not settings.needs_token:
        raise ConfigurationError("PINCITE_READ_TOKEN limits nobody until PINCITE_TOKEN is set too.")
    tokens = [each for each in (settings.token, settings.read_token) if each]
    tokens += [user.token for user in settings.users.values()]
    if settings.users and len(set(tokens)) < len(tokens):
        raise ConfigurationError("Two callers have the same token: give each of PINCITE_USERS their own.")


def _from_token(token: str, settings: Settings) -> Caller:
    def matches(secret: SecretStr | None) -> bool:
        return bool(secret and secrets.compare_digest(token.encode(), secret.get_secret_value().encode()))

    if matches(settings.read_token):
        return Caller.of_groups("reader", [READERS])
    if not settings.needs_token or matches(settings.token):
        return Caller.of_groups(LOCAL_USER, [ADMINS])
    for name, user in settings.users.items():
        if matches(user.token):
            # The name is encoded, so that it cannot equal the administrator's or a "user/visitor" pair.
            return Caller.of_groups(f"user:{quote(name, safe='@ ')}", user.groups)
    raise UnauthorizedError("This server needs its token, sent as `Authorization: Bearer TOKEN`.")


def _claims(request: Request) -> dict[str, Any]:
    """The token's claims. API Gateway verifies them, and Lambda Web Adapter replaces a client's header."""
    try:
        context = json.loads(request.headers["x-amzn-request-context"])
        return dict(context["authorizer"]["claims"])
    except (KeyError, TypeError, ValueError):
        raise UnauthorizedError("Sign in, and send the access token.") from None


def _from_claims(claims: dict[str, Any], settings: Settings) -> Caller:
    if claims.get("token_use") != "access" or not claims.get("sub"):
        raise UnauthorizedError("Send an access token; an ID token is not accepted.")
    if "username" not in claims:
        scopes = str(claims.get("scope", "")).split()
        rights = [right for scope, right in _SCOPE_RIGHTS.items() if scope in scopes]
        return Caller(
            user=claims["sub"], rights=rights, groups=settings.machine_groups.get(claims["sub"], [])
        )
    # Everyone who signs in gets the app client's scopes, so they say nothing about a person.
    return Caller.of_groups(claims["sub"], re.findall(GROUP, str(claims.get("cognito:groups", ""))))


def _needs(*any_of: Right) -> Callable[[Caller], Awaitable[Caller]]:
    async def check(caller: SignedIn) -> Caller:
        if not any(right in caller.rights for right in any_of):
            raise ForbiddenError(f"You do not have the right to {any_of[0]} here: ask an administrator.")
        return caller

    return check


MAY_READ = Depends(_needs("read"))
MAY_WRITE = Depends(_needs("write"))
MAY_READ_OR_WRITE = Depends(_needs("read", "write"))
"""A machine that only uploads still has to see whether its documents arrived."""
ReadingCaller = Annotated[Caller, MAY_READ]
