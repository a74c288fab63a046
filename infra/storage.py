from aws_cdk import Duration, RemovalPolicy, Stack
from aws_cdk import aws_dynamodb as dynamodb
from aws_cdk import aws_iam as iam
from aws_cdk import aws_kms as kms
from aws_cdk import aws_s3 as s3
from aws_cdk import aws_sqs as sqs
from constructs import Construct

from infra.exceptions import allow
from infra.tenants import Tenant

KEEP = RemovalPolicy.RETAIN_ON_UPDATE_OR_DELETE
"""Data outlives its stack, but a first deployment that fails leaves nothing in the way of the second."""

UPLOADS_PREFIX = "uploads/"


class Storage(Construct):
    """The buckets and the table. Names are fixed, so that a backup can take the place of the original."""

    def __init__(
        self, scope: Construct, tenant: Tenant, key: kms.Key | None, log_bucket: s3.Bucket | None
    ) -> None:
        super().__init__(scope, "Storage")
        self._tenant, self._key, self._log_bucket = tenant, key, log_bucket
        self.uploads = self._bucket("Uploads")
        self.files = self._bucket("Files")
        self.table = dynamodb.Table(
            self,
            "Table",
            table_name=tenant.name,
            partition_key=dynamodb.Attribute(name="pk", type=dynamodb.AttributeType.STRING),
            sort_key=dynamodb.Attribute(name="sk", type=dynamodb.AttributeType.STRING),
            billing_mode=dynamodb.BillingMode.PAY_PER_REQUEST,
            time_to_live_attribute="expires_at",
            point_in_time_recovery_specification=dynamodb.PointInTimeRecoverySpecification(
                point_in_time_recovery_enabled=True, recovery_period_in_days=tenant.backup_days
            ),
            stream=dynamodb.StreamViewType.NEW_AND_OLD_IMAGES if tenant.events else None,
            encryption_key=key,
            # Off for the first deployment: a rollback could not delete the table, and its name would be
            # taken.
            deletion_protection=tenant.deletion_protection,
            removal_policy=KEEP,
        )

    def allow_browsers(self, origins: list[str]) -> None:
        """Lets those sites send presigned uploads, which carry their own permission."""
        self.uploads.add_cors_rule(
            allowed_methods=[s3.HttpMethods.POST],
            allowed_origins=origins,
            allowed_headers=["*"],
            max_age=3600,
        )

    def notify(self, queue: sqs.Queue) -> None:
        # Set on the bucket itself: `add_event_notification` would bring a function and a role of its own.
        stack = Stack.of(self)
        permission = queue.add_to_resource_policy(
            iam.PolicyStatement(
                principals=[iam.ServicePrincipal("s3.amazonaws.com")],
                actions=["sqs:SendMessage"],
                resources=[queue.queue_arn],
                conditions={
                    "ArnEquals": {"aws:SourceArn": f"arn:{stack.partition}:s3:::{self._name('Uploads')}"},
                    "StringEquals": {"aws:SourceAccount": stack.account},
                },
            )
        )
        bucket = self.uploads.node.default_child
        assert isinstance(bucket, s3.CfnBucket)
        assert permission.policy_dependable
        bucket.node.add_dependency(permission.policy_dependable)
        rule = s3.CfnBucket.FilterRuleProperty(name="prefix", value=UPLOADS_PREFIX)
        only_uploads = s3.CfnBucket.NotificationFilterProperty(
            s3_key=s3.CfnBucket.S3KeyFilterProperty(rules=[rule])
        )
        bucket.notification_configuration = s3.CfnBucket.NotificationConfigurationProperty(
            queue_configurations=[
                s3.CfnBucket.QueueConfigurationProperty(
                    event=event, queue=queue.queue_arn, filter=only_uploads
                )
                for event in ("s3:ObjectCreated:*", "s3:ObjectRemoved:*")
            ]
        )

    def _name(self, id: str) -> str:
        return f"{self._tenant.name}-{id.lower()}-{Stack.of(self).account}-{self._tenant.region}"

    def _bucket(self, id: str) -> s3.Bucket:
        bucket = s3.Bucket(
            self,
            id,
            bucket_name=self._name(id),
            block_public_access=s3.BlockPublicAccess.BLOCK_ALL,
            encryption=s3.BucketEncryption.KMS if self._key else s3.BucketEncryption.S3_MANAGED,
            encryption_key=self._key,
            bucket_key_enabled=True if self._key else None,
            server_access_logs_bucket=self._log_bucket,
            server_access_logs_prefix=f"{id.lower()}/" if self._log_bucket else None,
            enforce_ssl=True,
            versioned=True,
            lifecycle_rules=[
                s3.LifecycleRule(
                    noncurrent_version_expiration=Duration.days(self._tenant.backup_days),
                    expired_object_delete_marker=True,
                    abort_incomplete_multipart_upload_after=Duration.days(1),
                )
            ],
            removal_policy=KEEP,
        )
        assert bucket.policy
        bucket.policy.apply_removal_policy(KEEP)
        if not self._log_bucket:
            allow(bucket, "S1", "The tenant decides, with `access_logs`: they list documents' names.")
        return bucket
