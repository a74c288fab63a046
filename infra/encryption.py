from aws_cdk import Stack
from aws_cdk import aws_iam as iam
from aws_cdk import aws_kms as kms
from constructs import Construct

from infra.storage import KEEP
from infra.tenants import Tenant

_USE = ["kms:Decrypt", "kms:DescribeKey", "kms:GenerateDataKey"]
_STORES = ("aoss", "dynamodb", "logs", "s3", "sqs")
# S3 tells an encrypted queue of uploads, and the other two publish to the encrypted topic.
_SENDERS = ("s3", "cloudwatch", "budgets")


def tenant_key(scope: Construct, tenant: Tenant) -> kms.Key:
    """The key outlives the stack, because the data that it encrypts does too."""
    stack = Stack.of(scope)
    key = kms.Key(
        scope,
        "Key",
        description=f"Pincite's tenant {tenant.id}",
        enable_key_rotation=True,
        removal_policy=KEEP,
    )
    key.add_to_resource_policy(
        iam.PolicyStatement(
            principals=[iam.ServicePrincipal(f"{service}.amazonaws.com") for service in _SENDERS],
            actions=["kms:Decrypt", "kms:GenerateDataKey*"],
            resources=["*"],
            # Not all of these services are documented to name the account when they call KMS.
            conditions={"StringEqualsIfExists": {"aws:SourceAccount": stack.account}},
        )
    )
    log_groups = (
        f"arn:{stack.partition}:logs:{tenant.region}:{stack.account}:log-group:/pincite/{tenant.id}/*"
    )
    key.add_to_resource_policy(
        iam.PolicyStatement(
            principals=[iam.ServicePrincipal(f"logs.{tenant.region}.amazonaws.com")],
            actions=["kms:Encrypt", "kms:Decrypt", "kms:ReEncrypt*", "kms:GenerateDataKey*", "kms:Describe*"],
            resources=["*"],
            conditions={"ArnLike": {"kms:EncryptionContext:aws:logs:arn": log_groups}},
        )
    )
    return key


def grant_key(role: iam.Role, key: kms.Key) -> None:
    """The role may use the key only through the stores, so the key opens nothing more to it."""
    through = [f"{service}.{Stack.of(role).region}.amazonaws.com" for service in _STORES]
    role.add_to_policy(
        iam.PolicyStatement(
            actions=_USE, resources=[key.key_arn], conditions={"StringEquals": {"kms:ViaService": through}}
        )
    )
    # The CDK's event sources add grants of their own, which have no condition.
    role.add_to_policy(
        iam.PolicyStatement(
            effect=iam.Effect.DENY,
            actions=["kms:*"],
            resources=[key.key_arn],
            conditions={"StringNotEquals": {"kms:ViaService": through}},
        )
    )
