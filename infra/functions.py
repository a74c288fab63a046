from collections.abc import Mapping
from math import ceil
from typing import Any

from aws_cdk import Duration, RemovalPolicy, Size
from aws_cdk import aws_dynamodb as dynamodb
from aws_cdk import aws_events as events
from aws_cdk import aws_events_targets as targets
from aws_cdk import aws_iam as iam
from aws_cdk import aws_kms as kms
from aws_cdk import aws_lambda as lambda_
from aws_cdk import aws_lambda_event_sources as sources
from aws_cdk import aws_logs as logs
from aws_cdk import aws_sqs as sqs
from constructs import Construct

from infra.bundles import Bundles
from infra.exceptions import allow, allow_wildcard
from infra.queues import DEAD_LETTER_SECONDS, STEP_SECONDS, Queues
from infra.tenant_settings import as_environment
from infra.tenants import Tenant
from pincite.models.versions import RECORDS_PARTITION

NAMESPACE = "Pincite"
_RUNTIME = lambda_.Runtime.PYTHON_3_13
_SWEEP_MINUTES = 15
_CHANGES_PER_BATCH = 50


class Functions(Construct):
    """The functions, each with a role and a log group of its own, and what starts them."""

    def __init__(
        self,
        scope: Construct,
        tenant: Tenant,
        bundles: Bundles,
        queues: Queues,
        settings: Mapping[str, Any],
        key: kms.Key | None,
    ) -> None:
        super().__init__(scope, "Functions")
        self._tenant, self._key = tenant, key
        self._code = lambda_.Code.from_asset(str(bundles.code))
        self._dependencies = lambda_.LayerVersion(
            self,
            "Dependencies",
            layer_version_name=tenant.name,
            code=lambda_.Code.from_asset(str(bundles.dependencies)),
            compatible_architectures=[lambda_.Architecture.ARM_64],
            compatible_runtimes=[_RUNTIME],
        )
        self._environment = as_environment(settings) | {
            "POWERTOOLS_SERVICE_NAME": tenant.id,
            "POWERTOOLS_METRICS_NAMESPACE": NAMESPACE,
        }
        self.by_name: dict[str, lambda_.Function] = {}
        self.roles: dict[str, iam.Role] = {}

        limits = tenant.limits
        memory = {"chunk": limits.chunk_memory_mb, "embed": 1024}
        for step, queue in queues.steps.items():
            function = self._function(step, STEP_SECONDS[step], memory.get(step, limits.memory_mb))
            function.add_environment("DEAD_LETTER_QUEUE_URL", queues.dead_letters.queue_url)
            _consume(function, queue, tenant.concurrency[step])
        _consume(self._function("dead_letter", DEAD_LETTER_SECONDS, 512), queues.dead_letters, 2)
        self._add_sweep()
        self._add_api()

    def add_events(self, table: dynamodb.Table) -> iam.Role:
        function = self._function("events", 60, 512)
        function.add_environment("TENANT_ID", self._tenant.id)
        only_documents = {"dynamodb": {"Keys": {"pk": {"S": lambda_.FilterRule.is_equal(RECORDS_PARTITION)}}}}
        # With no limit on retries, a batch is repeated for as long as the stream holds it: 24 hours.
        function.add_event_source(
            sources.DynamoEventSource(
                table,
                starting_position=lambda_.StartingPosition.TRIM_HORIZON,
                batch_size=_CHANGES_PER_BATCH,
                filters=[lambda_.FilterCriteria.filter(only_documents)],
            )
        )
        allow_wildcard(self.roles["events"], "*", "ListStreams takes no resource.")
        return self.roles["events"]

    def _add_sweep(self) -> None:
        # It ends before the next one starts, which is also its retry.
        function = self._function("sweep", _SWEEP_MINUTES * 60 - 60, 1024)
        function.configure_async_invoke(retry_attempts=0)
        schedule = events.Schedule.rate(Duration.minutes(_SWEEP_MINUTES))
        events.Rule(self, "SweepSchedule", schedule=schedule, targets=[targets.LambdaFunction(function)])

    def _add_api(self) -> None:
        tenant = self._tenant
        # The app sends its own error at its deadline, before Lambda or the gateway would send theirs.
        seconds = max(ceil(tenant.effective.answer_seconds), 100) + 30
        function = self._function("api", seconds, tenant.limits.memory_mb, handler="functions/api/run.sh")
        function.add_layers(
            lambda_.LayerVersion.from_layer_version_arn(self, "WebAdapter", tenant.adapter_layer)
        )
        for name, value in {
            "AWS_LAMBDA_EXEC_WRAPPER": "/opt/bootstrap",
            "AWS_LWA_INVOKE_MODE": "response_stream",
            "AWS_LWA_PORT": "8080",
            "AWS_LWA_READINESS_CHECK_PATH": "/v1/health",
            "AWS_LWA_ASYNC_INIT": "true",
        }.items():
            function.add_environment(name, value)

    def _function(
        self, name: str, seconds: int, memory_mb: int, handler: str | None = None
    ) -> lambda_.Function:
        scope = Construct(self, name.title().replace("_", ""))
        log_group = logs.CfnLogGroup(
            scope,
            "Logs",
            log_group_name=f"/pincite/{self._tenant.id}/{name}",
            retention_in_days=self._tenant.log_days,
            kms_key_id=self._key.key_arn if self._key else None,
        )
        log_group.apply_removal_policy(RemovalPolicy.DESTROY)
        role = iam.Role(scope, "Role", assumed_by=iam.ServicePrincipal("lambda.amazonaws.com"))
        role.add_to_policy(
            iam.PolicyStatement(
                actions=["logs:CreateLogStream", "logs:PutLogEvents"], resources=[log_group.attr_arn]
            )
        )
        function = lambda_.Function(
            scope,
            "Function",
            function_name=f"{self._tenant.name}_{name}",
            handler=handler or f"functions.{name}.handler.handler",
            code=self._code,
            layers=[self._dependencies],
            runtime=_RUNTIME,
            architecture=lambda_.Architecture.ARM_64,
            timeout=Duration.seconds(seconds),
            memory_size=memory_mb,
            ephemeral_storage_size=self._disk() if name in ("intake", "extract", "api") else None,
            environment=self._environment,
            role=role,
            log_group=logs.LogGroup.from_log_group_name(scope, "LogGroup", log_group.ref),
        )
        allow(function, "L1", "The runtime is the one that the bundles are built for.")
        resource = function.node.default_child
        assert isinstance(resource, lambda_.CfnFunction)
        # The CDK makes every function wait for its role twice, which cfn-lint remarks on.
        resource.add_metadata("cfn-lint", {"config": {"ignore_checks": ["W3005"]}})
        self.by_name[name], self.roles[name] = function, role
        return function

    def _disk(self) -> Size:
        """Room for the largest file twice: one being fetched, and the one before it. And for attachments."""
        limits = self._tenant.effective
        megabytes = 512 + ceil((2 * limits.max_file_bytes + limits.max_unpacked_bytes) / 2**20)
        return Size.mebibytes(min(megabytes, 10_240))


def _consume(function: lambda_.Function, queue: sqs.Queue, concurrency: int) -> None:
    # One job an invocation: a job that times out takes no other with it.
    function.add_event_source(
        sources.SqsEventSource(
            queue, batch_size=1, max_concurrency=concurrency, report_batch_item_failures=True
        )
    )
