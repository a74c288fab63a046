"""Files in an S3 bucket."""

import os
import shutil
import weakref
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from functools import cached_property, partial
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from threading import Lock
from typing import TYPE_CHECKING, Any, TypeVar

from botocore.exceptions import ClientError

from pincite.adapters.aws.calls import batches, call, call_until_done, error_code, refusal, request_seconds
from pincite.adapters.aws.clients import make_client, required
from pincite.errors import InvalidRequestError, NotFoundError, UnavailableError
from pincite.ports.stores import FileInfo
from pincite.settings import Settings

if TYPE_CHECKING:
    from mypy_boto3_s3 import S3Client

T = TypeVar("T")
_MAX_KEY_BYTES = 1024
_KEYS_PER_DELETE = 1000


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
        self._last_fetched = _LastFetched()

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

    def read(self, key: str) -> bytes:
        def get(address: dict[str, Any]) -> bytes:
            with closing(self._client.get_object(**address)["Body"]) as body:
                return body.read()

        return self._on_object(key, get)

    @contextmanager
    def fetch(self, key: str) -> Iterator[tuple[Path, FileInfo]]:
        with TemporaryDirectory(prefix="pincite-") as folder:
            path = Path(folder, "file")
            known = self._last_fetched.link_to(key, path)
            if known and known == self.stat(key):
                yield path, known
                return
            path.unlink(missing_ok=True)
            self._last_fetched.forget()
            info = self._on_object(key, partial(self._download, key, path))
            self._last_fetched.keep(info, path)
            yield path, info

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
                if not entry["Key"].endswith("/"):  # the console's folders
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
            detail = ClientError(
                {"Error": {"Code": failure["Code"], "Message": failure["Message"]}}, "DeleteObject"
            )
            if not isinstance(error := refusal("S3", detail), UnavailableError):
                raise error
        return [failure["Key"] for failure in failures]

    def _download(self, key: str, path: Path, address: dict[str, Any]) -> FileInfo:
        # One request, where ranges could come from two versions of the object.
        reply = self._client.get_object(**address)
        with closing(reply["Body"]) as body, path.open("wb") as file:
            shutil.copyfileobj(body, file, 1 << 20)
        return FileInfo(key, reply["ContentLength"], reply["ETag"].strip('"'))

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


class _LastFetched:
    """Keeps one file on disk, since every page range and page image of a long PDF asks for all of it."""

    def __init__(self) -> None:
        self._lock = Lock()
        self._info: FileInfo | None = None

    @cached_property
    def _path(self) -> Path:
        folder = mkdtemp(prefix="pincite-")
        weakref.finalize(self, shutil.rmtree, folder, ignore_errors=True)
        return Path(folder, "file")

    def link_to(self, key: str, path: Path) -> FileInfo | None:
        with self._lock:
            if not self._info or self._info.key != key:
                return None
            os.link(self._path, path)
            return self._info

    def keep(self, info: FileInfo, path: Path) -> None:
        with self._lock:
            self._drop()
            os.link(path, self._path)
            self._info = info

    def forget(self) -> None:
        with self._lock:
            self._drop()

    def _drop(self) -> None:
        self._info = None
        self._path.unlink(missing_ok=True)
