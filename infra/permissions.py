"""What each function may do. The end-to-end test runs with exactly these rights."""

from dataclasses import dataclass
from typing import Literal

from aws_cdk import Stack
from aws_cdk import aws_iam as iam
from aws_cdk import aws_s3 as s3

from infra.bedrock import grant_model
from infra.exceptions import allow_wildcard
from infra.queues import STEP_SECONDS, Queues
from infra.search_index import Access
from infra.storage import UPLOADS_PREFIX, Storage
from infra.tenants import Tenant
from pincite.adapters.aws.event_bridge import SOURCE
from pincite.models.access import RULES_NAME

Verb = Literal["read", "write", "delete"]

_OBJECT_ACTIONS: dict[Verb, str] = {
    "read": "s3:GetObject",
    "write": "s3:PutObject",
    "delete": "s3:DeleteObject",
}


@dataclass(frozen=True)
class Rights:
    table: tuple[str, ...]
    uploads: tuple[Verb, ...] = ()
    files: tuple[Verb, ...] = ()
    sends_to: tuple[str, ...] = ()
    """Never the function's own queue: Lambda cuts such a loop off after about 16 turns."""
    index: Access | None = None
    mends_rules: bool = False
    """It may write one file among the uploads: the access rules."""


# Any step may turn out to be a version's last, and then clears its scratch files and progress.
_RECORDS = ("GetItem", "UpdateItem", "BatchWriteItem")
_LISTS = (*_RECORDS, "Query", "BatchGetItem")
_ALL: tuple[Verb, ...] = ("read", "write", "delete")
_STEPS = tuple(STEP_SECONDS)

RIGHTS = {
    "intake": Rights(
        _LISTS, uploads=("read",), files=("write", "delete"), sends_to=_STEPS[1:], mends_rules=True
    ),
    "extract": Rights(_RECORDS, files=_ALL, sends_to=("chunk",)),
    "chunk": Rights(_RECORDS, files=_ALL, sends_to=("embed", "publish")),
    "embed": Rights(_RECORDS, files=_ALL, sends_to=("publish",), index="create"),
    "publish": Rights(_LISTS, uploads=("read",), files=("read", "delete"), index="read"),
    "dead_letter": Rights(_RECORDS, uploads=("read",), files=("delete",)),
    "sweep": Rights(
        _LISTS, uploads=("read",), files=("delete",), sends_to=_STEPS, index="write", mends_rules=True
    ),
    "api": Rights(_LISTS, uploads=_ALL, files=("read",), sends_to=("intake", "publish"), index="read"),
}


def grant_stores(role: iam.Role, rights: Rights, storage: Storage, queues: Queues) -> None:
    _grant(role, [f"dynamodb:{action}" for action in rights.table], storage.table.table_arn)
    _grant_objects(role, storage.uploads, UPLOADS_PREFIX, rights.uploads)
    if rights.mends_rules:
        _grant(role, [_OBJECT_ACTIONS["write"]], storage.uploads.arn_for_objects(UPLOADS_PREFIX + RULES_NAME))
    _grant_objects(role, storage.files, "", rights.files)
    _grant(role, ["sqs:SendMessage"], *(queues.steps[step].queue_arn for step in rights.sends_to))


def grant_queue_roles(roles: dict[str, iam.Role], queues: Queues) -> None:
    for step, queue in queues.steps.items():
        _grant(roles[step], ["sqs:SendMessage"], queues.dead_letters.queue_arn)
        _grant(roles["sweep"], ["sqs:GetQueueAttributes"], queue.queue_arn)


def grant_models(roles: dict[str, iam.Role], tenant: Tenant) -> None:
    for model in tenant.models:
        for function in model.functions:
            grant_model(roles[function], model)
    # The API calls Textract for `doctor` alone, and `chunk` for the pictures in files that have no pages.
    reading = [call for call in tenant.textract_calls if call == "DetectDocumentText"]
    calls = {"extract": tenant.textract_calls, "api": tenant.textract_calls, "chunk": reading}
    for function in filter(calls.get, calls):
        _grant(roles[function], [f"textract:{call}" for call in calls[function]], "*")
        allow_wildcard(roles[function], "*", "Textract's calls take an image, and name no resource.")


def grant_events(role: iam.Role) -> None:
    bus = Stack.of(role).format_arn(service="events", resource="event-bus", resource_name="default")
    role.add_to_policy(
        iam.PolicyStatement(
            actions=["events:PutEvents"],
            resources=[bus],
            conditions={"StringEquals": {"events:source": SOURCE}},
        )
    )


def _grant_objects(role: iam.Role, bucket: s3.Bucket, prefix: str, verbs: tuple[Verb, ...]) -> None:
    if not verbs:
        return
    objects = bucket.arn_for_objects(f"{prefix}*")
    _grant(role, [_OBJECT_ACTIONS[verb] for verb in verbs], objects)
    # Without it, S3 answers 403 for a key that is merely missing.
    _grant(role, ["s3:ListBucket"], bucket.bucket_arn)
    allow_wildcard(role, objects, "The objects of the tenant's own bucket.")


def _grant(role: iam.Role, actions: list[str], *resources: str) -> None:
    if resources:
        role.add_to_policy(iam.PolicyStatement(actions=actions, resources=list(resources)))
