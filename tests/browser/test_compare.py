"""Comparing on the page."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from pincite import Pincite
from tests.api.serving import variant
from tests.browser.actions import ask, open_citation, press, row
from tests.support.harbour import number_of
from tests.support.office import saved, workbook
from tests.support.openai_server import text_of
from tests.support.pdfs import text_pdf

pytestmark = pytest.mark.slow
INTRO = "These terms hold for every pump that we sell."


@pytest.fixture(scope="module")
def edited(tmp_path_factory):
    files = [
        ("terms.pdf", text_pdf(INTRO, "The warranty lasts 24 months.")),
        ("terms.pdf", text_pdf(f"{INTRO}\n\nThe warranty lasts 12 months.\n\nSeals <b>wear</b>.")),
        ("old.csv", "Part,Price\n🔩 Bolt 4,4\nNut,2\n".encode()),
        ("new.xlsx", saved(workbook(["Part", "Price"], ["Nut", 2], ["🔩 Bolt 4", 5]))),
    ]
    with Pincite(tmp_path_factory.mktemp("edited"), workers=1, ocr="off") as library:
        for name, content in files:
            library.upload(name, content)
            library.workers.drain()
        yield library


def sides(page):
    found = [page.get_by_role("region", name=name) for name in ("Before", "After")]
    for each in found:
        expect(each.locator(".stage:not([aria-busy]) > *").first).to_be_visible()
    return found


@pytest.mark.parametrize("width", [1500, 390], ids=["side by side", "on a phone"])
def test_a_change_opens_both_pages_with_its_words_highlighted(edited, visit, width):
    page = visit(edited, "#view=library", viewport={"width": width, "height": 800})
    row(page, "terms.pdf").get_by_role("link", name="Compare with version 1").click()
    expect(page.get_by_text("1 changed, 1 added")).to_be_visible()
    expect(page.locator(".change.added")).to_contain_text("Seals <b>wear</b>.")
    press(page, "24 months")

    before, after = sides(page)
    for side, number in ((before, 2), (after, 1)):
        expect(side).to_contain_text(f"Page {number}")
        expect(side.locator(".word")).to_be_in_viewport()
        word, sentence = (side.locator(each).bounding_box() for each in (".word", ".highlight"))
        assert sentence["x"] < word["x"] < word["x"] + word["width"] < sentence["x"] + sentence["width"]
    one, other = before.bounding_box(), after.bounding_box()
    assert (one["y"] == other["y"], one["x"] == other["x"]) == (width > 1000, width < 1000)
    assert Axe().run(page).violations_count == 0

    press(page, "Next change")
    expect(before).to_contain_text("It was not here yet.")
    page.reload()
    expect(sides(page)[1].get_by_role("img")).to_have_accessible_name(
        "Page 1 of terms.pdf, with these words highlighted: Seals <b>wear</b>."
    )
    page.go_back()
    expect(page.get_by_role("region", name="Before")).to_be_hidden()
    page.get_by_label("Only figures and dates").check()
    expect(page.locator(".change")).to_have_count(1)


def test_any_two_documents_can_be_chosen_and_a_cell_is_marked(edited, visit):
    page = visit(edited)
    page.get_by_role("link", name="Compare").click()
    page.get_by_role("combobox", name="Old").select_option(label="old.csv")
    page.get_by_role("combobox", name="New").select_option(label="new.xlsx")
    press(page, "Price: 4 → 5")

    before, after = sides(page)
    expect(before.locator("td:not(.label) del")).to_have_text("4")
    expect(after.locator("ins")).to_have_text("5")


def test_an_answers_citation_of_an_earlier_version_opens_that_version(edited, visit, server):
    def reply(_):
        shown = "\n".join(map(text_of, server.requests[-1]["messages"][1:]))
        return f"The warranty lasts 24 months [{number_of('lasts 24', shown)}]."

    server.call(("compare", {"old": "terms.pdf"}))
    server.say(reply)
    with Pincite(edited.settings.home, openai_base_url=server.url) as served:
        page = visit(variant(served, model="openai:fake", judge_model="off"))

        viewer = open_citation(page, ask(page, "What did the warranty say before?"))

        expect(viewer).to_contain_text("This is an earlier version")
        expect(viewer.get_by_role("img")).to_have_accessible_name(
            "Page 2 of terms.pdf, with these words highlighted: The warranty lasts 24 months."
        )
