"""`tabulate`, and `--out`."""

import sys

from tests.cli.test_commands import FERRY

BICYCLES = "How much do bicycles cost?"


def test_tabulate_takes_questions_from_a_file_and_links_when_a_server_is_known(
    anywhere, write, tmp_path, request
):
    anywhere("add", write("ferry.pdf", FERRY))
    questions = write("questions.txt", "When does the ferry leave?\r\n\r\n".encode("utf-16"))

    shown = anywhere("tabulate", BICYCLES, "--questions", questions, "--out", out := tmp_path / "table.csv")

    assert (shown.code, "4 euros" in shown.out, "(page 3)" in shown.out) == (0, True, True)
    assert ("/#document=" in out.read_text()) == ("served" in request.node.name)
    (row,) = anywhere("tabulate", BICYCLES, "--json").json["rows"]
    assert (row["name"], row["cells"][0]["value"]) == ("ferry.pdf", "4 euros")


def test_ask_and_check_write_what_they_print(anywhere, write, tmp_path):
    anywhere("ask", BICYCLES, write("ferry.pdf", FERRY), "--out", asked := tmp_path / "asked.md")
    printed = anywhere("check", "Bicycles cost 9 euros.", "--out", checked := tmp_path / "checked.txt").out

    assert asked.read_text().startswith(f"## {BICYCLES}\n")
    assert {line.strip() for line in printed.splitlines()[:2]} <= {
        line.strip("- ") for line in checked.read_text().splitlines()
    }


def test_a_wrong_file_name_or_a_no_costs_no_call(pincite, server, write, tmp_path, monkeypatch):
    monkeypatch.setenv("PINCITE_OPENAI_BASE_URL", server.url)
    pincite("add", write("ferry.pdf", FERRY))
    model = ("--model", "openai:fake")
    assert pincite("tabulate", BICYCLES, *model, "--out", tmp_path / "table.pdf").code == 2
    assert pincite("ask", BICYCLES, *model, "--out", tmp_path / "missing" / "a.md").code == 2

    monkeypatch.setattr(sys.stdin, "isatty", lambda: True)
    monkeypatch.setattr("typer.confirm", lambda *_, **__: False)
    refused = pincite("tabulate", *[BICYCLES] * 101, *model)

    assert refused.code == 1
    assert refused.err == "101 answers usually take 303 calls to openai:fake, and more when tools are used.\n"
    assert server.requests == server.planned == []
