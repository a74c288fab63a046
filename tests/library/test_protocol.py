"""One suite for both libraries: a local home, and the same home behind `serve`'s app."""

import pytest

from pincite import Answer, RemotePincite
from pincite.api.app import create_app
from pincite.errors import DocumentError, GoneError, InvalidRequestError, NotFoundError
from pincite.models.answers import StatusEvent
from pincite.models.pages import Part
from tests.api.serving import FERRY_PDF, served
from tests.support.catalogues import shop_pdf


@pytest.fixture(params=["local", "remote"])
def either(request, library):
    if request.param == "local":
        yield library
        return
    library.workers.start()
    with served(create_app(library)) as url, RemotePincite(url) as remote:
        yield remote


@pytest.fixture
def ferry(either, write):
    either.add(write("ferry.pdf", FERRY_PDF))
    return either


def test_add_reports_on_every_file_in_the_order_given(either, write, tmp_path):
    paths = [
        write("b.txt", "Bees."),
        tmp_path / "gone.pdf",
        write("c.pdf", "no PDF"),
        write("a.txt", "Ants."),
    ]
    progress = []

    documents = either.add(paths, on_progress=progress.append)

    assert [(d.name, d.status) for d in documents] == [
        ("b.txt", "ready"),
        ("gone.pdf", "failed"),
        ("c.pdf", "failed"),
        ("a.txt", "ready"),
    ]
    assert ("does not exist" in documents[1].failure, "not a PDF" in documents[2].failure) == (True, True)
    assert [d.progress for d in progress[-1]] == [None] * 3
    assert [d.name for d in either.list()] == ["a.txt", "b.txt", "c.pdf"]


def test_another_file_of_the_same_name_needs_replace(either, write):
    either.add(write("one/fees.txt", "Fee: 30"))
    other = write("two/fees.txt", "Fee: 45")

    assert "--replace" in either.add(other)[0].failure
    assert either.add(other, replace=True)[0].version == 2
    assert [page.text for page in either.pages("fees.txt")] == ["Fee: 45\n"]
    assert [chunk.content for chunk in either.chunks("fees.txt", 1)] == ["Fee: 30"]
    with pytest.raises(NotFoundError, match="no finished version 0"):
        either.pages("fees.txt", 0)


def test_options_reach_the_document_and_discovery_leaves_them_be(either, write):
    path = write("shop.pdf", shop_pdf())
    either.add(path, strategy="fixed", parts=[Part(title="Shop", first_page=1)])

    (document,) = either.add(path, discover_products=True)

    assert {(c.chunk_strategy, c.part_title) for c in either.chunks("shop.pdf")} == {("fixed", "Shop")}
    assert document.version == 1


def test_a_product_list_may_be_a_file_its_bytes_or_rows(ferry, write, tmp_path):
    listed = write("list.csv", "name,pages\nDogs,2\nBicycles,3\n")
    for given in (
        listed,
        listed.read_bytes(),
        [{"name": "Dogs", "pages": "2"}, {"name": "Bicycles", "pages": [3]}],
    ):
        assert [product.pages for product in ferry.products.set("ferry.pdf", given)] == [[2], [3]]

    first = ferry.products.page(limit=1)
    assert [p.name for p in first.items + ferry.products.page(cursor=first.next_cursor).items] == [
        "Dogs",
        "Bicycles",
    ]
    link = ferry.products.show("Bicycles").links[0]
    assert ferry.products.of_chunk(link.chunk_id)[0].name == "Bicycles"
    with pytest.raises(InvalidRequestError, match="cannot be read"):
        ferry.products.set("ferry.pdf", tmp_path / "missing.csv")


def test_documents_come_a_page_at_a_time(either, write):
    either.add([write(f"{name}.txt", name) for name in ("ash", "elm", "oak")])

    first = either.page(limit=2)
    rest = either.page(first.next_cursor)

    assert sorted(d.name for d in first.items + rest.items) == ["ash.txt", "elm.txt", "oak.txt"]
    assert (len(first.items), rest.next_cursor) == (2, None)
    with pytest.raises(InvalidRequestError, match="cursor"):
        either.page("made-up")


