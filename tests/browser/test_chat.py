import re
import threading
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from tests.api.serving import sleeping, variant
from tests.browser.actions import as_visitor, ask, press, submit, tripling_the_bicycle

pytestmark = pytest.mark.slow
BICYCLES = "What do bicycles cost?"


def test_an_answer_streams_in_and_can_be_stopped(generative, model, visit):
    model.say(["Bicycles cost **4 euros**. ", *["And there is more to say. "] * 2000], pause=0.05)
    page = visit(generative)
    turn = submit(page, BICYCLES)
    expect(turn.locator("strong")).to_have_text("4 euros")
    press(page, "Stop")
    expect(turn).to_contain_text("has not been checked")
    assert model.disconnected.wait(30)


def test_the_page_says_that_the_index_is_waking(stocked, visit):
    awake = threading.Event()
    turn = submit(visit(sleeping(stocked, awake)), BICYCLES)
    expect(turn).to_contain_text("Waking the search index")
    awake.set()
    expect(turn.locator(".covers").first).to_have_text(
        re.compile(r"^ferry\.pdf \(page 3\) · Relevance \d+\.\d%$")
    )


def test_each_kind_of_doubt_is_said_in_words(generative, model, visit):
    page = visit(generative)
    model.say(
        "🚲🚲🚲 **Bicycles** cost 4 euros [1].\n\n- Bicycles cost 9 euros [1].\n\n"
        "|Item|Price|\n|---|---|\n|`slots[1]`|Bicycles \\| 4 euros [1]|",
        finish_reason="length",
    )
    turn = ask(page, BICYCLES)
    expect(turn.locator(".prose p")).to_have_text("🚲🚲🚲 Bicycles cost 4 euros 1.")
    expect(turn.locator("li .claim").first).to_have_text("Bicycles cost 9 euros")
    expect(turn.locator("li .flag").first).to_contain_text(re.compile("(Not|Partly) supported: “9"))
    expect(turn.locator("code")).to_have_text("slots[1]")
    expect(turn.locator(".prose td").last).to_contain_text("Bicycles | 4 euros")
    expect(turn.locator(".prose td .chip")).to_have_count(1)
    expect(turn).to_contain_text("Cut short.")

    press(page, "New chat")
    model.say("It depends on the weather.")
    expect(ask(page, BICYCLES)).to_contain_text("Unconfirmed pages.")
    press(page, "New chat")
    model.say("NO_ANSWER")
    declined = ask(page, BICYCLES)
    expect(declined).to_contain_text("No answer.")
    expect(declined.locator(".citation")).to_have_count(0)


def test_working_is_shown_and_each_operand_opens_its_figure(generative, model, visit):
    page = visit(generative)
    model.say("Bikes are cheap at 4 euros [1].")
    turn = ask(page, BICYCLES)
    expect(turn.locator(".flag.unjudged")).to_have_text("Not judged: Found: 4 euros in the quote.")
    expect(turn).to_contain_text("Only words and figures were compared")
    expect(turn).to_contain_text("did not judge the claims")

    model.say("A trio of bicycles costs 12 euros [1].")
    model.rule(tripling_the_bicycle)
    turn = ask(page, BICYCLES)
    expect(turn.locator(".working")).to_contain_text("3 × 4 euros = 12")
    turn.locator(".working .pill").click()
    expect(page.locator(".highlight")).to_have_count(1)

    model.say("Bikes are 4 euros [1].")
    model.rule(tripling_the_bicycle)
    press(page, "New chat")
    expect(ask(page, BICYCLES).locator(".flag, .method, .notice")).to_have_count(0)


def test_formulas_are_readable_and_money_is_not_taken_for_one(generative, model, visit):
    shown_as = {
        "A year is 6,120*12*2 or 2**3 + 4**2, **not 4*5**.": "A year is 6,120*12*2 or 2**3 + 4**2, not 4*5.",
        r"So \(\frac{9 - 4}{4} \times 100\% \approx \text{rise}\).": "So (9 - 4) / 4 × 100% ≈ rise.",
        "\\[\n6 \\div \\frac{1}{2}\n- \\sqrt{a + b}\n\\]": "6 ÷ (1 / 2) - √(a + b)",
        r"It has $3 m^2$ at $\$5$, and $\odd{x}$.": r"It has 3 m2 at $5, and \odd{x}.",
        "From $5 to $6 (net_rate), or 7$, in `$a^b$`.": "From $5 to $6 (net_rate), or 7$, in $a^b$.",
    }
    model.say("\n\n".join([*shown_as, "Bicycles cost $4^1$ euros [1]."]))
    prose = ask(visit(generative), BICYCLES).locator(".prose")
    expect(prose.locator("p")).to_contain_text(list(shown_as.values()))
    expect(prose.locator("sup")).to_have_text(["2", "1"])
    expect(prose.locator("em, strong")).to_have_text(["not 4*5"])
    expect(prose.locator("p").last.locator(".chip")).to_have_text("1")


