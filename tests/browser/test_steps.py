"""Answers for which the model used tools."""

import re

import pytest
from playwright.sync_api import expect

from pincite import Pincite
from tests.browser.actions import ask, open_citation, press, shown_page, submit
from tests.browser.test_access import PHONE, assert_accessible
from tests.reports import scripts

pytestmark = pytest.mark.slow
LOOKING = "Looking at part of page 2 of harbour.pdf"


@pytest.fixture
def harbour(tmp_path, server, write):
    with Pincite(
        tmp_path / "home", model="openai:fake", openai_base_url=server.url, workers=1, ocr="off"
    ) as own:
        own.add([write("harbour.pdf", scripts.harbour_pdf()), write("orders.xlsx", scripts.orders_xlsx())])
        yield own


def framed(page):
    """The region, in fractions of the page."""
    viewer = shown_page(page)
    frame, image = viewer.locator(".region").bounding_box(), viewer.get_by_role("img").bounding_box()
    left, top = (frame["x"] - image["x"]) / image["width"], (frame["y"] - image["y"]) / image["height"]
    return left, top, left + frame["width"] / image["width"], top + frame["height"] / image["height"]


def test_a_step_replaces_the_text_before_it_and_stop_ends_the_loop(harbour, server, visit):
    server.call(
        ("look", {"document": "harbour.pdf", "page": 2, "region": scripts.CHART}), text="Let me look. " * 9
    )
    server.call(("find", {"words": ["ferries"] * 20}), pause=1)
    page = visit(harbour)

    turn = submit(page, scripts.SHARE)

    expect(turn.get_by_role("list", name="Steps")).to_have_text(LOOKING)
    expect(page.get_by_role("status").filter(has_text=LOOKING)).to_have_count(1)
    press(page, "Stop")
    expect(turn.locator(".reply")).to_have_text(re.compile(rf"^1 step{LOOKING}Stopped\.\s+Ask again$"))
    assert server.disconnected.wait(30)
    assert len(server.requests) == 2


def test_a_chart_is_marked_framed_and_linked_and_its_pages_stay_chosen(harbour, server, visit):
    page = visit(harbour)
    press(page, "All documents")
    page.get_by_role("checkbox", name="harbour.pdf").check()
    page.get_by_label("Only these pages").fill("1-2")
    press(page, "Apply")
    scripts.read_the_chart(server)
    ask(page, scripts.SHARE)

    page.reload()

    turn = page.locator(".turn")
    expect(turn.locator(".asked-of")).to_have_text("Asked of pages 1-2 of harbour.pdf")
    expect(page.get_by_label("Stop asking about pages 1-2")).to_be_visible()
    expect(turn.locator(".flag")).to_have_text("Read from a picture")
    expect(turn.locator(".covers").first).to_have_text("harbour.pdf (page 2)")
    expect(turn.locator("canvas")).to_have_attribute("width", "960")
    expect(turn.locator(".coverage")).to_have_text("Read: 2 of the 3 pages of harbour.pdf (1 in part).")
    turn.get_by_text("1 step").click()
    expect(turn.get_by_text(LOOKING)).to_be_visible()
    viewer = open_citation(page, turn)
    assert framed(page) == pytest.approx(scripts.CHART, abs=0.01)
    assert_accessible(page)

    press(viewer, "Copy a link to this")
    press(turn, "Citation 1 is wrong")
    expect(turn.get_by_label("Citation 1 is wrong")).to_have_attribute("aria-pressed", "true")
    assert harbour.feedback.report().feedback[0].text == "Read from a picture of part of the page."
    link = page.evaluate("navigator.clipboard.readText()")
    assert framed(visit(link)) == pytest.approx(scripts.CHART, abs=0.01)


def test_a_results_rows_open_their_cells_and_a_partial_list_says_so_first(harbour, server, visit):
    scripts.run_query(server, scripts.RANKING, "The largest amount is 500 {}.")
    page = visit(harbour, **PHONE)
    result = ask(page, scripts.LARGEST).locator(".result")

    expect(result.get_by_role("row")).to_have_count(11)
    press(result, "Show 2 more")
    assert_accessible(page)
    result.get_by_text("<b>Firm 489</b>").click()
    expect(shown_page(page).locator("mark")).to_have_text(["<b>Firm 489</b>", "489"])
    press(page, "Close the viewer")

    scripts.run_query(server, scripts.TOTAL, "The orders come to 125,250 {}.")
    press(ask(page, "What is the total amount of the orders?").locator(".result"), "Orders!A2:B501")
    expect(shown_page(page).locator("mark")).to_have_count(1)
    press(page, "Close the viewer")

    scripts.list_too_little(server)
    turn = ask(page, scripts.LISTING)
    expect(turn.locator(".reply > *").first).to_contain_text("so this may not be all. Read: ")
    expect(turn.locator(".coverage")).to_contain_text("of the 3 pages of harbour.pdf")
