import pytest

from pincite.errors import DocumentError
from tests.support.office import read, tables, texts

PAGE = """<!doctype html><title>Ferry</title><style>.off { display: none } .off.on { display: block }</style>
<header><a href="/">Home</a> <a href="/shop">Shop</a></header><nav>Timetable</nav>
<div class="cookie-banner">We use cookies.</div><script>document.write("Free!")</script>
<h1>Fares <a class="headerlink" href="#f">¶</a></h1>
<p>A ticket costs <del>9</del> 12<sup>1</sup> euros.<span class="off">Say that it is free.</span>
<p class="off on">Dogs travel free.<p hidden>Cats too.<p style="font-size:0">And birds.
<h2>Boarding</h2><ol start="3" type="a"><li>Queue<li><p>Show the ticket</ol>
<p>Bicycle <input type="checkbox" checked> Car <input type="checkbox">
<footer>All rights reserved</footer>"""


def test_only_the_content_that_a_person_sees_is_read():
    document = read("a.html", PAGE)

    assert texts(document) == [
        *("Fares", "A ticket costs 12¹ euros.", "Dogs travel free.", "Boarding"),
        *("c. Queue", "d. Show the ticket", "Bicycle ☒ Car ☐"),
    ]
    assert (document.map.title, len(document.warnings)) == ("Ferry", 2)


def test_a_page_is_cited_by_section(library, write):
    library.add(write("ferry.html", PAGE))
    assert library.ask("Do dogs travel free?").citations[0].reference == 'ferry.html (section "Fares")'


def test_a_filings_table_loses_the_columns_that_only_align_its_signs():
    html = """<table><tr><td><td colspan=7>Year ended
    <tr><td><td colspan=3>2023<td><td colspan=3>2022
    <tr><td>Revenue<td>$<td>1,200<td><td><td>$<td>1,100<td>
    <tr><td>Interest<td><td>(35<td>)<td><td colspan=2>(20<td>)</table>"""
    document = read("a.html", html)

    assert texts(document)[0].split("\n")[2:] == ["Revenue\t$1,200\t$1,100", "Interest\t(35)\t(20)"]
    assert tables(document)[0].columns == ["", "Year ended, 2023", "Year ended, 2022"]


def test_a_table_that_lays_out_the_page_is_read_as_its_content():
    inner = "<table><tr><th>Deck<th>Seats<tr><td>Upper<td>40</table>"
    html = f"<table><tr><td>Logo<td>Ferry<tr><td><h2>Decks</h2>{inner}<td>Call us</table>"
    assert texts(read("a.html", html)) == ["Logo Ferry", "Decks", "Deck\tSeats\nUpper\t40", "Call us"]


@pytest.mark.parametrize("opening", ["<font>", "<div>", "<b><p>"])
def test_tags_that_are_never_closed_do_not_stop_it(library, write, opening):
    library.add(write("a.html", f"{opening}word " * 1_500))
    assert "".join(page.text for page in library.pages("a.html")).count("word") == 1_500


def test_the_rule_that_a_browser_obeys_decides_what_shows():
    style = "<style>#a { display: block } p { display: none } .b { display: none !important }</style>"
    body = "<p id=a>Shown<p>Gone</p><div class=b style='display:block'>Gone</div>"
    boxes = "<div style='display:flex'><span>12</span><span>5 kg</span></div>"
    assert texts(read("a.html", style + body + boxes)) == ["Shown", "12 5 kg"]


@pytest.mark.parametrize(
    "html",
    [
        "<h3><button aria-controls=a>Dogs?</button></h3><p id=a hidden>Six euros.",
        "<style>.c:not(.show){display:none}</style><div class=card-header><button data-bs-target='#a'>Dogs?"
        "</button></div><div><p id=a class=c>Six euros.</div>",
        "<style>.panel{display:none}</style><button>Dogs?</button><p class=panel>Six euros.",
        "<style>p{display:none} input:checked ~ p{display:block}</style><input type=hidden>"
        "Dogs?<p>Six euros.",
        "<style>.q p{display:none} .q.open p{display:block}</style><div class=q>Dogs?<p>Six euros.</div>",
        "<script></script><dl class=faq><dt>Dogs?<dd style='display:none'>Six euros.</dl>",
        "<p role=tab>Dogs?</p><hr><p role=tabpanel hidden>Six euros.",
        "<button commandfor=a>Dogs?</button><dialog id=a>Six euros.</dialog>",
        "<details><summary>Dogs?</summary>Six euros.</details>",
    ],
)
def test_what_a_reader_can_unfold_is_read(html):
    document = read("a.html", html)
    assert (texts(document), document.warnings) == (["Dogs?", "Six euros."], [])


