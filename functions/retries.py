"""When a message comes back, and how many attempts it has left."""

import json
import os
import random
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING

from aws_lambda_powertools.utilities.data_classes import SQSRecord

from functions.runtime import services
from pincite.adapters.aws.calls import call, request_seconds
from pincite.adapters.aws.clients import make_client
from pincite.ports.stores import Item

if TYPE_CHECKING:
    from mypy_boto3_sqs import SQSClient

_LONGEST_WAIT = 900
_KEPT_SECONDS = 4 * 86_400


class Delivery:
    """One delivery of one message.

    SQS's own count includes deliveries that were throttled, and a timeout runs none of our code. So an
    attempt is counted in the catalog before it starts, and taken back if it was throttled. A first delivery,
    which nearly always succeeds, writes nothing: a message that returns with no count has used one attempt.
    """

    def __init__(self, message: SQSRecord, queue_url: str) -> None:
        self._message = message
        self._queue_url = queue_url
        self._deliveries = int(message.attributes.approximate_receive_count)
        self._item = Item(f"message#{message.message_id}", "attempts", {"used": int(self._deliveries > 1)})
        if self._deliveries > 1:
            self._item = services().catalog.get(self._item.partition, self._item.key) or self._item
        self.attempt: int = self._item.value["used"] + 1

    def begin(self, seconds_left: float) -> None:
        # If Lambda kills this attempt, the next comes at once and not after the queue's long timeout.
        self._hide(seconds_left + 10)
        if self._deliveries > 1:
            self._record(self.attempt)

    def defer(self) -> None:
        """Comes back after 4, 8, 16... seconds, with this attempt not counted."""
        self._record(self.attempt - 1)
        self._hide(_backoff(4, 2, self._deliveries))

    def retry(self) -> None:
        """Comes back after half a minute, two minutes, eight..."""
        self._hide(_backoff(30, 4, self.attempt))

    def dead_letter(self, reason: str) -> None:
        _call(
            sqs().send_message,
            QueueUrl=os.environ["DEAD_LETTER_QUEUE_URL"],
            MessageBody=self._message.body,
            # JSON, since SQS refuses control characters.
            MessageAttributes={"reason": {"DataType": "String", "StringValue": json.dumps(reason)}},
        )

    def _record(self, used: int) -> None:
        expires_at = services().clock() + _KEPT_SECONDS
        self._item = replace(self._item, value={"used": used}, expires_at=expires_at)
        # If the swap fails, a duplicate of this message wrote in between, and its count will do.
        if services().catalog.swap(self._item):
            self._item = replace(self._item, revision=self._item.revision + 1)

    def _hide(self, seconds: float) -> None:
        _call(
            sqs().change_message_visibility,
            QueueUrl=self._queue_url,
            ReceiptHandle=self._message.receipt_handle,
            VisibilityTimeout=round(seconds),
        )


def _backoff(first: float, factor: int, turn: int) -> float:
    return min(first * factor ** min(turn - 1, 10), _LONGEST_WAIT) * random.uniform(0.75, 1.0)


def _call(operation: Callable[..., object], **request: object) -> None:
    call("SQS", lambda: operation(**request), request_seconds(services().settings))


@cache
def sqs() -> "SQSClient":
    client: SQSClient = make_client("sqs", read_timeout=10)
    return client
