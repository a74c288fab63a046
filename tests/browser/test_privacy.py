"""The page leaks no restricted document, and loses no change."""

import pytest
from playwright.sync_api import expect

from tests.api.serving import variant
from tests.browser.actions import add_files, ask, open_citation, press, row, submit
from tests.browser.test_access import PHONE, assert_accessible
from tests.browser.test_daily_use import sign_in

pytestmark = pytest.mark.slow
SALARIES, SALARY, CANTEEN = (
    b"The pilot earns 5,200 euros.",
    "What does the pilot earn?",
    "When does the canteen open?",
)
USERS = {name: {"token": name, "groups": ["readers", name]} for name in ("hr", "sales")}


@pytest.fixture
def company(library):
    library.upload("hr/salaries.txt", SALARIES)
    library.upload("open.txt", b"The canteen opens at noon.")
    library.workers.drain()
    library.set_access({"hr/": ["hr"]})
    return library


def texts(library, page, name):
    """Of every document, once the upload of that name has arrived."""
    expect(row(page, name).first).to_contain_text("waiting to be read")
    library.workers.drain()
    return {each.name: library.pages(each.name)[0].text.strip() for each in library.list()}


def open_library(library, visit, **options):
    page = visit(library, "#view=library", **options)
    expect(row(page, "open.txt")).to_be_visible()
    return page


@pytest.mark.parametrize(
    ("choice", "name"), [("Replace hr/", "hr/salaries.txt"), ("Add a new", "salaries.txt")]
)
def test_a_file_named_like_one_in_a_folder_asks_which_is_meant(company, visit, choice, name):
    page = open_library(company, visit, **PHONE)
    add_files(page, {"salaries.txt": b"Raised."})
    press(page, "Upload")
    expect(page.get_by_role("dialog")).to_contain_text("Seen by hr and admins")  # it waits for a choice
    assert_accessible(page)
    page.get_by_role("radio", name=choice).check()
    press(page.get_by_role("dialog"), "Upload")

    found = texts(company, page, name)
    assert (found[name], len(found)) == ("Raised.", 2 + (name == "salaries.txt"))


def test_restricted_content_under_another_name_is_asked_about(company, visit):
    page = open_library(company, visit)
    add_files(page, {"pay (1).txt": SALARIES})
    expect(page.get_by_role("dialog")).to_contain_text("Replace hr/salaries.txt")
    press(page, "Cancel")
    expect(page.locator("li.entry")).to_have_count(2)


def test_a_row_is_replaced_and_an_upload_is_put_in_a_folder_by_keyboard(company, visit):
    def choose(name, content):
        with page.expect_file_chooser() as chooser:
            page.keyboard.press("Enter")
        chooser.value.set_files({"name": name, "mimeType": "", "buffer": content})

    page = open_library(company, visit)
    page.on("filechooser", lambda _: None)  # Playwright starts to catch them only some time after it is asked
    page.get_by_label("Replace hr/salaries.txt").focus()
    choose("salaries-final.txt", b"Raised.")
    assert texts(company, page, "hr/salaries.txt")["hr/salaries.txt"] == "Raised."

    page.get_by_label("Put new files in the folder").fill("HR / 2031")
    page.keyboard.press("Tab")
    choose("plan.txt", b"Hire two.")
    assert texts(company, page, "hr/2031/plan.txt")["hr/2031/plan.txt"] == "Hire two."


def test_a_rule_that_is_miscased_misnamed_or_shuts_a_group_out_is_not_saved_unasked(company, visit):
    def save(place, groups):
        page.get_by_label("Folder, with its slash").fill(place)
        page.get_by_label("Groups that may see it").fill(groups)
        press(page, "Save")
        return page.get_by_role("dialog")

    page = open_library(company, visit)
    press(page, "Limit who sees a folder")
    expect(save("HR/", "hr")).to_contain_text("does not cover hr/")
    expect(save("hr/", "Human Resources")).to_contain_text("not a group's name")
    expect(save("hr/", "board")).to_contain_text("The group hr loses access to 1 document.")
    press(page, "Cancel")
    expect(page.get_by_label("Groups that may see it")).to_have_value("board")
    assert company.access() == {"hr/": ["hr"]}

    save("legal/", "lawyers, board")
    expect(page.get_by_role("region", name="Who sees what")).to_contain_text("No document is there yet.")
    assert company.access()["legal/"] == ["board", "lawyers"]