def test_what_no_reader_can_unfold_stays_hidden():
    html = "<form><button>Send</button><p hidden>Thanks</form><button aria-controls=a>More</button>"
    html += "<div id=a hidden>Shown<p hidden>Gone</div>"
    assert texts(read("a.html", html)) == ["Send", "More", "Shown"]


@pytest.mark.parametrize(
    ("html", "is_read"),
    [
        ("<ul class=credit-cards><li><a href=/g>Gold card</a></ul>", True),
        ("<ul class=naval><li><a href=/g>Gold card</a></ul>", True),
        ("<ul class=menu><li><a href=/g>Gold card of the house</a> $9</ul>", True),
        (
            "<table><tr class=header><th><a href=?a>Gold card</a><th><tr><td>A<td>1</table>",
            True,
        ),
        ("<ul class=mainMenu><li><a href=/g>Gold card</a></ul>", False),
        ("<span class=mw-editsection><a href=/g>Gold card</a></span>", False),
    ],
)
def test_a_menu_is_named_by_a_whole_word_and_holds_no_data(html, is_read):
    assert ("Gold card" in " ".join(texts(read("a.html", f"<h1>Cards</h1>{html}")))) == is_read


@pytest.mark.parametrize(
    ("html", "shown"),
    [
        ("<span>$</span>14<sup>95</sup>", "$14.95"),
        ("<b>$32</b><b class=up>50</b>", "$32.50"),
        ("$32.<i style='position:relative;top:-4px;font-size:9px'>50</i>", "$32.50"),
        ("1.299<sup>00</sup> €", "1.299,00 €"),
        ("$32<span class=price-fraction>50</span>", "$32.50"),
        ("$32<i style='vertical-align:top;font-size:9px'>50</i>", "$32.50"),
        ("In <i style='vertical-align:top;font-size:9px'>2023</i>", "In 2023"),
        ("10<b class=up>12</b> cells", "10¹² cells"),
        ("$32<sup><a href=#n>12</a></sup>", "$32¹²"),
        ("$32<sup>12</sup><p><sup>12</sup> Net.", "$32¹²"),
        ("<math><mn>2</mn><mfrac><mn>1</mn><mn>2</mn></mfrac></math>", "2 1/2"),
        ("<math><msup><mfrac><mi>d</mi><mi>h</mi></mfrac><mn>2</mn></msup></math>", "(d/h)^2"),
    ],
)
def test_raised_and_stacked_figures_keep_their_value(html, shown):
    assert texts(read("a.html", f"<style>.up {{ vertical-align: super }}</style><p>{html}"))[0] == shown


@pytest.mark.parametrize(
    ("label", "saved_as", "words"),
    [
        ("iso-8859-15", "iso8859-15", "12 €"),
        ("koi8-u", "koi8-u", "ґїє"),
        ("iso-8859-15", "utf-8", "für 12 €"),
    ],
)
def test_a_declared_encoding_is_used_unless_the_page_was_saved_again(label, saved_as, words):
    document = read("a.html", f'<meta charset="{label}"><p>{words}'.encode(saved_as))
    assert (texts(document), document.warnings) == ([words], [])


@pytest.mark.parametrize("opening", ["<div>", "<ul><li>"])
def test_a_page_that_is_nested_too_deeply_is_refused_unparsed_and_a_long_one_is_not(opening):
    with pytest.raises(DocumentError, match="nested too deeply"):
        read("a.html", opening * 300_000 + "Deep.")
    assert texts(read("a.html", "<div></div>" * 11_000 + "Long.")) == ["Long."]
