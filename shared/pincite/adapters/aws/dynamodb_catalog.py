"""The catalog as one DynamoDB table. Every read is consistent and by key; nothing scans."""

import secrets
import time
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

from botocore.exceptions import ClientError

from pincite.adapters.aws import dynamodb_items as layout
from pincite.adapters.aws.calls import batches, call, call_until_done, error_code, refusal, request_seconds
from pincite.adapters.aws.clients import make_client, required
from pincite.adapters.aws.dynamodb_items import Attributes, address, can_exist, to_item
from pincite.errors import BusyError, UnavailableError
from pincite.ports.stores import Item
from pincite.settings import Settings

if TYPE_CHECKING:
    from mypy_boto3_dynamodb import DynamoDBClient

T = TypeVar("T")
_KEYS_PER_READ = 100
_ITEMS_PER_WRITE = 25
_REMEMBERED_WRITERS = 8


class DynamoDbCatalog:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings

    @cached_property
    def _client(self) -> "DynamoDBClient":
        client: DynamoDBClient = make_client("dynamodb", read_timeout=5)
        return client

    @property
    def _table(self) -> str:
        return required(self._settings, "table")

    def get(self, partition: str, key: str) -> Item | None:
        if not can_exist(partition, key):
            return None
        reply = self._call(
            lambda: self._client.get_item(
                TableName=self._table, Key=address(partition, key), ConsistentRead=True
            )
        )
        return to_item(reply["Item"]) if "Item" in reply else None

    def get_many(self, partition: str, keys: Iterable[str]) -> list[Item]:
        found: list[Item] = []

        def read(wanted: Sequence[Attributes]) -> Sequence[Attributes]:
            reply = self._client.batch_get_item(
                RequestItems={self._table: {"Keys": wanted, "ConsistentRead": True}}
            )
            found.extend(filter(None, map(to_item, reply["Responses"].get(self._table, []))))
            unread = reply.get("UnprocessedKeys", {}).get(self._table)
            return unread["Keys"] if unread else []

        for batch in batches(_addresses(partition, keys), _KEYS_PER_READ):
            call_until_done("DynamoDB", read, batch, request_seconds(self._settings))
        return found

    def query(
        self, partition: str, prefix: str = "", *, after: str | None = None, limit: int | None = None
    ) -> list[Item]:
        after = after or ""
        if not can_exist(partition, prefix or "-") or (after > prefix and not after.startswith(prefix)):
            return []
        request = self._query_request(partition, prefix, after)
        found: list[Item] = []
        while limit is None or len(found) < limit:
            if limit is not None:
                request["Limit"] = limit - len(found)
            page = self._call(lambda: self._client.query(**request))
            found += [item for item in map(to_item, page["Items"]) if item and item.key > after]
            if "LastEvaluatedKey" not in page:
                break
            request["ExclusiveStartKey"] = page["LastEvaluatedKey"]
        return found

    def put_many(self, items: Iterable[Item]) -> None:
        # A key that a batch repeats fails the whole call.
        latest = {(item.partition, item.key): item for item in items}
        stored = [address(*key) | layout.content(item, item.revision) for key, item in latest.items()]
        self._write([{"PutRequest": {"Item": attributes}} for attributes in stored])

    def swap(self, item: Item) -> bool:
        """Signs each write, so that a retry after a lost reply can recognise its own."""
        slot, signature = f"writer{item.revision % _REMEMBERED_WRITERS}", {"S": secrets.token_hex(8)}
        request = _swap_request(item, layout.content(item, item.revision + 1) | {slot: signature})
        unanswered = 0

        def attempt() -> Attributes | None:
            """None if the item was stored. Otherwise the item that made the condition fail."""
            nonlocal unanswered
            unanswered += 1
            try:
                self._client.update_item(TableName=self._table, **request)
            except ClientError as error:
                if error_code(error) == "ConditionalCheckFailedException":
                    unanswered -= 1
                    reply: Attributes = dict(error.response)
                    return dict(reply.get("Item", {}))
                if isinstance(refusal("DynamoDB", error), BusyError):
                    unanswered -= 1
                raise
            return None

        stored = self._call(attempt)
        if stored is None or stored.get(slot) == signature:
            return True
        if unanswered and not (stored and layout.revision_of(stored) <= item.revision + _REMEMBERED_WRITERS):
            raise UnavailableError("DynamoDB did not say whether a write was stored.")
        return False

    def delete_many(self, partition: str, keys: Iterable[str]) -> None:
        self._write([{"DeleteRequest": {"Key": key}} for key in _addresses(partition, keys)])

    def add_to_set(self, partition: str, key: str, member: int) -> set[int]:
        reply = self._call(
            lambda: self._client.update_item(
                TableName=self._table,
                Key=address(partition, key),
                UpdateExpression="ADD #members :member",
                ExpressionAttributeNames={"#members": "members"},
                ExpressionAttributeValues={":member": {"NS": [str(member)]}},
                ReturnValues="ALL_NEW",
            )
        )
        return layout.members(reply["Attributes"])

    def _query_request(self, partition: str, prefix: str, after: str) -> Attributes:
        condition, values = "pk = :partition", {":partition": {"S": partition}}
        if prefix:
            condition += " AND begins_with(sk, :prefix)"
            values[":prefix"] = {"S": prefix}
        request = {
            "TableName": self._table,
            "KeyConditionExpression": condition,
            "ExpressionAttributeValues": values,
            "ConsistentRead": True,
        }
        # A cursor comes from a client, so it may be longer than any key.
        start = after.encode(errors="replace")[: layout.MAX_KEY_BYTES].decode(errors="ignore")
        if start and start.startswith(prefix):
            request["ExclusiveStartKey"] = address(partition, start)
        return request

    def _write(self, requests: Sequence[Any]) -> None:
        def write(pending: Sequence[Any]) -> Sequence[Any]:
            reply = self._client.batch_write_item(RequestItems={self._table: pending})
            return reply.get("UnprocessedItems", {}).get(self._table, [])

        for batch in batches(requests, _ITEMS_PER_WRITE):
            call_until_done("DynamoDB", write, batch, request_seconds(self._settings))

    def _call(self, attempt: Callable[[], T]) -> T:
        return call("DynamoDB", attempt, request_seconds(self._settings))


def _addresses(partition: str, keys: Iterable[str]) -> list[Attributes]:
    return [address(partition, key) for key in dict.fromkeys(keys) if can_exist(partition, key)]


def _swap_request(item: Item, changes: Attributes) -> Attributes:
    """An update rather than a put, which would wipe the signatures of earlier writers."""
    dropped = [name for name in ("valid_until", "expires_at", "members") if name not in changes]
    if item.revision:
        condition = "#revision = :expected AND (attribute_not_exists(#valid_until) OR #valid_until > :now)"
    else:
        condition = "attribute_not_exists(#revision) OR #revision = :expected OR #valid_until <= :now"
    assignments = ", ".join(f"#{name} = :{name}" for name in changes)
    compared = {":expected": {"N": str(item.revision)}, ":now": {"N": repr(time.time())}}
    return {
        "Key": address(item.partition, item.key),
        "UpdateExpression": f"SET {assignments} REMOVE {', '.join(f'#{name}' for name in dropped)}",
        "ConditionExpression": condition,
        "ExpressionAttributeNames": {f"#{name}": name for name in [*changes, *dropped]},
        "ExpressionAttributeValues": {f":{name}": value for name, value in changes.items()} | compared,
        "ReturnValuesOnConditionCheckFailure": "ALL_OLD",
    }
