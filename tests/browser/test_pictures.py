"""The viewer shows the pictures in a Word file."""

import pytest
from playwright.sync_api import expect

from tests.api.serving import stocked_library, variant
from tests.browser.actions import ask, open_citation, press
from tests.reports.scripts import citing
from tests.support.pictures import TableOcr, pasted_table, photograph, report

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def illustrated(tmp_path_factory, model_server):
    files = {"report.docx": report(pasted_table(), photograph())}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("pincite.wiring.local.local_ocr", lambda settings: TableOcr())
        with stocked_library(tmp_path_factory.mktemp("illustrated"), model_server, files) as library:
            yield library


def share_of(element, picture):
    """Where its middle is."""
    own, whole = element.bounding_box(), picture.bounding_box()
    return [
        (own[at] + own[size] / 2 - whole[at]) / whole[size] for at, size in (("x", "width"), ("y", "height"))
    ]


def test_a_quote_from_a_picture_is_highlighted_on_it(illustrated, visit):
    page = visit(illustrated)
    viewer = open_citation(page, ask(page, "What were the emissions of cranes in 2023?"))

    picture = viewer.get_by_alt_text("picture 1, with these words highlighted: Cranes")
    expect(viewer.locator(".highlight")).to_be_in_viewport()
    assert share_of(viewer.locator(".highlight"), picture)[1] == pytest.approx(172 / 300, abs=0.02)
    expect(viewer.get_by_alt_text("picture 2")).to_be_visible()


def test_a_picture_that_a_model_looked_at_is_framed_and_linked(illustrated, model, visit):
    model.call(("look", {"document": "report.docx", "picture": 2, "region": [0.5, 0, 1, 0.5]}))
    model.say(citing("The picture is mostly dark {}."))
    page = visit(variant(illustrated, model="openai:fake"))
    turn = ask(page, "What does the photograph show?")

    expect(turn.locator("canvas")).to_have_attribute("width", "300")
    press(open_citation(page, turn), "Copy a link to this")
    linked = visit(page.evaluate("navigator.clipboard.readText()"))
    picture = linked.get_by_alt_text("picture 2, with a frame")
    expect(picture).to_be_visible()
    assert share_of(linked.locator(".region"), picture) == pytest.approx([0.75, 0.25], abs=0.02)
