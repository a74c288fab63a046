import re

import pytest

from infra.bundles import ROOT
from infra.tenants import Tenant, TenantLimits, load_tenants
from pincite.errors import ConfigurationError
from pincite.settings import Settings

START = '[defaults]\nregion = "us-east-1"\n[tenants.acme]\n'
OWN_DOMAIN = (
    'domain = { name = "docs.example", certificate = "arn:aws:acm:us-east-1:111122223333:certificate/1" }'
)
DOMAIN = 'endpoint = "https://a.example", arn = "arn:aws:es:us-east-1:111122223333:domain/a"'


@pytest.fixture
def load(write):
    return lambda content: load_tenants(write("tenants.toml", content))


def test_the_committed_file_and_the_manuals_examples_load(load):
    manual = "".join(page.read_text() for page in (ROOT / "docs").rglob("*.md"))
    examples = re.findall(r"```toml\n(.*?)```", manual, re.DOTALL)
    assert examples
    for example in [(ROOT / "tenants.toml").read_text(), *examples]:
        assert load(example if "[defaults]" in example else f'[defaults]\nregion = "us-east-1"\n{example}')


def test_the_manual_lists_every_key():
    manual = (ROOT / "docs" / "deployment.md").read_text()
    keys = (Tenant.model_fields | TenantLimits.model_fields).keys() - {"id"}
    assert [key for key in keys if not re.search(rf"[`.]{key}`", manual)] == []


def test_a_tenant_overrides_defaults_one_setting_at_a_time(load):
    first, second = load("""
        [defaults]
        region = "eu-west-1"
        settings = { chunk_size = 1200, passages = 6 }
        limits = { burst = 70 }
        [tenants.first]
        [tenants.second]
        region = "us-west-2"
        settings = { passages = 10 }
        limits = { max_ocu = 32 }
    """)
    assert (first.effective.chunk_size, first.effective.passages, first.limits.max_ocu) == (1200, 6, 4)
    assert (second.effective.chunk_size, second.effective.passages, second.limits.burst) == (1200, 10, 70)


@pytest.mark.parametrize(
    ("keys", "model"),
    [
        ({"region": "us-west-2"}, "us.anthropic.claude-sonnet-5-5"),
        ({"region": "eu-central-1"}, "eu.anthropic.claude-sonnet-5-5"),
        ({"region": "ap-southeast-2"}, "au.anthropic.claude-sonnet-5-5"),
        (
            {"region": "sa-east-1", "settings": {"bedrock_region": "eu-west-1"}},
            "eu.anthropic.claude-sonnet-5-5",
        ),
        ({"region": "sa-east-1", "model": "bedrock:global.anthropic.x"}, "global.anthropic.x"),
    ],
)
def test_claude_gets_the_profile_of_its_region(keys, model):
    assert Tenant(id="acme", **keys).effective.model == f"bedrock:{model}"


def test_every_setting_that_names_claude_gets_the_profile():
    claude = "bedrock:anthropic.claude-haiku-5-5"
    helping = {"rewrite_model": claude, "judge_model": claude}
    settings = Tenant(id="acme", region="eu-west-1", model=claude, settings=helping).effective
    assert {settings.model, settings.rewrite_model, settings.judge_model, *settings.granted_models} == {
        "bedrock:eu.anthropic.claude-haiku-5-5"
    }


@pytest.mark.parametrize("setting", [name for name in Settings.model_fields if name.endswith("model")])
def test_no_setting_can_name_a_model_that_gets_no_grant(load, setting):
    key = setting if setting in Tenant.model_fields else f"settings.{setting}"
    try:
        (tenant,) = load(f'{START}{key} = "bedrock:maker.novel"')
    except ConfigurationError as error:
        assert setting in str(error)  # noqa: PT017
    else:
        assert [model.key for model in tenant.models if model.id == "maker.novel"] == [setting]


@pytest.mark.parametrize(
    ("keys", "extractors"),
    [
        ({}, 2),
        ({"settings": {"textract_region": "eu-west-1"}}, 10),
        ({"settings": {"ocr": "off"}}, 10),
        ({"limits": {"extract_concurrency": 6}}, 6),
    ],
)
def test_few_extractors_run_where_textract_takes_one_call_a_second(keys, extractors):
    assert Tenant(id="acme", region="eu-central-1", **keys).concurrency["extract"] == extractors


