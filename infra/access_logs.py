import json

from aws_cdk import Duration, RemovalPolicy
from aws_cdk import aws_apigateway as apigateway
from aws_cdk import aws_iam as iam
from aws_cdk import aws_kinesisfirehose as firehose
from aws_cdk import aws_s3 as s3
from constructs import Construct

from infra.exceptions import allow_wildcard
from infra.tenants import Tenant

_GATEWAY_PREFIX = "gateway/"
# No query string, header or body: those hold questions and tokens.
_FIELDS = {
    "time": "requestTime",
    "request_id": "requestId",
    "address": "identity.sourceIp",
    "caller": "authorizer.claims.sub",
    "method": "httpMethod",
    "path": "path",
    "status": "status",
    "milliseconds": "responseLatency",
    "refusal": "error.responseType",
}


class AccessLogs(Construct):
    """One bucket for the logs of the tenant's other buckets and of its gateway."""

    def __init__(self, scope: Construct, tenant: Tenant) -> None:
        super().__init__(scope, "AccessLogs")
        self._tenant = tenant
        # A log may arrive while the stack is made, and a rollback cannot delete a bucket that holds one.
        # So it is always kept, and has no fixed name to stand in the way of the next try.
        self.bucket = s3.Bucket(
            self,
            "Bucket",
            block_public_access=s3.BlockPublicAccess.BLOCK_ALL,
            encryption=s3.BucketEncryption.S3_MANAGED,  # S3 delivers its logs under no other key
            enforce_ssl=True,
            lifecycle_rules=[s3.LifecycleRule(expiration=Duration.days(tenant.log_days))],
            removal_policy=RemovalPolicy.RETAIN,
        )

    def record(self, stage: apigateway.Stage) -> None:
        """Logs requests through Firehose, since CloudWatch would need one role for the whole account."""
        objects = self.bucket.arn_for_objects(f"{_GATEWAY_PREFIX}*")
        delivery = [
            iam.PolicyStatement(actions=["s3:AbortMultipartUpload", "s3:PutObject"], resources=[objects]),
            iam.PolicyStatement(
                actions=["s3:GetBucketLocation", "s3:ListBucket", "s3:ListBucketMultipartUploads"],
                resources=[self.bucket.bucket_arn],
            ),
        ]
        role = iam.Role(
            self,
            "Role",
            assumed_by=iam.ServicePrincipal("firehose.amazonaws.com"),
            inline_policies={"Delivery": iam.PolicyDocument(statements=delivery)},
        )
        allow_wildcard(role, objects, "The gateway's own folder of the log bucket.")
        stream = firehose.CfnDeliveryStream(
            self,
            "Stream",
            # The gateway may write only to a stream whose name begins so.
            delivery_stream_name=f"amazon-apigateway-{self._tenant.name}",
            delivery_stream_type="DirectPut",
            delivery_stream_encryption_configuration_input=firehose.CfnDeliveryStream.DeliveryStreamEncryptionConfigurationInputProperty(
                key_type="AWS_OWNED_CMK"
            ),
            extended_s3_destination_configuration=firehose.CfnDeliveryStream.ExtendedS3DestinationConfigurationProperty(
                bucket_arn=self.bucket.bucket_arn,
                role_arn=role.role_arn,
                prefix=_GATEWAY_PREFIX,
                compression_format="GZIP",
            ),
        )
        resource = stage.node.default_child
        assert isinstance(resource, apigateway.CfnStage)
        resource.access_log_setting = apigateway.CfnStage.AccessLogSettingProperty(
            destination_arn=stream.attr_arn,
            format=json.dumps({name: f"$context.{variable}" for name, variable in _FIELDS.items()}) + "\n",
        )
