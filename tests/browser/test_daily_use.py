"""What happens to a page that is reloaded, shared and left open while the library changes."""

import pytest
from playwright.sync_api import expect

from tests.api.conftest import connect  # noqa: F401
from tests.api.serving import FERRY_PDF, variant
from tests.browser.actions import add_files, as_visitor, ask, open_citation, press, row, shown_page, submit
from tests.support.drawing import Drawing
from tests.support.pdfs import text_pdf

pytestmark = pytest.mark.slow

BICYCLES, PARKING = "What do bicycles cost?", "Where do visitors park?"
PRICES = [
    ("Ticket", "Weekday morning", "Weekday evening", "Public holiday"),
    ("Motorcycle with a sidecar", "11 euros", "12 euros", "14 euros"),
    ("Van with a trailer", "21 euros", "22 euros", "24 euros"),
]


def put(library, files):
    for name, content in files.items():
        library.upload(name, content.encode() if isinstance(content, str) else content)
    library.workers.drain()


@pytest.fixture
def library(library):
    put(library, {"ferry.pdf": FERRY_PDF, "harbour/parking.md": "Visitors park behind the sawmill."})
    return library


def narrow(page, name):
    press(page, "All documents")
    page.get_by_role("dialog").get_by_label(name, exact=True).check()
    press(page, "Apply")


def sign_in(page, token):
    page.get_by_label("This server's token").fill(token)
    page.keyboard.press("Enter")
    return page


def test_a_scope_belongs_to_its_conversation_and_shows_on_each_turn(stocked, visit):
    page = visit(stocked, **as_visitor("narrows"))
    ask(page, PARKING)
    press(page, "New chat")
    narrow(page, "ferry.pdf")
    ask(page, BICYCLES)
    page.reload()
    expect(page.locator(".asked-of")).to_have_text(["Asked of ferry.pdf"])
    expect(ask(page, "When does the ferry leave?")).to_contain_text("Asked of ferry.pdf")

    page.get_by_role("link", name=PARKING).click()
    expect(page.locator(".question")).to_have_text([PARKING])
    expect(ask(page, PARKING)).to_contain_text("sawmill")
    expect(page.locator(".asked-of")).to_have_count(0)


def test_a_removed_document_leaves_the_scope_with_a_notice(library, visit):
    page = visit(library)
    narrow(page, "ferry.pdf")
    library.remove("ferry.pdf")
    turn = submit(page, PARKING)
    expect(page.get_by_text("No longer in the library: ferry.pdf")).to_be_visible()
    press(turn, "Try again")
    expect(page.locator(".turn")).to_contain_text("sawmill")


def test_two_people_with_one_token_see_their_own_conversations_and_the_shared_ones(library, visit, connect):  # noqa: F811
    guarded = variant(library, token="secret")
    connect(guarded, headers={"Authorization": "Bearer secret"}).post("/v1/chat", json={"question": PARKING})
    first, second = (sign_in(visit(guarded), "secret") for _ in range(2))
    ask(first, BICYCLES)
    second.reload()

    second.get_by_text("Shared by all with this token").click()
    expect(second.locator(".history a")).to_have_text([PARKING])
    second.get_by_role("link", name=PARKING).click()
    expect(second.locator(".turn")).to_contain_text("sawmill")


def test_a_token_that_is_refused_mid_visit_brings_the_form_and_keeps_the_question(stocked, visit):
    page = sign_in(visit(variant(stocked, token="secret")), "secret")
    page.get_by_label("Your question").fill(BICYCLES)
    # In one step, or the library's polling might meet the refusal first.
    page.get_by_label("Your question").evaluate(
        "box => { sessionStorage.setItem('pincite:/:token', '\"old\"'); box.form.requestSubmit(); }"
    )
    turn = page.locator(".turn")
    expect(page.get_by_text("token has changed")).to_be_visible()
    sign_in(page, "secret")
    expect(turn).to_contain_text("4 euros")


