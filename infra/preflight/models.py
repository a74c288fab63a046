"""Whether the account may use each model that a tenant names: asked, and then tried with one small call."""

from infra.models import Model
from infra.preflight.findings import RETRY_SECONDS, CautionError, ask
from infra.tenants import Tenant
from pincite.adapters.aws.bedrock_profiles import without_profile
from pincite.errors import BusyError, ConfigurationError, PinciteError
from pincite.library.model_probes import probe_language_model, probe_layout, probe_ocr
from pincite.models.access import ADMINISTRATOR
from pincite.ports.services import Services
from pincite.wiring.aws import aws_services


def access(tenant: Tenant, model: Model) -> str:
    # Ask before calling: a call would subscribe the account, or work for 15 minutes and then fail.
    _require_available(model)
    services = _services(tenant, bedrock_region=model.region, rerank_region=model.region)
    try:
        if model.kind == "language":
            probe_language_model(services, model.name)
        elif model.kind == "embedding":
            services.embedder(model.name).embed_query("ready")
        elif services.reranker:
            services.reranker.rerank("ready", ["It is ready."])
    except BusyError as error:
        raise ConfigurationError(
            f"Bedrock throttles a single call to {model.id}. A new account's quota can be 0: look it up "
            f"in Service Quotas for {model.region}, and ask AWS Support to raise it."
        ) from error
    return f"{model.id} replies."


def textract(tenant: Tenant) -> str:
    region = tenant.effective.textract_region or tenant.region
    services = _services(tenant, textract_region=region)
    try:
        probe_ocr(services)
        probe_layout(services)
    except PinciteError as error:
        raise CautionError(
            f"{error} Until that is mended, scanned pages will be unread and `doctor` will fail; "
            'with `ocr = "off"` in `settings` it passes.'
        ) from error
    return f"It replies in {region}."


def _require_available(model: Model) -> None:
    id, region = without_profile(model.id), model.region
    setting = "rerank_region" if model.kind == "rerank" else "bedrock_region"
    elsewhere = f"Check the id in `{model.key}`, or set `{setting}` in `settings` to a Region that has it."
    try:
        reply = ask("bedrock", region, "get_foundation_model_availability", modelId=id)
    except PinciteError as error:
        raise ConfigurationError(f"{id}: {error} {elsewhere}") from error
    if reply["regionAvailability"] != "AVAILABLE":
        raise ConfigurationError(f"Bedrock has no {id} in {region}. {elsewhere}")
    if reply["authorizationStatus"] != "AUTHORIZED" or reply["entitlementAvailability"] != "AVAILABLE":
        raise ConfigurationError(f"This account is not authorized to use {id}: ask AWS Support.")
    agreement = reply["agreementAvailability"]
    if agreement["status"] == "PENDING":
        raise ConfigurationError(f"The Marketplace subscription to {id} is pending: wait a few minutes.")
    if agreement["status"] != "AVAILABLE" and not id.startswith("amazon."):
        form = "submit Anthropic's use-case form and " if id.startswith("anthropic.") else ""
        raise ConfigurationError(
            f"{id} needs its own Marketplace subscription. As an administrator, {form}call it once in "
            f"{region}, as in the Bedrock console's playground. {agreement.get('errorMessage', '')}".strip()
        )


def _services(tenant: Tenant, **regions: str) -> Services:
    return aws_services(
        tenant.effective.model_copy(update={**regions, "aws_retry_seconds": RETRY_SECONDS}), ADMINISTRATOR
    )
