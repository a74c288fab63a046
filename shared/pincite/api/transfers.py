"""Uploads and downloads. On AWS they go straight to S3; elsewhere they use this app and a ticket."""

import shutil
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any, BinaryIO
from urllib.parse import quote

from fastapi import APIRouter, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import JSONResponse, StreamingResponse
from starlette.datastructures import UploadFile

from pincite.api.callers import MAY_READ, MAY_WRITE, ServedLibrary, SignedIn, ThisServer
from pincite.api.shapes import AdditionRequest, FileLink, OpenedVersion, Uploaded, UploadRequest
from pincite.errors import InvalidRequestError, TooLargeError, UnavailableError
from pincite.ingest.names import OPTIONS_SUFFIX, check_name, document_name
from pincite.ingest.options import split_merged_sidecar
from pincite.ingest.spellings import stored_name
from pincite.ingest.updating import note_addition
from pincite.library.local import Pincite
from pincite.library.stored_version import StoredVersion
from pincite.models.documents import Upload, document_id
from pincite.models.jobs import IntakeJob
from pincite.reading.file_formats import FORMATS, require_format

router = APIRouter(tags=["files"])
AttachmentNumber = Annotated[int | None, Query(description="That of a file within it, from its outline.")]
_UPLOAD_SECONDS = 3600
_DOWNLOAD_SECONDS = 60
"""S3 cannot revoke a signed address, so one may work this long after access is taken away."""
_BLOCK_BYTES = 1 << 20
_ORIGINAL: dict[int | str, dict[str, Any]] = {
    200: {"content": {each.media_type: {} for each in FORMATS.values()}}
}
_FORM = {
    "type": "object",
    "required": ["file"],
    "properties": {"file": {"type": "string", "format": "binary"}},
}


@router.post("/documents", dependencies=[MAY_WRITE])
def start_upload(
    body: UploadRequest, request: Request, library: ServedLibrary, caller: SignedIn, server: ThisServer
) -> Upload:
    """Says where to send a file. Sending it needs no token, and replaces any document of that name."""
    name, limit = body.name, library.services.settings.max_file_bytes
    check_name(name)
    library.services.viewer.require_place(document_name(name))
    name = stored_name(library.services.catalog, name)
    require_format(document_name(name))
    _check_size(name, body.size or 0, limit)
    if name.endswith(OPTIONS_SUFFIX):
        split_merged_sidecar(library.services, document_name(name))
    if presigner := library.services.presigner:
        url, fields = presigner.upload_form(name, max_bytes=limit, expires_in=_UPLOAD_SECONDS)
    else:
        ticket = server.tickets.issue("upload", [name, caller.groups], _UPLOAD_SECONDS)
        url, fields = str(request.url_for("upload").include_query_params(ticket=ticket)), {}
    return Upload(
        document_id=document_id(document_name(name)), url=url, fields=fields, expires_in=_UPLOAD_SECONDS
    )


@router.post("/additions", dependencies=[MAY_WRITE])
def add_options(body: AdditionRequest, library: ServedLibrary) -> Uploaded:
    """Gives a document options and metadata, even before its file is sent. Those not given stay."""
    check_name(body.name)
    library.services.viewer.require_place(body.name)
    require_format(body.name)
    body.name = stored_name(library.services.catalog, body.name)
    note_addition(library.services, body)
    if not body.is_changed:
        library.services.queue.send([IntakeJob(name=body.name)])
    return Uploaded(document_id=document_id(body.name))


