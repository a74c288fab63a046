"""Serves the web page from the package, under a strict Content-Security-Policy."""

import re
from base64 import b64encode
from functools import cache
from hashlib import sha256
from pathlib import Path
from urllib.parse import urlsplit

from fastapi import APIRouter, Response
from fastapi.responses import HTMLResponse

from pincite.api.callers import Served, ThisServer
from pincite.api.page_bundles import bundle
from pincite.errors import NotFoundError

router = APIRouter(include_in_schema=False)
_FOLDER = Path(__file__).parent.parent / "web"
_MEDIA_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
_STYLE_LINKS = re.compile(r'(?:<link rel="stylesheet" href="static/css/[\w-]+\.css">\s*)+')


@router.get("/")
def page(server: ThisServer) -> HTMLResponse:
    html = _STYLE_LINKS.sub(_one_link, (_FOLDER / "index.html").read_text(encoding="utf-8"))
    html = html.replace('"static/', f'"static/{_files_hash()}/')
    return HTMLResponse(html, headers={"Content-Security-Policy": _policy(html, server)})


@router.get("/static/{path:path}")
def static_file(path: str) -> Response:
    """It never answers 304: API Gateway can turn a streamed reply without a body into a 502."""
    name = path.removeprefix(f"{_files_hash()}/")
    content = _content(name)
    caching = "public, max-age=300" if name == path else "public, max-age=31536000, immutable"
    return Response(content, headers={"Cache-Control": caching}, media_type=_MEDIA_TYPES[Path(name).suffix])


def _one_link(links: re.Match[str]) -> str:
    names = ",".join(re.findall(r"css/([\w-]+)", links[0]))
    return f'<link rel="stylesheet" href="static/css/{names}.css">\n'


def _content(name: str) -> bytes:
    """`css/a,b.css` gives both style sheets. A top-level script comes bundled with its imports."""
    sheets = re.fullmatch(r"css/(.+)\.css", name)
    names = [f"css/{each}.css" for each in dict.fromkeys(sheets[1].split(","))] if sheets else [name]
    if not _files().keys() >= set(names):
        raise NotFoundError("There is no such file: reload the page.")
    if name.endswith(".js") and "/" not in name:
        return _script(name)
    return b"\n".join(_files()[each] for each in names)


@cache
def _script(name: str) -> bytes:
    return bundle(name, _files())


@cache
def _files() -> dict[str, bytes]:
    paths = sorted(path for path in _FOLDER.rglob("*") if path.suffix in _MEDIA_TYPES)
    return {path.relative_to(_FOLDER).as_posix(): path.read_bytes() for path in paths}


@cache
def _files_hash() -> str:
    """It is part of each file's address, so that browsers cache the files until one changes."""
    return sha256(b"".join([*_files().values(), _script("main.js")])).hexdigest()[:12]


def _policy(html: str, server: Served) -> str:
    inline_scripts = re.findall(r"<script>(.*?)</script>", html, re.DOTALL)
    hashes = [f"'sha256-{b64encode(sha256(script.encode()).digest()).decode()}'" for script in inline_scripts]
    directives = {
        "default-src": ["'none'"],
        "script-src": ["'self'", *hashes],
        "style-src": ["'self'"],
        "img-src": ["'self'", "blob:"],
        "connect-src": ["'self'", *_other_origins(server)],
        "base-uri": ["'none'"],
        "form-action": ["'none'"],
        "frame-ancestors": ["'none'"],
        "require-trusted-types-for": ["'script'"],
    }
    return "; ".join(f"{name} {' '.join(sources)}" for name, sources in directives.items())


def _other_origins(server: Served) -> list[str]:
    """Where the page gets its tokens and sends its uploads."""
    urls = [server.settings.cognito_domain]
    if server.presigner:
        urls.append(server.presigner.upload_form("any.pdf", max_bytes=1, expires_in=1)[0])
    return [f"{parts.scheme}://{parts.netloc}" for parts in (urlsplit(url) for url in urls if url)]
