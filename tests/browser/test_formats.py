"""Documents without page images, in the viewer."""

import pytest
from playwright.sync_api import expect

from tests.browser.actions import ask, open_citation, press
from tests.browser.test_access import assert_accessible
from tests.support.office import saved, workbook, zipped
from tests.support.pdfs import text_pdf

pytestmark = pytest.mark.slow


def test_cited_cells_are_shown_in_their_grid_under_their_header(library, write, visit):
    rows = [[f"VX-{n}", f"<i>kind {n % 7}</i>", n * 3] for n in range(1_000, 2_500)]
    library.add(write("parts.xlsx", saved(workbook(["Part", "Name", "Price"], *rows))))
    page = visit(library)

    viewer = open_citation(page, ask(page, "What is the price of VX-2400?"))

    expect(viewer.locator("mark")).to_have_text(["VX-2400", "<i>kind 6</i>", "7200"])
    expect(viewer.locator("mark").first).to_be_in_viewport()
    for name in ("1402", "C", "Price"):
        expect(viewer.locator("th").get_by_text(name, exact=True)).to_be_in_viewport()
    expect(viewer).to_contain_text("Prices!A1402:C1402")
    assert_accessible(page)


def test_a_web_page_is_drawn_as_text_and_its_original_is_a_download(library, write, visit):
    html = (
        "<h1>Fares</h1><p>Dogs travel free &lt;b&gt;.<img src=x onerror='window.ran=1'><script>ran=1</script>"
    )
    library.add(write("ferry.html", html))
    page = visit(library)

    viewer = open_citation(page, ask(page, "Do dogs travel free?"))

    expect(viewer.get_by_role("heading", name="Fares")).to_be_visible()
    expect(viewer.locator("mark")).to_have_text("Dogs travel free <b>.")
    with page.expect_download() as download:
        press(viewer, "Download the original")
    assert (download.value.suggested_filename, download.value.path().read_text()) == ("ferry.html", html)
    assert page.evaluate("window.ran") is None


def test_each_file_within_a_file_has_its_own_pages_and_original(library, write, visit):
    prices = text_pdf("This list replaces all others.", "A berth costs 95 euros a night.")
    files = {"fees.csv": "Service,Fee\nCrane,310\n", "tides.pdf": text_pdf("Tides."), "prices.pdf": prices}
    library.add(write("papers.zip", zipped(files)))
    page = visit(library)

    viewer = open_citation(page, ask(page, "What does a berth cost?"))

    expect(
        viewer.get_by_role("img", name="Page 2 of prices.pdf, with these words highlighted")
    ).to_be_visible()
    expect(viewer.get_by_label("Page number")).to_have_value("2")
    assert_accessible(page)
    viewer.get_by_label("File").select_option("fees.csv")
    expect(viewer.get_by_role("cell", name="Crane")).to_be_visible()
    with page.expect_download() as download:
        press(viewer, "Download the original")
    assert (download.value.suggested_filename, download.value.path().read_text()) == (
        "fees.csv",
        files["fees.csv"],
    )
    press(viewer, "Back to the quote")
    expect(viewer.get_by_label("File")).to_have_value("prices.pdf")
