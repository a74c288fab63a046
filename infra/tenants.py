"""The tenants file: what may stand in it, checked before anything is built."""

import re
import tomllib
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    ValidationError,
    field_validator,
    model_validator,
)

from infra.models import MODEL_ID, Model, named_models
from infra.tenant_settings import MAX_REQUEST_BYTES, FileSettings, check_settings
from pincite.adapters.aws.bedrock_embedder import BedrockEmbedder
from pincite.errors import ConfigurationError
from pincite.models.access import GROUP
from pincite.settings import Settings

TENANT_TAG = "pincite:tenant"
COST_TAGS = (TENANT_TAG, f"iamPrincipal/{TENANT_TAG}")
"""The tag's names on the bill: on a resource, and on the role that called a model."""

_HOST = r"[a-z0-9]([a-z0-9.-]*[a-z0-9])?(:[0-9]+)?"
_WEB_ADAPTER = "arn:aws:lambda:{region}:753240598075:layer:LambdaAdapterLayerArm64:27"
# Where Textract takes five calls a second or more. Elsewhere it takes one, which two extractors use up.
_FAST_TEXTRACT = ("us-east-1", "us-east-2", "us-west-2", "eu-west-1", "ap-south-1")
_MANY_EXTRACTORS, _FEW_EXTRACTORS = 10, 2


def _shaped(pattern: str, description: str) -> AfterValidator:
    def check(text: str) -> str:
        if not re.fullmatch(pattern, text):
            raise ValueError(f"it must be {description}")
        return text

    return AfterValidator(check)


# 19 characters keep the longest bucket name within S3's 63. No underscore: other names end the id with one.
TenantId = Annotated[
    str,
    _shaped(r"[a-z][a-z0-9-]{0,17}[a-z0-9]", "2 to 19 lowercase letters, digits or hyphens, a letter first"),
]
SiteOrigin = Annotated[
    str, _shaped(f"https?://{_HOST}", "an origin with no path, such as https://www.example.com")
]
EmbedderName = Annotated[str, _shaped(f"bedrock:{MODEL_ID}(@[0-9]+)?", "`bedrock:ID` or `bedrock:ID@SIZE`")]
ServerlessName = Annotated[
    str, _shaped(r"[a-z][a-z0-9-]{2,63}", "a name in lowercase letters, digits and hyphens")
]
MachineName = Annotated[str, _shaped(r"[a-z][a-z0-9]{0,31}", "a name in lowercase letters and digits")]
Concurrency = Annotated[int, Field(ge=2, le=1000)]
Memory = Annotated[int, Field(ge=512, le=10_240)]


class _Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class TenantLimits(_Section):
    requests_per_second: int = Field(20, ge=1)
    burst: int = Field(100, ge=1)
    ingest_concurrency: Concurrency = 5
    extract_concurrency: Concurrency | None = None
    embed_concurrency: Concurrency = 2
    memory_mb: Memory = 1769
    chunk_memory_mb: Memory = 3008
    min_search_ocu: int = 0
    max_ocu: int = Field(4, ge=2)

    @field_validator("min_search_ocu", "max_ocu")
    @classmethod
    def _is_a_serverless_step(cls, ocu: int) -> int:
        if ocu not in (0, 2, 4, 8) and (ocu < 0 or ocu % 16):
            raise ValueError("it must be 0, 2, 4, 8 or a multiple of 16")
        return ocu

    @model_validator(mode="after")
    def _minimum_fits(self) -> Self:
        if self.min_search_ocu > self.max_ocu:
            raise ValueError("min_search_ocu is above max_ocu")
        return self


class Endpoint(_Section):
    """An OpenSearch domain or Serverless collection that the tenant already runs."""

    endpoint: Annotated[str, _shaped(f"https://{_HOST}/?", "an https URL with no path")]
    arn: Annotated[
        str,
        _shaped(
            r"arn:aws[a-z-]*:(es|aoss):[a-z0-9-]+:[0-9]{12}:(domain|collection)/[a-z0-9-]+",
            "the ARN of a domain or a collection",
        ),
    ]
    collection: ServerlessName | None = None

    @model_validator(mode="after")
    def _collection_is_named(self) -> Self:
        if (":aoss:" in self.arn) != bool(self.collection):
            raise ValueError("give `collection`, the name, for a Serverless collection and only for one")
        return self