def test_the_page_sends_only_the_metadata_that_was_changed(company, visit):
    company.update("open.txt", metadata={"year": 2020, "draft": True, "due": "soon"})
    page = open_library(company, visit)
    press(page, "Edit the metadata of open.txt")
    company.update("open.txt", metadata={"year": 2021, "owner": "Ada"})
    page.get_by_label("One on each line").fill("year=2020\ndue=soon\nversion=1.10\ntags=audit\ntags=tax")
    press(page, "Save")

    expect(row(page, "open.txt")).to_contain_text("version=1.10")
    typed = {"version": "1.10", "tags": ["audit", "tax"]}
    assert company.show("open.txt").metadata == {"year": 2021, "due": "soon", "owner": "Ada"} | typed


def test_a_broken_sidecar_is_removed_on_the_page(company, visit):
    company.upload("open.txt.metadata.json", b"{")
    company.workers.drain()
    page = open_library(company, visit)
    expect(row(page, "open.txt")).to_contain_text("open.txt.metadata.json is wrong")
    press(page, "Edit the metadata of open.txt")
    press(page, "Remove open.txt.metadata.json")
    press(page.get_by_role("dialog", name="Remove this file?"), "Remove")
    expect(page.get_by_role("button", name="Remove open.txt.metadata.json")).to_have_count(0)
    press(page, "Save")
    expect(row(page, "open.txt")).not_to_contain_text("is wrong")


def test_a_tab_forgets_everything_when_another_user_signs_in(company, visit):
    page = sign_in(visit(variant(company, token="secret", users=USERS)), "hr")
    open_citation(page, ask(page, SALARY))
    page.evaluate("sessionStorage.setItem('pincite:/:token', '\"revoked\"')")
    submit(page, "And the cook's salary?")
    sign_in(page, "sales")

    expect(page.locator(".welcome")).to_contain_text("1 document")
    assert "5,200" not in page.content()
    expect(page.locator(".turn, .history a")).to_have_count(0)
    assert company.conversations.page("user:sales").items == []


@pytest.mark.parametrize("action", ["follow-up", "citation", "vote"])
def test_a_conversation_that_the_server_calls_gone_is_cleared(company, visit, action):
    page = sign_in(visit(variant(company, token="secret", users=USERS)), "hr")
    turn = ask(page, SALARY)
    company.set_access({"hr/": ["board"]})
    if action == "follow-up":
        submit(page, CANTEEN)
    else:
        turn.locator("button.chip" if action == "citation" else ".votes button").first.click()

    expect(page.locator(".turn, .history a")).to_have_count(0)
    expect(page.get_by_label("Your question")).to_have_value(CANTEEN if action == "follow-up" else "")
    expect(ask(page, CANTEEN)).to_contain_text("noon")
    assert "5,200" not in page.content()


def test_a_hidden_turn_leaves_an_open_tab_and_the_others_stay(company, visit):
    page = sign_in(visit(variant(company, token="secret", users=USERS)), "hr")
    ask(page, CANTEEN)
    with page.expect_response("**/conversations/*"):  # or the check after a follow-up may see the new rule
        turn = ask(page, SALARY)
    company.set_access({"hr/": ["board"]})
    turn.locator("button.chip").first.click()

    expect(page.get_by_text("no longer available")).to_be_visible()
    expect(page.locator(".turn")).to_have_count(1)
    assert "5,200" not in page.content()
