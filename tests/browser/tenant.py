"""Stand-ins for what surrounds the app on AWS: API Gateway under a stage, Cognito, and S3's POST."""

import hashlib
import json
import secrets
from base64 import b64encode, urlsafe_b64encode
from urllib.parse import urlencode

from starlette.applications import Starlette
from starlette.datastructures import Headers
from starlette.middleware import Middleware
from starlette.middleware.cors import CORSMiddleware
from starlette.responses import HTMLResponse, JSONResponse, RedirectResponse, Response
from starlette.routing import Route

from pincite.api.app import create_app
from tests.api.serving import machine, variant

PAGE_CLIENT, MACHINE_CLIENT, MACHINE_SECRET = "page-client", "widget-client", "widget-secret"
_PUBLIC = ("/", "/v1/health", "/v1/sign-in")


class Tenant:
    """`person` is whoever signs in next."""

    def __init__(self, library, serve, person=None, **settings):
        self.person, self.grants, self.uploads = person, [], []
        self.access_tokens, self.refresh_tokens, self._codes = {}, {}, {}
        self.url = f"{serve(self._gateway)}/live/"
        routes = [
            Route("/oauth2/authorize", self._authorize),
            Route("/oauth2/token", self._token, methods=["POST"]),
            Route("/oauth2/revoke", self._revoke, methods=["POST"]),
            Route("/logout", self._logout),
        ]
        cors = [Middleware(CORSMiddleware, allow_origins=["*"], allow_methods=["POST"])]
        self.cognito = serve(Starlette(routes=routes, middleware=cors))
        self._bucket = serve(Starlette(routes=[Route("/", self._store, methods=["POST"])], middleware=cors))
        settings |= {"auth": "gateway", "cognito_domain": self.cognito, "cognito_client_id": PAGE_CLIENT}
        self._app = create_app(variant(library, {"presigner": self}, **settings))

    def upload_form(self, name, *, max_bytes, expires_in):
        return f"{self._bucket}/", {"key": f"uploads/{name}", "policy": "signed"}

    async def _store(self, request):
        async with request.form() as form:
            if list(form) != ["key", "policy", "file"] or "authorization" in request.headers:
                return Response("<Error/>", 400)
            self.uploads.append((form["key"], await form["file"].read()))
        return Response(status_code=204)

    async def _gateway(self, scope, receive, send):
        stage, _, rest = scope["path"][1:].partition("/")
        path = f"/{rest}"
        claims = self.access_tokens.get(Headers(scope=scope).get("authorization", "").removeprefix("Bearer "))
        public = path in _PUBLIC or path.startswith("/static/") or scope["method"] == "OPTIONS"
        if stage != "live" or not (public or claims):
            refusal = JSONResponse({"code": "unauthorized"}, 401, {"Access-Control-Allow-Origin": "*"})
            return await refusal(scope, receive, send)
        context = json.dumps({"stage": stage} | ({} if public else {"authorizer": {"claims": claims}}))
        headers = [*scope["headers"], (b"x-amzn-request-context", context.encode())]
        return await self._app(scope | {"path": path, "headers": headers}, receive, send)

    async def _authorize(self, request):
        asked = request.query_params
        required = {
            "client_id": PAGE_CLIENT,
            "redirect_uri": self.url,
            "response_type": "code",
            "code_challenge_method": "S256",
        }
        if not required.items() <= dict(asked).items():
            return HTMLResponse("redirect_mismatch", 400)
        code = secrets.token_hex()
        self._codes[code] = asked["code_challenge"]
        return RedirectResponse(f"{self.url}?{urlencode({'code': code, 'state': asked['state']})}", 302)

    async def _token(self, request):
        form = await request.form()
        claims = self._claims_for(form, request.headers.get("authorization"))
        if not claims:
            return JSONResponse({"error": "invalid_grant"}, 400)
        access, refresh = secrets.token_hex(), secrets.token_hex()
        self.grants.append(form["grant_type"])
        self.access_tokens[access] = self.refresh_tokens[refresh] = claims
        identity = urlsafe_b64encode(json.dumps({"email": f"{claims['sub']}@example.com"}).encode())
        id_token = f"header.{identity.decode().rstrip('=')}.signature"
        return JSONResponse(
            {"access_token": access, "id_token": id_token, "refresh_token": refresh, "expires_in": 3600}
        )

    def _claims_for(self, form, authorization):
        if form["grant_type"] == "client_credentials":
            expected = f"Basic {b64encode(f'{MACHINE_CLIENT}:{MACHINE_SECRET}'.encode()).decode()}"
            return authorization == expected and machine(form["scope"])
        if form["client_id"] != PAGE_CLIENT:
            return None
        if form["grant_type"] == "refresh_token":
            return self.refresh_tokens.pop(form["refresh_token"], None)  # rotated: each works once
        verifier = form["code_verifier"]
        challenge = urlsafe_b64encode(hashlib.sha256(verifier.encode()).digest()).decode().rstrip("=")
        proven = 43 <= len(verifier) <= 128 and self._codes.pop(form["code"], None) == challenge
        return proven and form["redirect_uri"] == self.url and self.person

    async def _revoke(self, request):
        self.refresh_tokens.pop((await request.form())["token"], None)
        return Response()

    async def _logout(self, request):
        right = dict(request.query_params) == {"client_id": PAGE_CLIENT, "logout_uri": self.url}
        return HTMLResponse("Signed out" if right else "redirect_mismatch")
