import io
import re

import pytest
from PIL import Image, ImageChops
from playwright.sync_api import expect
from pypdf import PdfWriter
from pypdf.generic import RectangleObject
from reportlab.pdfgen.canvas import Canvas

from tests.api.serving import FERRY, FERRY_PDF, protected
from tests.browser.actions import add_files, ask, open_citation, press, row, shown_page
from tests.support.pdfs import text_pdf

pytestmark = pytest.mark.slow

FACTS = {
    0: ("The kiln fires at 1,240 degrees.", "How hot does the kiln fire?"),
    90: ("The glaze dries in nine hours.", "How long until the glaze dries?"),
    180: ("The wheel turns at 240 revolutions.", "How fast does the wheel turn?"),
    270: ("The clay arrives on Tuesdays.", "When does the clay arrive?"),
}


def pottery_pdf():
    """A cropped page for each rotation. Its fact, far down and in mid-line, is the only red ink."""
    drawn = io.BytesIO()
    canvas = Canvas(drawn)
    for rotation, (fact, _) in FACTS.items():
        text = canvas.beginText(90, 170)
        for colour, words in [
            ("black", "Visitors are welcome. "),
            ("red", fact),
            ("black", f" See bay {rotation}."),
        ]:
            text.setFillColor(colour)
            text.textOut(words)
        canvas.drawText(text)
        canvas.showPage()
    canvas.save()
    writer, output = PdfWriter(clone_from=drawn), io.BytesIO()
    for page, rotation in zip(writer.pages, FACTS, strict=True):
        page.cropbox = RectangleObject([40, 20, 580, 800])
        page.rotate(rotation)
    writer.write(output)
    return output.getvalue()


def red_ink_on_screen(page):
    page.locator(".highlights").evaluate("layer => layer.hidden = true")
    red, green, _ = Image.open(io.BytesIO(page.screenshot())).convert("RGB").split()
    page.locator(".highlights").evaluate("layer => layer.hidden = false")
    left = int(page.locator(".viewer .stage").bounding_box()["x"])
    mask = ImageChops.subtract(red, green).point(lambda redness: 255 * (redness > 130))
    mask.paste(0, (0, 0, left, mask.height))
    return mask.getbbox()


def assert_highlight_covers_red_ink(page):
    box = page.locator(".highlight").bounding_box()
    edges = (box["x"], box["y"], box["x"] + box["width"], box["y"] + box["height"])
    assert edges == pytest.approx(red_ink_on_screen(page), abs=0.4 * min(box["width"], box["height"]))
    expect(page.locator(".highlight")).to_be_in_viewport(ratio=0.99)


def test_upload_ask_click_and_the_highlight_lies_over_the_quoted_words(library, visit):
    library.workers.start()
    page = visit(library)
    page.get_by_role("link", name="Add documents").click()
    add_files(page, {"pottery.pdf": pottery_pdf()})
    expect(row(page, "pottery.pdf")).to_contain_text("Ready · 4 pages")

    for number, (fact, question) in enumerate(FACTS.values(), 1):
        press(page, "New chat")
        viewer = open_citation(page, ask(page, question))
        expect(viewer.get_by_role("img")).to_have_attribute("alt", re.compile(f"^Page {number} .*: {fact}$"))
        assert_highlight_covers_red_ink(page)

    width = viewer.get_by_role("img").bounding_box()["width"]
    press(viewer, "Zoom in")
    assert shown_page(page).get_by_role("img").bounding_box()["width"] > 1.15 * width
    assert_highlight_covers_red_ink(page)


def test_pages_turn_and_lead_back_to_the_quote(stocked, visit):
    page = visit(stocked)
    viewer = open_citation(page, ask(page, "What do bicycles cost?"))
    press(viewer, "Previous page")
    expect(viewer.get_by_alt_text("Page 2 of ferry.pdf", exact=True)).to_be_visible()
    expect(viewer.locator(".highlight")).to_have_count(0)

    viewer.get_by_label("Page number").fill("1")
    page.keyboard.press("Enter")
    press(viewer, "Show the page's text")
    expect(viewer).to_contain_text("The ferry leaves at 06:40")
    press(viewer, "Back to the quote")
    expect(viewer.locator("mark")).to_have_text("Bicycles cost 4 euros on every crossing.")
    page.go_back()
    expect(viewer).to_be_hidden()


def test_a_text_file_shows_its_cited_line(stocked, visit):
    page = visit(stocked)
    viewer = open_citation(page, ask(page, "Where do visitors park?"))
    expect(viewer.locator('[data-line="7"] mark')).to_contain_text("Visitors park behind the sawmill.")
    assert viewer.locator("mark").all_inner_texts() == [
        page.locator(".citation blockquote").first.inner_text()
    ]


def test_the_original_opens_at_the_page(stocked, visit):
    page = visit(stocked, f"#document={FERRY}&page=2")
    with (
        page.context.expect_event("response", lambda reply: "/downloads" in reply.url) as reply,
        page.expect_popup() as tab,
    ):
        press(shown_page(page), "Open the original")
    assert reply.value.headers["content-type"] == "application/pdf"
    expect(tab.value).to_have_url(re.compile("#page=2$"))


def test_a_shared_link_shows_the_same_words_until_its_version_is_gone(library, visit):
    def replace_with(text):
        library.upload("fees.pdf", text_pdf("Read on.", text))
        library.workers.drain()

    replace_with("The fee is 30 euros.")
    page = visit(library)
    press(open_citation(page, ask(page, "What is the fee?")), "Copy a link")
    expect(page.get_by_text("Link copied")).to_be_visible()
    link = page.evaluate("navigator.clipboard.readText()")
    assert "chat" not in link

    replace_with("The fee is 45 euros.")
    other = visit(link)
    expect(shown_page(other)).to_contain_text("earlier version")
    expect(other.get_by_alt_text("The fee is 30 euros.")).to_be_visible()
    library.remove("fees.pdf")
    other.reload()
    expect(shown_page(other)).to_contain_text("This version is gone")


def test_a_protected_pdf_asks_for_its_password_to_be_read_and_to_be_seen(library, visit):
    library.upload("locked.pdf", protected(FERRY_PDF, "grün"))
    library.workers.drain()
    page = visit(library, "#view=library")
    expect(page.get_by_text("This PDF is protected")).not_to_contain_text("--password")
    page.get_by_label("Password of locked.pdf").fill("grün")
    with page.expect_response("**/reprocess"):
        page.keyboard.press("Enter")
    library.workers.drain()
    page.get_by_role("button", name="locked.pdf", exact=True).click()

    for password, outcome in [
        ("teal", page.get_by_text("does not open")),
        ("grün", page.get_by_alt_text("Page 1")),
    ]:
        page.get_by_label("Password", exact=True).fill(password)
        page.keyboard.press("Enter")
        expect(outcome).to_be_visible()
