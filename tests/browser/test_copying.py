import re

import pytest
from playwright.sync_api import expect

from pincite import Pincite
from tests.browser.actions import ask, press, shown_page
from tests.support.office import saved, workbook

pytestmark = pytest.mark.slow
CLIPBOARD = """async () => {
  const [item] = await navigator.clipboard.read();
  return Promise.all(["text/plain", "text/html"].map(async (type) => (await item.getType(type)).text()));
}"""


def test_a_copy_and_a_download_keep_warnings_headers_and_links(tmp_path, server, write, visit):
    settings = {"model": "openai:fake", "openai_base_url": server.url, "judge_model": "off", "workers": 1}
    library = Pincite(tmp_path / "home", **settings)
    library.add(write("fares.xlsx", saved(workbook(["Load", "Fare (EUR)"], ["Bicycle", 4], ["Car", 30]))))
    page = visit(library)
    server.say("A car costs **30** EUR [1].")
    server.say("The fare for a bicycle is 9 EUR [1].", finish_reason="length")
    ask(page, "What does a car cost?")
    turn = ask(page, "And a bicycle?")

    press(turn, "Copy the answer")
    expect(page.get_by_text("Answer copied")).to_be_visible()
    text, html = page.evaluate(CLIPBOARD)
    with page.expect_download() as download:
        press(turn, "Download the conversation")

    markdown = download.value.path().read_text()
    for form in (text, html, markdown):
        assert all(each in form for each in ("And a bicycle?", "Not supported", "Cut short", "Fare (EUR)"))
    assert ("<th>Fare (EUR)</th>" in html, "Load: Bicycle; Fare (EUR): 4" in text) == (True, True)
    assert (download.value.suggested_filename, "**30**" in markdown) == ("What does a car cost.md", True)
    link = next(line for line in text.splitlines() if line.startswith("http"))
    expect(shown_page(visit(link)).locator("mark")).to_have_text(["Bicycle", "4"])


def test_a_claim_that_a_query_checked_shows_its_sql_and_opens_its_rows(tmp_path, server, write, visit):
    settings = {"model": "openai:fake", "openai_base_url": server.url, "whole_scope_tokens": 0, "workers": 1}
    library = Pincite(tmp_path / "home", **settings)
    library.add(
        write("fares.xlsx", saved(workbook(["Load", "Fare"], *([f"Van {n}", n] for n in range(900)))))
    )
    server.say("No fare is negative [1].")
    server.rule('{"claim": 1, "query": "SELECT min(Fare + 0), count(*) FROM fares_xlsx"}')
    ruling = '{"claim": 1, "verdict": "supported", "whole": "T1", "lines": [%s]}'
    server.rule(lambda brief: ruling % re.search(r"rows shown\) .*\n(\d+):", brief)[1])
    page = visit(library)

    turn = ask(page, "Is the fare of any van negative?")

    expect(turn.locator(".citation")).to_contain_text("A query over 900 of the 900 rows:SELECT min(")
    expect(turn.locator(".result td")).to_have_text(["0", "900", "Prices!A2:B901"])
    turn.locator("button.chip").click()
    expect(shown_page(page).locator("mark")).to_have_count(1)
