"""Failed requests, double clicks, the Back button and a second tab lose nothing and leave nothing stale."""

from contextlib import contextmanager
from uuid import uuid4

import pytest
from playwright.sync_api import expect

from pincite.api.app import create_app
from tests.api.serving import FERRY_PDF, protected, served, stocked_library, variant
from tests.browser.actions import add_files, as_visitor, ask, press, row, submit
from tests.browser.test_access import PHONE, assert_accessible
from tests.browser.test_daily_use import BICYCLES, PARKING, sign_in

pytestmark = pytest.mark.slow
UNREACHABLE = "The server cannot be reached"


@pytest.fixture(scope="module")
def shelf(tmp_path_factory, model_server):
    more = {"locked.pdf": protected(FERRY_PDF, "teal"), "spare.txt": b"Spare."}
    with stocked_library(tmp_path_factory.mktemp("shelf"), model_server, more) as library:
        library.update("ferry.pdf", metadata={"year": 2031, "owner": "Skerry Lines"})
        yield library


@pytest.fixture(scope="module")
def shelf_url(shelf):
    with served(create_app(shelf)) as url:
        yield url


@pytest.fixture
def enter(shelf_url, visit):
    """Opens the page as a new person."""
    return lambda fragment="", **options: visit(shelf_url, fragment, **as_visitor(uuid4().hex), **options)


@contextmanager
def failing(page, pattern="**/v1/**"):
    page.route(pattern, lambda route: route.abort())
    yield
    page.unroute(pattern)


@contextmanager
def held(page, pattern):
    """Such requests are sent only afterwards. Yields them."""
    routes = []
    page.route(pattern, lambda route: routes.append(route))
    yield routes
    while not routes:
        page.wait_for_timeout(10)
    for route in routes:
        route.continue_()
    page.unroute(pattern)


def second_tab(page):
    other = page.context.new_page()
    other.goto(page.url)
    return other


def delete_conversation(page, title):
    page.get_by_role("link", name=title).hover()
    press(page, "Delete the conversation")
    press(page.get_by_role("dialog"), "Delete")
    expect(page.locator(".history a, dialog")).to_have_count(0)


def test_a_double_click_on_a_thumb_counts_once_and_a_comment_outlasts_an_outage(shelf, enter):
    page = enter()
    turn = ask(page, BICYCLES)
    turn.get_by_label("Citation 1 is right").dblclick(delay=100)
    turn.get_by_label("This answer is wrong").dblclick(delay=100)
    expect(page.get_by_label("What was wrong?")).to_be_focused()
    page.keyboard.type("Too terse")
    with failing(page):
        press(page, "Send")
        expect(page.get_by_role("dialog")).to_contain_text(UNREACHABLE)
    with held(page, "**/feedback") as sent:
        for _ in range(2):
            page.get_by_role("button", name="Send").press("Enter")

    expect(page.locator("dialog")).to_have_count(0)
    assert len(sent) == 1
    votes = {(vote.citation, vote.rating, vote.comment) for vote in shelf.feedback.report().feedback}
    assert votes == {(1, "up", ""), (None, "down", "Too terse")}


def test_a_slow_dialog_opens_once_and_outlasts_a_new_sign_in(shelf, visit):
    page = sign_in(visit(variant(shelf, token="secret")), "secret")
    with held(page, "**/products?*"):
        for _ in range(2):
            page.get_by_role("button", name="All documents").press("Enter")
    page.get_by_label("Only these pages").fill("2-3")
    page.evaluate("sessionStorage.setItem('pincite:/:token', '\"old\"')")
    page.get_by_label("Only with this metadata").fill("year=2031")
    sign_in(page, "secret")
    press(page, "Apply")
    expect(page.locator(".pill.chosen")).to_have_text(["pages 2-3", "year=2031"])
    expect(page.locator("dialog")).to_have_count(0)


def test_back_returns_to_a_first_question_whether_or_not_it_is_answered(enter):
    page = enter()
    with held(page, "**/chat"):
        submit(page, BICYCLES)
        page.get_by_role("link", name="Library").click()
    expect(page.get_by_role("link", name=BICYCLES)).to_be_visible()
    page.go_back()
    expect(page.locator(".prose")).to_be_visible()

    press(page, "New chat")
    with held(page, "**/chat"):
        submit(page, PARKING)
        press(page, "New chat")
        expect(page.locator(".turn")).to_have_count(0)
        page.go_back()
        expect(page.locator(".question")).to_have_text(PARKING)
    expect(page.locator(".prose")).to_contain_text("sawmill")
    page.reload()
    expect(page.locator(".prose")).to_contain_text("sawmill")


