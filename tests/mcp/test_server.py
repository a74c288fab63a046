"""`pincite mcp` as a process, with the SDK's own client."""

import asyncio
import os
import sys
from threading import Event

import pytest
from mcp import Client, StdioServerParameters

from pincite import Pincite
from pincite.api.app import create_app
from pincite.library.remote.client import RemotePincite
from pincite.mcp.server import create_server
from pincite.settings import Settings
from pincite.toolbox.tools import TOOLS
from tests.api.serving import FERRY_PDF, served, variant
from tests.support.office import saved, workbook
from tests.support.openai_server import Reply

pytestmark = pytest.mark.slow
HOST_SECONDS = 60
CALLS = {
    "search": ("search", {"query": "bicycles", "queries": ["ferry leaves"], "documents": ["ferry.pdf"]}),
    "ask": ("ask", {"question": "What do bicycles cost?"}),
    "check": ("check", {"text": "Bicycles cost 9 euros."}),
    "pages": ("read_pages", {"document": "ferry.pdf", "pages": "3-9"}),
    "part": ("read_pages", {"document": "parts.xlsx", "position": 30_000}),
    "all parts": ("read_pages", {"document": "parts.xlsx"}),
    "outline": ("outline", {"document": "parts.xlsx"}),
    "read": ("read", {"document": "ferry.pdf", "pages": 3}),
    "find": ("find", {"words": "bicycle"}),
    "look": ("look", {"document": "ferry.pdf", "page": 3}),
    "calculate": ("calculate", {"expression": "[1: 4] * 3"}),
    "sum": ("query", {"sql": "SELECT sum(Price) FROM parts_xlsx"}),
    "compare": ("compare", {"old": "pay.txt", "new": "ferry.pdf", "kind": "removed"}),
    "list": ("list_documents", {}),
    "unknown": ("read_pages", {"document": "none.pdf", "pages": 1}),
    "closed": ("read_pages", {"document": "pay.txt", "pages": 1}),
}


def talk(*arguments, **settings):
    environment = os.environ | {f"PINCITE_{name.upper()}": str(value) for name, value in settings.items()}
    command = StdioServerParameters(
        command=sys.executable, args=["-m", "pincite", *arguments], env=environment
    )

    async def session():
        async with Client(command) as client:
            results = {name: await client.call_tool(*call) for name, call in CALLS.items()}
            return (await client.list_tools()).tools, results

    return asyncio.run(session())


@pytest.mark.parametrize("is_served", [False, True], ids=["local", "as a reader through a URL"])
def test_an_agent_searches_reads_and_checks(library, write, is_served):
    parts = saved(workbook(["Part", "Price"], *([f"VX-{n}", n] for n in range(5_000))))
    library.add([write("ferry.pdf", FERRY_PDF), write("parts.xlsx", parts), write("pay.txt", "Salaries.")])
    library.set_access({"pay.txt": ["board"]})
    if is_served:
        with served(create_app(variant(library, token="full", read_token="limited"))) as url:
            tools, results = talk("--url", url, "mcp", token="limited")
    else:
        tools, results = talk("mcp", home=library.settings.home)

    assert {tool.name for tool in tools} == {*TOOLS, "ask", "check", "read_pages", "list_documents"}
    assert all(tool.annotations.read_only_hint and tool.description for tool in tools)
    assert all("context" not in tool.input_schema["properties"] for tool in tools)
    got = {name: result.structured_content for name, result in results.items()}
    passage = next(each for each in got["search"]["passages"] if "Bicycles" in each["text"])
    assert (passage["reference"], "link" in passage, "context" in passage) == (
        "ferry.pdf (page 3)",
        is_served,
        False,
    )
    assert 'parts_xlsx("Part" text; "Price" number), 5,000 rows' in got["outline"]["text"]
    assert [each["reference"] for each in got["read"]["passages"]] == ["ferry.pdf (page 3)"]
    assert got["find"]["counts"][0]["Times"] == 1
    assert [each.type for each in results["look"].content] == ["text", "image"]
    assert got["calculate"]["text"].startswith("4 euros × 3 = 12")
    assert got["sum"]["rows"] == [[12_497_500]]
    assert got["sum"]["citations"][0]["quote"].endswith("5,000 of the 5,000 rows of parts_xlsx")
    assert got["ask"]["citations"][0]["reference"] == "ferry.pdf (page 3)"
    assert got["check"]["claims"][0]["support"] == "unsupported"
    assert [each["reference"] for each in got["pages"]["pages"]] == ["ferry.pdf (page 3)"]
    (part,) = got["part"]["pages"]
    assert (part["number"], part["context"], part["reference"][:20]) == (
        2,
        "Part\tPrice",
        "parts.xlsx (Prices!A",
    )
    assert "did not fit" in got["all parts"]["warnings"][0]
    assert results["unknown"].is_error
    assert "no document called none.pdf" in results["unknown"].content[0].text
    assert results["closed"].is_error == results["compare"].is_error == is_served
    assert is_served or got["compare"]["passages"][0]["change"].endswith(
        "removed here, and not in ferry.pdf."
    )
    assert ("pay.txt" in [each["name"] for each in got["list"]["documents"]]) != is_served


def call(library, name):
    """The tool's result, and the progress that it reported."""
    reports = []

    async def note(progress, total, message):
        reports.append(progress)

    async def session():
        async with Client(create_server(library)) as client:
            return await client.call_tool(*CALLS[name], progress_callback=note, read_timeout_seconds=30)

    return asyncio.run(session()), reports


@pytest.fixture
def endless(tmp_path, server):
    """A library whose model never stops thinking."""
    server.default = Reply("<think>" + "Let me think. " * 2000, pause=0.02)
    settings = {"model": "openai:slow", "openai_base_url": server.url, "mcp_seconds": 6}
    with Pincite(tmp_path / "home", workers=1, ocr="off", **settings) as library:
        library.upload("ferry.pdf", FERRY_PDF)
        library.workers.drain()
        yield library


def assert_answered_without_the_model(library):
    (asked, asking), (checked, checking) = call(library, "ask"), call(library, "check")

    asked, checked = asked.structured_content, checked.structured_content
    assert (asked["status"], asked["confidence"]) == ("incomplete", "low")
    assert "Bicycles cost 4 euros" in asked["citations"][0]["quote"]
    assert checked["claims"][0]["support"] == "unsupported"
    assert all("PINCITE_MCP_SECONDS" in each["warnings"][-1] for each in (asked, checked))
    assert all(len(reports) > 5 and reports == sorted(set(reports)) for reports in (asking, checking))


def test_a_slow_model_is_stopped_and_done_without_before_a_host_would_cancel(endless, server):
    assert_answered_without_the_model(endless)

    assert server.disconnected.wait(20)
    assert Settings().mcp_seconds < HOST_SECONDS


def test_a_reader_through_a_url_is_answered_in_time_too(endless):
    app = create_app(variant(endless, token="full", read_token="limited"))
    with served(app) as url, RemotePincite(url, token="limited", mcp_seconds=6) as remote:
        assert_answered_without_the_model(remote)


def test_a_search_that_hangs_ends_in_our_own_error(library, monkeypatch):
    over, hurried = Event(), variant(library, mcp_seconds=0.5)
    monkeypatch.setattr(hurried, "use_tool", lambda *_, **__: over.wait(40))

    result, _ = call(hurried, "search")
    over.set()

    assert result.is_error
    assert "could not be searched in 0.5 seconds" in result.content[0].text