def test_a_quote_that_the_search_thought_little_of_shows_no_relevance(stocked, visit):
    doubting = SimpleNamespace(rerank=lambda _, texts: [0.0002] * len(texts))
    turn = ask(visit(variant(stocked, {"reranker": doubting})), BICYCLES)
    expect(turn.locator(".covers").first).to_have_text("ferry.pdf (page 3)")


def test_the_planned_searches_show_while_the_answer_is_awaited(generative, model, visit):
    model.plan({"searches": ["<b>cycle</b> fare"]})
    model.say("Bicycles cost 4 euros [1].", wait=60)
    turn = submit(visit(generative), BICYCLES)
    expect(turn.get_by_role("list", name="Searches")).to_have_text("“<b>cycle</b> fare”")


def test_a_failed_answer_says_why_and_can_be_tried_again(generative, model, visit):
    model.say("")
    model.say("Bicycles cost 4 euros [1].")
    page = visit(generative)
    expect(submit(page, BICYCLES).get_by_role("alert")).to_contain_text("empty reply")
    press(page, "Try again")
    expect(page.locator(".turn .prose")).to_contain_text(["Bicycles cost 4 euros"])


def test_names_documents_and_replies_stay_text(library, generative, model, visit):
    markup = '<img src="http://127.0.0.1:9/a" onerror="document.title=1">'
    name = "<b onclick=x>bold.txt"
    library.upload(name, f"The mascot is an ibis {markup} with a hat.\n".encode())
    library.workers.drain()
    page = visit(
        variant(library, {"language_model": generative.services.language_model}, model="openai:fake")
    )
    parts = [markup, "![logo](http://127.0.0.1:9/b) [go](javascript:x)", "<script>x</script>"]
    model.say("The mascot is an ibis {} [1].\n\n{}\n\n{}".format(*parts))

    turn = ask(page, f"What is the mascot? {markup}")
    turn.locator("button.chip").first.click()
    expect(page.locator(".page-text")).to_contain_text(markup)
    for text in parts:
        expect(turn.locator(".prose")).to_contain_text(text)
    expect(turn.locator(".citation").first).to_contain_text(name)
    expect(page.locator("main, .history").locator("img, script, b, .turn a")).to_have_count(0)


def test_a_conversation_follows_on_survives_a_reload_and_can_be_deleted(stocked, visit):
    page = visit(stocked, **as_visitor("converses"))
    ask(page, "When does the ferry leave?")
    expect(ask(page, "and from which pier?")).to_contain_text("north pier")
    page.reload()
    expect(page.locator(".question")).to_have_text(["When does the ferry leave?", "and from which pier?"])

    page.get_by_role("link", name="When does the ferry leave?").hover()
    press(page, "Delete the conversation")
    press(page.get_by_role("dialog"), "Delete")
    expect(page.locator(".turn, .history a")).to_have_count(0)


def test_the_reference_preference_is_kept_and_applied(stocked, visit):
    page = visit(stocked, **as_visitor("prefers"))
    page.get_by_label("References").select_option("all")
    expect(page.get_by_text("Saved.")).to_be_visible()
    page.reload()
    expect(page.get_by_label("References")).to_have_value("all")
    expect(ask(page, BICYCLES).locator(".page-links button")).to_have_text(["page 1", "page 2", "page 3"])


def test_thumbs_on_an_answer_and_a_citation_are_stored(stocked, visit):
    page = visit(stocked, **as_visitor("votes"))
    turn = ask(page, BICYCLES)
    press(turn, "Citation 1 is right")
    expect(turn.get_by_label("Citation 1 is right")).to_have_attribute("aria-pressed", "true")
    press(turn, "This answer is wrong")
    page.get_by_label("What was wrong?").fill("Too terse")
    with page.expect_response("**/feedback"):
        press(page, "Send")
    votes = [vote for vote in stocked.feedback.report().feedback if "votes" in vote.user]
    assert {(v.citation, v.rating, v.comment) for v in votes} == {(1, "up", ""), (None, "down", "Too terse")}


def test_a_question_is_asked_of_the_chosen_folder_or_product(stocked, visit):
    page = visit(stocked)
    press(page, "All documents")
    page.get_by_label("harbour/", exact=True).check()
    press(page, "Apply")
    expect(ask(page, BICYCLES)).to_contain_text("No answer.")

    press(page, "Change")
    page.get_by_role("dialog").get_by_label("Filter").fill("cycle")
    page.get_by_label("Cycle ticket").check()
    with page.expect_request("**/chat") as request:
        press(page, "Apply")
        expect(ask(page, BICYCLES)).to_contain_text("4 euros")
    assert request.value.post_data_json["product"] == stocked.products.show("Cycle ticket 1/2").id
