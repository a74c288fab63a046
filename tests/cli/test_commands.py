import io
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.pdfs import text_pdf

CATALOGUE = Path(__file__).parents[2] / "examples" / "catalogue.pdf"
FERRY = text_pdf("The ferry leaves at 06:40.", "", "Bicycles cost 4 euros.")


def test_ask_adds_the_file_once_and_prints_its_page_and_words(anywhere, write):
    path = write("ferry.pdf", FERRY)
    first, again = (anywhere("ask", "What do bicycles cost?", path) for _ in range(2))
    assert first.code == 0
    assert "“Bicycles cost 4 euros.” [1]\n\n[1] ferry.pdf (page 3)\n" in first.out
    assert (again.out, again.err) == (first.out, "")
    assert anywhere("show", "ferry.pdf", "--json").json["version"] == 1


def test_every_verb_gives_one_json_value(anywhere, tmp_path):
    (document,) = anywhere("add", CATALOGUE, "--strategy", "semantic", "--json").json
    assert (document["status"], document["total_pages"]) == ("ready", 9)
    assert [each["id"] for each in anywhere("list", "--json").json] == [document["id"]]
    assert len(anywhere("pages", document["id"], "--json").json) == 9
    assert {c["chunk_strategy"] for c in anywhere("chunks", "catalogue.pdf", "--json").json} == {"semantic"}
    (source,) = anywhere("search", "returns", "-k", "1", "--pages", "9", "--json").json
    assert "45 days" in source["content"]
    also = anywhere("search", "sofa weight", "--also", "return within 45 days", "-k", "2", "--json").json
    assert ["45 days" in each["content"] for each in also] == [False, True]
    checked = anywhere("check", "You may return any standard item within 60 days.", "--json").json
    assert checked["claims"][0]["support"] != "supported"
    (tmp_path / "list.csv").write_text("name,pages\nA/B 1.0,3-4\n")
    assert len(anywhere("products", "set", "catalogue.pdf", tmp_path / "list.csv", "--json").json) == 1
    assert anywhere("products", "show", "A/B 1.0", "--json").json["links"]
    assert anywhere("reprocess", "catalogue.pdf", "--json").json[0]["version"] == 2
    assert anywhere("feedback", "--json").json["up"] == 0
    assert anywhere("remove", "catalogue.pdf", "--json").json["id"] == document["id"]
    assert anywhere("show", "catalogue.pdf").err == "There is no document called catalogue.pdf.\n"


def test_check_shows_its_reasons_and_says_that_only_words_were_compared(anywhere, write):
    anywhere("add", write("fares.txt", "A ticket costs 12 euros."))

    shown = anywhere("check", "Three tickets cost 3 × 12 euros = 38 euros.", "--model", "off").out

    assert "3 × 12 euros is 36, not 38 euros." in shown
    assert "Not judged: " in (unjudged := anywhere("check", "The ticket is cheap.", "--model", "off").out)
    assert "give --model" in " ".join(unjudged.split())
    assert "Only words and figures were compared" in shown


def test_check_refuses_a_files_name_but_takes_a_text_too_long_for_one(pincite, write):
    refused = pincite("check", write("memo.md", "A ticket costs 12 euros."))

    assert (refused.code, refused.out) == (2, "")
    assert "pincite check - < FILE" in refused.err
    assert pincite("check", "A ticket costs 12 euros. " * 20).code == 0


@pytest.mark.parametrize(
    ("data", "code"),
    [(FERRY, 2), (b"PK\x03\x04\x14\x00", 2), ("A ticket costs 12 euros.".encode("utf-16"), 0)],
    ids=["pdf", "docx", "text"],
)
def test_check_reads_only_text_from_standard_input(pincite, monkeypatch, data, code):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))

    result = pincite("check", "-")

    assert (result.code, "save the file as text" in result.err) == (code, bool(code))


def test_bad_files_get_a_sentence_each_and_the_rest_go_in(anywhere, write, tmp_path):
    paths = [
        write("empty.pdf", b""),
        write("broken.pdf", b"%PDF-1.4 x"),
        tmp_path / "no.pdf",
        write("ok.pdf", FERRY),
    ]
    result = anywhere("add", *paths, "--json")
    assert result.code == 1
    assert [document["status"] for document in result.json] == ["failed", "failed", "failed", "ready"]
    assert all(document["error"] in result.err.splitlines() for document in result.json[:3])
    assert anywhere("add", write("other/ok.pdf", text_pdf("Another."))).code == 1
    assert anywhere("add", write("other/ok.pdf", text_pdf("Another.")), "--replace").code == 0


