import pytest

from pincite import Pincite
from pincite.errors import DocumentError, GoneError, InvalidRequestError, NotFoundError
from pincite.models.access import RULES_NAME
from pincite.models.pages import Part
from tests.support.pdfs import text_pdf

FERRY = text_pdf("The ferry leaves at 06:40.", "", "Bicycles cost 4 euros.")


def found(library, query):
    return " ".join(source.content for source in library.search(query, 20))


def test_pages_count_from_one_and_blank_ones_keep_their_numbers(library, write):
    (document,) = library.add(write("FERRY.PDF", FERRY))
    assert (document.status, document.total_pages, document.unread_pages) == ("ready", 3, [])
    assert library.ask("When does the ferry leave?").cited_pages[0].pages == [1]
    assert library.ask("What do bicycles cost?").cited_pages[0].pages == [3]


def test_a_chunk_is_a_slice_of_the_pages_joined(library, write):
    library.add(write("a.pdf", text_pdf(*(f"Kiln {n} fires hot. " * 90 for n in range(30)))))
    text = "".join(page.text for page in library.pages("a.pdf"))
    chunks = library.chunks("a.pdf")
    assert [chunk.chunk_index for chunk in chunks] == list(range(library.show("a.pdf").chunk_count))
    assert all(chunk.content == text[chunk.start_position : chunk.end_position] for chunk in chunks)


def test_an_unchanged_file_makes_no_new_version_even_from_another_path(library, write):
    assert library.add(write("a.pdf", FERRY)) == library.add(write("elsewhere/a.pdf", FERRY))


def test_a_shorter_replacement_leaves_no_old_tail(library, write):
    library.add(write("fees.pdf", text_pdf(*"ABCDE", "Fee: 30")))
    (document,) = library.add(write("fees.pdf", text_pdf("Fees", "Fee: 45")))
    assert (document.version, document.total_pages) == (2, 2)
    assert "45" in found(library, "fee")
    assert "30" not in found(library, "fee")


def test_a_different_file_from_another_path_needs_replace(library, write):
    library.add(write("a/report.txt", "The first."))
    other = write("b/report.txt", "The second.")
    assert "--replace" in library.add(other)[0].error
    assert found(library, "the") == "The first."
    assert library.add(other, replace=True)[0].version == 2


def test_a_failed_replacement_leaves_the_old_version_serving(library, write):
    library.add(write("a.pdf", FERRY))
    (document,) = library.add(write("a.pdf", b"%PDF-1.7 and no more"))
    assert (document.status, document.version, document.pending.status) == ("ready", 1, "failed")
    assert "06:40" in found(library, "ferry")
    with pytest.raises(DocumentError, match=r"a\.pdf"):
        library.ask("When?", write("a.pdf", b"%PDF-1.7 and no more"))
    assert library.add(write("a.pdf", FERRY))[0].pending is None


def test_a_folder_gives_names_below_it_and_skips_what_is_no_document(library, write):
    for name in ("x/a.txt", "y/a.txt", ".git/b.txt", "photo.png", "x/a.txt.pincite.json"):
        path = write(f"library/{name}", '{"strategy": "fixed"}')
    assert [document.name for document in library.add(path.parent.parent)] == ["x/a.txt", "y/a.txt"]
    assert library.chunks("x/a.txt")[0].chunk_strategy == "fixed"


def test_each_bad_file_fails_with_its_name_and_the_others_go_in(library, write, tmp_path):
    bad = {
        write("empty.pdf", b""): "empty",
        write("page.pdf", "<html><body>Not found</body></html>"): "PDF",
        write("sheet.numbers", "PK"): "type",
        write("image.txt", bytes(range(256)) * 9): "binary",
        write("blank.pdf", text_pdf("")): "blank",
        write("spaces.md", " \n"): "blank",
        tmp_path / "absent.pdf": "does not exist",
    }
    *failed, good = library.add([*bad, write("good.pdf", FERRY)])
    assert good.status == "ready"
    for document, (path, cause) in zip(failed, bad.items(), strict=True):
        assert document.status == "failed"
        assert path.name in document.error
        assert cause in document.error


@pytest.mark.parametrize(
    ("limit", "name", "content"),
    [
        ({"max_file_bytes": 100}, "a.pdf", FERRY),
        ({"max_pages": 2}, "a.pdf", FERRY),
        ({"max_document_characters": 20}, "a.pdf", FERRY),
        ({"max_document_characters": 20}, "a.txt", "word " * 9),
    ],
    ids=["bytes", "pages", "pdf text", "plain text"],
)
def test_a_file_past_a_limit_is_refused_by_that_limit(tmp_path, write, limit, name, content):
    with Pincite(tmp_path / "home", workers=1, **limit) as library:
        (document,) = library.add(write(name, content))
    assert "limit" in document.error
    assert str(*limit.values()) in document.error


