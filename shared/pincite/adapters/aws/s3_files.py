"""Files in an S3 bucket."""

import shutil
import weakref
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from functools import cached_property, partial
from io import BytesIO
from pathlib import Path
from tempfile import mkdtemp
from typing import TYPE_CHECKING, Any, TypeVar

from botocore.exceptions import ClientError

from pincite.adapters.aws.calls import (
    batches,
    call,
    call_until_done,
    error_code,
    request_seconds,
    require_transient,
)
from pincite.adapters.aws.clients import make_client, required
from pincite.errors import InvalidRequestError, NotFoundError
from pincite.ports.stores import FileInfo
from pincite.settings import Settings

if TYPE_CHECKING:
    from mypy_boto3_s3 import S3Client

T = TypeVar("T")
_MAX_KEY_BYTES = 1024
_KEYS_PER_DELETE = 1000
_OVERTAKEN = ("PreconditionFailed", "ConditionalRequestConflict", "NoSuchKey")


def object_key(prefix: str, key: str) -> str:
    if not _fits(prefix + key):
        raise InvalidRequestError(
            f"A name may be at most {_MAX_KEY_BYTES - len(prefix.encode())} bytes long."
        )
    return prefix + key


def _fits(key: str) -> bool:
    return len(key.encode()) <= _MAX_KEY_BYTES


class S3Files:
    """`bucket_setting` names the setting that holds the bucket. A file's token is its ETag."""

    def __init__(self, settings: Settings, bucket_setting: str, prefix: str = "") -> None:
        self._settings, self._bucket_setting, self._prefix = settings, bucket_setting, prefix
        # Kept, since every page range and page image of a long PDF asks for all of it.
        self._last_download: _Download | None = None

    @cached_property
    def _client(self) -> "S3Client":
        client: S3Client = make_client("s3", read_timeout=10)
        return client

    @property
    def _bucket(self) -> str:
        return required(self._settings, self._bucket_setting)

    def identity(self) -> str:
        return f"{self._bucket}/{self._prefix}"

    def write(self, key: str, content: bytes | Path) -> None:
        def put() -> None:
            with content.open("rb") if isinstance(content, Path) else BytesIO(content) as body:
                self._client.put_object(Bucket=self._bucket, Key=object_key(self._prefix, key), Body=body)

        call("S3", put, request_seconds(self._settings))

    def swap(self, key: str, expected: bytes | None, content: bytes) -> bool:
        condition: dict[str, Any] = {"IfNoneMatch": "*"}
        if expected is not None:
            try:
                stored, etag = self._on_object(key, self._get)
            except NotFoundError:
                return False
            if stored != expected:
                return False
            condition = {"IfMatch": etag}

        def put() -> bool:
            try:
                address = object_key(self._prefix, key)
                self._client.put_object(Bucket=self._bucket, Key=address, Body=content, **condition)
            except ClientError as error:
                if error_code(error) in _OVERTAKEN:
                    return False
                raise
            return True

        return call("S3", put, request_seconds(self._settings))

    def read(self, key: str) -> bytes:
        return self._on_object(key, self._get)[0]

    @contextmanager
    def fetch(self, key: str) -> Iterator[tuple[Path, FileInfo]]:
        download = self._last_download
        if not (download and download.info.key == key and download.info == self.stat(key)):
            download = self._last_download = None  # makes room on the disk first
            download = self._last_download = self._on_object(key, partial(self._download, key))
        yield download.path, download.info

    def stat(self, key: str) -> FileInfo | None:
        with suppress(NotFoundError):
            reply = self._on_object(key, lambda address: self._client.head_object(**address))
            return FileInfo(key, reply["ContentLength"], reply["ETag"].strip('"'))
        return None

    def list(self, prefix: str) -> Iterator[FileInfo]:
        request: dict[str, Any] = {"Bucket": self._bucket, "Prefix": self._prefix + prefix}
        while True:
            page = call(
                "S3", lambda: self._client.list_objects_v2(**request), request_seconds(self._settings)
            )
            for entry in page.get("Contents", []):
                if not entry["Key"].endswith("/"):  # a key that ends in "/" is a folder made in the console
                    key = entry["Key"].removeprefix(self._prefix)
                    yield FileInfo(key, entry["Size"], entry["ETag"].strip('"'))
            if not page["IsTruncated"]:
                return
            request["ContinuationToken"] = page["NextContinuationToken"]

    def delete(self, keys: Iterable[str]) -> None:
        stored = [self._prefix + key for key in keys if _fits(self._prefix + key)]
        for batch in batches(stored, _KEYS_PER_DELETE):
            call_until_done("S3", self._delete_batch, batch, request_seconds(self._settings))

    def _delete_batch(self, keys: Sequence[str]) -> Sequence[str]:
        reply = self._client.delete_objects(
            Bucket=self._bucket, Delete={"Objects": [{"Key": key} for key in keys], "Quiet": True}
        )
        failures = reply.get("Errors", [])
        for failure in failures:
            require_transient("S3", "DeleteObject", failure["Code"], failure["Message"])
        return [failure["Key"] for failure in failures]

    def _get(self, address: dict[str, Any]) -> tuple[bytes, str]:
        reply = self._client.get_object(**address)
        with closing(reply["Body"]) as body:
            return body.read(), reply["ETag"]

    def _download(self, key: str, address: dict[str, Any]) -> "_Download":
        # One request, since ranged requests could mix two versions of the object.
        reply = self._client.get_object(**address)
        download = _Download(FileInfo(key, reply["ContentLength"], reply["ETag"].strip('"')))
        try:
            with closing(reply["Body"]) as body, download.path.open("wb") as file:
                shutil.copyfileobj(body, file, 1 << 20)
        except BaseException:
            download.delete()  # the error's traceback would keep the file while the retry needs its room
            raise
        return download

    def _on_object(self, key: str, action: Callable[[dict[str, Any]], T]) -> T:
        missing = NotFoundError(f"There is no file called {key}.")
        if not key or not _fits(self._prefix + key):
            raise missing

        def attempt() -> T:
            try:
                return action({"Bucket": self._bucket, "Key": self._prefix + key})
            except ClientError as error:
                if error_code(error) in ("NoSuchKey", "404"):
                    raise missing from error
                raise

        return call("S3", attempt, request_seconds(self._settings))


class _Download:
    """A file on disk that is deleted when the last reference to this object goes."""

    def __init__(self, info: FileInfo) -> None:
        folder = mkdtemp(prefix="pincite-")
        self.info, self.path = info, Path(folder, "file")
        self.delete = weakref.finalize(self, shutil.rmtree, folder, ignore_errors=True)
