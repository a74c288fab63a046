"""The product list that stands beside an upload."""

import hashlib
from contextlib import suppress

from pincite.errors import InvalidRequestError, NotFoundError, TooLargeError
from pincite.ingest.names import PRODUCT_SUFFIXES
from pincite.ingest.upload_tokens import parts_of
from pincite.models.product_state import Sidecar
from pincite.models.versions import DocumentRecord
from pincite.ports.services import Services
from pincite.ports.stores import FileInfo
from pincite.products.list_files import parse_list
from pincite.products.rows import ProductRow
from pincite.reading.formats.office.archives import COMPOUND_FILE, ZIP_FILE
from pincite.text.decoding import decode_text

_BYTES_PER_PRODUCT = 2_000
_NO_FILES = "|"
_WORKBOOKS = (ZIP_FILE, COMPOUND_FILE)


def max_list_bytes(services: Services) -> int:
    return max(services.settings.max_products * _BYTES_PER_PRODUCT, 1_000_000)


def read_list(services: Services, content: bytes) -> list[ProductRow]:
    _check_size(services, len(content))
    if content.startswith(_WORKBOOKS):
        raise InvalidRequestError("The product list is a workbook: save it as CSV.")
    return parse_list(decode_text(content), services.settings.max_products)


def _check_size(services: Services, size: int) -> None:
    if size > max_list_bytes(services):
        raise TooLargeError(f"The product list is larger than {max_list_bytes(services):,} bytes.")


def is_behind_intake(record: DocumentRecord) -> bool:
    """True if intake has seen a change to the list files that linking has not."""
    seen, parts = record.products.sidecar, parts_of(record.upload_token)
    lists = "|".join(parts.get(suffix, "") for suffix in PRODUCT_SUFFIXES)
    return record.upload_token is not None and (not parts or lists != (seen.token if seen else _NO_FILES))


class SidecarFiles:
    """The product list files beside one upload. Their content is read only when it is asked for."""

    def __init__(self, services: Services, document_name: str) -> None:
        self._services = services
        found = [services.uploads.stat(document_name + suffix) for suffix in PRODUCT_SUFFIXES]
        self._files = [info for info in found if info]
        self._contents: dict[str, bytes] = {}
        self.token = "|".join(info.token if info else "" for info in found)
        self.name = " and ".join(info.key for info in self._files)

    def is_unchanged_since(self, seen: Sidecar | None) -> bool:
        return self.token == (seen.token if seen else _NO_FILES)

    def state(self) -> Sidecar | None:
        if not self._files:
            return None
        digest = hashlib.sha256(b"\0".join(map(self._content, self._files))).hexdigest()
        return Sidecar(token=self.token, digest=digest)

    def rows(self) -> list[ProductRow]:
        if len(self._files) > 1:
            raise InvalidRequestError("A document has one product list: remove one of the two.")
        _check_size(self._services, self._files[0].size)
        return read_list(self._services, self._content(self._files[0]))

    def _content(self, info: FileInfo) -> bytes:
        if info.key not in self._contents:
            self._contents[info.key] = b""
            if info.size <= max_list_bytes(self._services):
                with suppress(NotFoundError):  # it was just deleted, which the next check will notice
                    self._contents[info.key] = self._services.uploads.read(info.key)
        return self._contents[info.key]