@pytest.mark.parametrize("name", ["../a.txt", "/etc/a.txt", "a//b.txt", "a\x00.txt", "x" * 901, ""])
def test_a_name_that_is_no_relative_path_is_refused(library, name):
    with pytest.raises(InvalidRequestError):
        library.upload(name, b"text")


def test_awkward_names_are_kept_and_stay_inside_the_home(library, tmp_path):
    names = [
        "Menü + 100% – 東京.txt",
        "a%20b.txt",
        "..\\..\\c.txt",
        "A.txt",
        "a.txt",
        "a.txt/b.txt",
        "東" * 290 + ".md",
    ]
    for name in names:
        library.upload(name, b"Some text.")
    library.sweep()
    assert [(d.name, d.status) for d in library.list()] == [(name, "ready") for name in sorted(names)]
    assert [path.name for path in tmp_path.iterdir()] == ["home"]


def test_removal_hides_at_once_and_the_sweep_leaves_nothing(library, write):
    (document,) = library.add(write("mascot.txt", "The mascot is an ibis."))
    library.remove("mascot.txt")
    assert (library.list(), library.search("mascot")) == ([], [])
    with pytest.raises(NotFoundError):
        library.show(document.id)
    with pytest.raises(GoneError):
        library.pages(document.id, version=1)
    library.sweep(now=True)
    stores = (library.services.files, library.services.uploads)
    assert [each.key for store in stores for each in store.list("")] == [RULES_NAME]
    assert library.services.index("wordllama").count(document.id, 1) == 0
    assert library.add(write("mascot.txt", "The mascot is an ibis."))[0].version == 3


def test_a_replaced_version_can_be_checked_until_its_retention_ends(library, write):
    for fee in (30, 45):
        (document,) = library.add(write("fees.txt", f"Fee: {fee}"))
    library.sweep(now=True)
    assert library.pages("fees.txt", version=1)[0].text == "Fee: 30\n"
    assert library.services.index("wordllama").count(document.id, 1) == 0
    with Pincite(library.services.settings.home, retention_days=0) as later:
        later.sweep(now=True)
    with pytest.raises(GoneError, match="replaced"):
        library.pages("fees.txt", version=1)


def test_lists_come_a_page_at_a_time(library, write):
    library.add([write(f"{n}.txt", f"Text {n}.") for n in range(5)])
    library.remove("2.txt")
    first = library.page(limit=3)
    second = library.page(first.next_cursor, limit=3)
    assert sorted(d.name for d in first.items + second.items) == ["0.txt", "1.txt", "3.txt", "4.txt"]
    assert second.next_cursor is None


def test_two_different_files_of_one_name_in_one_call_are_not_both_called_ready(library, write):
    first, second = library.add([write("a/x.txt", "First."), write("b/x.txt", "Second.")], replace=True)
    assert (first.status, found(library, "first second")) == ("ready", "First.")
    assert "would both be called x.txt" in second.error


def test_supplied_parts_last_until_they_are_cleared_fail_or_the_file_changes(library, write):
    def part_after(path, **options):
        assert library.add(path, **options)[0].failure is None
        return library.chunks("a.pdf")[0].part_title

    path, timetable = write("a.pdf", FERRY), [Part(title="Time\x00table\n", first_page=1)]
    assert "page 9" in library.add(path, parts=[Part(title="Late", first_page=9)])[0].error
    assert part_after(path) is None
    assert part_after(path, parts=timetable) == part_after(path, strategy="fixed") == "Timetable"
    assert part_after(path, parts=[]) is None
    assert part_after(path, parts=timetable) == "Timetable"
    assert part_after(write("a.pdf", text_pdf("Another."))) is None


def test_a_region_that_is_not_in_fractions_of_the_page_is_refused(library, write):
    box = {"page_number": 1, "left": 72, "top": 72, "right": 500, "bottom": 300}
    with pytest.raises(InvalidRequestError, match="fractions"):
        library.add(write("a.pdf", FERRY), regions=[{"type": "TABLE", "box": box}])


def test_a_product_list_that_is_no_longer_beside_the_file_is_dropped(library, write):
    path, listed = write("a.pdf", FERRY), write("a.pdf.products.csv", "name,pages\nBicycles,3\n")
    assert len(library.add([path, listed])) == len(library.products.list()) == 1
    listed.unlink()
    library.add(path)
    assert library.products.list() == []


def test_a_file_is_found_under_the_name_that_it_was_added_by(library, write, monkeypatch):
    names = ["~draft.txt", "Menu\u0308.txt"]
    for name in names:
        monkeypatch.chdir(write(name, "Some text.").parent)
    library.add(iter(names))
    assert [library.show(name).status for name in names] == ["ready", "ready"]
