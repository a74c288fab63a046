import pytest

from tests.support.office import docx, paragraph, read, run, table, tables, texts, with_relation

LEASE = docx(
    paragraph("Parties", style="H1", level=0),
    paragraph("The landlord is Harbour Estates, and the tenant is the ferry company.", level=1),
    paragraph("Payment", style="H1", level=0),
    paragraph("The rent is 4,200 euros a month, and is paid in advance.", level=1),
    paragraph("Late sums bear interest at 3% a year, counted from the day that they fall due.", level=1),
    paragraph("Interest is waived for the first delay.", level=2),
    paragraph("Deposit", style="H1", level=0),
    paragraph("The deposit is held in a separate account until the lease has ended.", level=1),
)


def test_numbers_are_counted_as_word_shows_them():
    body = [
        paragraph("One", level=0),
        paragraph("Under one", level=1),
        paragraph(f"<w:del>{run('Gone')}</w:del>", level=1, mark="<w:del/>"),
        paragraph("Also under one", level=1),
        paragraph("Lettered", level=2),
        paragraph("Two", level=0),
        paragraph("Under two", level=1),
        paragraph("Afresh", level=0, numbers=2),
    ]
    assert texts(read("a.docx", docx(*body))) == [
        *("1. One", "1.1 Under one", "1.2 Also under one", "(a) Lettered"),
        *("2. Two", "2.1 Under two", "1. Afresh"),
    ]


def test_a_clause_is_found_by_its_number_and_cited_by_section_without_a_page(library, write):
    library.add(write("lease.docx", LEASE))

    citation = library.ask("What does clause 2.2 say?").citations[0]

    assert "Late sums bear interest" in citation.quote
    assert citation.reference == 'lease.docx (section "2. Payment", clause 2.2)'
    assert (citation.page_number, citation.line_number, citation.boxes) == (None, None, [])
    waived = library.check("Interest is waived for the first delay.").citations[0]
    assert waived.detail == "clause 2.2(a)"


def test_only_what_stands_and_shows_is_read():
    runs = [
        "The fee is ",
        "<w:del><w:r><w:delText>90</w:delText></w:r></w:del>",
        f"<w:moveFrom>{run('80')}</w:moveFrom><w:ins>{run('70')}</w:ins>",
        run(" or 60", "<w:strike/>"),
        run(" or 50", "<w:vanish/>"),
        run(" or 40", '<w:rStyle w:val="Secret"/>'),
        run(" or 30", '<w:color w:val="FFFFFF"/>'),
        run(" euros", '<w:vanish w:val="0"/>'),
        '<w:r><w:fldChar w:fldCharType="begin"/><w:instrText>REF x</w:instrText></w:r>',
        '<w:r><w:fldChar w:fldCharType="separate"/><w:t> a day.</w:t><w:fldChar w:fldCharType="end"/></w:r>',
    ]
    document = read("a.docx", docx(paragraph(*runs)))

    assert texts(document) == ["The fee is 70 euros a day."]
    assert [each.split()[0] for each in document.warnings] == ["Text", "Struck-through", "It"]


def test_notes_text_boxes_and_headers_are_read_once_and_say_what_they_are(library, write):
    box = f"<w:txbxContent>{paragraph('Keep the receipt.')}</w:txbxContent>"
    content = docx(
        paragraph(
            "The fee is 48",
            '<w:r><w:footnoteReference w:id="7"/><w:commentReference w:id="1"/></w:r>',
            f"<w:r><mc:AlternateContent><mc:Choice><w:drawing>{box}</w:drawing></mc:Choice>"
            f"<mc:Fallback><w:pict>{box}</w:pict></mc:Fallback></mc:AlternateContent></w:r>",
        ),
        '<w:sectPr><w:headerReference r:id="header"/><w:headerReference r:id="header"/></w:sectPr>',
        footnotes=f'<w:footnote w:id="7">{paragraph("Pensioners pay half.")}</w:footnote>',
        comments=f'<w:comment w:id="1" w:author="Legal">{paragraph("Too low.")}</w:comment>',
        header=paragraph("Our reference: HB-22"),
    )
    assert texts(read("a.docx", content)) == [
        *("The fee is 48¹", "Keep the receipt.", "Footnote 1: Pensioners pay half."),
        *("Comment by Legal: Too low.", "Our reference: HB-22"),
    ]
    library.add(write("fees.docx", content))
    assert library.ask("What do pensioners pay?").citations[0].reference == "fees.docx (footnote 1)"