def test_an_upload_is_taken_in_without_being_waited_for(either, library):
    either.upload("notes/keys.txt", b"The key is behind the boiler.")
    library.workers.drain()

    assert either.show("notes/keys.txt").status == "ready"


@pytest.mark.parametrize("documents", [None, (), "ferry.pdf", ["ferry.pdf"]])
def test_search_ask_and_check_find_the_same_page(ferry, documents):
    assert ferry.search("bicycles", 1, documents=documents)[0].page_number == 3
    assert ferry.ask("What do bicycles cost?", documents=documents).cited_pages[0].pages == [3]
    assert ferry.check("Bicycles cost 4 euros.", documents=documents).claims[0].support == "supported"


def test_a_wrong_argument_is_named_and_bytes_that_are_not_utf_8_do_no_harm(ferry):
    with pytest.raises(InvalidRequestError, match=r"^k: .*integer"):
        ferry.search("bicycles", "many")
    with pytest.raises(InvalidRequestError, match=r"^references: .*'cited', 'top' or 'all'"):
        ferry.ask("What do bicycles cost?", references="some")
    assert ferry.search("bicycles \udce9", 1, queries=["caf\udce9"])[0].page_number == 3


def test_a_stream_ends_in_the_answer_and_a_wrong_one_fails_at_its_first_event(ferry):
    first, *_, last = ferry.stream("What do bicycles cost?", references="all")
    wrong = ferry.stream("What do bicycles cost?", documents="nope.pdf")

    assert (type(first), type(last)) == (StatusEvent, Answer)
    with pytest.raises(NotFoundError, match="nope"):
        next(wrong)


def test_ask_adds_its_paths_and_refuses_one_that_failed(either, write):
    assert either.ask("When does the ferry leave?", write("ferry.pdf", FERRY_PDF)).cited_pages[0].pages == [1]
    with pytest.raises(DocumentError, match="not a PDF"):
        either.ask("When?", write("bad.pdf", "no PDF"))


def test_reprocess_takes_only_the_named_document(ferry, write):
    ferry.add([write("notes.txt", "Notes."), write("bad.pdf", "no PDF")])

    assert [(d.name, d.version) for d in ferry.reprocess("notes.txt")] == [("notes.txt", 2)]
    assert [d.name for d in ferry.reprocess()] == ["bad.pdf"]
    assert [d.name for d in ferry.reprocess("notes.txt", embedder="wordllama")] == ["notes.txt"]
    with pytest.raises(NotFoundError):
        ferry.reprocess("nope.txt", embedder="wordllama")


def test_a_removed_document_is_gone_at_once(ferry):
    assert ferry.remove("ferry.pdf").name == "ferry.pdf"

    assert ferry.search("bicycles") == ferry.list() == []
    with pytest.raises(GoneError):
        ferry.pages("ferry.pdf", 1)


def test_doctor_and_the_feedback_report_answer(ferry):
    ferry.ask("What do bicycles cost?")

    assert {check.ok for check in ferry.diagnose()} == {True}
    assert ferry.feedback.report().answers == 1


def test_documents_are_listed_by_status_removed_by_folder_and_none_means_all(either, write):
    write("old/bad.pdf", "no PDF")
    write("old/fees.txt", "The fee is 30.")
    either.add(write("older.txt", "Ants.").parent)

    assert [document.name for document in either.list(status="failed")] == ["old/bad.pdf"]
    with pytest.raises(InvalidRequestError):
        either.list(status="broken")
    assert either.ask("What is the fee?", documents=None).status == "answered"
    with pytest.raises(NotFoundError):
        either.remove_many(["old/", "absent.txt"])
    assert [d.name for d in either.remove_many(["old/", "old/fees.txt"])] == ["old/bad.pdf", "old/fees.txt"]
    assert [document.name for document in either.list()] == ["older.txt"]


def test_a_loss_is_diagnosed_and_repaired_with_progress(ferry, library):
    library.services.index("wordllama").delete(ferry.show("ferry.pdf").id, 1, 3)
    assert [check.documents for check in ferry.diagnose() if not check.ok] == [["ferry.pdf"]]
    progress = []

    assert [(d.version, d.failure) for d in ferry.repair(on_progress=progress.append)] == [(2, None)]
    assert progress[-1][0].progress is None
    assert all(check.ok for check in ferry.diagnose())
