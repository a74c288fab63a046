"""A question about what changed, with a model and without one."""

import json
import re

import pytest

from pincite import Pincite
from pincite.models.tools import PassagePlace
from tests.support.harbour import number_of
from tests.support.openai_server import text_of
from tests.support.pdfs import text_pdf

COMPARE = ("compare", {"old": "terms.pdf"})


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    """The sentence that changes starts at the same position in both versions."""
    folder = tmp_path_factory.mktemp("changes")
    with Pincite(folder / "home", workers=1, ocr="off") as library:
        for pages in (
            ["The warranty lasts 24 months."],
            ["", "The warranty lasts 12 months.", "Seals are excluded."],
        ):
            (folder / "terms.pdf").write_bytes(text_pdf(*pages))
            library.add(folder / "terms.pdf")
        for rise in (0, 1):
            (folder / "fees.csv").write_text(
                "Part,Fee\n" + "\n".join(f"VX-{n},{n + rise}" for n in range(400))
            )
            library.add(folder / "fees.csv")
    return folder / "home"


def shown(server):
    return "\n".join(map(text_of, server.requests[-1]["messages"][1:]))


def saying(server, text):
    """<words> stands for the number of the last evidence that has them."""
    server.say(lambda _: re.sub("<(.+?)>", lambda found: f"[{number_of(found[1], shown(server))}]", text))


def test_a_written_answer_cites_the_earlier_version_and_the_current_one(opened, server):
    server.call(COMPARE)
    saying(server, "The warranty lasts 24 months <lasts 24>. The warranty lasts 12 months <lasts 12>.")
    library = opened()

    answer = library.ask("List what changed.", documents="terms.pdf")

    assert "Its earlier versions, for compare: @1." in shown(server)
    assert "Change 1: as it is now (24 → 12)." in shown(server)
    assert [(each.reference, each.version, each.quote) for each in answer.citations] == [
        ("terms.pdf@1 (page 1)", 1, "The warranty lasts 24 months."),
        ("terms.pdf (page 2)", 2, "The warranty lasts 12 months."),
    ]
    assert [(each.version, each.pages) for each in answer.cited_pages] == [(1, [1]), (2, [2])]
    assert ([each.support for each in answer.claims], answer.partial) == (["supported"] * 2, False)
    assert [each.summary for each in answer.steps] == ["Comparing terms.pdf@1 with terms.pdf@2"]
    assert [(each.read, each.total) for each in answer.coverage] == [(3, 3)]


def test_a_sentence_about_both_sides_is_judged_with_both_before_the_judge(opened, server):
    def judgement(prompt):
        old, new = (re.search(rf"^(\d+): .*lasts {n}", prompt, re.MULTILINE)[1] for n in (24, 12))
        assert "terms.pdf@1 - an earlier version" in prompt
        assert "Seals are excluded. (Change 2: added here, and not in terms.pdf@1.)" in prompt
        figures = {"24 months": f"[{old}: 24]", "12 months": f"[{new}: 12]"}
        return json.dumps({"claim": 1, "verdict": "supported", "lines": [old, new], "figures": figures})

    for judge, support in (("off", "unjudged"), (None, "supported")):
        server.replies.clear()
        server.call(COMPARE)
        saying(server, "The warranty went from 24 months to 12 months <lasts 24><lasts 12>.")
        server.rule(judgement)

        answer = opened(judge_model=judge).ask("What changed?", documents="terms.pdf")

        assert ([each.version for each in answer.citations], answer.claims[0].support) == ([1, 2], support)


def test_an_earlier_version_does_not_bear_out_a_claim_that_cites_the_current_one(opened, server):
    server.call(COMPARE)
    saying(server, "The warranty lasts 24 months <lasts 12>.")

    answer = opened().ask("How long is the warranty?", documents="terms.pdf")

    assert ([each.version for each in answer.citations], answer.claims[0].support) == ([2], "unsupported")


def test_a_list_from_some_of_the_changes_says_so(opened, server):
    server.call(("compare", {"old": "fees.csv"}))
    saying(server, "The fee of VX-3 is 4 <VX-3\t4>.")

    answer = opened(whole_scope_tokens=0).ask("List what changed.", documents="fees.csv")

    assert re.search(r"changes are still to be read. Make the same call with start=\d+", shown(server))
    assert answer.partial


def test_the_tool_goes_on_narrows_and_lets_both_sides_be_calculated_with(opened):
    library = opened()

    last = library.use_tool("compare", {"old": "fees.csv", "start": 399})
    added = library.use_tool("compare", {"kind": "added"}, documents="terms.pdf")
    places = {n: PassagePlace.model_validate(vars(each)) for n, each in enumerate(last.passages, 1)}

    assert [each.content for each in last.passages] == ["VX-399\t399", "VX-399\t400"]
    assert [each.content for each in added.passages] == ["Seals are excluded."]
    sum_ = library.use_tool("calculate", {"expression": "[2: 400 | Fee] - [1: 399 | Fee]"}, evidence=places)
    assert "= 1" in sum_.notes[0]


def test_without_a_model_it_points_to_compare(home):
    library = Pincite(home)

    answer = library.ask("What changed?", documents="terms.pdf")

    assert (answer.confidence, "`pincite compare terms.pdf`" in answer.warnings[0]) == ("low", True)
    assert not library.ask("What is the new warranty?", documents="terms.pdf").warnings