def test_a_vote_is_shown_again_kept_withdrawn_and_deleted_with_its_conversation(stocked, visit):
    def stored():
        votes = stocked.feedback.report().feedback
        return [(vote.citation, vote.comment) for vote in votes if "withdraws" in vote.user]

    page = visit(stocked, **as_visitor("withdraws"))
    press(ask(page, BICYCLES), "This answer is wrong")
    page.get_by_label("What was wrong?").fill("Too terse")
    with page.expect_response("**/feedback"):
        press(page, "Send")
    page.reload()
    expect(page.get_by_label("This answer is wrong")).to_have_attribute("aria-pressed", "true")
    press(page, "This answer is wrong")
    expect(page.get_by_label("What was wrong?")).to_have_value("Too terse")
    press(page, "Cancel")
    assert stored() == [(None, "Too terse")]

    press(page, "This answer is wrong")
    press(page, "Withdraw the vote")
    expect(page.get_by_label("This answer is wrong")).to_have_attribute("aria-pressed", "false")
    with page.expect_response("**/feedback"):
        press(page, "Citation 1 is right")
    assert stored() == [(1, "")]

    page.get_by_role("link", name=BICYCLES).hover()
    press(page, "Delete the conversation")
    press(page.get_by_role("dialog"), "Delete")
    expect(page.locator(".history a")).to_have_count(0)
    assert stored() == []


def test_a_question_outlasts_a_double_click_and_a_look_at_another_conversation(generative, model, visit):
    model.say(["Bicycles cost 4 euros [1]. ", *["More. "] * 30], pause=0.05)
    page = visit(generative, **as_visitor("looks-elsewhere"))
    page.get_by_label("Your question").fill(BICYCLES)
    page.locator("button.send").dblclick()
    press(page, "New chat")

    page.get_by_role("link", name=BICYCLES).click()
    expect(page.locator(".turn")).to_contain_text("4 euros")


def test_a_question_outlasts_an_outage_and_a_reload(stocked, visit):
    page = visit(stocked)
    page.route("**/chat", lambda route: route.abort())
    expect(submit(page, BICYCLES)).to_contain_text("Try again")
    page.unroute("**/chat")
    page.reload()
    press(page, "Try again")
    expect(page.locator(".turn")).to_contain_text("4 euros")


def test_a_quoted_row_shows_every_column_on_a_phone_and_opens_its_place(library, visit):
    drawing = Drawing()
    for at, cells in enumerate(PRICES):
        drawing.row(300 + 20 * at, *cells)
    put(library, {"prices.pdf": drawing.pdf()})
    page = visit(library, viewport={"width": 360, "height": 740})
    turn = ask(page, "What does a motorcycle with a sidecar cost on a public holiday?")
    cell = turn.locator("td", has_text="14 euros")
    expect(cell).to_be_in_viewport(ratio=1)
    cell.click()
    expect(shown_page(page).locator(".highlight").first).to_be_visible()


def test_a_full_stop_stays_with_its_chip(generative, model, visit):
    model.say("Bicycles cost 4 euros [1].")
    unbroken = ask(visit(generative), BICYCLES).locator(".prose .unbroken")
    expect(unbroken).to_have_text("1.")
    expect(unbroken).to_have_css("white-space", "nowrap")


def test_the_closest_passages_do_not_look_like_an_answer(stocked, visit):
    page = visit(stocked)
    expect(ask(page, BICYCLES).locator(".closest")).to_have_count(0)
    expect(ask(page, "What do electric bicycles cost?").locator(".closest")).to_contain_text(
        "closest passages"
    )


def test_a_name_that_someone_else_has_just_added_is_replaced_only_on_request(library, visit):
    page = visit(library, "#view=library")
    expect(row(page, "ferry.pdf")).to_be_visible()
    put(library, {"fees.pdf": text_pdf("The fee is 30 euros.")})
    add_files(page, {"fees.pdf": text_pdf("The fee is 45 euros.")})
    expect(page.get_by_role("dialog", name="Replace?")).to_contain_text("fees.pdf is already")


def test_only_a_changed_file_makes_a_link_an_earlier_version(library, visit):
    page = visit(library)
    open_citation(page, ask(page, BICYCLES))
    library.reprocess("ferry.pdf")
    page.reload()
    expect(shown_page(page)).not_to_contain_text("earlier version")

    put(library, {"ferry.pdf": text_pdf("One.", "Two.", "Bicycles cost 5 euros.")})
    page.reload()
    press(shown_page(page), "Open the current version")
    expect(shown_page(page)).not_to_contain_text("earlier version")
    press(page, "Show the page's text")
    expect(shown_page(page)).to_contain_text("5 euros")


