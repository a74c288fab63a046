"""Signed links that let a client upload to S3, or download from it, directly."""

from functools import cached_property
from typing import TYPE_CHECKING
from urllib.parse import quote

from pincite.adapters.aws.calls import call, request_seconds
from pincite.adapters.aws.clients import make_client, required
from pincite.adapters.aws.s3_files import object_key
from pincite.errors import InvalidRequestError
from pincite.settings import Settings

if TYPE_CHECKING:
    from mypy_boto3_s3 import S3Client


class S3Presigner:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings

    @cached_property
    def _client(self) -> "S3Client":
        # By default, boto3 signs with version 2 in older Regions, and for a host that redirects.
        client: S3Client = make_client(
            "s3",
            read_timeout=10,
            signature_version="s3v4",
            s3={"addressing_style": "virtual", "us_east_1_regional_endpoint": "regional"},
        )
        return client

    def upload_form(self, name: str, *, max_bytes: int, expires_in: int) -> tuple[str, dict[str, str]]:
        if "${filename}" in name:
            raise InvalidRequestError("A name may not hold ${filename}, which S3 would replace.")
        form = call(
            "S3",
            lambda: self._client.generate_presigned_post(
                required(self._settings, "uploads_bucket"),
                object_key(self._settings.uploads_prefix, name),
                Conditions=[["content-length-range", 0, max_bytes]],
                ExpiresIn=expires_in,
            ),
            request_seconds(self._settings),
        )
        return form["url"], form["fields"]

    def download_url(self, key: str, *, filename: str, content_type: str, expires_in: int) -> str:
        request = {
            "Bucket": required(self._settings, "files_bucket"),
            "Key": key,
            "ResponseContentType": content_type,
            # S3 refuses a header outside Latin-1. Inline, so that `#page=7` opens in the browser.
            "ResponseContentDisposition": f"inline; filename*=UTF-8''{quote(filename, safe='')}",
        }
        return call(
            "S3",
            lambda: self._client.generate_presigned_url("get_object", request, expires_in),
            request_seconds(self._settings),
        )
