"""A cited row shows as cells, and the one that matters is in sight with its label."""

import calendar
import json
import re

import pytest
from playwright.sync_api import expect

from tests.api.serving import stocked_library, variant
from tests.browser.actions import ask, open_citation, press, shown_page
from tests.browser.test_access import PHONE
from tests.support.drawing import Drawing
from tests.support.office import saved, workbook

pytestmark = pytest.mark.slow
MONTHS = calendar.month_name[1:]
TOOLS = "| Tool | Deposit | Size |\n|---|---|---|\n| **Auger** | 35 euros | 6 \\| 8 mm |\n| Saw | none | |\n"


@pytest.fixture(scope="module")
def tables(tmp_path_factory, model_server):
    accounts = Drawing().row(280, "Cash flows", "2031", "2030", "2029")
    for at, label in enumerate(["Wages", "Mooring dues", "Fuel"]):
        accounts.row(300 + 20 * at, label, *(str(110 * at + year) for year in (317, 428, 539)))
    depots = [f"Depot {n}" for n in range(60)]
    depots[40] = "Kirkwall"
    rows = ([name, *range(1_000 + 20 * n, 1_012 + 20 * n)] for n, name in enumerate(depots))
    files = {
        "accounts.pdf": accounts.pdf(),
        "crates.xlsx": saved(workbook(["Depot", *MONTHS], *rows)),
        "tools.md": TOOLS.encode(),
    }
    with stocked_library(tmp_path_factory.mktemp("tables"), model_server, files) as library:
        yield library


def assert_uncovered(element):
    """Nothing lies over either end of it."""
    expect(element).to_be_in_viewport(ratio=0.99)
    assert element.evaluate(
        """element => {
          const { left, right, top } = element.getBoundingClientRect();
          return [left + 2, right - 2].every((x) => element.contains(document.elementFromPoint(x, top + 4)));
        }"""
    )


def test_an_operand_is_in_sight_with_its_rows_label(tables, model, visit):
    def doubling(prompt):
        line = re.search(r"^(\d+): .*Mooring dues", prompt, re.MULTILINE)[1]
        return json.dumps({"claim": 1, "verdict": "supported", "figures": {"1298": f"2 * [{line}: 649]"}})

    model.say("Doubled, the mooring dues of 2029 are 1298 [1].")
    model.rule(doubling)
    page = visit(variant(tables, model="openai:fake"), **PHONE)
    ask(page, "What are the mooring dues of 2029, doubled?").locator(".working .pill").click()

    image = shown_page(page).get_by_alt_text("highlighted: 649").bounding_box()
    expect(page.locator(".highlight")).to_be_in_viewport(ratio=0.99)
    assert image["x"] + image["width"] * 60 / 600 >= 0  # where the label begins


@pytest.mark.parametrize("options", [{}, PHONE], ids=["desktop", "phone"])
def test_the_cell_that_answers_is_set_apart_in_a_wide_sheet(tables, visit, options):
    page = visit(tables, **options)
    turn = ask(page, "What did Kirkwall have in October?")
    expect(turn.locator(".citation").first.locator(".meant")).to_have_text("1809")
    open_citation(page, turn)
    page.reload()  # the address holds the cell

    viewer = shown_page(page)
    expect(viewer.locator(".meant")).to_have_text("1809")
    for text in ("1809", "Kirkwall", "42", "October"):
        assert_uncovered(viewer.locator("td, th").filter(has_text=re.compile(f"^{text}$")))


def test_a_wide_sheet_opens_at_its_first_column_after_an_outage(tables, visit):
    page = visit(tables, "#view=library")
    page.route("**/outline*", lambda route: route.abort(), times=1)
    press(page, "crates.xlsx")
    press(shown_page(page), "Try again")
    assert_uncovered(shown_page(page).get_by_text("January"))


def test_a_row_of_a_markdown_table_is_shown_as_cells(tables, visit):
    card = ask(visit(tables), "What is the deposit for the auger?").locator(".citation").first
    expect(card.locator("th")).to_have_text(["Tool", "Deposit", "Size"])
    expect(card.locator("td")).to_have_text(["Auger", "35 euros", "6 | 8 mm"])
