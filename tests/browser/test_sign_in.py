import pytest
from playwright.sync_api import expect

from examples.widget import server as shop
from tests.api.serving import FERRY, FERRY_PDF, person, variant
from tests.browser.actions import add_files, ask, open_citation, press, row, shown_page, submit
from tests.browser.tenant import MACHINE_CLIENT, MACHINE_SECRET, Tenant

pytestmark = pytest.mark.slow


def test_a_shared_link_survives_sign_in_under_the_stage_prefix(stocked, serve, visit):
    tenant = Tenant(stocked, serve, person("ada", "readers"))
    page = visit(tenant.url.rstrip("/"), f"#document={FERRY}&page=2")
    expect(shown_page(page).get_by_alt_text("Page 2 of ferry.pdf")).to_be_visible()
    assert page.url == f"{tenant.url}#document={FERRY}&page=2"

    tenant.access_tokens.clear()
    open_citation(page, ask(page, "What do bicycles cost?"))
    tenant.access_tokens.clear()
    page.get_by_role("link", name="Products").click()  # two requests at once
    expect(page.get_by_text("2 products")).to_be_visible()
    assert tenant.grants == ["authorization_code", "refresh_token", "refresh_token"]

    expect(page.locator(".account")).to_contain_text("Signed in as ada@example.com")
    press(page, "Sign out")
    expect(page.get_by_text("Signed out")).to_be_visible()
    assert tenant.refresh_tokens == {}


def test_a_reader_sees_no_controls_for_writing(stocked, serve, visit):
    page = visit(Tenant(stocked, serve, person("ada", "readers")).url, "#view=library")
    expect(row(page, "ferry.pdf").get_by_role("button")).to_have_count(2)
    expect(page.get_by_label("Ask about ferry.pdf")).to_be_visible()
    expect(page.locator(".drop-zone")).to_have_count(0)


def test_a_writer_uploads_straight_to_the_bucket(stocked, serve, visit):
    tenant = Tenant(stocked, serve, person("bo", "writers"))
    page = visit(tenant.url, "#view=library")
    add_files(page, {"東京.pdf": FERRY_PDF})
    expect(row(page, "東京.pdf")).to_contain_text("waiting to be read")
    assert tenant.uploads == [("uploads/東京.pdf", FERRY_PDF)]


def test_a_person_without_a_group_is_told_what_to_do(stocked, serve, visit):
    expect(
        visit(Tenant(stocked, serve, person("cy")).url).get_by_text("Ask an administrator")
    ).to_be_visible()


def test_a_code_from_a_sign_in_started_elsewhere_is_not_used(stocked, serve, visit):
    tenant = Tenant(stocked, serve, person("ada", "readers"))
    expect(visit(tenant.url, "?code=theirs&state=theirs").get_by_role("alert")).to_contain_text(
        "not started here"
    )
    assert tenant.grants == []


def test_a_server_with_a_token_asks_for_it(stocked, visit):
    page = visit(variant(stocked, token="secret"))
    for token, outcome in [
        ("wröng", page.get_by_text("not the right token")),
        ("secret", page.get_by_text("2 documents, 3 pages")),
    ]:
        page.get_by_label("This server's token").fill(token)
        page.keyboard.press("Enter")
        expect(outcome).to_be_visible()
    expect(page.locator(".account")).to_contain_text("Signed in as the administrator")


def test_the_example_site_embeds_the_chat_with_its_own_token(stocked, serve, visit, monkeypatch):
    site = serve(shop.app)
    tenant = Tenant(stocked, serve, cors_origins=[site])
    monkeypatch.setenv("PINCITE_URL", tenant.url)
    monkeypatch.setenv("PINCITE_CLIENT_ID", MACHINE_CLIENT)
    monkeypatch.setenv("PINCITE_CLIENT_SECRET", MACHINE_SECRET)
    page = visit(site)
    with page.expect_request("**/v1/chat") as request:
        turn = ask(page, "What do bicycles cost?")
    expect(open_citation(page, turn).locator(".highlight")).to_be_in_viewport()
    expect(page.get_by_role("button", name="Copy a link")).to_have_count(0)  # a visitor could not open it
    assert len(request.value.headers["x-pincite-visitor"]) == 32

    tenant.access_tokens.clear()
    shop.cognito_token.cache_clear()
    page.locator("pincite-chat").evaluate("chat => chat.setAttribute('documents', 'harbour/')")
    expect(ask(page, "What do bicycles cost?")).to_contain_text("No answer.")
    assert tenant.grants == ["client_credentials"] * 2

    for names, said in [("gone.pdf|gone/|ferry.pdf", "4 euros"), ("gone.pdf", "are not available")]:
        page.locator("pincite-chat").evaluate("(chat, names) => chat.setAttribute('documents', names)", names)
        expect(submit(page, "What do bicycles cost?")).to_contain_text(said)

    page.locator("pincite-chat").evaluate("chat => chat.setAttribute('where', 'year>=2022; kind=a|b')")
    with page.expect_request("**/v1/chat") as request:
        page.get_by_label("Your question").fill("And dogs?")
        page.keyboard.press("Enter")
    assert request.value.post_data_json["where"] == ["year>=2022", "kind=a|b"]
