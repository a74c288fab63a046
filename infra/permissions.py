"""What each function may do. The end-to-end test runs with exactly these rights."""

from dataclasses import dataclass
from typing import Literal

from aws_cdk import aws_iam as iam
from aws_cdk import aws_s3 as s3

from infra.bedrock import grant_model, grant_reranker, model_id
from infra.exceptions import allow_wildcard
from infra.queues import STEP_SECONDS, Queues
from infra.search_index import Access
from infra.storage import UPLOADS_PREFIX, Storage
from infra.tenant_settings import HELPING_MODELS
from infra.tenants import Tenant
from pincite.settings.chat import OFF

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


# Any step may turn out to be a version's last, and then clears its scratch files and progress.
_RECORDS = ("GetItem", "UpdateItem", "BatchWriteItem")
_LISTS = (*_RECORDS, "Query", "BatchGetItem")
_ALL: tuple[Verb, ...] = ("read", "write", "delete")
_STEPS = tuple(STEP_SECONDS)

RIGHTS = {
    "intake": Rights((*_RECORDS, "Query"), uploads=("read",), files=("write", "delete"), sends_to=_STEPS[1:]),
    "extract": Rights(_RECORDS, files=_ALL, sends_to=("chunk",)),
    "chunk": Rights(_RECORDS, files=_ALL, sends_to=("embed", "publish")),
    "embed": Rights(_RECORDS, files=_ALL, sends_to=("publish",), index="create"),
    "publish": Rights(_LISTS, uploads=("read",), files=("read", "delete"), index="read"),
    "dead_letter": Rights(_RECORDS, uploads=("read",), files=("delete",)),
    "sweep": Rights(_LISTS, uploads=("read",), files=("delete",), sends_to=_STEPS, index="write"),
    "api": Rights(_LISTS, uploads=_ALL, files=("read",), sends_to=("intake", "publish"), index="read"),
}


def grant_stores(role: iam.Role, rights: Rights, storage: Storage, queues: Queues) -> None:
    _grant(role, [f"dynamodb:{action}" for action in rights.table], storage.table.table_arn)
    _grant_objects(role, storage.uploads, UPLOADS_PREFIX, rights.uploads)
    _grant_objects(role, storage.files, "", rights.files)
    _grant(role, ["sqs:SendMessage"], *(queues.steps[step].queue_arn for step in rights.sends_to))


def grant_queue_roles(roles: dict[str, iam.Role], queues: Queues) -> None:
    for step, queue in queues.steps.items():
        _grant(roles[step], ["sqs:SendMessage"], queues.dead_letters.queue_arn)
        _grant(roles["sweep"], ["sqs:GetQueueAttributes"], queue.queue_arn)


def grant_models(roles: dict[str, iam.Role], tenant: Tenant) -> None:
    settings, region = tenant.effective, tenant.bedrock_region
    for embedder in tenant.embedders:
        for function in ("embed", "api"):
            grant_model(roles[function], model_id(embedder), region, "bedrock:InvokeModel")
    if settings.model != "extractive":
        # Publishing may ask the model to name a document's products.
        for role in (roles["api"], roles["publish"]):
            grant_model(role, model_id(settings.model), region, "bedrock:InvokeModelWithResponseStream")
    for model in sorted({getattr(settings, name) for name in HELPING_MODELS} - {None, OFF, settings.model}):
        grant_model(roles["api"], model_id(model), region, "bedrock:InvokeModelWithResponseStream")
    if settings.rerank_model:
        grant_reranker(roles["api"], settings.rerank_model, settings.rerank_region or region)
    textract = {"DetectDocumentText": settings.ocr != "off", "AnalyzeDocument": settings.layout == "textract"}
    if actions := [f"textract:{action}" for action, used in textract.items() if used]:
        _grant(roles["extract"], actions, "*")
        allow_wildcard(roles["extract"], "*", "Textract's calls take an image, and name no resource.")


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