def test_in_a_large_library_every_folder_and_each_new_upload_is_in_sight(library, visit):
    put(library, {f"shelf-{n % 7}/note-{n}.txt": f"Note {n}." for n in range(210)})
    page = visit(library)
    press(page, "All documents")
    expect(page.get_by_role("dialog").get_by_label("shelf-6/", exact=True)).to_be_in_viewport()
    press(page, "Cancel")

    page.get_by_role("link", name="Library").click()
    add_files(page, {"zebra.txt": b"Stripes.", "zoo.pdf": b"<html>"})
    expect(page.get_by_text("waiting to be read")).to_have_count(2)
    library.workers.drain()
    for name, fate in (("zoo.pdf", "is not a PDF"), ("zebra.txt", "Ready")):
        expect(row(page, name)).to_contain_text(fate)
        expect(row(page, name)).to_be_in_viewport()


def test_a_wrong_product_list_is_shown_until_it_is_mended(library, visit):
    page = visit(library, "#view=library")
    for pages, complaints in (("9", 1), ("3", 0)):
        press(row(page, "ferry.pdf"), "products")
        listed = {"name": "list.csv", "mimeType": "", "buffer": f"name,pages\nCycles,{pages}".encode()}
        page.get_by_role("dialog").locator("input").set_input_files(listed)
        press(page, "Set products")
        expect(row(page, "ferry.pdf").get_by_text("were not changed")).to_have_count(complaints)


def test_the_keyboard_skips_the_history_and_keeps_its_place_in_the_viewer(stocked, visit):
    page = visit(stocked)
    viewer = open_citation(page, ask(page, BICYCLES))
    press(viewer, "Previous page")
    viewer.get_by_role("button", name="Back to the quote").press("Enter")
    expect(viewer.locator(".stage")).to_be_focused()

    page.get_by_role("button", name="Skip to the content").press("Enter")
    expect(page.get_by_label("Your question")).to_be_focused()


def test_metadata_is_edited_in_the_library_and_narrows_a_conversation(library, visit):
    page = visit(library, "#view=library")
    press(row(page, "ferry.pdf"), "Edit the metadata")
    for text in ("year 2023", 'year=2023\nzip="02134"'):
        page.get_by_label("One on each line").fill(text)
        press(page, "Save")
    expect(row(page, "ferry.pdf")).to_contain_text("year=2023")
    assert library.show("ferry.pdf").metadata == {"year": 2023, "zip": "02134"}

    press(page, "New chat")
    press(page, "All documents")
    for text, said in (("yaer>2020", "nearest keys are year"), ("year>2020", "Met by 1 document.")):
        page.get_by_label("Only with this metadata").fill(text)
        expect(page.get_by_role("dialog")).to_contain_text(said)
    press(page, "Apply")
    expect(ask(page, PARKING)).to_contain_text("No answer.")
    page.reload()
    expect(page.locator(".asked-of")).to_have_text("Asked of documents with year>2020")


def test_an_administrator_limits_a_folder_and_its_group_sees_who_may(library, visit):
    users = {name: {"token": name, "groups": ["readers", name]} for name in ("pilots", "cooks")}
    served = variant(library, token="secret", users=users)
    page = sign_in(visit(served, "#view=library"), "secret")
    press(page, "Limit who sees a folder")
    page.get_by_label("Folder, with its slash").fill("harbour/")
    page.get_by_label("Groups that may see it").fill("pilots")
    press(page, "Save")
    expect(row(page, "harbour/parking.md")).to_contain_text("Seen by pilots and admins")

    pilot, cook = (sign_in(visit(served, "#view=library"), name) for name in users)
    expect(pilot.get_by_role("region", name="Who sees what")).to_have_text(
        "harbour/: pilots and admins · 1 document"
    )
    expect(pilot.locator(".account")).to_contain_text("Signed in as pilots")
    expect(cook.locator("li.entry")).to_have_count(1)
    expect(cook.get_by_text("harbour/")).to_have_count(0)
