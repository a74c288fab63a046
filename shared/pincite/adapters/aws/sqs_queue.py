"""Jobs as SQS messages, on one queue a step."""

import json
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING

from pincite.adapters.aws.calls import batches, call, call_until_done, is_throttling, request_seconds
from pincite.adapters.aws.clients import make_client, required
from pincite.errors import ConfigurationError
from pincite.models.jobs import Job
from pincite.settings import Settings

if TYPE_CHECKING:
    from mypy_boto3_sqs import SQSClient

QUEUES = ("intake", "extract", "chunk", "embed", "publish")
_MESSAGES_PER_CALL = 10


class SqsQueue:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings

    @cached_property
    def _client(self) -> "SQSClient":
        client: SQSClient = make_client("sqs", read_timeout=5)
        return client

    def send(self, jobs: Sequence[Job]) -> None:
        bodies: dict[str, list[str]] = defaultdict(list)
        for job in jobs:
            # As ASCII, because a name may hold characters that SQS refuses.
            bodies["publish" if job.step == "link" else job.step].append(
                json.dumps(job.model_dump(mode="json"))
            )
        for queue, waiting in bodies.items():
            for batch in batches(waiting, _MESSAGES_PER_CALL):
                call_until_done("SQS", partial(self._send, queue), batch, request_seconds(self._settings))

    def is_idle(self) -> bool:
        seconds = request_seconds(self._settings)
        return not any(call("SQS", partial(self._length, queue), seconds) for queue in QUEUES)

    def _send(self, queue: str, bodies: Sequence[str]) -> Sequence[str]:
        reply = self._client.send_message_batch(
            QueueUrl=self._url(queue),
            Entries=[{"Id": str(number), "MessageBody": body} for number, body in enumerate(bodies)],
        )
        failures = reply.get("Failed", [])
        for failure in failures:
            if failure["SenderFault"] and not is_throttling(failure["Code"]):
                raise ConfigurationError(f"SQS refused a job for the {queue} queue ({failure['Code']}).")
        return [bodies[int(failure["Id"])] for failure in failures]

    def _length(self, queue: str) -> int:
        reply = self._client.get_queue_attributes(
            QueueUrl=self._url(queue),
            AttributeNames=[
                "ApproximateNumberOfMessages",
                "ApproximateNumberOfMessagesDelayed",
                "ApproximateNumberOfMessagesNotVisible",
            ],
        )
        return sum(map(int, reply["Attributes"].values()))

    def _url(self, queue: str) -> str:
        return required(self._settings, f"{queue}_queue_url")