class Oidc(_Section):
    name: Annotated[str, _shaped(r"[A-Za-z][A-Za-z0-9-]{2,31}", "3 to 32 letters, digits or hyphens")]
    issuer: Annotated[str, _shaped(r"https://\S+", "an https URL")]
    client_id: str = Field(min_length=1)
    client_secret_name: Annotated[
        str, _shaped(r"[A-Za-z0-9/_+=.@-]+", "the name of a secret in Secrets Manager")
    ]


class Domain(_Section):
    name: Annotated[
        str, _shaped(r"([a-z0-9]([a-z0-9-]*[a-z0-9])?\.)+[a-z][a-z0-9-]+", "a host, such as docs.example.com")
    ]
    certificate: Annotated[
        str,
        _shaped(
            r"arn:aws[a-z-]*:acm:[a-z0-9-]+:[0-9]{12}:certificate/[\w-]+", "the ARN of an ACM certificate"
        ),
    ]


class Tenant(_Section):
    id: TenantId
    region: Annotated[str, _shaped(r"[a-z]{2}(-[a-z]+)+-[0-9]", "a Region, such as us-east-1")]
    account: Annotated[str, _shaped(r"[0-9]{12}", "12 digits, in quotes")] | None = None
    alarm_email: Annotated[str, _shaped(r"[^@\s]+@[^@\s]+", "an email address")] | None = None
    cors_origins: list[SiteOrigin] = []

    model: Annotated[str, _shaped(f"extractive|bedrock:{MODEL_ID}", "`extractive` or `bedrock:ID`")] = (
        "bedrock:anthropic.claude-sonnet-5-5"
    )
    other_models: list[str] = []
    embedder: EmbedderName = "bedrock:amazon.titan-embed-text-v2:0@1024"
    previous_embedder: EmbedderName | None = None
    rerank_model: Annotated[str, _shaped(f"(bedrock:)?{MODEL_ID}", "a Bedrock model id")] | None = None
    settings: dict[str, Any] = {}

    machines: dict[MachineName, Literal["read", "write"]] = {"cli": "write"}
    machine_groups: dict[MachineName, list[Annotated[str, _shaped(GROUP, "a group's name")]]] = {}
    oidc: Oidc | None = None
    require_mfa: bool = False

    events: bool = True
    deletion_protection: bool = False
    monthly_budget: float | None = Field(None, gt=0, allow_inf_nan=False, strict=True)
    web_acl: bool = False
    customer_managed_key: bool = False
    access_logs: bool = False
    domain: Domain | None = None

    collection_group: Annotated[ServerlessName, Field(max_length=32)] | None = None
    opensearch: Endpoint | None = None
    limits: TenantLimits = TenantLimits()
    log_days: Literal[1, 3, 5, 7, 14, 30, 60, 90, 120, 150, 180, 365, 400, 545, 731, 1096, 1827, 3653] = 30
    backup_days: int = Field(35, ge=1, le=35)
    web_adapter_layer: (
        Annotated[str, _shaped(r"arn:\S+:layer:\S+:[0-9]+", "the ARN of a layer version")] | None
    ) = None

    @field_validator("domain", mode="before")
    @classmethod
    def _has_its_certificate(cls, domain: object) -> object:
        if isinstance(domain, str):
            raise ValueError(f'write domain = {{ name = "{domain}", certificate = "ARN" }}')
        return domain

    @model_validator(mode="after")
    def _holds_together(self) -> Self:
        if self.opensearch and self.collection_group:
            raise ValueError("give either `opensearch` or `collection_group`")
        if self.domain and self.domain.certificate.split(":")[3] != self.region:
            raise ValueError(f"domain.certificate must be in the tenant's Region, {self.region}")
        if unknown := self.machine_groups.keys() - self.machines.keys():
            raise ValueError(f"machine_groups names {min(unknown)}, which is not among `machines`")
        check_settings(self.settings, self.chosen_settings)
        for embedder in (model for model in self.models if model.kind == "embedding"):
            try:
                BedrockEmbedder(embedder.name.removeprefix("bedrock:"), self.effective)
            except ConfigurationError as error:
                raise ValueError(str(error).rstrip(".")) from error
        return self

    @property
    def name(self) -> str:
        return f"pincite-{self.id}"

    @property
    def models(self) -> list[Model]:
        return named_models(self.settings | dict(self), self.region)

    @property
    def textract_calls(self) -> list[str]:
        settings = self.effective
        used = {"DetectDocumentText": settings.ocr != "off", "AnalyzeDocument": settings.layout == "textract"}
        return [call for call in used if used[call]]

    @property
    def concurrency(self) -> dict[str, int]:
        """The most jobs of each step that run at once."""
        limits, textract_region = self.limits, self.effective.textract_region or self.region
        is_slow = self.textract_calls and textract_region not in _FAST_TEXTRACT
        return dict.fromkeys(("intake", "chunk", "publish"), limits.ingest_concurrency) | {
            "extract": limits.extract_concurrency or (_FEW_EXTRACTORS if is_slow else _MANY_EXTRACTORS),
            "embed": limits.embed_concurrency,
        }

    @property
    def adapter_layer(self) -> str:
        return self.web_adapter_layer or _WEB_ADAPTER.format(region=self.region)

    @property
    def chosen_settings(self) -> dict[str, Any]:
        """The Pincite settings that the file decides, as the functions get them."""
        models = self.models
        return {
            "max_request_bytes": MAX_REQUEST_BYTES,
            **self.settings,
            "model": self.model,
            **{model.key: model.name for model in models if model.key in Settings.model_fields},
            "granted_models": sorted({model.name for model in models if model.kind == "language"}),
            **({"cors_origins": self.cors_origins} if self.cors_origins else {}),
        }

    @property
    def effective(self) -> Settings:
        """The tenant's settings, with the defaults filled in."""
        return FileSettings(**self.chosen_settings)


