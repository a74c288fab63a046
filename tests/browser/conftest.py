from contextlib import ExitStack
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from pincite.api.app import create_app
from tests.api.conftest import model, model_server, stocked  # noqa: F401
from tests.api.serving import served, variant
from tests.browser.chromium import launch

_PATIENCE_MILLISECONDS = 60_000
expect.set_options(timeout=_PATIENCE_MILLISECONDS)


# Not for the session: Playwright holds this thread's event loop, which other tests may need.
@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield launch(playwright)


@pytest.fixture
def serve():
    """serve(app) gives its URL."""
    with ExitStack() as stack:
        yield lambda app: stack.enter_context(served(app))


@pytest.fixture(scope="session")
def lasting_urls(stocked, _generative):  # noqa: F811
    """By library. A test that visits one of these starts no server of its own."""
    with ExitStack() as stack:
        yield {each: stack.enter_context(served(create_app(each))) for each in (stocked, _generative)}


@pytest.fixture
def visit(browser, serve, lasting_urls):
    """visit(library or URL) opens it in a fresh profile. A script error or breach of policy fails."""
    contexts, faults = [], []

    def note_breach(message):
        if "Content Security Policy" in message.text or "Trusted" in message.text:
            faults.append(message.text)

    def note_outsider(request):
        if urlsplit(request.url).hostname not in ("127.0.0.1", None):
            faults.append(request.url)

    def visit(target, fragment="", **options):
        options = {"viewport": {"width": 1400, "height": 800}, "reduced_motion": "reduce"} | options
        contexts.append(browser.new_context(permissions=["clipboard-read", "clipboard-write"], **options))
        page = contexts[-1].new_page()
        page.set_default_timeout(_PATIENCE_MILLISECONDS)
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("console", note_breach)
        page.on("request", note_outsider)
        url = target if isinstance(target, str) else lasting_urls.get(target) or serve(create_app(target))
        page.goto(url + fragment)
        return page

    yield visit
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture(scope="session")
def _generative(stocked):  # noqa: F811
    return variant(stocked, model="openai:fake")


@pytest.fixture
def generative(_generative, model):  # noqa: F811
    return _generative
