"""What each local embedder does beyond the contract that all embedders keep."""

import pytest

from pincite.errors import BusyError, ConfigurationError
from pincite.search.passage_text import embedding_text
from pincite.settings import Settings
from pincite.wiring.providers import Models
from tests.support.passages import passages_of


def test_a_table_is_embedded_under_its_heading_and_without_its_figures():
    (table,) = passages_of(["Hinge\t40\t$7.50"], section_name="Parts", context="Part\tMass\t2026")

    assert embedding_text(table) == "Parts\nPart\tMass\t2026\nHinge"


def test_an_endpoints_passing_fault_is_retried_and_a_lasting_one_is_named(server):
    embedder = Models(Settings(openai_base_url=server.url)).embedder("openai:fake")
    server.embedding_faults.append(503)
    assert len(embedder.embed_query("ferry")) == server.dimensions

    for faults, error in (([429] * 3, BusyError), ([404], ConfigurationError)):
        server.embedding_faults.extend(faults)
        with pytest.raises(error, match="openai:fake"):
            embedder.embed_query("ferry")


@pytest.mark.parametrize("status", [400, 500])
def test_a_text_that_an_endpoint_finds_too_long_is_shortened_with_a_warning(server, caplog, status):
    server.embedding_faults.append((status, "The input is too large to process."))
    Models(Settings(openai_base_url=server.url)).embedder("openai:fake").embed_query("x" * 1000)

    assert [len(request["input"][0]) for request in server.requests] == [1000, 500]
    assert "only their start is embedded" in caplog.text


def test_any_other_refusal_is_an_error_with_the_servers_reason(server):
    server.embedding_faults.append((400, "This model does not embed."))

    with pytest.raises(ConfigurationError, match="This model does not embed"):
        Models(Settings(openai_base_url=server.url)).embedder("openai:fake").embed_query("x" * 1000)


def test_a_folder_without_a_usable_model_is_named(tmp_path):
    embedder = Models(Settings()).embedder(f"onnx:{tmp_path}")
    with pytest.raises(ConfigurationError, match=r"has no model\.onnx"):
        embedder.embed_query("ferry")

    (tmp_path / "model.onnx").write_text("not a model")
    with pytest.raises(ConfigurationError, match="not an ONNX model"):
        embedder.embed_query("ferry")


def test_an_unknown_embedder_gets_the_choices():
    with pytest.raises(ConfigurationError, match="wordllama, minilm"):
        Models(Settings()).embedder("word2vec")
