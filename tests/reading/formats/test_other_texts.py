""".doc, .rtf, .odt and .epub files."""

import pytest

from pincite.errors import DocumentError
from tests.support.formats import book, open_document, stored
from tests.support.office import read, tables, texts


def details(document):
    return [region.detail for page in document.pages for region in page.regions]


def test_a_doc_file_is_read_as_word_shows_it():
    document = read("a.doc", stored("charter.doc"))

    assert list(zip(texts(document), details(document), strict=True)) == [
        ("1. Charter", None),
        ("1.1 The Heron costs 950 a day.", "clause 1.1"),
        ("Fuel is extra.", None),
        ("1.2 Her tank holds 10³ litres.", "clause 1.2"),
        ("2. Fees", None),
        ("• Paid on board", None),
        ("Item\tFee\nBicycle\t12\nCar\t40", None),
        ("Comment by Ada: Check this", "comment"),
        ("Reference HX-77", "header"),
    ]
    assert tables(document)[0].columns == ["Item", "Fee"]
    assert [each[:14] for each in document.warnings] == ["Text that a re", "Struck-through", "It has tracked"]


def test_a_doc_file_is_read_through_its_styles_its_fonts_and_dense_formatting():
    assert texts(read("a.doc", stored("doses.doc"))) == [
        *("Doses", "The dose is 90 µg a day.", "The gap is 40 µm wide, 10³", "Inserted 5 Ω and tick ✓"),
        *("Pay 950.", "Shown anyway.", "".join(f"w{n} " for n in range(150)) + "10³", "• A bullet"),
        *("Item\tFee\nBicycle\t12\nCar\t40", "Ref A7"),
    ]


def test_text_is_hidden_as_word_marks_it_which_is_as_the_opposite_of_its_style():
    data = stored("charter.doc")
    as_word = data.replace(b"\x3c\x08\x01", b"\x3c\x08\x81")
    assert as_word != data
    assert texts(read("a.doc", as_word)) == texts(read("a.doc", data))


def test_word_95_is_refused_since_its_deleted_text_cannot_be_told():
    with pytest.raises(DocumentError, match=r"save it as \.docx"):
        read("a.doc", stored("charter.doc").replace(b"\xec\xa5\x01\x01", b"\xdc\xa5\x68\x00"))


@pytest.mark.parametrize(
    ("source", "text", "warning"),
    [
        (r"Pay {\deleted\revauthdel1\strike0 900}{\revised 950}.", "Pay 950.", "tracked changes"),
        (r"Pay \v less \v0 950.", "Pay 950.", "cannot see"),
        (r"Pay \v\tab\v0 950.", "Pay 950.", None),
        (r"Pay {\strike\v0 900}950.", "Pay 950.", "Struck"),
        (r"Pay 10{\super 3} in {\i 2} parts to C:\\v.", "Pay 10³ in 2 parts to C:\\v.", None),
        (r"Pay \v less \strike0 still \v0 950.", "Pay 950.", "cannot see"),
        (r"{\stylesheet{\*\cs7\v A;}{\*\cs8\sbasedon7 B;}}Pay {\cs8 less }950.", "Pay 950.", "cannot see"),
        (r"{\stylesheet{\s1\v A;}}{\s1 Haggle. {\v0 Pay 950.}}", "Pay 950.", "cannot see"),
        (r"{\stylesheet{\s1\v A;}}\s1 Haggle.\par\pard Pay 950.", "Pay 950.", "cannot see"),
        (r"{\fonttbl{\f1\fcharset2 Symbol;}}90 {\f1 m}g {\f1\'a3 \u-4009\'57}.", "90 µg ≤ Ω.", None),
        (r'90 {\field{\*\fldinst SYMBOL 109 \\f "Symbol"}{\fldrslt\f1}}g', "90 µg", None),
        (r"{\header Ref 7}Pay 950.", "Pay 950.", "headers and footers were not read"),
        (r"Pay{\*\annotation Why?} 950.", "Pay 950.", "comments were not read"),
        (r"Z\'fcrich{\pict\picwgoal90\pichgoal90\bin3 \v } pays.", "Zürich pays.", None),
    ],
)
def test_rich_text_is_read_as_it_is_shown(source, text, warning):
    document = read("a.rtf", rf"{{\rtf1\ansi {source}}}")
    assert texts(document) == [text]
    assert [warning in each for each in document.warnings] == [True] * bool(warning)


def test_rich_text_that_breaks_off_says_so():
    assert "breaks off" in read("a.rtf", r"{\rtf1 The fare is 9").warnings[0]


def test_an_odt_file_has_its_notes_apart_and_nothing_unseen():
    body = """
    <text:tracked-changes><text:changed-region><text:deletion><text:p>900</text:p></text:deletion>
    </text:changed-region></text:tracked-changes>
    <text:h text:outline-level="1">Charter</text:h>
    <text:p>She holds 10<text:span text:style-name="raised">3</text:span><office:annotation><dc:creator>Ada
</dc:creator><text:p>Check this</text:p></office:annotation> litres.<text:note text:note-class="footnote"
    ><text:note-body><text:p>When full.</text:p></text:note-body></text:note><text:span
    text:style-name="hidden">Haggle.</text:span><text:span text:style-name="struck">Cash.</text:span></text:p>
    <text:section text:display="none"><text:p>Draft terms.</text:p></text:section>
    <text:p>Sail.<draw:custom-shape><text:p>Mind the gap.</text:p></draw:custom-shape></text:p>
    """.replace("Ada\n", "Ada")
    footer = '<footer><p>Reference HX-77<span style-name="hidden">, draft</span></p></footer>'
    styles = f"<styles><master-page>{footer}</master-page></styles>"

    document = read("a.odt", open_document("text", body, **{"styles.xml": styles}))

    assert texts(document) == [
        *("Charter", "She holds 10³ litres.¹", "Comment by Ada: Check this", "Footnote 1: When full."),
        *("Sail.", "Mind the gap.", "Reference HX-77"),
    ]
    assert [each.name for each in document.map.sections if each.name] == ["Charter"]
    assert len(document.warnings) == 3


def test_a_book_is_read_in_the_order_of_its_spine():
    chapters = (
        '<main><h1>Out</h1><p><a id="top"/>We sail <span epub:type="pagebreak">12</span>at nine.</p></main>',
        None,
        '<main><h1>Back</h1><p>We land at five.</p><p class="key">Answer key</p></main>',
    )

    document = read("a.epub", book(*chapters))

    assert texts(document) == ["Out", "We sail at nine.", "Back", "We land at five."]
    assert document.map.title == "Crossings"
    assert "cannot see" in document.warnings[0]
    assert '"chapter 1.xhtml"' in document.warnings[1]


def test_a_book_is_refused_for_encrypted_chapters_but_not_for_encrypted_fonts():
    def locking(path):
        return book("<p>Sail.</p>", **{"META-INF/encryption.xml": f'<e><CipherReference URI="{path}"/></e>'})

    assert texts(read("a.epub", locking("book/font.otf"))) == ["Sail."]
    with pytest.raises(DocumentError, match="protected by DRM"):
        read("a.epub", locking("book/chapter%200.xhtml"))
