"""Taking jobs off a tenant's SQS queues, as Lambda does."""

from functools import partial

from pincite.adapters.aws.sqs_queue import QUEUES
from pincite.models.jobs import JOB


def receive(ministack, settings):
    """(queue, job, a function that acknowledges it) for every waiting message."""
    sqs, found = ministack.client("sqs"), []
    for queue in QUEUES:
        url = getattr(settings, f"{queue}_queue_url")
        while messages := sqs.receive_message(QueueUrl=url, MaxNumberOfMessages=10).get("Messages"):
            for message in messages:
                done = partial(sqs.delete_message, QueueUrl=url, ReceiptHandle=message["ReceiptHandle"])
                found.append((queue, JOB.validate_json(message["Body"]), done))
    return found
