"""A real, tiny model behind a real llama-server. Its replies are poor, and must do no harm."""

from dataclasses import replace

import pytest

from pincite import Pincite
from pincite.errors import ModelError
from pincite.models.answers import Delta
from pincite.ports.models import BrokenCallError, Finish, Message, NoVisionError, Prompt, ToolCall
from tests.support.pdfs import text_pdf

PAGES = [
    "The ferry leaves at 06:40.",
    "Bicycles cost 4 euros.",
    "Dogs ride free.",
    "The pier is 90 metres long.",
]


@pytest.fixture
def prompts():
    return []


@pytest.fixture
def asked(llama, library, write, prompts):
    """The guide, with the real model, whose prompts are noted."""
    library.add(write("guide.pdf", text_pdf(*PAGES)))
    settings = {"model": "openai:small", "openai_base_url": llama, "max_answer_tokens": 60, "passages": 2}
    services = Pincite(library.settings.home, **settings).services
    model = services.language_model("openai:small")

    class Noted:
        name = model.name

        def stream(self, prompt):
            prompts.append(prompt.system.split(".")[0])
            return model.stream(prompt)

    return Pincite(services=replace(services, language_model=lambda _: Noted()))


def assert_harmless(library, answer):
    text = "".join(page.text for page in library.pages("guide.pdf"))
    shown = {page for source in answer.sources for page in source.pages}
    assert {page for each in answer.cited_pages for page in each.pages} <= shown
    assert all(each.quote == text[each.start_position : each.end_position] for each in answer.citations)
    is_judged = all(claim.checked_by == "model" for claim in answer.claims)
    assert is_judged or any("only words were compared" in warning for warning in answer.warnings)


def test_a_question_is_planned_streamed_cited_and_judged(asked, prompts):
    *events, answer = asked.stream("How much do bicycles cost?")

    assert [each.split()[1] for each in prompts] == ["plan", "answer", "answer", "check"]
    assert any("takes no tools" in warning for warning in answer.warnings)
    assert any(isinstance(event, Delta) for event in events)
    assert answer.claims
    assert answer.usage.input_tokens > 500
    assert not any("read only" in warning for warning in answer.warnings)
    assert_harmless(asked, answer)


def test_a_real_server_takes_the_tools_and_their_results_and_refuses_only_the_picture(
    llama_with_tools, library, write
):
    library.add(write("guide.pdf", text_pdf(*PAGES)))
    settings = {"model": "openai:small", "openai_base_url": llama_with_tools, "max_answer_tokens": 40}
    settings |= {
        "passages": 1,
        "whole_scope_tokens": 0,
        "max_steps": 3,
        "rewrite_model": "off",
        "judge_model": "off",
    }
    services = Pincite(library.settings.home, **settings).services
    model = services.language_model("openai:small")
    calls = [ToolCall("a", "read", '{"page": 4}'), ToolCall("b", "look", '{"page": 4}')]
    faults = []

    class Prompted:
        """So small a model makes no call unless it has seen one."""

        name = model.name

        def stream(self, prompt):
            is_first = prompt.tools and len(prompt.messages) == 1
            try:
                yield from ["", Finish(complete=True, parts=calls)] if is_first else model.stream(prompt)
            except ModelError as error:
                faults.append(type(error))
                raise

    answer = Pincite(services=replace(services, language_model=lambda _: Prompted())).ask(
        "What do bicycles cost?"
    )

    assert (answer.steps[0].summary, answer.coverage[0].read >= 2) == ("Reading page 4 of guide.pdf", True)
    assert any("cannot see pictures" in warning for warning in answer.warnings)
    # Having read the results, it may well garble a call of its own.
    assert faults in ([NoVisionError], [NoVisionError, BrokenCallError])
    assert all(each.kind == "text" for each in answer.citations)


def test_whatever_it_rules_a_wrong_figure_does_not_pass(asked):
    answer = asked.check("Bicycles cost 9 euros.")

    assert answer.claims[0].support == "unsupported"
    assert_harmless(asked, answer)


def test_its_own_reason_for_refusing_a_prompt_reaches_the_user(asked):
    model = asked.services.language_model("openai:small")

    with pytest.raises(ModelError, match="context size"):
        list(model.stream(Prompt("Be brief.", [Message("user", "ferry " * 6000)], 10, 60)))


def test_a_contents_page_that_takes_few_tokens_is_proved_to_have_been_read_whole(asked):
    model = asked.services.language_model("openai:small")
    contents = "\n".join(f"Berths {'.' * 60} {page}" for page in range(20))

    *_, finish = model.stream(Prompt("Be brief.", [Message("user", f"{contents}\nName a page.")], 10, 120))

    assert finish.usage.input_tokens < len(contents) / 2
    assert finish.cut_to is None