def test_the_deployers_own_environment_changes_nothing(load, monkeypatch):
    monkeypatch.setenv("PINCITE_OCR", "rapidocr")
    assert load(START)[0].effective.ocr == "auto"


def test_a_file_saved_with_a_byte_order_mark_and_crlf_loads(load):
    assert load("\ufeff" + START.replace("\n", "\r\n"))[0].id == "acme"


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        ("", "must have a table"),
        ("tenants = 3", "must have a table"),
        ("[tenants]\nacme = 1", "must have a table"),
        ("[tenants.acme", "not valid TOML"),
        (START.encode("utf-16"), "not valid TOML"),
        ('region = "us-east-1"\n[tenants.acme]', "`region` stands outside"),
        ("[tenants.acme]", "tenants.acme.region: Field required"),
        (START.replace("acme", "Acme_Ltd"), "lowercase letters"),
        (START.replace("acme", "a" * 20), "2 to 19"),
        (START + 'id = "other"', "tenants.acme.id: there is no such key"),
        (START + 'alarm_mail = "a@b.example"', "tenants.acme.alarm_mail: there is no such key"),
        (START + 'alarm_email = "nobody"', "alarm_email: it must be an email address"),
        (START + "account = 111122223333", "account"),
        (START + 'cors_origins = ["https://a.example/chat"]', "cors_origins.0: it must be an origin"),
        (START + 'cors_origins = ["*"]', "cors_origins.0"),
        (START + 'model = "openai:llama"', "model: it must be `extractive` or `bedrock:ID`"),
        (START + 'model = "bedrock:*"', "model"),
        (START + 'embedder = "wordllama"', "embedder"),
        (START + 'embedder = "bedrock:amazon.titan-embed-text-v2:0@300"', "300"),
        (START + 'region = "ap-south-1"', "no default inference profile"),
        (START + 'settings = { judge_model = "bedrock:*" }', "judge_model must be `bedrock:ID`"),
        (START + 'rerank_model = "minilm"', "a Bedrock model id"),
        (START + 'other_models = ["openai:llama"]', "other_models must be `bedrock:ID`"),
        (START + 'settings = { granted_models = ["bedrock:any"] }', "set by the stack"),
        (START + "settings = { max_request_bytes = 5000000 }", "Lambda's limit"),
        (START + "monthly_budget = 0", "monthly_budget"),
        (START + "monthly_budget = true", "monthly_budget"),
        (START + 'domain = "docs.example.com"', "certificate ="),
        (START + OWN_DOMAIN.replace("docs.", "https://docs."), "domain.name: it must be a host"),
        (START + OWN_DOMAIN.replace("us-east-1", "eu-west-1"), "in the tenant's Region"),
        (START + f"{OWN_DOMAIN}\n[tenants.other]\n{OWN_DOMAIN}", "two tenants have the domain"),
        (START + "limits = { max_ocu = 5 }", "multiple of 16"),
        (START + "limits = { min_search_ocu = 8 }", "above max_ocu"),
        (START + "limits = { embed_concurrency = 1 }", "embed_concurrency"),
        (START + 'machines = { cli = "admin" }', "machines.cli"),
        (START + f'collection_group = "shared"\nopensearch = {{ {DOMAIN} }}', "either"),
        (START + f'opensearch = {{ {DOMAIN}, collection = "docs" }}', "only for one"),
        (START + "settings = { chunk_sise = 900 }", "there is `chunk_size`"),
        (START + "settings = { chunk_size = 0 }", "settings.chunk_size"),
        (START + "settings = { chunk_size = 100 }", "chunk_overlap must be less"),
        (START + 'settings = { auth = "local" }', "set by the stack"),
        (START + 'settings = { model = "extractive" }', "directly under the tenant"),
        (START + 'settings = { home = "/tmp" }', "only to a local home"),
        (START + 'settings = { ocr = "rapidocr" }', "textract"),
        (START + "settings = { answer_seconds = 600 }", "gateway's limit"),
        (
            START + f"cors_origins = {[f'https://site-{n}.example.com' for n in range(90)]}",
            "Lambda's environment",
        ),
    ],
)
def test_a_mistake_gets_one_sentence_that_says_where_it_is(load, content, complaint):
    with pytest.raises(ConfigurationError, match=re.escape(complaint)) as caught:
        load(content)
    assert "tenants.toml" in str(caught.value)
    assert "\n" not in str(caught.value)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(ConfigurationError, match=r"absent\.toml cannot be read"):
        load_tenants(tmp_path / "absent.toml")