def test_doctor_makes_a_round_trip_and_leaves_nothing(anywhere):
    result = anywhere("doctor", "--json")
    assert (result.code, result.json[-1]["name"]) == (0, "round trip")
    assert anywhere("list", "--json").json == []


def test_doctor_says_what_is_wrong(pincite, monkeypatch):
    monkeypatch.setenv("PINCITE_MODEL", "gpt")
    result = pincite("doctor")
    assert result.code == 1
    assert "FAIL  answer model  gpt is not a model" in result.out


def test_a_file_that_fails_is_not_answered_for_by_other_documents(pincite, write):
    pincite("add", write("ferry.pdf", FERRY))
    result = pincite("ask", "What do bicycles cost?", write("broken.pdf", b"nothing"))
    assert (result.code, result.out) == (1, "")


def test_no_answer_is_a_success(pincite, write):
    result = pincite("ask", "Who painted the chapel ceiling?", write("ferry.pdf", FERRY), "--json")
    assert (result.code, result.json["status"], result.json["citations"]) == (0, "no_answer", [])


@pytest.mark.parametrize(
    "arguments",
    [
        ("ask", " "),
        ("search", "x", "-k", "0"),
        ("search", "x", "--pages", "9-2"),
        ("add", "a", "--strategy", "x"),
    ],
)
def test_a_wrong_call_exits_with_2(pincite, arguments):
    result = pincite(*arguments)
    assert (result.code, result.out) == (2, "")


def test_a_wrong_setting_is_named(pincite, monkeypatch):
    monkeypatch.setenv("PINCITE_CHUNK_SIZE", "large")
    assert pincite("list").err.startswith("PINCITE_CHUNK_SIZE is wrong")


def test_a_tenant_that_does_not_answer_is_one_sentence(pincite):
    result = pincite("--url", "http://127.0.0.1:9", "list")
    assert result.code == 1
    assert result.err.startswith("http://127.0.0.1:9 could not be reached")


def test_a_documents_text_is_not_markup_or_a_terminal_command(pincite, write):
    pincite("add", write("a.txt", "The valve [bold]opens[/nothing] :smile: \x1b[2J at noon."))
    for command in (
        ("search", "valve"),
        ("chunks", "a.txt"),
        ("pages", "a.txt"),
        ("ask", "When does the valve open?"),
    ):
        shown = pincite(*command).out
        assert "[bold]opens[/nothing] :smile:" in shown
        assert "\x1b" not in shown


def test_help_imports_nothing_heavy():
    run = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "pincite", "--help"], capture_output=True, text=True
    )
    imported = {line.rpartition("|")[2].strip().partition(".")[0] for line in run.stderr.splitlines()}
    assert "typer" in imported
    assert not imported & {
        "boto3",
        "fastapi",
        "httpx",
        "numpy",
        "pydantic",
        "pypdf",
        "pypdfium2",
        "tokenizers",
    }


@pytest.mark.parametrize(("columns", "shown"), [(80, "118        3,450\n"), (50, "Price (EUR): 3,450\n")])
def test_a_quoted_row_keeps_its_figures_whole_on_any_terminal(pincite, monkeypatch, columns, shown):
    monkeypatch.setenv("COLUMNS", str(columns))
    printed = pincite("ask", "How much does the MAISON corner sofa weigh?", CATALOGUE).out
    assert printed.endswith(f"{shown}\nRead: all of catalogue.pdf.\n")


def test_a_question_does_not_load_the_code_that_reads_and_links(library, write):
    library.add(write("a.txt", "The fee is 30."))
    home = str(library.settings.home)
    script = f"import sys, pincite; pincite.Pincite({home!r}).ask('Fee?'); print(*sys.modules)"

    loaded = set(subprocess.check_output([sys.executable, "-c", script], text=True).split())

    assert "pincite.answering.asking" in loaded
    assert not loaded & {
        "pincite.ingest.products.linking",
        "pincite.reading.extraction",
        "rapidfuzz",
        "markdown_it",
        "httpx",
    }
