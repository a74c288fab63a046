"""How a catalog Item is stored in DynamoDB.

pk, sk       the partition and the key
value        JSON text, which keeps floats and large integers as they are
revision     a number
members      a number set, in place of `value`
valid_until  the exact expiry, which reads compare; `expires_at` is its whole second, for the table's TTL
writer0..7   which swap made each of the last revisions
"""

import json
import math
import time
from collections.abc import Mapping
from typing import Any

from pincite.errors import InvalidRequestError, TooLargeError
from pincite.ports.stores import Item

Attributes = dict[str, Any]
MAX_KEY_BYTES = 1024
_MAX_PARTITION_BYTES = 2048
_MAX_VALUE_BYTES = 400_000


def can_exist(partition: str, key: str) -> bool:
    """A key that DynamoDB would refuse, such as a mistyped id, names no item."""
    try:
        return 0 < len(partition.encode()) <= _MAX_PARTITION_BYTES and 0 < len(key.encode()) <= MAX_KEY_BYTES
    except UnicodeEncodeError:
        return False


def address(partition: str, key: str) -> Attributes:
    if not can_exist(partition, key):
        raise InvalidRequestError(f"A record's key must be 1 to {MAX_KEY_BYTES} bytes of text.")
    return {"pk": {"S": partition}, "sk": {"S": key}}


def content(item: Item, revision: int) -> Attributes:
    # A lone surrogate, which UTF-8 cannot hold, becomes its JSON escape.
    value = json.dumps(item.value, ensure_ascii=False, separators=(",", ":")).encode(
        errors="backslashreplace"
    )
    if len(value) > _MAX_VALUE_BYTES:
        raise TooLargeError(f"A record of {len(value):,} bytes is too large for DynamoDB.")
    attributes = {"value": {"S": value.decode()}, "revision": {"N": str(revision)}}
    if item.expires_at is not None:
        attributes["valid_until"] = {"N": repr(item.expires_at)}
        attributes["expires_at"] = {"N": str(math.ceil(item.expires_at))}
    return attributes


def members(stored: Mapping[str, Any]) -> set[int]:
    return set(map(int, stored["members"]["NS"]))


def revision_of(stored: Mapping[str, Any]) -> int:
    return int(stored["revision"]["N"]) if "revision" in stored else 0


def to_item(stored: Mapping[str, Any]) -> Item | None:
    """None if the item has expired, since DynamoDB takes days to delete it."""
    expires_at = float(stored["valid_until"]["N"]) if "valid_until" in stored else None
    if expires_at is not None and expires_at <= time.time():
        return None
    value = {"members": sorted(members(stored))} if "members" in stored else json.loads(stored["value"]["S"])
    return Item(stored["pk"]["S"], stored["sk"]["S"], value, revision_of(stored), expires_at)