def test_a_follow_up_to_a_deleted_conversation_starts_a_new_one_of_the_same_documents(enter):
    page = enter("#view=library")
    press(page, "Ask about ferry.pdf")
    ask(page, BICYCLES)
    delete_conversation(second_tab(page), BICYCLES)

    submit(page, "Do dogs ride free?")
    expect(page.get_by_text("starts a new one")).to_be_visible()
    page.get_by_label("Your question").press("Enter")
    expect(page.locator(".turn")).to_contain_text(["Do dogs ride free?Asked of ferry.pdf"])
    expect(page.locator(".history a")).to_have_text(["Do dogs ride free?"])


def test_a_tab_catches_up_with_another_and_may_delete_what_that_has_deleted(enter):
    page = enter()
    ask(page, BICYCLES)
    other = second_tab(page)
    expect(other.locator(".turn")).to_have_count(1)
    ask(other, PARKING)
    other.get_by_label("References").select_option("top")
    expect(other.get_by_text("Saved.")).to_be_visible()

    page.evaluate("dispatchEvent(new Event('focus'))")  # without a screen, every tab has it all along
    expect(page.locator(".question")).to_have_text([BICYCLES, PARKING])
    expect(page.get_by_label("References")).to_have_value("top")
    for tab in (other, page):
        delete_conversation(tab, BICYCLES)


def test_references_show_the_saved_choice_when_saving_fails(enter):
    page = enter()
    references = page.get_by_label("References")
    expect(references).to_have_value("cited")
    with failing(page):
        references.select_option("all")
        expect(page.get_by_text(UNREACHABLE)).to_be_visible()
    expect(references).to_have_value("cited")


def test_ask_about_is_usable_on_a_phone_and_escape_closes_the_menu(enter):
    page = enter(**PHONE | {"viewport": {"width": 360, "height": 520}})
    press(page, "Menu")
    page.keyboard.press("Escape")
    expect(page.get_by_role("link", name="Library")).to_be_hidden()

    press(page, "All documents")
    dialog = page.get_by_role("dialog")
    apply = dialog.get_by_role("button", name="Apply")
    expect(apply).to_be_in_viewport(ratio=1)
    dialog.get_by_label("Filter").fill("skerry")
    page.keyboard.press("Enter")
    dialog.get_by_role("checkbox").check()
    for pages, where, said in [("3-1", "", "run backwards"), ("", "yaer>2020", "nearest keys are year")]:
        dialog.get_by_label("Only these pages").fill(pages)
        dialog.get_by_label("Only with this metadata").fill(where)
        apply.click()
        expect(dialog.get_by_text(said)).to_be_in_viewport()
    assert_accessible(page)
    dialog.get_by_label("Only with this metadata").fill("year>2020")
    apply.click()
    expect(page.locator(".pill.chosen")).to_have_text(["ferry.pdf", "year>2020"])


def test_the_library_filters_by_metadata_and_shows_discovery_at_work(enter):
    page = enter("#view=library")
    page.get_by_label("Filter documents").fill("skerry year=2031")
    expect(page.locator("li.entry .name")).to_have_text(["ferry.pdf"])

    press(page, "Set the products of ferry.pdf")
    with held(page, "**/discover"):
        press(page, "Set products")
        expect(row(page, "ferry.pdf")).to_contain_text("Looking for products…")
        expect(row(page, "ferry.pdf").get_by_role("progressbar")).to_be_visible()
    expect(page.get_by_text("ferry.pdf has 2 products.")).to_be_visible()
    expect(page.get_by_role("progressbar")).to_have_count(0)


def test_the_library_keeps_a_password_and_a_file_through_an_outage(shelf, enter):
    page = enter("#view=library")
    password = page.get_by_label("Password of locked.pdf")
    password.fill("teal")
    with failing(page):
        press(page, "Read it")
        expect(page.locator(".toast")).to_contain_text(UNREACHABLE)
        add_files(page, {"late.txt": b"Late."})
        expect(row(page, "late.txt")).to_contain_text(UNREACHABLE)
    press(row(page, "late.txt"), "Try again")
    expect(row(page, "late.txt")).to_contain_text("waiting to be read")
    expect(password).to_have_value("teal")

    press(page, "Remove spare.txt")
    shelf.remove("spare.txt")
    press(page.get_by_role("dialog"), "Remove")
    expect(page.locator("dialog").or_(row(page, "spare.txt"))).to_have_count(0)


def test_products_and_their_chunks_can_be_fetched_again(enter):
    page = enter()
    products = page.get_by_role("region", name="Products")
    for pattern, opener in [
        ("**/products?*", page.get_by_role("link", name="Products")),
        ("**/chunks?*", products.get_by_text("Pets")),
    ]:
        with failing(page, pattern):
            opener.click()
            expect(products.get_by_role("alert")).to_contain_text(UNREACHABLE)
        press(products, "Try again")
    expect(products.locator(".source").first).to_contain_text("Dogs ride free")