def test_merged_cells_reach_their_rows_and_columns(library, write):
    starts, goes_on = '<w:vMerge w:val="restart"/>', ("", "<w:vMerge/>")
    content = docx(
        table(
            [("Route", starts), ("Deck", starts), ("Fare (EUR)", '<w:gridSpan w:val="2"/>')],
            [goes_on, goes_on, "Adult", "Child"],
            [("Harbour", starts), "Upper", "14", "7"],
            [goes_on, "Lower", "11", "5"],
            ["Island", "Lower", "31", "16"],
        )
    )
    (found,) = tables(read("a.docx", content))
    assert found.columns == ["Route", "Deck", "Fare (EUR), Adult", "Fare (EUR), Child"]

    library.add(write("fares.docx", content))
    claim = "The child fare on the lower deck of the Harbour route is {} EUR."
    supports = [library.check(claim.format(fare)).claims[0].support for fare in (5, 16)]
    assert supports[0] == "supported" != supports[1]


def test_bold_and_capital_lines_head_a_document_that_marks_no_headings():
    body = [
        paragraph(run("Scope", "<w:b/>")),
        paragraph("All staff."),
        paragraph("B. LEAVE"),
        paragraph("Ask."),
    ]
    assert [each.name for each in read("a.docx", docx(*body)).map.sections] == ["Scope", "B. LEAVE"]


def test_a_form_is_its_labels_with_their_values_and_has_no_header():
    rows = (["Vessel", "Heron", "Port", "Kiel"], ["Seats", "240", "Built", "1998"])
    bold = ([text if at % 2 else run(text, "<w:b/>") for at, text in enumerate(row)] for row in rows)
    document = read("a.docx", docx(table(*bold)))
    assert texts(document) == ["Vessel\tHeron\nSeats\t240", "Port\tKiel\nBuilt\t1998"]
    assert [each.header_rows for each in tables(document)] == [0, 0]


def math(tag, settings="", **parts):
    inner = "".join(f"<m:{name}>{in_math(part)}</m:{name}>" for name, part in parts.items())
    return f"<m:{tag}><m:{tag}Pr>{settings}</m:{tag}Pr>{inner}</m:{tag}>"


def in_math(*terms):
    return "".join(each if each.startswith("<") else f"<m:r><m:t>{each}</m:t></m:r>" for each in terms)


HALF = math("f", num="1", den="2")


@pytest.mark.parametrize(
    ("terms", "shown"),
    [
        (["2", HALF], "2 1/2"),
        (["E=", HALF, "m", math("sSup", e="v", sup="2")], "E=(1/2)mv^2"),
        ([math("rad", deg="3", e="V")], "∛(V)"),
        ([math("rad", deg="n", e="a+b")], "(a+b)^(1/n)"),
        ([math("sSup", e=math("f", num="d", den="h"), sup="2")], "(d/h)^2"),
        ([math("f", num="a+b", den="2c"), "+1"], "(a+b)/(2c)+1"),
        ([math("f", num=HALF, den="3")], "(1/2)/3"),
        ([math("sSup", e="x", sup="2"), "3"], "x^2 3"),
        ([math("d", '<m:begChr m:val="|"/><m:endChr m:val="|"/>', e="x")], "|x|"),
        ([math("nary", '<m:chr m:val="∑"/>', sub="i=1", sup="n", e="i")], "∑_(i=1)^n i"),
        ([math("func", fName="sin", e="x")], "sin(x)"),
    ],
)
def test_an_equation_keeps_its_meaning_on_one_line(terms, shown):
    assert texts(read("a.docx", docx(paragraph(f"<m:oMath>{in_math(*terms)}</m:oMath>")))) == [shown]


@pytest.mark.parametrize(
    ("target", "data"),
    [
        ("a.html", "<meta charset=iso-8859-15><p>It costs 640 €.".encode("iso8859-15")),
        ("a.txt", "It costs 640 €.".encode()),
        ("a.mht", "MIME-Version: 1.0\nContent-Type: text/html; charset=utf-8\n\n<p>It costs 640 €.".encode()),
        ("a.docx", docx(paragraph("It costs 640 €."))),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_imported_content_is_read_in_its_place(target, data):
    content = docx(paragraph("Before."), '<w:altChunk r:id="extra"/>', paragraph("After."))
    document = read("a.docx", with_relation(content, "aFChunk", target, data))
    assert (texts(document), document.warnings) == (["Before.", "It costs 640 €.", "After."], [])
