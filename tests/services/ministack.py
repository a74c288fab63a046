"""MiniStack, an AWS emulator, on loopback."""

import os
import sys
import tempfile
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import boto3

from pincite.adapters.aws.sqs_queue import QUEUES
from tests.services.processes import free_port, running, wait_until_up


@dataclass(frozen=True)
class MiniStack:
    url: str
    log: Path

    def client(self, service):
        return _client(service, self.url)

    def create_stores(self, name):
        """Makes a tenant's buckets, table and queues, and returns the settings that name them."""
        settings = {"uploads_bucket": f"{name}-uploads", "files_bucket": f"{name}-files", "table": name}
        for bucket in ("uploads_bucket", "files_bucket"):
            self.client("s3").create_bucket(Bucket=settings[bucket])
        self.client("dynamodb").create_table(
            TableName=name,
            KeySchema=[
                {"AttributeName": "pk", "KeyType": "HASH"},
                {"AttributeName": "sk", "KeyType": "RANGE"},
            ],
            AttributeDefinitions=[{"AttributeName": key, "AttributeType": "S"} for key in ("pk", "sk")],
            BillingMode="PAY_PER_REQUEST",
        )
        for queue in QUEUES:
            settings[f"{queue}_queue_url"] = self.client("sqs").create_queue(QueueName=f"{name}-{queue}")[
                "QueueUrl"
            ]
        return settings


@cache
def _client(service, url):
    return boto3.Session("testing", "testing", region_name="us-east-1").client(service, endpoint_url=url)


@contextmanager
def ministack_server(**variables):
    """`variables` are added to its environment, which its Lambda functions inherit."""
    with tempfile.TemporaryDirectory(prefix="pincite-ministack-") as folder:
        port, log = free_port(), Path(folder, "output.log")
        url = f"http://127.0.0.1:{port}"
        environment = {
            "PATH": os.environ["PATH"],
            "TMPDIR": folder,
            "GATEWAY_PORT": str(port),
            "BIND_HOST": "127.0.0.1",
            "MINISTACK_HOST": "127.0.0.1",
            "IOT_MTLS_ENABLED": "0",
            "SFTP_ENABLED": "0",
            # It would otherwise remove containers that it takes for its own.
            "DOCKER_HOST": f"unix://{folder}/no-docker",
            "AWS_ACCESS_KEY_ID": "testing",
            "AWS_SECRET_ACCESS_KEY": "testing",
            "AWS_EC2_METADATA_DISABLED": "true",
        }
        with running(
            [sys.executable, "-m", "ministack"], log, env=environment | variables, cwd=folder
        ) as process:
            wait_until_up(f"{url}/_ministack/health", process, log)
            yield MiniStack(url, log)
