"""What a person does on the page."""

import json
import re

from playwright.sync_api import expect


def as_visitor(name):
    """Conversations and preferences of one's own, in the shared library."""
    return {"extra_http_headers": {"X-Pincite-Visitor": name.ljust(16, "-")}}


def submit(page, question):
    expect(page.locator("dialog[open]")).to_have_count(0)  # `fill` does not notice one, and its text is lost
    turns = page.locator(".turn")
    page.get_by_label("Your question").fill(question)
    before = turns.count()
    page.keyboard.press("Enter")
    return turns.nth(before)


def ask(page, question):
    """Returns the turn, once it is answered."""
    turn = submit(page, question)
    expect(turn.locator(".reply-footer")).to_be_visible()
    return turn


def press(scope, name):
    scope.get_by_role("button", name=name).first.click()


def open_citation(page, turn):
    turn.locator("button.chip").first.click()
    return shown_page(page)


def shown_page(page):
    viewer = page.get_by_role("region", name="Viewer")
    expect(viewer.locator(".stage:not([aria-busy]) > *").first).to_be_visible()
    return viewer


def add_files(page, files):
    payloads = [{"name": name, "mimeType": "", "buffer": content} for name, content in files.items()]
    page.locator(".drop-zone input").set_input_files(payloads)


def row(page, name):
    return page.locator(".entry").filter(has=page.get_by_text(name, exact=True))


def tripling_the_bicycle(prompt):
    """A judge's reply that works out the first claim's 12 euros."""
    line = re.search(r"^(\d+): Bicycles cost", prompt, re.MULTILINE)[1]
    figures = {"12 euros": f"3 * [{line}: 4 euros]", "4 euros": f"[{line}]", "3": "none", "Three": "none"}
    return json.dumps({"claim": 1, "verdict": "supported", "figures": figures})
