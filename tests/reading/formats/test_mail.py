from base64 import b64encode
from email.message import EmailMessage

import pytest

from pincite.reading.file_formats import files_within
from pincite.settings.limits import Limits
from tests.support.office import read, whole_text


def mail(body, subject="Berth"):
    message = EmailMessage()
    message["From"] = "Hafenbüro <office@example.com>"
    message["Date"] = "Tue, 05 Mar 2024 09:30:00 +0100"
    message["Subject"] = subject
    message.set_content(body)
    return message


def test_one_body_is_read_and_it_is_the_one_that_a_mail_program_shows(library, write):
    message = mail("The berth costs 90 euros a night.")
    html = "<p>The berth costs <b>80</b> euros a night.</p><p style='display:none'>Pay twice.</p>"
    message.add_alternative(html, subtype="html")
    library.add(write("offer.eml", message.as_bytes()))

    citation = library.ask("What does the berth cost?").citations[0]

    (page,) = library.pages("offer.eml")
    assert page.text.count("euros") == 1
    assert page.text.splitlines()[citation.line_number - 1] == "The berth costs 80 euros a night."
    assert citation.reference == f"offer.eml (from Hafenbüro, 2024-03-05, line {citation.line_number})"


def test_flowed_lines_are_joined_and_a_wrong_charset_is_survived():
    content = "Subject: Hi\r\nContent-Type: text/plain; charset=nonsense; format=flowed\r\n\r\n"
    content += "Grüße aus \r\nKöln\r\n"
    assert read("a.eml", content).pages[0].text == "Subject: Hi\n\nGrüße aus Köln\n"


def test_text_is_read_as_a_mail_program_shows_it():
    head = b"To: nobody@\nContent-Type: text/%s; charset=iso-8859-1; format=flowed\n\n"
    plain = read("a.eml", head % b"plain" + b"> Pay \x8050 \nin 10\x9620 days.\n")
    assert whole_text(plain).endswith("> Pay €50 \nin 10–20 days.\n")
    html = read("a.eml", head % b"html" + b"<p>We offer 80.<blockquote>It costs 100.</blockquote>")
    assert whole_text(html).endswith("We offer 80.\n\n> It costs 100.\n\n")


@pytest.mark.parametrize(
    ("label", "codec", "words"),
    [
        ("windows-874", "cp874", "ใบเสนอราคา"),
        ("utf-7", "utf-7", "Grüße, 12 €"),
        ("iso-2022-jp", "iso2022_jp_ext", "見積書 ｶﾅ"),
        ("iso-2022-kr", "iso2022_kr", "견적서"),
        ("gb2312", "gbk", "报价 镕"),
        ("iso-8859-8-i", "iso8859-8", "הצעה"),
        ("ks_c_5601-1987", "cp949", "견적서"),
    ],
)
@pytest.mark.parametrize("subtype", ["plain", "html"])
def test_a_label_is_understood_in_the_subject_the_body_and_a_files_name(label, codec, words, subtype):
    encoded = f"=?{label}?B?{b64encode(words.encode(codec)).decode()}?="
    content = (
        f"Subject: Re: {encoded}\n {encoded} 2\nContent-Type: multipart/mixed; boundary=b\n\n"
        f'--b\nContent-Type: application/pdf; name="{encoded}.pdf"\n\n\n'
        f"--b\nContent-Type: text/{subtype}; charset={label}\n\n"
    )
    content = content.encode() + words.encode(codec) + b"\n--b--"

    assert whole_text(read("a.eml", content)).strip() == f"Subject: Re: {words}{words} 2\n\n{words}"
    assert [each.name for each in files_within(content, "a.eml", Limits())] == [f"{words}.pdf"]


OUTLOOK = "From: Bob Seller <bob@example.com>\nSent: Monday, March 4, 2024 9:12 AM\nTo: Ada\nSubject: Pump\n"
BOB = "from Bob Seller, 2024-03-04, quoted by Hafenbüro"


def writers(body, subtype="plain"):
    message = mail("")
    message.set_content(body, subtype=subtype)
    pages = read("a.eml", message.as_bytes()).pages
    return {price: each.detail for each in pages for price in ("380", "450", "500") if price in each.text}


@pytest.mark.parametrize(
    ("subtype", "earlier"),
    [
        ("plain", f"-----Original Message-----\n{OUTLOOK}\nIt is 450."),
        ("plain", "Von: Bob Seller\nGesendet: Montag, 4. März 2024 09:12\nAn: Ada\nBetreff: P\n\nIt is 450."),
        ("plain", "On Mon, Mar 4, 2024 at 9:12 AM Bob Seller <\nbob2@example.com> wrote:\n\n> It is 450."),
        ("plain", "Am 4. März 2024 um 09:12 schrieb Bob Seller:\n> Hello\n\nHello\n\n> It is 450."),
        ("plain", "Bob Seller wrote on 2024-03-04 09:12:\n> It is 450."),
        ("plain", "> On 4 Mar 2024, at 09:12, Bob Seller <bob@example.com> wrote:\n>\n> It is 450."),
        ("html", "<br>" + OUTLOOK.replace("<", "&lt;").replace("\n", "<br>") + "<p>It is 450."),
        (
            "html",
            "<div>Le 4 mars 2024 à 09:12, Bob Seller a écrit :</div>"
            "<blockquote><table><tr><th>Item<th>Price<tr><td>Pump<td>450</table></blockquote>",
        ),
        (
            "html",
            "<table><tr><th>Subject:<td>Pump<tr><th>Date:<td>Mon, 4 Mar 2024 09:12:00 +0100"
            "<tr><th>From:<td>Bob Seller</table>It is 450.",
        ),
    ],
)
def test_an_earlier_message_is_its_own_writers(subtype, earlier):
    body = "We pay 380." + "\n\n" * (subtype == "plain") + earlier
    assert writers(body, subtype) == {"380": "from Hafenbüro, 2024-03-05", "450": BOB}


def test_each_depth_of_a_thread_has_its_writer_and_a_reply_below_is_the_senders():
    body = "On 4 March 2024, Bob Seller wrote:\n> 450\n> On 01/02/2024, Cy wrote:\n>> 500\n\nWe pay 380."
    assert writers(body) == {
        "380": "from Hafenbüro, 2024-03-05",
        "450": BOB,
        "500": "from Cy, 01/02/2024, quoted by Hafenbüro",
    }


def test_a_journey_and_a_comparison_quote_no_one():
    body = "From: Kiel\nTo: Oslo\nDate: 4 March 2024\nFare: 380\n\n"
    body += "In 2023 the pilot wrote:\n450\n>500 kg is extra"
    assert set(writers(body).values()) == {"from Hafenbüro, 2024-03-05"}


def test_quoted_words_are_cited_as_their_writers_and_by_their_line(library, write):
    library.add(
        write("re.eml", mail(f"That is too much.\n\n{OUTLOOK}\nThe pump costs 450 euros.").as_bytes())
    )
    assert library.ask("What does the pump cost?").citations[0].reference == f"re.eml ({BOB}, line 12)"


def test_what_cannot_be_decoded_leaves_a_mark_and_a_warning():
    document = read("a.eml", "Content-Type: text/plain; charset=utf-7\n\nHalf +2AA- of it")
    assert (whole_text(document).strip(), len(document.warnings)) == ("Half \ufffd of it", 1)
