"""Comparing stored documents: which versions are meant, what is cited, and who may see it."""

from dataclasses import replace
from email.message import EmailMessage

import pytest

from pincite import Pincite, RemotePincite
from pincite.api.app import create_app
from pincite.errors import ConflictError, GoneError, InvalidRequestError, NotFoundError, TooLargeError
from tests.api.serving import served, variant
from tests.support.drawing import Drawing, scan
from tests.support.office import docx, paragraph
from tests.support.pdfs import text_pdf

INTRO = "These terms hold for every pump that we sell."
DAY = 86_400


def terms(months):
    return f"# Terms\n\n{INTRO}\n\n# Warranty\n\nThe warranty lasts {months} months.\n"


def edit(library, write, *months):
    for each in months:
        library.add(write("terms.md", terms(each)))


def words_of(comparison):
    return [(words.before, words.after) for change in comparison.changes for words in change.words]


def later(library, days):
    now = library.services.clock() + days * DAY
    (aged := Pincite(services=replace(library.services, clock=lambda: now))).sweep()
    return aged


def test_a_document_alone_is_compared_with_its_previous_file(library, write):
    edit(library, write, 36, 24, 12)
    library.reprocess("terms.md")

    comparison = library.compare("terms.md")

    (change,) = comparison.changes
    assert (comparison.old.name, comparison.new.name, change.section) == (
        "terms.md@2",
        "terms.md@4",
        "Warranty",
    )
    assert (words_of(comparison), comparison.warnings) == ([("24", "12")], [])
    assert change.before.reference == 'terms.md@2 (section "Warranty", line 7)'
    assert words_of(library.compare("terms.md@2")) == [("36", "24")]
    assert words_of(library.compare("terms.md@1")) == [("36", "12")]
    assert words_of(library.compare("terms.md", "terms.md@1")) == [("12", "36")]
    assert [each.version for each in library.show("terms.md").earlier_versions] == [3, 2, 1]


def test_a_version_is_there_a_week_later_and_said_to_be_gone_after_its_time(library, write):
    edit(library, write, 24, 12)

    assert words_of(later(library, 7).compare("terms.md")) == [("24", "12")]
    for name in ("terms.md", "terms.md@1"):
        with pytest.raises(GoneError, match="kept for 30 days"):
            later(library, 31).compare(name)


def test_what_cannot_be_compared_says_why(library, write):
    edit(library, write, 24)
    library.reprocess("terms.md")
    with pytest.raises(NotFoundError, match="no earlier version with other content"):
        library.compare("terms.md")
    with pytest.raises(NotFoundError, match=r"no finished version 9\. It has @1, @2"):
        library.compare("terms.md@9")
    with pytest.raises(NotFoundError, match='nearest: "Warranty"'):
        library.compare("terms.md@1", "terms.md", section="Warrantee")
    with pytest.raises(TooLargeError, match="than the 20 characters"):
        variant(library, max_compare_characters=20).compare("terms.md@1", "terms.md")
    library.add(write("terms.md", " "))
    with pytest.raises(ConflictError, match=r"new version of terms\.md could not be read"):
        library.compare("terms.md")
    assert "newer version of terms.md could not" in library.compare("terms.md@1", "terms.md").warnings[0]


def test_a_removed_documents_versions_do_not_come_back_with_its_name(library, write):
    edit(library, write, 24, 18)
    library.remove("terms.md")
    edit(library, write, 12)

    for name in ("terms.md", "terms.md@1"):
        with pytest.raises(GoneError):
            library.compare(name)


def test_each_side_is_a_slice_on_its_own_page_and_unread_pages_are_named(library, write):
    old = Drawing().text(60, 100, INTRO).page().image(scan("Annex")).page()
    library.add(write("terms.pdf", old.text(60, 100, "The warranty lasts 24 months.").pdf()))
    library.add(
        write("terms.pdf", text_pdf(f"{INTRO}\n\nThe warranty lasts 12 months.\n\nSeals are excluded."))
    )

    comparison = later(library, 1).compare("terms.pdf")

    changed, added = comparison.changes
    assert (changed.before.page_number, changed.after.page_number, added.before) == (3, 1, None)
    for number, cited in enumerate((changed.before, changed.after, added.after), 1):
        text = "".join(page.text for page in library.pages("terms.pdf", cited.version))
        assert (cited.number, cited.quote) == (number, text[cited.start_position : cited.end_position])
    (whole,), (own,) = changed.before.boxes, changed.words[0].before_boxes
    assert whole.left < own.left < own.right < whole.right
    assert [each.page_number for each in comparison.old.unread_pages] == [2]
    assert comparison.warnings == [
        "Not all of terms.pdf@1 was read, so a change may be missed or false. No text could be had of page 2."
    ]


