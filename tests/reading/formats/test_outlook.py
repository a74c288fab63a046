import pytest
from compressed_rtf import compress

from pincite.errors import DocumentError
from tests.support.formats import compound_file, outlook_item
from tests.support.office import read

CLASS, SUBJECT, BODY, HTML, RTF, HEADERS = 0x001A, 0x0037, 0x1000, 0x1013, 0x1009, 0x007D
FILE_NAME, CONTENT, CONTENT_ID = 0x3707, 0x3701, 0x3712
FROM_ADA = {0x0C1A: "Åda Okafor", 0x0C1F: "/O=FERRIES/CN=ADA", 0x0039: 1_709_640_000.0, SUBJECT: "Fares"}


def mail(properties, *attachments, **more):
    return read("a.msg", compound_file(outlook_item(FROM_ADA | properties, *attachments, **more)))


def test_it_is_cited_by_sender_and_date_and_its_attachments_follow(library, write):
    people = [{0x3001: "Ben", 0x39FE: "ben@example.org", 0x0C15: 1}, {0x3001: "Blind", 0x0C15: 3}]
    forwarded = outlook_item({SUBJECT: "Old fares", 0x0C1A: "Cy", BODY: "It was 9."}, head=24)

    item = outlook_item(
        FROM_ADA | {BODY: "Plain.", HTML: b'<p>It is 12.<img src="cid:logo"></p>'},
        {FILE_NAME: "Gebühren.csv", CONTENT: b"Item,Fee\nCar,40"},
        {CONTENT: forwarded},
        {FILE_NAME: "logo.png", CONTENT: b"picture", CONTENT_ID: "logo"},
        {FILE_NAME: "plan.dwg", CONTENT: b"drawing"},
        recipients=people,
    )
    (document,) = library.add(write("a.msg", compound_file(item)))

    pages = library.pages("a.msg")
    assert [(page.detail, page.text.strip().split("\n")[-1]) for page in pages] == [
        ("from Åda Okafor, 2024-03-05", "It is 12."),
        ('attachment "Gebühren.csv"', "Car\t40"),
        ('attachment "Old fares.eml", from Cy', "It was 9."),
    ]
    assert "To: Ben <ben@example.org>\n" in pages[0].text
    assert "Blind" not in pages[0].text
    assert 'were not read: "plan.dwg".' in document.warnings[0]


def test_the_date_is_the_senders_own():
    document = mail({BODY: "Hello.", HEADERS: "Date: Wed, 6 Mar 2024 01:00:00 +1300\r\n"})
    assert document.pages[0].detail.endswith("2024-03-06")


def test_a_body_that_is_only_rich_text_is_read():
    assert "It is 12." in mail({RTF: compress(rb"{\rtf1 It is {\b 12}.}")}).pages[0].text


def test_a_signed_mail_is_read_and_a_sealed_one_is_refused():
    signed = b'Content-Type: multipart/signed; boundary="b"\r\n\r\n--b\r\n\r\nIt is 12.\r\n--b--\r\n'
    assert "It is 12." in mail({CLASS: "IPM.Note.SMIME.MultipartSigned"}, {CONTENT: signed}).pages[0].text
    with pytest.raises(DocumentError, match="is encrypted"):
        mail({CLASS: "IPM.Note.SMIME"}, {CONTENT: b"\x30\x80\x06"})
    with pytest.raises(DocumentError, match="rights management"):
        mail({}, {FILE_NAME: "message.rpmsg", CONTENT: b"sealed"})