@router.post(
    "/uploads",
    status_code=201,
    openapi_extra={"requestBody": {"required": True, "content": {"multipart/form-data": {"schema": _FORM}}}},
)
async def upload(ticket: str, request: Request, server: ThisServer) -> Uploaded:
    """Where `POST /documents` points when there is no S3."""
    # The ticket is checked before the body is read, so that strangers cannot fill the disk.
    name, groups = server.tickets.redeem("upload", ticket)
    library = await run_in_threadpool(server.seen_by, groups)
    library.services.viewer.require_place(document_name(name))
    try:
        async with request.form(max_files=1, max_fields=20) as form:
            file = form.get("file")
            if not isinstance(file, UploadFile):
                raise InvalidRequestError("Send the file as multipart/form-data, in a field called `file`.")
            _check_size(name, file.size or 0, library.services.settings.max_file_bytes)
            await run_in_threadpool(_store, library, name, file.file)
    except OSError as error:
        raise UnavailableError(f"{name} could not be stored: {error.strerror}.") from error
    return Uploaded(document_id=document_id(document_name(name)))


@router.get(
    "/documents/{id}/file",
    dependencies=[MAY_READ],
    response_class=Response,
    responses=_ORIGINAL | {307: {"model": FileLink, "description": "On AWS, where S3 has it."}},
)
def original(stored: OpenedVersion, attachment: AttachmentNumber = None) -> Response:
    """The file that this version was read from."""
    if link := _presigned(stored, attachment):
        return JSONResponse(link.model_dump(), 307, {"Location": link.url})
    return _send(stored, attachment)


@router.get("/documents/{id}/file/link", dependencies=[MAY_READ])
def link_to_original(
    stored: OpenedVersion,
    request: Request,
    caller: SignedIn,
    server: ThisServer,
    attachment: AttachmentNumber = None,
) -> FileLink:
    """A short-lived address of that file, for a browser's new tab, which cannot send a token."""
    if link := _presigned(stored, attachment):
        return link
    subject = [stored.files.document_id, stored.files.version, attachment, caller.groups]
    ticket = server.tickets.issue("download", subject, _DOWNLOAD_SECONDS)
    url = request.url_for("download").include_query_params(ticket=ticket)
    return FileLink(url=str(url), expires_in=_DOWNLOAD_SECONDS)


@router.get("/downloads", response_class=Response, responses=_ORIGINAL)
def download(ticket: str, server: ThisServer) -> Response:
    """Where a link to an original points when there is no S3."""
    id, version, attachment, groups = server.tickets.redeem("download", ticket)
    return _send(server.seen_by(groups).open(id, version), attachment)


def _check_size(name: str, size: int, limit: int) -> None:
    if size > limit:
        raise TooLargeError(f"{name} is larger than the limit of {limit:,} bytes.")


def _store(library: Pincite, name: str, content: BinaryIO) -> None:
    with TemporaryDirectory(prefix="pincite-") as folder:
        path = Path(folder) / "upload"
        with path.open("wb") as copy:
            shutil.copyfileobj(content, copy)
        library.upload(name, path)


def _presigned(stored: StoredVersion, attachment: int | None) -> FileLink | None:
    key, name = stored.file(attachment)
    if not stored.services.presigner:
        return None
    url = stored.services.presigner.download_url(
        key, filename=name, content_type=require_format(name).media_type, expires_in=_DOWNLOAD_SECONDS
    )
    return FileLink(url=url, expires_in=_DOWNLOAD_SECONDS)


def _send(stored: StoredVersion, attachment: int | None) -> Response:
    _, name = stored.file(attachment)
    with stored.original(attachment) as (path, info):
        file = path.open("rb")  # stays readable after the copy is released

    def blocks() -> Iterator[bytes]:
        with file:
            yield from iter(lambda: file.read(_BLOCK_BYTES), b"")

    how = "inline" if require_format(name).opens_in_browser else "attachment"
    headers = {
        "Content-Disposition": f"{how}; filename*=UTF-8''{quote(name, safe='')}",
        "Content-Length": str(info.size),
        # A browser's own PDF viewer does not start under `default-src 'none'`.
        "Content-Security-Policy": "frame-ancestors 'none'",
    }
    return StreamingResponse(blocks(), headers=headers, media_type=require_format(name).media_type)