def test_running_headers_that_differ_are_no_change_but_are_named(library, write):
    for name in ("3", "4"):
        margin = paragraph(f"Revision {name}")
        section = '<w:sectPr><w:headerReference r:id="header"/></w:sectPr>'
        library.add(write("terms.docx", docx(paragraph(INTRO), section, header=margin)))

    comparison = library.compare("terms.docx")

    assert (comparison.changes, comparison.warnings[0].partition(": ")[2]) == (
        [],
        '"Revision 3" is now "Revision 4".',
    )


def test_a_numbered_section_of_a_pdf_holds_the_headings_that_look_like_its_own(library, write):
    def report(name, risk, rent):
        drawing, lines = Drawing(), ["Item 1A. Risk Factors", "Weather", risk, "Item 2. Properties", rent]
        for at, line in enumerate(lines):
            drawing.text(60, 80 + 40 * at, line, *((10,) if line.endswith(".") else (14, "Helvetica-Bold")))
        return write(name, drawing.paragraph(60, 400).pdf())

    library.add(report("2023.pdf", "Fog may delay our sailings.", "We rent 3 quays."))
    library.add(report("2024.pdf", "Fog or ice may delay our sailings.", "We rent 4 quays."))

    assert words_of(library.compare("2023.pdf", "2024.pdf", section="risk factors")) == [("", "or ice")]
    assert words_of(library.compare("2023.pdf", "2024.pdf", figures=True)) == [("3", "4")]


def test_a_long_comparison_comes_whole_through_a_url(library, write, monkeypatch):
    monkeypatch.setattr("pincite.library.verbs._MOST_COMPARISON_BYTES", 3_000)
    for rise in (0, 1):
        library.add(write("prices.csv", "Part,Price\n" + "\n".join(f"VX-{n},{n + rise}" for n in range(12))))

    with served(create_app(library)) as url, RemotePincite(url) as remote:
        first = remote._http.json("POST", "/compare", json={"old": "prices.csv"})
        assert remote.compare("prices.csv") == library.compare("prices.csv")

    assert len(first["changes"]) < first["counts"]["changed"] == 12


@pytest.mark.parametrize("names", [["hr/pay.md"], ["hr/pay.md@1", "terms.md"], ["terms.md", "hr/pay.md@1"]])
def test_both_sides_must_be_open_to_the_caller(library, write, names):
    edit(library, write, 24)
    for months in (3, 4):
        library.upload("hr/pay.md", terms(months).encode())
        library.workers.drain()
    library.set_access({"hr/": ["hr"]})
    asked = dict(zip(("old", "new"), names, strict=False))

    assert library.seen_by(["hr"]).compare(*names).changes
    with pytest.raises(NotFoundError, match=r"^There is no document called hr/pay.md\.$"):
        library.seen_by(["readers"]).compare(*names)
    with pytest.raises(NotFoundError, match="no document called"):
        library.seen_by(["readers"]).use_tool("compare", asked)
    with pytest.raises(NotFoundError, match="no document called"):
        library.use_tool("compare", asked, documents="terms.md")


def test_a_repeat_of_old_words_is_told_from_what_is_new(library, write):
    library.add(
        [write("old.txt", INTRO), write("new.txt", f"Seals wear out within a year.\n\n{INTRO}\n\n{INTRO}")]
    )

    changes = library.compare("old.txt", "new.txt").changes

    assert [(each.kind, each.is_elsewhere) for each in changes] == [("added", False), ("added", True)]


def test_a_mails_attachment_is_cited_by_its_own_page(library, write):
    for months in (24, 12):
        mail = EmailMessage()
        mail["From"], mail["Subject"] = "sales@pumps.example", "Terms"
        mail.set_content("Our terms are attached.")
        pdf = text_pdf(INTRO, f"The warranty lasts {months} months.")
        mail.add_attachment(pdf, "application", "pdf", filename="terms.pdf")
        library.add(write("terms.eml", bytes(mail)))

    (change,) = library.compare("terms.eml").changes

    assert change.before.reference == 'terms.eml@1 (attachment "terms.pdf", page 2)'
    assert change.words[0].after_boxes
    with pytest.raises(InvalidRequestError, match="cannot be compared alone"):
        library.use_tool("compare", {"old": "terms.eml/terms.pdf"})