def load_tenants(path: Path) -> list[Tenant]:
    try:
        file = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise ConfigurationError(f"{path} cannot be read: {error.strerror}.") from error
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise ConfigurationError(f"{path} is not valid TOML: {error}.") from error
    defaults, tenants = file.pop("defaults", {}), file.pop("tenants", {})
    if file:
        raise ConfigurationError(f"{path}: `{min(file)}` stands outside [defaults] and [tenants.<id>].")
    tables = [defaults, *tenants.values()] if isinstance(tenants, dict) and tenants else [None]
    if not all(isinstance(table, dict) for table in tables):
        raise ConfigurationError(f"{path} must have a table [tenants.<id>] for each tenant.")
    parsed = [_parse(path, id, _merged(defaults, table)) for id, table in tenants.items()]
    domains = [tenant.domain.name for tenant in parsed if tenant.domain]
    if shared := [name for name in domains if domains.count(name) > 1]:
        raise ConfigurationError(f"{path}: two tenants have the domain {shared[0]}.")
    return parsed


def _merged(defaults: dict[str, Any], own: dict[str, Any]) -> dict[str, Any]:
    merged = defaults | own
    for section in ("settings", "limits"):
        if isinstance(defaults.get(section), dict) and isinstance(own.get(section), dict):
            merged[section] = defaults[section] | own[section]
    return merged


def _parse(path: Path, id: str, table: dict[str, Any]) -> Tenant:
    if "id" in table:
        raise ConfigurationError(f"{path}: tenants.{id}.id: there is no such key.")
    try:
        return Tenant.model_validate(table | {"id": id})
    except ValidationError as error:
        problem = error.errors()[0]
        where = ".".join(map(str, ("tenants", id, *problem["loc"])))
        why = "there is no such key" if problem["type"] == "extra_forbidden" else problem["msg"]
        raise ConfigurationError(f"{path}: {where}: {why.removeprefix('Value error, ')}.") from error
