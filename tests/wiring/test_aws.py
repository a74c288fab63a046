import json
import subprocess
import sys

import pytest

from pincite.adapters.aws.clients import session
from pincite.errors import ConfigurationError
from pincite.models.access import ADMINISTRATOR
from pincite.settings import Settings
from pincite.wiring.aws import DEFAULT_EMBEDDER, aws_services


def test_a_missing_setting_is_named_when_it_is_first_needed():
    services = aws_services(Settings(), ADMINISTRATOR)

    with pytest.raises(ConfigurationError, match="PINCITE_TABLE is not set"):
        services.catalog.get("p", "k")


def test_textract_reads_scans_unless_turned_off_and_finds_layout_only_if_asked():
    usual, changed = (
        aws_services(Settings(), ADMINISTRATOR),
        aws_services(Settings(ocr="off", layout="textract"), ADMINISTRATOR),
    )

    assert (usual.ocr.name, usual.layout, usual.reranker) == ("textract", None, None)
    assert (changed.ocr, changed.layout.name) == (None, "textract")


def test_models_that_only_a_laptop_has_are_refused():
    for settings in (Settings(ocr="rapidocr"), Settings(layout="model")):
        with pytest.raises(ConfigurationError, match="too large for Lambda"):
            aws_services(settings, ADMINISTRATOR)
    with pytest.raises(ConfigurationError, match="bedrock:ID"):
        aws_services(Settings(), ADMINISTRATOR).embedder("wordllama")


def test_each_count_is_one_line_in_cloudwatchs_embedded_format(capsys, monkeypatch):
    monkeypatch.setenv("POWERTOOLS_SERVICE_NAME", "acme")
    count = aws_services(Settings(), ADMINISTRATOR).count

    count("Answers", 1)
    count("DroppedPointers", 2)

    first, second = map(json.loads, capsys.readouterr().out.splitlines())
    assert (first["Answers"], second["DroppedPointers"], second["service"]) == ([1], [2], "acme")
    metrics = [{"Name": "DroppedPointers", "Unit": "Count"}]
    assert second["_aws"]["CloudWatchMetrics"] == [
        {"Namespace": "Pincite", "Dimensions": [["service"]], "Metrics": metrics}
    ]


def test_wiring_imports_nothing_that_only_some_functions_use():
    script = (
        "import sys; from pincite.wiring.aws import aws_services; from pincite.settings import Settings;"
        "from pincite.models.access import ADMINISTRATOR; "
        "aws_services(Settings(), ADMINISTRATOR); print(*sys.modules)"
    )
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout

    assert not {"PIL", "fastapi", "numpy", "opensearchpy", "pypdfium2"} & set(loaded.split())


@pytest.fixture
def embed_on_a_laptop(monkeypatch, bedrock):
    """Takes the AWS variables that are left once the usual ones are gone."""

    def embed(**variables):
        for name in ("AWS_DEFAULT_REGION", "AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"):
            monkeypatch.delenv(name)
        for name, value in variables.items():
            monkeypatch.setenv(name, value)
        session.cache_clear()
        aws_services(Settings(), ADMINISTRATOR).embedder(DEFAULT_EMBEDDER).embed_query("a")

    yield embed
    session.cache_clear()


@pytest.mark.parametrize(
    ("variables", "advice"),
    [
        ({}, "set AWS_REGION"),
        ({"AWS_REGION": "eu-west-1"}, "set AWS_PROFILE"),
        ({"AWS_PROFILE": "typo"}, "typo"),
    ],
)
def test_a_laptop_that_is_not_set_up_is_told_what_it_lacks(embed_on_a_laptop, variables, advice):
    with pytest.raises(ConfigurationError, match=advice):
        embed_on_a_laptop(**variables)


def test_aws_region_is_read_as_the_aws_command_line_reads_it(embed_on_a_laptop, bedrock):
    embed_on_a_laptop(AWS_REGION="eu-west-1", AWS_ACCESS_KEY_ID="testing", AWS_SECRET_ACCESS_KEY="testing")

    assert bedrock.requests[0].signed["region"] == "eu-west-1"
