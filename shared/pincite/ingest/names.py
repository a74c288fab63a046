"""Document names, and the sidecars that may lie beside an upload."""

import re

from pincite.errors import InvalidRequestError
from pincite.models.access import RULES_NAME
from pincite.models.typed import TYPED_SUFFIX

OPTIONS_SUFFIX = ".pincite.json"
PRODUCT_SUFFIXES = (".products.csv", ".products.json")
ATTRIBUTES_SUFFIX = ".metadata.json"
"""The name that Bedrock Knowledge Bases gives its metadata sidecar."""
USERS_SUFFIXES = (OPTIONS_SUFFIX, *PRODUCT_SUFFIXES, ATTRIBUTES_SUFFIX)
"""The suffixes of the sidecars that users write. Pincite stores those as they are."""
SIDECAR_SUFFIXES = (*USERS_SUFFIXES, TYPED_SUFFIX)
MAX_NAME_BYTES = 900
"""An S3 key holds 1,024 bytes, which must also fit our prefix and a sidecar's suffix."""

_UNPRINTABLE = re.compile("[\x00-\x1f\x7f\ud800-\udfff]")


def check_name(name: str) -> None:
    """Refuses a name that could not be a path below a folder, on every system."""
    if _UNPRINTABLE.search(name):
        raise InvalidRequestError(
            f"The name {name[:80]!a} holds a control character or is not valid Unicode."
        )
    if len(name.encode()) > MAX_NAME_BYTES:
        raise InvalidRequestError(f"The name {name[:40]}… is longer than {MAX_NAME_BYTES} bytes.")
    if any(segment.strip() in ("", ".", "..") for segment in name.split("/")):
        raise InvalidRequestError(f"The name {name!r} must be a file name or a relative path, without '..'.")
    if name == RULES_NAME or name.endswith(TYPED_SUFFIX):
        raise InvalidRequestError(f"{name} is the name of one of Pincite's own files.")


def document_name(upload_name: str) -> str:
    """The document that an upload is, or is a sidecar of. Empty for the file of access rules."""
    if upload_name == RULES_NAME:
        return ""
    return next((upload_name[: -len(s)] for s in SIDECAR_SUFFIXES if upload_name.endswith(s)), upload_name)


def with_sidecars(name: str) -> list[str]:
    return [name, *(name + suffix for suffix in SIDECAR_SUFFIXES)]
