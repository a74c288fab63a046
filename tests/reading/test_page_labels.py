import pytest

from pincite.locations.locate import format_reference, locate
from pincite.models.pages import Part
from tests.support.drawing import Drawing, line, written_pdf


def numbered(*footers, bookmarks=()):
    drawing = Drawing()
    for page, footer in enumerate(footers, 1):
        if page in bookmarks:
            drawing.canvas.bookmarkPage(str(page))
            drawing.canvas.addOutlineEntry(bookmarks[page], str(page))
        drawing.paragraph(60, 200).text(300, 770, footer, align="centre").page()
    return drawing


def reference(document, page):
    start = document.pages[page - 1].start_position
    return format_reference("a.pdf", locate(start, start + 1, document.map, document.pages))


def test_declared_labels_stand_beside_physical_numbers(read):
    labels = "/PageLabels<</Nums[0<</P(Cover)>>1<</S/r>>3<</S/D>>]>>"

    document = read(written_pdf(*[line("A fact.")] * 5, catalog=labels))

    assert document.map.labels == ["Cover", "i", "ii", "1", "2"]
    assert reference(document, 5) == "a.pdf (page 5, printed 2)"


@pytest.mark.parametrize("tree", ["<</Nums 7>>", "<</Kids[1 0 R 99 0 R]>>", "<</Nums[(x) 3 0]>>", "42"])
def test_a_broken_label_tree_costs_only_the_labels(read, tree):
    document = read(written_pdf(line("A fact."), line("Another."), catalog=f"/PageLabels {tree}"))

    assert document.map.labels == [None, None]
    assert document.pages[1].text == "Another.\n"


@pytest.mark.parametrize(
    ("footers", "labels"),
    [
        (["", "ii", "iii", "iv", "1", "2", "3"], [None, "ii", "iii", "iv", "1", "2", "3"]),
        (["41", "42", "", "44", "1", "2", "3"], ["41", "42", None, "44", "1", "2", "3"]),
        (["FC4", "FC5", "FC6"], ["FC4", "FC5", "FC6"]),
        (["A-2", "A-3", "B-1", "B-2"], ["A-2", "A-3", "B-1", "B-2"]),
        (["Page 3 of 40", "Page 4 of 40"], ["3", "4"]),
        (["- 7 -", "- 8 -", "- 9 -"], ["7", "8", "9"]),
        (["12 Annual report 2023", "Annual report 2023 13", "14 Annual report 2023"], ["12", "13", "14"]),
    ],
)
def test_numbers_that_count_up_with_the_pages_are_labels(read, footers, labels):
    assert read(numbered(*footers)).map.labels == labels


@pytest.mark.parametrize(
    "footers", [["2023"] * 4, ["17", "4", "96", "31"], ["Figure 1", "Figure 2", "Figure 3"], ["2024"]]
)
def test_other_numbers_give_no_label(read, footers):
    assert not any(read(numbered(*footers)).map.labels)


def test_the_numbers_of_headings_that_open_pages_are_not_labels(read):
    drawing = Drawing()
    for number, folio in ((1, "iii"), (2, "iv"), (3, "v")):
        drawing.text(72, 70, str(number), size=16, font="Helvetica-Bold")
        drawing.text(97, 70, "Section", size=16, font="Helvetica-Bold")
        drawing.paragraph(72, 110)
        drawing.text(300, 770, folio)
        drawing.page()

    assert read(drawing.pdf()).map.labels == ["iii", "iv", "v"]


def test_a_spread_has_both_numbers(read):
    drawing = Drawing()
    for left in (8, 10, 12):
        drawing.paragraph(60, 200).text(30, 770, str(left)).text(560, 770, str(left + 1)).page()

    assert read(drawing).map.labels == ["8-9", "10-11", "12-13"]


def test_the_paper_overrules_a_declaration_that_it_contradicts(read):
    pages = [line("A fact.") + b"BT /F1 10 Tf 300 30 Td (%d) Tj ET" % number for number in (152, 153, 154)]

    assert read(written_pdf(*pages, catalog="/PageLabels<</Nums[0<</S/D>>]>>")).map.labels == [
        "152",
        "153",
        "154",
    ]


def test_bookmarks_at_which_numbers_restart_are_parts(read):
    document = read(
        numbered("1", "2", "3", "4", "", "2", "3", bookmarks={1: "Lease", 3: "Clause 9", 5: "Survey"})
    )

    assert document.map.parts == [Part(title="Lease", first_page=1), Part(title="Survey", first_page=5)]
    assert reference(document, 6) == 'a.pdf (page 6, printed 2, page 2 of "Survey")'


def test_the_end_of_front_matter_starts_no_part(read):
    assert (
        read(numbered("i", "ii", "iii", "1", "2", "3", bookmarks={1: "Preface", 4: "Chapter 1"})).map.parts
        == []
    )


def test_supplied_parts_are_sorted_and_one_past_the_end_is_reported(read):
    parts = [Part(title=title, first_page=page) for title, page in (("B", 2), ("A", 1), ("C", 9))]

    document = read(numbered("", ""), parts=parts)

    assert [part.title for part in document.map.parts] == ["A", "B"]
    assert document.warnings == ['The part "C" starts on page 9, after the last page, and was left out.']
