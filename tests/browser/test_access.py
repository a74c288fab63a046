"""The page by keyboard, on a phone, and through axe."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.browser.actions import ask, open_citation, press, shown_page

pytestmark = pytest.mark.slow
PHONE = {"viewport": {"width": 360, "height": 720}, "is_mobile": True, "has_touch": True}
REPLY = "Bicycles cost 4 euros [1]. Bicycles cost 9 euros [1].\n\n|A|B|\n|---|---|\n|Bicycles|4 [1]|"


def assert_accessible(page):
    violations = Axe().run(page).response["violations"]
    assert [(found["id"], [node["html"] for node in found["nodes"]]) for found in violations] == []
    too_wide = "panes => panes.filter(pane => pane.scrollWidth > pane.clientWidth).length"
    assert page.locator("html, .pincite, .transcript, .view").evaluate_all(too_wide) == 0


def go_to(page, name):
    if page.get_by_label("Menu").is_visible():
        press(page, "Menu")
    page.get_by_role("link", name=name).click()


@pytest.mark.parametrize(
    "options", [{"color_scheme": "light"}, {"color_scheme": "dark", **PHONE}], ids=["light", "dark phone"]
)
def test_axe_finds_nothing_and_nothing_overflows(generative, model, visit, options):
    model.say(REPLY, finish_reason="length")
    page = visit(generative, **options)
    turn = ask(page, "What do bicycles cost?")
    for summary in turn.locator("summary").all():
        summary.click()
    assert_accessible(page)
    press(page, "All documents")
    expect(page.get_by_role("dialog")).to_be_visible()
    assert_accessible(page)
    press(page, "Cancel")
    open_citation(page, turn)
    expect(page.locator(".highlight")).to_be_in_viewport()
    assert_accessible(page)
    go_to(page, "Library")
    expect(page.get_by_text("Ready · 3 pages")).to_be_visible()
    assert_accessible(page)
    go_to(page, "Products")
    page.get_by_text("Pets").click()
    expect(page.locator(".product .source").first).to_be_visible()
    assert_accessible(page)


@pytest.mark.parametrize("width", [1400, 600], ids=["beside the chat", "in its place"])
def test_the_keyboard_alone_reaches_a_page_and_comes_back(stocked, visit, width):
    page = visit(stocked, viewport={"width": width, "height": 800})
    expect(page.get_by_label("Your question")).to_be_focused()
    page.keyboard.type("What do bicycles cost?\n")
    chip = page.locator("button.chip").first
    expect(chip).to_be_visible()
    for _ in range(15):
        if not chip.evaluate("chip => chip === document.activeElement"):
            page.keyboard.press("Shift+Tab")
    page.keyboard.press("Enter")
    shown_page(page)
    page.keyboard.press("ArrowLeft")
    expect(page.locator(".viewer").get_by_label("Page number")).to_have_value("2")
    page.keyboard.press("Escape")
    expect(chip).to_be_focused()
