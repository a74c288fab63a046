"""What a tenant needs of its account and its Region."""

from infra.preflight.findings import CautionError, ask
from infra.tenants import COST_TAGS, Tenant
from pincite.errors import ConfigurationError, PinciteError

_BOOTSTRAP_PARAMETER = "/cdk-bootstrap/hnb659fds/version"
_LEAST_BOOTSTRAP = 6
_USUAL_CONCURRENCY = 1000
_CONCURRENCY_QUOTA = "L-B99A9384"
_ROOM_FOR_REQUESTS = 10
_NEW_ACCOUNTS_MEMORY_MB = 3008


def credentials(tenant: Tenant) -> str:
    try:
        identity = ask("sts", tenant.region, "get_caller_identity")
    except PinciteError as error:
        raise ConfigurationError(
            f"{error} `aws sts get-caller-identity --region {tenant.region}` must work."
        ) from error
    if tenant.account not in (None, identity["Account"]):
        raise ConfigurationError(
            f"They are of account {identity['Account']}, not the tenant's {tenant.account}: set AWS_PROFILE."
        )
    return str(identity["Arn"])


def bootstrap(tenant: Tenant) -> str:
    reply = ask("ssm", tenant.region, "get_parameter", absent="ParameterNotFound", Name=_BOOTSTRAP_PARAMETER)
    version = int(reply["Parameter"]["Value"]) if reply else 0
    if version < _LEAST_BOOTSTRAP:
        problem = f"has bootstrap version {version}, which is too old" if reply else "is not bootstrapped"
        raise ConfigurationError(f"{tenant.region} {problem}: run `npx aws-cdk bootstrap`.")
    return f"Version {version}."


def search(tenant: Tenant) -> str:
    if tenant.opensearch:
        return f"Not tried: only the tenant's roles may reach {tenant.opensearch.endpoint}. `doctor` will."
    if not _has_resource_type(tenant, "AWS::OpenSearchServerless::CollectionGroup"):
        raise ConfigurationError(
            f"{tenant.region} lacks OpenSearch Serverless groups: use another Region, or set `opensearch`."
        )
    name = tenant.collection_group or tenant.name
    reply = ask("opensearchserverless", tenant.region, "batch_get_collection_group", names=[name])
    groups = reply.get("collectionGroupDetails")
    if groups and groups[0].get("generation") != "NEXTGEN":
        raise ConfigurationError(f"The group {name} is not NextGen: name another in `collection_group`.")
    if not groups and name != tenant.name:
        raise CautionError(
            f"There is no group {name} yet: deploy the tenant that owns it first, or create it."
        )
    return "OpenSearch Serverless replies."


def web_adapter(tenant: Tenant) -> str:
    try:
        ask("lambda", tenant.region, "get_layer_version_by_arn", Arn=tenant.adapter_layer)
    except ConfigurationError as error:
        raise ConfigurationError(
            f"{error} Set `web_adapter_layer` to an arm64 Lambda Web Adapter layer in {tenant.region}."
        ) from error
    return tenant.adapter_layer


def concurrency(tenant: Tenant) -> str:
    free, ingest = _lambda_limits(tenant)["UnreservedConcurrentExecutions"], sum(tenant.concurrency.values())
    found = f"Lambda runs {free:,} at once, and ingest may take {ingest}"
    if free < ingest + _ROOM_FOR_REQUESTS:
        wanted = max(_USUAL_CONCURRENCY, ingest + _ROOM_FOR_REQUESTS)
        raise CautionError(
            f"{found}, so requests can fail during a large upload. Upload in small lots until AWS grants "
            f"`aws service-quotas request-service-quota-increase --region {tenant.region} "
            f"--service-code lambda --quota-code {_CONCURRENCY_QUOTA} --desired-value {wanted}`."
        )
    return f"{found}."


def memory(tenant: Tenant) -> str:
    """No API gives the memory limit. AWS lowers it together with concurrency, so that is read instead."""
    most = max(tenant.limits.memory_mb, tenant.limits.chunk_memory_mb)
    if most > _NEW_ACCOUNTS_MEMORY_MB and _lambda_limits(tenant)["ConcurrentExecutions"] < _USUAL_CONCURRENCY:
        raise CautionError(
            f"This account has a new one's lower quotas, so Lambda will probably refuse {most:,} MB: keep "
            f"`limits.memory_mb` and `limits.chunk_memory_mb` to {_NEW_ACCOUNTS_MEMORY_MB}, or ask AWS."
        )
    return f"The largest function takes {most:,} MB."


def certificate(tenant: Tenant) -> str:
    assert tenant.domain
    name, arn = tenant.domain.name, tenant.domain.certificate
    found = ask("acm", tenant.region, "describe_certificate", CertificateArn=arn)["Certificate"]
    if found["Status"] != "ISSUED":
        raise ConfigurationError(f"The certificate is {found['Status']}: validate or renew it in ACM.")
    if {name, f"*.{name.partition('.')[2]}"}.isdisjoint(found["SubjectAlternativeNames"]):
        raise ConfigurationError(f"The certificate is not for {name}: request one that is.")
    return f"The certificate covers {name}."


def budget(tenant: Tenant) -> str:
    if not _has_resource_type(tenant, "AWS::Budgets::Budget"):
        raise ConfigurationError(
            f"CloudFormation cannot make a budget in {tenant.region}: take out `monthly_budget`, and make "
            "one in the Billing console."
        )
    advice = (
        "A day after deploying, activate them under Cost allocation tags in the paying account's console."
    )
    try:
        reply = ask(
            "ce", tenant.region, "list_cost_allocation_tags", Status="Active", TagKeys=list(COST_TAGS)
        )
    except PinciteError as error:
        raise CautionError(f"It counts only the tags {' and '.join(COST_TAGS)}. {advice} {error}") from error
    active = {tag["TagKey"] for tag in reply["CostAllocationTags"]}
    if missing := [tag for tag in COST_TAGS if tag not in active]:
        raise CautionError(
            f"It misses the costs under tags that are not active: {', '.join(missing)}. {advice}"
        )
    if not tenant.alarm_email:
        raise CautionError("Its alerts go to the alarm topic: set `alarm_email` to get them.")
    return "Its tags are active."


def _lambda_limits(tenant: Tenant) -> dict[str, int]:
    return dict(ask("lambda", tenant.region, "get_account_settings")["AccountLimit"])


def _has_resource_type(tenant: Tenant, name: str) -> bool:
    request = {"Type": "RESOURCE", "TypeName": name}
    return bool(
        ask("cloudformation", tenant.region, "describe_type", absent="TypeNotFoundException", **request)
    )
